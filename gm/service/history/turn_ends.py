"""The position as a turn ended. The stored step goes on into the next turn, with its roll."""

from typing import Any

import msgspec
from sqlmodel import select

from gm.games import replay
from gm.games.dice import Dice
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Clock, Journal


def view_after(game: LoadedGame, clock: Clock, viewer: str, prompt: str = "") -> Any:
    """Return the view after a clock's prompt or, with `prompt`, a turn that passed by itself.

    Return None if no turn began later in that step, so that its snapshot is right.
    """
    closed = clock.closed_position or clock.opened_position
    if prompt in ("", clock.prompt):
        return _view_before(game, closed, viewer, _turns_begun(game, closed, viewer))
    for position in (closed, clock.opened_position):  # the latter, before any clock had closed
        if prompt in (begun := _turns_begun(game, position, viewer)):
            return _view_before(game, position, viewer, begun[begun.index(prompt) + 1 :])
    return None


def _turns_begun(game: LoadedGame, position: int, viewer: str) -> list[str]:
    view, facts = game.view(viewer), game.facts(viewer, position - 1, position)
    return [turn[0] for fact in facts if (turn := game.rules.turn_begun(view, fact))]


def _view_before(game: LoadedGame, position: int, viewer: str, turns: list[str]) -> Any:
    """Play one step again with its recorded dice, as far as the first of these turns."""
    if not turns:
        return None
    there = (Journal.game_id == game.row.id, Journal.position == position)
    stored = game.db.exec(select(Journal.entry).where(*there)).one()
    entry = msgspec.json.decode(stored, type=replay.Entry)
    if entry.dice is None:
        return None
    rules = game.rules.for_version(entry.rules).stopping_before(turns[0])
    dice = Dice("", {label: value for label, _, value in entry.dice})
    if entry.kind == "start":
        return rules.view(replay.first_state(rules, entry, dice), viewer)
    return rules.view(replay.next_state(rules, game.state_at(position - 1), entry, dice), viewer)

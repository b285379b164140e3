"""Past phases, as one viewer saw them then."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.service.core.loaded_game import LoadedGame
from gm.service.history import memory, past_clocks
from gm.store.queries import Query
from gm.store.tables import Clock

CLOSED = col(Clock.closed_at).is_not(None)
_LAST_PLAYED = Query(
    select(Clock)
    .where(Clock.game_id == bindparam("game"), ~col(Clock.undone), CLOSED)
    .order_by(col(Clock.opened_position).desc(), col(Clock.id).desc())
    .limit(bindparam("most"))
)


def played(game: LoadedGame) -> Sequence[Clock]:
    """List the clocks of the phases that have run, oldest first."""
    return game.clocks(CLOSED)


def result(game: LoadedGame, clock: Clock, viewer: str) -> tuple[Any, list[Any]]:
    """The viewer's view once that phase had run, and what it was told of the phase."""
    end = clock.closed_position or clock.opened_position
    return memory.view(game, viewer, end), game.facts(viewer, clock.opened_position, end)


def latest(game: LoadedGame, viewer: str, past_quiet: int = 0) -> tuple[Any, list[Any]]:
    """Return the view now and the last phase's facts, skipping up to `past_quiet` with none."""
    last = _LAST_PLAYED.all(game.db, game=game.row.id, most=past_quiet + 1)
    if len(last) > 1:  # one query for all of them
        game.facts(viewer, last[-1].opened_position, last[0].closed_position or 0)
    told = (game.facts(viewer, c.opened_position, c.closed_position or 0) for c in last)
    return memory.view(game, viewer), next(filter(None, told), [])


def until_settled(game: LoadedGame, clock: Clock, position: int) -> tuple[list[Clock], int]:
    """Read ahead of a position in a clock's time, until nothing more will be told of the past.

    Returns the later clocks that this reaches, and the journal position at which it stops.
    """
    later: list[Clock] = []
    then = state = game.state_at(position)
    while position < game.row.head and not game.rules.settled(then, state):
        size = len(later) or past_clocks.FIRST_BATCH
        batch = past_clocks.after(game, later[-1] if later else clock, size)
        later += batch
        position = batch[-1].opened_position if len(batch) == size else game.row.head
        state = game.state_at(position)
    return later, position

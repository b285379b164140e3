"""A game that was begun elsewhere: its position is pasted in before it starts here."""

import json
import re
import secrets
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec

from gm.games.api import PUBLIC, AnyRuleset, SetupError
from gm.games.dice import Dice
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import joining, lobby

LONGEST = 50_000
_FENCE = re.compile(r"(?:`{3,}|~{3,}) ?(?:\w*$)?|\[/?code\]", re.IGNORECASE)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*m|\x00")
_STRING_OR_WORD = re.compile(r'"(?:\\.|[^"\\])*"?|(true|false|null)', re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("“”", '""')


def read(rules: AnyRuleset, text: str) -> Mapping[str, Any]:
    """Parse a position from plain text, as GMs write it, or from JSON."""
    if len(text) > LONGEST:
        raise Declined(f"A position has at most {LONGEST} characters.")
    lines = [_FENCE.sub("", line) for line in _plain(text).splitlines()]
    unquoted = [line.lstrip("> \t") for line in lines]
    start = next((at for at, line in enumerate(unquoted) if line.startswith("{")), None)
    try:
        if start is None:
            return rules.read_position("\n".join(lines))
        # Blank lines in the title's place keep the line numbers of an error right.
        position = _from_json(rules, "\n" * start + "\n".join(unquoted[start:]))
    except SetupError as error:
        raise Declined(f"The position cannot be read: {error}") from error
    except (ValueError, RecursionError) as error:
        raise Declined(f"The position is not JSON: {error}") from error
    if re.search(r"\d", "".join(lines[:start])) and not position.keys() & {"phase", "turn"}:
        raise Declined("The lines above the JSON are not read. Give the phase or turn inside it.")
    return position


def _from_json(rules: AnyRuleset, text: str) -> Mapping[str, Any]:
    text = text.translate(_STRAIGHT_QUOTES)
    text = _STRING_OR_WORD.sub(lambda found: found[1].lower() if found[1] else found[0], text)
    given = json.loads(text, object_pairs_hook=_without_repeats)
    # A case, or the output of `judge` or `game show`, holds its position under that key.
    position = next((value for key, value in given.items() if key.lower() == "position"), given)
    if not isinstance(position, dict):
        raise Declined("The position must be a JSON object.")
    return rules.respell_position(position)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object. Of two like keys, the parser would drop the first without a word."""
    for key, times in Counter(key.lower() for key, _ in pairs).items():
        if times > 1:
            raise SetupError(f'"{key[:40]}" is given twice in one object. Join the two.')
    return dict(pairs)


def _plain(text: str) -> str:
    """Return text without the no-break spaces, invisible marks and colours that pasting adds."""
    text = unicodedata.normalize("NFKC", _TERMINAL_CODES.sub("", text))
    return "".join(char for char in text if unicodedata.category(char) != "Cf")


def opening(game: LoadedGame, position: Mapping[str, Any] | None) -> Any:
    """Return the state that the game would start from, with dice that are not the game's."""
    lobby.must_be_forming(game)
    names = [seat.name for seat in game.seats.values() if seat not in game.gms]
    dice = Dice(secrets.token_hex(32))
    try:
        return game.rules.start(names, game.row.options, dice, position).state
    except SetupError as error:
        wanted = (position or {}).get("seats")
        size = len(wanted) if isinstance(wanted, list) else len(names)
        advice = f" Create the game with size={size}." if size != len(names) else ""
        raise Declined(f"No game can start from that position: {error}.{advice}") from error


def adopt(game: LoadedGame, text: str) -> str:
    rules, row = game.rules, game.row
    position = read(rules, text)
    state = opening(game, position)
    in_play = rules.in_play(rules.view(state, PUBLIC))
    free = [s for s in game.in_play(state) if not s.bot and not s.player_id]
    if len(free) < len(joining.entrants(game)):
        raise Declined(f"More people have joined than it has seats in play: {', '.join(in_play)}.")
    joining.check_named_seats(game, [seat.name for seat in free])
    was_short = joining.wanted(game) > 0
    game.settings = msgspec.structs.replace(game.settings, adopted=True)
    row.position, row.terms = dict(position), msgspec.to_builtins(game.settings)
    phase = ", ".join(prompt.title for prompt in rules.prompts(state))
    how = f"paused in {phase}, with {', '.join(in_play)} in play"
    has_people = joining.entrants(game) or any(seat.player_id for seat in game.players())
    if was_short and has_people and not joining.wanted(game):
        joining.start(game)
        return f"The table is full, so {row.name} has started, {how}."
    return f"{row.name} will start {how}."

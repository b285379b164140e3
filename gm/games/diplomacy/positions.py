"""A position as plain JSON: read for a set-up, written for a view."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from gm.games.api import SetupError
from gm.games.diplomacy import phases
from gm.games.diplomacy.board import BOARD, CENTERS, COASTS, HOMES, POWERS, SPACES, STEPS
from gm.games.diplomacy.state import State, Table, Unit


class Position(msgspec.Struct, forbid_unknown_fields=True):
    phase: str = "S1901M"
    units: dict[str, list[str]] = {}
    centers: dict[str, list[str]] | None = None
    dislodged: dict[str, list[str]] = {}
    winners: list[str] = []


PositionT = TypeVar("PositionT", bound=Position)


def read(given: Mapping[str, Any] | None, form: type[PositionT]) -> PositionT:
    if given is None:
        return form(units={power: list(units) for power, units in BOARD.opening_units.items()})
    try:
        # An empty key says nothing, so one that belongs to another ruleset does no harm.
        kept = {k: v for k, v in given.items() if k == "centers" or v not in ([], {}, None)}
        position = msgspec.convert(kept, form)
    except msgspec.ValidationError as error:
        raise SetupError(f"the position cannot be read: {error}") from error
    if not phases.is_phase(position.phase):
        raise SetupError(f"{position.phase!r} is not a phase such as S1901M or W1901A")
    if any(position.dislodged.values()) or position.winners:
        raise SetupError("a game cannot start with dislodged units or winners")
    return position


def by_power(lists: Mapping[str, list[str]]) -> Iterable[tuple[str, str]]:
    for power, items in lists.items():
        if power not in POWERS:
            raise SetupError(f"{power!r} is not a power; they are {', '.join(POWERS)}")
        for item in items:
            yield power, " ".join(item.upper().split())


def space(code: str) -> str:
    if code.upper() not in SPACES:
        raise SetupError(f"{code!r} is not the code of a space")
    return code.upper()


def place_pieces(state: State[Any], position: Position) -> None:
    for power, text in by_power(position.units):
        kind, _, place = text.partition(" ")
        if place not in STEPS.get(kind, ()):
            coasts = f"; write {' or '.join(COASTS[place])}" if place in COASTS else ""
            raise SetupError(f"{power}'s {text!r} is not a unit on a place fit for it{coasts}")
        if place[:3] in state.units:
            raise SetupError(f"two units stand in {place[:3]}")
        if place[:3] in state.impassable:
            raise SetupError(f"{text} stands on destroyed land")
        state.units[place[:3]] = Unit(power, kind, place)
    centers = position.centers
    if centers is None:
        centers = {p: [home for home in HOMES[p] if home not in state.impassable] for p in POWERS}
    for power, code in by_power(centers):
        if code not in CENTERS or code in state.impassable:
            raise SetupError(f"{power}'s {code!r} is not a supply centre, or is destroyed")
        if code in state.centers:
            raise SetupError(f"{code} is owned twice")
        state.centers[code] = power
    alive = {unit.power for unit in state.units.values()}.union(state.centers.values())
    if not alive:
        raise SetupError("no power has a unit or a centre")
    state.out = tuple(power for power in POWERS if power not in alive)


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for power, item in sorted(pairs):
        found.setdefault(power, []).append(item)
    return found


def write(table: Table[Any]) -> dict[str, Any]:
    return {
        "phase": table.phase,
        "units": grouped((unit.power, str(unit)) for unit in table.units.values()),
        "centers": grouped((power, center) for center, power in table.centers.items()),
        "dislodged": grouped((unit.power, str(unit)) for unit in table.dislodged.values()),
        "winners": list(table.ending.winners) if table.ending else [],
    }

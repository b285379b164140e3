"""Reads, checks and writes a position as plain JSON."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from gm.games.api import SetupError
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.board import Board, space_of
from gm.games.diplomacy.model.state import BaseState, State, Unit


class Position(msgspec.Struct, forbid_unknown_fields=True):
    phase: str
    units: dict[str, list[str]] = {}
    centers: dict[str, list[str]] | None = None
    dislodged: dict[str, list[str]] = {}
    retreats: dict[str, list[str]] = {}
    winners: list[str] = []


PositionT = TypeVar("PositionT", bound=Position)


def read(board: Board, given: Mapping[str, Any] | None, form: type[PositionT]) -> PositionT:
    if given is None:
        units = {power: list(units) for power, units in board.opening_units.items()}
        return form(phase=board.first_phase, units=units)
    try:
        # An empty key says nothing, so one that belongs to another ruleset does no harm.
        kept = {k: v for k, v in given.items() if k == "centers" or v not in ([], {}, None)}
        position = msgspec.convert({"phase": board.first_phase} | kept, form)
    except msgspec.ValidationError as error:
        raise SetupError(f"the position cannot be read: {error}") from error
    if not phases.is_phase(position.phase):
        raise SetupError(f"{position.phase!r} is not a phase such as S1901M or W1901A")
    if position.winners:
        raise SetupError("a game cannot start with winners")
    if any(position.dislodged.values()) and not position.retreats:
        raise SetupError("a game cannot start with dislodged units unless it has their `retreats`")
    return position


def respelled(board: Board, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return a position with its keys in lower case, its powers as named, and codes in capitals."""
    powers = {power.upper(): power for power in board.powers}

    def respell(value: Any, names: Mapping[str, str]) -> Any:
        if isinstance(value, dict):
            return {names.get(k.upper(), k.upper()): respell(v, {}) for k, v in value.items()}
        if isinstance(value, list):
            return [respell(item, {}) for item in value]
        return value.upper() if isinstance(value, str) else value

    return {key.lower(): respell(value, powers) for key, value in given.items()}


def by_power(board: Board, lists: Mapping[str, list[str]]) -> Iterable[tuple[str, str]]:
    for power, items in lists.items():
        if power not in board.powers:
            raise SetupError(f"{power!r} is not a power; they are {', '.join(board.powers)}")
        for item in items:
            yield power, " ".join(item.upper().split())


def space(board: Board, code: str) -> str:
    if code.upper() not in board.spaces:
        raise SetupError(f"{code!r} is not the code of a space")
    return code.upper()


def check_fit(board: Board, unit: Unit) -> None:
    """Raise SetupError unless this kind of unit can stand on its place."""
    if unit.place in board.steps.get(unit.kind, ()):
        return
    why = ""
    if unit.kind == "F" and space_of(unit.place) in board.coasts:
        why = f"; write {' or '.join(board.coasts[space_of(unit.place)])}"
    elif unit.kind in board.steps and unit.place in board.spaces:
        why = f"; {board.name_of(unit.place)} is {'a sea' if unit.kind == 'A' else 'inland'}"
    raise SetupError(f"{unit.power}'s {str(unit)!r} is not a unit on a place fit for it{why}")


def place_unit(state: State[Any], unit: Unit, dislodged: bool = False) -> None:
    """Put a unit on the board, or raise SetupError. Place the dislodged after all others."""
    check_fit(state.board, unit)
    here, units = space_of(unit.place), state.dislodged if dislodged else state.units
    if dislodged and state.phase[-1] not in "IR":
        raise SetupError(f"no unit is dislodged in {phases.title(state.phase)}")
    if here in units:
        both = " and ".join(f"{one.power}'s {one}" for one in (units[here], unit))
        what = "dislodged units" if dislodged else "units"
        raise SetupError(f"two {what} stand in {here}: {both}")
    if here in state.impassable:
        raise SetupError(f"{unit} stands on destroyed land")
    if here in state.units and state.units[here].power == unit.power:
        raise SetupError(f"{unit.power} cannot dislodge its own unit in {here}")
    units[here] = unit


def check_center(state: State[Any], code: str) -> None:
    if code not in state.board.centers:
        raise SetupError(f"{code!r} is not a supply centre")
    if code in state.impassable:
        raise SetupError(f"{code} is destroyed, so it is not a supply centre")


def check_retreats(state: State[Any], here: str, places: Iterable[str]) -> None:
    unit = state.dislodged[here]
    for to in places:
        if to not in state.board.steps[unit.kind][unit.place]:
            raise SetupError(f"{unit} cannot retreat to {to}, which it cannot reach in one step")
        if space_of(to) in state.units or space_of(to) in state.impassable:
            why = "holds a unit" if space_of(to) in state.units else "is destroyed"
            raise SetupError(f"{unit} cannot retreat to {to}, which {why}")


def check_alive(state: State[Any]) -> None:
    if not state.on_the_board():
        raise SetupError("no power has a unit or a centre")


def opening_centers(state: State[Any]) -> dict[str, list[str]]:
    """Return the centres that each power starts with, less the destroyed."""
    return {
        power: [center for center in centers if center not in state.impassable]
        for power, centers in state.board.opening_centers.items()
    }


def place_pieces(state: State[Any], position: Position) -> dict[str, list[str]]:
    """Fill a state from a position. Return the retreats that the position lists."""
    for dislodged, units in ((False, position.units), (True, position.dislodged)):
        for power, text in by_power(state.board, units):
            kind, _, place = text.partition(" ")
            place_unit(state, Unit(power, kind, place), dislodged)
    state.dislodged = dict(sorted(state.dislodged.items()))
    retreats = {
        space(state.board, at): [*map(str.upper, to)] for at, to in position.retreats.items()
    }
    if odd := sorted(retreats.keys() ^ state.dislodged.keys()):
        raise SetupError(f"{odd[0]} must be in both of `dislodged` and `retreats`, or in neither")
    for here, places in retreats.items():
        check_retreats(state, here, places)
    centers = position.centers
    if centers is None:
        centers = opening_centers(state)
    for power, code in by_power(state.board, centers):
        check_center(state, code)
        if code in state.centers:
            raise SetupError(f"{code} is owned twice")
        state.centers[code] = power
    check_alive(state)
    alive = state.on_the_board()
    state.out = tuple(power for power in state.board.powers if power not in alive)
    state.disorder = state.board.dummies
    return retreats


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for power, item in sorted(pairs):
        found.setdefault(power, []).append(item)
    return found


def write(state: BaseState[Any]) -> dict[str, Any]:
    written: dict[str, Any] = {
        "phase": state.phase,
        "units": grouped((unit.power, str(unit)) for unit in state.units.values()),
        "centers": grouped((power, center) for center, power in state.centers.items()),
        "dislodged": grouped((unit.power, str(unit)) for unit in state.dislodged.values()),
        "winners": list(state.ending.winners) if state.ending else [],
    }
    if state.retreats and not state.ending:  # final records were released without this key
        written["retreats"] = {here: list(places) for here, places in state.retreats.items()}
    return written

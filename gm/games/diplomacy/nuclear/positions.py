"""A nuclear position as plain JSON: read for a set-up, written for a view."""

from typing import Any

from gm.games.api import SetupError
from gm.games.diplomacy import phases, positions
from gm.games.diplomacy.board import SEAS
from gm.games.diplomacy.nuclear import custody
from gm.games.diplomacy.nuclear.orders import KINDS
from gm.games.diplomacy.nuclear.state import NuclearState, NuclearView, Options, Weapon
from gm.games.diplomacy.positions import by_power, grouped, space


class NuclearPosition(positions.Position):
    nukes: dict[str, list[str]] = {}
    scuds: dict[str, list[str]] = {}
    fired_scuds: dict[str, list[str]] = {}
    abandoned: list[str] = []
    destroyed: list[str] = []
    fallout: dict[str, str] = {}


def set_up(position: NuclearPosition, options: Options) -> NuclearState:
    state = NuclearState(phase=position.phase, units={}, centers={}, options=options)
    state.destroyed = tuple(sorted({space(code) for code in position.destroyed}))
    if seas := sorted(SEAS.intersection(state.destroyed)):
        raise SetupError(f"{seas[0]} is a sea, and only land can be destroyed")
    # In phase I this season's clouds have yet to lift.
    now = phases.rank(state.phase) - (state.phase[-1] == "I")
    for code, until in position.fallout.items():
        if not phases.is_phase(until) or until[-1] != "M" or phases.rank(until) < now:
            raise SetupError(f"fallout in {code} must last until a moves phase that is not past")
        state.fallout[space(code)] = until
    positions.place_pieces(state, position)
    for weapon in _weapons(position):
        if weapon.space in state.destroyed:
            raise SetupError(f"a {weapon.kind} stands in {weapon.space}, which is destroyed")
        if weapon.power in state.out:
            continue
        left = not weapon.over and custody.stranded(state, weapon)
        state.weapons.append(Weapon("", weapon.kind, weapon.space) if left else weapon)
    return state


def _weapons(position: NuclearPosition) -> list[Weapon]:
    found = [Weapon(power, "nuke", space(code)) for power, code in by_power(position.nukes)]
    found += [Weapon(power, "scud", space(code)) for power, code in by_power(position.scuds)]
    for power, posting in by_power(position.fired_scuds):
        if posting.count(">") != 1:
            raise SetupError(f"a fired scud is written BASE>TARGET, not {posting!r}")
        base, target = posting.split(">")
        found.append(Weapon(power, "scud", space(base), space(target)))
    for text in position.abandoned:
        word, _, code = text.partition(" ")
        kinds = [kind for kind in KINDS if kind == word.lower()]
        if not kinds:
            raise SetupError(
                f'an abandoned weapon is written "nuke BUR" or "scud BUR", not {text!r}'
            )
        found.append(Weapon("", kinds[0], space(code)))
    return found


def write(view: NuclearView) -> dict[str, Any]:
    working = [weapon for weapon in view.weapons if weapon.power]
    return positions.write(view) | {
        "nukes": grouped((w.power, w.space) for w in working if w.kind == "nuke"),
        "scuds": grouped((w.power, w.space) for w in working if w.kind == "scud" and not w.over),
        "fired_scuds": grouped((w.power, f"{w.space}>{w.over}") for w in working if w.over),
        "abandoned": [f"{w.kind} {w.space}" for w in view.weapons if not w.power],
        "destroyed": list(view.destroyed),
        "fallout": view.fallout,
    }

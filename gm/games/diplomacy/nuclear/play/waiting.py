"""Decides whom a nuclear phase waits for, from public facts, so that the clock tells nothing."""

from gm.games.api import Prompt
from gm.games.diplomacy.engine.legal import build_sites
from gm.games.diplomacy.nuclear.engine.interception import cover, working_scuds
from gm.games.diplomacy.nuclear.model.state import NuclearState
from gm.games.diplomacy.play import waiting


def prompt(state: NuclearState) -> Prompt:
    playing = waiting.playing(state)
    asked = [power for power in playing if _has_orders_to_give(state, power)]
    if state.fallout:  # N46
        return waiting.prompt(state, asked, playing, in_the_open=False, never_done=playing)
    kind = state.phase[-1]
    needed = asked
    if kind == "I":  # who is asked depends on secret lists, and is never published (N45)
        with_choice = {
            s.power
            for s in working_scuds(state)
            if len(state.flying.keys() & cover(state.board, s)) > 1
        }
        needed = [power for power in playing if power in with_choice]
    never_done = [power for power in asked if _must_say_ready(state, power)]
    done = [power for power in asked if power not in never_done and _complete(state, power)]
    return waiting.prompt(state, asked, needed, done, never_done=never_done)


def _must_say_ready(state: NuclearState, power: str) -> bool:
    if state.phase[-1] == "M":
        # Even if all its weapons have orders, or being ready would give away how many there are.
        return any(weapon.power == power and not weapon.over for weapon in state.weapons)
    # A winter list that is just long enough would give away a stock, and a ballot is secret.
    return state.phase[-1] == "A" and _armed(state, power)


def _complete(state: NuclearState, power: str) -> bool:
    if state.phase[-1] != "A":
        return waiting.complete(state, power)
    return waiting.settles(state.orders.get(power, ()), _winter_due(state, power))


def _winter_due(state: NuclearState, power: str) -> int:
    """Count the builds or removals due. A weapon needs no empty centre (N29)."""
    return min(state.allowance(power), len(build_sites(state, power)))


def _armed(state: NuclearState, power: str) -> bool:
    return any(weapon.power == power for weapon in state.weapons)


def _has_orders_to_give(state: NuclearState, power: str) -> bool:
    kind = state.phase[-1]
    if kind == "I":
        return power in state.asked
    if kind == "A":
        return _armed(state, power) or _winter_due(state, power) != 0
    return bool(waiting.choices(state, power)) or (kind == "M" and _armed(state, power))

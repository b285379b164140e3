"""Decides whom a phase waits for when everyone can see the whole board."""

from collections.abc import Iterable
from typing import Any

from gm.games.api import Prompt
from gm.games.diplomacy.engine.legal import unit_builds
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.orders import Order, Remove
from gm.games.diplomacy.model.state import BaseState, State


def playing(state: BaseState[Any]) -> tuple[str, ...]:
    absent = state.out + state.disorder
    return tuple(power for power in state.board.powers if power not in absent)


def choices(state: BaseState[Any], power: str) -> list[str]:
    """The spaces of the units that a power has to order, outside winter."""
    if state.phase[-1] == "M":
        return [space for space, unit in state.units.items() if unit.power == power]
    dislodged = state.dislodged.items() if state.phase[-1] == "R" else ()
    return [space for space, unit in dislodged if unit.power == power and state.retreats[space]]


def winter_due(state: BaseState[Any], power: str) -> int:
    """Builds that there is room for or, below zero, removals that leave a choice."""
    allowance = state.allowance(power)
    if allowance <= 0:
        return allowance if state.centers_of(power) else 0
    return min(allowance, len({build.spaces for build in unit_builds(state, power)}))


def with_a_choice(state: State[Any]) -> list[str]:
    if state.phase[-1] == "M":
        able = {unit.power for unit in state.units.values()}
        return [power for power in playing(state) if power in able]
    due = winter_due if state.phase[-1] == "A" else choices
    return [power for power in playing(state) if due(state, power)]


def complete(state: State[Any], power: str) -> bool:
    """Whether a power has ordered everything that it has to in this phase."""
    filed = state.orders.get(power, ())
    if not filed:
        return False
    if state.phase[-1] != "A":
        return {order.slot for order in filed}.issuperset(choices(state, power))
    return settles(filed, winter_due(state, power))


def settles(filed: Iterable[Order], due: int) -> bool:
    """Whether a winter list has a line for each build due or, below zero, each removal."""
    lines = [order.spaces for order in filed if isinstance(order, Remove) == (due < 0)]
    return len(set(filter(None, lines))) + lines.count(()) >= abs(due)


def prompt(
    state: State[Any],
    asked: Iterable[str],
    needed: Iterable[str],
    done: Iterable[str] = (),
    in_the_open: bool = True,
    never_done: Iterable[str] = (),
) -> Prompt:
    needed = tuple(needed)
    return Prompt(
        id=state.phase,
        title=phases.title(state.phase),
        clock=phases.KINDS[state.phase[-1]],
        counts_silence=state.phase[-1] == "M",
        asked=tuple(asked),
        notified=state.board.seats,
        needed=needed,
        done=tuple(done),
        awaited=needed if in_the_open else (),
        never_done=tuple(never_done),
    )

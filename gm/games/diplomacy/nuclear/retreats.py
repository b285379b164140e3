"""Retreats after the blasts, and offers that map nothing (N23, N43)."""

from collections.abc import Collection

from gm.games.diplomacy import retreats
from gm.games.diplomacy.facts import Trapped
from gm.games.diplomacy.nuclear import custody, shade
from gm.games.diplomacy.nuclear.herald import Herald
from gm.games.diplomacy.nuclear.state import NuclearState, Rout, Weapon
from gm.games.diplomacy.orders import Retreat


def offer(state: NuclearState, was_dark: Collection[str]) -> None:
    """`was_dark` is the darkness that the moves were played in."""
    for space, unit in state.dislodged.items():
        rout = state.routs[space]
        closed = {*state.units, *state.destroyed, *rout.standoffs}
        state.open_retreats[space] = retreats.options(
            unit, closed if rout.by_convoy else {*closed, rout.origin}
        )
        if not state.fallout:
            state.retreats[space] = state.open_retreats[space]
            continue
        seen = [
            s for s, u in state.units.items() if s not in state.fallout or u.power == unit.power
        ]
        known = {*seen, *state.destroyed, *rout.named_standoffs}
        if _came_by_land(rout, space, was_dark, state.fallout):
            known.add(rout.origin)
        state.retreats[space] = retreats.options(unit, known)
    state.routs = {}


def _came_by_land(rout: Rout, space: str, was_dark: Collection[str], dark: Collection[str]) -> bool:
    """Whether the victim was shown the attack, and knows that no convoy brought it."""
    ends = {rout.origin, space}
    if ends.isdisjoint(was_dark):
        unseen = set(was_dark)
    elif ends.isdisjoint(dark):  # shown only now that a cloud has lifted
        unseen = {*was_dark, *dark}
    else:
        return False
    return not rout.by_convoy and all(unseen.isdisjoint(route) for route in rout.routes)


def play_retreats(herald: Herald) -> None:
    state = herald.state
    outcomes = retreats.retreat(state, state.open_retreats)
    for outcome in outcomes:
        order = outcome.order
        kept = custody.with_unit(outcome.power, order.spaces[0])
        if isinstance(order, Retreat) and outcome.success:
            state.weapons = [
                Weapon(w.power, w.kind, order.to[:3]) if kept(w) else w for w in state.weapons
            ]
        else:
            # N40: whether a retreat into the dark survived is not shown.
            custody.lose(herald, kept, "disbanded", also=order.spaces)
    state.open_retreats = {}
    custody.settle(herald)
    shade.tell_retreats(herald, outcomes)


def disband_trapped(herald: Herald) -> None:
    state = herald.state
    for space, unit in state.dislodged.items():
        herald.announce(Trapped(phase=state.phase, power=unit.power, unit=str(unit)))
        custody.lose(herald, custody.with_unit(unit.power, space), "disbanded")
    state.dislodged, state.retreats, state.open_retreats = {}, {}, {}

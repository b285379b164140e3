"""Finds the orders of one power that cannot all be carried out, for a page that takes taps."""

from collections.abc import Iterator, Sequence
from typing import Any

from gm.games.diplomacy.engine.adding import Fits
from gm.games.diplomacy.model.facts import Outcome
from gm.games.diplomacy.model.orders import Order, Remove, Retreat, Waive

WINTER = {
    "centre used": "an earlier line builds in that centre",
    "no build left": "you have no build left for it",
    "removed already": "an earlier line removes that unit",
    "no removal due": "you owe no more removals",
}


def make_room(others: Sequence[Order], order: Order, fits: Fits) -> list[Order]:
    """Return the others that can stand beside a new order. A waive goes first, then the oldest."""
    rest = [other for other in others if not _clash(other, order)]
    listed = [other for other in rest if order.adds_up and other.slot == order.slot]
    while listed and not fits([*listed, order]):
        dropped = Waive() if Waive() in listed and order != Waive() else listed[0]
        listed.remove(dropped)
        rest.remove(dropped)
    return rest


def _clash(one: Order, other: Order) -> bool:
    if isinstance(one, Retreat) and isinstance(other, Retreat):
        return one.spaces[1] == other.spaces[1]
    if isinstance(one, Remove):
        return one == other
    return one.site is not None and one.site == other.site


def in_retreats(orders: Sequence[Order]) -> Iterator[tuple[Order, str]]:
    retreats = [order for order in orders if isinstance(order, Retreat)]
    for order in retreats:
        if rival := next((o for o in retreats if o != order and _clash(o, order)), None):
            yield order, f"It would meet {rival}, and both units would be disbanded."


def in_winter(outcomes: Sequence[Outcome[Any]]) -> Iterator[tuple[Order, str]]:
    """Yield the lines that failed in a trial of the winter, with the reason."""
    for outcome in outcomes:
        if outcome.why and outcome.given:
            yield outcome.order, f"As things stand it does nothing: {WINTER[outcome.why.cause]}."

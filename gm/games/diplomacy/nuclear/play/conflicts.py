"""Finds the orders that would both fire and carry one weapon, or overrun the winter."""

from collections.abc import Iterator, Sequence

from gm.games.diplomacy.model.orders import Order
from gm.games.diplomacy.nuclear.engine.weapons import load, real_move, unfired
from gm.games.diplomacy.nuclear.engine.winter import NuclearAdjuster
from gm.games.diplomacy.nuclear.model.orders import KINDS, Carry, FireScud, Firing, Launch
from gm.games.diplomacy.nuclear.model.state import NuclearView
from gm.games.diplomacy.nuclear.play.sandbox import imagine
from gm.games.diplomacy.play import conflicts


def make_room(view: NuclearView, others: Sequence[Order], order: Order) -> list[Order]:
    """Give a new order its weapons: a firing takes one off a move, and a move ends a firing."""
    rest, weapons, me = list(others), view.weapons, view.viewer
    if isinstance(order, Firing):
        return [
            real_move(other, weapons, me, [*rest, order])
            if isinstance(other, Carry) and other.slot == order.origin
            else other
            for other in rest
        ]
    if isinstance(order, Carry):
        for kind, firing in zip(KINDS, (Launch, FireScud), strict=True):
            for other in others:
                is_short = unfired(weapons, me, kind, order.slot, rest) < load(order, kind)
                if is_short and isinstance(other, firing) and other.origin == order.slot:
                    rest.remove(other)
    return rest


def shortfalls(view: NuclearView, orders: Sequence[Order]) -> Iterator[tuple[Order, str]]:
    for order in orders:
        if isinstance(order, Carry):
            real = real_move(order, view.weapons, view.viewer, orders)
            if real != order:
                yield order, f"It will run as {real}."
    yield from conflicts.in_retreats(orders)
    if orders and view.phase[-1] == "A":
        adjuster = NuclearAdjuster(imagine(view), view.viewer)
        adjuster.adjust(orders, banned=False)
        yield from conflicts.in_winter(adjuster.outcomes)

"""What stands when orders are sent again (N53). A mail sent twice changes nothing."""

from collections.abc import Iterable
from typing import Generic

from gm.games.diplomacy.orders import Cancel, Order
from gm.games.diplomacy.state import OrderT


class Filing(Generic[OrderT]):
    """One submission, laid over the orders on file."""

    def __init__(self, standing: Iterable[OrderT]) -> None:
        self._slots: dict[str, list[OrderT]] = {}
        self._fresh: set[str] = set()
        for order in standing:
            self._slots.setdefault(order.slot, []).append(order)

    def add(self, order: OrderT) -> None:
        if isinstance(order, Cancel):
            for orders in self._slots.values():
                orders[:] = [o for o in orders if not _cancels(order, o)]
            return
        slot = order.slot
        if order.adds_up and slot in self._fresh:
            self._slots[slot].append(order)
        else:
            self._slots[slot] = [order]
            self._fresh.add(slot)

    def written(self, slot: str) -> list[OrderT]:
        """What this submission has put in a slot so far."""
        return self._slots[slot] if slot in self._fresh else []

    def standing(self) -> tuple[OrderT, ...]:
        return tuple([order for orders in self._slots.values() for order in orders])


def _cancels(cancel: Cancel, order: Order) -> bool:
    return order.spaces[:1] == (cancel.space,) if cancel.space else not order.lasts


def file(standing: Iterable[OrderT], orders: Iterable[OrderT]) -> tuple[OrderT, ...]:
    filing = Filing(standing)
    for order in orders:
        filing.add(order)
    return filing.standing()

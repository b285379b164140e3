"""Puts a tapped order among a seat's unsent lines, in the place of those that it conflicts with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gm.games.api import AnyRuleset
from gm.service.core.loaded_game import LoadedGame
from gm.service.play import ahead
from gm.store.tables import Seat


@dataclass
class Change:
    """What a tap does to some lines, and the words for it."""

    lines: list[str]  # one for each of the old lines; "" where it goes
    last: list[str]  # to put after them
    said: str
    first: list[str] = field(default_factory=list)  # these take orders off the file


def add_to_draft(
    game: LoadedGame, seat: Seat, lines: Sequence[str], tapped: str
) -> tuple[list[str], str]:
    """Return the order form's lines after a tap, which goes above any for a later phase."""
    cut = next((at for at, x in enumerate(lines) if ahead.is_heading(game, seat, x)), len(lines))
    change = add(game.rules, game.view(seat.name), lines[:cut], tapped)
    return [*change.first, *filter(None, change.lines), *change.last, *lines[cut:]], change.said


def add(rules: AnyRuleset, view: Any, lines: Sequence[str], tapped: str) -> Change:
    order = _order_of(rules, view, tapped)
    gesture = None if order is None else rules.gesture(view, order)
    if gesture is None or not gesture.slot:
        return Change(list(lines), [tapped], f"Added {tapped}.")

    def slot(one: Any) -> str:
        return rules.gesture(view, one).slot

    before = list(rules.check(view, lines).standing)
    same = [other for other in before if slot(other) == gesture.slot]
    extended = False
    if gesture.joins == "extends" and same and rules.gesture(view, same[-1]).joins == "extends":
        longer = _order_of(rules, view, f"{same[-1]}, {tapped.rpartition(' ')[2]}")
        order, extended = (order, False) if longer is None else (longer, True)
    others = before.copy() if gesture.joins == "adds" else _without(before, same)
    if order in others and rules.check(view, [*map(str, same), tapped]).refused:
        others.remove(order)  # there is nothing left to give it a second time
    after = [*rules.make_room(view, others, order), order]
    gone, new = _without(before, after), _without(after, before)

    # A submission replaces a whole slot, so each slot that changes is written afresh.
    slots = {slot(one) for one in (*gone, *new, order)}
    kept = [_outside(rules, view, line, slots) for line in lines]
    last = [str(one) for one in after if slot(one) in slots]
    first = _withdrawals(rules, view, [*filter(None, kept), *last], after)
    if not new:
        said = f"You have {order} already."
    elif extended:
        said = f"Added to the list: {order}."
    elif gone:
        said = f"Replaced {_listed(gone)} with {_listed(new)}."
    else:
        said = f"Added {order}."
    return Change(kept, last, said, first)


def _withdrawals(
    rules: AnyRuleset, view: Any, lines: Sequence[str], wanted: Sequence[Any]
) -> list[str]:
    """Return what must go above the lines, to take off the file all that is not wanted."""
    receipt, found = rules.check(view, lines), list[str]()
    written = {rules.gesture(view, order).slot for order in receipt.accepted}
    # A withdrawal gives again what it drops by the way, which the lines may have overruled.
    overruled = {
        str(order)
        for order in rules.check(view, ()).standing
        if order not in wanted or rules.gesture(view, order).slot in written
    }
    for order in _without(receipt.standing, wanted):
        found += [x for x in rules.withdrawal(view, order) if x not in (*overruled, *found)]
    return found


def _order_of(rules: AnyRuleset, view: Any, line: str) -> Any | None:
    """Return the order that a line gives. Any before it are those on file that it adds to."""
    accepted = rules.check(view, [line]).accepted
    return accepted[-1] if accepted else None


def _outside(rules: AnyRuleset, view: Any, line: str, slots: set[str]) -> str:
    """Return a line without its orders for these slots, and as it was typed if it has none."""
    receipt = rules.check(view, [line])
    given = _without(receipt.accepted, receipt.repeated)
    rest = [order for order in given if rules.gesture(view, order).slot not in slots]
    if len(rest) == len(given):
        return line
    return "; ".join([*map(str, rest), *(refusal.line for refusal in receipt.refused)])


def _without(orders: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    """Return the orders in their order, less one for each of the others that is equal to it."""
    left, found = Counter(others), []
    for order in orders:
        left[order] -= 1
        if left[order] < 0:
            found.append(order)
    return found


def _listed(orders: Sequence[Any]) -> str:
    return " and ".join(map(str, orders))

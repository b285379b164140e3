"""JSON for the order form's script: checks of unsent orders, and the menu of taps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from gm.games.api import AnyRuleset, Blank, Refusal, Tap
from gm.render.text import OPENINGS
from gm.service.core import wording
from gm.service.core.context import Declined
from gm.service.play.forecast import Forecast
from gm.service.play.orders import lines_of

MOST_TAPS = 20  # in one check, which reads every line again for each


class OrderInfo(Struct, frozen=True, omit_defaults=True):
    """An order, and enough of its gesture to draw it and to fit it among others."""

    line: str
    slot: str = ""
    joins: str = "replaces"
    mark: str = ""
    places: tuple[str, ...] = ()
    unsent: bool = False
    caution: str = ""
    sentence: str = ""
    # Of an entry in a blank.
    most: int = 1
    worth: int = 1


class BlankMenu(Struct):
    """A blank, with its entries as a tree."""

    asks: str
    next: list["Branch"]
    least: int
    most: int
    lead: str


class Branch(Struct, omit_defaults=True):
    tap: Tap
    next: list["Branch"] = []
    order: OrderInfo | None = None
    blanks: list[BlankMenu] = []  # if any, `order` is only gesture the line begins


class CheckedLine(Struct, frozen=True):
    text: str
    orders: list[OrderInfo]
    problem: str = ""
    suggestions: list[str] = []
    shortfall: str = ""  # why it will not do what it says, though it can be filed


class Draft(Struct):
    lines: list[CheckedLine] = []
    filed: list[OrderInfo] = []
    standing: list[OrderInfo] = []  # once the draft is sent
    replaced: list[str] = []
    headings: list[str] = []  # the lines that name a phase
    warnings: list[str] = []
    notes: list[str] = []
    menu: list[Branch] | None = None
    seen: str = ""
    left: str = ""  # the time to the deadline, in words
    text: str | None = None  # the lines, if taps have changed them
    tapped: str = ""  # what those taps did, in words
    will: Forecast | None = None

    def note_taps(self, lines: Sequence[str], said: Sequence[str]) -> None:
        if said:
            self.text, self.tapped = "".join(f"{line}\n" for line in lines), " ".join(said)


def taps(posted: Sequence[str]) -> list[str]:
    """Return the tapped lines of a request, or refuse too many."""
    if len(posted) > MOST_TAPS:
        raise Declined(f"The judge takes {MOST_TAPS} taps at a time.")
    return lines_of("\n".join(" ".join(line.split()) for line in posted))


def _info(rules: AnyRuleset, view: Any, order: Any, lead: str, unsent: bool = False) -> OrderInfo:
    drawn = rules.gesture(view, order)
    line, slot = f"{lead}{order}", drawn.slot and lead + drawn.slot
    words = drawn.caution, rules.describe(view, order)
    return OrderInfo(line, slot, drawn.joins, drawn.mark, drawn.places, unsent, *words)


def tree(
    paths: Iterable[tuple[tuple[Tap, ...], OrderInfo]],
    blanks: Mapping[tuple[Tap, ...], Sequence[Blank]] = {},
) -> list[Branch]:
    """Merge sequences of taps into a tree, with an order at each leaf."""
    root = Branch(Tap(""))
    known: dict[tuple[Tap, ...], Branch] = {(): root}
    for taps, info in paths:
        for depth, tap in enumerate(taps, 1):
            if taps[:depth] not in known:
                known[taps[:depth]] = Branch(tap)
                known[taps[: depth - 1]].next.append(known[taps[:depth]])
        known[taps].order = info
        known[taps].blanks = list(map(_blank_menu, blanks.get(taps, ())))
    return root.next


def _blank_menu(blank: Blank) -> BlankMenu:
    paths = ((e.taps, OrderInfo(e.words, most=e.most, worth=e.worth)) for e in blank.entries)
    return BlankMenu(blank.asks, tree(paths), blank.least, blank.most, blank.lead)


def menu(rules: AnyRuleset, views: Mapping[str, Any]) -> list[Branch]:
    """Return every legal order as a tree of taps. `views` is keyed by prefix, as "France: "."""
    paths, blanks = [], {}
    for lead, view in views.items():
        for taps, info, order_blanks in _paths(rules, view, lead):
            if lead and not taps[0].space:
                seat = lead.rstrip(": ")
                taps = (Tap(seat, asks=wording.ask_for_orders(rules, seat)), *taps)
            paths.append((taps, info))
            blanks[taps] = order_blanks
    return tree(paths, blanks)


def _paths(
    rules: AnyRuleset, view: Any, lead: str
) -> Iterator[tuple[tuple[Tap, ...], OrderInfo, Sequence[Blank]]]:
    for order in rules.legal(view):
        if (gesture := rules.gesture(view, order)).taps:
            slot = gesture.slot and lead + gesture.slot
            yield gesture.taps, OrderInfo(f"{lead}{order}", slot, gesture.joins), ()
    for form in rules.forms(view):
        yield form.taps, OrderInfo(lead + form.head), form.blanks


def refused(text: str, refusals: Sequence[Refusal], lead: str = "") -> CheckedLine:
    why = " ".join(f"{OPENINGS[refusal.kind]}: {refusal.why}." for refusal in refusals)
    # A suggestion takes the place of its whole line.
    suggestions = refusals[0].suggestions if refusals else ()
    return CheckedLine(text, [], why, [lead + line for line in suggestions])


def check(
    draft: Draft, rules: AnyRuleset, view: Any, lines: Sequence[str], lead: str = ""
) -> list[CheckedLine]:
    """Add one seat's orders to the draft, and return a verdict on each of its lines."""
    whole, filed = rules.check(view, lines), rules.check(view, ()).standing
    unspent = Counter(filed)
    shortfalls = list(rules.shortfalls(view, whole.standing))
    spoilt = Counter(order for order, _ in shortfalls)
    for order in whole.standing:
        # What does nothing gets no mark, but a unit's order is drawn even if it falls short.
        if spoilt[order] and rules.gesture(view, order).joins == "adds":
            spoilt[order] -= 1
        else:
            draft.standing.append(_info(rules, view, order, lead, unsent=unspent[order] <= 0))
        unspent[order] -= 1
    draft.filed += [_info(rules, view, order, lead) for order in filed]
    draft.replaced += [str(order) for order in unspent.elements()]
    draft.warnings += whole.warnings
    draft.notes += whole.notes
    left = list(whole.refused)
    draft.notes += wording.notes_on_draft(rules, lines)
    verdicts, unclaimed = [], Counter(whole.standing)
    # Backwards, since of two like lines it is the later that finds the stock used up.
    for line in reversed(lines):
        alone = rules.check(view, [line])
        own = [refusal.line for refusal in alone.refused] or [line]
        faults = [refusal for text in own if (refusal := _take(left, text))]
        if faults:
            verdict = refused(line, faults, lead)
            if len(alone.accepted) + len(alone.refused) > 1:
                verdict.suggestions.clear()
        elif line in whole.dropped and not alone.refused:
            verdict = CheckedLine(line, [], "It would not be tried, as it follows a refused line.")
        else:
            # A line that adds to a list is accepted behind those on file, which are not its own.
            lists = [o for o in filed if rules.gesture(view, o).joins == "adds"]
            given = [o for o in alone.accepted if o not in lists] or list(alone.accepted[-1:])
            infos = [_info(rules, view, order, lead) for order in given]
            slotted = [order for order, info in zip(given, infos, strict=True) if info.slot]
            why = filter(None, (_shortfall(o, unclaimed, shortfalls) for o in slotted))
            verdict = CheckedLine(line, infos, shortfall=" ".join(why))
        verdicts.append(verdict)
    draft.warnings += [f"{refusal.line}: {refusal.why}." for refusal in left]
    return verdicts[::-1]


def _shortfall(order: Any, unclaimed: Counter[Any], shortfalls: list[tuple[Any, str]]) -> str:
    """Say why an order will not do what it says, if so. It uses up its entry in both lists."""
    unclaimed[order] -= 1
    if unclaimed[order] < 0:
        return f"A later line takes the place of {order}."
    found = next((pair for pair in shortfalls if pair[0] == order), None)
    if found:
        shortfalls.remove(found)
    return found[1] if found else ""


def _take(refusals: list[Refusal], line: str) -> Refusal | None:
    found = next((refusal for refusal in reversed(refusals) if refusal.line == line), None)
    if found:
        refusals.remove(found)
    return found

"""What the page's script is told of orders not yet sent, and of the taps that make more."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from gm.games.api import AnyRuleset, Refusal, Tap
from gm.render.text import OPENINGS


class Piece(Struct, frozen=True, omit_defaults=True):
    """An order, and enough of its gesture to draw it and to fit it among others."""

    line: str
    slot: str = ""
    joins: str = "replaces"
    mark: str = ""
    places: tuple[str, ...] = ()
    unsent: bool = False


class Branch(Struct, omit_defaults=True):
    tap: Tap
    next: list["Branch"] = []
    order: Piece | None = None


class Checked(Struct, frozen=True):
    text: str
    orders: list[Piece]
    problem: str
    suggestions: list[str]


class Draft(Struct):
    lines: list[Checked] = []
    filed: list[Piece] = []
    standing: list[Piece] = []  # once the draft is sent
    replaced: list[str] = []
    warnings: list[str] = []
    notes: list[str] = []
    menu: list[Branch] | None = None
    seen: str = ""
    left: str = ""  # the time to the deadline, in words


def _piece(rules: AnyRuleset, view: Any, order: Any, lead: str, unsent: bool = False) -> Piece:
    how = rules.gesture(view, order)
    slot = how.slot and lead + how.slot
    return Piece(f"{lead}{order}", slot, how.joins, how.mark, how.places, unsent)


def tree(ways: Iterable[tuple[tuple[Tap, ...], Piece]]) -> list[Branch]:
    root = Branch(Tap(""))
    known: dict[tuple[Tap, ...], Branch] = {(): root}
    for taps, piece in ways:
        for depth, tap in enumerate(taps, 1):
            if taps[:depth] not in known:
                known[taps[:depth]] = Branch(tap)
                known[taps[: depth - 1]].next.append(known[taps[:depth]])
        known[taps].order = piece
    return root.next


def menu(rules: AnyRuleset, views: Mapping[str, Any]) -> list[Branch]:
    """Every legal order, as a tree of taps. `views` is by what leads each line: "France: "."""

    def way(lead: str, view: Any, order: Any) -> tuple[tuple[Tap, ...], Piece]:
        how = rules.gesture(view, order)
        whose = (Tap(lead.rstrip(": ")),) if lead and not how.taps[0].space else ()
        return (*whose, *how.taps), Piece(f"{lead}{order}", how.slot and lead + how.slot, how.joins)

    return tree(way(lead, view, o) for lead, view in views.items() for o in rules.legal(view))


def refused(text: str, refusals: Sequence[Refusal], lead: str = "") -> Checked:
    why = " ".join(f"{OPENINGS[no.kind]}: {no.why}." for no in refusals)
    # A suggestion takes the place of its whole line.
    return Checked(text, [], why, [lead + s for no in refusals[:1] for s in no.suggestions])


def check(
    draft: Draft, rules: AnyRuleset, view: Any, lines: Sequence[str], lead: str = ""
) -> list[Checked]:
    """Add one seat's share to the draft, and give a verdict on each of its lines."""
    whole, filed = rules.check(view, lines), rules.check(view, ()).standing
    unspent = Counter(filed)
    for order in whole.standing:
        draft.standing.append(_piece(rules, view, order, lead, unsent=unspent[order] <= 0))
        unspent[order] -= 1
    draft.filed += [_piece(rules, view, order, lead) for order in filed]
    draft.replaced += [str(order) for order in unspent.elements()]
    draft.warnings += whole.warnings
    draft.notes += whole.notes
    left = list(whole.refused)
    verdicts = []
    # Backwards, since of two like lines it is the later that finds the stock used up.
    for line in reversed(lines):
        alone = rules.check(view, [line])
        own = [no.line for no in alone.refused] or [line]
        faults = [no for text in own if (no := _take(left, text))]
        if faults:
            verdict = refused(line, faults, lead)
            if len(alone.accepted) + len(alone.refused) > 1:
                verdict.suggestions.clear()
        else:
            verdict = Checked(line, [_piece(rules, view, o, lead) for o in alone.accepted], "", [])
        verdicts.append(verdict)
    draft.warnings += [f"{no.line}: {no.why}." for no in left]
    return verdicts[::-1]


def _take(refusals: list[Refusal], line: str) -> Refusal | None:
    found = next((no for no in reversed(refusals) if no.line == line), None)
    if found:
        refusals.remove(found)
    return found

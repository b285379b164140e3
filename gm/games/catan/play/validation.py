"""Reads and checks a submission before it is run.

Only its first line can be judged from a view, since each line changes what the next may do.
`Runner` judges the rest as it comes to them, each against a fresh view.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from msgspec.structs import replace

from gm.games.api import Receipt, Refusal
from gm.games.catan.engine import everyday, haggles
from gm.games.catan.engine.base_classes import Order, Timing
from gm.games.catan.engine.parser import Parser, split
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.state import NOBODY, SETUP, View
from gm.games.catan.model.words import Refused, tokens
from gm.games.catan.play.prompts import on_file


def check(rules: Rules, view: View, lines: Sequence[str], version: int) -> Receipt[str]:
    table = view.table
    parser = rules.parser(table.seats)
    read = parser.read
    parts = (
        _answer_first(rules, view, parts_of(rules, view, lines)) if version > 1 else split(lines)
    )
    parts = _joined(read, parts)
    accepted: list[Order] = []
    notes: list[str] = []
    standing = on_file(rules, table, view.seat, view.orders)
    for at, line in enumerate(parts):
        try:
            order = read(line)
            _check_pass(rules, view, order, line)
            if view.seat != table.on_turn or all(
                x.verb.timing is Timing.ANY_TIME for x in accepted
            ):
                _check_wording(rules, view, order)
            if not accepted:
                _check_first(rules, view, order)
            elif order.verb.name in accepted[-1].verb.goes_with:
                order.verb.check(view, order.args)
        except Refused as no:
            if tokens(line)[:1] == ["try"] and _may_order(view):
                notes.append(f'Skipped "{line[:80]}": {no.why}.')
                continue
            refusal = Refusal(line, no.kind, no.why, no.suggestions)
            if not accepted:
                refusal = _with_sound_advice(rules, view, refusal)
            begun: list[str] = []
            if _would_take_default(rules, view, accepted):
                begun, accepted = [*map(str, accepted)], []
            while accepted and _goes_on(parser, accepted[-1], refusal):
                begun.insert(0, str(accepted.pop()))
            if begun:
                notes.append("None of that answer was taken: send all of it again.")
            dropped, kept = (*begun, *parts[at + 1 :]), tuple(map(str, accepted))
            if accepted and view.seat == table.on_turn:
                kept += ("stay",)
            return Receipt(kept, (refusal,), standing, (), tuple(notes), dropped)
        accepted.append(order)
    return Receipt(tuple(map(str, accepted)), (), standing, (), tuple(notes))


def parts_of(rules: Rules, view: View, lines: Sequence[str]) -> list[str]:
    """Return the lines with one order on each, and with answers to an offer spelt out."""
    parser = rules.parser(view.table.seats)
    pieces = (as_answer(rules, view, piece) for piece in split(lines))
    return [part for piece in pieces for part in parser.orders_in(piece)]


def as_answer(rules: Rules, view: View, line: str) -> str:
    """Return the order for a line that says yes or no to a waiting offer; else the line itself."""
    offers, on_turn = haggles.awaiting(view.table, view.seat), view.seat == view.table.on_turn
    if not offers or not rules.allows(view, "no") or (on_turn and "pass" in tokens(line)):
        return line
    may_be_bare = any(offer.sides for offer in offers) and not (on_turn or rules.owes(view))
    goods = rules.names(view.table).good_named
    answer = everyday.answer_in(line) or everyday.choice_in(line, goods, may_be_bare)
    with suppress(Refused):
        return rules.read(view.table, answer).text if answer else line
    return line


def _check_pass(rules: Rules, view: View, order: Order, line: str) -> None:
    reworded = order.verb.name == "end" and line != order.text
    if reworded and "pass" in tokens(line) and rules.allows(view, "no"):
        raise Refused("that could decline the offer, or end your turn", "ambiguous", ["no", "end"])


def _answer_first(rules: Rules, view: View, lines: list[str]) -> list[str]:
    """Move a discard, or any answer whose absence brings a default, to the head (B26)."""
    choice = rules.owes(view)
    if not choice or not (question := rules.questions[choice.kind]).auto:
        return lines

    def answers(line: str) -> bool:
        with suppress(Refused):
            order = rules.read(view.table, line)
            return not order.tried and question.answered_by(choice, order)
        return False

    # A second gold or payment may be meant for a later choice, but one discards only once.
    found = [at for at, line in enumerate(lines) if answers(line)]
    if not found:
        return lines
    moved = {at for n, at in enumerate(found) if choice.kind == "discard" or at == found[0] + n}
    return [lines[at] for at in sorted(range(len(lines)), key=lambda at: at not in moved)]


def _would_take_default(rules: Rules, view: View, accepted: Sequence[Order]) -> bool:
    """Return whether part of a script would settle a choice that its rest may have answered."""
    choice = rules.owes(view)
    if not choice or not rules.questions[choice.kind].auto:
        return False
    acts = [order for order in accepted if order.verb.timing is not Timing.ANY_TIME]
    return bool(acts) and not any(rules.answers(view, order) for order in acts)


def _with_sound_advice(rules: Rules, view: View, refusal: Refusal) -> Refusal:
    """Prefer the advice that would be taken if it were copied."""
    choice = rules.owes(view)
    question = rules.questions[choice.kind] if choice else None
    mistaken = question.mistaken if question else {}

    def mended(line: str) -> str:
        with suppress(Refused):
            order = rules.read(view.table, line)
            if meant := mistaken.get(order.verb.name):
                order = rules.read(view.table, meant + order.text.removeprefix(order.verb.name))
            _check_first(rules, view, order)
            return str(order)
        return ""

    advice = tuple(dict.fromkeys(filter(None, map(mended, refusal.suggestions))))
    verb = rules.parser(view.table.seats).verbs.get("".join(tokens(refusal.line)[:1]))
    if advice or refusal.kind == "not allowed":
        return replace(refusal, suggestions=advice or refusal.suggestions)
    if choice and question and verb and verb.name in mistaken:
        meant = (x for x in question.candidates(view, choice) if x.startswith(mistaken[verb.name]))
        advice = tuple(islice((line for line in meant if rules.allows(view, line)), 1))
        return replace(refusal, why=f"first {question.task(view, choice)}", suggestions=advice)
    return refusal


def _goes_on(parser: Parser, last: Order, slip: Refusal) -> bool:
    """Return whether the slip continues an answer whose first part would close the choice."""
    verb = last.verb
    if last.tried or not (verb.goes_with or (verb.joins_lines and verb.timing is Timing.ANSWER)):
        return False
    own = [name.split()[0] for name in (verb.name, *verb.aliases, *verb.goes_with)]
    firsts = [word[:20] for line in (slip.line, *slip.suggestions) for word in tokens(line)[:1]]
    is_another = any(word in parser.openers for word in firsts)
    return not is_another or any(get_close_matches(word, own, 1, 0.74) for word in firsts)


def _check_wording(rules: Rules, view: View, order: Order) -> None:
    """Refuse a misworded or second answer, which would otherwise run on as a script."""
    choice = view.table.choice
    if not choice or order.tried or view.seat not in choice.seats or not _may_order(view):
        return
    question, name = rules.questions[choice.kind], order.verb.name
    if view.seat in choice.pending and (meant := question.mistaken.get(name)):
        mended = meant + order.text.removeprefix(name)
        task = question.task(view, choice)
        raise Refused(f"first {task}", suggestions=[mended] if rules.allows(view, mended) else [])
    if question.scripted and not rules.owes(view) and question.answered_by(choice, order):
        raise Refused("your answer is sealed, and stands")


def _joined(read: Callable[[str], Order], lines: list[str]) -> list[str]:
    """Join a list that was typed an entry to a line, or only its last entry would count."""
    joined = lines[:1]
    for line in lines[1:]:
        with suppress(Refused):
            last, order = read(joined[-1]), read(line)
            alike = order.verb.joins_lines and order.verb is last.verb and order.args and last.args
            if alike and not (order.tried or last.tried):
                joined[-1] = read(last.text + order.text.removeprefix(order.verb.name)).text
                continue
        joined.append(line)
    return joined


def _may_order(view: View) -> bool:
    return view.seat != NOBODY and view.seat not in view.table.out and not view.table.ending


def _check_first(rules: Rules, view: View, order: Order) -> None:
    table, choice = view.table, view.table.choice
    in_script = view.seat == table.on_turn and table.stage != SETUP and not table.overdue
    if in_script and _may_order(view):
        if order.tried:
            return
        if choice and order.verb.timing is not Timing.ANY_TIME:
            question = rules.questions[choice.kind]
            answers = rules.owes(view) and question.answered_by(choice, order)
            if view.seat in choice.asked:
                put_off = order.verb.timing is not Timing.ANSWER
            else:
                put_off = not answers and (question.auto or view.seat not in choice.pending)
            if put_off:
                return
    rules.check(view, order)

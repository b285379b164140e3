"""Reads the chat around a mail's orders, since an order that was not meant cannot be mended (B41).

Beside orders, chat is passed over only if it is known small talk and does not bear on them.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from gm.games.api import Receipt, Refusal
from gm.games.catan.actions import robber
from gm.games.catan.engine import haggles
from gm.games.catan.engine.base_classes import Order, Standing
from gm.games.catan.engine.parser import LONGEST_LINE
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.state import NOBODY, ROLLED, View
from gm.games.catan.model.words import Refused, tokens
from gm.games.catan.play import clauses, cues, small_talk, validation

MOST_DOUBTS = 3
SHORT_NAME = 5  # letters
WRAPPED_LENGTH = 55  # a mail program may have broken a line so long
MISSED = "this may be an order, but it cannot be read as one"
QUALIFIES = "this may make your orders a plan or a condition, and orders act at once"
UNKNOWN = "this was not understood, and may be an order or change yours"
ANSWERS = "this may answer an offer"
SENTENCE = "this and the order beside it may be one sentence"
_SENTENCE_BREAK = re.compile(r"(?<=[.!?;]) |,? (?=but |for now|this turn|today|now )")


class _Line(NamedTuple):
    text: str
    said: str  # in lower case, without idioms
    orders: tuple[Order, ...]  # none unless all of it can be read
    is_chat: bool
    asks_to_keep_turn: bool = False


def check(rules: Rules, view: View, lines: Sequence[str]) -> Receipt[str]:
    """Accept the chat that answers an offer, and refuse the chat that leaves a doubt."""
    return _Mail(rules, view, lines).check()


class _Mail:
    def __init__(self, rules: Rules, view: View, lines: Sequence[str]) -> None:
        self.rules, self.view = rules, view
        self.parser = rules.parser(view.table.seats)
        self.lines = [self._line(text[:LONGEST_LINE]) for text in lines]
        self.orders = [order for line in self.lines for order in line.orders]
        self.names = {order.verb.name for order in self.orders}
        self.answers = self._answers()

    def _line(self, text: str) -> _Line:
        said = cues.without_idioms(text)
        is_chat = not self.parser.looks_like_order(text)
        if not is_chat:
            with suppress(Refused):
                parts = validation.parts_of(self.rules, self.view, [text])
                return _Line(text, said, tuple(map(self.parser.read, parts)), is_chat=False)
        rest, keeps = cues.KEEPS_TURN.subn("", said)
        return _Line(text, rest.strip(), (), is_chat, keeps > 0)

    def check(self) -> Receipt[str]:
        answers = self.answers
        if answers and not self.orders and len(set(answers.values())) == 1:
            text, meant = next(iter(answers.items()))
            order = self.parser.read(meant)
            self.orders, self.names = [order], {order.verb.name}
            taken: tuple[str, ...] = (text,)
        else:
            taken = ()
        if self.orders and all(map(_is_harmless, self.orders)):
            return Receipt(taken)
        doubts: list[Refusal] = []
        for at, line in enumerate(self.lines):
            if len(doubts) == MOST_DOUBTS:
                break
            if _is_put_off(line) or self._contradicts(line):
                doubts.append(Refusal(line.text, "ambiguous", QUALIFIES))
            elif line.text in answers:
                if self._is_doubtful_answer(line, answers[line.text], bool(taken)):
                    doubts.append(Refusal(line.text, "ambiguous", ANSWERS, (answers[line.text],)))
            elif line.said and not line.orders and (why := self._doubt(at)):
                advice = self._advice(line) if why == MISSED else ()
                doubts.append(Refusal(line.text, "ambiguous", why, advice))
        return Receipt(taken if doubts else (*taken, *self._last_order()), tuple(doubts))

    def _contradicts(self, line: _Line) -> bool:
        """Return whether a line asks to wait after all, or is a `no` with no offer to decline."""
        says_yes = "yes" in self.names
        if line.asks_to_keep_turn:
            return "end" in self.names or (says_yes and "hold on" in line.text.lower())
        offers = haggles.awaiting(self.view.table, self.view.seat)
        is_no = line.orders and re.fullmatch(r"\W*no\W*", line.said)
        return bool(is_no) and len(offers) <= (1 if says_yes else 0)

    def _last_order(self) -> tuple[str, ...]:
        """Return `wait` or `end`, if the chat asks to keep the turn or says that it is over."""
        table, seat = self.view.table, self.view.seat
        if seat != table.on_turn or not self.names.isdisjoint(("end", "wait", "offer")):
            return ()
        if any(line.asks_to_keep_turn for line in self.lines):
            return ("wait",) if self.orders else ()
        is_over = any(line.is_chat and cues.ENDS_TURN.fullmatch(line.said) for line in self.lines)
        # "I'm done" may as well be said of an answer, or of a haggle.
        is_busy = table.choice or any(seat in (o.seat, *o.awaited) for o in table.offers)
        return ("end",) if is_over and table.stage == ROLLED and not is_busy else ()

    def _answers(self) -> dict[str, str]:
        """Return the chat that says yes or no to a waiting offer, each line with its order."""
        chat = (line.text for line in self.lines if line.is_chat)
        meant = {text: validation.as_answer(self.rules, self.view, text) for text in chat}
        return {text: order for text, order in meant.items() if order != text}

    def _is_doubtful_answer(self, line: _Line, meant: str, is_taken: bool) -> bool:
        may_only_acknowledge = re.fullmatch(r"(?:ok|okay|alright|all right)\W*", line.said)
        if is_taken:
            others = (other.said for other in self.lines if other.said != line.said)
            says_more = any(
                len(said.split()) > 2 and not cues.PLEASANTRY.match(said) for said in others
            )
            return bool(may_only_acknowledge) and says_more
        unanswered = self.names.isdisjoint(("yes", "no", "trade"))
        return unanswered or ("yes" in self.names and meant == "no")

    def _doubt(self, at: int) -> str:
        line = self.lines[at]
        if self.orders and self._qualifies(at):
            return QUALIFIES
        if self._names_victim(line) or self._narrows_offer(line):
            return SENTENCE
        if not line.is_chat or re.fullmatch("[a-z]", line.said):
            return ""  # it will be refused in its place, unless it is an initial below the orders
        if cues.ENDS_TURN.fullmatch(line.said):
            return ""
        if self._leads_into_order(at) or self._continues_order(at):
            return SENTENCE
        if self._may_settle_something(at):
            return UNKNOWN
        if self._is_passed_over(at):
            return ""
        if self._names_thing(line) or cues.DEEDS.search(line.said):
            return MISSED
        return UNKNOWN if self.orders else ""

    def _names_thing(self, line: _Line) -> bool:
        return bool(
            cues.PIECES.search(line.said) or self._names_goods(line) or self._names_place(line)
        )

    def _names_goods(self, line: _Line) -> bool:
        return not self.parser.names.good_named.keys().isdisjoint(re.findall(r"\w+", line.said))

    def _names_place(self, line: _Line) -> bool:
        edges = ("-".join(re.findall(r"\d+", edge)) for edge in cues.EDGE.findall(line.said))
        known = self.parser.names.frame.edge_named
        if any(edge in known for edge in edges) or cues.HEX.search(line.text):
            return True
        numbers = cues.NUMBER.findall(cues.NO_CORNER.sub("", line.text))
        return any(int(re.sub(r"\D", "", x)) in self.parser.names.frame.corners for x in numbers)

    def _names_victim(self, line: _Line) -> bool:
        """Return whether a line names one of several whom a move of the robber could rob."""
        named = set(map(self.parser.names.seat_named.get, tokens(line.text)))
        for order in self.orders:
            if order.verb.takes == "HEX [PLAYER]" and order.args[1:] == (NOBODY,):
                seats = robber.victims(self.rules, self.view.table, self.view.seat, order.args[0])
                if len(seats) > 1 and not named.isdisjoint(seats):
                    return True
        return False

    def _qualifies(self, at: int) -> bool:
        """Return whether a line makes the orders conditional, puts them off or takes them back."""
        line, said = self.lines[at], self.lines[at].said
        if cues.CONDITION.search(said):
            return True
        if cues.ENDS_TURN.fullmatch(said):
            return False
        if self.names == {"end"}:  # "Nothing to do. Maybe next turn."
            return False
        if "yes" in self.names and ("?" in said or cues.UNDECIDED.search(said)):
            return True
        is_above = any(below.orders for below in self.lines[at + 1 :])
        follows = any(above.orders or above.text in self.answers for above in self.lines[:at])
        if is_above and (heading := cues.NUMBERED.match(said)):
            table = self.view.table
            return int(heading[2]) > (table.round if heading[1] == "round " else table.turn)
        points, parts = clauses.points_at_something(said), clauses.split(said)
        if cues.RETRACTS.search(said) and (follows or points):
            return True
        if follows and (cues.SECOND_THOUGHT.match(said) or re.search(r"\bthe rest\b(?! of)", said)):
            return True
        if follows and any(map(cues.CORRECTION.fullmatch, parts)):
            return True
        if follows and line.is_chat and any(map(small_talk.may_be_regret, parts)):
            return True
        if any(clauses.points_at_something(x) and cues.CASTS_DOUBT.search(x) for x in parts):
            return True
        if cues.LATER.search(said):
            # Below the orders, "Next turn I hope to build a city." is about something else.
            return is_above or points or not (self._names_thing(line) or _has_a_subject(said))
        if cues.MAYBE_LATER.search(said):
            return points or not (_has_a_subject(said) or cues.PLEASANTRY.match(said))
        return False

    def _leads_into_order(self, at: int) -> bool:
        line = self.lines[at]
        below = next((to for to in range(at + 1, len(self.lines)) if self.lines[to].text), None)
        if below is None or not self.lines[below].orders:
            return False
        clause = re.split(r"[.!?] ", line.said)[-1]
        dangles = cues.DANGLING.search(clause) and not re.fullmatch(r"\w+,? then,?", clause)
        if self._is_heading(clause) and (clause.endswith(":") or not dangles):
            return "?" in line.said and clause.endswith(":")  # "Got enough? Then:"
        if dangles:
            return True
        if clause.endswith(":"):
            return not (cues.PLEASANTRY.match(clause) and len(clause.split()) <= 3)
        if below > at + 1 or not (clause[-1].isalnum() or clause[-1] in ",-"):
            return False
        if len(line.text) >= WRAPPED_LENGTH and not self.lines[below].text[0].isupper():
            return not cues.LAST_WORD.search(clause)
        return clauses.lacks_its_object(clause)

    def _continues_order(self, at: int) -> bool:
        if not (at and self.lines[at - 1].orders):
            return False
        line, verb = self.lines[at], self.lines[at - 1].orders[-1].verb
        words, names = tokens(line.text), self.parser.names
        if words and all(map(self.parser.is_known, words)):
            seats = {names.seat_named.get(word) for word in words} - {None, self.view.seat}
            takes_list = verb.joins_lines or verb.takes.endswith("...")
            names_hex = any(word.upper() in names.frame.hex_named for word in words)
            if (seats and "PLAYER" in verb.takes) or (
                takes_list and names_hex and "HEX" in verb.takes
            ):
                return True
        if not line.text[0].islower() or cues.PLEASANTRY.match(line.said):
            return False
        return bool(cues.GOES_ON.match(line.said)) or len(self.lines[at - 1].text) >= WRAPPED_LENGTH

    def _may_settle_something(self, at: int) -> bool:
        """Return whether even a remark may answer an offer, or choose a discard."""
        line, table = self.lines[at], self.view.table
        if not self.orders or self._is_signature(at):
            return False
        is_answered = not self.names.isdisjoint(("yes", "no", "trade", "offer", "counter"))
        if haggles.awaiting(table, self.view.seat) and not is_answered:
            if any(below.orders for below in self.lines[at:]):  # "Great, thanks!" may be a yes
                return not (cues.HELLO.fullmatch(line.said) or line.said.endswith(":"))
            is_sign_off = all(map(small_talk.is_greeting, clauses.split(line.text)))
            return not (is_sign_off and re.search(r"\w", line.said))
        must_discard = table.choice is not None and table.choice.kind == "discard"
        return must_discard and "discard" not in self.names and self._names_goods(line)

    def _narrows_offer(self, line: _Line) -> bool:
        """Return whether a line names another player, beside an offer that names nobody."""
        is_to_all = any(o.verb.name == "offer" and not o.args[0].named for o in self.orders)
        if not is_to_all or all(map(small_talk.is_greeting, clauses.split(line.text))):
            return False
        named = set(map(self.parser.names.seat_named.get, tokens(line.text)))
        return bool(named - {None, self.view.seat})

    def _is_passed_over(self, at: int) -> bool:
        """Return whether a line is a heading, a signature, or small talk in each of its clauses."""
        line = self.lines[at]
        if cues.NUMBERED.match(line.said) or self._is_signature(at):
            return True
        for sentence in _SENTENCE_BREAK.split(line.text):
            if re.search(r"\bnext (?:turn|round|time)", sentence, re.IGNORECASE):
                continue  # a plan, which `_qualifies` has found to be about something else
            if not all(map(self._is_small_talk, clauses.split(small_talk.without_name(sentence)))):
                return False
        return True

    def _is_signature(self, at: int) -> bool:
        line = self.lines[at]
        if not at or any(below.orders for below in self.lines[at:]) or self._names_place(line):
            return False
        above, text = self.lines[at - 1], line.text
        if above.orders and not any(below.text for below in self.lines[at + 1 :]):
            # A phone gives any line a capital, so a lone word may as well be "Annulez".
            is_signed = len(text) <= SHORT_NAME or text.startswith(("-", "–", "—", "~"))
            return is_signed and small_talk.is_signature(text)
        is_lone_name = text.isalpha() and cues.PLEASANTRY.match(above.said)
        return small_talk.is_signature(text.title() if is_lone_name else text)

    def _is_small_talk(self, text: str) -> bool:
        said, keeps_turn = cues.KEEPS_TURN.subn("", cues.without_idioms(text))
        clause = _Line(text, said.strip(), (), is_chat=True)
        if keeps_turn:
            text = clause.said.removeprefix("i'm").removesuffix("yet")
        is_question = re.search(r"\?|^(?:what )?(?:can|could) i\b", clause.said)
        if (self._is_heading(clause.said) and not is_question) or cues.PRAISE.fullmatch(
            clause.said
        ):
            return True
        if self._names_place(clause):
            return False
        return small_talk.is_small_talk(text, self._names_goods(clause))

    def _is_heading(self, said: str) -> bool:
        seats = self.parser.names.seat_named
        words = re.findall(r"[^\W\d][\w']*", said)
        own = [word for word in words if seats.get(word.removesuffix("'s")) != self.view.seat]
        has_number = re.search(r"(?<!turn )(?<!round )\b\d", said)
        return bool(words) and cues.HEADING.issuperset(own) and not has_number

    def _advice(self, line: _Line) -> tuple[str, ...]:
        """Return the orders that a line may stand for, of those that could be given now."""
        try:
            self.parser.read(line.text)
        except Refused as refusal:
            return tuple(x for x in refusal.suggestions if self.rules.allows(self.view, x))
        return ()


def _has_a_subject(said: str) -> bool:
    return any(map(clauses.is_statement, clauses.split(said)))


def _is_put_off(line: _Line) -> bool:
    """Return whether a bracketed note puts its order in doubt, as in "buy (next turn)"."""
    if all(order.verb.name == "end" or _is_harmless(order) for order in line.orders):
        return False
    doubts = cues.CONDITION, cues.LATER, cues.MAYBE_LATER, cues.RETRACTS
    notes = re.findall(r"\(([^()]*)\)", line.said)
    return any(words.search(note) for note in notes for words in doubts)


def _is_harmless(order: Order) -> bool:
    """Return whether an order costs nothing if it was not meant."""
    verb = order.verb
    replaceable = isinstance(verb, Standing) and verb.name not in ("prefer", "always trade")
    return replaceable or verb.name in ("no", "undo", "wait", "withdraw", "stay")

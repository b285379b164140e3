"""Parses a mail's lines into typed commands. Nothing is carried out here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gm.mail.commands import types
from gm.mail.commands.types import Parsed
from gm.mail.parser import (
    blocks,
    conditions,
    corrections,
    press,
    sandboxes,
    transcript,
    unread,
)
from gm.mail.parser.passwords import HIDDEN, Passwords
from gm.mail.parser.rows import IsOrder, Row, leads_into, order_below, row_of, runs_on, was_wrapped
from gm.mail.reading import IncomingMail, Problem
from gm.mail.reading.text import shapes
from gm.service.queues.mail_queue import SEVERAL

MOST_COMMANDS = 100
MOST_PROBLEMS = 50
_ECHO = 200
_WRAPPED = (
    "This seems to end the sentence above it, so it was not acted on. "
    "If you meant it, put a blank line before it."
)
_UNREADABLE = (
    "This was not read: a character in it makes no sense, as if your mail's charset is "
    "labelled wrongly. Type it again with plain letters and hyphens."
)
_GARBLED = re.compile(r"[^\x00-\x7f]+")
_LETTER = re.compile(r"[A-Za-z]\.?")
_FIELD = re.compile(r"([^\W\d][\w -]{0,24}):(.*)")


def parse(
    message: IncomingMail,
    seats: Sequence[str],
    is_order: IsOrder,
    answering: str | None = None,
    for_gm: bool = False,
    owns: IsOrder | None = None,
) -> Parsed:
    """Return the commands of a mail in order, and all that its sender must be told.

    For a reply to press, `answering` is whom it goes to, parted by commas: unless the reply opens
    press of its own, its text is press to them, as far as any ENDPRESS.
    """
    if message.kind != "message":
        return Parsed((), message.problems)
    parser = _Parser(message, seats, is_order, for_gm, owns)
    parser.read(message.lines, answering)
    parser.read_attachments()
    parser.report_unread()
    return parser.result()


class _Parser:
    def __init__(
        self,
        message: IncomingMail,
        seats: Sequence[str],
        is_order: IsOrder,
        for_gm: bool,
        owns: IsOrder | None,
    ) -> None:
        self._row = partial(row_of, seats=seats, is_order=is_order, for_gm=for_gm, owns=owns)
        self._owns = owns
        self._for_gm = for_gm
        self._typed: list[str] = []
        self._message = message
        self._seats = seats
        self._is_order = is_order
        self._commands: list[types.Command] = []
        self._problems = list(message.problems)
        self._known_passwords: list[str] = []
        self._passwords = Passwords(())
        self._pending: list[Row] = []  # since the last command
        self._chat: list[str] = []
        self._phase: str | None = None
        self._ordered: list[Row] = []  # for that phase
        self._in_digest = False
        self._signed_on: types.SignOn | None = None
        self._has_orders = False
        self._has_press = False
        self._ended = False

    def _report(self, line: str, why: str) -> None:
        self._problems.append(Problem(line, why))

    def read(self, lines: Sequence[str], answering: str | None = None) -> None:
        rows = [self._row(line) for line in lines]
        self._known_passwords += filter(None, (getattr(r.meaning, "password", "") for r in rows))
        self._passwords = Passwords(self._known_passwords)
        rows, trials, problems = sandboxes.cut_out(rows, self._passwords, self._row)
        self._problems += problems
        self._in_digest = answering == SEVERAL
        ifs = conditions.Conditions(rows, self._seats, self._is_order)
        at = 0 if answering is None else self._answer(rows, answering)
        while at < len(rows) and not self._ended:
            end = None
            if conditions.opens_condition(rows[at]) and not self._is_owned(rows[at]):
                end = ifs.end_of(at, after_phase=self._phase is not None)
            opens = end is not None and not ifs.holds_command(at, end)
            for_rules = opens or conditions.continues_condition(rows[at])
            if for_rules and self._phase and not self._passwords.found_in(rows[at].text):
                self._pending.append(replace(rows[at], meaning=None, order=True))
                at += 1
            elif end or conditions.is_stray(rows[at]):
                self._report(rows[at].text, conditions.WHY)
                at = end or at + 1
            else:
                at = self._step(rows, at)
        self._flush_pending()
        self._commands += trials  # last, so that they start from this mail's real orders too
        # Below a SIGNOFF or a second SIGNON, a veteran gives orders for another game.
        self._typed += transcript.of(rows[:at], self._passwords)

    def _is_owned(self, row: Row) -> bool:
        """Return whether a line that begins with "if" begins an order of the game's own."""
        start = " ".join(row.plain.split()[:2])
        return self._owns is not None and (self._owns(start) or self._owns(row.plain))

    def _answer(self, rows: list[Row], answering: str) -> int:
        at = 0
        while at < len(rows) and isinstance(rows[at].meaning, types.SignOn):
            at = self._step(rows, at)
            if self._ended:
                return at
        reply = types.Press(tuple(answering.split(", ")), "")
        return self._press(rows, at, "", types.PressStart(reply))

    def _step(self, rows: list[Row], at: int) -> int:
        """Take the row at `at`, and return the index of the next one to take."""
        row = rows[at]
        meaning = row.meaning
        if meaning is None:
            return self._take_non_command(rows, at)
        wrapped = self._ends_a_sentence(rows, at)
        if isinstance(meaning, types.PressStart):
            opener = replace(meaning, fault=_WRAPPED) if wrapped else meaning
            return self._press(rows, at + 1, row.text, opener)
        if isinstance(meaning, types.PressEnd):
            self._stray_end(row)
        elif isinstance(meaning, types.Join) and meaning.password and self._signed_on:
            return self._take_password_line(rows, at, types.Refused("", "SIGNON"))
        elif isinstance(meaning, types.SignOn) or (
            isinstance(meaning, types.Refused) and meaning.keyword
        ):
            return self._take_password_line(rows, at, meaning)
        elif isinstance(meaning, types.Phase):
            self._flush_pending()
            self._phase, self._ordered = meaning.words, []
            if self._for_gm:
                self._add(types.ForPhase(meaning.words))
            if meaning.rest:
                self._pending.append(self._row(meaning.rest))
            if not meaning.words:
                why = "PHASE needs a phase, such as Fall 1901. The orders below it were not filed."
                self._report(row.text, why)
        elif wrapped:
            self._report(row.text, _WRAPPED)
        elif isinstance(meaning, types.SignOff):
            self._ended = True
        elif isinstance(meaning, types.Refused):
            self._report(row.text, meaning.why)
        elif isinstance(meaning, types.Register):
            return self._register(rows, at + 1, meaning)
        elif isinstance(meaning, types.BlockStart | types.Reason):
            command, end = blocks.read(rows, at, meaning)
            self._add(command)
            if isinstance(command, types.Reason) and blocks.may_end_reason(rows, end):
                self._report(rows[end].text, _WRAPPED)
                return end + 1
            return end
        elif isinstance(meaning, types.Clear):
            if self._phase != "":
                self._add(types.Clear(self._phase))
                self._ordered = []
        # Above a list of them, "My orders" is a heading.
        elif not (isinstance(meaning, types.ShowOrders) and order_below(rows, at)):
            self._add(meaning)
        return at + 1

    def _take_password_line(
        self, rows: list[Row], at: int, meaning: types.SignOn | types.Refused
    ) -> int:
        """Take a line that holds a password, or was meant to."""
        keyword = meaning.keyword if isinstance(meaning, types.Refused) else "SIGNON"
        if keyword == "SIGNON" and self._signed_on not in (None, meaning):
            why = "A mail takes one SIGNON. Nothing from here on was read: send it separately."
            self._report(f"SIGNON {HIDDEN}", why)
            self._ended = True
            return at + 1
        if isinstance(meaning, types.Refused):
            self._report(f"{keyword} {HIDDEN}", meaning.why)
            # The password may have slipped onto the next line.
            slipped = any(not r.acts and " " not in r.plain for r in rows[at + 1 : at + 2])
            return at + 2 if slipped else at + 1
        if not self._signed_on:
            self._signed_on = meaning
            self._add(meaning)
        return at + 1

    def _ends_a_sentence(self, rows: list[Row], at: int) -> bool:
        """Return whether a command is the wrapped end of a sentence: "I am not at all / ready." """
        if not (at and self._message.hard_wrapped and rows[at].text[:1].islower()):
            return False
        return not rows[at - 1].acts and was_wrapped(rows[at - 1], rows[at])

    def _take_non_command(self, rows: list[Row], at: int) -> int:
        row, end = rows[at], at + 1
        if press.looks_like_opener(row, self._seats):
            fault = "This press was not sent: write PRESS TO and the powers, and end with ENDPRESS."
            text = row.plain.partition(":")[2].strip()
            return self._press(rows, end, row.text, types.PressStart(types.Press((), text), fault))
        if self._passwords.announced_in(row.text):
            why = "This seems to hold a password, but is no command. Write SIGNON Fgame password."
            self._report(row.text, why)
            return end
        if self._is_garbled_order(row):
            self._problems.append(Problem(row.text, _UNREADABLE, about_orders=True))
            return end
        if row.order and at and self._message.hard_wrapped and leads_into(rows[at - 1], row):
            self._report(row.text, _WRAPPED)
            return end
        last = row
        while end < len(rows) and end - at < 20:
            if not runs_on(last, rows[end], self._is_order):
                break
            row, last = self._row(f"{row.text} {rows[end].text}"), rows[end]
            end += 1
        # "A PAR - BUR; ready"
        if row.order and (split := re.fullmatch(r"(.*)[,;.] ?([^,;.]+)\.?", row.plain[:400])):
            tail = self._row(split[2]).meaning
            if len(row.plain) < 400 and isinstance(tail, types.Ready | types.Wait):
                self._pending.append(self._row(split[1]))
                self._add(tail)
                return end
        if row.order or (row.plain and not self._passwords.found_in(row.text)):
            self._pending.append(row)
        return end

    def _is_garbled_order(self, row: Row) -> bool:
        """Return whether a wrong charset damaged an order. Its rest may read as another."""
        if "\ufffd" in row.text:
            return row.order or self._row(_GARBLED.sub("-", row.text)).order
        if row.order or row.text.isascii():
            return False
        repaired = _GARBLED.sub("-", row.plain)
        return bool(shapes.ORDER.match(repaired)) and self._row(repaired).order

    def _press(self, rows: list[Row], start: int, line: str, opener: types.PressStart) -> int:
        self._flush_pending()
        block = press.read_block(rows, start, line, opener, self._seats, self._passwords, self._row)
        body = rows[start : block.end]
        block = press.across_quotes(block, line, body, self._message.gaps, self._in_digest)
        block = press.hold_for_orders(block)
        self._problems += block.problems
        self._has_press = self._has_press or bool(line or block.press)
        if block.press:
            self._add(block.press)
        return block.end

    def _stray_end(self, row: Row) -> None:
        """Report an ENDPRESS with no opener, and file no order above it: it may be a proposal."""
        chat = [at for at, above in enumerate(self._pending) if not above.order]
        named = re.compile("|".join(map(re.escape, [*self._seats, "press", "broad"])), re.I)
        start = next((at for at in chat if named.search(self._pending[at].plain)), None)
        if start is None:
            start = chat[0] if chat else len(self._pending)
        meant, self._pending = self._pending[start:], self._pending[:start]
        if meant:
            self._report(
                meant[0].text,
                "An ENDPRESS follows, but no PRESS TO line opens it. From this line to the "
                "ENDPRESS, no press was sent and no order was filed.",
            )
        elif self._pending:
            self._report(
                row.text, "No press was open here, so the lines above were read as orders."
            )

    def _register(self, rows: list[Row], at: int, command: types.Register) -> int:
        fields: dict[str, str] = {}
        while at < len(rows) and not isinstance(rows[at].meaning, types.PressStart):
            text = rows[at].plain
            if field := _FIELD.fullmatch(text):
                if not self._passwords.found_in(text):
                    fields[field[1].strip().lower()] = field[2].strip()[:_ECHO]
            elif text:
                if re.fullmatch(r"end(?: ?register)?\.?", text, re.I):
                    at += 1
                break
            at += 1
        self._add(
            replace(command, name=fields.get("name", command.name), fields=(*fields.items(),))
        )
        return at

    def _add(self, command: types.Command) -> None:
        self._flush_pending()
        self._commands.append(command)

    def _flush_pending(self) -> None:
        rows, self._pending = self._pending, []
        # Above an order, a lone letter is no signature. It may name a place, in answer.
        last = max((at for at, row in enumerate(rows) if row.order), default=0)
        rows[:last] = [
            replace(r, order=r.order or bool(_LETTER.fullmatch(r.plain))) for r in rows[:last]
        ]
        for row in rows:
            if row.order:
                continue
            # The plain form has lost a label such as "Correction:".
            labelled = row.text.strip().lower().startswith(("correction", "change"))
            words = row.text.strip() if labelled else row.plain
            if not self._for_gm and corrections.is_correction(words, self._is_order):
                self._problems.append(Problem(row.text, corrections.WHY, about_orders=True))
            else:
                self._chat.append(row.text.strip()[:_ECHO])
        old = [] if self._for_gm else unread.old_orders(rows, self._ordered)
        self._problems += [Problem(row.text.strip(), unread.SET_OFF, True) for row in old]
        left_out = set(map(id, old))  # an equal line may stand among the new orders
        new = [row for row in rows if row.order and id(row) not in left_out]
        self._ordered += new
        orders = tuple(row.plain for row in new)
        self._has_orders = self._has_orders or bool(orders)
        if orders and self._phase != "":
            self._commands.append(types.Orders(self._phase, orders))

    def read_attachments(self) -> None:
        """Read text files, unless the mail has orders or press itself: they may be drafts."""
        for file in self._message.attachments:
            has_orders = any(self._row(line).order for line in file.lines or ())
            if has_orders and (self._has_orders or self._has_press or self._ended):
                self._report(
                    file.name,
                    "The orders in this attachment were not read, because the mail has orders, "
                    "press or a SIGNOFF of its own. If you meant them, type them in a mail.",
                )
            elif has_orders:
                self.read(file.lines or ())
            elif not self._has_news() and file.lines != ():
                why = "This attachment was not read. If it holds orders, type them in the mail."
                self._report(file.name, why)

    def _has_news(self) -> bool:
        others = (c for c in self._commands if not isinstance(c, types.Orders | types.SignOn))
        return self._has_orders or self._has_press or any(others)

    def report_unread(self) -> None:
        """Report the orders and commands in quoted text, signatures and the subject."""
        message, news = self._message, self._has_news()
        self._problems += unread.in_skipped(message, self._row, news)
        subject = unread.subject_row(message.subject, self._row, news)
        if subject and isinstance(subject.meaning, types.Help) and not news:
            self._add(subject.meaning)
        elif subject:
            why = "This was not read: it is in the subject. Write it in the body of the mail."
            self._report(subject.text, why)

    def result(self) -> Parsed:
        problems = list(dict.fromkeys(self._problems))
        if len(problems) > MOST_PROBLEMS:
            more = Problem("", f"{len(problems) - MOST_PROBLEMS} more problems are not shown.")
            problems = [*problems[:MOST_PROBLEMS], more]
        if len(self._commands) > MOST_COMMANDS:
            why = f"This mail has more than {MOST_COMMANDS} commands, so none was carried out."
            return Parsed((), (Problem("", why),))
        hidden = [replace(p, line=self._passwords.hide(p.line)[:_ECHO]) for p in problems]
        chat = tuple(self._chat)
        beside_orders = chat if self._has_orders and not self._for_gm else ()
        aside = corrections.first_with_place(beside_orders, self._seats, self._is_order)
        return Parsed(tuple(self._commands), tuple(hidden), chat, tuple(self._typed), aside)

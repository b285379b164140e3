"""Where press ends, and whether it is safe to send."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from gm.mail.commands import kinds
from gm.mail.commands.passwords import Passwords
from gm.mail.commands.rows import Row
from gm.mail.reading import Problem

_END_WORDS = ("endpress", "endbroadcast", "pressend", "endmessage")
_BADLY_ADDRESSED = re.compile(
    r"(?:(?:send|white|gr[ae]y) ){0,2}"
    r"(?:pres{1,3}e?|prees|perss|prss|rpess|preas|message|msg)(?: (?:to|too|ot|for|2))?:? (\w+)",
    re.I,
)


class Block(NamedTuple):
    end: int  # index of the row after it
    press: kinds.Press | None
    problems: list[Problem]


def read_block(
    rows: Sequence[Row], start: int, line: str, opener: kinds.PressStart, passwords: Passwords
) -> Block:
    """The press whose text begins at rows[start]. `line` is the one that opened it."""
    stop, closed = _extent(rows, start)
    problems = []
    if opener.press.text and not closed:
        stop = _one_line_extent(rows, start, stop)
        if stop < len(rows) and rows[stop].plain and not rows[stop].acts:
            why = "This line was not sent as press. For press of several lines, end with ENDPRESS."
            problems.append(Problem(rows[stop].text, why))
    body, end = rows[start:stop], stop + closed
    if opener.fault:
        unfiled = " The orders inside it were not filed." if any(r.order for r in body) else ""
        return Block(end, None, [Problem(line, opener.fault + unfiled)])
    kept = []
    for text in [opener.press.text, *(row.text for row in body)]:
        if passwords.found_in(text):
            why = "This line was left out of your press, because it may hold a password."
            problems.append(Problem(text, why))
        else:
            kept.append(text)
    press = replace(opener.press, text="\n".join(kept).strip("\n"))
    if doubt := _doubt(body, closed, is_reply=not line):
        return Block(end, replace(press, held=True), [*problems, doubt])
    if not press.text:
        empty = [Problem(line, "This press was not sent: it has no text.")] if line else []
        return Block(end, None, problems + empty)
    return Block(end, press, problems)


def _extent(rows: Sequence[Row], start: int) -> tuple[int, bool]:
    """New press ends the last, so that words meant for one power never reach another."""
    for at in range(start, len(rows)):
        meaning = rows[at].meaning
        if isinstance(meaning, kinds.PressStart) and not _is_prose(rows[at], meaning):
            return at, False
        if isinstance(meaning, kinds.PressEnd | kinds.SignOff):
            return at, isinstance(meaning, kinds.PressEnd)
    return len(rows), False


def _is_prose(row: Row, opener: kinds.PressStart) -> bool:
    return bool(opener.fault) and row.plain.lower().rstrip(".!") in ("press", "diary")


def _one_line_extent(rows: Sequence[Row], start: int, stop: int) -> int:
    """Text after the colon goes on only where the mail program wrapped it."""
    at = start
    while at < stop and rows[at].plain and 60 <= len(rows[at - 1].text) < 80:
        if rows[at].acts and not rows[at - 1].may_run_on:
            break
        at += 1
    return at


def _doubt(body: Sequence[Row], closed: bool, is_reply: bool) -> Problem | None:
    held = "Your press was held back, and nothing in it was filed or done: "
    for at, row in enumerate(body):
        if _nearly_ends(row) and any(later.plain for later in body[at + 1 :]):
            return Problem(row.text, f"{held}this looks like a mistyped ENDPRESS. Send it again.")
        if at and re.match("(?!message|msg)", row.plain, re.I) and _is_short_opener(row):
            return Problem(row.text, f"{held}this looks like a mistyped PRESS TO. Send it again.")
    for row in () if closed else body:
        # "Ready" or "Wait" is a fair answer to an ally.
        if row.order or (row.meaning and not (is_reply and _is_everyday(row))):
            what = "an order" if row.order else "a command"
            return Problem(
                row.text,
                f"{held}it has no ENDPRESS, and this line looks like {what}. Send it again, "
                "with ENDPRESS on a line of its own where the press ends.",
            )
    return None


def _is_everyday(row: Row) -> bool:
    everyday = kinds.Ready | kinds.Wait | kinds.Help | kinds.Get | kinds.Clear | kinds.Confirm
    return isinstance(row.meaning, everyday) and not row.plain.lower().startswith("set")


def _is_short_opener(row: Row) -> bool:
    return bool(re.fullmatch(r"(?:pres|presss|prees|perss|prss|rpess) to \w+:?", row.plain, re.I))


def _nearly_ends(row: Row) -> bool:
    if not 3 < len(row.plain) < 20:
        return bool(re.match(r"end ?(?:press|broadcast)\b", row.plain, re.I))
    if re.fullmatch(r"[\[<]?/press[\]>]?|end ?(?:press|broadcast)\b.*", row.plain, re.I):
        return True
    word = re.sub(r"[\W_]", "", row.plain.lower())
    if word in ("empress", "express", "endless") or "e" not in word[:3] + word[-3:]:
        return False
    matchers = (
        SequenceMatcher(None, word, end) for end in _END_WORDS if abs(len(end) - len(word)) < 3
    )
    return any(match.quick_ratio() > 0.85 and match.ratio() > 0.85 for match in matchers)


def looks_like_opener(row: Row, seats: Sequence[str]) -> bool:
    """A line such as "pres to England" or "Press England", which opens nothing."""
    found = _BADLY_ADDRESSED.match(row.plain)
    names = {"all", "everyone", "gm", *(seat.lower() for seat in seats)}
    if not found or found[1].lower() not in names:
        return False
    rest = re.findall(r"\w+", row.plain[found.end() :].partition(":")[0].lower())
    return all(word in names or word in ("and", "but") for word in rest)

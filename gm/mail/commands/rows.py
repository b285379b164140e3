"""The lines of a mail, each with what it means by itself."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gm.mail.commands import kinds
from gm.mail.commands.table import recognise
from gm.mail.commands.words import plain

IsOrder = Callable[[str], bool]

_WRAPPED = range(60, 80)
_SEPARATOR = re.compile(r"[,;]")


@dataclass(frozen=True)
class Row:
    text: str  # as typed, for press
    plain: str  # for the ruleset
    meaning: kinds.Meaning | None
    order: bool

    @property
    def acts(self) -> bool:
        return self.order or self.meaning is not None

    @property
    def may_run_on(self) -> bool:
        """As long as a line that a mail program broke, and not the end of a sentence."""
        return len(self.text) in _WRAPPED and self.text[-1] not in ".!?:"


def row_of(line: str, seats: Sequence[str], is_order: IsOrder) -> Row:
    tidy = plain(line)
    if not tidy:
        return Row(line, "", None, False)
    meaning = recognise(line, seats) or (None if line.isascii() else recognise(tidy, seats))
    return Row(line, tidy, meaning, meaning is None and is_order(tidy))


def rejoined(first: Row, second: Row, is_order: IsOrder) -> str | None:
    """A run of orders that was broken in the middle of one. Its first half may read as another."""
    if not (first.order and first.may_run_on and second.plain and second.meaning is None):
        return None
    if len(first.text) + len(second.text.split()[0]) < 70 or first.text[-1] in ",;":
        return None
    tail = _SEPARATOR.split(first.plain)[-1].strip()
    head = _SEPARATOR.split(second.plain)[0].strip()
    unfinished = not is_order(tail) or re.search(
        r"(?:[->]|\b(?:[sc]|to|supports?|convoys?))$", tail, re.I
    )
    leads_on = not is_order(head) and (
        re.match(r"[-–—→]|(?:to|[shc]|holds?|moves?|supports?|convoys?|via)\b", second.text, re.I)
        or (len(head.split()) < 3 and is_order(second.plain))
    )
    last_word = not is_order(head) and re.search(r"\b(?:[af]|army|fleet|the|of)$", tail, re.I)
    return f"{first.text} {second.text}" if unfinished or leads_on or last_word else None

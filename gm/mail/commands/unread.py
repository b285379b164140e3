"""Tells the sender of orders and commands that stood where they are not read."""

import re
from collections.abc import Iterator, Sequence

from gm.mail.commands import kinds
from gm.mail.commands.rows import IsOrder, Row, row_of
from gm.mail.reading import Letter, Place, Problem

_AGAIN = "If you meant it, send it again at the top of a mail, above the quoted text."
_WHERE = {
    Place.SIGNATURE: "it is in or below your signature",
    Place.TEMPLATE: "it was typed inside the quoted mail, in or below the order template",
    Place.IN_QUOTE: "it is inside the quoted mail",
    Place.FORWARDED: "it is in a forwarded or quoted mail",
    Place.OTHER_VERSION: "it is struck out, or is only in the plain-text version of your mail",
    Place.OLD: "it is quoted, and quoted orders never count as new",
}
_SUBJECT_PREFIX = re.compile(r"(?:\s*+(?:\w{1,5} ?[:：]|\[[^\[\]]*+\]))*+")


def from_asides(
    letter: Letter, seats: Sequence[str], is_order: IsOrder, has_news: bool
) -> Iterator[Problem]:
    for aside in dict.fromkeys(letter.asides):
        if aside.place is Place.OLD and has_news:
            continue
        row = row_of(aside.line, seats, is_order)
        if row.order or (aside.place is not Place.OLD and _is_request(row)):
            yield Problem(aside.line, f"This was not read: {_WHERE[aside.place]}. {_AGAIN}")


def _is_request(row: Row) -> bool:
    # "Get Outlook" is an advertisement.
    return not isinstance(row.meaning, kinds.Get | kinds.SignOff | kinds.PressEnd | None)


def subject_row(subject: str, seats: Sequence[str], is_order: IsOrder) -> Row | None:
    """What the subject asks for, if anything. It may have been added to a subject of ours."""
    prefix = _SUBJECT_PREFIX.match(subject)
    rest = subject[prefix.end() if prefix else 0 :].strip()
    whole = row_of(rest, seats, is_order)
    if whole.order or (_is_request(whole) and not isinstance(whole.meaning, kinds.ShowOrders)):
        return whole
    words = re.sub(r"\[[^\[\]]*+\]", " ", subject).split()[:30]
    tails = (row_of(" ".join(words[start:]), seats, is_order) for start in range(len(words) - 1))
    return next((tail for tail in tails if tail.order), None)

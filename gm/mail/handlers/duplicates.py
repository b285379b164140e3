"""Recognises a script that is sent again under a new Message-ID, so that it runs only once."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.mail.reading import IncomingMail, read
from gm.service.admin import mail_log
from gm.service.core.loaded_game import LoadedGame
from gm.service.queues import inbox
from gm.store.queries import Query
from gm.store.tables import Inbox, Seat

UNDERSTOOD = "Understood as orders"
MOST_COMPARED = 10  # of the seat's latest mails

_CARRIED_OUT = Query(
    select(Inbox)
    .where(Inbox.seat_id == bindparam("seat"))
    .where(col(Inbox.outcome).in_((inbox.ACTED, inbox.UNANSWERED)))
    .order_by(col(Inbox.id).desc())
    .limit(MOST_COMPARED)
)


def is_repeat(game: LoadedGame, seat: Seat, message: IncomingMail, lines: Sequence[str]) -> bool:
    """Whether an earlier reply to the same mail has done what this script begins with."""
    if not message.references:
        return False
    rules = game.rules
    accepted = rules.check(game.view(seat.name), lines).accepted
    script = [str(order) for order in accepted]
    lasting = {str(order) for order in accepted if rules.timeless(order)}
    with game.db.no_autoflush:  # the mail in hand has no outcome yet
        latest = _CARRIED_OUT.all(game.db, seat=seat.id)
    is_last = True
    for row in latest:
        if not (row.raw and row.reading):
            continue
        sections = mail_log.reading_of(row).sections
        done = [line.text for part in sections if part.title == UNDERSTOOD for line in part.lines]
        if not done:  # it may have been a repeat itself
            continue
        earlier = read(row.raw)
        if earlier.references[:1] == message.references[:1]:
            if is_last and (earlier.lines == message.lines or done == script):
                return True
            # Its last line may have been one that only kept the turn open.
            head = done[:-1] or done
            if script[: len(head)] == head and not lasting.issuperset(head):
                return True
        is_last = False
    return False

"""Looks up what a seat's reply may quote: our mails to that seat, and its own earlier mails."""

from datetime import UTC, datetime, timedelta

import msgspec
from sqlalchemy import bindparam, desc
from sqlmodel import col, func, select, union

from gm.mail.outbound import compose
from gm.mail.parser import transcript
from gm.mail.reading import IncomingMail, read
from gm.mail.reading.mime.headers import message_ids
from gm.mail.reading.mime.parts import headers_of
from gm.mail.reading.text.known import EarlierMail, Known, SentMail
from gm.service.admin import mail_log
from gm.service.core.context import Transaction
from gm.service.queues import mail_queue
from gm.store.queries import Query
from gm.store.tables import Clock, Inbox, Outbox, ReplyToken, Seat

MOST_ANSWERED = 6
MOST_RECENT = 3
MOST_EARLIER = 8
_HEAD_BYTES = 32 * 1024
_SKEW = timedelta(hours=1)  # between the clocks of two workers

_TO_SEAT = select(Outbox).where(Outbox.seat_id == bindparam("seat"))
_RECENT = _TO_SEAT.with_only_columns(col(Outbox.id)).order_by(col(Outbox.id).desc())
_NAMED = select(Outbox.id).where(col(Outbox.message_id).in_(bindparam("ids", expanding=True)))
_RECENT_OR_NAMED = Query(
    select(Outbox).where(
        col(Outbox.id).in_(union(_RECENT.limit(MOST_RECENT).subquery().select(), _NAMED))
    )
)
_WITH_TOKEN = _TO_SEAT.where(
    Outbox.game_id == bindparam("game"),
    Outbox.created_at >= bindparam("since"),
    col(Outbox.post).contains(bindparam("token")),
)
_WRITTEN = (col(Outbox.created_at), col(Outbox.id))
_FIRST_WITH_TOKEN = Query(_WITH_TOKEN.order_by(*_WRITTEN).limit(MOST_RECENT))
_LAST_WITH_TOKEN = Query(_WITH_TOKEN.order_by(*map(desc, _WRITTEN)).limit(MOST_ANSWERED))
_TOKEN_OPENED = Query(
    select(Clock.opened_at).join(ReplyToken).where(ReplyToken.code == bindparam("token"))
)
_LOGGED = Query(
    select(Inbox.id, Inbox.reading, func.substr(Inbox.raw, 1, _HEAD_BYTES))
    .where(Inbox.seat_id == bindparam("seat"), Inbox.reading != "")
    .order_by(col(Inbox.id).desc())
    .limit(MOST_EARLIER)
)


def for_reply(tx: Transaction, seat: Seat, message: IncomingMail, token: str) -> Known:
    """Return only what this seat has been sent or has written, so that no reading tells more."""
    sent = [_sent_mail(tx, row) for row in _sent_rows(tx, seat, message, token)]
    return Known(sent, _earlier(tx, seat, message))


def _sent_rows(tx: Transaction, seat: Seat, message: IncomingMail, token: str) -> list[Outbox]:
    ids = message.references[:MOST_ANSWERED]
    found = _RECENT_OR_NAMED.all(tx.db, seat=seat.id, ids=ids)
    own = sorted((row for row in found if row.seat_id == seat.id), key=lambda row: -row.id)
    rows = [row for row in own if row.message_id in ids]
    # Some relays replace our Message-ID, and some programs send no references.
    if token and not any(row.message_id in message.references[:1] for row in rows):
        # The mail that opened the phase, and the latest of those that followed it.
        opened = _TOKEN_OPENED.first(tx.db, token=token)
        since = opened - _SKEW if opened else datetime.fromtimestamp(0, UTC)
        for query in (_FIRST_WITH_TOKEN, _LAST_WITH_TOKEN):
            rows += query.all(tx.db, seat=seat.id, game=seat.game_id, since=since, token=token)
    rows += own[:MOST_RECENT]
    return list({row.id: row for row in rows}.values())


def _sent_mail(tx: Transaction, row: Outbox) -> SentMail:
    mail = mail_queue.decode(row.post)
    borrowed = [mail.quoted, mail.appendix, *(message.quoted for message in mail.digest)]
    return SentMail(compose.text_of(tx.settings, row), "\n".join(borrowed))


def _earlier(tx: Transaction, seat: Seat, message: IncomingMail) -> list[EarlierMail]:
    """Return the seat's earlier mails: read again if the reply answers them, else from the log."""
    mails: list[EarlierMail] = []
    for row_id, log, head in _LOGGED.all(tx.db, seat=seat.id):
        ids = message_ids(headers_of(bytes(head or b"")).get("message-id"))
        if ids and ids[0] in message.references[:1]:
            lines = read(tx.db.get_one(Inbox, row_id).raw).lines
            mails.append(EarlierMail(lines, answered=True))
        else:
            mails.append(EarlierMail(_logged_lines(log)))
    return mails


def _logged_lines(log: str) -> tuple[str, ...]:
    sections = msgspec.json.decode(log, type=mail_log.Reading).sections
    lines = (line.text for part in sections if part.title == "What it said" for line in part.lines)
    return tuple(line for line in lines if line != transcript.LEFT_OUT)

"""The order in which mail goes out: first what a deadline depends on, and the rest in turns."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import IntEnum
from typing import TYPE_CHECKING

from sqlalchemy import bindparam
from sqlmodel import col, func, select
from sqlmodel.sql.sqltypes import UTCDateTime

from gm.service.core.context import Transaction
from gm.store.queries import Query
from gm.store.tables import Clock, Outbox, Player

if TYPE_CHECKING:
    from gm.service.queues.mail_queue import OutgoingMail


class Rank(IntEnum):
    """How urgent a mail is, the lowest number first. The numbers are stored."""

    PROMPT = 0  # a seat's start and results
    REFUSAL = 1  # an answer that its reader has to act on
    REMINDER = 2
    NOTICE = 3  # a seat's other news, such as a new deadline
    ROUTINE = 4  # a clean receipt for orders, a player's sign-in, an invitation
    PRESS = 5
    LOOKUP = 6  # any other answer to a player
    STRANGER = 7  # and spectators


# For one seat in one phase. Further refusals and notices are routine, so that a flood of bad
# orders neither spends the quota's reserve nor holds the game. But see `promote_last_refusals`.
MOST_URGENT = 10
MOST_LATE = 2

_Times = tuple[datetime, datetime | None]  # when a mail was written, and sent

_WAITING = (col(Outbox.due_at).is_not(None), Outbox.rank == bindparam("rank"))
_AFTER_THEIRS = (
    select(col(Outbox.turn) + 1)
    .where(*_WAITING, Outbox.address == bindparam("address"))
    .order_by(col(Outbox.id).desc())
    .limit(1)
)
_PRESENT = select(func.min(Outbox.turn)).where(*_WAITING)
_NEXT_TURN = Query(
    select(func.coalesce(_AFTER_THEIRS.scalar_subquery(), _PRESENT.scalar_subquery()))
)

_OF_PHASE = (Outbox.game_id == bindparam("game"), Outbox.created_at >= bindparam("since"))
_NEWEST_REFUSALS = (
    select(func.max(Outbox.id))
    .where(*_OF_PHASE, col(Outbox.rank).in_((int(Rank.REFUSAL), int(Rank.ROUTINE))))
    .where(col(Outbox.seat_id).is_not(None), col(Outbox.post).contains('"needs_answer":true'))
    .group_by(col(Outbox.seat_id))
)
_LAST_REFUSALS = Query(
    select(Outbox).where(
        col(Outbox.due_at).is_not(None),
        Outbox.rank == int(Rank.ROUTINE),
        col(Outbox.id).in_(_NEWEST_REFUSALS),
    )
)

_OPENED = select(func.min(Clock.opened_at)).where(
    Clock.game_id == bindparam("game"), col(Clock.closed_at).is_(None), ~col(Clock.undone)
)
_DAY_AGO = bindparam("day_ago", type_=UTCDateTime())
_OF_SEAT = Query(
    select(Outbox.created_at, Outbox.sent_at).where(
        Outbox.game_id == bindparam("game"),
        Outbox.seat_id == bindparam("seat"),
        Outbox.rank == bindparam("rank"),
        Outbox.created_at >= func.coalesce(_OPENED.scalar_subquery(), _DAY_AGO),
    )
)


def assign(tx: Transaction, row: Outbox, mail: "OutgoingMail") -> None:
    """Set a new row's rank and turn."""
    rank = _for_seat(mail) if row.seat_id else _for_address(tx, row.address, mail)
    if rank in (Rank.REFUSAL, Rank.NOTICE) and _has_had_enough(tx, row, rank):
        rank = Rank.ROUTINE
    row.rank = int(rank)
    if rank >= Rank.ROUTINE:
        row.turn = _next_turn(tx, row)


def _for_seat(mail: "OutgoingMail") -> Rank:
    match mail.kind:
        case "start" | "results":
            return Rank.PROMPT
        case "receipt" | "notice" if mail.needs_answer:
            return Rank.REFUSAL
        case "receipt":
            return Rank.ROUTINE if mail.about_orders else Rank.LOOKUP
        case "reminder":
            return Rank.REMINDER
        case "notice":
            return Rank.NOTICE
        case "press":
            return Rank.PRESS


def _for_address(tx: Transaction, address: str, mail: "OutgoingMail") -> Rank:
    if mail.kind == "results":
        return Rank.STRANGER
    known = tx.db.exec(select(Player.id).where(Player.address == address)).first() is not None
    if mail.kind == "notice" and (known or mail.game):
        return Rank.ROUTINE
    return Rank.LOOKUP if known else Rank.STRANGER


def promote_last_refusals(tx: Transaction, clock: Clock) -> None:
    """Make each seat's newest unsent refusal urgent, as a phase is about to run."""
    for row in _LAST_REFUSALS.all(tx.db, game=clock.game_id, since=clock.opened_at):
        if _late(tx, _of_phase(tx, row, Rank.REFUSAL)) < MOST_LATE:
            row.rank, row.turn, tx.has_work = int(Rank.REFUSAL), 0, True


def _has_had_enough(tx: Transaction, row: Outbox, rank: Rank) -> bool:
    earlier = _of_phase(tx, row, rank)
    return len(earlier) >= MOST_URGENT or (rank == Rank.REFUSAL and _late(tx, earlier) >= MOST_LATE)


def _of_phase(tx: Transaction, row: Outbox, rank: Rank) -> Sequence[_Times]:
    """List when the seat's mails of this rank and phase were written and sent."""
    seat = {"game": row.game_id, "seat": row.seat_id}
    return _OF_SEAT.all(tx.db, **seat, rank=int(rank), day_ago=tx.now - timedelta(days=1))


def _late(tx: Transaction, mails: Sequence[_Times]) -> int:
    prompt = timedelta(seconds=tx.settings.outage_seconds)
    return sum(1 for created, sent in mails if sent and sent - created > prompt)


def _next_turn(tx: Transaction, row: Outbox) -> int:
    """Return the turn after the reader's last waiting mail of this rank, or the present one."""
    return _NEXT_TURN.first(tx.db, rank=row.rank, address=row.address) or 0

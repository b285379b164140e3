"""Incoming mail as rows: stored before it is acknowledged, and read once, in order."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam
from sqlalchemy.orm import defer
from sqlmodel import col, func, select, union_all

from gm.service.core.context import Transaction
from gm.store import locks
from gm.store.queries import Query
from gm.store.tables import Clock, Inbox, PrunedMail, Seat

# What came of a mail.
ACTED = "acted"
IDLE = "idle"  # it asked for nothing
UNANSWERED = "unanswered"  # carried out, but past the limit on answers
REPEATED = "repeated"  # it repeats earlier mail, as an automatic reply does
AUTOMATIC = "automatic"  # marked as that, so its seat was told that it did nothing
UNSEATED = "unseated"  # answered, for no seat
STRANGER = "stranger"  # the same, to an unknown sender
WRONG_PASSWORD = "wrong password"
IGNORED = "ignored"  # never answered
FAULT = "fault"  # set aside
CARRIED_OUT = (ACTED, IDLE, UNANSWERED, REPEATED)


# In `for_game`. Mail that may act on any game has None there.
NO_GAME = 0
LOOK_AHEAD = 50
LOOK_BACK = 100

_STORING = "storing mail"
_UNREAD = col(Inbox.read_at).is_(None)

_GAME: Any = bindparam("game")
_FOR_GAME = col(Inbox.for_game)
_OLDEST = select(Inbox.id, Inbox.for_game, Inbox.received_at).where(_UNREAD).order_by(col(Inbox.id))
_OF_GAME = _OLDEST.where(_FOR_GAME.is_(None) | (_FOR_GAME == _GAME))
_OF_ANY_GAME = _OLDEST.where(_FOR_GAME.is_(None) | (_FOR_GAME != NO_GAME))
_OF_NO_GAME = _OLDEST.where(_FOR_GAME == NO_GAME)
_NEXT = Query(_OLDEST.limit(1))
_NEXT_OF_GAME = Query(_OF_GAME.limit(1))
_NEXT_OF_ANY_GAME = Query(_OF_ANY_GAME.limit(1))
_UNREAD_BY_THEN = Query(_OF_GAME.where(Inbox.received_at <= bindparam("until")).limit(1))
_FRONT = union_all(
    _OF_ANY_GAME.limit(LOOK_AHEAD).subquery().select(), _OF_NO_GAME.limit(1).subquery().select()
).subquery()
_AT_THE_FRONT = Query(select(*_FRONT.c).order_by(_FRONT.c.id))
_DUE = select(Clock.id).where(Clock.game_id == _GAME, col(Clock.due_at) <= bindparam("now"))
_BEHIND = Query(select(_OF_GAME.order_by(None).exists() | _DUE.exists()))

_DELIVERED = Query(
    select(
        select(Inbox.id).where(Inbox.digest == bindparam("digest")).exists()
        | select(PrunedMail).where(PrunedMail.digest == bindparam("digest")).exists()
    )
)
_TO_CLAIM = Query(select(Inbox).where(Inbox.id == bindparam("id")).with_for_update(), fresh=True)

_RAW: Any = Inbox.raw
_OF_ACCOUNT = (
    Inbox.account == bindparam("account"),
    Inbox.received_at > bindparam("since"),
    col(Inbox.outcome).in_(bindparam("outcomes", expanding=True)),
)
_COUNT = Query(select(func.count()).select_from(Inbox).where(*_OF_ACCOUNT))
_LATEST = Query(
    select(Inbox)
    .options(defer(_RAW))
    .where(*_OF_ACCOUNT)
    .order_by(col(Inbox.id).desc())
    .limit(LOOK_BACK)
)


class Waiting(NamedTuple):
    id: int
    for_game: int | None
    received_at: datetime


def store(tx: Transaction, mail: Inbox, received_at: datetime | None) -> bool:
    """Store a mail. Returns False if it was delivered before."""
    # One at a time, so that ids and times are in the order of the commits.
    tx.lock(_STORING)
    if _DELIVERED.first(tx.db, digest=mail.digest):
        return False
    mail.received_at = min(received_at or tx.now, tx.now)
    tx.db.add(mail)
    tx.has_work = True
    return True


def next_unread(tx: Transaction, game_id: int | None = None) -> Waiting | None:
    """Return the oldest unread mail of all, or the one to read first for a game's sake."""
    found = _NEXT_OF_GAME.first(tx.db, game=game_id) if game_id else _NEXT.first(tx.db)
    if game_id and found and found.for_game is None:
        found = _NEXT_OF_ANY_GAME.first(tx.db)  # it must overtake no game's mail
    return Waiting(*found) if found else None


def readable(tx: Transaction) -> list[Waiting]:
    """List the mails that may be read side by side: each game's oldest, then strangers' oldest."""
    front = [Waiting(*row) for row in _AT_THE_FRONT.all(tx.db)]
    first: dict[int | None, Waiting] = {}
    for mail in (mail for mail in front if mail.for_game != NO_GAME):
        if None in first or (mail.for_game is None and first):
            break
        first.setdefault(mail.for_game, mail)
    return [*first.values(), *(mail for mail in front if mail.for_game == NO_GAME)]


def has_so_many_unread(tx: Transaction, account: str, count: int) -> bool:
    return len(tx.db.exec(_OLDEST.where(Inbox.account == account).limit(count)).all()) == count


def has_unread(tx: Transaction) -> bool:
    return next_unread(tx) is not None


def is_behind(tx: Transaction, game_id: int) -> bool:
    """Whether unread mail or a clock that is due comes before what is asked of a game now."""
    return bool(_BEHIND.first(tx.db, game=game_id, now=tx.now))


def games_behind(tx: Transaction, game_ids: set[int]) -> set[int]:
    """Return those of some games for which `is_behind` holds."""
    mailed = set(tx.db.exec(select(Inbox.for_game).where(_UNREAD).distinct()))
    due = set(tx.db.exec(select(Clock.game_id).where(col(Clock.due_at) <= tx.now)))
    return game_ids if None in mailed else game_ids & (mailed | due)


def has_read(tx: Transaction, game_id: int, until: datetime) -> bool:
    """Whether all of a game's mail that came by then has been applied."""
    locks.wait_for(tx.db.connection(), _STORING)  # it may be dated, and not yet committed
    return not _UNREAD_BY_THEN.all(tx.db, game=game_id, until=until)


def claim(tx: Transaction, mail_id: int) -> Inbox | None:
    """Mark a mail read, in the commit that will apply it. None if another reader was first."""
    [mail] = _TO_CLAIM.all(tx.db, id=mail_id)
    if mail.read_at:
        return None
    mail.read_at = tx.now
    return mail


def count(tx: Transaction, account: str, since: datetime, *outcomes: str) -> int:
    """How many of an account's mails since then had one of these outcomes."""
    return _COUNT.first(tx.db, account=account, since=since, outcomes=outcomes) or 0


def of_the_day(tx: Transaction, mail: Inbox, *outcomes: str) -> list[Inbox]:
    """List the account's mails of the day before, newest first: by default, those carried out."""
    since = mail.received_at - timedelta(days=1)
    return remembered(tx, mail, since, *(outcomes or CARRIED_OUT))


def remembered(tx: Transaction, mail: Inbox, since: datetime, *outcomes: str) -> list[Inbox]:
    """List the account's latest mails since then that had one of these outcomes, newest first."""
    with tx.db.no_autoflush:  # only `mail` has changed, and it has no outcome yet
        return list(_LATEST.all(tx.db, account=mail.account, since=since, outcomes=outcomes))


def from_other_seats(tx: Transaction, seat: Seat, since: datetime) -> list[Inbox]:
    """List the latest mails since then that were carried out for the game's other seats."""
    others = select(Seat.id).where(Seat.game_id == seat.game_id, Seat.id != seat.id)
    theirs = select(Inbox).where(
        col(Inbox.seat_id).in_(others),
        col(Inbox.outcome).in_(CARRIED_OUT),
        Inbox.received_at > since,
    )
    newest = theirs.options(defer(_RAW)).order_by(col(Inbox.id).desc())
    return list(tx.db.exec(newest.limit(LOOK_BACK)))


def answers_to_strangers(tx: Transaction, since: datetime) -> int:
    theirs = (col(Inbox.outcome).in_((STRANGER, WRONG_PASSWORD)), Inbox.received_at > since)
    return tx.db.exec(select(func.sum(Inbox.answers)).where(*theirs)).one() or 0

"""Incoming mail as rows: stored before it is acknowledged, and read once, in order."""

from datetime import datetime, timedelta

from sqlalchemy.exc import IntegrityError
from sqlmodel import col, func, select

from gm.service.judge import Desk
from gm.store.tables import Inbox

# What came of a mail.
ACTED = "acted"
IDLE = "idle"  # it asked for nothing
STRANGER = "stranger"  # answered, for no seat
WRONG_PASSWORD = "wrong password"
IGNORED = "ignored"  # never answered
FAULT = "fault"  # set aside


def store(desk: Desk, mail: Inbox) -> bool:
    """False if it was delivered before."""
    try:
        with desk.db.begin_nested():
            desk.db.add(mail)
    except IntegrityError:
        return False
    desk.has_work = True
    return True


def next_unread(desk: Desk) -> Inbox | None:
    unread = select(Inbox).where(col(Inbox.read_at).is_(None))
    return desk.db.exec(unread.order_by(col(Inbox.id)).limit(1)).first()


def has_unread(desk: Desk) -> bool:
    return desk.db.exec(select(Inbox.id).where(col(Inbox.read_at).is_(None))).first() is not None


def claim(desk: Desk, mail_id: int) -> Inbox | None:
    """Mark a mail read, in the commit that will apply it. None if another reader was first."""
    mail = desk.db.exec(select(Inbox).where(Inbox.id == mail_id).with_for_update()).one()
    if mail.read_at:
        return None
    mail.read_at = desk.now
    return mail


def in_the_hour(desk: Desk, until: datetime, account: str = "", outcome: str = "") -> int:
    where = [Inbox.received_at > until - timedelta(hours=1), Inbox.outcome != ""]
    where += [Inbox.account == account] * bool(account) + [Inbox.outcome == outcome] * bool(outcome)
    return desk.db.exec(select(func.count()).select_from(Inbox).where(*where)).one()


def idle_run(desk: Desk, account: str, longest: int) -> int:
    """How many of an account's latest mails, within a day, asked for nothing."""
    recent = select(Inbox.outcome).where(
        Inbox.account == account,
        Inbox.outcome != "",
        Inbox.received_at > desk.now - timedelta(days=1),
    )
    outcomes = desk.db.exec(recent.order_by(col(Inbox.id).desc()).limit(longest)).all()
    return next((at for at, outcome in enumerate(outcomes) if outcome != IDLE), len(outcomes))

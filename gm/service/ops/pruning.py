"""Forgets old mail. What came of it stays, and so does every mail of a game that went out."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from sqlmodel import col, delete, func, select, update

from gm.service.core.context import AppContext, Transaction
from gm.service.ops import failure_notices
from gm.service.queues import inbox
from gm.store.tables import ApiAnswer, FormAnswer, Inbox, Outbox, PrunedMail

PULSE = "pruning"  # its value is the moment up to which all has been pruned
EVERY = timedelta(hours=1)
BATCH = 500
KEEP_API_ANSWERS = timedelta(days=7)
KEEP_FORM_ANSWERS = timedelta(days=7)


def is_due(tx: Transaction) -> bool:
    last = tx.pulse(PULSE)
    return last is None or abs(tx.now - last.at) >= EVERY


def prune(context: AppContext, stopping: Callable[[], bool] = lambda: False) -> None:
    """Delete old mail, in small commits so that no order waits for it, and old failure marks."""
    with context.job_lock(PULSE) as mine:
        with context.reading() as tx:
            if not mine or not is_due(tx):
                return
            last = tx.pulse(PULSE)
        until = tx.now - timedelta(days=tx.settings.keep_mail_days)
        since = datetime.fromisoformat(last.value) if last else datetime.fromtimestamp(0, UTC)
        while not stopping():
            with context.writing() as tx:
                if not _prune_some(tx, since, until):
                    failure_notices.clear_recovered(tx)
                    tx.set_pulse(PULSE, tx.now, until.isoformat())
                    return


def _prune_some(tx: Transaction, since: datetime, until: datetime) -> int:
    old = select(Inbox.id).where(col(Inbox.read_at).between(since, until))
    # Of these only the digest stays, so that a late second delivery is still known as one.
    strangers = old.where(Inbox.for_game == inbox.NO_GAME, col(Inbox.seat_id).is_(None))
    whole = old.where(func.length(Inbox.raw) > 0)
    # Sent, or given up.
    gameless = select(Outbox.id).where(
        col(Outbox.game_id).is_(None), col(Outbox.due_at).is_(None), Outbox.created_at <= until
    )
    answers = select(ApiAnswer.id).where(ApiAnswer.created_at <= tx.now - KEEP_API_ANSWERS)
    forms = select(FormAnswer.key).where(FormAnswer.created_at <= tx.now - KEEP_FORM_ANSWERS)
    gone = tx.db.exec(strangers.limit(BATCH)).all()
    digests = tx.db.exec(select(Inbox.digest).where(col(Inbox.id).in_(gone))).all()
    tx.db.add_all(PrunedMail(digest=digest) for digest in digests)
    changes = (
        delete(Inbox).where(col(Inbox.id).in_(gone)),
        update(Inbox).where(col(Inbox.id).in_(whole.limit(BATCH))).values(raw=b""),
        delete(Outbox).where(col(Outbox.id).in_(gameless.limit(BATCH))),
        delete(ApiAnswer).where(col(ApiAnswer.id).in_(answers.limit(BATCH))),
        delete(FormAnswer).where(col(FormAnswer.key).in_(forms.limit(BATCH))),
    )
    return sum(tx.db.exec(change).rowcount for change in changes)

"""The sender's side of the outbox: lease a row, send it outside any lock, and mark it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

from sqlalchemy import bindparam, tuple_
from sqlalchemy.orm import aliased, defer
from sqlmodel import col, select, update
from sqlmodel.sql.expression import SelectOfScalar

from gm.service.core.context import AppContext, Transaction
from gm.service.ops import failure_notices
from gm.service.queues import send_rate, server_errors
from gm.service.queues.ranks import Rank
from gm.service.running import mail_delays
from gm.service.running.mail_delays import HELD, TRIES_IN_ORDER
from gm.service.uptime import outages, provider_refusals
from gm.store import locks
from gm.store.queries import Query
from gm.store.tables import Outbox, Pulse

LEASE = timedelta(minutes=15)  # longer than a relay may take over one mail
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=30)
GIVE_UP = timedelta(days=4)
# Providers' limits lift within a day. A mail that is singled out for longer holds no phase.
LONGEST_LIMIT = timedelta(days=2)
FEW = 5

_ROW = Query(select(Outbox).where(Outbox.id == bindparam("id")))
_EARLIER = Query(
    select(Outbox.id, Outbox.attempts)
    .where(col(Outbox.due_at).is_not(None), Outbox.address == bindparam("address"))
    .where(col(Outbox.id) < bindparam("id"))
    .limit(FEW + 1)
)
_RELAY_ERRORS = Query(
    select(Pulse.name).where(
        (Pulse.name == server_errors.RELAY) | (Pulse.name == server_errors.REFUSING)
    )
)


@cache  # building it costs several times as much as running it
def _first_due(to_lease: bool) -> SelectOfScalar[Outbox]:
    earlier = aliased(Outbox)
    in_the_way = select(earlier.id).where(
        col(earlier.due_at).is_not(None),  # even if due: another sender may be leasing it
        earlier.address == Outbox.address,
        earlier.rank == Outbox.rank,
        earlier.id < Outbox.id,
        earlier.attempts <= TRIES_IN_ORDER,
    )
    due = select(Outbox).where(
        col(Outbox.due_at) <= bindparam("now"),
        col(Outbox.rank) <= bindparam("lowest"),
        ~in_the_way.exists(),
    )
    first = due.order_by(col(Outbox.rank), col(Outbox.turn), col(Outbox.id)).limit(1)
    if to_lease:
        return first.with_for_update(skip_locked=True)
    return first.options(defer(Outbox.post))  # type: ignore[arg-type]


def _next(tx: Transaction, allowed: send_rate.Allowance) -> Outbox | None:
    query = _first_due(tx.writer)
    if allowed.paced:
        query = query.where(tuple_(col(Outbox.address), col(Outbox.rank)).not_in(allowed.paced))
    return tx.db.exec(query, params={"now": tx.now, "lowest": int(allowed.lowest)}).first()


def _in_order(tx: Transaction, row: Outbox) -> Outbox:
    """Prefer the reader's oldest mail, if only a few are before this one and none has failed.

    So a receipt does not arrive after the results of its phase, unless mail is scarce.
    """
    earlier = _EARLIER.all(tx.db, address=row.address, id=row.id)
    if not 0 < len(earlier) <= FEW or any(attempts for _, attempts in earlier):
        return row
    oldest = select(Outbox).where(
        Outbox.id == min(id_ for id_, _ in earlier), col(Outbox.due_at) <= tx.now
    )
    return tx.db.exec(oldest.with_for_update(skip_locked=True)).first() or row


def has_due(tx: Transaction) -> bool:
    """Whether any mail is due, regardless of the send rate."""
    return _next(tx, send_rate.Allowance()) is not None


def pause(tx: Transaction) -> str:
    """Say why no mail that is due may be handed to the relay just now, or return ""."""
    for name in (server_errors.RELAY, server_errors.REFUSING):
        error = server_errors.current(tx, name)
        if error and tx.now < error.retry_at:
            return error.why
    rate = tx.settings.send_rate
    if not rate or _next(tx, allowed := send_rate.current(tx)) is not None:
        return ""
    if allowed.lowest < Rank.PROMPT:
        return f"The send rate of {rate} is used up."
    return f"What is left of the send rate of {rate} is kept for more urgent mail."


@contextmanager
def sender(context: AppContext) -> Iterator[str]:
    """Yield a name for leases, locked so that others can tell whether their holder lives."""
    name = secrets.token_hex(8)
    with context.job_lock(name):
        yield name


def lease(context: AppContext, sender: str | None = None) -> Outbox | None:
    """Lease the next mail to send. It is due again when its sender dies or the lease ends."""
    with context.writing() as tx:
        allowed = send_rate.current(tx)
        if (row := _next(tx, allowed)) is None:
            return None
        if allowed.ample:
            row = _in_order(tx, row)
        row.due_at, row.sender = tx.now + LEASE, sender
        row.attempts += 1
        return row


def end_dead_leases(context: AppContext) -> None:
    if locks.is_sqlite(context.engine):
        return  # which cannot tell who lives in another process; `serve` ends them all at its start
    with context.reading() as tx:
        leased = (col(Outbox.due_at) > tx.now, col(Outbox.sender).is_not(None))
        holders = set(tx.db.exec(select(Outbox.sender).where(*leased)))
    for holder in holders:
        with context.job_lock(str(holder)) as dead:
            if dead:
                with context.writing() as tx:
                    theirs = update(Outbox).where(*leased, col(Outbox.sender) == holder)
                    tx.db.exec(theirs.values(due_at=tx.now, sender=None))


def retry_now(tx: Transaction) -> None:
    """Make waiting mail due at a start: settings may be mended, and SQLite's leases are dead."""
    waiting = update(Outbox).where(col(Outbox.due_at) > tx.now)
    if not locks.is_sqlite(tx.context.engine):
        waiting = waiting.where(col(Outbox.sender).is_(None))
    tx.db.exec(waiting.values(due_at=tx.now, sender=None))
    server_errors.retry_now(tx, server_errors.RELAY)
    server_errors.retry_now(tx, server_errors.REFUSING)


def sent(context: AppContext, leased: Outbox) -> None:
    with context.writing() as tx:
        [row] = _ROW.all(tx.db, id=leased.id)
        # A bounce can be read before this commit. Its new time, or its reason, should stay.
        if row.due_at and row.due_at > tx.now + LEASE and row.due_at != leased.due_at:
            return
        mail_delays.extend_for_late_mail(tx, row)
        row.failure = "" if row.failure == leased.failure else row.failure
        row.due_at, row.sent_at, row.sender = None, tx.now, None
        if not _RELAY_ERRORS.all(tx.db):
            return
        if tx.drop_pulse(server_errors.REFUSING):
            _bring_forward(tx)
        was_failing = outages.server_is_back(tx, server_errors.RELAY)
    if was_failing:
        outages.extend_after_outage(context)


def _bring_forward(tx: Transaction) -> None:
    """Make urgent held mail due now. The relay takes mail again, and perhaps only a little."""
    refused = select(Outbox.id).where(
        col(Outbox.due_at).between(tx.now, tx.now + LONGEST_RETRY),
        col(Outbox.sender).is_(None),
        Outbox.rank <= int(Rank.NOTICE),
        col(Outbox.failure).startswith(HELD),
    )
    free = col(Outbox.id).in_(refused.with_for_update(skip_locked=True))
    tx.db.exec(update(Outbox).where(free).values(due_at=tx.now))


def _try_later(tx: Transaction, row: Outbox, why: str) -> None:
    tx.db.refresh(row, with_for_update=True)  # a rollback may be withdrawing it
    wait = server_errors.backoff(max(row.attempts - 1, 0), FIRST_RETRY, LONGEST_RETRY)
    row.failure, row.sender = why, None
    row.due_at = None if row.withdrawn else tx.now + wait


def failed(context: AppContext, leased: Outbox, why: str, permanent: bool) -> None:
    """Record a failure that is the fault of the reader's address, and retry or give up."""
    with context.writing() as tx:
        row = tx.db.get_one(Outbox, leased.id)
        _try_later(tx, row, why)
        # Age alone is not enough: the mail may have spent those days waiting for the relay.
        if permanent or (tx.now - row.created_at > GIVE_UP and row.attempts > TRIES_IN_ORDER):
            row.due_at = None
            failure_notices.mark_failing(tx, row.address, why)


def refused(context: AppContext, leased: Outbox, why: str, over_limit: bool = False) -> bool:
    """Record that the relay refused a mail for reasons of its own. It is never given up.

    Returns whether the relay may be refusing all mail.
    """
    with context.writing() as tx:
        row = tx.db.get_one(Outbox, leased.id)
        # Once the relay takes mail that was behind this one, no phase waits for this one.
        behind = select(Outbox.id).where(
            Outbox.id > row.id, Outbox.rank >= row.rank, col(Outbox.sent_at).is_not(None)
        )
        overtaken = tx.db.exec(behind.limit(1)).first() is not None
        # But a quota that frees one mail at a time lets any mail overtake.
        held = not overtaken or (over_limit and tx.now - row.created_at < LONGEST_LIMIT)
        _try_later(tx, row, HELD + why if held else why)
        if row.attempts == TRIES_IN_ORDER and not over_limit:
            failure_notices.tell_of_stuck(tx, row, why)
        return held


def all_refused(context: AppContext, leased: Outbox, why: str) -> None:
    """Pause sending. Unlike a dead relay, this holds only the phases whose own mail waits."""
    with context.writing() as tx:
        provider_refusals.note(tx, leased, why, of_all_mail=True)
        mail_delays.mark_waiting_mail(tx, why)


def unwritable(context: AppContext, leased: Outbox, why: str) -> None:
    """Record that the judge cannot compose a mail. It steps aside until a release mends that."""
    with context.writing() as tx:
        row = tx.db.get_one(Outbox, leased.id)
        if row.failure != why:
            failure_notices.tell_of_stuck(tx, row, why)
        row.attempts = max(row.attempts, TRIES_IN_ORDER + 1)
        tx.db.flush()
        _try_later(tx, row, why)


def relay_failed(context: AppContext, why: str) -> server_errors.ServerError:
    with context.writing() as tx:
        mail_delays.mark_waiting_mail(tx, why)
        return server_errors.note(tx, server_errors.RELAY, why)


def relay_is_unproven(tx: Transaction) -> bool:
    """Whether the relay is to be tried again, and no waiting mail will do that."""
    error = server_errors.current(tx, server_errors.RELAY)
    if error is None or error.over or tx.now < error.retry_at:
        return False
    return not mail_delays.any_held(tx)


def relay_answered(context: AppContext) -> None:
    with context.writing() as tx:
        if relay_is_unproven(tx):
            outages.server_is_back(tx, server_errors.RELAY)
    outages.extend_after_outage(context)


def undeliverable(tx: Transaction, row: Outbox, why: str) -> None:
    """Record a bounce that blamed the reader's address."""
    row.failure = why
    failure_notices.mark_failing(tx, row.address, why)

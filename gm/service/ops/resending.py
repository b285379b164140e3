"""Sends again a mail whose bounce blamed the judge, unless only its reader's mail comes back."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import col, select

from gm.service.accounts import accounts
from gm.service.core.context import Transaction
from gm.service.ops import outbox
from gm.service.ops.failure_notices import TIME_TO_BOUNCE
from gm.service.queues import returned_sends
from gm.service.queues.ranks import Rank
from gm.service.queues.returned_sends import ReturnedSend
from gm.service.running.mail_delays import CAME_BACK, HELD, TRIES_IN_ORDER
from gm.service.uptime import provider_refusals
from gm.store.tables import Outbox

# A mail that came back waits as long as it is old, within these.
SOONEST_AGAIN = timedelta(minutes=20)
LATEST_AGAIN = timedelta(hours=4)
MOST_RETRIES = 2  # for an address, while others take mail


def after_bounce(tx: Transaction, row: Outbox, said: str, over_limit: bool) -> None:
    """Act on a bounce whose words blame the judge's quota or standing."""
    why, age = CAME_BACK + said, tx.now - row.created_at
    if row.sent_at is None and row.sender is None and CAME_BACK in row.failure:
        return  # this send has come back already
    # Anybody can get a stranger's mail, and so write a bounce of it.
    if row.withdrawn or age > outbox.GIVE_UP or row.rank == Rank.STRANGER:
        row.failure = why
        return
    reader = accounts.find(tx, row.address)
    is_marked = reader is not None and bool(reader.failing)
    sends = returned_sends.add(tx, row, over_limit)
    theirs = [send for send in sends if send.address == row.address]
    keeps_bouncing = len(theirs) > MOST_RETRIES
    if (is_marked and not over_limit) or (keeps_bouncing and _others_take_mail(tx, theirs, sends)):
        row.sent_at = row.due_at = None  # `returned_sends` counts it now
        outbox.undeliverable(tx, row, f"it keeps coming back, though others get theirs ({said}).")
        return
    # By address and not by mail, since each new deadline brings a new reminder to bounce.
    waited = max(age, tx.now - theirs[0].sent_at) if keeps_bouncing else age
    holds = waited < outbox.LONGEST_LIMIT
    provider_refusals.note(tx, row, why, of_all_mail=over_limit and holds)
    row.failure = HELD + why if holds else why
    row.due_at = tx.now + min(max(age, SOONEST_AGAIN), LATEST_AGAIN)
    row.sent_at = row.sender = None
    row.attempts = max(row.attempts, TRIES_IN_ORDER + 1)  # the reader's later mail need not wait


def _others_take_mail(
    tx: Transaction, theirs: Sequence[ReturnedSend], sends: Sequence[ReturnedSend]
) -> bool:
    """Whether other addresses mostly took their mail, while this one's last few came back."""
    since = min(send.sent_at for send in theirs[-MOST_RETRIES - 1 :])
    address = theirs[0].address
    others = [send for send in sends if send.address != address]
    if theirs[-1].over_limit and any(send.over_limit for send in others):
        return False  # a quota that frees one mail at a time lets some through
    bouncing = {send.address for send in others if send.sent_at >= since}
    arrived = select(Outbox.address).where(
        col(Outbox.sent_at).between(since, tx.now - TIME_TO_BOUNCE), Outbox.failure == ""
    )
    taking = set(tx.db.exec(arrived.distinct())) - bouncing - {address}
    return len(taking) > len(bouncing)

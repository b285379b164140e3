"""The sender's side of the outbox: lease a row, send it outside any lock, and mark it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

from sqlalchemy import bindparam
from sqlalchemy.orm import aliased
from sqlmodel import col, func, select, update
from sqlmodel.sql.expression import SelectOfScalar

from gm.games.api import GM
from gm.service import accounts, holdups, lobby, outages, posts, troubles
from gm.service.judge import Desk, Judge
from gm.service.posts import Post
from gm.service.settings import quotas
from gm.service.sitting import Sitting, is_gms
from gm.store import locks
from gm.store.tables import Outbox, Player

LEASE = timedelta(minutes=5)
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=30)
GIVE_UP = timedelta(days=4)
# For this many tries, about 20 minutes, a mail keeps its reader's later mails behind it.
TRIES_IN_ORDER = 8


@cache  # building it costs several times as much as running it
def _first_due(to_lease: bool) -> SelectOfScalar[int]:
    earlier = aliased(Outbox)
    in_the_way = select(earlier.id).where(
        col(earlier.due_at).is_not(None),  # even if due: another sender may be leasing it
        earlier.address == Outbox.address,
        earlier.id < Outbox.id,
        earlier.attempts <= TRIES_IN_ORDER,
    )
    due = select(Outbox.id).where(col(Outbox.due_at) <= bindparam("now"), ~in_the_way.exists())
    first = due.order_by(col(Outbox.id)).limit(1)
    return first.with_for_update(skip_locked=True) if to_lease else first


def _next(desk: Desk) -> int | None:
    return desk.db.exec(_first_due(desk.writer), params={"now": desk.now}).first()


def has_due(desk: Desk) -> bool:
    return _next(desk) is not None


def pause(desk: Desk) -> str:
    """Why nothing may be handed to the relay just now, if that is so."""
    trouble = troubles.current(desk, troubles.RELAY)
    if trouble and desk.now < trouble.retry_at:
        return trouble.why
    for most, span in quotas(desk.settings.send_rate):
        lately = select(func.count()).where(col(Outbox.sent_at) > desk.now - span)
        if desk.db.exec(lately).one() >= most:
            return f"The send rate of {desk.settings.send_rate} is used up."
    return ""


@contextmanager
def sender(judge: Judge) -> Iterator[str]:
    """A name for leases, by which others can tell whether their holder lives."""
    name = secrets.token_hex(8)
    with judge.turn(name):
        yield name


def lease(judge: Judge, sender: str | None = None) -> Outbox | None:
    """The oldest due mail. It is due again when its sender dies, or else when the lease ends."""
    with judge.writing() as desk:
        if (first := _next(desk)) is None:
            return None
        row = desk.db.get_one(Outbox, first)
        row.due_at, row.sender = desk.now + LEASE, sender
        row.attempts += 1
        return row


def end_dead_leases(judge: Judge) -> None:
    if locks.is_sqlite(judge.engine):
        return  # which cannot tell who lives in another process; `serve` ends them all at its start
    with judge.reading() as desk:
        leased = (col(Outbox.due_at) > desk.now, col(Outbox.sender).is_not(None))
        holders = set(desk.db.exec(select(Outbox.sender).where(*leased)))
    for holder in holders:
        with judge.turn(str(holder)) as dead:
            if dead:
                with judge.writing() as desk:
                    theirs = update(Outbox).where(*leased, col(Outbox.sender) == holder)
                    desk.db.exec(theirs.values(due_at=desk.now, sender=None))


def retry_now(desk: Desk) -> None:
    """At a start the host may have mended the settings, and on SQLite no lease has a holder."""
    waiting = update(Outbox).where(col(Outbox.due_at) > desk.now)
    if not locks.is_sqlite(desk.judge.engine):
        waiting = waiting.where(col(Outbox.sender).is_(None))
    desk.db.exec(waiting.values(due_at=desk.now, sender=None))
    troubles.retry_now(desk, troubles.RELAY)


def sent(judge: Judge, leased: Outbox) -> None:
    with judge.writing() as desk:
        row = desk.db.get_one(Outbox, leased.id)
        holdups.make_up_for(desk, row)
        # A bounce can be read before this commit, and its reason should stay.
        row.failure = "" if row.failure == leased.failure else row.failure
        row.due_at, row.sent_at, row.sender = None, desk.now, None
        was_failing = outages.server_is_back(desk, troubles.RELAY)
    if was_failing:
        outages.make_good(judge)


def _try_later(desk: Desk, row: Outbox, why: str) -> None:
    desk.db.refresh(row, with_for_update=True)  # a rollback may be withdrawing it
    wait = min(FIRST_RETRY * 2 ** min(row.attempts - 1, 12), LONGEST_RETRY)
    row.failure, row.sender = why, None
    row.due_at = None if row.withdrawn else desk.now + wait


def failed(judge: Judge, leased: Outbox, why: str, permanent: bool) -> None:
    """The fault lies with the reader's address."""
    with judge.writing() as desk:
        row = desk.db.get_one(Outbox, leased.id)
        _try_later(desk, row, why)
        # Age alone is not enough: the mail may have spent those days waiting for the relay.
        if permanent or (desk.now - row.created_at > GIVE_UP and row.attempts > TRIES_IN_ORDER):
            row.due_at = None
            mark_failing(desk, row.address, why)


def refused(judge: Judge, leased: Outbox, why: str) -> None:
    """The relay would not take it, for reasons of its own. Such a mail is never given up."""
    with judge.writing() as desk:
        row = desk.db.get_one(Outbox, leased.id)
        # Once the relay takes later mail, it is not down, and no phase waits for this one.
        later = select(Outbox.id).where(Outbox.id > row.id, col(Outbox.sent_at).is_not(None))
        overtaken = desk.db.exec(later.limit(1)).first() is not None
        _try_later(desk, row, why if overtaken else holdups.HELD + why)
        if row.attempts == TRIES_IN_ORDER:
            _tell_of_stuck(desk, row, why)


def unwritable(judge: Judge, leased: Outbox, why: str) -> None:
    """The fault is the judge's own. The mail steps aside, and waits for a mended release."""
    with judge.writing() as desk:
        row = desk.db.get_one(Outbox, leased.id)
        if row.failure != why:
            _tell_of_stuck(desk, row, why)
        row.attempts = max(row.attempts, TRIES_IN_ORDER + 1)
        desk.db.flush()
        _try_later(desk, row, why)


def relay_failed(judge: Judge, why: str) -> troubles.Trouble:
    with judge.writing() as desk:
        holdups.mark_waiting_mail(desk, why)
        return troubles.note(desk, troubles.RELAY, why)


def relay_is_unproven(desk: Desk) -> bool:
    """Whether the relay is to be tried again, and no waiting mail will do that."""
    trouble = troubles.current(desk, troubles.RELAY)
    if trouble is None or trouble.over or desk.now < trouble.retry_at:
        return False
    waiting = (col(Outbox.due_at).is_not(None), col(Outbox.failure).startswith(holdups.HELD))
    return desk.db.exec(select(Outbox.id).where(*waiting).limit(1)).first() is None


def relay_answered(judge: Judge) -> None:
    with judge.writing() as desk:
        if relay_is_unproven(desk):
            outages.server_is_back(desk, troubles.RELAY)
    outages.make_good(judge)


def bounced(desk: Desk, message_id: str, why: str) -> bool:
    """Only a bounce of a mail that we sent counts, so that a stranger cannot mark an address."""
    row = desk.db.exec(select(Outbox).where(Outbox.message_id == message_id)).first()
    if row:
        row.failure = why
        mark_failing(desk, row.address, why)
    return row is not None


def mark_failing(desk: Desk, address: str, why: str) -> None:
    """Each GM is told once. The mark goes when the player is next heard from."""
    player = accounts.find(desk, address)
    if player is None or player.address != address:
        return
    unmarked = (col(Player.id) == player.id, col(Player.failing) == "")
    if desk.db.exec(update(Player).where(*unmarked).values(failing=why)).rowcount:
        _tell_gms(desk, player, "A player's mail is failing", f"is not arriving: {why}")


def _tell_of_stuck(desk: Desk, row: Outbox, why: str) -> None:
    player = accounts.find(desk, row.address)
    if player is None or row.seat_id is None:
        return
    stuck = select(Outbox.id).where(
        col(Outbox.due_at).is_not(None),
        Outbox.address == row.address,
        Outbox.id != row.id,
        Outbox.attempts >= TRIES_IN_ORDER,
    )
    # One notice for an address. That also ends the chain where a GM's own mail is stuck.
    if desk.db.exec(stuck).first() is None:
        what = f"cannot be sent, and the judge keeps trying. Please tell the host. {why}"
        _tell_gms(desk, player, "Mail is stuck at the judge", what)


def _tell_gms(desk: Desk, player: Player, heading: str, what: str) -> None:
    for game, seat in lobby.seats_of(desk, player):
        if game.status in ("playing", "paused") and not is_gms(seat):
            sitting = Sitting(desk, game.id)
            lead = (f"Mail to {seat.name}, at {player.address}, {what}",)
            posts.to_seat(
                sitting, sitting.seats[GM], Post(kind="notice", heading=heading, lead=lead)
            )

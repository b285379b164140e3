"""The sender's side of the outbox: lease a row, send it outside any lock, and mark it."""

from datetime import timedelta

from sqlmodel import col, select

from gm.games.api import GM
from gm.service import accounts, lobby, posts
from gm.service.judge import Desk, Judge
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Outbox

LEASE = timedelta(minutes=5)
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=30)
GIVE_UP = timedelta(days=4)


def has_due(desk: Desk) -> bool:
    return desk.db.exec(select(Outbox.id).where(col(Outbox.due_at) <= desk.now)).first() is not None


def lease(judge: Judge) -> Outbox | None:
    """The oldest due mail. If its sender dies, it is due again when the lease ends."""
    with judge.writing() as desk:
        due = select(Outbox).where(col(Outbox.due_at) <= desk.now).order_by(col(Outbox.id))
        row = desk.db.exec(due.limit(1).with_for_update(skip_locked=True)).first()
        if row:
            row.due_at = desk.now + LEASE
            row.attempts += 1
        return row


def sent(judge: Judge, leased: Outbox) -> None:
    with judge.writing() as desk:
        row = desk.db.get_one(Outbox, leased.id)
        row.due_at, row.sent_at, row.failure = None, desk.now, ""


def failed(judge: Judge, leased: Outbox, why: str, permanent: bool) -> None:
    with judge.writing() as desk:
        row = desk.db.get_one(Outbox, leased.id)
        row.failure = why
        if permanent or desk.now - row.created_at > GIVE_UP:
            row.due_at = None
            mark_failing(desk, row.address, why)
        else:
            wait = FIRST_RETRY * 2 ** min(row.attempts - 1, 12)
            row.due_at = desk.now + min(wait, LONGEST_RETRY)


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
    if player is None or player.address != address or player.failing:
        return
    player.failing = why
    for game, seat in lobby.seats_of(desk, player):
        if game.status == "playing" and seat.name != GM:
            sitting = Sitting(desk, game.id)
            lead = (f"Mail to {seat.name}, at {address}, is not arriving: {why}",)
            post = Post(kind="notice", heading="A player's mail is failing", lead=lead)
            posts.to_seat(sitting, sitting.seats[GM], post)

"""Tells GMs, and a player's other addresses, that mail to the player is not getting through."""

import logging
from datetime import UTC, datetime, timedelta

from sqlmodel import col, func, select, update

from gm.service.accounts import accounts, gms
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.lobby import lobby
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running.mail_delays import TRIES_IN_ORDER
from gm.store.tables import Outbox, Player

log = logging.getLogger(__name__)

TIME_TO_BOUNCE = timedelta(minutes=10)  # a mail that has stayed away this long has arrived
HOW_TO_READDRESS = (
    'If the player gives you a new address, reply "readdress", the seat and that address,'
    " with a reason."
)


def mark_failing(tx: Transaction, address: str, why: str) -> None:
    """Mark an address as failing until it is seen to work, and tell each GM once."""
    player = accounts.find(tx, address)
    if player is None or player.address != address:
        return
    player.failed_at = tx.now
    unmarked = (col(Player.id) == player.id, col(Player.failing) == "")
    if tx.db.exec(update(Player).where(*unmarked).values(failing=why)).rowcount:
        log.warning("Mail to %s is not arriving", address)
        what = f"is not arriving: {why}"
        _tell_gms(tx, player, "A player's mail is failing", what, HOW_TO_READDRESS)
        lead = (
            f"Mail to {address} {what}",
            'To get it at this address instead, reply "set address".',
        )
        for alias in accounts.aliases(tx, player):
            mail = OutgoingMail(kind="notice", heading="Your mail is not arriving", lead=lead)
            mail_queue.to_address(tx, alias, mail)


def clear_recovered(tx: Transaction) -> None:
    """Unmark each address that has taken a mail since it last failed, and not sent it back."""
    for player in tx.db.exec(select(Player).where(Player.failing != "")).all():
        sent = select(func.max(Outbox.sent_at)).where(Outbox.address == player.address)
        bounced = tx.db.exec(sent.where(Outbox.failure != "")).one()
        failed_at = player.failed_at or bounced or datetime.fromtimestamp(0, UTC)
        # A full mailbox may take days to return a mail, and will take as long with the next.
        wait = TIME_TO_BOUNCE + 2 * (failed_at - min(bounced or failed_at, failed_at))
        later = (col(Outbox.sent_at) > failed_at, col(Outbox.sent_at) <= tx.now - wait)
        if tx.db.exec(sent.where(*later, Outbox.failure == "")).one():
            player.failing = ""


def tell_of_stuck(tx: Transaction, row: Outbox, why: str) -> None:
    """Tell the GMs that a player's mail cannot be sent."""
    player = accounts.find(tx, row.address)
    if player is None or row.seat_id is None:
        return
    stuck = select(Outbox.id).where(
        col(Outbox.due_at).is_not(None),
        Outbox.address == row.address,
        Outbox.id != row.id,
        Outbox.attempts >= TRIES_IN_ORDER,
    )
    # One notice for an address. That also ends the chain where a GM's own mail is stuck.
    if tx.db.exec(stuck).first() is None:
        what = f"cannot be sent, and the judge keeps trying. Please tell the host. {why}"
        _tell_gms(tx, player, "Mail is stuck at the judge", what)


def _tell_gms(tx: Transaction, player: Player, heading: str, what: str, *advice: str) -> None:
    for row, seat in lobby.seats_of(tx, player):
        if row.status in ("playing", "paused") and not is_gm_seat(seat):
            game = LoadedGame(tx, row.id)
            lead = (f"Mail to {seat.name}, at {player.address}, {what}", *advice)
            gms.tell_non_playing(game, OutgoingMail(kind="notice", heading=heading, lead=lead))

"""Tokens that let a program play one seat. Only their hashes are kept."""

import hmac
from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.games.replay import sha256
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import is_gm_seat
from gm.service.queues import mail_queue
from gm.store.tables import ApiKey, Player, Seat

PREFIX = "fogpost_"
MOST_PER_SEAT = 10
LONGEST_LABEL = 60

_HOLDER = select(Seat, Player).join(Player).join(ApiKey).where(ApiKey.key_hash == bindparam("hash"))


def _signed(player: Player, secret: str) -> str:
    """Build a token that is tied to its maker, so that it dies when the seat changes hands."""
    return PREFIX + secret + mail_queue.code(player.key, "api", secret)


def handle(key: ApiKey) -> str:
    """Return the name by which a token's owner, who never sees a row id, refers to it."""
    return mail_queue.code(key.key_hash, "handle")


def of_seat(tx: Transaction, seat: Seat) -> Sequence[ApiKey]:
    query = select(ApiKey).where(ApiKey.seat_id == seat.id).order_by(col(ApiKey.id))
    return tx.db.exec(query).all()


def create(tx: Transaction, seat: Seat, label: str, console: bool = False) -> str:
    if console and not is_gm_seat(seat):
        raise Declined("Only a GM's token can open the console.")
    if len(of_seat(tx, seat)) >= MOST_PER_SEAT:
        raise Declined(f"A seat may have {MOST_PER_SEAT} tokens. Revoke one first.")
    label = " ".join(label.replace("\0", "").split())
    if len(label) > LONGEST_LABEL:
        raise Declined(f"A token's name may have {LONGEST_LABEL} characters.")
    token = _signed(tx.db.get_one(Player, seat.player_id), mail_queue.random_code())
    key = ApiKey(
        seat_id=seat.id, key_hash=sha256(token), label=label, console=console, created_at=tx.now
    )
    tx.db.add(key)
    return token


def revoke(tx: Transaction, seat: Seat, named: str) -> None:
    for key in of_seat(tx, seat):
        if handle(key) == named:
            tx.db.delete(key)


def revoke_all(tx: Transaction, player: Player) -> None:
    for key in tx.db.exec(select(ApiKey).join(Seat).where(Seat.player_id == player.id)).all():
        tx.db.delete(key)


def opens_console(tx: Transaction, token: str) -> bool:
    return bool(tx.db.exec(select(ApiKey.console).where(ApiKey.key_hash == sha256(token))).first())


def seat_for(tx: Transaction, token: str) -> Seat | None:
    found = tx.db.exec(_HOLDER, params={"hash": sha256(token)}).first()
    if found is None:
        return None
    seat, player = found
    secret = token.removeprefix(PREFIX)[: mail_queue.CODE_LENGTH]
    return seat if hmac.compare_digest(_signed(player, secret), token) else None

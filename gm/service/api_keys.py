"""Tokens that let a program play one seat. Only their hashes are kept."""

import hashlib
import hmac
from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.service import posts
from gm.service.judge import Declined, Desk
from gm.service.posts import CODE_LENGTH
from gm.store.tables import ApiKey, Player, Seat

PREFIX = "fogpost_"
MOST_PER_SEAT = 10
LONGEST_LABEL = 60

_HOLDER = select(Seat, Player).join(Player).join(ApiKey).where(ApiKey.key_hash == bindparam("hash"))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _signed(player: Player, secret: str) -> str:
    """Tied to its maker, so that it dies when the seat passes to somebody else."""
    return PREFIX + secret + posts.code(player.key, "api", secret)


def handle(key: ApiKey) -> str:
    """Names a token to its owner, who never sees a row id."""
    return posts.code(key.key_hash, "handle")


def of_seat(desk: Desk, seat: Seat) -> Sequence[ApiKey]:
    query = select(ApiKey).where(ApiKey.seat_id == seat.id).order_by(col(ApiKey.id))
    return desk.db.exec(query).all()


def create(desk: Desk, seat: Seat, label: str) -> str:
    if len(of_seat(desk, seat)) >= MOST_PER_SEAT:
        raise Declined(f"A seat may have {MOST_PER_SEAT} tokens. Revoke one first.")
    label = " ".join(label.replace("\0", "").split())
    if len(label) > LONGEST_LABEL:
        raise Declined(f"A token's name may have {LONGEST_LABEL} characters.")
    token = _signed(desk.db.get_one(Player, seat.player_id), posts.random_code())
    desk.db.add(ApiKey(seat_id=seat.id, key_hash=_hashed(token), label=label, created_at=desk.now))
    return token


def revoke(desk: Desk, seat: Seat, named: str) -> None:
    for key in of_seat(desk, seat):
        if handle(key) == named:
            desk.db.delete(key)


def revoke_all(desk: Desk, player: Player) -> None:
    for key in desk.db.exec(select(ApiKey).join(Seat).where(Seat.player_id == player.id)).all():
        desk.db.delete(key)


def seat_for(desk: Desk, token: str) -> Seat | None:
    found = desk.db.exec(_HOLDER, params={"hash": _hashed(token)}).first()
    if found is None:
        return None
    seat, player = found
    secret = token.removeprefix(PREFIX)[:CODE_LENGTH]
    return seat if hmac.compare_digest(_signed(player, secret), token) else None

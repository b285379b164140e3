"""Deleting an account. Its games keep their history, which holds seats and not people."""

from sqlmodel import col, delete, or_, update

from gm.games.api import GM
from gm.service.accounts import accounts, seat_history
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.lobby import lobby
from gm.service.running import seating
from gm.store.tables import (
    Alias,
    ApiKey,
    Confirmation,
    Entrant,
    Inbox,
    Outbox,
    Player,
    SeatHolder,
    Watcher,
)


def check(tx: Transaction, player: Player) -> None:
    for row, seat in lobby.seats_of(tx, player, dormant_too=True):
        running = row.status not in ("finished", "forming") and not row.dormant_since
        if seat.name == GM and running:
            raise Declined(f"You are the GM of {row.name}, which needs you until it is over.")


def delete_account(tx: Transaction, player: Player) -> None:
    check(tx, player)
    db, seats = tx.db, lobby.seats_of(tx, player, dormant_too=True)
    seat_history.remember(tx, player)
    for row, seat in seats:
        game = LoadedGame(tx, row.id)
        if seat.name == GM and not game.started:
            lobby.cancel(game)
            continue
        if db.get(type(seat), seat.id) is None:
            continue
        if game.started and game.row.status != "finished" and not is_gm_seat(seat):
            seating.resign(game, game.seats[seat.name])
        seat.player_id, seat.password, seat.held_press = None, "", {}
        seat.token_round += 1
        db.exec(delete(ApiKey).where(col(ApiKey.seat_id) == seat.id))
        own_mail = (col(Inbox.account) == f"seat {seat.id}") | (col(Inbox.seat_id) == seat.id)
        db.exec(update(Inbox).where(own_mail).values(raw=b"", envelope_from=None, reading=""))
    addresses = [player.address, *accounts.aliases(tx, player)]
    db.exec(update(SeatHolder).where(col(SeatHolder.player_id) == player.id).values(player_id=None))
    from_them = or_(col(Inbox.account).in_(addresses), col(Inbox.envelope_from).in_(addresses))
    read = col(Inbox.read_at).is_not(None)
    db.exec(update(Inbox).where(from_them, read).values(raw=b"", envelope_from=None, account=""))
    db.exec(delete(Outbox).where(col(Outbox.address).in_(addresses), col(Outbox.due_at).is_(None)))
    theirs = or_(col(Confirmation.player_id) == player.id, col(Confirmation.address).in_(addresses))
    db.exec(delete(Confirmation).where(theirs))
    for table in (Alias, Entrant, Watcher):
        db.exec(delete(table).where(col(table.player_id) == player.id))
    db.flush()
    db.delete(player)

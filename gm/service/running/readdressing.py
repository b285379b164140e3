"""Moves one seat to its player's new address, when the old mailbox cannot agree to a move.

The account and its other games stay where they are, so a GM gains no way into them.
"""

from datetime import datetime, timedelta

from gm.games.replay import sha256
from gm.render import times
from gm.service.accounts import gms, seat_history, shared_mailbox
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import results
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import attendance, seating
from gm.store.tables import Player, Seat

TIME_TO_OBJECT = timedelta(days=1)  # where the GM plays, and mail is not known to fail


def holder_of(game: LoadedGame, seat: Seat) -> str:
    """Return a value that changes when a seat's player or their address does."""
    player = game.player(seat)
    return sha256(player.address) if player else ""


def check(game: LoadedGame, seat: Seat, address: str) -> Player:
    """Return the seat's player, or refuse on grounds that any GM may know."""
    player = game.player(seat)
    if player is None or not seating.in_play(game, seat):
        raise Declined(f'No person plays {seat.name} now. "replace" gives a seat a new player.')
    if gms.is_gms_mailbox(game, address):
        raise Declined("A seat's mail cannot go to a GM's address.")
    return player


def must_not_be_gm(game: LoadedGame, player: Player) -> None:
    """Refuse a GM's own seat. Once it had moved, they would count as one who does not play."""
    if gms.is_gms_mailbox(game, player.address):
        raise Declined("The seat of a GM is moved only by the host, with the whole account.")


def hand_over(game: LoadedGame, seat: Seat, new: Player, not_before: datetime | None) -> str:
    """Move a seat, with its orders, votes and deadline, to the account that has accepted it."""
    name = game.row.name
    old = check(game, seat, new.address)
    if new.id == old.id:
        raise Declined(
            f"That address belongs to the account that plays {seat.name}. Send"
            ' "set address" from it, or give the GM another, or ask the host to move the account.'
        )
    must_not_be_gm(game, old)
    if game.is_gm(new) or seat_history.seats_seen(game, new) - {seat.name}:
        raise Declined(f"That address has had another part in {name}, so it cannot take this one.")
    if not_before and game.tx.now < not_before and not old.failing:
        when = times.local(not_before, old.timezone)
        raise Declined(
            f"The GM also plays, so the old address has until {when} to object. Accept again then."
        )
    attendance.reclaim_seat(game, seat)
    lead = (
        f"At the GM's request, {seat.name} in {name} is now played from another address."
        " Your account and your other games are as they were.",
        "If you did not ask for this, tell the other players and the judge's host at once.",
    )
    mail = OutgoingMail(kind="notice", heading="Your seat has moved", lead=lead, game=name)
    mail_queue.to_address(game.tx, old.address, mail)
    seat_history.carry_over(game, seat, new)
    seating.revoke_access(game, seat)
    game.news.heading = f"{seat.name} has a new address"
    game.news.tell(f"{seat.name}'s mail now goes to a new address, at the GM's request.")
    if shared_mailbox.is_owner(game.tx.settings, new.address):
        game.news.tell(shared_mailbox.DISCLOSURE)
    results.send_news(game)
    seat.player_id = new.id
    if seat.held_press.get("player_id") == old.id:
        seat.held_press = seat.held_press | {"player_id": new.id}
    if new.timezone == "UTC":
        new.timezone = old.timezone
    seating.welcome(game, seat)
    return f"{seat.name}'s mail in {name} now comes to {new.address}."

"""What the host does to an account, without a mailed code."""

from sqlmodel import col, delete, select, update

from gm.games.api import GM
from gm.service.accounts import accounts, api_keys, seat_history, shared_mailbox
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, viewer_of
from gm.service.history import audit_log, past_phases
from gm.service.lobby import delete_account, lobby
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Alias, Confirmation, Entrant, Game, Player, Seat, SeatHolder, Watcher


def named(tx: Transaction, typed: str) -> Player:
    player = accounts.find(tx, typed.strip().lower())
    if player is None:
        raise Declined(f"No account has the address {typed}.")
    return player


def joined(tx: Transaction, player: Player) -> list[Game]:
    """List the forming games in which a person has no seat yet."""
    return list(tx.db.exec(select(Game).join(Entrant).where(Entrant.player_id == player.id)))


def move(tx: Transaction, player: Player, typed: str, reason: str, merge: bool) -> None:
    """Move an account to a new address, and tell both addresses and each running game."""
    old, address = player.address, accounts.valid_address(tx, typed)
    if address == old:
        raise Declined(f"That account's mail goes to {address} already.")
    attribution = audit_log.Attribution.given(audit_log.HOST, reason or audit_log.NO_REASON)
    seats = [(LoadedGame(tx, row.id), seat) for row, seat in lobby.seats_of(tx, player)]
    other = accounts.find(tx, address)
    if other and other.id != player.id:
        if not merge:
            raise Declined(
                f"{address} has an account of its own. If both are one person's, add --merge."
            )
        _merge(tx, player, other)
    accounts.move(tx, player, address)
    lead = (
        f"The host has moved your account from {old} to {address}, and signed it out of the site.",
        "If you did not ask for this, tell the host at once.",
    )
    for reader in (old, address):
        mail = OutgoingMail(kind="notice", heading="Your account has moved", lead=lead)
        mail_queue.to_address(tx, reader, mail)
    for game, seat in seats:
        if game.row.status != "finished":
            game.reload()
            _tell_game(game, seat, attribution, address)


def _tell_game(
    game: LoadedGame, seat: Seat, attribution: audit_log.Attribution, address: str
) -> None:
    """Log the move, and give the new address a mail to reply to."""
    lead = ("Your mail in this game now comes here. You can reply to this one.",)
    mail = OutgoingMail(kind="notice", heading="Your new address", lead=lead)
    if game.started:
        is_gm = game.role(seat).name == GM
        what = f"moved {'a GM' if is_gm else seat.name} to a new address"
        audit_log.tell_later(game, audit_log.record(game, attribution, what), but=seat.name)
        if not is_gm and shared_mailbox.is_owner(game.tx.settings, address):
            audit_log.tell_later(game, shared_mailbox.DISCLOSURE)
        mail = mail_queue.with_view(mail, "report", *past_phases.latest(game, viewer_of(seat)))
    mail_queue.to_holder(game, seat, mail)


def _unfinished(tx: Transaction, player: Player) -> set[str]:
    """Name the games, not yet over, in which a person has or has had a part."""
    held = select(Game).join(SeatHolder).where(SeatHolder.player_id == player.id)
    seated = (row for row, _ in lobby.seats_of(tx, player, dormant_too=True))
    games = (*seated, *tx.db.exec(held), *joined(tx, player))
    return {row.name for row in games if row.status != "finished"}


def _merge(tx: Transaction, kept: Player, other: Player) -> None:
    """Give one account all that another has, and delete that one."""
    db = tx.db
    if shared := sorted(_unfinished(tx, kept) & _unfinished(tx, other)):
        raise Declined(f"Both accounts have a part in {shared[0]}, so they cannot be merged.")
    seat_history.remember(tx, other)
    api_keys.revoke_all(tx, other)  # they are signed with its key
    db.exec(delete(Confirmation).where(col(Confirmation.player_id) == other.id))
    watched = select(Watcher.game_id).where(Watcher.player_id == kept.id)
    twice = (col(Watcher.player_id) == other.id, col(Watcher.game_id).in_(watched))
    db.exec(delete(Watcher).where(*twice))
    for table in (Alias, Seat, Entrant, SeatHolder, Watcher):
        db.exec(update(table).where(col(table.player_id) == other.id).values(player_id=kept.id))
    db.add(Alias(address=other.address, player_id=kept.id))
    kept.name = kept.name or other.name
    db.delete(other)
    db.flush()


def remove(tx: Transaction, player: Player) -> None:
    for row, seat in lobby.seats_of(tx, player):
        if seat.name == GM and row.status not in ("forming", "finished"):
            raise Declined(
                f"{player.address} is the GM of {row.name}. First `fogpost game promote` another,"
                " and `demote` this one."
            )
    address = player.address
    delete_account.delete_account(tx, player)
    lead = ("The host has deleted your account. Your games keep their history, without your name.",)
    mail = OutgoingMail(kind="notice", heading="Your account is deleted", lead=lead)
    mail_queue.to_address(tx, address, mail)

"""Carries out what a person asks for. By mail, it waits until its address has confirmed."""

from collections.abc import Sequence

import msgspec

from gm.games.api import GM
from gm.service.accounts import accounts
from gm.service.core import access, addresses
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, as_json
from gm.service.lobby import delete_account, joining, lobby
from gm.service.lobby.invitations import add_gm, invite, why_lapsed
from gm.service.lobby.request_types import (
    AnyRequest,
    Assist,
    Create,
    DeleteAccount,
    Invite,
    Join,
    Leave,
    Readdress,
    SetZone,
    TakeOver,
    Watch,
    described,
)
from gm.service.notify import house_rules, watching
from gm.service.running import readdressing, seating
from gm.service.running.sent_invitations import INVITED
from gm.store.tables import Confirmation, Player

ASKED = "request"


def may_create(tx: Transaction, address: str) -> bool:
    allowed = tx.settings.creators.lower().replace(",", " ").split()
    domains = {addresses.account(one) for one in allowed if one.startswith("@")}
    if "anyone" in allowed or addresses.account(f"@{address.partition('@')[2]}") in domains:
        return True
    return any(addresses.same_account(address, one) for one in allowed if not one.startswith("@"))


def carry_out(tx: Transaction, player: Player, request: AnyRequest) -> str:
    """Carry out a request of a player who is known to be asking. Returns what to tell them."""
    if isinstance(request, Create):
        if not may_create(tx, player.address):
            raise Declined("You may not create games on this judge. Ask its host.")
        game = lobby.create(tx, msgspec.structs.replace(request.plan, gm=player.address))
        game.seats[GM].password = request.password
        joining.tell_gm(game, house_rules.table_rules(game))
        return f"{game.row.name} is created."
    if isinstance(request, SetZone):
        player.timezone = request.zone
        return f"Deadlines are now shown in {request.zone} time."
    if isinstance(request, DeleteAccount):
        delete_account.delete_account(tx, player)
        return "Your account is deleted. Your games keep their history, without your name."
    if isinstance(request, Assist):
        return add_gm(access.live(tx, request.game), player)
    if isinstance(request, Readdress):
        game = access.live(tx, request.game)
        if why := why_lapsed(game, request):
            raise Declined(why)
        return readdressing.hand_over(game, game.seats[request.seat], player, request.not_before)
    codes = [request.code] if isinstance(request, Join | TakeOver | Watch) else []
    return _in_game(access.game(tx, request.game, player, codes), player, request)


def _in_game(game: LoadedGame, player: Player, request: AnyRequest) -> str:
    name = game.row.name
    if isinstance(request, Invite):
        if not game.is_gm(player):
            raise Declined(f"Only the GM of {name} can invite people to it.")
        ranks = joining.preferences(game, request.wishes or "")
        seats = " or ".join(name for rank in ranks for name in rank) or None
        return " ".join(invite(game, a, wishes=seats) for a in request.addresses)
    if isinstance(request, Join):
        if joining.entrant(game, player) is None and not game.is_gm(player):
            joining.check_may_join(game, request.code)
        return joining.join(game, player, request.wishes, request.password)
    if isinstance(request, TakeOver):
        seat = game.seat_named(request.seat)
        joining.check_may_join(game, request.code)
        if request.by_gm and (why := why_lapsed(game, request)):
            raise Declined(why)
        seating.take_over(game, seat, player, request.by_gm)
        seat.password = request.password
        return f"You now play {seat.name} in {name}."
    if isinstance(request, Watch):
        watching.watch(game, player, request.on)
        return f"You {'now' if request.on else 'no longer'} get the public results of {name}."
    assert isinstance(request, Leave)
    if not game.started:
        joining.leave(game, player)
        return f"You have left {name}."
    held = [s for s in game.players() if s.player_id == player.id and request.seat in ("", s.name)]
    if not held:
        raise Declined(f"You have no seat in {name}.")
    for seat in held:
        seating.resign(game, seat)
    return f"You have resigned from {name}."


def run_all(tx: Transaction, player: Player, asked: Sequence[AnyRequest]) -> list[str]:
    """Carry out all the requests or, if one is declined, none."""
    if DeleteAccount() in asked and len(asked) > 1:
        raise Declined("Nothing was done: deleting your account takes a mail of its own.")
    with tx.db.begin_nested():
        return [carry_out(tx, player, request) for request in asked]


def ask(tx: Transaction, typed: str, asked: Sequence[AnyRequest]) -> None:
    """Mail for confirmation, after a trial run, so that nobody confirms what cannot be done."""
    address = accounts.valid_address(tx, typed)
    with tx.db.begin_nested() as trial:
        run_all(tx, accounts.enrol(tx, address), asked)
        trial.rollback()
    pending = Confirmation(purpose=ASKED, address=address, value=as_json(asked))
    accounts.ask(tx, pending, f"Somebody asked, as you, to {'; '.join(map(described, asked))}.")


def waiting(pending: Confirmation) -> list[AnyRequest]:
    """Return the requests that a confirmation would carry out."""
    if pending.purpose not in (ASKED, INVITED):
        return []
    return msgspec.json.decode(pending.value, type=list[AnyRequest])


def confirm(tx: Transaction, pending: Confirmation, wishes: str | None = None) -> list[str]:
    asked = [
        msgspec.structs.replace(r, wishes=wishes) if wishes and isinstance(r, Join) else r
        for r in waiting(pending)
    ]
    with tx.db.begin_nested():
        accounts.note_use(tx, pending)
        tx.db.flush()
        player = accounts.enrol(tx, pending.address)
        if pending.purpose == INVITED:  # a seat that it names stays theirs at a new address
            pending.player_id = player.id
        return run_all(tx, player, asked)

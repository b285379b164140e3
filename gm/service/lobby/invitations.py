"""A GM's invitations: to join, to take over a seat or move it, or to be another GM."""

from collections import Counter
from datetime import timedelta

import msgspec

from gm.games.api import GM
from gm.service.accounts import accounts, gms, seat_history
from gm.service.core import addresses
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, as_json
from gm.service.lobby import joining, lobby
from gm.service.lobby.request_types import AnyRequest, Assist, Join, Readdress, TakeOver, described
from gm.service.notify import house_rules, results
from gm.service.queues import mail_queue
from gm.service.running import readdressing, seating, sent_invitations
from gm.service.running.sent_invitations import INVITED
from gm.store.tables import Confirmation, Player, Seat

INVITATION_LIFE = timedelta(days=30)
MOST_INVITATIONS = 40  # for one game, within that time


def invite(
    game: LoadedGame, typed: str, seat: Seat | None = None, wishes: str | None = None
) -> str:
    """Invite an address, once, to a forming game or, as the GM's choice, to a seat."""
    tx, row = game.tx, game.row
    address = accounts.valid_address(tx, typed)
    request: AnyRequest = Join(row.name, row.invite_code, wishes)
    if seat:
        # In an anonymous game a refusal would tell the GM who plays.
        known = None if row.anonymous else accounts.find(tx, address)
        seating.check_newcomer(game, seat, known, by_gm=True)
        holders = seat_history.holders(game, seat)
        request = TakeOver(
            row.name, seat.name, row.invite_code, by_gm=True, holders=holders, offered=seat.offered
        )
    else:
        lobby.must_be_forming(game)
    return _send_invitation(game, address, request)


def invite_gm(game: LoadedGame, typed: str) -> str:
    address = accounts.valid_address(game.tx, typed)
    return _send_invitation(game, address, Assist(game.row.name))


def invite_to_readdress(game: LoadedGame, seat: Seat, typed: str, gm_plays: bool) -> str:
    """Ask a new address to take a seat's mail. This replaces any such request that is open."""
    address = accounts.valid_address(game.tx, typed)
    readdressing.check(game, seat, address)
    cancel_readdressing(game, seat)
    not_before = game.tx.now + readdressing.TIME_TO_OBJECT if gm_plays else None
    request = Readdress(game.row.name, seat.name, readdressing.holder_of(game, seat), not_before)
    return _send_invitation(game, address, request)


def cancel_readdressing(game: LoadedGame, seat: Seat) -> bool:
    """Cancel the open request to move a seat's mail, and return whether there was one."""
    chosen = [
        sent
        for sent, request in _open(game, seat)
        if isinstance(request, Readdress) and request.seat == seat.name
    ]
    for sent in chosen:
        sent.expires_at = game.tx.now
    return bool(chosen)


def add_gm(game: LoadedGame, player: Player) -> str:
    if game.row.status == "finished":
        raise Declined(f"{game.row.name} is over.")
    gms.add(game, player)
    game.news.heading = "Another GM"
    for words in ("The game has another GM.", *gms.disclosure(game)):
        game.news.tell(words)
    game.news.tell(results.HOW_TO_MEND, GM)
    results.send_news(game)
    return f"{player.address} is now a GM of {game.row.name}."


def why_lapsed(game: LoadedGame, request: AnyRequest) -> str:
    """Say why an invitation can no longer be accepted, or return ""."""
    name = game.row.name
    if game.row.status == "finished":
        return f"{name} is over."
    if isinstance(request, Join) and game.started:
        return f"{name} has started already."
    if not isinstance(request, TakeOver | Readdress):
        return ""
    seat = game.seat_named(request.seat)
    if not seating.in_play(game, seat):
        return f"{seat.name} is not in play."
    if isinstance(request, Readdress):
        changed = request.holder != readdressing.holder_of(game, seat)
        return f"{seat.name}'s player or address has changed since then." if changed else ""
    moved_on = request.offered or request.holders not in (None, seat_history.holders(game, seat))
    if request.lapsed or (moved_on and not seat.offered):
        return f"{seat.name} has found a player since you were invited."
    return ""


def may_choose(game: LoadedGame, request: AnyRequest) -> bool:
    """Whether the invited may ask for seats: the GM has named none, and they are not by lot."""
    return isinstance(request, Join) and not (request.wishes or joining.seats_by_lot(game))


def _open(game: LoadedGame, gm: Seat) -> list[tuple[Confirmation, AnyRequest]]:
    """List the invitations that can still be accepted, as far as this GM may know."""
    found = []
    for sent in sent_invitations.unanswered(game):
        (request,) = msgspec.json.decode(sent.value, type=list[AnyRequest])
        if isinstance(request, TakeOver) and not request.offered and gms.is_also_player(game, gm):
            # A lapse would tell that the seat had missed a deadline.
            request = msgspec.structs.replace(request, lapsed=False)
        if not why_lapsed(game, request):
            found.append((sent, request))
    return found


def _role(request: AnyRequest) -> str:
    if isinstance(request, TakeOver | Readdress):
        return request.seat
    return "GM" if isinstance(request, Assist) else "player"


def _names(request: AnyRequest) -> list[str]:
    """Return the words, besides its address, by which a GM may mean an invitation."""
    seat = request.wishes if isinstance(request, Join) else None
    return [word.lower() for word in (_role(request), seat) if word]


def listed(game: LoadedGame, gm: Seat) -> list[tuple[str, str]]:
    """Return a line for each open invitation, after the word by which `cancel` finds it."""
    waiting = _open(game, gm)
    may_know = gm.looked and not gms.is_also_player(game, gm)
    if game.row.anonymous and not may_know:
        counts = Counter(_role(request) for _, request in waiting)
        return [(role, f"As {role}: {count} invited") for role, count in sorted(counts.items())]
    return [(sent.address, f"{sent.address}, to {described(request)}") for sent, request in waiting]


def cancel(game: LoadedGame, gm: Seat, words: str) -> str:
    """Cancel the open invitations of an address, or those to a seat, as "GM" or as "player"."""
    named = words.strip(" .<>").lower()
    chosen = [
        sent
        for sent, request in _open(game, gm)
        if named in _names(request) or addresses.same_account(sent.address, named)
    ]
    if not chosen:
        raise Declined(f'No invitation is open for "{named[:80]}".')
    for sent in chosen:
        sent.expires_at = game.tx.now  # one that is marked as used counts as accepted
    if len(chosen) > 1:
        return f"{len(chosen)} invitations are cancelled."
    return "The invitation is cancelled."


def cancel_to_be_gm(game: LoadedGame, address: str | None = None) -> bool:
    """Cancel the open invitations to be a GM: all, or one address's. Returns whether any was."""
    chosen = [
        sent
        for sent, request in _open(game, game.seats[GM])
        if isinstance(request, Assist)
        and (address is None or addresses.same_account(sent.address, address))
    ]
    for sent in chosen:
        sent.expires_at = game.tx.now
    return bool(chosen)


def _send_invitation(game: LoadedGame, address: str, request: AnyRequest) -> str:
    tx, row = game.tx, game.row
    gm, value = game.seats[GM], as_json([request])
    sent, live = sent_invitations.of_game(game), sent_invitations.unanswered(game)
    if any(addresses.same_account(one.address, address) and one.value == value for one in live):
        return f"{address} was invited before, and is not mailed again."
    if sum(one.created_at > tx.now - INVITATION_LIFE for one in sent) >= MOST_INVITATIONS:
        limit = f"{MOST_INVITATIONS} invitations in {INVITATION_LIFE.days} days"
        instead = "" if isinstance(request, Assist | Readdress) else " Pass on its code."
        raise Declined(f"A game sends at most {limit}.{instead}")
    pending = Confirmation(purpose=INVITED, address=address, seat_id=gm.id, value=value)
    code = accounts.issue(tx, pending, INVITATION_LIFE)
    host = house_rules.known_as(tx.db.get_one(Player, gm.player_id))
    example = ", ".join(game.rules.seats[2:0:-1])
    how_to_choose = f' To ask for seats, add a line such as "prefer {example}".'
    wishes = how_to_choose if may_choose(game, request) else ""
    waits = isinstance(request, Readdress) and request.not_before
    wait = " The GM also plays, so this may work only after a day." if waits else ""
    mail = mail_queue.OutgoingMail(
        kind="notice",
        heading="An invitation",
        game=row.name,
        lead=(
            f"{host} invites you to {described(request)}, a game of {game.rules.title} by mail.",
            f'To accept, reply with the line "confirm {code}".{wishes}{wait}',
            "If you do nothing, you will get no more mail about it.",
        ),
        sections=(house_rules.table_rules(game),),
        link=f"/invitations/{code}",
        token=code,
    )
    mail_queue.to_address(tx, address, mail)
    return f"{address} is invited."

"""What a person asks for outside a seat. By mail, it waits until its address has confirmed."""

from collections.abc import Sequence
from datetime import timedelta

import msgspec
from msgspec import Struct
from sqlmodel import select

from gm.games.api import GM
from gm.service import (
    accounts,
    farewell,
    joining,
    lobby,
    masters,
    posts,
    results,
    seating,
    tenures,
    watching,
)
from gm.service.house_rules import known_as, table_rules
from gm.service.judge import Declined, Desk
from gm.service.plans import Plan
from gm.service.posts import Post
from gm.service.sitting import Sitting, as_json
from gm.store.tables import Confirmation, Player, Seat

ASKED, INVITED = "request", "invitation"
INVITATION_LIFE = timedelta(days=30)
MOST_INVITATIONS = 40  # for one game


class Request(Struct, frozen=True, tag_field="request"):
    pass


class Create(Request, frozen=True, tag="create"):
    plan: Plan
    password: str = ""  # a hash, for the GM's seat


class Invite(Request, frozen=True, tag="invite"):
    game: str
    addresses: tuple[str, ...]
    wishes: str | None = None  # the seat that is meant for them


class Join(Request, frozen=True, tag="join"):
    game: str
    code: str = ""
    wishes: str | None = None
    password: str = ""  # a hash


class TakeOver(Request, frozen=True, tag="take over"):
    game: str
    seat: str
    code: str = ""
    password: str = ""  # a hash
    by_gm: bool = False
    # An invitation is for the seat as it then was: after so many holders, on offer or not.
    holders: int | None = None
    offered: bool = False


class Assist(Request, frozen=True, tag="assist"):
    """Only an invitation holds one."""

    game: str


class Leave(Request, frozen=True, tag="leave"):
    game: str
    seat: str = ""


class Watch(Request, frozen=True, tag="watch"):
    game: str
    on: bool = True


class SetZone(Request, frozen=True, tag="zone"):
    zone: str


class DeleteAccount(Request, frozen=True, tag="delete"):
    pass


AnyRequest = Create | Invite | Join | TakeOver | Assist | Leave | Watch | SetZone | DeleteAccount


def may_create(desk: Desk, address: str) -> bool:
    allowed = desk.settings.creators.lower().replace(",", " ").split()
    return bool({"anyone", address, f"@{address.partition('@')[2]}"}.intersection(allowed))


def carry_out(desk: Desk, player: Player, request: AnyRequest) -> str:
    """For a player who is known to be asking. Returns what to tell them."""
    if isinstance(request, Create):
        if not may_create(desk, player.address):
            raise Declined("You may not create games on this judge. Ask its host.")
        sitting = lobby.create(desk, msgspec.structs.replace(request.plan, gm=player.address))
        sitting.seats[GM].password = request.password
        joining.tell_gm(sitting, table_rules(sitting))
        return f"{sitting.game.name} is created."
    if isinstance(request, SetZone):
        player.timezone = request.zone
        return f"Deadlines are now shown in {request.zone} time."
    if isinstance(request, DeleteAccount):
        farewell.delete_account(desk, player)
        return "Your account is deleted. Your games keep their history, without your name."
    return _in_game(Sitting.named(desk, request.game), player, request)


def _in_game(sitting: Sitting, player: Player, request: AnyRequest) -> str:
    name = sitting.game.name
    if isinstance(request, Invite):
        if not sitting.is_gm(player):
            raise Declined(f"Only the GM of {name} can invite people to it.")
        if request.wishes:
            joining.preferences(sitting, request.wishes)
        return " ".join(invite(sitting, a, wishes=request.wishes) for a in request.addresses)
    if isinstance(request, Assist):
        return add_gm(sitting, player)
    if isinstance(request, Join):
        if joining.entrant(sitting, player) is None and not sitting.is_gm(player):
            joining.check_door(sitting, request.code)
        return joining.join(sitting, player, request.wishes, request.password)
    if isinstance(request, TakeOver):
        seat = sitting.seat_named(request.seat)
        joining.check_door(sitting, request.code)
        moved_on = request.offered or request.holders not in (None, tenures.holders(sitting, seat))
        if moved_on and not seat.offered:
            raise Declined(f"{seat.name} has found a player since you were invited.")
        seating.take_over(sitting, seat, player, request.by_gm)
        seat.password = request.password
        return f"You now play {seat.name} in {name}."
    if isinstance(request, Watch):
        watching.watch(sitting, player, request.on)
        return f"You {'now' if request.on else 'no longer'} get the public results of {name}."
    assert isinstance(request, Leave)
    if not sitting.started:
        joining.leave(sitting, player)
        return f"You have left {name}."
    held = [
        s for s in sitting.players() if s.player_id == player.id and request.seat in ("", s.name)
    ]
    if not held:
        raise Declined(f"You have no seat in {name}.")
    for seat in held:
        seating.resign(sitting, seat)
    return f"You have resigned from {name}."


def described(request: AnyRequest) -> str:
    match request:
        case Create():
            return f"create the game {request.plan.name}"
        case Invite():
            return f"invite {', '.join(request.addresses)}"
        case Join():
            return f"join {request.game}{f' as {request.wishes}' * bool(request.wishes)}"
        case TakeOver():
            return f"take over {request.seat} in {request.game}"
        case Assist():
            return f"be a GM of {request.game}"
        case Leave():
            return f"leave {request.game} for good"
        case Watch():
            return f"{'get' if request.on else 'stop'} the results of {request.game}"
        case SetZone():
            return f"show deadlines in {request.zone} time"
        case DeleteAccount():
            return "delete your account and resign from all your games"


def run_all(desk: Desk, player: Player, asked: Sequence[AnyRequest]) -> list[str]:
    """All of them or, if one is declined, none."""
    if DeleteAccount() in asked and len(asked) > 1:
        raise Declined("Nothing was done: deleting your account takes a mail of its own.")
    with desk.db.begin_nested():
        return [carry_out(desk, player, request) for request in asked]


def ask(desk: Desk, typed: str, asked: Sequence[AnyRequest]) -> None:
    """Mail the question. It is tried first, so that nobody confirms what cannot be done."""
    address = accounts.valid_address(desk, typed)
    with desk.db.begin_nested() as trial:
        run_all(desk, accounts.enrol(desk, address), asked)
        trial.rollback()
    pending = Confirmation(purpose=ASKED, address=address, value=as_json(asked))
    accounts.ask(desk, pending, f"Somebody asked, as you, to {'; '.join(map(described, asked))}.")


def waiting(pending: Confirmation) -> list[AnyRequest]:
    if pending.purpose not in (ASKED, INVITED):
        return []
    return msgspec.json.decode(pending.value, type=list[AnyRequest])


def confirm(desk: Desk, pending: Confirmation, wishes: str | None = None) -> list[str]:
    asked = [
        msgspec.structs.replace(r, wishes=wishes) if wishes and isinstance(r, Join) else r
        for r in waiting(pending)
    ]
    with desk.db.begin_nested():
        pending.used_at = desk.now
        desk.db.flush()
        return run_all(desk, accounts.enrol(desk, pending.address), asked)


def invite(
    sitting: Sitting, typed: str, seat: Seat | None = None, wishes: str | None = None
) -> str:
    """To a forming game or, as the GM's choice, to a seat. An address gets one invitation."""
    desk, game = sitting.desk, sitting.game
    address = accounts.valid_address(desk, typed)
    request: AnyRequest = Join(game.name, game.invite_code, wishes)
    if seat:
        # In an anonymous game a refusal would tell the GM who plays.
        known = None if game.anonymous else accounts.find(desk, address)
        seating.check_newcomer(sitting, seat, known, by_gm=True)
        request = TakeOver(
            game.name,
            seat.name,
            game.invite_code,
            by_gm=True,
            holders=tenures.holders(sitting, seat),
            offered=seat.offered,
        )
    else:
        lobby.must_be_forming(sitting)
    return _send_invitation(sitting, address, request)


def invite_gm(sitting: Sitting, typed: str) -> str:
    address = accounts.valid_address(sitting.desk, typed)
    return _send_invitation(sitting, address, Assist(sitting.game.name))


def add_gm(sitting: Sitting, player: Player) -> str:
    if sitting.game.status == "finished":
        raise Declined(f"{sitting.game.name} is over.")
    masters.add(sitting, player)
    sitting.news.heading = "Another GM"
    for words in ("The game has another GM.", *masters.declared(sitting)):
        sitting.news.tell(words)
    sitting.news.tell(results.HOW_TO_MEND, GM)
    results.send_news(sitting)
    return f"{player.address} is now a GM of {sitting.game.name}."


def _send_invitation(sitting: Sitting, address: str, request: AnyRequest) -> str:
    desk, game = sitting.desk, sitting.game
    gm, value = sitting.seats[GM], as_json([request])
    sent = desk.db.exec(
        select(Confirmation).where(Confirmation.seat_id == gm.id, Confirmation.purpose == INVITED)
    ).all()
    live = [one for one in sent if one.used_at is None and desk.now < one.expires_at]
    if any(one.address == address and one.value == value for one in live):
        return f"{address} was invited before, and is not mailed again."
    if len(sent) >= MOST_INVITATIONS:
        raise Declined(f"A game sends at most {MOST_INVITATIONS} invitations. Pass on its code.")
    pending = Confirmation(purpose=INVITED, address=address, seat_id=gm.id, value=value)
    code = accounts.issue(desk, pending, INVITATION_LIFE)
    host = known_as(desk.db.get_one(Player, gm.player_id))
    example = ", ".join(sitting.rules.seats[2:0:-1])
    wishes = f' To ask for seats, add a line such as "prefer {example}".'
    wishes *= isinstance(request, Join) and not (request.wishes or sitting.rules.seats_by_lot)
    post = Post(
        kind="notice",
        heading="An invitation",
        game=game.name,
        lead=(
            f"{host} invites you to {described(request)}, a game of {sitting.rules.title} by mail.",
            f'To accept, reply with the line "confirm {code}".{wishes}',
            "If you do nothing, you will get no more mail about it.",
        ),
        sections=(table_rules(sitting),),
        link=f"/invitations/{code}",
        token=code,
    )
    posts.to_address(desk, address, post)
    return f"{address} is invited."

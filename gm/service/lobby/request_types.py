"""What a person may ask for outside a seat, as data. It is stored, so fields may only be added."""

from datetime import datetime

from msgspec import Struct

from gm.service.core.plans import Plan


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
    lapsed: bool = False  # the seat's player has come back since


class Assist(Request, frozen=True, tag="assist"):
    """Become another GM. Only an invitation holds this request."""

    game: str


class Readdress(Request, frozen=True, tag="readdress"):
    """Go on playing one's seat from a new address. Only an invitation holds this request."""

    game: str
    seat: str
    holder: str  # from `readdressing.holder_of`, as the invitation was sent
    not_before: datetime | None = None  # the old address has until then to object


class Leave(Request, frozen=True, tag="leave"):
    game: str
    seat: str = ""


class Watch(Request, frozen=True, tag="watch"):
    game: str
    on: bool = True
    code: str = ""


class SetZone(Request, frozen=True, tag="zone"):
    zone: str


class DeleteAccount(Request, frozen=True, tag="delete"):
    pass


AnyRequest = (
    Create | Invite | Join | TakeOver | Assist | Readdress | Leave | Watch | SetZone | DeleteAccount
)


def described(request: AnyRequest) -> str:
    match request:
        case Create():
            return f"create the game {request.plan.name}"
        case Invite():
            return f"invite {', '.join(request.addresses)}"
        case Join():
            return f"join {request.game}" + (f" as {request.wishes}" if request.wishes else "")
        case TakeOver():
            return f"take over {request.seat} in {request.game}"
        case Assist():
            return f"be a GM of {request.game}"
        case Readdress():
            return f"go on playing {request.seat} from a new address in {request.game}"
        case Leave():
            return f"leave {request.game} for good"
        case Watch():
            return f"{'get' if request.on else 'stop'} the results of {request.game}"
        case SetZone():
            return f"show deadlines in {request.zone} time"
        case DeleteAccount():
            return "delete your account and resign from all your games"

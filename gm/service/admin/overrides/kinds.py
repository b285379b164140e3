"""The overrides, as data. A proposal is stored in this form, so fields may only be added."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Time = Literal["deadline", "grace", "start"]


class Kind(Struct, frozen=True):
    pass


class Extend(Kind, frozen=True, tag="Extend"):
    seconds: int


class SetTime(Kind, frozen=True, tag="SetTime"):
    """Set the open phase's deadline, the end of its grace, or the soonest that it may run."""

    which: Time
    moment: datetime


class Pause(Kind, frozen=True, tag="Pause"):
    pass


class Resume(Kind, frozen=True, tag="Resume"):
    pass


class Process(Kind, frozen=True, tag="Process"):
    phase: str


class Settings(Kind, frozen=True, tag="Settings"):
    changes: dict[str, str]


class Eject(Kind, frozen=True, tag="Eject"):
    who: str  # a seat or an address


class Replace(Kind, frozen=True, tag="Replace"):
    seat: str
    address: str = ""  # none for a bot


class Readdress(Kind, frozen=True, tag="Readdress"):
    """Send a seat's mail to its player's new address."""

    seat: str
    address: str


class Promote(Kind, frozen=True, tag="Promote"):
    address: str


class Demote(Kind, frozen=True, tag="Demote"):
    address: str


class Resend(Kind, frozen=True, tag="Resend"):
    what: str  # a mail's handle, or a seat for its latest results


class End(Kind, frozen=True, tag="End"):
    winners: tuple[str, ...] = ()
    among_all: bool = False  # a draw of everyone in play


class Orders(Kind, frozen=True, tag="Orders"):
    seat: str
    lines: tuple[str, ...]
    ready: bool = False


class Edit(Kind, frozen=True, tag="Edit"):
    lines: tuple[str, ...]


class Rollback(Kind, frozen=True, tag="Rollback"):
    """Reopen an earlier phase. None leaves a choice to the ruleset."""

    phase: str = ""  # none is the last one played
    keep_orders: bool | None = None
    fresh_dice: bool | None = None


class UndoRollback(Kind, frozen=True, tag="UndoRollback"):
    pass


Override = (
    Extend
    | SetTime
    | Pause
    | Resume
    | Process
    | Settings
    | Eject
    | Replace
    | Readdress
    | Promote
    | Demote
    | Resend
    | End
    | Orders
    | Edit
    | Rollback
    | UndoRollback
)

"""The typed commands. Names of games are in lower case; "" means that none was given."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar, dataclass_transform

from gm.mail.reading import Problem
from gm.service.admin.overrides import kinds


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Command:
    """Base of every command that the parser hands to a handler. Each is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


C = TypeVar("C", bound=Command)


class SignOn(Command):
    """A claim to a seat by password. If it fails, echo none of it: any word may be the password."""

    game: str
    seat: str  # as in `seats` if it names exactly one of them; otherwise as typed
    password: str = field(repr=False)


class Register(Command):
    name: str = ""
    fields: tuple[tuple[str, str], ...] = ()  # labels in lower case


class Help(Command):
    """Asks for help: one screen for the sender's role, or a topic."""

    topic: str = ""


class Get(Command):
    file: str


class Map(Command):
    game: str = ""


class ListGames(Command):
    game: str = ""
    full: bool = False


class Status(Command):
    game: str = ""


class History(Command):
    """A request for earlier results. The phase and the dates are as typed."""

    game: str = ""
    phase: str = ""
    since: str = ""
    until: str = ""
    lines: int | None = None


class Chart(Command):
    """Asks for the scores, period by period."""

    game: str = ""


class Sandbox(Command):
    """Orders and guesses to try out. None of them is filed."""

    lines: tuple[str, ...] = ()


class ShowOrders(Command):
    """Asks for the seat's orders on file."""


class Ready(Command):
    """Lets the phase run before its deadline."""


class Wait(Command):
    """Keeps the phase open until its deadline."""


class ReadyWhenIdle(Command):
    on: bool


class Confirm(Command):
    code: str = field(default="", repr=False)


class Orders(Command):
    """Attempts at orders, for the ruleset to check. `phase` is as typed; None is the open one."""

    phase: str | None
    lines: tuple[str, ...]


class Clear(Command):
    """Drop the orders sent ahead for `phase`, or for all later phases if it is None."""

    phase: str | None = None


class Press(Command):
    """A message to other seats. If `held`, it must not be sent, and a problem says why."""

    to: tuple[str, ...]  # seats, and `gm.games.api.GM`; a broadcast lists the sender's seat too
    text: str
    broadcast: bool = False
    grey: bool | None = None  # None leaves the colour to the game's settings
    held: bool = False
    # Its lines that are bare orders, where nothing else keeps it from being sent.
    orders: tuple[str, ...] = field(default=(), compare=False)
    answers: str = ""  # the handle of unsigned press, where this was held as an answer to it


class SettlePress(Command):
    """Says what held press was meant as: press to send, or orders to file."""

    send: bool


class PastPress(Command):
    seats: tuple[str, ...] = ()  # none is everyone


class ProposeDraw(Command):
    powers: tuple[str, ...] = ()


class SetAddress(Command):
    addresses: tuple[str, ...]  # none stands for the address that the mail came from


class IAmAlso(Command):
    address: str


class SetPassword(Command):
    password: str = field(repr=False)


class RenewToken(Command):
    """Asks for a new reply token."""


class Reminders(Command):
    on: bool


class Create(Command):
    name: str
    words: tuple[str, ...]
    password: str = field(default="", repr=False)


class BecomeMaster(Command):
    """Makes the creator of a game its GM, and no player."""


class Invite(Command):
    addresses: tuple[str, ...]
    seat: str | None = None


class ListInvitations(Command):
    """Lists a game's open invitations for its GM."""


class CancelInvitation(Command):
    words: str


class Fill(Command):
    """Starts a forming game, with bots in its open seats."""


class CallOff(Command):
    """Deletes a forming game."""


class Join(Command):
    game: str  # "" is the next one that is forming
    code: str = ""
    password: str = field(default="", repr=False)


class Prefer(Command):
    words: str


class Leave(Command):
    game: str = ""


class TakeOver(Command):
    game: str
    seat: str
    code: str = ""
    password: str = field(default="", repr=False)


class Replace(Command):
    seat: str
    address: str  # "" for a bot


class Watch(Command):
    game: str
    on: bool = True
    password: str = field(default="", repr=False)  # the code of an unlisted game


class Vote(Command):
    kind: str
    powers: tuple[str, ...] = ()
    on: bool = True


class Pause(Command):
    on: bool


class Absence(Command):
    words: str
    on: bool


class SetZone(Command):
    words: str


class SiteReceipts(Command):
    on: bool


class ForgetAddress(Command):
    address: str


class Record(Command):
    """Asks for the sender's record of punctuality."""


class DeleteAccount(Command):
    """Asks to delete the sender's account."""


class Verdict(Command):
    """A player's approval or rejection of the GM's proposal."""

    approves: bool
    number: int | None = None


class ShowOverrides(Command):
    game: str = ""


# These are read only in a GM's mail.


class Override(Command):
    """Makes one of the GM's overrides."""

    override: kinds.Override


class SetTime(Command):
    which: kinds.Time
    words: str


class Reason(Command):
    text: str


class Preview(Command):
    """Shows what the mail's overrides would do, and makes none."""


class Become(Command):
    seat: str


class ForPhase(Command):
    """Limits the GM's commands below it to this phase."""

    words: str


class Release(Command):
    """Sends out results that are held for review."""


class TrueResults(Command):
    """Starts or stops the mailing of each phase's true results to a GM."""

    on: bool


class Lookup(Command):
    """Asks for one of the GM's reports."""

    at: Literal["view", "dry run", "mails", "games", "export"]
    seat: str = ""


class Adopt(Command):
    text: str


@dataclass(frozen=True)
class Parsed:
    """A mail's commands in order, and what its sender must be told."""

    commands: tuple[Command, ...] = ()
    problems: tuple[Problem, ...] = ()  # those of reading the mail come first
    chat: tuple[str, ...] = ()  # neither command nor order: the receipt shows it as passed over
    # The writer's own lines, as the game's GM may read them.
    typed: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # Chat that names a place beside orders, and so may be meant to change one.
    aside: str = field(default="", compare=False, repr=False)

    def of(self, kind: type[C]) -> list[C]:
        """Return the commands of one type."""
        return [command for command in self.commands if isinstance(command, kind)]

    def order_lines(self) -> list[str]:
        return [line for block in self.of(Orders) for line in block.lines]


# These shape the lines around them, and never leave the parser.


@dataclass(frozen=True)
class SignOff:
    """Ends the mail."""


@dataclass(frozen=True)
class Phase:
    words: str
    rest: str = ""  # orders after a colon


@dataclass(frozen=True)
class PressStart:
    press: Press  # with any text that stood on the same line
    fault: str = ""  # why it cannot be sent


@dataclass(frozen=True)
class PressEnd:
    """Ends a block of press."""


@dataclass(frozen=True)
class BlockStart:
    of: Literal["edit", "adopt"]


@dataclass(frozen=True)
class Refused:
    """A line that was meant as a command, and why it is not carried out."""

    why: str
    keyword: str = ""  # if set, the line may hold a password, and only this is shown of it


Meaning = Command | SignOff | Phase | PressStart | PressEnd | BlockStart | Refused

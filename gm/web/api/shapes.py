"""What the API takes and gives. The OpenAPI document is made from these."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from gm.games.api import Refusal, Report, Section, Standings
from gm.service.press.press import Message
from gm.web.common.status import File, Phase


class Error(Struct):
    error: str


class Done(Struct):
    """What was done, in the words that a mail's answer would have."""

    said: str


class View(Struct):
    """The game as a seat sees it. `position` has the ruleset's own form. `file` is null for a
    seat that gives no orders."""

    game: str
    ruleset: str
    options: dict[str, Any]
    seat: str
    status: str
    phase: Phase
    position: dict[str, Any]
    report: Report
    file: File | None
    stamp: str | None


class Legal(Struct):
    phase: str
    replay: int
    orders: list[str]


class Lines(Struct, forbid_unknown_fields=True):
    orders: list[str]


class Orders(Struct, forbid_unknown_fields=True):
    """Orders for the open phase. `ready` is true to let it run early, and false to make it wait.
    With the view's `stamp`, nothing is done if your position or an offer has changed since."""

    phase: str
    replay: int
    orders: list[str] = []
    ready: bool | None = None
    stamp: str | None = None


class Receipt(Struct):
    """What became of some orders. `standing` is all that is now on file. Where orders act at once,
    `dropped` were not tried, and `waiting` will be when others have answered."""

    accepted: list[str]
    refused: list[Refusal]
    warnings: list[str]
    notes: list[str]
    standing: list[str]
    dropped: list[str] = []
    waiting: list[str] = []


class Filed(Receipt, kw_only=True):
    ready: bool


class Press(Struct):
    messages: list[Message]


class Letter(Struct, forbid_unknown_fields=True):
    """Press to send. Give one of `to`, `broadcast` and `answering`, a message's handle."""

    text: str
    to: list[str] = []
    broadcast: bool = False
    answering: str | None = None
    grey: bool | None = None


class Played(Struct):
    id: str
    replay: int
    title: str
    closed_at: datetime | None


class History(Struct):
    phases: list[Played]
    standings: list[Standings]


class Chapter(Struct):
    """A past phase as you saw it once it had run. `since` came to light later."""

    phase: Played
    position: dict[str, Any]
    report: Report
    since: list[Section]

"""The journal's entries that tell of overrides: writing them, and reading them back."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from sqlmodel import col, select

from gm.games.api import GM, Line, Section, Step
from gm.games.replay import Entry
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from gm.store.tables import Journal

HOST, BY_GM = "host", "GM"
LONGEST_REASON = 500
NO_REASON = "none was given"

_ADDRESS = re.compile(r"[\w.+='-]+@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class Warrant:
    """Who overrides, and why."""

    by: str
    reason: str
    approved: bool = False  # by the other players

    @classmethod
    def given(cls, by: str, typed: str) -> "Warrant":
        reason = " ".join(typed.split())
        if not reason or len(reason) > LONGEST_REASON or not reason.isprintable():
            raise Declined(f"Give a reason for the players, in up to {LONGEST_REASON} characters.")
        return cls(by, without_addresses(reason))

    def entry(self, what: str) -> dict[str, Any]:
        what += ", with the players' approval" * self.approved
        return {"by": self.by, "what": what, "reason": self.reason}

    def told(self, what: str) -> str:
        return _sentence(**self.entry(what))


@dataclass(frozen=True)
class Logged:
    position: int
    at: datetime
    entry: Entry


def without_addresses(text: str) -> str:
    """The record never holds one."""
    return _ADDRESS.sub("(an address)", text)


def _sentence(by: str, what: str, reason: str) -> str:
    return f"The {by} has {what}. The reason: {reason}"


def enter(sitting: Sitting, warrant: Warrant, what: str, *detail: str) -> str:
    """Journal an override that the rules take no part in. Returns what to tell the players."""
    sitting.record(Step(sitting.state), kind="override", **warrant.entry(what), detail=detail)
    return warrant.told(what)


def tell_later(sitting: Sitting, words: str, but: str = GM) -> None:
    """For what is worth no mail of its own."""
    for seat in sitting.players():
        if seat.name != but:
            seat.untold = [*seat.untold, words]


def _read(sitting: Sitting, *where: Any) -> list[Logged]:
    mine = select(Journal).where(Journal.game_id == sitting.game.id, *where)
    return [
        Logged(row.position, row.at, msgspec.json.decode(row.entry, type=Entry))
        for row in sitting.db.exec(mine.order_by(col(Journal.position)))
    ]


def opening(sitting: Sitting) -> Entry:
    return _read(sitting, Journal.position == 1)[0].entry


def of_kinds(sitting: Sitting, *kinds: str) -> list[Logged]:
    # In anything that a person typed, JSON has escaped the quotes.
    found = [x for k in kinds for x in _read(sitting, col(Journal.entry).contains(f'"kind":"{k}"'))]
    return sorted((x for x in found if x.entry.kind in kinds), key=lambda x: x.position)


def overrides(sitting: Sitting) -> list[Logged]:
    return [x for x in _read(sitting, col(Journal.entry).contains('"reason":')) if x.entry.reason]


def section(sitting: Sitting, whole: bool = False) -> Section:
    """The log, oldest first. What fog would hide is in it once the game is over."""
    whole = whole or sitting.game.status == "finished"
    lines = (
        Line(
            f"{one.at:%Y-%m-%d}: {_sentence(one.entry.by, one.entry.what, one.entry.reason)}",
            "; ".join([*one.entry.edits, *one.entry.detail]) * whole,
        )
        for one in overrides(sitting)
    )
    return Section("Overrides", tuple(lines))

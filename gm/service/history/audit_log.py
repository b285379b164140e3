"""The journal's entries that tell of overrides: writing them, and reading them back."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from sqlmodel import col, func, select

from gm.games.api import GM, Line, Section, Step
from gm.games.replay import Entry
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, link_of
from gm.service.core.paging import Page
from gm.store.tables import HAS_REASON, Journal

HOST, BY_GM = "host", "GM"
LONGEST_REASON = 500
NO_REASON = "none was given"
_BECAUSE = " The reason: "

_ADDRESS = re.compile(r"[\w.+='-]+@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class Attribution:
    """Who overrides, and why."""

    by: str
    reason: str
    approved: bool = False  # by the other players

    @classmethod
    def given(cls, by: str, typed: str) -> "Attribution":
        reason = " ".join(typed.split())
        if not reason or len(reason) > LONGEST_REASON or not reason.isprintable():
            raise Declined(f"Give a reason for the players, in up to {LONGEST_REASON} characters.")
        return cls(by, without_addresses(reason))

    def entry(self, what: str) -> dict[str, Any]:
        if self.approved:
            what += ", with the players' approval"
        return {"by": self.by, "what": what, "reason": self.reason}

    def told(self, what: str) -> str:
        return _sentence(**self.entry(what))


@dataclass(frozen=True)
class Logged:
    position: int
    at: datetime
    entry: Entry


def without_addresses(text: str) -> str:
    """Hide mail addresses, which a game's record must never hold."""
    return _ADDRESS.sub("(an address)", text)


def _sentence(by: str, what: str, reason: str) -> str:
    done = f"The {by} has {what}."
    return f"{done}{_BECAUSE}{reason}" if reason else done


def without_reason(told: str) -> str:
    """Cut what players were told of an override to what spectators may read."""
    return told.partition(_BECAUSE)[0]


def record(game: LoadedGame, attribution: Attribution, what: str, *detail: str) -> str:
    """Journal an override that the rules take no part in. Returns what to tell the players."""
    game.record(Step(game.state), kind="override", **attribution.entry(what), detail=detail)
    return attribution.told(what)


def tell_later(game: LoadedGame, words: str, but: str = GM) -> None:
    """Add words to the next mail of each player, for what is worth no mail of its own."""
    for seat in game.players():
        if seat.name != but:
            seat.untold = [*seat.untold, words]


def _logged(row: Journal) -> Logged:
    entry = msgspec.json.decode(row.entry, type=Entry)
    reason = entry.reason or link_of(row.entry, row.hash, row.reason).reason
    return Logged(row.position, row.at, msgspec.structs.replace(entry, reason=reason))


def _read(game: LoadedGame, *where: Any) -> list[Logged]:
    mine = select(Journal).where(Journal.game_id == game.row.id, *where)
    return [_logged(row) for row in game.db.exec(mine.order_by(col(Journal.position)))]


def first_entry(game: LoadedGame) -> Entry:
    return _read(game, Journal.position == 1)[0].entry


def of_kinds(game: LoadedGame, *kinds: str) -> list[Logged]:
    # In anything that a person typed, JSON has escaped the quotes.
    found = [x for k in kinds for x in _read(game, col(Journal.entry).contains(f'"kind":"{k}"'))]
    return sorted((x for x in found if x.entry.kind in kinds), key=lambda x: x.position)


def overrides(game: LoadedGame) -> list[Logged]:
    found = _read(game, HAS_REASON)
    return [one for one in found if one.entry.is_override]


def rollbacks(game: LoadedGame) -> list[Logged]:
    found = _read(game, HAS_REASON, col(Journal.entry).contains('"kind":"rollback"'))
    return [one for one in found if one.entry.kind == "rollback"]


def record_for(game: LoadedGame, reasons: bool) -> str:
    """Return the final record. An older journal cannot be checked without its reasons."""
    if not reasons and any(
        not one.entry.reason_hash and one.entry.reason != NO_REASON for one in overrides(game)
    ):
        raise Declined("This game's record holds its GM's reasons, so only its players get it.")
    return game.final_record(reasons)


def section(game: LoadedGame, whole: bool = False, reasons: bool = True) -> Section:
    """Return the log of overrides, oldest first. What fog hides is in it once the game is over."""
    whole = whole or game.row.status == "finished"
    return Section("Overrides", tuple(_line(one, whole, reasons) for one in overrides(game)))


def page(game: LoadedGame, reasons: bool, size: int, number: int) -> tuple[list[Line], Page]:
    """Return one page of the log of overrides, newest first."""
    mine = (Journal.game_id == game.row.id, HAS_REASON)
    found = Page.of(game.db.exec(select(func.count()).where(*mine)).one(), size, number)
    newest = select(Journal).where(*mine).order_by(col(Journal.position).desc())
    logged = map(_logged, game.db.exec(newest.limit(size).offset(found.offset)))
    whole = game.row.status == "finished"
    return [_line(one, whole, reasons) for one in logged if one.entry.is_override], found


def _line(one: Logged, whole: bool, reasons: bool) -> Line:
    entry = one.entry
    told = _sentence(entry.by, entry.what, entry.reason if reasons else "")
    detail = "; ".join([*entry.edits, *entry.detail]) if whole else ""
    return Line(f"{one.at:%Y-%m-%d}: {told}", detail)

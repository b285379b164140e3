"""A game's mail in and out, for a GM who does not play, and sending one again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy.orm import defer
from sqlmodel import col, func, select

from gm.games.api import Line, Section
from gm.games.replay import sha256
from gm.render import times
from gm.service.accounts import seat_history
from gm.service.core import access
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, as_json, is_gm_seat
from gm.service.history import audit_log
from gm.service.queues import inbox, mail_queue
from gm.store.tables import Game, Inbox, Outbox, Seat

_CODE = re.compile(rf"(?<![a-z0-9])[a-z2-7]{{{mail_queue.CODE_LENGTH}}}(?![a-z0-9])", re.I)
_HANDLE = re.compile(r"[0-9a-f]{8}")
CHAT = "Passed over as chat"
LEFT_OUT = "(a line that may be about a password, an account or another game)"
# An address, or a word alone that has both letters and digits.
_PRIVATE = re.compile(r"\w@\w|^(?=\S*\d)(?=\S*[a-z])\S{6,}$", re.I)
_OUTCOMES = {
    inbox.ACTED: "read",
    inbox.IDLE: "held no order or command",
    inbox.UNANSWERED: "read, but past a limit on answers",
    inbox.REPEATED: "repeated earlier mail, as an automatic reply does",
    inbox.AUTOMATIC: "marked as an automatic reply, so not carried out",
    inbox.UNSEATED: "refused, since it did not prove its seat",
    inbox.STRANGER: "refused, since its sender is unknown",
    inbox.WRONG_PASSWORD: "refused for a wrong password",
    inbox.IGNORED: "not read",
    inbox.FAULT: "set aside after a fault",
}


class Reading(Struct, frozen=True):
    """How a mail was read. It outlasts the mail itself, and holds no password or token."""

    sections: tuple[Section, ...] = ()
    trouble: bool = False  # some of it was not done


@dataclass(frozen=True)
class Item:
    handle: str
    at: datetime
    seat: str
    incoming: bool
    title: str
    fate: str
    trouble: bool

    def line(self, zone: str) -> Line:
        way = f"{'from' if self.incoming else 'to'} {self.seat}"
        text = f"{self.handle}: {times.local(self.at, zone)}, {way}: {self.title}"
        return Line(text, self.fate, "bad" if self.trouble else "")


def without_codes(text: str) -> str:
    """Hide reply tokens, which a quoted header may hold and a receipt may echo."""
    return _CODE.sub("[a code]", text)


def note_reading(mail: Inbox, seat: Seat, reading: Reading) -> None:
    mail.seat_id, mail.reading = seat.id, without_codes(as_json(reading))


def _handle(unique: str) -> str:
    return sha256(unique)[:8]


def _seats(game: LoadedGame) -> dict[int | None, Seat]:
    return {seat.id: seat for seat in game.seats.values() if not is_gm_seat(seat)}


def _sent(game: LoadedGame, seat: Seat | None = None) -> tuple[Any, ...]:
    """Select mail to players, except that from before the console, which they knew as private."""
    to = col(Outbox.seat_id).in_([seat.id] if seat else list(_seats(game)))
    return Outbox.game_id == game.row.id, to, col(Outbox.position).is_not(None)


def _received(game: LoadedGame, seat: Seat | None = None) -> tuple[Any, ...]:
    return col(Inbox.seat_id).in_([seat.id] if seat else list(_seats(game))), Inbox.reading != ""


def outgoing_of(row: Outbox) -> mail_queue.OutgoingMail:
    return mail_queue.decode(row.post)


def reading_of(row: Inbox) -> Reading:
    return msgspec.json.decode(row.reading, type=Reading)


def _other_games(game: LoadedGame, seat: Seat) -> Sequence[str]:
    """Return the names of the other games that a seat's player has to do with."""
    known: dict[int | None, Sequence[str]] = game.db.info.setdefault(_other_games, {})
    if seat.id not in known:  # a page of the log asks for each of its mails
        elsewhere = access.games_of(game.tx, game.player(seat)) - {game.row.id}
        known[seat.id] = game.db.exec(select(Game.slug).where(col(Game.id).in_(elsewhere))).all()
    return known[seat.id]


def private_chat(game: LoadedGame, row: Inbox | Outbox, sections: Sequence[Section]) -> set[str]:
    """The unread lines that may be a mistyped password, or a command about something else."""
    chat = [line.text for part in sections if part.title == CHAT for line in part.lines]
    if not chat:
        return set()
    names = set(_other_games(game, _seats(game)[row.seat_id]))
    return {
        text
        for text in chat
        if _PRIVATE.search(text) or names.intersection(re.findall(r"[\w-]+", text.lower()))
    }


def shown(game: LoadedGame, row: Inbox) -> tuple[Section, ...]:
    """Return how a mail was read, as the GM may see it."""
    sections = reading_of(row).sections
    private = private_chat(game, row, sections)
    return tuple(
        replace(part, lines=tuple(Line(LEFT_OUT) if x.text in private else x for x in part.lines))
        for part in sections
    )


def _delivery(row: Outbox) -> str:
    if row.sent_at:
        return f"not delivered: {row.failure}" if row.failure else "handed to the mail relay"
    if row.withdrawn:
        return "withdrawn by a rollback"
    waiting = "not sent yet" if row.due_at else "given up"
    return f"{waiting}: {row.failure}" if row.failure else waiting


def item(game: LoadedGame, row: Inbox | Outbox) -> Item:
    seat = _seats(game)[row.seat_id].name
    if isinstance(row, Outbox):
        mail = outgoing_of(row)
        title = f"{mail.phase} receipt".strip() if mail.kind == "receipt" else mail.heading
        handle = _handle(row.message_id)
        return Item(handle, row.created_at, seat, False, title, _delivery(row), bool(row.failure))
    reading = reading_of(row)
    fate = _OUTCOMES.get(row.outcome, "refused")
    if reading.trouble and row.outcome == inbox.ACTED:
        fate += ", but not all done"
    first = next((line.text for part in shown(game, row)[:1] for line in part.lines), "")
    return Item(_handle(row.digest), row.received_at, seat, True, first[:60], fate, reading.trouble)


def listed(game: LoadedGame, seat: Seat | None, most: int, skip: int = 0) -> list[Item]:
    """List a part of a game's or a seat's mail, newest first."""
    newest: list[tuple[datetime, bool, int]] = []
    for is_sent, at, row_id, where in (
        (False, col(Inbox.received_at), col(Inbox.id), _received(game, seat)),
        (True, col(Outbox.created_at), col(Outbox.id), _sent(game, seat)),
    ):
        query = select(at, row_id).where(*where).order_by(at.desc(), row_id.desc())
        newest += [(when, is_sent, id_) for when, id_ in game.db.exec(query.limit(skip + most))]
    keys = [key[1:] for key in sorted(newest, reverse=True)[skip : skip + most]]
    raw: Any = Inbox.raw
    received = select(Inbox).where(col(Inbox.id).in_([id_ for out, id_ in keys if not out]))
    sent = select(Outbox).where(col(Outbox.id).in_([id_ for out, id_ in keys if out]))
    rows: list[Inbox | Outbox] = [*game.db.exec(received.options(defer(raw))), *game.db.exec(sent)]
    by_key = {(isinstance(row, Outbox), row.id): row for row in rows}
    return [item(game, by_key[key]) for key in keys]


def count(game: LoadedGame, seat: Seat | None) -> int:
    wheres = (_received(game, seat), _sent(game, seat))
    return sum(game.db.exec(select(func.count()).where(*where)).one() for where in wheres)


def find(game: LoadedGame, handle: str) -> Inbox | Outbox | None:
    handle = handle.lower()
    if not _HANDLE.fullmatch(handle):
        return None
    for row_id, name in game.db.exec(
        select(Outbox.id, Outbox.message_id).where(*_sent(game))
    ).all():
        if _handle(name) == handle:
            return game.db.get_one(Outbox, row_id)
    for row_id, name in game.db.exec(select(Inbox.id, Inbox.digest).where(*_received(game))).all():
        if _handle(name) == handle:
            return game.db.get_one(Inbox, row_id)
    return None


def _latest_report(game: LoadedGame, seat: Seat) -> Outbox:
    theirs = select(Outbox.id).where(Outbox.game_id == game.row.id, Outbox.seat_id == seat.id)
    for row_id in game.db.exec(theirs.order_by(col(Outbox.id).desc())).all():
        row = game.db.get_one(Outbox, row_id)
        if not row.withdrawn and outgoing_of(row).shows == "report":
            return row
    raise Declined(f"{seat.name} has been sent no results yet.")


def resend(game: LoadedGame, what: str, attribution: audit_log.Attribution, gm_plays: bool) -> str:
    """Send a mail again, to the seat's present address and never to anybody else."""
    row = None if gm_plays else find(game, what)
    if not isinstance(row, Outbox):
        row = _latest_report(game, game.seat_named(what))
    seat = _seats(game)[row.seat_id]
    player = game.player(seat)
    began = [held.began_at for held in seat_history.of_game(game) if held.seat == seat.name]
    if player is None or (began and row.created_at < max(began)):
        raise Declined(f"That mail was for an earlier player of {seat.name}.")
    if row.address != player.address and outgoing_of(row).personal:
        raise Declined(f"That mail is about the account at {seat.name}'s old address.")
    if row.withdrawn:
        raise Declined("That mail was withdrawn by a rollback, so it is not sent.")
    told = audit_log.record(game, attribution, f"sent a mail to {seat.name} again")
    audit_log.tell_later(game, told, but=seat.name)
    mail, when = outgoing_of(row), times.local(row.created_at, player.timezone)
    copy = f"This is a copy of a mail of {when}, and the game may have moved on. {told}"
    warnings = (copy, *(text for text in mail.warnings if not text.startswith(copy[:24])))
    mail_queue.resend(game, seat, player.address, replace(mail, warnings=warnings))
    return f"It has gone to {seat.name} again."

"""Outgoing mail as rows. All that a mail says is frozen here, under the game's lock."""

import base64
import hmac
import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam
from sqlmodel import select

from gm.games.api import GM, Section
from gm.service.core import access
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame, as_json
from gm.service.queues import ranks
from gm.store.queries import Query
from gm.store.tables import Clock, Game, Outbox, Press, ReplyToken, Seat

CODE_LENGTH = 20  # 100 bits, and short enough to fit a local part
SEVERAL = "several conversations"  # whom a reply to a mixed digest is for

_TOKEN = Query(select(ReplyToken).where(ReplyToken.code == bindparam("code")))


class OutgoingMail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    kind: Literal["start", "results", "receipt", "reminder", "press", "notice"]
    heading: str
    warnings: tuple[str, ...] = ()
    lead: tuple[str, ...] = ()  # paragraphs
    quoted: str = ""  # a player's own words, shown as typed
    speaker: str = ""  # who wrote them, as far as the reader may know
    conversation: str = ""  # ends the subject; mails that differ in it never share a thread
    answer_to: str = ""  # what follows PRESS TO in an answer to this press
    digest: tuple["OutgoingMail", ...] = ()  # press that waited, and goes in this one mail
    top: tuple[Section, ...] = ()  # above the map and the report
    sections: tuple[Section, ...] = ()
    appendix: str = ""  # set in fixed width, such as help
    closing: tuple[str, ...] = ()
    link: str = ""  # a path on the site; left out where there is no public URL
    files: dict[str, str] = {}  # text attachments, by name
    in_reply_to: str = ""
    personal: bool = False  # it may tell of an account or another game, so no GM reads it
    about_orders: bool = False  # a receipt that says what is on file
    needs_answer: bool = False  # an order failed, or one is due, so the phase waits for this mail
    calendar: bool = False  # offers the game's calendar feed
    # These show the reader's own view: "report" in words and as a map, "map" as a map alone,
    # "brief" without the map and the board, and "news" as headlines.
    shows: Literal["", "report", "brief", "news", "map"] = ""
    view: str = ""
    facts: str = "[]"
    map_ruleset: str = ""  # where the map is not of the mail's own game
    # Filled in as it is queued.
    game: str = ""
    ruleset: str = ""
    seat: str = ""
    phase: str = ""
    next_title: str = ""
    deadline: datetime | None = None
    review_until: datetime | None = None
    timezone: str = "UTC"
    token: str = ""
    key: str = ""  # opens the calendar feed of an unlisted game
    thread: str = ""
    unsubscribe: str = ""  # only on mail that a player can do without


def decode(stored: str) -> OutgoingMail:
    return msgspec.json.decode(stored, type=OutgoingMail)


def code(key: str, *facts: object) -> str:
    """Derive a code from a key and from facts that its reader knows, so it tells nothing else."""
    digest = hmac.digest(key.encode(), as_json(facts).encode(), "sha256")
    return base64.b32encode(digest).decode().lower()[:CODE_LENGTH]


def random_code() -> str:
    return code(secrets.token_hex(32))


def with_view(
    mail: OutgoingMail,
    shows: Literal["report", "brief", "news", "map"],
    view: object,
    facts: Sequence[Any],
) -> OutgoingMail:
    return replace(mail, shows=shows, view=as_json(view), facts=as_json(facts))


def to_address(tx: Transaction, address: str, mail: OutgoingMail, game: Game | None = None) -> None:
    """Queue mail that belongs to no seat. With `game`, it is about that game as it now stands."""
    if mail.game and not game and access.is_dormant(tx, mail.game):
        return
    message_id, thread = (f"<{random_code()}@{tx.settings.domain}>" for _ in range(2))
    frozen = as_json(replace(mail, thread=thread))
    _queue(tx, Outbox(address=address, message_id=message_id, post=frozen), mail, game)


def with_game_details(game: LoadedGame, mail: OutgoingMail, seat: Seat | None) -> OutgoingMail:
    """Fill in the game's name, phase and deadline."""
    row = game.row
    mail = replace(
        mail,
        game=row.name,
        ruleset=row.ruleset,
        link=mail.link or f"/games/{row.slug}",
        key=access.link_key(row) if mail.calendar else "",
    )
    if not game.started:
        return mail
    clock = game.clock_for(seat)
    return replace(
        mail,
        phase=mail.phase or clock.prompt,
        next_title="" if clock.closed_at else clock.title,
        deadline=clock.deadline if row.status == "playing" else None,
        review_until=clock.review_until if row.status == "playing" else None,
    )


def to_seat(game: LoadedGame, seat: Seat, mail: OutgoingMail) -> None:
    """Queue mail for a seat. What goes to the GM goes to every GM."""
    for reader in game.gms if seat.name == GM else [seat]:
        to_holder(game, reader, mail)


def to_holder(game: LoadedGame, seat: Seat, mail: OutgoingMail, press: Press | None = None) -> None:
    """Queue mail to a seat's registered address. A reply acts for the seat, or answers `press`."""
    if player := game.player(seat):
        _queue_for_seat(game, seat, player.address, for_holder(game, seat, mail, press))


def for_holder(
    game: LoadedGame, seat: Seat, mail: OutgoingMail, press: Press | None
) -> OutgoingMail:
    """Fill in all that is for the seat's player, reply token and thread included."""
    player = game.player(seat)
    clock = game.clock_for(seat) if game.started else None
    invitation = clock.invitations.get(seat.name, 0) if clock else 0
    return replace(
        with_game_details(game, mail, seat),
        seat=game.role(seat).name,
        timezone=player.timezone if player else mail.timezone,
        token=_reply_token(game, seat, clock, press, invitation, mail.answer_to),
        thread=_thread(game, seat, mail),
    )


def resend(game: LoadedGame, seat: Seat, address: str, mail: OutgoingMail) -> None:
    """Queue a copy, whose reply still answers the prompt that the first one was written for."""
    db = game.db
    token = db.get(ReplyToken, mail.token)
    clock = db.get(Clock, token.clock_id) if token and token.clock_id else None
    press = db.get(Press, token.press_id) if token and token.press_id else None
    invitation = token.invitation if token else 0
    fresh = _reply_token(game, seat, clock, press, invitation, mail.answer_to)
    mail = replace(mail, token=fresh, thread=_thread(game, seat, mail))
    _queue_for_seat(game, seat, address, mail)


def _queue_for_seat(game: LoadedGame, seat: Seat, address: str, mail: OutgoingMail) -> None:
    game_row, domain = game.row, game.tx.settings.domain
    this = f"<{code(game_row.mail_key, 'mail', seat.name, seat.mails)}@{domain}>"
    seat.mails += 1
    row = Outbox(address=address, message_id=this, post=as_json(mail), seat_id=seat.id)
    _queue(game.tx, row, mail, game_row)


def _thread(game: LoadedGame, seat: Seat, mail: OutgoingMail) -> str:
    """The id that begins a mail's References. It names no real mail.

    Gmail's reply box answers a thread's last mail, and Gmail joins mails of like subjects, whatever
    is in brackets, unless their References differ. So even the first mail of a thread has one.
    """
    name = code(game.row.mail_key, "thread", seat.name, mail.kind, mail.conversation)
    return f"<{name}@{game.tx.settings.domain}>"


def _queue(tx: Transaction, row: Outbox, mail: OutgoingMail, game: Game | None) -> None:
    if game and game.dormant_since:
        return
    if game:
        row.game_id, row.position = game.id, game.head
    row.created_at = row.due_at = tx.now
    ranks.assign(tx, row, mail)
    tx.db.add(row)
    tx.has_work = True


def _reply_token(
    game: LoadedGame,
    seat: Seat,
    clock: Clock | None,
    press: Press | None,
    invitation: int,
    answer_to: str,
) -> str:
    digest, to_group = answer_to == SEVERAL, "," in answer_to
    purpose = "digest" if digest else "group" if to_group else "token"
    when = (clock.prompt, clock.replay) if clock else ("", 0)
    made_of = (seat.name, seat.token_round, *when, press and press.handle)
    again = (invitation,) if invitation else ()
    token = code(game.row.mail_key, purpose, *made_of, *again)
    if not _is_issued(game.tx, token):
        row = ReplyToken(
            code=token,
            seat_id=seat.id,
            round=seat.token_round,
            clock_id=clock.id if clock else None,
            press_id=press.id if press else None,
            invitation=invitation,
            digest=digest,
            to_group=to_group,
        )
        game.db.add(row)
    return token


def _is_issued(tx: Transaction, token: str) -> bool:
    if any(isinstance(row, ReplyToken) and row.code == token for row in tx.db.new):
        return True
    with tx.db.no_autoflush:  # so that a phase's mails are written together
        return find_token(tx, token) is not None


def find_token(tx: Transaction, token: str) -> ReplyToken | None:
    return next(iter(_TOKEN.once(tx.db, code=token)), None)

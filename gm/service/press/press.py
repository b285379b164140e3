"""Messages between players, shared by mail and the site."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from textwrap import shorten

from sqlalchemy import ColumnElement, String, cast
from sqlmodel import and_, col, func, or_, select

from gm.games.api import GM
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.press import digests, filters, press_limits, unread
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Press, Seat

LONGEST = 20_000
UNSIGNED = "somebody unnamed"


@dataclass(frozen=True)
class Message:
    """Press as one seat may see it."""

    handle: str
    sender: str | None  # None if it is grey and not the reader's own
    recipients: tuple[str, ...]  # none if it answers grey press and is the reader's own
    broadcast: bool
    grey: bool
    blind: bool  # it answers grey press, so its writer does not know who reads it
    text: str
    prompt: str
    sent_at: datetime
    cut: tuple[str, ...] = ()  # as it is sent: what was left out, since it could show its writer


def label(name: str | None) -> str:
    return UNSIGNED if name is None else "the GM" if name == GM else name


def as_seen(press: Press, reader: str) -> Message:
    own = press.sender == reader
    return Message(
        handle=press.handle,
        sender=None if press.grey and not own else press.sender,
        recipients=() if press.blind and own else tuple(press.recipients),
        broadcast=press.broadcast,
        grey=press.grey,
        blind=press.blind,
        text=press.text,
        prompt=press.prompt,
        sent_at=press.sent_at,
    )


def addressees(message: Message) -> str:
    return "everyone" if message.broadcast else ", ".join(map(label, message.recipients or [None]))


def transcribed(message: Message) -> str:
    sender = label(message.sender)
    return f"{message.prompt}, from {sender} to {addressees(message)}:\n{message.text}\n"


def group_of(press: Press, reader: str) -> list[str]:
    """List whom a reader's reply goes to. Only signed press to several, not all, has a group."""
    if press.grey or press.blind or press.broadcast:
        return [press.sender]
    return [press.sender, *(name for name in press.recipients if name != reader)]


def describe_cuts(message: Message) -> str:
    quoted = shorten(" / ".join(message.cut), 300, placeholder=" …")
    return f'This was cut from your press, since it could show who you are: "{quoted}"'


def is_to(name: str) -> ColumnElement[bool]:
    """Return the condition that a seat is among a message's recipients."""
    return cast(Press.recipients, String).contains(json.dumps(name), autoescape=True)


def involves(name: str) -> ColumnElement[bool]:
    return or_(Press.sender == name, is_to(name))


def visible_to(seat: Seat) -> ColumnElement[bool]:
    return and_(Press.game_id == seat.game_id, involves(seat.name))


def messages(game: LoadedGame, seat: Seat) -> list[Message]:
    """List all that a seat sent or got, oldest first."""
    query = select(Press).where(visible_to(seat)).order_by(col(Press.id))
    return [as_seen(press, seat.name) for press in game.db.exec(query)]


def _unsigned(seat: Seat) -> ColumnElement[bool]:
    """Select the grey press that a seat got, and the answers to its own."""
    masked = col(Press.grey) | col(Press.blind)
    return and_(Press.game_id == seat.game_id, Press.sender != seat.name, masked, is_to(seat.name))


def _count_unsigned(game: LoadedGame, seat: Seat) -> int:
    return game.db.exec(select(func.count()).where(_unsigned(seat))).one()


def numbered(game: LoadedGame, seat: Seat, to: Sequence[str]) -> Press | None:
    """The press that a recipient such as "unsigned 3" stands for."""
    found = re.fullmatch(r"unsigned (\d+)", " ".join(to))
    if found is None:
        return None
    if not 0 < int(found[1]) <= _count_unsigned(game, seat):
        raise Declined(f"This press was not sent: you have had no {found[0]}.")
    in_order = select(Press).where(_unsigned(seat)).order_by(col(Press.id))
    return game.db.exec(in_order.offset(int(found[1]) - 1).limit(1)).one()


def received(game: LoadedGame, seat: Seat, handle: str) -> Press:
    query = select(Press).where(Press.game_id == game.row.id, Press.handle == handle)
    press = game.db.exec(query).first()
    if press is None or seat.name not in press.recipients:
        raise Declined("There is no such press to answer.")
    return press


def send(
    game: LoadedGame,
    seat: Seat,
    to: Sequence[str],
    text: str,
    broadcast: bool = False,
    grey: bool | None = None,
    answering: Press | None = None,
    sender_name: str = "",
    is_reply: bool = False,
) -> Message:
    """Send press. An answer goes to the sender of `answering` (hidden if grey), whatever `to` is.

    `sender_name` is the one in a mail's From, and `is_reply` says that the mail answers press.
    """
    row = game.row
    if answering:
        to = [answering.sender]
    elif broadcast:
        to = list(game.seats)
    if unknown := [name for name in to if name not in game.seats]:
        raise Declined(f"This press was not sent: {unknown[0]} is not a seat in {row.name}.")
    blind = bool(answering and answering.grey)
    recipients = [name for name in game.seats if name in to and name != seat.name]
    if grey is None and answering and answering.blind and answering.sender != GM:
        grey = True  # a signed reply would show who wrote the grey press
    grey = _is_grey(game, seat, recipients, broadcast, grey)
    text = typed = text.replace("\0", "").strip()
    if not recipients:
        raise Declined("This press was not sent: it is addressed to nobody but you.")
    everyone = broadcast or len(recipients) == len(game.seats) - 1
    if not (game.settings.partial or everyone or seat.name == GM or recipients == [GM]):
        raise Declined("This press was not sent: in this game it goes to everyone, or to the GM.")
    if not text or len(text) > LONGEST:
        raise Declined(f"This press was not sent: it must have 1 to {LONGEST} characters.")
    press_limits.check(game, seat, recipients)
    text = filters.without_secrets(game, seat, text)
    cut: tuple[str, ...] = ()
    if (row.anonymous or grey) and seat.name != GM and recipients != [GM]:
        text, cut = filters.without_writer(game, seat, text, sender_name, is_reply)
    filters.learn_ending(game, seat, typed)
    if broadcast:  # a list that left out only its sender would sign a grey one
        recipients = list(game.seats)
    prompt = game.clock_for(seat).prompt
    press = Press(
        game_id=row.id,
        sender=seat.name,
        recipients=recipients,
        broadcast=broadcast,
        grey=grey,
        blind=blind,
        text=text,
        prompt=prompt,
        sent_at=game.tx.now,
        handle=mail_queue.random_code(),
    )
    game.db.add(press)
    game.db.flush()
    for name in recipients:
        if name != seat.name:
            _relay(game, game.seats[name], press)
    sent = as_seen(press, seat.name)
    unread.note_sending(game, seat, sent)
    if answering:
        unread.note_answer(game, seat, as_seen(answering, seat.name))
    return replace(sent, cut=cut)


def may_write(game: LoadedGame, seat: Seat, to_gm_only: bool) -> bool:
    """Whether the press rule allows it. Without press, only mail to or from the GM goes."""
    has_press = game.row.press != "none" or game.row.status == "finished"
    return has_press or to_gm_only or seat.name == GM


def _is_grey(
    game: LoadedGame, seat: Seat, recipients: list[str], broadcast: bool, grey: bool | None
) -> bool:
    """Decide whether press goes grey, and refuse a colour that the game does not allow."""
    allowed = game.row.press
    if seat.name == GM or (recipients == [GM] and not broadcast):
        if grey:
            raise Declined("This press was not sent: press to or from the GM is always signed.")
        return False
    if not may_write(game, seat, to_gm_only=False):
        raise Declined("This press was not sent: in this game you may write only to the GM.")
    if grey is None:
        grey = allowed == "grey"
    if allowed != "both" and grey != (allowed == "grey"):
        colour = "grey" if grey else "white"
        raise Declined(f"This press was not sent: this game has no {colour} press.")
    if grey and GM in recipients and not broadcast:
        raise Declined("This press was not sent: press to the GM is always signed.")
    return grey


def _relay(game: LoadedGame, reader: Seat, press: Press) -> None:
    message = as_seen(press, reader.name)
    unread.note_arrival(game, reader, message)
    sender = label(message.sender)
    closing = [f"A reply to this mail goes to {sender} alone, as press. Send orders apart."]
    if press.blind:
        kept = "is signed, as all press to the GM is" if press.sender == GM else "stays unsigned"
        closing.append(f"This answers your unsigned press. Your reply {kept}.")
    conversation = f"{sender} to {addressees(message)}"
    answer_to = "GM" if press.sender == GM else sender
    lead: tuple[str, ...] = ()
    # A further GM's token names no seat of the group, so a GM answers the writer alone.
    if reader.name != GM and len(group := group_of(press, reader.name)) > 1:
        names = ", ".join(map(label, group))
        lead = (f"A reply goes to the whole group: {names}.",)
        closing = [
            f'To answer {sender} alone, begin with "press to {answer_to}". Send orders apart.'
        ]
        answer_to = ", ".join("GM" if name == GM else name for name in group)
    if press.grey or press.blind:
        # Each stands alone: a shared thread would misdirect a reply, or show a shared writer.
        answer_to = f"unsigned {_count_unsigned(game, reader)}"
        conversation += f" ({answer_to})"
    mail = OutgoingMail(
        kind="press",
        speaker=sender,
        conversation=conversation,
        answer_to=answer_to,
        heading=f"Press from {sender} to {addressees(message)}",
        lead=lead,
        quoted=message.text,
        closing=tuple(closing),
    )
    for holder in game.gms if reader.name == GM else [reader]:
        digests.queue(game, holder, mail, press)

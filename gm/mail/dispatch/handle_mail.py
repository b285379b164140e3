"""Chooses the handler for a mail, and decides whether and to whom it is answered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import msgspec
from sqlalchemy import event

from gm.games.api import Line, Section
from gm.mail.commands import types, words
from gm.mail.dispatch import (
    automatic,
    known_text,
    loops,
    mailbox_filter,
    returned_mail,
    seat_replies,
    unknown_senders,
)
from gm.mail.handlers.general_commands import CommandHandler
from gm.mail.identity import identity, tokens
from gm.mail.identity.identity import Identity
from gm.mail.parser import parse_mail, passwords
from gm.mail.reading import IncomingMail, auto_replies, read
from gm.mail.reading.text.known import NOTHING
from gm.service.accounts import accounts
from gm.service.admin import mail_log
from gm.service.core import wording
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.core.settings import ADDRESS
from gm.service.lobby import lobby
from gm.service.queues import inbox, mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Inbox, Outbox, Player, Seat

# A From can be forged, so answers to mail that proves nothing are few.
UNPROVEN_ANSWERS_A_DAY = 20
SPARE_ANSWERS = 10  # past those, for mail with orders
NOT_READ = "It was marked as an automatic mail."


def handle(
    tx: Transaction, mail: Inbox, message: IncomingMail, who: Identity, parsed: types.Parsed
) -> None:
    """Carry out or refuse one parsed mail, and record the outcome on its inbox row."""
    mail.account = _account(tx, message, who)
    returned_mail.handle(tx, mail, message)
    if message.kind == "bounce" or mailbox_filter.we_sent(tx, message.message_id):
        mail.outcome = inbox.IGNORED
    elif _is_automatic(mail, message):
        mail.outcome = _automatic(tx, mail, message, who)
    elif who.proven_seat:
        mail.outcome = seat_replies.handle(tx, mail, message, who, parsed)
    else:
        with _counting_answers(tx, mail):
            mail.outcome = _unproven(tx, mail, _with_reply_address(tx, message), who, parsed)
    if who.seat and not is_gm_seat(who.seat) and not mail.reading and message.kind == "message":
        _note_unread(mail, who.seat, who.doubt or NOT_READ)
    # A player's own mail is kept as evidence of what was ordered, but never a password.
    secret = any(getattr(command, "password", "") for command in parsed.commands)
    unread = message.kind == "auto-reply" or mail.outcome in (inbox.IGNORED, inbox.REPEATED)
    if secret or unread or not who.proven_seat:
        mail.raw = b""


def _account(tx: Transaction, message: IncomingMail, who: Identity) -> str:
    """Return whose limits a mail counts toward. Others' mail never counts toward a seat's own."""
    if who.seat is None:
        player = accounts.find(tx, message.sender)
        is_judge = tokens.is_for_judge(tx.settings, message.sender)
        return player.address if player and not is_judge else message.sender
    if who.proven_seat:
        return f"seat {who.seat.id}"
    return who.guesses or f"refused {who.seat.id} {identity.is_player(tx, message, who.seat)}"


def _note_unread(mail: Inbox, seat: Seat, why: str) -> None:
    section = Section("Why it was not read", (Line(why),))
    mail_log.note_reading(mail, seat, mail_log.Reading((section,), trouble=True))


def _is_automatic(mail: Inbox, message: IncomingMail) -> bool:
    return message.kind == "auto-reply" or mail.envelope_from == ""


def _with_reply_address(tx: Transaction, message: IncomingMail) -> IncomingMail:
    """Redirect answers that would go to the judge, from whose address its owner may write."""
    if not tokens.is_for_judge(tx.settings, message.sender):
        return message
    player = accounts.find(tx, message.sender)
    sender = player.address if player else tokens.mailbox_address(tx.settings)
    return replace(message, sender="" if sender == tx.settings.address else sender)


def _automatic(tx: Transaction, mail: Inbox, message: IncomingMail, who: Identity) -> str:
    """Handle mail that seems automatic. It is answered only if a player may have meant it."""
    seat = who.proven_seat and tx.db.get_one(Seat, who.proven_seat.id)
    if seat is None and accounts.find(tx, message.sender) is None:
        return inbox.IGNORED
    known = known_text.for_reply(tx, seat, message, who.code) if seat else NOTHING
    message = _with_reply_address(tx, read(mail.raw, known, include_automatic=True))
    if seat is None:
        parsed = parse_mail.parse_unseated(tx, message)
        has_orders = may_be_meant = automatic.has_plain_order(replace(parsed, problems=()))
    else:
        game = LoadedGame(tx, seat.game_id)
        parsed = parse_mail.parse_for([game.rules], message, for_gm=is_gm_seat(seat))
        has_orders = automatic.gives_orders(game, seat, replace(parsed, problems=()))
        is_marked = mail.envelope_from == "" or message.marked_automatic
        if has_orders and not is_marked and who.press_id is None:
            return seat_replies.handle(tx, mail, message, who, parsed)
        asks = who.press_id is not None or automatic.has_command(parsed)
        is_notice = is_marked or automatic.reads_as_notice(parsed) or not parsed.typed
        may_be_meant = has_orders or (asks and not is_notice)
    if not may_be_meant:
        return inbox.IGNORED
    if seat and not is_gm_seat(seat):
        _note_unread(mail, seat, NOT_READ)
    # A responder answers the notice too, so the same mail gets only one.
    mail.command_digest = loops.command_digest(parsed, who, in_vain=not has_orders)
    told = [one.command_digest for one in inbox.of_the_day(tx, mail, inbox.AUTOMATIC)]
    if mail.command_digest in told or len(told) >= loops.MOST_ANSWERS:
        return inbox.IGNORED
    why = (
        "Your mail was marked as an automatic reply, so no order was filed and no press was sent."
        " If you wrote it, send it again as an ordinary reply to a mail of your game."
    )
    _tell(tx, message, who, "Your mail did nothing", why)
    return inbox.AUTOMATIC


@contextmanager
def _counting_answers(tx: Transaction, mail: Inbox) -> Iterator[None]:
    """Note how many mails are queued meanwhile: one mail may ask for several confirmations."""
    added: list[object] = []

    def note(session: object, row: object) -> None:
        added.append(row)

    event.listen(tx.db, "transient_to_pending", note)
    try:
        yield
    finally:
        event.remove(tx.db, "transient_to_pending", note)
    mail.answers = sum(isinstance(row, Outbox) and row in tx.db for row in added)


def _unproven(
    tx: Transaction, mail: Inbox, message: IncomingMail, who: Identity, parsed: types.Parsed
) -> str:
    """Handle a mail that acts for no seat. Unanswered it does nothing, unless it spends a code."""
    codes = [c.code or who.code for c in parsed.of(types.Confirm)]
    mail.changed = not who.doubt and any(accounts.is_pending(tx, code) for code in codes)
    is_known = (
        accounts.find(tx, message.sender) is not None
        or (who.seat is not None and not who.guesses)
        or (who.code != "" and accounts.is_pending(tx, who.code))
    )
    outcome = inbox.UNSEATED if is_known or mail.changed else inbox.STRANGER
    if who.guesses:
        outcome = inbox.WRONG_PASSWORD
    left = loops.MOST_ANSWERS if mail.changed else _answers_left(tx, mail, who, parsed)
    if is_known or mail.changed:
        asks = bool(parsed.commands or parsed.problems)
        is_welcome = asks or not auto_replies.is_bulk(message)
    else:
        is_welcome = unknown_senders.is_answered(tx, message, who, parsed)
    if left <= 0 or not is_welcome:
        return inbox.WRONG_PASSWORD if who.guesses else inbox.IGNORED
    if who.doubt:
        if not _first_password(tx, who, parsed):
            _refuse(tx, mail, message, who, bool(parsed.order_lines()))
        return outcome
    handler = CommandHandler(tx, message, who)
    if not handler.run(parsed) and not parsed.problems:
        handler.answer.said.append(seat_replies.NOTHING_FOUND)
    if left == 1:
        handler.answer.said.append(
            "More mails like this one will not be answered today."
            " Replies to the mails of your game always count."
        )
    # With one seat, the answer itself is that seat's refusal.
    if automatic.has_plain_order(parsed) and len(seats := _playing_seats(tx, message)) > 1:
        _tell_seats(tx, message, seats, "No order was filed, since your mail named no game.")
    handler.reply()
    return outcome


def _answers_left(tx: Transaction, mail: Inbox, who: Identity, parsed: types.Parsed) -> int:
    """Return how many more answers this sender gets today, counting this mail's."""
    has_orders = bool(parsed.order_lines())
    mail.text_digest = loops.text_digest(parsed, who, numbers_matter=True)
    mail.command_digest = loops.command_digest(parsed, who)
    earlier = inbox.of_the_day(tx, mail, inbox.STRANGER, inbox.UNSEATED, inbox.WRONG_PASSWORD)
    answered = sum(one.answers > 0 and not one.changed for one in earlier)
    most = UNPROVEN_ANSWERS_A_DAY + (SPARE_ANSWERS if has_orders else 0)
    return min(most - answered, loops.answers_left(mail, earlier))


def _tell(tx: Transaction, message: IncomingMail, who: Identity, heading: str, *lead: str) -> None:
    notice = OutgoingMail(
        kind="receipt", heading=heading, lead=lead, in_reply_to=message.message_id
    )
    if seat := who.proven_seat:
        game = LoadedGame(tx, seat.game_id)
        urgent = msgspec.structs.replace(notice, needs_answer=True)
        mail_queue.to_holder(game, tx.db.get_one(Seat, seat.id), urgent)
    elif ADDRESS.fullmatch(message.sender):
        mail_queue.to_address(tx, message.sender, notice)


def _first_password(tx: Transaction, who: Identity, parsed: types.Parsed) -> bool:
    """Let an unproven mail ask for a password, which a token in the subject may need beside it."""
    wanted = [c.password for c in parsed.of(types.SetPassword)]
    if who.seat is None or who.doubt != identity.UNPROVEN or not wanted:
        return False
    game = LoadedGame(tx, who.seat.game_id)
    player = tx.db.get_one(Player, who.seat.player_id)
    try:
        accounts.ask_password(tx, player, who.seat, wanted[0], game.row.name)
    except Declined as no:
        mail_queue.to_address(
            tx, player.address, OutgoingMail(kind="receipt", heading="Receipt", lead=(str(no),))
        )
    return True


def _playing_seats(tx: Transaction, message: IncomingMail) -> list[Seat]:
    player = accounts.find(tx, message.sender)
    held = lobby.seats_of(tx, player) if player else ()
    return [seat for game, seat in held if game.status == "playing" and not is_gm_seat(seat)]


def _tell_seats(tx: Transaction, message: IncomingMail, seats: list[Seat], why: str) -> None:
    """Refuse orders that name no game of their sender's in each of them, so that phases wait."""
    for seat in seats:
        game = LoadedGame(tx, seat.game_id)
        lead = (why, f"If your orders were for {game.row.name}, send them in reply to this mail.")
        notice = OutgoingMail(
            kind="receipt",
            heading="Your mail did nothing",
            lead=lead,
            in_reply_to=message.message_id,
            personal=True,
            needs_answer=True,
        )
        mail_queue.to_holder(game, tx.db.get_one(Seat, seat.id), notice)


def _refuse(
    tx: Transaction, mail: Inbox, message: IncomingMail, who: Identity, has_orders: bool
) -> None:
    """Tell the sender why a mail did nothing, and the seat's player, so that a forgery is seen."""
    from_player = who.seat is not None and identity.is_player(tx, message, who.seat)
    # A void token may be a former player's, and one notice of guessing is enough.
    quiet = who.doubt == identity.VOID_TOKEN or (
        who.guesses and identity.wrong_guesses(tx, mail, who.guesses)
    )
    if who.seat and (from_player or not quiet):
        game = LoadedGame(tx, who.seat.game_id)
        # It may be a rival's typo.
        named = message.sender and (from_player or not game.row.anonymous)
        lead = [
            f"A mail from {message.sender if named else 'another address'} did nothing. {who.doubt}"
        ]
        if not who.by_password:
            lead.append('If it was not yours, reply "renew token".')
        elif not who.seat.password and who.doubt != identity.LOCKED:
            lead.append('This seat has no password yet. Reply "set password" and a word for one.')
        # With a live token, it is likely the player's own, from another address.
        is_urgent = from_player or (has_orders and not who.by_password)
        notice = OutgoingMail(
            kind="notice", heading="A mail was refused", lead=tuple(lead), needs_answer=is_urgent
        )
        mail_queue.to_holder(game, tx.db.get_one(Seat, who.seat.id), notice)
    if from_player or who.doubt == identity.FORGED:
        return
    if has_orders and who.doubt == identity.NO_MATCH and (seats := _playing_seats(tx, message)):
        _tell_seats(tx, message, seats, who.doubt)
    else:
        hint = 'To write from this address too, send "I am also" and your registered address.'
        hints = [hint, wording.LOST_MAILBOX] if who.doubt == identity.UNKNOWN_SENDER else []
        _tell(tx, message, who, "Your mail did nothing", who.doubt, *hints)


def set_aside(tx: Transaction, mail: Inbox, message: IncomingMail) -> None:
    """Record that a mail raised, and tell its sender. No game is touched: one may be the cause."""
    mail.outcome, mail.account = inbox.FAULT, message.sender
    # It is kept for the host to look into, unless it may hold a password.
    if any(passwords.may_be_in(words.plain(line)) for line in message.all_lines()):
        mail.raw = b""
    faults = inbox.count(tx, mail.account, tx.now - timedelta(hours=1), inbox.FAULT)
    is_persons = message.kind != "bounce" and not _is_automatic(mail, message)
    is_bulk = accounts.find(tx, message.sender) is None and auto_replies.is_no_reply(message.sender)
    if faults <= loops.MOST_ANSWERS and is_persons and not is_bulk:
        why = (
            "The judge met a fault while reading your mail, and none of it was carried out."
            " Please send it again, as plain lines, and tell your GM if this happens twice."
        )
        _tell(tx, _with_reply_address(tx, message), Identity(), "Your mail did nothing", why)

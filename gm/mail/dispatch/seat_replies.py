"""Carries out a mail that acts for a seat, and decides whether it is answered.

No limit stops such a mail. Limits hold back only its answer.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.games.api import Line, Section
from gm.mail.commands import types
from gm.mail.commands.types import Parsed
from gm.mail.dispatch import automatic, loops
from gm.mail.handlers import duplicates, held_press, press_commands, table_commands
from gm.mail.handlers.gm_commands import GmHandler
from gm.mail.handlers.seat_commands import SeatHandler
from gm.mail.identity.identity import Identity
from gm.mail.reading import IncomingMail, Problem
from gm.service.admin import mail_log
from gm.service.admin.mail_log import Reading
from gm.service.clocks import readiness
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import as_json, is_gm_seat
from gm.service.notify import results, turn_mail
from gm.service.play import orders
from gm.service.play.receipts import Answer
from gm.service.queues import inbox
from gm.store.queries import Query
from gm.store.tables import Clock, Inbox, Press

NOTHING_FOUND = 'No order or command was found. Send "help" for the commands.'
SPARE_ANSWERS = 5  # past the hourly limit, for orders that were refused

_LAST_PRESS = Query(
    select(Press.id)
    .where(Press.game_id == bindparam("game"), Press.sender == bindparam("sender"))
    .order_by(col(Press.sent_at).desc(), col(Press.id).desc())
    .limit(1)
)


def handle(
    tx: Transaction, mail: Inbox, message: IncomingMail, who: Identity, parsed: Parsed
) -> str:
    """Carry out a seat's mail, queue its answer if it gets one, and return its outcome."""
    assert who.seat is not None
    handler = (GmHandler if is_gm_seat(who.seat) else SeatHandler)(tx, message, who)
    game, seat, answer = handler.game, handler.seat, handler.answer
    earlier = inbox.of_the_day(tx, mail)
    tried = loops.tried_lines(parsed, game.rules.is_order)
    mail.text_digest = loops.text_digest(parsed, who, orders.kind(game).REPEATS_ACT_AGAIN, tried)
    mail.command_digest = loops.command_digest(parsed, who)
    loops.mark_if_bare_reply(mail, message, parsed, who)
    clock = game.clock_for(seat) if game.started else None
    before, said_before = _standing(handler), _said(clock, handler)
    is_known = loops.is_known_responder(mail, _remembered(tx, mail, inbox.REPEATED))
    is_quick = loops.is_quick_exchange(tx, seat, mail, earlier)

    reviewed = held_press.review(game, seat, who, parsed, answer)
    wanted = _without_responders_text(handler, mail, earlier, reviewed, is_known, is_quick)
    acted = handler.run(wanted)

    if not is_gm_seat(who.seat):
        mail_log.note_reading(mail, who.seat, _reading(parsed, answer))
    said = _said(clock, handler)
    if said == readiness.UNSURE and said_before != said:
        mail.said_before = said_before
    mail.changed = (
        handler.is_gone()
        or _standing(handler) != before
        or said not in (said_before, readiness.UNSURE)
    )
    needless = press_commands.went_well(parsed, answer) and not loops.needs_receipt(
        mail, parsed, earlier, is_quick
    )
    if needless and not seat.untold and not _has_prompt(handler):
        return inbox.ACTED
    if not is_gm_seat(who.seat) and not parsed.of(types.Absence) and not handler.is_gone():
        answer.said += table_commands.absence_hint(game, parsed.chat)
    if not acted and not answer.problems:
        answer.said.append(NOTHING_FOUND)
    if not mail.changed:
        # Orders that are sent again have not failed, whatever else in their mail did.
        has_orders = bool(answer.understood) and automatic.has_plain_order(parsed)
        came_to_nothing = not acted or (bool(answer.problems) and not has_orders)
        if came_to_nothing:
            loops.mark_failed(mail, parsed, who)
        if is_known and came_to_nothing and loops.needs_no_answer(mail, parsed):
            left = 0
        else:
            left = loops.answers_left(mail, earlier)
        if left <= 1:
            answer.said.append(loops.LAST_ANSWER)
            if clock and not automatic.has_plain_order(parsed):
                _give_back_readiness(handler, clock, mail, earlier)
        if left <= 0 and not _has_prompt(handler):
            return inbox.REPEATED
        failures_left = loops.failures_left(mail, earlier) if came_to_nothing else left
        if failures_left <= 1 < left:
            answer.said.append(loops.LAST_FAILURE)
        if failures_left <= 0 and not _has_prompt(handler):
            return inbox.UNANSWERED
    if not _is_within_limit(handler, mail) and not _has_prompt(handler):
        return inbox.UNANSWERED
    handler.reply()
    return inbox.ACTED if acted or answer.problems else inbox.IDLE


def _remembered(tx: Transaction, mail: Inbox, *outcomes: str) -> list[Inbox]:
    return inbox.remembered(tx, mail, tx.now - loops.MEMORY, *outcomes)


def _without_responders_text(
    handler: SeatHandler,
    mail: Inbox,
    earlier: Sequence[Inbox],
    parsed: Parsed,
    is_known: bool,
    is_quick: bool,
) -> Parsed:
    is_suspect = is_known or automatic.reads_as_notice(parsed)
    if not is_suspect and automatic.may_be_signature(parsed):
        is_suspect = loops.repeats_orders(mail, _remembered(handler.tx, mail, *inbox.CARRIED_OUT))
    if is_suspect and not automatic.gives_orders(handler.game, handler.seat, parsed):
        parsed = automatic.without_orders(parsed)
    press = [c for c in parsed.commands if isinstance(c, types.Press) and not c.held]
    if press and loops.withholds_press(mail, earlier, is_known, is_quick):
        others = tuple(command for command in parsed.commands if command not in press)
        problems = (*parsed.problems, Problem("", loops.NOT_RELAYED))
        parsed = replace(parsed, commands=others, problems=problems)
    return parsed


def _said(clock: Clock | None, handler: SeatHandler) -> str:
    return clock.said.get(handler.seat.name, "") if clock else ""


def _standing(handler: SeatHandler) -> str:
    """Serialise what a mail can change, as far as its writer may know of it."""
    loaded, seat = handler.game, handler.seat
    if is_gm_seat(seat):
        game: object = loaded.row.head
    else:
        game = loaded.view(handler.viewer) if loaded.started else None
    held = {line for lines in seat.held for line in lines}
    own = (seat.votes, seat.ahead, sorted(held), seat.ready_when_idle, handler.holder.token_round)
    last_press = _LAST_PRESS.once(loaded.db, game=seat.game_id, sender=seat.name)
    return as_json((game, loaded.row.status, own, last_press))


def _give_back_readiness(
    handler: SeatHandler, clock: Clock, mail: Inbox, earlier: Sequence[Inbox]
) -> None:
    """Undo what a responder's first mails did, when they looked like a slip of the player's."""
    if clock.closed_at or _said(clock, handler) != readiness.UNSURE:
        return
    for one in (mail, *earlier):
        if not loops.is_alike(mail, one):
            return  # that may have been a real slip
        if one.said_before is not None and one.received_at >= clock.opened_at:
            readiness.record(handler.game, clock, handler.seat, one.said_before or None)
            return


def _has_prompt(handler: SeatHandler) -> bool:
    """Return whether the receipt is also the mail that tells the seat to take its turn."""
    game = handler.game
    if handler.is_gone() or not results.receipt_has_report(game, handler.seat):
        return False
    return turn_mail.is_due(game, handler.seat)


def _is_within_limit(handler: SeatHandler, mail: Inbox) -> bool:
    """Whether the hourly limit leaves room for an answer. The last one says that it is."""
    tx, limit = handler.tx, handler.tx.settings.mails_per_hour
    since = mail.received_at - timedelta(hours=1)
    with tx.db.no_autoflush:  # this mail has no outcome yet, and is written once it has
        answered = inbox.count(tx, mail.account, since, inbox.ACTED, inbox.IDLE)
    if answered >= limit:
        handler.answer.warnings.append(
            f"You have sent more than {limit} mails in an hour. Your orders are still filed,"
            " but until you slow down most of your mails get no receipt."
        )
    return answered <= limit + (SPARE_ANSWERS if handler.answer.refused else 0)


def _reading(parsed: Parsed, answer: Answer) -> Reading:
    undone = answer.problems
    if answer.personal:
        undone = [line for line in undone if line in answer.refused or line.text in parsed.typed]
    sections = (
        Section("What it said", tuple(map(Line, parsed.typed))),
        Section("Not done", tuple(undone)),
        Section(duplicates.UNDERSTOOD, tuple(answer.understood)),
        Section("Passed over as chat", tuple(map(Line, answer.passed_over))),
        Section("Warnings", tuple(map(Line, answer.warnings))),
    )
    return Reading(tuple(part for part in sections if part.lines), trouble=bool(undone))

"""Reads each game's mail in order of arrival. It is marked read in the commit that applies it."""

import logging
from collections.abc import Callable
from itertools import count, islice

from gm.games import registry
from gm.mail.commands import types
from gm.mail.dispatch import handle_mail, known_text
from gm.mail.handlers import press_commands
from gm.mail.identity import identity
from gm.mail.identity.identity import Identity
from gm.mail.inbound import polling, routing
from gm.mail.parser.parse_mail import parse_for, parse_unseated
from gm.mail.reading import IncomingMail, read
from gm.service.core.context import AppContext, Transaction, retrying_conflicts
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.play import phases
from gm.service.queues import inbox
from gm.store.database import is_outage
from gm.store.tables import Game, Inbox, Seat

log = logging.getLogger(__name__)


def drain(context: AppContext, game_id: int | None = None, most: int | None = None) -> None:
    """Apply all mail that came before the call, or all of one game's."""
    began = context.now()
    for _ in islice(count(), most):
        with context.reading() as tx:
            mail = inbox.next_unread(tx, game_id)
        if mail is None or mail.received_at > began:
            return
        _process(context, mail, wait=True)


def read_waiting_mail(context: AppContext) -> None:
    """Poll the mailbox, if there is one, and apply all mail: what came first counts first."""
    if context.settings.imap_url:
        polling.poll(context, wait=True)
    drain(context)


def process_available(context: AppContext, stopping: Callable[[], bool]) -> None:
    """Apply unread mail as a worker, leaving alone the games whose mail another is reading."""
    while not stopping():
        with context.reading() as tx:
            mails = inbox.readable(tx)
        if not any(_process(context, mail, wait=False) for mail in mails):
            return


def _process(context: AppContext, waiting: inbox.Waiting, wait: bool) -> bool:
    with context.job_lock(f"inbox {waiting.for_game}", wait) as mine:
        if not mine:
            return False
        with context.reading() as tx:
            mail = tx.db.get_one(Inbox, waiting.id)
        if mail.read_at is None:
            for game_id in _games_of(context, mail):
                phases.catch_up(context, game_id)
            _apply(context, mail)
        return True


def _games_of(context: AppContext, mail: Inbox) -> list[int]:
    """Return the games to catch up first: not all that are due, as those may wait for this mail."""
    if mail.for_game is not None:
        return [] if mail.for_game == inbox.NO_GAME else [mail.for_game]
    keys = routing.keys_in(mail.raw)
    with context.reading() as tx:
        return routing.games_named(tx, keys, mail.recipient)


def _apply(context: AppContext, mail: Inbox) -> None:
    message = read(mail.raw)

    def apply() -> None:
        # Parsing and password hashing are slow, so they come before the lock.
        with context.reading() as tx:
            who, new, parsed = _identify_and_parse(tx, mail, message)
        with context.writing() as tx:
            if claimed := inbox.claim(tx, mail.id):
                handle_mail.handle(tx, claimed, new, _recheck_seat(tx, who), parsed)

    try:
        retrying_conflicts(apply)
    except Exception as error:
        if is_outage(error):
            raise  # the mail stays unread, and the sweep comes back
        log.exception("Mail %s raised, and is set aside", mail.id)
        with context.writing() as tx:
            if claimed := inbox.claim(tx, mail.id):
                handle_mail.set_aside(tx, claimed, message)


def _recheck_seat(tx: Transaction, who: Identity) -> Identity:
    """Check that the seat has not changed hands, on the site, since the mail was tied to it."""
    if (then := who.proven_seat) is None:
        return who
    LoadedGame(tx, then.game_id)  # takes its lock, and then reads its seats
    now = tx.db.get_one(Seat, then.id)
    same = (now.player_id, now.token_round) == (then.player_id, then.token_round)
    return who if same else Identity(now, identity.VOID_TOKEN)


def _identify_and_parse(
    tx: Transaction, mail: Inbox, message: IncomingMail
) -> tuple[Identity, IncomingMail, types.Parsed]:
    token = identity.by_token(tx, mail, message)
    message = _read_for(tx, mail, message, token)
    parsed = _parse(tx, message, token)
    sign_on = next(iter(parsed.of(types.SignOn)), None)
    if sign_on is None:
        return token, message, parsed
    who = identity.by_password(tx, mail, message, token, sign_on)
    if who.doubt == identity.NO_MATCH and identity.names_offered_seat(tx, sign_on):
        # As in njudge, signing on to a seat that is on offer asks for it.
        claim = types.TakeOver(sign_on.game, sign_on.seat, password=sign_on.password)
        rest = [c for c in parsed.commands if not isinstance(c, types.SignOn)]
        return Identity(), message, types.Parsed((claim, *rest), parsed.problems, parsed.chat)
    if who == token or who.doubt:
        return who, message, parsed
    message = _read_for(tx, mail, message, who)
    return who, message, _parse(tx, message, who)


def _read_for(tx: Transaction, mail: Inbox, message: IncomingMail, who: Identity) -> IncomingMail:
    """Read a seat's mail again, knowing what it may quote."""
    if who.proven_seat is None or message.kind != "message":
        return message
    return read(mail.raw, known_text.for_reply(tx, who.proven_seat, message, who.code))


def _parse(tx: Transaction, message: IncomingMail, who: Identity) -> types.Parsed:
    if who.seat is None:
        return parse_unseated(tx, message)
    game = tx.db.get_one(Game, who.seat.game_id)
    rules = registry.load_for(game.ruleset, game.options)
    answering = press_commands.reply_goes_to(tx, who)
    return parse_for([rules], message, answering, for_gm=is_gm_seat(who.seat))

"""Reads the inbox in order of arrival. Each mail is marked read in the commit that applies it."""

import logging
from threading import Lock

from sqlalchemy.exc import OperationalError

from gm.games import registry
from gm.mail import identity, replies
from gm.mail.commands import kinds
from gm.mail.commands.parse import Parsed
from gm.mail.identity import Identity
from gm.mail.parsing import parse_for
from gm.mail.reading import Letter, read
from gm.service import inbox, phases, press
from gm.service.judge import Desk, Judge
from gm.store.tables import Game, Inbox, Press

log = logging.getLogger(__name__)

# Only saves work: readers in other processes are kept in order by the database.
_reading = Lock()


def drain(judge: Judge, wait: bool = True) -> None:
    """With `wait`, returns only once all mail that came before the call has been applied."""
    if not _reading.acquire(blocking=wait):
        return
    try:
        began = judge.now()
        while mail := _next(judge):
            if wait and mail.received_at > began:
                return
            phases.catch_up(judge)
            _sort(judge, mail)
    finally:
        _reading.release()


def _next(judge: Judge) -> Inbox | None:
    with judge.reading() as desk:
        return inbox.next_unread(desk)


def _sort(judge: Judge, mail: Inbox) -> None:
    letter = read(mail.raw)
    try:
        # Parsing and password hashing are slow, so they come before the lock.
        with judge.reading() as desk:
            who, parsed = _understand(desk, mail, letter)
        with judge.writing() as desk:
            if claimed := inbox.claim(desk, mail.id):
                replies.handle(desk, claimed, letter, who, parsed)
    except OperationalError:
        raise  # the database's trouble: the mail stays unread, and the sweep comes back
    except Exception:
        log.exception("Mail %s raised, and is set aside", mail.id)
        with judge.writing() as desk:
            if claimed := inbox.claim(desk, mail.id):
                replies.set_aside(desk, claimed, letter)


def _understand(desk: Desk, mail: Inbox, letter: Letter) -> tuple[Identity, Parsed]:
    token = identity.by_token(desk, mail, letter)
    parsed = _parse(desk, letter, token)
    sign_on = next((c for c in parsed.commands if isinstance(c, kinds.SignOn)), None)
    if sign_on is None:
        return token, parsed
    who = identity.by_password(desk, mail, letter, token, sign_on)
    if who.doubt == identity.NO_MATCH and identity.names_offered_seat(desk, sign_on):
        # As in njudge, signing on to a seat that is on offer asks for it.
        claim = kinds.TakeOver(sign_on.game, sign_on.seat, password=sign_on.password)
        rest = [c for c in parsed.commands if not isinstance(c, kinds.SignOn)]
        return Identity(), Parsed((claim, *rest), parsed.problems, parsed.chat)
    return who, parsed if who == token or who.doubt else _parse(desk, letter, who)


def _parse(desk: Desk, letter: Letter, who: Identity) -> Parsed:
    names = [desk.db.get_one(Game, who.seat.game_id).ruleset] if who.seat else registry.names()
    answering = None
    if who.press_id:
        answered = desk.db.get_one(Press, who.press_id)
        answering = press.UNSIGNED if answered.grey else answered.sender
    return parse_for(names, letter, answering)

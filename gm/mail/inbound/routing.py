"""Finds which game a mail may act on. Only that game's deadline waits for it to be read."""

import logging
import re
from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.games.replay import sha256
from gm.mail.commands import types, words
from gm.mail.identity import tokens
from gm.mail.parser import parse_mail
from gm.mail.reading import read
from gm.service.accounts import accounts
from gm.service.core.context import Transaction
from gm.service.queues import inbox
from gm.store.queries import Query
from gm.store.tables import Game, Inbox, ReplyToken, Seat

log = logging.getLogger(__name__)

MOST_CODES = 10
MOST_FOR_ANY_GAME = 5  # unread, with one code

# Text with neither word names no game and spends no code, so it need not be parsed.
_WORTH_PARSING = re.compile(r"sign|confirm", re.IGNORECASE)
_GAME_OF_TOKEN = Query(
    select(Seat.game_id).join(ReplyToken).where(ReplyToken.code == bindparam("code"))
)


@dataclass(frozen=True)
class RoutingKeys:
    """The parts of a mail that tie it to a game."""

    recipients: tuple[str, ...] = ()
    subject_code: str = ""
    signs_on_to: tuple[str, ...] = ()
    confirms: tuple[str, ...] = ()
    unreadable: bool = False


def keys_in(raw: bytes) -> RoutingKeys:
    """Extract a mail's routing keys. Never raises, since it must be stored whatever it holds."""
    try:
        message = read(raw)
        worth_it = any(_WORTH_PARSING.search(words.plain(line)) for line in message.all_lines())
        commands = parse_mail.any_reading(message) if worth_it else ()
        games = tuple(c.game for c in commands if isinstance(c, types.SignOn))[:1]
        games = games or parse_mail.signs_on_to(message)
    except Exception:
        log.exception("A mail raised as it came in")
        return RoutingKeys(unreadable=True)
    return RoutingKeys(
        message.recipients,
        tokens.in_subject(message.subject),
        games,
        tuple(c.code for c in commands if isinstance(c, types.Confirm))[:MOST_CODES],
    )


def assign(tx: Transaction, mail: Inbox, keys: RoutingKeys) -> None:
    """Set the game that a mail is for. A confirmation can give a seat, so it is for any game."""
    code, games = _code(tx, keys, mail.recipient), games_named(tx, keys, mail.recipient)
    pending = [one for one in (code, *keys.confirms) if one and accounts.is_pending(tx, one)]
    mail.for_game = games[-1] if games else inbox.NO_GAME
    if pending or len(games) > 1 or keys.unreadable:
        # Anyone can get a code, and must not be able to hold up every game with it.
        account = f"code {sha256([*pending, code][0].lower())}"
        if not inbox.has_so_many_unread(tx, account, MOST_FOR_ANY_GAME):
            mail.for_game, mail.account = None, account


def games_named(tx: Transaction, keys: RoutingKeys, recipient: str) -> list[int]:
    """Return the games in which a mail can give orders: its token's, then its SIGNON's."""
    code, games = _code(tx, keys, recipient), list[int]()
    if code:
        games += _GAME_OF_TOKEN.all(tx.db, code=code)
    if keys.signs_on_to:
        games += tx.db.exec(select(Game.id).where(col(Game.slug).in_(keys.signs_on_to)))
    return list(dict.fromkeys(games))


def _code(tx: Transaction, keys: RoutingKeys, recipient: str) -> str:
    return tokens.in_addresses(tx.settings, [recipient, *keys.recipients]) or keys.subject_code

"""Decides which mail in a polled mailbox is the judge's. The rest is the host's own."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import bindparam
from sqlmodel import select

from gm.mail.commands import table, types
from gm.mail.commands.entry import Permission
from gm.mail.dispatch import returned_mail
from gm.mail.identity import tokens
from gm.mail.parser.parse_mail import parse_unseated
from gm.mail.reading import IncomingMail, read
from gm.mail.reading.mime.parts import headers_of
from gm.service.accounts import accounts
from gm.service.core import access, addresses
from gm.service.core.context import Transaction
from gm.service.core.settings import Settings
from gm.service.lobby import lobby
from gm.store.queries import Query
from gm.store.tables import Game, Outbox, ReplyToken

# The last four name a recipient who was only in Bcc.
_RECIPIENTS = ("to", "cc", "delivered-to", "x-original-to", "x-delivered-to", "envelope-to")
_SENT = Query(select(Outbox.id).where(Outbox.message_id == bindparam("message_id")))


class Claim(Enum):
    """Why a mail may be the judge's."""

    TOKEN = auto()  # it carries a code that this judge gave out
    ADDRESS = auto()  # it went to an address that is the judge's alone
    UNSURE = auto()  # it went to an address that the host uses too, so its text must show


@dataclass(frozen=True)
class Addressed:
    claim: Claim
    recipient: str


def recipients(headers: bytes) -> list[str]:
    return headers_of(headers).addresses(*_RECIPIENTS)


def by_headers(tx: Transaction, headers: bytes) -> Addressed | None:
    """Return how a mail is addressed to the judge, or None if its text is not to be fetched."""
    settings, named = tx.settings, recipients(headers)
    ours = [address for address in named if tokens.is_for_judge(settings, address)]
    base = tokens.mailbox_address(settings)
    if not ours and not any(addresses.same_account(base, address) for address in named):
        return None
    message = read(headers)
    if we_sent(tx, message.message_id):
        return None
    for address in ours:
        if _gave_out(tx, tokens.in_addresses(settings, [address])):
            return Addressed(Claim.TOKEN, address)
    # Gmail puts the mailbox's own address in place of a sub-address, so bounces come back there.
    if _gave_out(tx, tokens.in_subject(message.subject)):
        return Addressed(Claim.TOKEN, settings.address)
    if ours and not settings.is_personal:
        return Addressed(Claim.ADDRESS, ours[0])
    if _names_bare_address(settings, ours) or message.kind == "bounce" or _is_report(headers):
        return Addressed(Claim.UNSURE, settings.address)
    return None


def by_text(tx: Transaction, raw: bytes) -> bool:
    """Whether a mail to an address that the host uses too is plainly meant for the judge."""
    message = read(raw)
    if message.bounce:
        return returned_mail.find(tx, message) is not None
    if message.kind != "message" or not _names_bare_address(tx.settings, recipients(raw)):
        return False
    parsed = parse_unseated(tx, message)
    player = accounts.find(tx, message.sender)
    if parsed.of(types.SignOn) or any(_gave_out(tx, c.code) for c in parsed.of(types.Confirm)):
        return True
    # Without a token such orders are not filed, but their sender has to be told so.
    if player and lobby.seats_of(tx, player) and parsed.order_lines():
        return True
    asks = any(table.permission(command) is Permission.ANYONE for command in parsed.commands)
    named = tx.db.exec(select(Game).where(Game.slug == _subject(message))).first()
    codes = [command.code for command in parsed.of(types.Join)]
    # A bare "help" could be from the host's father, so the subject has to agree.
    names_game = named is not None and access.is_open(tx, named, player, codes)
    return asks and (names_game or _subject(message) in ("fogpost", "judge"))


def _names_bare_address(settings: Settings, named: list[str]) -> bool:
    return addresses.undotted(settings.address) in map(addresses.undotted, named)


def _subject(message: IncomingMail) -> str:
    return message.subject.lower().strip("[] ")


def _is_report(headers: bytes) -> bool:
    return re.search(rb"(?im)^content-type:\s*multipart/report", headers) is not None


def we_sent(tx: Transaction, message_id: str) -> bool:
    return bool(message_id and _SENT.all(tx.db, message_id=message_id))


def _gave_out(tx: Transaction, code: str) -> bool:
    return bool(code) and bool(tx.db.get(ReplyToken, code) or accounts.pending(tx, code))

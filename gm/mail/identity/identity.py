"""Which seat a mail may act for. A forwarded mail or a forged From alone never hands one over."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.games.api import GM
from gm.mail.commands.types import SignOn
from gm.mail.identity import dmarc, tokens
from gm.mail.reading import IncomingMail
from gm.service.accounts import accounts
from gm.service.core import access
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, matching_seats
from gm.service.queues import inbox, mail_queue
from gm.service.running import seating
from gm.store.queries import Query
from gm.store.tables import Clock, Game, Inbox, Outbox, Player, ReplyToken, Seat

MOST_WRONG_PASSWORDS = 10  # for one seat in an hour

FORGED = "It failed the DMARC check, so it may not come from the address that it shows."
UNKNOWN_SENDER = "It came from an address that is not registered for this seat."
VOID_TOKEN = (
    "It answered a mail whose token is void: it was renewed, or the seat has changed hands."
)
UNPROVEN = (
    "Its reply token is in the subject, and nothing proves who sent it."
    ' Add a SIGNON line with your password. If you have none, send "set password" and one.'
)
NO_MATCH = "The game, the power or the password in its SIGNON line is wrong."
LOCKED = "That seat has had too many wrong passwords. Reply to a game mail, or wait an hour."

# The game and the player come along, since whoever reads the mail asks for them next.
_BY_TOKEN = Query(
    select(ReplyToken, Seat, Game, Player)
    .select_from(ReplyToken)
    .join(Seat)
    .join(Game)
    .outerjoin(Player)
    .where(ReplyToken.code == bindparam("code"), access.LIVE)
)


@dataclass(frozen=True)
class Identity:
    """`seat` is whom the mail claims to be; it acts for that seat only if there is no `doubt`."""

    seat: Seat | None = None
    doubt: str = ""
    clock_id: int | None = None  # the prompt that its writer had in front of them
    press_id: int | None = None
    code: str = ""  # what stood where a token goes; it may be a confirmation code
    by_password: bool = False
    guesses: str = ""  # the account that its wrong password counts toward

    @property
    def proven_seat(self) -> Seat | None:
        return None if self.doubt else self.seat


def by_token(tx: Transaction, mail: Inbox, message: IncomingMail) -> Identity:
    addressed = tokens.in_addresses(tx.settings, [mail.recipient, *message.recipients])
    code = addressed or tokens.in_subject(message.subject)
    found = _BY_TOKEN.once(tx.db, code=code)
    verdict = dmarc.verdict(tx.settings.mail_server_id, message, mail.raw)
    if not found:
        return Identity(code=code, doubt=FORGED if verdict is dmarc.Verdict.REJECT else "")
    token, seat, _, _ = found[0]
    if verdict is dmarc.Verdict.REJECT:
        doubt = FORGED
    elif token.round != seat.token_round:
        doubt = VOID_TOKEN
    elif not is_player(tx, message, seat):
        doubt = UNKNOWN_SENDER
    else:
        doubt = "" if addressed or verdict is dmarc.Verdict.PASS else UNPROVEN
    return Identity(seat, doubt, token.clock_id, token.press_id, code)


def is_player(tx: Transaction, message: IncomingMail, seat: Seat) -> bool:
    player = tx.db.get(Player, seat.player_id) if seat.player_id else None
    return player is not None and accounts.has_address(tx, player, message.sender)


def _guess_account(
    tx: Transaction, mail: Inbox, message: IncomingMail, seat: Seat, has_token: bool
) -> str:
    """Name the tally for a wrong password by what its mail proves, so others lock nobody out."""
    if has_token:
        proof = "token"
    elif not is_player(tx, message, seat):
        proof = "none"
    elif dmarc.verdict(tx.settings.mail_server_id, message, mail.raw) is dmarc.Verdict.PASS:
        proof = "dmarc"
    else:
        proof = "from"
    return f"password {seat.id} {proof}"


def wrong_guesses(tx: Transaction, mail: Inbox, account: str) -> int:
    return inbox.count(tx, account, mail.received_at - timedelta(hours=1), inbox.WRONG_PASSWORD)


def by_password(
    tx: Transaction, mail: Inbox, message: IncomingMail, token: Identity, on: SignOn
) -> Identity:
    if token.doubt == FORGED:
        return token
    try:
        game = access.live(tx, on.game)
    except Declined:
        return Identity(doubt=NO_MATCH)
    named = [game.seats[name] for name in matching_seats(on.seat, (s.name for s in game.players()))]
    if on.seat == GM:  # a second GM signs on from a registered address
        named = [game.gm_seat(accounts.find(tx, message.sender)) or game.seats[GM]]
    if len(named) != 1:
        return Identity(doubt=NO_MATCH)
    seat = named[0]
    same_seat = token.seat is not None and token.seat.id == seat.id
    if same_seat and not token.doubt:
        return token  # a veteran signs on from habit, perhaps with no password set
    has_token = same_seat and token.doubt != VOID_TOKEN
    guesses = _guess_account(tx, mail, message, seat, has_token)
    if wrong_guesses(tx, mail, guesses) >= MOST_WRONG_PASSWORDS:
        if has_token or is_player(tx, message, seat):
            return Identity(seat, LOCKED, by_password=True)
        return Identity(doubt=LOCKED if access.is_open(tx, game.row, None) else NO_MATCH)
    if not accounts.knows_password(seat, on.password):
        return Identity(seat, NO_MATCH, by_password=True, guesses=guesses)
    if same_seat:
        return Identity(seat, "", token.clock_id, token.press_id, token.code, by_password=True)
    return _answering(game, seat, mail, message)


def names_offered_seat(tx: Transaction, on: SignOn) -> bool:
    try:
        offered = seating.on_offer(access.game(tx, on.game, None))
    except Declined:
        return False
    return bool(matching_seats(on.seat, (seat.name for seat in offered)))


def _answering(game: LoadedGame, seat: Seat, mail: Inbox, message: IncomingMail) -> Identity:
    """Find what a signed-on mail answers: its In-Reply-To, or the prompt open when it came."""
    for message_id in message.references[:1]:
        ours = select(Outbox.post).where(Outbox.seat_id == seat.id, Outbox.message_id == message_id)
        if stored := game.db.exec(ours).first():
            token = game.db.get(ReplyToken, mail_queue.decode(stored).token)
            if token:
                return Identity(
                    seat, "", token.clock_id, token.press_id, token.code, by_password=True
                )
    before = game.all_clocks(col(Clock.opened_at) <= mail.received_at)
    # A turn goes on after a prompt that interrupted it has closed.
    before = [c for c in before if not c.closed_at or c.closed_at > mail.received_at] or before
    return Identity(seat, "", before[-1].id if before else None, by_password=True)

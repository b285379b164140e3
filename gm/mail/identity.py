"""Which seat a mail may act for. A forwarded mail or a forged From alone never hands one over."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from sqlmodel import col, select

from gm.games.api import GM
from gm.mail import tokens
from gm.mail.commands.kinds import SignOn
from gm.mail.reading import Letter
from gm.service import accounts, inbox, posts, seating
from gm.service.judge import Declined, Desk
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Inbox, Outbox, ReplyToken, Seat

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
LOCKED = "That seat has had too many wrong passwords. Wait an hour, or reply to a game mail."


@dataclass(frozen=True)
class Identity:
    """`seat` is whom the mail claims to be; it acts for that seat only if there is no `doubt`."""

    seat: Seat | None = None
    doubt: str = ""
    clock_id: int | None = None  # the prompt that its writer had in front of them
    press_id: int | None = None
    code: str = ""  # what stood where a token goes; it may be a confirmation code
    by_password: bool = False

    @property
    def proven_seat(self) -> Seat | None:
        return None if self.doubt else self.seat


def dmarc(desk: Desk, letter: Letter) -> str:
    """The verdict of the host's own mail server. A sender can forge any header below its one."""
    server = desk.settings.mail_server_id.lower()
    topmost = True
    for header in letter.authentication:
        # Comments and quoted strings repeat what the sender wrote.
        plain = re.sub(r'"(?:\\.|[^"\\])*"|\((?:\\.|[^()\\])*\)', " ", header.lower()[:10_000])
        name, *results = (part.strip() for part in plain.split(";"))
        if server and not fnmatchcase("".join(name.split()[:1]), server):
            continue
        found = (re.match(r"dmarc\s*=\s*(\w+)", result) for result in (name, *results))
        verdicts = {match[1] for match in found if match}
        # Nobody gains by forging a failure, so that counts even from a server that is not named.
        if "fail" in verdicts:
            return "fail"
        if verdicts or not server:
            return "pass" if server and topmost and verdicts == {"pass"} else ""
        topmost = False  # Fastmail spreads its results over several headers
    return ""


def by_token(desk: Desk, mail: Inbox, letter: Letter) -> Identity:
    addressed = tokens.in_addresses(desk.settings, [mail.recipient, *letter.recipients])
    code = addressed or tokens.in_subject(letter.subject)
    token = desk.db.get(ReplyToken, code)
    verdict = dmarc(desk, letter)
    if token is None:
        return Identity(code=code, doubt=FORGED if verdict == "fail" else "")
    seat = desk.db.get_one(Seat, token.seat_id)
    if verdict == "fail":
        doubt = FORGED
    elif token.round != seat.token_round:
        doubt = VOID_TOKEN
    elif not is_player(desk, letter, seat):
        doubt = UNKNOWN_SENDER
    else:
        doubt = "" if addressed or verdict == "pass" else UNPROVEN
    return Identity(seat, doubt, token.clock_id, token.press_id, code)


def is_player(desk: Desk, letter: Letter, seat: Seat) -> bool:
    sender = accounts.find(desk, letter.sender)
    return sender is not None and sender.id == seat.player_id


def guess_account(desk: Desk, letter: Letter, seat: Seat) -> str:
    """Strangers' guesses are counted apart, so that they cannot lock the player out."""
    return f"password {seat.id}{' own' * is_player(desk, letter, seat)}"


def wrong_guesses(desk: Desk, mail: Inbox, letter: Letter, seat: Seat) -> int:
    return inbox.in_the_hour(
        desk, mail.received_at, guess_account(desk, letter, seat), inbox.WRONG_PASSWORD
    )


def by_password(desk: Desk, mail: Inbox, letter: Letter, token: Identity, on: SignOn) -> Identity:
    if token.doubt == FORGED:
        return token
    try:
        sitting = Sitting.named(desk, on.game)
    except Declined:
        return Identity(doubt=NO_MATCH)
    named = [s for s in sitting.players() if s.name.lower().startswith(on.seat.lower())]
    if on.seat == GM:  # a second GM signs on from a registered address
        named = [sitting.gm_seat(accounts.find(desk, letter.sender)) or sitting.seats[GM]]
    if len(named) != 1:
        return Identity(doubt=NO_MATCH)
    seat = named[0]
    same_seat = token.seat is not None and token.seat.id == seat.id
    if same_seat and not token.doubt:
        return token  # a veteran signs on from habit, perhaps with no password set
    if wrong_guesses(desk, mail, letter, seat) >= MOST_WRONG_PASSWORDS:
        return Identity(doubt=LOCKED)
    if not accounts.knows_password(seat, on.password):
        return Identity(seat, NO_MATCH, by_password=True)
    if same_seat:
        return Identity(seat, "", token.clock_id, token.press_id, token.code, by_password=True)
    clock_id, code = _answered(sitting, seat, mail, letter)
    return Identity(seat, "", clock_id, code=code, by_password=True)


def names_offered_seat(desk: Desk, on: SignOn) -> bool:
    try:
        offered = seating.on_offer(Sitting.named(desk, on.game))
    except Declined:
        return False
    return any(seat.name.lower().startswith(on.seat.lower()) for seat in offered)


def _answered(sitting: Sitting, seat: Seat, mail: Inbox, letter: Letter) -> tuple[int | None, str]:
    """The prompt and token of the mail that it answers, or else the prompt open when it came."""
    for message_id in letter.references[:1]:
        ours = select(Outbox.post).where(Outbox.seat_id == seat.id, Outbox.message_id == message_id)
        if post := sitting.db.exec(ours).first():
            token = sitting.db.get(ReplyToken, posts.thawed(post).token)
            if token:
                return token.clock_id, token.code
    before = sitting.clocks_ever(col(Clock.opened_at) <= mail.received_at)
    # A turn goes on after a prompt that interrupted it has closed.
    before = [c for c in before if not c.closed_at or c.closed_at > mail.received_at] or before
    return before[-1].id if before else None, ""

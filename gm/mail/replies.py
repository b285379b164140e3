"""Whether a mail is acted on and answered, and to whom the answer goes."""

from gm.games.api import Line, Section
from gm.mail import identity, repeats, tokens
from gm.mail.commands import passwords
from gm.mail.commands.kinds import Parsed, SetPassword
from gm.mail.commands.words import plain
from gm.mail.errands import Errands
from gm.mail.gm_errands import GmErrands
from gm.mail.identity import Identity
from gm.mail.reading import Letter
from gm.mail.seat_errands import SeatErrands
from gm.service import accounts, correspondence, inbox, outbox, posts
from gm.service.correspondence import Reading
from gm.service.judge import Declined, Desk
from gm.service.posts import Post
from gm.service.receipts import Answer
from gm.service.settings import ADDRESS
from gm.service.sitting import Sitting, is_gms
from gm.store.tables import Inbox, Player, Seat

# A From can be forged, so answers to mail that proves nothing are few.
STRANGER_MAILS_PER_HOUR = 20
ALL_STRANGERS_PER_HOUR = 200
# Two robots must not write to each other for ever.
MOST_IDLE_ANSWERS = 5
NOT_READ = "It was over the hourly limit, or came with no sender to answer."


def handle(desk: Desk, mail: Inbox, letter: Letter, who: Identity, parsed: Parsed) -> None:
    mail.account = f"seat {who.proven_seat.id}" if who.proven_seat else letter.sender
    mail.outcome = _outcome(desk, mail, letter, who, parsed)
    if who.seat and not is_gms(who.seat) and not mail.reading and letter.kind == "message":
        why = Section("Why it was not read", (Line(who.doubt or NOT_READ),))
        correspondence.note_reading(mail, who.seat, Reading((why,), trouble=True))
    if mail.outcome == inbox.WRONG_PASSWORD and who.seat:
        mail.account = identity.guess_account(desk, letter, who.seat)
    # A player's own mail is kept as evidence of what was ordered, but never a password.
    secret = any(getattr(command, "password", "") for command in parsed.commands)
    if secret or not who.proven_seat or mail.outcome == inbox.IGNORED:
        mail.raw = b""


def _reading(parsed: Parsed, answer: Answer) -> Reading:
    undone = answer.problems
    if answer.personal:
        undone = [line for line in undone if line in answer.refused or line.text in parsed.typed]
    sections = (
        Section("What it said", tuple(map(Line, parsed.typed))),
        Section("Not done", tuple(undone)),
        Section(repeats.UNDERSTOOD, tuple(answer.understood)),
        Section("Passed over as chat", tuple(map(Line, answer.passed_over))),
        Section("Warnings", tuple(map(Line, answer.warnings))),
    )
    return Reading(tuple(part for part in sections if part.lines), trouble=bool(undone))


def _answerable(desk: Desk, mail: Inbox, letter: Letter) -> bool:
    robot = letter.kind in ("auto-reply", "bounce") or mail.envelope_from == ""
    own = tokens.is_for_judge(desk.settings, letter.sender)
    return not robot and not own


def _too_many_strangers(desk: Desk, mail: Inbox) -> bool:
    strangers = inbox.in_the_hour(desk, mail.received_at, outcome=inbox.STRANGER)
    return strangers >= ALL_STRANGERS_PER_HOUR


def _outcome(desk: Desk, mail: Inbox, letter: Letter, who: Identity, parsed: Parsed) -> str:
    if letter.bounce and letter.bounce.permanent:
        outbox.bounced(desk, letter.bounce.message_id, "it came back as undeliverable.")
    if not _answerable(desk, mail, letter):
        return inbox.IGNORED
    seated = who.proven_seat is not None
    limit = desk.settings.mails_per_hour if seated else STRANGER_MAILS_PER_HOUR
    earlier = inbox.in_the_hour(desk, mail.received_at, mail.account or "nobody")
    known = who.seat is not None or accounts.find(desk, letter.sender) is not None
    if earlier > limit or (not known and _too_many_strangers(desk, mail)):
        return inbox.IGNORED
    if earlier == limit:
        why = (
            f"You have sent more than {limit} mails in an hour, so this one did nothing."
            " Until you have paused for an hour, more will not be read or answered."
        )
        _tell(desk, letter, who, "Too many mails", why)
        return inbox.IGNORED
    if who.doubt:
        return _first_password(desk, who, parsed) or _refuse(desk, mail, letter, who)
    kind = Errands if who.seat is None else GmErrands if is_gms(who.seat) else SeatErrands
    errands = kind(desk, letter, who)
    acted = errands.run(parsed)
    if who.seat and not is_gms(who.seat):
        correspondence.note_reading(mail, who.seat, _reading(parsed, errands.answer))
    if acted or parsed.problems:
        errands.reply()
        return inbox.ACTED if seated else inbox.STRANGER
    run = inbox.idle_run(desk, mail.account, MOST_IDLE_ANSWERS)
    errands.answer.said.append('No order or command was found. Send "help" for the commands.')
    if run == MOST_IDLE_ANSWERS - 1:
        errands.answer.said.append("More mails without one will not be answered today.")
    if run < MOST_IDLE_ANSWERS:
        errands.reply()
    return inbox.IDLE


def _tell(desk: Desk, letter: Letter, who: Identity, heading: str, *lead: str) -> None:
    post = Post(kind="receipt", heading=heading, lead=lead, in_reply_to=letter.message_id)
    if seat := who.proven_seat:
        sitting = Sitting(desk, seat.game_id)
        posts.to_holder(sitting, desk.db.get_one(Seat, seat.id), post)
    elif ADDRESS.fullmatch(letter.sender):
        posts.to_address(desk, letter.sender, post)


def _first_password(desk: Desk, who: Identity, parsed: Parsed) -> str:
    """A token in the subject may need a password beside it, so it must be able to ask for one."""
    wanted = [c.password for c in parsed.commands if isinstance(c, SetPassword)]
    if who.seat is None or who.doubt != identity.UNPROVEN or not wanted:
        return ""
    sitting = Sitting(desk, who.seat.game_id)
    player = desk.db.get_one(Player, who.seat.player_id)
    try:
        accounts.ask_password(desk, player, who.seat, wanted[0], sitting.game.name)
    except Declined as no:
        posts.to_address(
            desk, player.address, Post(kind="receipt", heading="Receipt", lead=(str(no),))
        )
    return inbox.STRANGER


def _refuse(desk: Desk, mail: Inbox, letter: Letter, who: Identity) -> str:
    """The seat's player is told too, so that a forgery is seen."""
    from_player = who.seat is not None and identity.is_player(desk, letter, who.seat)
    # A void token may be a former player's, and one notice of guessing is enough.
    quiet = who.doubt == identity.VOID_TOKEN or (
        who.seat and who.by_password and identity.wrong_guesses(desk, mail, letter, who.seat)
    )
    if who.seat and (from_player or not quiet):
        sitting = Sitting(desk, who.seat.game_id)
        # It may be a rival's slip of the finger.
        named = letter.sender and (from_player or not sitting.game.anonymous)
        lead = [
            f"A mail from {letter.sender if named else 'another address'} did nothing. {who.doubt}"
        ]
        if not who.by_password:
            lead.append('If it was not yours, reply "renew token".')
        elif not who.seat.password:
            lead.append('This seat has no password yet. Reply "set password" and a word for one.')
        post = Post(kind="notice", heading="A mail was refused", lead=tuple(lead))
        posts.to_holder(sitting, desk.db.get_one(Seat, who.seat.id), post)
    if not from_player and who.doubt != identity.FORGED:
        hint = 'To write from this address too, send "I am also" and your registered address.'
        hints = [hint] * (who.doubt == identity.UNKNOWN_SENDER)
        _tell(desk, letter, who, "Your mail did nothing", who.doubt, *hints)
    return inbox.WRONG_PASSWORD if who.by_password else inbox.STRANGER


def set_aside(desk: Desk, mail: Inbox, letter: Letter) -> None:
    """Touches no game, since a game may be what raised."""
    mail.outcome, mail.account = inbox.FAULT, letter.sender
    # It is kept for the host to look into, unless it may hold a password.
    if any(passwords.may_be_in(plain(line)) for line in letter.all_lines()):
        mail.raw = b""
    few = inbox.in_the_hour(desk, mail.received_at, letter.sender) <= STRANGER_MAILS_PER_HOUR
    if few and _answerable(desk, mail, letter):
        why = (
            "The judge met a fault while reading your mail, and none of it was carried out."
            " Please send it again, as plain lines, and tell your GM if this happens twice."
        )
        _tell(desk, letter, Identity(), "Your mail did nothing", why)

"""Sends the press in a seat's mail, and notes how that player's mails end."""

from itertools import accumulate, takewhile

from gm.games.api import GM
from gm.mail.commands import types
from gm.mail.commands.table import recognise
from gm.mail.commands.types import Parsed
from gm.mail.identity.identity import Identity
from gm.mail.reading import IncomingMail, Place
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.play.receipts import Answer
from gm.service.press import closings, press, unread
from gm.service.press.press_limits import TooMuchPress
from gm.service.queues import mail_queue
from gm.store.tables import Player, Press, ReplyToken, Seat

NOT_ADDRESSED = (
    "This was not sent, and nothing in it was filed: the mail that you answered holds several"
    " conversations. Send it again below PRESS TO and a name, with ENDPRESS after it."
)
MOST_PAST_PRESS = 20_000  # characters in the body of a mail
# "Get lost" and "I propose a draw" are things to say to a rival.
_ALSO_TALK = types.Get | types.Help | types.ProposeDraw | types.SettlePress | types.Refused | None


def reply_goes_to(tx: Transaction, who: Identity) -> str | None:
    """Whom the bare text of a mail is for, if the mail answers press."""
    if not who.press_id:
        return None
    token = tx.db.get(ReplyToken, who.code)
    if token and token.digest:
        return mail_queue.SEVERAL
    answered = tx.db.get_one(Press, who.press_id)
    if token and token.to_group:
        return ", ".join(press.group_of(answered, tx.db.get_one(Seat, token.seat_id).name))
    return press.UNSIGNED if answered.grey else answered.sender


def send(
    game: LoadedGame,
    seat: Seat,
    who: Identity,
    message: IncomingMail,
    command: types.Press,
    answer: Answer,
) -> None:
    if command.held:
        return  # the reader's problem says why
    if command.to == (mail_queue.SEVERAL,):
        _refuse(answer, command, NOT_ADDRESSED)
        return
    answering = answered(game, seat, who, command)
    try:
        sent = press.send(
            game,
            seat,
            command.to,
            command.text,
            command.broadcast,
            command.grey,
            answering,
            message.sender_name,
            is_reply=bool(who.press_id),
        )
    except TooMuchPress as no:
        _refuse(answer, command, str(no))
        return
    if who.press_id and not answering:
        unread.note_answer(
            game, seat, press.as_seen(game.db.get_one(Press, who.press_id), seat.name)
        )
    colour = "Grey press" if sent.grey else "Press"
    answer.said.append(f"{colour} sent to {press.addressees(sent)}.")
    if sent.cut:
        answer.said.append(press.describe_cuts(sent))
    if who.press_id and _may_be_for_judge(game, seat, command):
        answer.warnings.append("That went out as press. To tell the judge, reply to this.")
        answer.shows_orders = True
    bots = [name for name in sent.recipients if name != GM and game.seats[name].bot]
    if bots and not sent.broadcast:
        answer.said.append(f"Bots do not read press: {', '.join(bots)}.")


def _may_be_for_judge(game: LoadedGame, seat: Seat, command: types.Press) -> bool:
    """Whether a reply's first or last line is a bare command, or it has an order for no piece."""
    lines = command.text.strip().splitlines()
    for line in {*lines[:1], *lines[-1:]}:
        meaning = recognise(line, list(game.seats))
        if game.rules.owns(line) or not isinstance(meaning, _ALSO_TALK):
            return True
    return bool(command.orders and game.rules.check(game.view(seat.name), command.orders).accepted)


def went_well(parsed: Parsed, answer: Answer) -> bool:
    """Whether a mail was press alone, and there is nothing to say but that it was sent."""
    is_press = all(isinstance(command, types.Press) for command in parsed.commands)
    if answer.problems or answer.warnings or answer.passed_over or not parsed.commands:
        return False
    return is_press and len(answer.said) == len(parsed.commands)


def past(game: LoadedGame, seat: Seat, command: types.PastPress, answer: Answer) -> None:
    """Show a seat's press as it saw it. What is too long for a mail's body is attached."""
    found = [
        message
        for message in press.messages(game, seat)
        if not command.seats or _is_with(seat, message, command.seats)
    ]
    answer.personal = True
    if not found:
        answer.said.append("You have no such press.")
        return
    texts = [press.transcribed(message) for message in found]
    sizes = accumulate(map(len, reversed(texts)))
    shown = max(sum(size <= MOST_PAST_PRESS for size in sizes), 1)
    answer.appendix += "\n".join(texts[-shown:])
    if shown < len(texts):
        answer.files["press.txt"] = "\n".join(texts)
        answer.said.append(f"The last {shown} of {len(texts)} messages follow. All are attached.")
    else:
        answer.said.append("Your press follows, oldest first.")


def _is_with(seat: Seat, message: press.Message, names: tuple[str, ...]) -> bool:
    # Everyone reads a broadcast, so it is with its writer alone.
    others = () if message.broadcast and message.sender != seat.name else message.recipients
    return not {message.sender, *others}.isdisjoint(names)


def _refuse(answer: Answer, command: types.Press, why: str) -> None:
    """Quotes the press, so that its writer can tell which of many it was. No GM may read that."""
    answer.problem(" ".join(command.text.split()), why)
    answer.personal = True


def answered(game: LoadedGame, seat: Seat, who: Identity, command: types.Press) -> Press | None:
    """The press that this answers, where a name on either side is to stay hidden."""
    if command.answers:
        return press.received(game, seat, command.answers)
    if numbered := press.numbered(game, seat, command.to):
        return numbered
    if not who.press_id or command.to != (reply_goes_to(game.tx, who),):
        return None
    earlier = game.db.get_one(Press, who.press_id)
    return earlier if earlier.grey or earlier.blind else None


def learn_ending(player: Player, message: IncomingMail, parsed: Parsed) -> None:
    """What stands below a mail's last command is its writer's signature, however it reads."""
    filled = [line.strip() for line in message.lines if line.strip()][-closings.LONGEST_BLOCK :]
    chat = set(parsed.chat)
    last = list(takewhile(lambda line: line[:200] in chat, reversed(filled)))
    closings.learn(player, last, closings.HABIT if parsed.commands else 1)
    marked = [skip.line for skip in message.skipped if skip.place is Place.SIGNATURE]
    closings.learn(player, marked[: closings.LONGEST_BLOCK], closings.HABIT)

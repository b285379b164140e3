"""Press with bare orders in it, which waits until its writer says "send" or "file"."""

from dataclasses import replace

import msgspec
from msgspec import Struct

from gm.games.api import GM
from gm.mail.commands import types
from gm.mail.commands.table import recognise
from gm.mail.commands.types import Parsed
from gm.mail.commands.words import plain
from gm.mail.handlers import press_commands
from gm.mail.identity.identity import Identity
from gm.mail.parser.press import HELD_FOR_ORDERS
from gm.mail.reading import Problem
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.play.receipts import Answer
from gm.service.press import press
from gm.service.queues import mail_queue
from gm.store.tables import Seat

NOTHING_HELD = "No press of yours is held, so nothing was sent or filed."


class Held(Struct, frozen=True, kw_only=True):
    """What `Seat.held_press` stores."""

    player_id: int | None  # the seat's next player has no say in it
    prompt: str
    to: tuple[str, ...]
    text: str
    broadcast: bool
    grey: bool | None
    answers: str
    orders: tuple[str, ...]


def review(game: LoadedGame, seat: Seat, who: Identity, parsed: Parsed, answer: Answer) -> Parsed:
    """Return a mail with its held press let go or stored, and SEND and FILE spelt out."""
    commands: list[types.Command] = []
    problems = list(parsed.problems)
    has_stored = False
    for command in parsed.commands:
        if word := _settling(seat, who, command):
            try:
                commands.append(settled(game, seat, word))
                if rest := stored(seat):
                    answer.said.append(
                        'The rest of that mail was not sent. Reply "send" to pass it on to'
                        f" {readers(rest)}."
                    )
            except Declined as no:
                problems.append(Problem("", str(no)))
            continue
        if isinstance(command, types.Press) and command.orders and _has_reader(command):
            own = _own_orders(game, seat, command)
            if not (own and has_stored):  # one word can settle only one message
                _drop_problem(problems)
            if not own:
                command = replace(command, held=False)
            elif not has_stored:
                has_stored = True
                problems.append(_hold(game, seat, who, command, own))
        commands.append(command)
    return replace(parsed, commands=tuple(commands), problems=tuple(problems))


def _has_reader(command: types.Press) -> bool:
    return command.to != (mail_queue.SEVERAL,)


def _drop_problem(problems: list[Problem]) -> None:
    for problem in problems:
        if problem.why == HELD_FOR_ORDERS:
            problems.remove(problem)
            return


def _own_orders(game: LoadedGame, seat: Seat, command: types.Press) -> tuple[str, ...]:
    if seat.name == GM or not game.started or game.row.status == "finished":
        return ()
    view = game.view(seat.name)
    return tuple(line for line in command.orders if game.rules.orders_own_piece(view, plain(line)))


def _hold(
    game: LoadedGame, seat: Seat, who: Identity, command: types.Press, own: tuple[str, ...]
) -> Problem:
    try:
        answered = press_commands.answered(game, seat, who, command)
    except Declined as no:
        return Problem(own[0], f"{no} Nothing in it was filed.")
    held = Held(
        player_id=seat.player_id,
        prompt=game.clock_for(seat).prompt,
        to=command.to,
        text=command.text,
        broadcast=command.broadcast,
        grey=command.grey,
        answers=answered.handle if answered else "",
        orders=command.orders,
    )
    seat.held_press = msgspec.json.decode(msgspec.json.encode(held))
    return Problem(
        own[0],
        "Your press was held back, as this is an order for a piece of yours. Nothing was sent or"
        f' filed. Reply "send" to pass it all on to {readers(held)}, or "file" to file the orders'
        " and pass nothing on. Press that ends with ENDPRESS is never held for this.",
    )


def readers(held: Held) -> str:
    return "everyone" if held.broadcast else ", ".join(map(press.label, held.to))


def stored(seat: Seat) -> Held | None:
    held = msgspec.convert(seat.held_press, Held) if seat.held_press else None
    return held if held and held.player_id == seat.player_id else None


def _settling(seat: Seat, who: Identity, command: types.Command) -> types.SettlePress | None:
    """Return the command as SEND or FILE. The word may come in the thread of the press itself."""
    meaning: object = command
    if isinstance(command, types.Press) and who.press_id and stored(seat):
        meaning = recognise(command.text, ())
        if meaning == types.SettlePress(send=True) and command.text.split()[1:]:
            return None  # "Send it!" may well be for the ally
    return meaning if isinstance(meaning, types.SettlePress) else None


def settled(game: LoadedGame, seat: Seat, word: types.SettlePress) -> types.Press | types.Orders:
    """Return the press to send or the orders to file. Any text beside the orders stays held."""
    held = stored(seat)
    if held is None or not (word.send or held.orders):
        raise Declined(NOTHING_HELD)
    if word.send:
        seat.held_press = {}
        return types.Press(held.to, held.text, held.broadcast, held.grey, answers=held.answers)
    if held.prompt != game.clock_for(seat).prompt:
        lines = "; ".join(held.orders)
        raise Declined(f"Nothing was filed: these were written in {held.prompt}: {lines}")
    rest = [line for line in held.text.splitlines() if line not in held.orders]
    if any(line.strip() and not recognise(line, ()) for line in rest):
        seat.held_press = seat.held_press | {"text": "\n".join(rest).strip(), "orders": []}
    else:
        seat.held_press = {}
    return types.Orders(None, tuple(map(plain, held.orders)))

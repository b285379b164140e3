"""A seat's orders: taking them, reading what is on file, and keeping some for later phases."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from gm.games.api import GM
from gm.service.clocks import readiness
from gm.service.core import wording
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import results
from gm.service.play import phase_orders, turn_orders
from gm.service.play.submission import Request, Submission
from gm.service.running import attendance, review
from gm.store.tables import Clock, Seat

MOST_LINES = 300
LONGEST_LINE = 1000
MOST_PHASES_AHEAD = 35  # five years of Diplomacy


class OrderKind(Protocol):
    """What `phase_orders` and `turn_orders` each do in their own way."""

    # Prompts that wait for nobody run on in the same commit, so that their results share a mail.
    MOST_PROMPTS_AT_ONCE: int
    REPEATS_ACT_AGAIN: bool  # an order that is sent twice has a second effect
    MAILS_SITE_RECEIPTS: bool  # one turn can be a dozen posts, so it gets none

    def take(self, game: LoadedGame, seat: Seat, request: Request) -> Submission: ...
    def stamp(self, game: LoadedGame, seat: Seat) -> str | None: ...
    def on_open(self, game: LoadedGame, clock: Clock) -> None: ...
    def on_close(self, game: LoadedGame, clock: Clock) -> None: ...
    def bot_lines(self, game: LoadedGame, seat: Seat, clock: Clock) -> Sequence[str]: ...


def kind(game: LoadedGame) -> OrderKind:
    if game.rules.acts_at_once:
        return turn_orders
    return phase_orders


def lines_of(text: str) -> list[str]:
    """Split typed text into order lines, refusing too many or too long."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
        raise Declined(
            f"That is too much at once: send up to {MOST_LINES} lines,"
            f" of up to {LONGEST_LINE} characters each."
        )
    return lines


def on_file(game: LoadedGame, seat: Seat) -> list[str]:
    return [str(order) for order in game.rules.check(game.view(seat.name), ()).standing]


def take(game: LoadedGame, seat: Seat, request: Request) -> Submission:
    """Pass a request's lines to `phase_orders` or `turn_orders`. The caller sends the news."""
    _check_may_order(game, seat, request.lines)
    if request.via != "gm":
        review.must_take_orders(game)
    return kind(game).take(game, seat, request)


def _check_may_order(game: LoadedGame, seat: Seat, lines: Sequence[str]) -> None:
    if seat.name == GM:
        what = wording.phrase(game, "units to order")
        raise Declined(f"You are the GM of this game, and have no {what}.")
    if game.row.status == "finished":
        raise Declined(f"{game.row.name} is over, so it takes no more orders.")
    if len(lines) > MOST_LINES:
        raise Declined(f"No orders were filed: one message may hold {MOST_LINES} lines of them.")


def cautions(game: LoadedGame, seat: Seat, lines: Sequence[str]) -> list[str]:
    """Describe what the lines would newly do that their sender should confirm."""
    rules, view = game.rules, game.view(seat.name)
    filed = Counter(on_file(game, seat))
    receipt, found = rules.check(view, lines), []
    for order in receipt.accepted:
        filed[str(order)] -= 1
        if filed[str(order)] < 0 and (caution := rules.gesture(view, order).caution):
            found.append(caution)
    # A list is replaced whole, which one who means to add to it does not expect.
    lists = [
        how for order in receipt.accepted if (how := rules.gesture(view, order)).joins == "adds"
    ]
    lost = Counter(rules.check(view, ()).standing) - Counter(receipt.standing)
    for order in lost.elements():
        if any(how.slot == rules.gesture(view, order).slot for how in lists):
            found.append(f"Take {order} off the file, since it is not among these lines")
    return found


def withdrawal(game: LoadedGame, seat: Seat, line: str) -> list[str]:
    """Return the lines that take one order off the file, and leave the rest."""
    rules, view = game.rules, game.view(seat.name)
    for order in rules.check(view, ()).standing:
        if str(order) == line and (lines := rules.withdrawal(view, order)):
            return list(lines)
    raise Declined("That order is no longer on file.")


def lines_to_correct(game: LoadedGame, seat: Seat, result: Submission) -> list[str]:
    """Return the refused lines, after any list just filed that they alone would replace."""
    if not result.refused:
        return []
    rules, view = game.rules, game.view(seat.name)
    listed = [
        str(order)
        for order in rules.check(view, ()).standing
        if str(order) in result.accepted and rules.gesture(view, order).joins == "adds"
    ]
    later = "\n".join(result.to_correct)  # whole, so that each line stays under its conditions
    now = [no.line for no in result.refused if no.line not in later]
    return [*listed, *now, *result.to_correct]


def set_ready(game: LoadedGame, seat: Seat, ready: bool) -> None:
    clock = game.clock_for(seat)
    if clock.closed_at or seat.name == GM:
        raise Declined(f"No {wording.period(game)} is waiting for you.")
    review.must_take_orders(game)
    if ready:
        attendance.mark_present(game, clock, seat)
    readiness.record(game, clock, seat, readiness.READY if ready else readiness.WAIT)
    results.send_news(game)


def set_ready_when_idle(game: LoadedGame, seat: Seat, on: bool) -> str:
    seat.ready_when_idle = on
    readiness.schedule(game)
    return f"You {'now' if on else 'no longer'} count as ready whenever you have nothing to order."


def prompt_named(game: LoadedGame, seat: Seat, words: str) -> str:
    """Return the open or later prompt that a player names."""
    rules, clock = game.rules, game.clock_for(seat)
    prompt = rules.prompt_named(game.view(seat.name), words)
    if prompt is None and kind(game) is turn_orders:
        if found := [name for name in game.prompts() if name.lower() == words.lower()]:
            return found[0]
        raise Declined(f'"{words}" is not open. It is now {clock.prompt}, {clock.title}.')
    if prompt is None:
        raise Declined(f'"{words}" does not name a phase. This one is {clock.prompt}.')
    distance = (rules.rank(prompt) or 0) - (rules.rank(clock.prompt) or 0)
    if distance < 0:
        raise Declined(f"{prompt} is over. It is now {clock.title}.")
    if distance > MOST_PHASES_AHEAD:
        raise Declined(f"{prompt} is too far ahead. It is now {clock.title}.")
    return prompt


def send_ahead(game: LoadedGame, seat: Seat, prompt: str, lines: Sequence[str]) -> None:
    """Keep orders for a later phase. They stay as typed, since only its board can judge them."""
    earlier = [batch for batch in seat.ahead.get(prompt, []) if batch != list(lines)]
    _check_may_order(game, seat, [*lines, *(line for batch in earlier for line in batch)])
    seat.ahead = seat.ahead | {prompt: [*earlier, list(lines)]}


def clear_ahead(seat: Seat, prompt: str | None) -> None:
    """Forget the orders kept for one later phase or, with None, for all."""
    seat.ahead = {later: sent for later, sent in seat.ahead.items() if prompt not in (None, later)}

"""Orders handed in on the site or through the API, where the sender names the phase."""

import re
from collections import Counter
from collections.abc import Sequence

from gm.service import bulletins, orders, phases, receipts, results, wording
from gm.service.judge import Declined
from gm.service.orders import Submission
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Seat

LONGEST_LINE = 1000

_PHASE_WORD = re.compile(r"^phase", re.IGNORECASE)


class TooLate(Declined):
    """The phase that was named is not the open one."""


def lines_of(text: str) -> list[str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > orders.MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
        raise Declined(
            f"That is too much at once: send up to {orders.MOST_LINES} lines,"
            f" of up to {LONGEST_LINE} characters each."
        )
    return lines


def open_clock(sitting: Sitting, seat: Seat, prompt: str, replay: int) -> Clock:
    clock = sitting.clock_for(seat)
    if clock.closed_at:
        raise TooLate(f"Nothing was filed: {sitting.game.name} is over.")
    if (clock.prompt, clock.replay) != (prompt, replay):
        period = wording.period(sitting)
        why = "has been reopened" if clock.prompt == prompt else f"is not the open {period}"
        raise TooLate(f"Nothing was filed: {prompt[:40]} {why}. It is now {clock.title}.")
    return clock


def cautions(sitting: Sitting, seat: Seat, lines: Sequence[str]) -> list[str]:
    """What the lines would do that deserves a second ask, and is not on file already."""
    rules, view = sitting.rules, sitting.view(seat.name)
    filed = Counter(orders.on_file(sitting, seat))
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


def withdrawal(sitting: Sitting, seat: Seat, line: str) -> list[str]:
    """The lines that take one order off the file, and leave the rest."""
    rules, view = sitting.rules, sitting.view(seat.name)
    for order in rules.check(view, ()).standing:
        if str(order) == line and (lines := rules.withdrawal(view, order)):
            return list(lines)
    raise Declined("That order is no longer on file.")


def withdraw(sitting: Sitting, seat: Seat, line: str) -> Submission:
    """The phase waits for what replaces it."""
    lines = withdrawal(sitting, seat, line)
    held, seat.held = seat.held, []  # these are no new orders, to take their place
    done = orders.submit(sitting, seat, lines)
    seat.held = held
    orders.unsure(sitting, seat)
    return done


def _all_for(sitting: Sitting, seat: Seat, clock: Clock, lines: Sequence[str]) -> None:
    """In a mail, a line that names a later phase keeps the orders below it for that phase."""
    rules, view = sitting.rules, sitting.view(seat.name)
    for line in lines:
        named = rules.prompt_named(view, _PHASE_WORD.sub("", line).strip(" .:"))
        if named not in (None, clock.prompt) and not rules.check(view, [line]).accepted:
            raise Declined(
                f'Nothing was filed: "{line[:40]}" is not {clock.title}.'
                " Orders for a later phase go by mail."
            )


def _take(sitting: Sitting, seat: Seat, clock: Clock, lines: Sequence[str]) -> Submission:
    """Its sender is looking at the page, so is mailed only when another prompt opens for them."""
    if not sitting.rules.acts_at_once:
        return orders.submit(sitting, seat, lines)
    with receipts.to_come(sitting, seat):
        done = orders.take(sitting, seat, lines)
        phases.play_on(sitting)
    if sitting.game.status != "finished":
        if clock.closed_at is None and bulletins.is_due(sitting, seat):
            seat.reported = sitting.game.head
        results.send_news(sitting)
    return done


def hand_in(sitting: Sitting, seat: Seat, lines: Sequence[str], ready: bool | None) -> Submission:
    clock = sitting.clock_for(seat)
    _all_for(sitting, seat, clock, lines)
    done = _take(sitting, seat, clock, lines) if lines else Submission()
    if done.refused:  # unlike a mail this holds no chat, so every line was meant as an order
        done.spoilt = True
        orders.unsure(sitting, seat)
    prompt = sitting.prompts().get(clock.prompt)
    if sitting.rules.acts_at_once and not (prompt and seat.name in prompt.needed):
        return done  # there is nothing left to be ready for
    if ready and done.spoilt:
        done.warnings.append("You are not marked ready, since some orders were not filed.")
    elif ready is not None and clock.closed_at is None:
        orders.set_ready(sitting, seat, ready)
    return done


def to_mend(sitting: Sitting, seat: Seat, done: Submission) -> list[str]:
    """The refused lines, after any list just filed that a mended line alone would replace."""
    if not done.refused:
        return []
    rules, view = sitting.rules, sitting.view(seat.name)
    listed = [
        str(order)
        for order in rules.check(view, ()).standing
        if str(order) in done.accepted and rules.gesture(view, order).joins == "adds"
    ]
    return [*listed, *(refusal.line for refusal in done.refused)]

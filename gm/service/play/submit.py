"""The one way in for orders and readiness. Mail, site, API and GM only parse and display."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import timedelta

from gm.games.api import GM
from gm.service.clocks import readiness, timing
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import results, turn_mail
from gm.service.play import ahead, orders, phases, receipts, staleness, turn_orders
from gm.service.play.submission import Request, Submission, drop_held, held_lines
from gm.service.running import attendance, review, seating
from gm.store.database import is_outage
from gm.store.tables import Clock, Seat

TIME_TO_CONFIRM = timedelta(hours=1)  # held orders, after "ready"; at most a quarter of the phase


class NeedsConfirmation(Exception):
    """Raised, with nothing done, when the sender has yet to agree to these cautions."""

    def __init__(self, cautions: list[str], warnings: tuple[str, ...]) -> None:
        self.cautions, self.warnings = cautions, warnings


def submit(game: LoadedGame, seat: Seat, request: Request) -> Submission:
    """Take a seat's orders, and then its readiness."""
    clock, lines = game.clock_for(seat), request.lines
    is_site_script = request.via == "site" and game.rules.acts_at_once
    if is_site_script and not clock.closed_at and turn_orders.is_timeless(game, seat, lines):
        request = replace(request, seen=None)
    staleness.check_page(game, seat, request.seen)
    is_stale = isinstance(request.seen, staleness.Reply) and bool(request.seen.clock.closed_at)
    by_phase = ahead.sort(game, seat, lines, is_stale)
    lines, request = by_phase.now, replace(request, lines=by_phase.now)
    _check_confirmed(game, seat, lines, request.confirmed)
    ahead.keep(game, seat, by_phase)
    if not lines:
        result = Submission()
    elif is_site_script:
        result = _take_keeping_turn(game, seat, clock, request)
    elif request.via in ("site", "api"):
        result = _take_from_page(game, seat, clock, request)
    else:
        result = orders.take(game, seat, request)
        if request.via == "mail":  # a GM's caller first puts an absent seat back as it was
            after_submission(game)
    result.merge(by_phase.result)
    if by_phase.result.incomplete:
        readiness.mark_unsure(game, seat)
    if request.via == "gm" and (seat.bot or clock.review_until):
        return result
    if request.ready is not None:
        _take_readiness(game, seat, clock, request, result)
    elif request.via == "gm" and clock.closed_at is None:
        readiness.mark_unsure(game, seat)  # the player gets to read the receipt first
    return result


def _check_confirmed(
    game: LoadedGame, seat: Seat, lines: Sequence[str], confirmed: Sequence[str] | None
) -> None:
    if confirmed is None:
        return
    cautions = orders.cautions(game, seat, lines)
    if cautions and cautions != list(confirmed):
        raise NeedsConfirmation(cautions, game.rules.check(game.view(seat.name), lines).warnings)


def _take_from_page(game: LoadedGame, seat: Seat, clock: Clock, request: Request) -> Submission:
    """Take orders whose sender sees the outcome, so is mailed only if another prompt opens."""
    rules = game.rules
    with receipts.pending(game, seat):
        result = orders.take(game, seat, request)
        after_submission(game)
    if rules.acts_at_once and game.row.status != "finished":
        if clock.closed_at is None and turn_mail.is_due(game, seat):
            seat.reported = game.row.head
        results.send_news(game)
    if result.refused:  # unlike a mail this holds no chat, so every line was meant as an order
        result.incomplete = True
        readiness.mark_unsure(game, seat)
    return result


def _take_keeping_turn(game: LoadedGame, seat: Seat, clock: Clock, request: Request) -> Submission:
    """Take a script from the site, where a turn is many posts, and gather its news."""
    before, keep = game.row.head, game.rules.keeps_turn
    if keep:
        request = replace(request, lines=[*request.lines, keep])
    result = _take_from_page(game, seat, clock, request)
    result.refused = [refusal for refusal in result.refused if refusal.line != keep]
    report = game.rules.report(game.view(seat.name), game.facts(seat.name, before, game.row.head))
    result.news = [line for part in report.news for line in part.lines]
    return result


def _take_readiness(
    game: LoadedGame, seat: Seat, clock: Clock, request: Request, result: Submission
) -> None:
    at_once, earlier = game.rules.acts_at_once, request.earlier
    shown = request.seen.clock if isinstance(request.seen, staleness.Reply) else clock
    if shown.closed_at and (result.accepted or (at_once and earlier.accepted)):
        return  # its own orders ended the turn
    if request.ready:
        result.why_not_ready = request.doubt
        if result.incomplete or earlier.incomplete:
            result.why_not_ready = "some orders were not filed."
        elif shown.closed_at and game.row.status != "finished":
            how = "undone" if shown.undone else "over"
            result.why_not_ready = f"it answered a mail about {shown.title}, now {how}."
    now = game.clock_for(seat)
    prompt = game.prompts().get(now.prompt)
    passes_held = bool(request.ready and seat.held) and not at_once
    # In grace a phase runs as soon as the last seat is ready, before any warning is read.
    if passes_held and request.via != "gm" and now.deadline <= game.tx.now:
        result.why_not_ready = result.why_not_ready or "you have held orders to confirm or replace."
    if result.why_not_ready:
        result.warnings.append(f"You are not marked ready, since {result.why_not_ready}")
    elif at_once and prompt and seat.name not in (*prompt.needed, GM):
        result.warnings.append(f"The game is not waiting for you: it is {now.title}.")
    else:
        if passes_held and request.via != "gm":
            until = game.tx.now + min(TIME_TO_CONFIRM, timing.length(game, now) / 4)
            now.not_before = max(until, now.not_before or until)
        orders.set_ready(game, seat, bool(request.ready))
        if passes_held:
            how = 'reply "confirm"' if request.via == "mail" else "confirm them"
            result.warnings.append(f"Your held orders do not count unless you {how}.")


def confirm(game: LoadedGame, seat: Seat, confirmed: Sequence[str] | None = None) -> Submission:
    """Take the orders that were held for the seat's "confirm"."""
    if not seat.held:
        raise Declined("There are no held orders to confirm.")
    _check_confirmed(game, seat, held_lines(seat), confirmed)
    review.must_take_orders(game)
    batches, seat.held, total = seat.held, [], Submission()
    for lines in batches:
        total.merge(orders.take(game, seat, Request(lines)))
    after_submission(game)
    return total


def withdraw(game: LoadedGame, seat: Seat, line: str) -> Submission:
    """Withdraw one filed order, and mark the seat not ready so that it can send another."""
    lines = orders.withdrawal(game, seat, line)
    held, seat.held = seat.held, []  # these are no new orders, to take their place
    result = submit(game, seat, Request(lines))
    seat.held = held
    readiness.mark_unsure(game, seat)
    return result


def begin_mail(game: LoadedGame, seat: Seat, confirms: bool, leaves: bool) -> list[str]:
    """In a game of turns, bring an absent writer back and drop a final order left unconfirmed.

    Returns what was dropped. If it stayed, a later "confirm" for something else would do it.
    """
    if not game.rules.acts_at_once:
        return []
    dropped = [] if confirms else drop_held(seat)
    if not leaves and seat in seating.on_offer(game):
        attendance.reclaim_seat(game, seat)
        after_submission(game)
    return dropped


def after_submission(game: LoadedGame) -> None:
    """Send the news of a submission. Bots move first, so that one mail tells of it all."""
    if game.rules.acts_at_once and game.row.status == "playing" and _untended(game):
        news = deepcopy(game.news)
        try:
            with game.db.begin_nested():
                _let_bots_play(game)
        except Exception as error:
            if is_outage(error):
                raise
            # The submission stands. A worker will meet the same fault, and park the game.
            game.reload()
            game.news = news
    if game.row.status != "finished":
        readiness.schedule(game)
        results.send_news(game)


def _untended(game: LoadedGame) -> list[Clock]:
    return [clock for clock in game.open_clocks() if not clock.tended and not clock.stopped_at]


def _let_bots_play(game: LoadedGame) -> None:
    invited, urgent = game.invited(), len(game.news.urgent)
    for _ in range(turn_orders.MOST_PROMPTS_AT_ONCE):
        new = _untended(game)
        if not new or game.row.status != "playing":
            break
        phases.open_prompt(game, new[0])
    for name in invited - game.invited():  # a bot has taken what they were to be asked about
        game.news.call_off(name, among=urgent)

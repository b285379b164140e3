"""Who is mailed in a game of phases, and what the mails say of orders and readiness."""

from collections.abc import Sequence
from functools import cache, partial

from msgspec.structs import replace

from gm.games.api import GM, PUBLIC, facts_for
from gm.service.clocks import readiness
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.news import News
from gm.service.notify import early_run, reports, watching
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Clock, Seat

WHEN_IDLE = (
    'The phase runs early only when everyone has answered "ready". Reply "always ready when idle"'
    " once, and no phase waits for you, or mails you, just because you have nothing to do."
)
QUICK_SEASONS = (
    "Retreats are settled with the moves. To choose yours, add a line for the unit:"
    ' "(unit) R (first choice), else (second choice)".'
)


def send(game: LoadedGame, news: News, opened: Sequence[Clock]) -> None:
    """Mail results to those whom the newly opened prompts notify, and a notice to any others."""
    prompts = game.prompts()
    notified = {name for clock in opened for name in prompts[clock.prompt].notified}
    last_put = max((c.renewed_position or c.opened_position for c in opened), default=0)
    unattended, since = only_bots_left(game), cache(partial(closed_since, game))
    for seat in game.seats.values():
        if seat.player_id is None or (unattended and only_bots_left(game, at=seat.reported)):
            continue
        words, warnings = news.words_for(seat.name), tuple(news.warnings.get(seat.name, ()))
        facts = [] if seat.name == GM else facts_for(news.urgent, seat.name)
        closed = since(seat.reported) if seat.name in notified else ()
        if closed:
            warnings += _lapsed_orders(game, seat)
        if closed and (words or warnings or seat.untold or not _spared(game, seat)):
            lead = (*words, *how_to_be_ready(game, seat), *how_to_retreat(game, seat))
            reports.send(game, seat, _results(closed, lead, warnings))
        elif closed:
            seat.reported = game.row.head
        elif facts or words or warnings:
            lead = (*reports.pending_news(seat), *words)
            mail = OutgoingMail(kind="notice", heading=news.heading, warnings=warnings, lead=lead)
            if facts or seat.name in notified:
                mail = mail_queue.with_view(mail, "news", game.view(seat.name), facts)
            mail_queue.to_seat(game, seat, mail)
        elif seat.name in notified and seat.reported < last_put:
            title = game.clock_for(seat).title
            reports.send(game, seat, OutgoingMail(kind="notice", heading=title))
    if opened and not unattended and (closed := since(game.row.published)):
        watching.send(game, _results(closed, news.words_for(PUBLIC)))


def closed_since(game: LoadedGame, position: int) -> Sequence[Clock]:
    return game.closed_since(position)


def _results(
    closed: Sequence[Clock], lead: tuple[str, ...], warnings: tuple[str, ...] = ()
) -> OutgoingMail:
    first, last = closed[0], closed[-1]
    heading = f"Results of {first.title}" + ("" if last is first else f", through {last.title}")
    return OutgoingMail(
        kind="results", heading=heading, phase=first.prompt, lead=lead, warnings=warnings
    )


def only_bots_left(game: LoadedGame, at: int | None = None) -> bool:
    """Whether only bots are in play. They finish in moments, so one last mail is enough."""
    return all(seat.bot for seat in game.in_play(game.state_at(at) if at else None))


def _spared(game: LoadedGame, seat: Seat) -> bool:
    """Whether the seat is spared a mail with nothing to read and nothing to do."""
    for prompt in game.prompts().values():
        waits = seat.name in prompt.needed and not seat.ready_when_idle
        if waits or seat.name in prompt.asked or seat.disorder:
            return False
    then = game.rules.view(game.state_at(seat.reported), seat.name)
    same = game.rules.same_board(then, game.view(seat.name))
    return same and not game.facts(seat.name, seat.reported, game.row.head)


def _lapsed_orders(game: LoadedGame, seat: Seat) -> tuple[str, ...]:
    """Drop the orders sent ahead for a phase that was skipped, and say so."""
    told = []
    now = min((game.rules.rank(prompt) or 0 for prompt in game.prompts()), default=0)
    for prompt, batches in seat.ahead.items():
        if (game.rules.rank(prompt) or 0) < now:
            lines = "; ".join(line for lines in batches for line in lines)
            title = game.rules.prompt_title(prompt)
            told.append(f"There was no {title} phase, so your orders were not needed: {lines}.")
            seat.ahead = {later: sent for later, sent in seat.ahead.items() if later != prompt}
    return tuple(told)


def how_to_be_ready(game: LoadedGame, seat: Seat) -> tuple[str, ...]:
    clock = game.clock_for(seat)
    prompt = game.prompts().get(clock.prompt)
    if prompt is None or seat not in game.in_play():
        return ()
    if seat.disorder:
        return ("Your seat is in civil disorder and on offer. Send any order to take it back.",)
    idle = () if seat.name in prompt.asked else ("You have nothing to order in this phase.",)
    if seat.name not in prompt.needed or readiness.is_ready(prompt, clock, seat):
        return idle
    if idle and not seat.ready_when_idle:
        return (*idle, WHEN_IDLE)
    if idle or not prompt.awaited:
        return (*idle, 'The phase runs early only when everyone has answered "ready".')
    return ()


def how_to_retreat(game: LoadedGame, seat: Seat) -> tuple[str, ...]:
    prompt = game.prompts().get(game.clock_for(seat).prompt)
    is_quick = game.settings.quick_seasons and game.rules.settled_clocks
    moves = prompt and prompt.counts_silence and seat.name in prompt.asked
    return (QUICK_SEASONS,) if is_quick and moves else ()


def readiness_text(game: LoadedGame, seat: Seat, clock: Clock) -> str:
    prompt = game.prompts()[clock.prompt]
    if seat.name not in prompt.needed:
        return "This phase does not wait for you."
    if readiness.is_ready(prompt, clock, seat):
        return f'You are ready; "wait" takes that back. {early_run.sentence(game, seat, clock)}'
    if clock.said.get(seat.name) == readiness.WAIT:
        return 'The phase will not run before its deadline, unless you reply "ready".'
    return 'You are not marked ready. Reply "ready" to let the phase run before its deadline.'


def order_lists(game: LoadedGame, seat: Seat) -> dict[str, Sequence[str]]:
    """List by heading what a seat has on file, and what it has yet to order."""
    view = game.view(seat.name)
    filed = [str(order) for order in game.rules.check(view, ()).standing]
    return {
        f"Now on file for {game.clock_for(seat).title}": filed or ["nothing"],
        "Still without orders": game.rules.unordered(view),
    }


def remind(game: LoadedGame, seat: Seat, clock: Clock, mail: OutgoingMail, is_wanted: bool) -> None:
    """Remind a seat that owes orders. One with held orders is reminded even if it opted out."""
    is_asked = seat.name in game.prompts()[clock.prompt].asked
    owes = game.rules.unordered(game.view(seat.name)) or (is_asked and seat.name not in clock.heard)
    if seat.held:
        mail_queue.to_seat(game, seat, replace(mail, closing=(), unsubscribe=""))
    elif is_wanted and (owes or clock.said.get(seat.name) == readiness.UNSURE):
        mail_queue.to_seat(game, seat, mail)


def tell_away(game: LoadedGame, seat: Seat) -> None:
    """Do nothing: the results tell a seat that it is in civil disorder."""

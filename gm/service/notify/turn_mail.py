"""Who is mailed in a game of turns: those who have to act, or must know at once, and no others."""

from collections.abc import Sequence

from msgspec.structs import replace

from gm.games.api import GM, PUBLIC, facts_for
from gm.service.clocks import readiness
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.news import News
from gm.service.notify import reports, watching
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Clock, Seat

AWAY = (
    "You have missed too many turns in a row, so yours now take their defaults at once, and your"
    ' seat is on offer. Reply with any order, or with "status", to take it back.'
)


def is_due(game: LoadedGame, seat: Seat) -> bool:
    """Whether a prompt has been put to the seat since its last report."""
    prompts = game.prompts()
    for clock in game.open_clocks():
        prompt = prompts[clock.prompt]
        # Bots have yet to answer it, or it is about to close, so the report would be old at once.
        fleeting = game.row.status == "playing" and (not clock.tended or clock.ready_at)
        if seat.name in prompt.notified and not clock.stopped_at and not fleeting:
            renewed = clock.renewed_position if seat.name in prompt.asked else None
            if seat.reported < (renewed or clock.opened_position):
                return True
    return False


def is_asked(game: LoadedGame, seat: Seat) -> bool:
    """Whether the seat has something to answer now."""
    prompts = game.prompts()
    running = (prompts[clock.prompt] for clock in game.open_clocks() if not clock.stopped_at)
    return any(
        seat.name in prompt.invited or (seat.name in prompt.asked and seat.name not in prompt.done)
        for prompt in running
    )


def send(game: LoadedGame, news: News, opened: Sequence[Clock]) -> None:
    for seat in game.seats.values():
        words, warnings = news.words_for(seat.name), tuple(news.warnings.get(seat.name, ()))
        if seat.player_id is None:
            continue
        if seat.name == game.writer:
            seat.untold = [*seat.untold, *warnings, *words]
            continue
        mail = OutgoingMail(kind="notice", heading=news.heading, warnings=warnings, lead=words)
        if is_due(game, seat):
            heading = _heading(game, seat)
            reports.send(game, seat, replace(mail, kind="results", heading=heading))
        elif seat.name != GM and facts_for(news.urgent, seat.name):
            reports.send(game, seat, replace(mail, heading=_heading(game, seat)))
        elif (words or warnings) and is_asked(game, seat):
            reports.send(game, seat, mail)
        elif words or warnings:
            lead = (*reports.pending_news(seat), *words)
            mail_queue.to_seat(game, seat, replace(mail, lead=lead))
    if any(clock.opened_at == game.tx.now for clock in game.open_clocks()):
        _tell_spectators(game, news)


def _heading(game: LoadedGame, seat: Seat) -> str:
    """Return a heading. The bare title may read as an order when the mail is quoted."""
    clock = game.clock_for(seat)
    prompt = game.prompts()[clock.prompt]
    if seat.name in prompt.asked and seat.name not in prompt.done:
        return f"Over to you: {clock.title}"
    return f"{'A question for you in' if seat.name in prompt.invited else 'News of'} {clock.title}"


def _tell_spectators(game: LoadedGame, news: News) -> None:
    """Mail spectators about once a round, but not while bots play to the end in moments."""
    seats = game.in_play()
    closed = game.closed_since(game.row.published)
    if len(closed) >= max(len(seats), 1) and not all(seat.bot for seat in seats):
        heading = f"From {closed[0].title} to {closed[-1].title}"
        lead = news.words_for(PUBLIC)
        watching.send(game, OutgoingMail(kind="results", heading=heading, lead=lead))


def readiness_text(game: LoadedGame, seat: Seat, clock: Clock) -> str:
    if clock.said.get(seat.name) == readiness.READY:
        return "You have said that you are ready, so what is left takes its default."
    idle = seat in game.in_play() and not is_asked(game, seat)
    return "Nothing waits for you now. You get a mail when something does." if idle else ""


def order_lists(game: LoadedGame, seat: Seat) -> dict[str, Sequence[str]]:
    """List nothing, since the report has a seat's standing orders."""
    return {}


def remind(game: LoadedGame, seat: Seat, clock: Clock, mail: OutgoingMail, is_wanted: bool) -> None:
    """Remind a seat with its report, so that it can answer without the turn's mail."""
    if is_wanted:
        reports.send(game, seat, mail)


def tell_away(game: LoadedGame, seat: Seat) -> None:
    """Tell a seat that it is no longer waited for. It gets no results that would say so."""
    game.news.heading = f"{seat.name} is away"
    game.news.warn(AWAY, seat.name)

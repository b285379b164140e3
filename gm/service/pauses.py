"""Stopping a game's clock and starting it again. Orders and press go on meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from gm.games.api import GM
from gm.service import deadlines, pace, readiness, results
from gm.service.judge import Declined
from gm.service.sitting import Sitting

BY_VOTE = "vote"
BY_SILENCE = "silence"
PAUSE = "pause"  # among a seat's votes


def stop(sitting: Sitting, by: str) -> None:
    """Nobody is told."""
    game = sitting.game
    if game.status != "playing" and (by != GM or game.paused_by in ("", GM)):
        raise Declined(f"{game.name} is {game.status}, so it cannot be paused.")
    game.paused_at = game.paused_at if game.paused_by else sitting.desk.now
    game.status, game.paused_by = "paused", by
    readiness.schedule(sitting)


def pause(sitting: Sitting, by: str = GM) -> None:
    stop(sitting, by)
    sitting.news.heading = "The game is paused"
    sitting.news.tell(
        'Everyone has voted to pause. The clock stands until any player, or the GM, sends "resume".'
        if by == BY_VOTE
        else "The clock stands until the GM resumes the game. Orders and press go on."
    )
    results.send_news(sitting)


def _is_deserted(sitting: Sitting) -> bool:
    people = [seat for seat in sitting.in_play() if not seat.bot]
    return bool(people) and all(seat.disorder for seat in people)


def pause_if_deserted(sitting: Sitting) -> None:
    """Turns that play themselves would end the game in moments. The caller sends the news."""
    if sitting.rules.acts_at_once and sitting.game.status == "playing" and _is_deserted(sitting):
        stop(sitting, BY_SILENCE)
        sitting.news.heading = "The game is paused"
        sitting.news.tell("Every player is away, so the clock stands until one of them writes.")


@contextmanager
def if_left_deserted(sitting: Sitting) -> Iterator[None]:
    """Around a step that may put the last person who is not away out of the game."""
    away = sitting.rules.acts_at_once and any(seat.disorder for seat in sitting.seats.values())
    at_risk = away and not _is_deserted(sitting)
    yield
    if at_risk:
        pause_if_deserted(sitting)


def end_silence(sitting: Sitting) -> None:
    """The caller sends the news."""
    game = sitting.game
    if (game.status, game.paused_by) == ("paused", BY_SILENCE) and not _is_deserted(sitting):
        _restart(sitting, "A player is back, so the game goes on.")


def resume(sitting: Sitting, why: str = "The game goes on.") -> None:
    """With the time that was left, at least a quarter of the phase; after a fault, all of it."""
    _restart(sitting, why)
    results.send_news(sitting)


def _restart(sitting: Sitting, why: str) -> None:
    game, now = sitting.game, sitting.desk.now
    if game.status not in ("paused", "parked"):
        raise Declined(f"{game.name} is {game.status}, not paused.")
    stopped = game.paused_at if game.status == "paused" else None
    game.status, game.trouble, game.paused_by, game.paused_at = "playing", "", "", None
    for seat in sitting.seats.values():
        seat.votes = {kind: powers for kind, powers in seat.votes.items() if kind != PAUSE}
    for clock in sitting.open_clocks():
        if clock.review_until:
            clock.review_until = now + timedelta(seconds=sitting.terms.review)
            continue
        length = pace.length(sitting, clock)
        # Where orders act at once, a clock may have opened, or been stopped, on either side of it.
        since = stopped and max(min(stopped, clock.stopped_at or stopped), clock.opened_at)
        left = max(clock.deadline - since, length / 4) if since else length
        clock.ready_at, clock.stopped_at = None, clock.stopped_at and now
        readiness.draw_out(sitting, clock)
        deadlines.postpone(sitting, clock, pace.settle(sitting, now + left, length), why)
    readiness.schedule(sitting)
    sitting.news.heading = "The game goes on"

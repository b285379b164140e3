"""Stopping a game's clock and starting it again. Orders and press go on meanwhile."""

from datetime import timedelta

from gm.games.api import GM
from gm.service import deadlines, pace, readiness, results
from gm.service.judge import Declined
from gm.service.sitting import Sitting

BY_VOTE = "vote"
PAUSE = "pause"  # among a seat's votes


def stop(sitting: Sitting, by: str) -> None:
    """Nobody is told."""
    game = sitting.game
    if game.status != "playing" and (game.paused_by, by) != (BY_VOTE, GM):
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


def resume(sitting: Sitting, why: str = "The game goes on.") -> None:
    """With the time that was left, at least a quarter of the phase; after a fault, all of it."""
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
        left = max(clock.deadline - stopped, length / 4) if stopped else length
        clock.ready_at, clock.stopped_at = None, clock.stopped_at and now
        deadlines.postpone(sitting, clock, pace.settle(sitting, now + left, length), why)
    readiness.schedule(sitting)
    sitting.news.heading = "The game goes on"
    results.send_news(sitting)

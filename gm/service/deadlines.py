"""Moving a deadline, and telling those whose it is."""

from collections.abc import Sequence
from datetime import datetime

from gm.service import readiness, results, steps
from gm.service.sitting import Sitting
from gm.store.tables import Clock


def ticking(sitting: Sitting) -> list[Clock]:
    clocks = sitting.open_clocks() if sitting.game.status == "playing" else ()
    return [clock for clock in clocks if not clock.stopped_at and not clock.review_until]


def concerned(sitting: Sitting, clock: Clock) -> Sequence[str]:
    """Those whose deadline it is."""
    at_once = sitting.rules.acts_at_once
    return sitting.prompts()[clock.prompt].needed if at_once else list(sitting.seats)


def postpone(
    sitting: Sitting, clock: Clock, deadline: datetime, why: str, told: Sequence[str] | None = None
) -> None:
    """Never to an earlier time. The caller sends the news."""
    clock.deadline = max(deadline, clock.deadline)
    if clock.review_until:  # it takes orders again, and a miss has been counted already
        clock.review_until = None
        clock.heard = sorted(sitting.prompts()[clock.prompt].asked)
        readiness.ask_again(sitting)
    clock.remind_at = clock.remind_at and steps.reminder_time(sitting.desk.now, clock.deadline)
    readiness.schedule(sitting)
    for name in sitting.seats if told is None else told:
        sitting.news.tell(why, name)


def move(
    sitting: Sitting, clock: Clock, deadline: datetime, why: str, told: Sequence[str] | None = None
) -> None:
    postpone(sitting, clock, deadline, why, told)
    sitting.news.heading = "A new deadline"
    results.send_news(sitting)

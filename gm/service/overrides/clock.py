"""Overrides of time: deadlines, pauses, and running a phase now."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from gm.games.api import PUBLIC
from gm.render import times
from gm.service import dates, deadlines, durations, logbook, pauses, phases, review, steps
from gm.service.judge import Declined
from gm.service.logbook import Warrant
from gm.service.overrides import kinds
from gm.service.sitting import Sitting
from gm.store.tables import Clock

EXTENDED = "extended"


def _running(sitting: Sitting) -> Clock:
    game = sitting.game
    if game.status != "playing":
        advice = " Resume it first." * (game.status in ("paused", "parked"))
        raise Declined(f"{game.name} is {game.status}, so its clock is not running.{advice}")
    return sitting.clock_for(None)


def prompt_id(sitting: Sitting, words: str) -> str:
    """In lower case, for comparing."""
    words = " ".join(words.split())
    return (sitting.rules.prompt_named(sitting.view(PUBLIC), words) or words).lower()


def must_be_open(sitting: Sitting, words: str) -> Clock:
    clock = sitting.clock_for(None)
    if prompt_id(sitting, words) != clock.prompt.lower():
        raise Declined(f"Nothing was done: the open phase is {clock.prompt}, not {words[:40]}.")
    return clock


def moment(sitting: Sitting, words: str) -> datetime:
    """In the game's zone and, unless they give one, at the time of day of the present deadline."""
    zone = ZoneInfo(sitting.terms.zone)
    usual = _running(sitting).deadline.astimezone(zone).time().replace(second=0, microsecond=0)
    found = dates.moment_named(words, sitting.desk.now.astimezone(zone), usual)
    if found is None or abs(found.year - sitting.desk.now.year) > 2:
        raise Declined(
            f"{words[:40]!r} is not a time such as Tue 18:00, 15 Jun or Jun 15 23:30. For more"
            " time now, extend; for a new length, set it as in deadline=72h or grace=12h."
        )
    return found


def extend(sitting: Sitting, seconds: int, warrant: Warrant) -> str:
    """From the deadline or, if that has passed, from now."""
    clock = _running(sitting)
    if seconds < 1:
        raise Declined("An extension must be at least a second.")
    told = logbook.enter(
        sitting, warrant, f"{EXTENDED} {clock.title} by {durations.spoken(seconds)}"
    )
    later = max(clock.deadline, sitting.desk.now) + timedelta(seconds=seconds)
    clock.remind_at = steps.reminder_time(sitting.desk.now, later)
    deadlines.move(sitting, clock, later, told)
    return told


def set_time(sitting: Sitting, asked: kinds.SetTime, warrant: Warrant) -> str:
    clock, now, moment = _running(sitting), sitting.desk.now, asked.moment.astimezone(UTC)
    when = times.local(moment, sitting.terms.zone)
    if not now < moment <= now + timedelta(seconds=durations.LONGEST):
        raise Declined(f"{when} is {'past' if moment <= now else 'more than a year away'}.")
    if asked.which == "deadline":
        what = f"set the deadline of {clock.title} to {when}"
        clock.deadline, clock.remind_at = moment, steps.reminder_time(now, moment)
    elif asked.which == "grace":
        if moment < clock.deadline:
            raise Declined(f"Grace cannot end before the deadline, and {when} is before it.")
        what = f"let grace for {clock.title} last until {when}"
        clock.grace_seconds = int((moment - clock.deadline).total_seconds())
    else:
        if moment > clock.deadline:
            raise Declined(f"{when} is after the deadline. Move the deadline first.")
        what = f"ruled that {clock.title} runs no sooner than {when}"
        clock.not_before = moment
    told = logbook.enter(sitting, warrant, what)
    deadlines.move(sitting, clock, clock.deadline, told)
    return told


def pause(sitting: Sitting, warrant: Warrant) -> str:
    told = logbook.enter(sitting, warrant, "paused the game")
    sitting.news.tell(told)
    pauses.pause(sitting)
    return told


def resume(sitting: Sitting, warrant: Warrant) -> str:
    told = logbook.enter(sitting, warrant, "resumed the game")
    sitting.news.tell(told)
    pauses.resume(sitting, told)
    return told


def process(sitting: Sitting, words: str, warrant: Warrant) -> str:
    """The phase is named, so that one which has just run by itself is not followed by the next."""
    _running(sitting)
    clock = must_be_open(sitting, words)
    told = logbook.enter(sitting, warrant, f"run {clock.title} without waiting")
    sitting.news.tell(told)
    phases.force(sitting, clock)
    return told


def release(sitting: Sitting) -> str:
    """No override: the results are those that the deadline gave."""
    _running(sitting)
    clock = review.held(sitting)
    if clock is None:
        raise Declined("No results are waiting for review.")
    phases.force(sitting, clock)
    return f"The results of {clock.title} are sent."

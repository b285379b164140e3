"""What the host may do to a game's clock. Each is a journal entry with a reason, and is told."""

from datetime import timedelta

from gm.games.api import PUBLIC, Step
from gm.service import deadlines, phases
from gm.service.durations import spoken
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from gm.store.tables import Clock

LONGEST_REASON = 500


def _running_clock(sitting: Sitting) -> Clock:
    if sitting.game.status != "playing":
        raise Declined(
            f"{sitting.game.name} is {sitting.game.status}, so its clock is not running."
        )
    return sitting.clock_for(None)


def _enter(sitting: Sitting, what: str, reason: str) -> str:
    reason = " ".join(reason.split())
    if not reason or len(reason) > LONGEST_REASON or not reason.isprintable():
        raise Declined(f"Give a reason for the players, in up to {LONGEST_REASON} characters.")
    sitting.record(Step(sitting.state), kind="override", what=what, reason=reason)
    return f"The host has {what}. The reason: {reason}"


def extend(sitting: Sitting, seconds: int, reason: str) -> None:
    """From the deadline or, if that has passed, from now."""
    clock = _running_clock(sitting)
    if seconds < 1:
        raise Declined("An extension must be at least a second.")
    told = _enter(sitting, f"extended {clock.title} by {spoken(seconds)}", reason)
    later = max(clock.deadline, sitting.desk.now) + timedelta(seconds=seconds)
    deadlines.move(sitting, clock, later, told)


def process(sitting: Sitting, words: str, reason: str) -> None:
    """The phase is named, so that one which has just run by itself is not followed by the next."""
    clock = _running_clock(sitting)
    named = sitting.rules.prompt_named(sitting.view(PUBLIC), words) or words
    if named.lower() != clock.prompt.lower():
        raise Declined(f"Nothing was run: the open phase is {clock.prompt}, not {words[:40]}.")
    sitting.news.tell(_enter(sitting, f"run {clock.title} without waiting", reason))
    phases.force(sitting, clock)

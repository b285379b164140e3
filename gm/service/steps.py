"""Takes a step of the rules, and keeps the clocks in line with it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from gm.games.api import Prompt, Step
from gm.service import pace, readiness, results
from gm.service.sitting import Sitting
from gm.store.tables import Clock

# A phase shorter than this is being played live, and a reminder would only be noise.
SHORTEST_REMINDED = timedelta(minutes=10)
LONGEST_NOTICE = timedelta(hours=12)


def take(sitting: Sitting, step: Step[Any, Any], **entry: object) -> None:
    """The results of a closed prompt go out when a worker has seen to the next one."""
    was_open = list(sitting.open_clocks())
    invited = sitting.invited() if was_open else set()
    sitting.record(step, **entry)
    follow(sitting)
    urgent, prompts = [event for event in step.events if event.urgent], sitting.prompts()
    sitting.news.urgent += urgent
    told = {name for event in urgent for name in event.audience}
    for clock in sitting.open_clocks():
        prompt = prompts[clock.prompt]
        if prompt.id in step.renewed and clock in was_open:
            _renew(sitting, clock, prompt)
        if anew := [name for name in prompt.invited if name in told or name not in invited]:
            counts = {name: clock.invitations.get(name, 0) + 1 for name in anew}
            clock.invitations, clock.tended = clock.invitations | counts, False
    if not prompts:
        sitting.game.status, sitting.game.proposal = "finished", None
        results.send_news(sitting)
    readiness.schedule(sitting)


def _reading(sitting: Sitting, clock: Clock) -> datetime:
    """The time by that clock. Play goes on in a pause, and resuming gives what is left after it."""
    paused = sitting.game.paused_at if sitting.game.status == "paused" else None
    return max(paused, clock.opened_at) if paused else sitting.desk.now


def _renew(sitting: Sitting, clock: Clock, prompt: Prompt) -> None:
    now, least = sitting.desk.now, pace.length(sitting, clock) * prompt.renewal
    clock.renewed_at, clock.renewed_position, clock.tended = now, sitting.game.head, False
    clock.said, clock.ready_at = {}, None  # it was said of something else
    if clock.deadline < (soonest := _reading(sitting, clock) + least):
        clock.deadline = pace.settle(sitting, soonest, least)
        clock.remind_at = reminder_time(soonest - least, clock.deadline)


def follow(sitting: Sitting) -> None:
    """Close and open clocks, so that each prompt of the state has one."""
    game, now, prompts = sitting.game, sitting.desk.now, sitting.prompts()
    running = sitting.open_clocks()
    for clock in running:
        if clock.prompt not in prompts:
            clock.closed_at, clock.closed_position, clock.due_at = now, game.head, None
    for prompt in prompts.values():
        if prompt.id not in [clock.prompt for clock in running]:
            sitting.db.add(_clock(sitting, prompt))
    _stop_and_restart(sitting, list(prompts.values()))


def reminder_time(now: datetime, deadline: datetime) -> datetime | None:
    length = deadline - now
    return deadline - min(length / 4, LONGEST_NOTICE) if length >= SHORTEST_REMINDED else None


def _clock(sitting: Sitting, prompt: Prompt) -> Clock:
    game, now = sitting.game, sitting.desk.now
    deadline = pace.deadline(sitting, prompt.clock, prompt.share)
    return Clock(
        game_id=game.id,
        prompt=prompt.id,
        title=prompt.title,
        kind=prompt.clock,
        share=prompt.share,
        replay=len(sitting.clocks_ever(Clock.prompt == prompt.id)),
        opened_at=now,
        opened_position=game.head,
        deadline=deadline,
        remind_at=reminder_time(now, deadline),
    )


def _stop_and_restart(sitting: Sitting, prompts: Sequence[Prompt]) -> None:
    now, stopped = sitting.desk.now, {prompt.stops for prompt in prompts}
    for clock in sitting.open_clocks():
        if clock.prompt in stopped:
            clock.stopped_at = clock.stopped_at or now
        elif clock.stopped_at:
            read = _reading(sitting, clock)
            later = clock.deadline + max(read - clock.stopped_at, timedelta())
            clock.deadline = pace.settle(sitting, later, pace.length(sitting, clock))
            clock.remind_at = clock.remind_at and reminder_time(read, clock.deadline)
            clock.stopped_at = None

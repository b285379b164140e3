"""Takes a step of the rules, and all that follows from it: clocks, results, the end."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from gm.games.api import Prompt, Step
from gm.service import readiness, results
from gm.service.sitting import Sitting
from gm.store.tables import Clock

# A phase shorter than this is being played live, and a reminder would only be noise.
SHORTEST_REMINDED = timedelta(minutes=10)
LONGEST_NOTICE = timedelta(hours=12)


def take(sitting: Sitting, step: Step[Any, Any], **entry: object) -> None:
    sitting.record(step, **entry)
    game, now, prompts = sitting.game, sitting.desk.now, sitting.prompts()
    running = sitting.open_clocks()
    closed = [clock for clock in running if clock.prompt not in prompts]
    for clock in closed:
        clock.closed_at, clock.closed_position, clock.due_at = now, game.head, None
    opened = [p for p in prompts.values() if p.id not in [clock.prompt for clock in running]]
    for prompt in opened:
        sitting.db.add(_clock(sitting, prompt))
    _stop_and_restart(sitting, list(prompts.values()))
    if not running:
        results.send_start(sitting)
    elif not prompts:
        game.status = "finished"
        results.send_ending(sitting, closed[0])
    else:
        results.send_urgent(sitting, step.events)
        if told := {name for prompt in opened for name in prompt.notified}:
            seats = [seat for seat in sitting.players() if seat.name in told]
            results.send_results(sitting, (closed or running)[0], seats)
    readiness.schedule(sitting)


def reminder_time(now: datetime, deadline: datetime) -> datetime | None:
    length = deadline - now
    return deadline - min(length / 4, LONGEST_NOTICE) if length >= SHORTEST_REMINDED else None


def _clock(sitting: Sitting, prompt: Prompt) -> Clock:
    game, now = sitting.game, sitting.desk.now
    deadline = now + timedelta(seconds=game.phase_seconds)
    return Clock(
        game_id=game.id,
        prompt=prompt.id,
        title=prompt.title,
        replay=len(sitting.clocks(Clock.prompt == prompt.id)),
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
            clock.deadline += now - clock.stopped_at
            clock.remind_at = clock.remind_at and reminder_time(now, clock.deadline)
            clock.stopped_at = None

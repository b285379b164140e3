"""Downtime costs nobody a turn: an outage shows in the pulses, and deadlines move."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlmodel import col, select, update

from gm.service import pace, readiness, results, steps, troubles
from gm.service.judge import Desk, Judge
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Game, Outbox

SWEEP = "sweep"
POLL = "poll"  # when the last whole poll of the mailbox began
SENDERS_RETRY = timedelta(hours=1)


def _outage(desk: Desk) -> timedelta:
    # A slow sweep is not an outage, however the two are set.
    return timedelta(seconds=max(desk.settings.outage_seconds, 2 * desk.settings.sweep_seconds))


def is_sweeping(desk: Desk) -> bool:
    pulse = desk.pulse(SWEEP)
    return pulse is not None and abs(desk.now - pulse.at) <= _outage(desk)


def _is_down(desk: Desk, server: str) -> bool:
    trouble = troubles.current(desk, server)
    return trouble is not None and desk.now - trouble.since > _outage(desk)


def was_listening(desk: Desk, until: datetime) -> bool:
    """Whether all mail sent by then has had its chance to reach the inbox, and be answered."""
    if not is_sweeping(desk) or _is_down(desk, troubles.RELAY):
        return False
    poll = desk.pulse(POLL)
    return not desk.settings.imap_url or (poll is not None and poll.at >= until)


def beat(judge: Judge) -> None:
    with judge.writing() as desk:
        if not is_sweeping(desk):
            pulse = desk.pulse(SWEEP)
            if pulse and pulse.at > desk.now:
                _clock_went_back(desk)
            else:
                _give_back(desk, pulse.at if pulse else None, "The judge was down")
        desk.set_pulse(SWEEP, desk.now)


def server_is_back(desk: Desk, server: str) -> bool:
    """A relay or a mailbox has answered. True if it had been failing."""
    trouble = troubles.current(desk, server)
    if trouble and _is_down(desk, server):
        could_not = "send" if server == troubles.RELAY else "read"
        _give_back(desk, trouble.since, f"The judge could not {could_not} mail")
    return troubles.clear(desk, server)


def _running(desk: Desk) -> Iterator[tuple[Sitting, Clock]]:
    for game_id in desk.db.exec(select(Game.id).where(Game.status == "playing")).all():
        sitting = Sitting(desk, game_id)
        yield from ((sitting, clock) for clock in sitting.open_clocks() if not clock.stopped_at)


def _give_back(desk: Desk, down_since: datetime | None, what: str) -> None:
    for sitting, clock in _running(desk):
        length = pace.length(sitting, clock)
        since = max(down_since or clock.opened_at, clock.opened_at)
        end = clock.deadline + timedelta(seconds=sitting.game.grace_seconds)
        if clock.ready_at:
            # Mail that could not be delivered meanwhile may take back somebody's "ready".
            clock.ready_at = desk.now + min(length / 4, SENDERS_RETRY)
            readiness.schedule(sitting)
        if since >= end or desk.now < clock.deadline - length / 10:
            continue
        lost = clock.deadline - since if since < clock.deadline else end - since
        later = pace.settle(sitting, desk.now + max(lost, length / 4), length)
        why = f"{what} near the deadline, so you have more time."
        soon = ' Everyone is ready, though, so it runs early unless somebody soon sends "wait".'
        move(sitting, clock, later, why + soon * bool(clock.ready_at))


def _clock_went_back(desk: Desk) -> None:
    """What was dated by the fast clock would otherwise wait for time to catch up."""
    desk.db.exec(update(Outbox).where(col(Outbox.due_at) > desk.now).values(due_at=desk.now))
    if (poll := desk.pulse(POLL)) and poll.at > desk.now:
        desk.db.delete(poll)
    for sitting, clock in _running(desk):
        clock.opened_at, clock.ready_at = min(clock.opened_at, desk.now), None
        fresh = pace.deadline(sitting, clock.kind)
        if clock.deadline > fresh + pace.length(sitting, clock) / 10:
            clock.deadline = fresh
            move(sitting, clock, fresh, "The judge's clock was put back, so the deadline is new.")
        readiness.schedule(sitting)


def postpone(sitting: Sitting, clock: Clock, deadline: datetime, why: str) -> None:
    """Never to an earlier time. The caller sends the news."""
    clock.deadline = max(deadline, clock.deadline)
    clock.remind_at = clock.remind_at and steps.reminder_time(sitting.desk.now, clock.deadline)
    readiness.schedule(sitting)
    for name in sitting.seats:
        sitting.news.tell(why, name)


def move(sitting: Sitting, clock: Clock, deadline: datetime, why: str) -> None:
    postpone(sitting, clock, deadline, why)
    sitting.news.heading = "A new deadline"
    results.send_news(sitting)

"""Downtime costs nobody a turn: the sweep's pulse shows an outage, and deadlines move."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from gm.service import posts, readiness, steps
from gm.service.judge import Desk, Judge
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Game

SWEEP = "sweep"
POLL = "poll"  # when the last whole poll of the mailbox began


def _outage(desk: Desk) -> timedelta:
    # A slow sweep is not an outage, however the two are set.
    return timedelta(seconds=max(desk.settings.outage_seconds, 2 * desk.settings.sweep_seconds))


def is_sweeping(desk: Desk) -> bool:
    pulse = desk.pulse(SWEEP)
    return pulse is not None and desk.now - pulse.at <= _outage(desk)


def was_listening(desk: Desk, until: datetime) -> bool:
    """Whether all mail sent by then has had its chance to reach the inbox."""
    if not is_sweeping(desk):
        return False
    poll = desk.pulse(POLL)
    return not desk.settings.imap_url or (poll is not None and poll.at >= until)


def beat(judge: Judge) -> None:
    with judge.writing() as desk:
        if not is_sweeping(desk):
            pulse = desk.pulse(SWEEP)
            _give_back(desk, pulse.at if pulse else None)
        desk.set_pulse(SWEEP, desk.now)


def _give_back(desk: Desk, down_since: datetime | None) -> None:
    running = (
        select(Clock).join(Game).where(Game.status == "playing", col(Clock.closed_at).is_(None))
    )
    for clock in desk.db.exec(running.order_by(col(Clock.game_id))).all():
        game = desk.db.get_one(Game, clock.game_id)
        length = timedelta(seconds=game.phase_seconds)
        since = max(down_since or clock.opened_at, clock.opened_at)
        end = clock.deadline + timedelta(seconds=game.grace_seconds)
        if clock.stopped_at or since >= end or desk.now < clock.deadline - length / 10:
            continue
        lost = clock.deadline - since if since < clock.deadline else end - since
        why = "The judge was down near the deadline, so you have more time."
        move(Sitting(desk, game.id), clock, desk.now + max(lost, length / 4), why)


def move(sitting: Sitting, clock: Clock, deadline: datetime, why: str) -> None:
    clock.deadline = deadline
    clock.remind_at = clock.remind_at and steps.reminder_time(sitting.desk.now, deadline)
    readiness.schedule(sitting)
    for seat in sitting.players():
        posts.to_seat(sitting, seat, Post(kind="notice", heading="A new deadline", lead=(why,)))

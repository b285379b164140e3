"""Finds outages from the pulses, and moves deadlines so that downtime costs nobody a turn."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import col, select, update

from gm.service.clocks import readiness, timing
from gm.service.core.context import AppContext, Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.queues import server_errors
from gm.service.running import deadlines
from gm.service.uptime import gaps, heartbeats
from gm.store.database import is_outage
from gm.store.tables import Clock, Game, Outbox

log = logging.getLogger(__name__)

SWEEP = "sweep"
POLL = "poll"  # when the last whole poll of the mailbox began
SENDERS_RETRY = timedelta(hours=1)


def _outage(tx: Transaction) -> timedelta:
    # A slow sweep is not an outage, however the two are set.
    return timedelta(seconds=max(tx.settings.outage_seconds, 2 * tx.settings.sweep_seconds))


def is_sweeping(tx: Transaction) -> bool:
    pulse = tx.pulse(SWEEP)
    return pulse is not None and abs(tx.now - pulse.at) <= _outage(tx)


def _is_down(tx: Transaction, server: str) -> bool:
    error = server_errors.current(tx, server)
    return error is not None and tx.now - error.since > _outage(tx)


def was_listening(tx: Transaction, until: datetime) -> bool:
    """Whether all mail sent by then has had its chance to reach the inbox, and be answered."""
    if not is_sweeping(tx) or _is_down(tx, server_errors.RELAY) or heartbeats.silent(tx, until):
        return False
    sweep = tx.pulse(SWEEP)
    if sweep is None or sweep.at < until or not heartbeats.were_open(tx, until):
        return False
    if not tx.settings.imap_url:
        return True
    poll = tx.pulse(POLL)
    return poll is not None and poll.at >= until


def record_sweep(context: AppContext) -> None:
    with context.writing() as tx:
        if heartbeats.silent(tx, tx.now):
            return
        if up := is_sweeping(tx):
            tx.set_pulse(SWEEP, tx.now)
    if not up:
        _come_back(context)
    extend_after_outage(context)


def sweep_for_visitor(context: AppContext, game_id: int) -> None:
    """Stand in for the next sweep if a game fell due since the last, so that it can close now.

    For the site alone: that it answers shows that the judge did not stop just before.
    """
    with context.reading() as tx:
        last = tx.pulse(SWEEP)
        if last is None or not is_sweeping(tx):
            return
        since_then = (col(Clock.due_at) > last.at, col(Clock.due_at) <= tx.now)
        due = tx.db.exec(select(Clock.id).where(Clock.game_id == game_id, *since_then)).first()
    if due is not None:
        record_sweep(context)


def _come_back(context: AppContext) -> None:
    """Move deadlines after downtime. The pulse is set last, so that no phase closes before."""
    with context.job_lock("outage") as mine:
        with context.reading() as tx:
            if not mine or is_sweeping(tx):
                return
            pulse = tx.pulse(SWEEP)
        if pulse and pulse.at > tx.now:
            _clock_went_back(context)
        else:
            _give_back(context, pulse.at if pulse else None, "The judge was down")
        with context.writing() as tx:
            tx.set_pulse(SWEEP, tx.now)


def server_is_back(tx: Transaction, server: str) -> bool:
    """Record that a server answers. True if it had failed; `extend_after_outage` is then due."""
    error = server_errors.current(tx, server)
    if error and server == server_errors.MAILBOX:
        gaps.ended(tx, gaps.MAILBOX)
    if error and _is_down(tx, server):
        error.over = True
        server_errors.save(tx, server, error)
    elif error:
        tx.drop_pulse(server)
    return error is not None


def extend_after_outage(context: AppContext) -> None:
    """Move the deadlines that a server's outage touched. Until then, it counts as down."""
    for server, could_not in ((server_errors.RELAY, "send"), (server_errors.MAILBOX, "read")):
        with context.reading() as tx:
            error = server_errors.current(tx, server)
        if error and error.over:
            with context.job_lock("outage") as mine:
                if mine:
                    _give_back(context, error.since, f"The judge could not {could_not} mail")
                    with context.writing() as tx:
                        tx.has_work = tx.drop_pulse(server)


def _running(context: AppContext, near_the_end: bool) -> list[int]:
    """List the games with a running clock or, with `near_the_end`, one that an outage may touch."""
    clocks = select(Clock.game_id, Clock.deadline, Game.phase_seconds, Game.terms).join(Game)
    clocks = clocks.where(col(Clock.due_at).is_not(None))
    with context.reading() as tx:
        all_ready = clocks.where(col(Clock.ready_at).is_not(None))
        found = {game_id for game_id, *_ in tx.db.exec(all_ready)}
        for game_id, end, usual, stored in tx.db.exec(clocks.execution_options(yield_per=1000)):
            longest = max([usual, *stored.get("lengths", {}).values()])
            if not near_the_end or (end - tx.now).total_seconds() <= longest / 10:
                found.add(game_id)
    return sorted(found)


def _each(
    context: AppContext, games: list[int], change: Callable[[LoadedGame, Clock], None]
) -> None:
    """Change the running clocks of games, in a commit for each, since there may be thousands."""
    for game_id in games:
        try:
            with context.writing() as tx:
                game = LoadedGame(tx, game_id)
                for clock in deadlines.running_clocks(game):
                    change(game, clock)
        except Exception as error:
            if is_outage(error):
                raise
            # It is parked when next tended. The other games must not wait for it.
            log.exception("The deadline of game %s could not be moved", game_id)


def extend_deadline(game: LoadedGame, clock: Clock, down_since: datetime | None, what: str) -> None:
    """Move a deadline, if the time since then was lost near it."""
    now, length = game.tx.now, timing.length(game, clock)
    since = max(down_since or clock.opened_at, clock.opened_at)
    end = clock.deadline + timing.grace(game, clock)
    if clock.ready_at:
        # Mail that could not be delivered meanwhile may take back somebody's "ready".
        clock.ready_at = now + min(length / 4, SENDERS_RETRY)
        readiness.schedule(game)
    if since >= end or now < clock.deadline - length / 10:
        return
    lost = clock.deadline - since if since < clock.deadline else end - since
    later = timing.next_allowed_time(game, now + max(lost, length / 4), length)
    why = f"{what} near the deadline, so you have more time."
    if clock.ready_at:
        why += ' Everyone is ready, though, so it runs early unless somebody soon sends "wait".'
    deadlines.move(game, clock, later, why, timing.affected_seats(game, clock))


def _give_back(context: AppContext, down_since: datetime | None, what: str) -> None:
    give = partial(extend_deadline, down_since=down_since, what=what)
    _each(context, _running(context, near_the_end=True), give)


def _clock_went_back(context: AppContext) -> None:
    """Reset what a fast system clock dated, which would otherwise wait for time to catch up."""

    def reset(game: LoadedGame, clock: Clock) -> None:
        clock.opened_at, clock.ready_at = min(clock.opened_at, game.tx.now), None
        fresh = timing.deadline(game, clock.kind, clock.share)
        if clock.deadline > fresh + timing.length(game, clock) / 10:
            clock.deadline = fresh
            why = "The judge's clock was put back, so the deadline is new."
            deadlines.move(game, clock, fresh, why, timing.affected_seats(game, clock))
        readiness.schedule(game)

    with context.writing() as tx:
        tx.db.exec(update(Outbox).where(col(Outbox.due_at) > tx.now).values(due_at=tx.now))
        if (poll := tx.pulse(POLL)) and poll.at > tx.now:
            tx.drop_pulse(POLL)
    _each(context, _running(context, near_the_end=False), reset)

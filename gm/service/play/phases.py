"""Runs what is due in a game: bots, reminders, and closing a phase when its time has come."""

import logging
from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.service.accounts import seat_history
from gm.service.clocks import readiness, timing
from gm.service.core.context import AppContext, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.notify import results
from gm.service.play import ahead, orders, reminders
from gm.service.play.submission import file
from gm.service.queues import inbox, mail_queue, server_errors
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import attendance, mail_delays, pauses, review, steps
from gm.service.uptime import gaps, heartbeats, outages
from gm.store.database import is_outage
from gm.store.queries import Query
from gm.store.tables import Clock, Player, Seat

log = logging.getLogger(__name__)

_DUE = select(Clock.game_id).where(col(Clock.due_at) <= bindparam("now"))
_DUE_IN_GAME = Query(_DUE.where(Clock.game_id == bindparam("game")).limit(1))


def due_games(tx: Transaction, only: int | None = None, most: int | None = None) -> list[int]:
    """Return the ids of the games that have work due, the longest due first."""
    if only:
        return list(_DUE_IN_GAME.all(tx.db, now=tx.now, game=only))
    due = _DUE.order_by(col(Clock.due_at)).limit(most)
    return list(dict.fromkeys(tx.db.exec(due, params={"now": tx.now})))


def catch_up(context: AppContext, only: int | None = None) -> None:
    """Advance the games that are due, so that late orders cannot slip into a finished phase."""
    with context.reading() as tx:
        due = due_games(tx, only)
    for game_id in due:
        advance(context, game_id)


def advance(context: AppContext, game_id: int) -> None:
    """Do what is due in one game. Safe to run twice: all is checked again under the lock."""
    try:
        with context.writing() as tx:
            game = LoadedGame(tx, game_id)
            if game.row.status == "playing":
                _run_due_work(game)
    except Exception as error:
        if is_outage(error):
            raise  # the sweep will come back
        log.exception("A step of game %s raised, so the game is parked", game_id)
        _park(context, game_id, type(error).__name__)


def _run_due_work(game: LoadedGame) -> None:
    tx, head = game.tx, game.row.head
    opened: list[Clock] = []
    for _ in range(orders.kind(game).MOST_PROMPTS_AT_ONCE):
        if game.row.status != "playing":
            break
        running = [clock for clock in game.open_clocks() if not clock.stopped_at]
        if new := [clock for clock in running if not clock.tended]:
            opened.append(new[0])
            open_prompt(game, new[0])
        elif not any(_close_if_due(game, clock) for clock in running):
            break
    if game.row.status == "finished":
        return
    unopened = [clock for clock in game.open_clocks() if not (clock.tended or clock.stopped_at)]
    results.send_news(game, [clock for clock in (*opened, *unopened) if not clock.closed_at])
    for clock in game.open_clocks():
        if clock.remind_at and clock.remind_at <= tx.now and not clock.stopped_at:
            clock.remind_at = None
            reminders.send(game, clock)
    had_work = tx.has_work
    readiness.schedule(game)
    # What is still due waits for mail to be read. The sweep retries; a nudge would spin.
    tx.has_work = had_work or game.row.head != head


def open_prompt(game: LoadedGame, clock: Clock) -> None:
    """File what was sent ahead for a new prompt, and let the bots answer it."""
    rules, kind = game.rules, orders.kind(game)
    clock.tended = True
    kind.on_open(game, clock)
    for seat in game.players():
        ahead.file_kept(game, seat, clock)
    prompt = None if clock.closed_at else game.prompts()[clock.prompt]
    for name in dict.fromkeys((*prompt.invited, *prompt.asked) if prompt else ()):
        seat = game.seats[name]
        if seat.bot and clock.closed_at is None and not clock.stopped_at:
            for batch in rules.batches(kind.bot_lines(game, seat, clock)):
                if accepted := rules.check(game.view(name), batch).accepted:
                    file(game, seat, accepted)


def _close_if_due(game: LoadedGame, clock: Clock) -> bool:
    tx, prompt = game.tx, game.prompts()[clock.prompt]
    if clock.review_until:
        if over := clock.review_until <= tx.now and _has_read(game, clock.review_until):
            _close(game, clock)
        return over
    lapse = readiness.lapse_moment(game, prompt, clock)
    if lapse and _may_run_early(game, clock, lapse):
        answered = [game.seats[name] for name in prompt.needed]
        for seat in answered:
            seat.misses = 0
        seat_history.note(game, answered, missed=False)
        _close(game, clock)
        return True
    end = readiness.last_moment(game, prompt, clock)
    early = readiness.early_moment(game, prompt, clock)
    # Mail that came during grace is on time too, even if nobody is late any more.
    cutoff = min(tx.now, clock.deadline + timing.grace(game, clock))
    timed_out = (
        end <= tx.now
        and outages.was_listening(tx, end)
        and _has_read(game, max(cutoff, end))
        and not mail_delays.holds_deadline(game, clock)
    )
    if timed_out and gaps.extend_for_retries(game, clock, end):
        return False
    if not timed_out and not (early and _may_run_early(game, clock, early)):
        return False
    present = [seat for seat in game.players() if not seat.disorder]
    if not attendance.record_misses(game, clock) or review.hold(game, clock):
        return False
    _close(game, clock)
    if any(seat.disorder for seat in present):
        pauses.pause_if_deserted(game)
    return True


def _may_run_early(game: LoadedGame, clock: Clock, moment: datetime) -> bool:
    tx = game.tx
    return (
        moment <= tx.now
        and outages.is_sweeping(tx)
        and not heartbeats.silent(tx, tx.now)
        and _has_read(game, tx.now)
        and not gaps.holds_early_run(game, clock)
        and not mail_delays.holds_early_run(game, clock)
    )


def force(game: LoadedGame, clock: Clock) -> None:
    """Close a prompt now. Nobody has missed a deadline that never came."""
    if not clock.tended:
        open_prompt(game, clock)
    if clock.closed_at is None:
        _close(game, clock)
    if game.row.status != "finished":
        _run_due_work(game)


def _close(game: LoadedGame, clock: Clock) -> None:
    orders.kind(game).on_close(game, clock)
    clock.review_until = None
    if clock.closed_at is None:  # a seat's leaving can end its turn
        step = game.rules.close(game.state, clock.prompt, game.dice)
        with pauses.if_left_deserted(game):
            steps.apply(game, step, kind="close", prompt=clock.prompt)
    if following := ahead.next_to_settle(game):
        open_prompt(game, following)
        ahead.file_defaults(game, following)
        _close(game, following)


def _has_read(game: LoadedGame, until: datetime) -> bool:
    tx = game.tx
    return not server_errors.mailbox_is_down(tx) and inbox.has_read(tx, game.row.id, until)


def _park(context: AppContext, game_id: int, trouble: str) -> None:
    with context.writing() as tx:
        game = tx.lock_game(game_id)
        game.status, game.trouble = "parked", trouble
        for clock in tx.db.exec(select(Clock).where(Clock.game_id == game_id)):
            clock.due_at = None
        fault = (
            f"The judge met a fault ({trouble}) while running {game.name}, and has stopped its"
            " clock. No order is lost, and you will have new time when it goes on."
        )
        advice = (
            "The host's log has the details."
            f" Once it is mended, the host runs: fogpost game resume {game.name}"
        )
        # Not through the game's own state, which may be what is broken.
        people = select(Seat, Player.address).join(Player).where(Seat.game_id == game_id)
        for seat, address in tx.db.exec(people).all():
            lead = (fault, advice) if is_gm_seat(seat) else (fault,)
            notice = OutgoingMail(
                kind="notice", heading=f"{game.name} is parked", lead=lead, game=game.name
            )
            mail_queue.to_address(tx, address, notice)

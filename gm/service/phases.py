"""A worker's care of one game: bots, reminders, and closing a phase when its time has come."""

import logging
from datetime import datetime, timedelta

from sqlalchemy.exc import OperationalError
from sqlmodel import col, select

from gm.games.api import GM
from gm.service import (
    accounts,
    deadlines,
    holdups,
    orders,
    posts,
    readiness,
    receipts,
    steps,
    troubles,
)
from gm.service.judge import Declined, Desk, Judge
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Game, Inbox, Player, Seat

log = logging.getLogger(__name__)


def due_games(desk: Desk) -> list[int]:
    due = select(Clock.game_id).where(col(Clock.due_at) <= desk.now).distinct()
    return list(desk.db.exec(due))


def catch_up(judge: Judge) -> None:
    """Run before taking orders, so that late ones do not slip into a phase that is over."""
    with judge.reading() as desk:
        due = due_games(desk)
    for game_id in due:
        tend(judge, game_id)


def tend(judge: Judge, game_id: int) -> None:
    """Safe to run twice, or for nothing: all is checked again under the lock."""
    try:
        with judge.writing() as desk:
            sitting = Sitting(desk, game_id)
            if sitting.game.status == "playing":
                _tend(sitting)
    except OperationalError:
        raise  # the database's trouble, not the game's: the sweep will come back
    except Exception as error:
        log.exception("A step of game %s raised, so the game is parked", game_id)
        _park(judge, game_id, type(error).__name__)


def _tend(sitting: Sitting) -> None:
    now = sitting.desk.now
    for clock in sitting.open_clocks():
        if clock.stopped_at or clock.closed_at:
            continue
        if not clock.bots_played:
            _play_bots(sitting, clock)
        if clock.closed_at or _close_if_due(sitting, clock, now):
            return  # one phase to a commit
        if clock.remind_at and clock.remind_at <= now:
            clock.remind_at = None
            _remind(sitting, clock)
    had_work = sitting.desk.has_work
    readiness.schedule(sitting)
    # What is still due waits for mail to be read. The sweep retries; a nudge would spin.
    sitting.desk.has_work = had_work


def _close_if_due(sitting: Sitting, clock: Clock, now: datetime) -> bool:
    prompt = sitting.prompts()[clock.prompt]
    end = readiness.last_moment(sitting, prompt, clock)
    timed_out = end <= now and _has_all_mail(sitting.desk, end, polled=True)
    timed_out = timed_out and not holdups.is_held_up(sitting.desk, clock)
    if timed_out or (
        readiness.runs_early(sitting, prompt, clock) and _has_all_mail(sitting.desk, now, False)
    ):
        _close(sitting, clock)
        return True
    return False


def _has_all_mail(desk: Desk, until: datetime, polled: bool) -> bool:
    """Whether all that came in time has been read. After downtime, deadlines move first."""
    if troubles.mailbox_is_down(desk) or (polled and not deadlines.was_listening(desk, until)):
        return False
    unread = select(Inbox.id).where(col(Inbox.read_at).is_(None), Inbox.received_at <= until)
    return desk.db.exec(unread).first() is None


def _close(sitting: Sitting, clock: Clock) -> None:
    step = sitting.rules.close(sitting.state, clock.prompt, sitting.dice)
    steps.take(sitting, step, kind="close", prompt=clock.prompt)
    for seat in sitting.players():
        for prompt in seat.ahead.keys() & sitting.prompts().keys():
            answer = receipts.Answer(said=["These are the orders that you sent ahead."])
            batches = seat.ahead[prompt]
            orders.clear_ahead(seat, prompt)
            for lines in batches:
                answer.add(orders.submit(sitting, seat, lines))
            posts.to_seat(sitting, seat, receipts.post_for(sitting, seat, answer))


def _play_bots(sitting: Sitting, clock: Clock) -> None:
    rules = sitting.rules
    clock.bots_played = True
    for name in sitting.prompts()[clock.prompt].asked:
        seat = sitting.seats[name]
        if seat.bot and clock.closed_at is None:
            lines = rules.bot(sitting.view(name), sitting.dice.derive(f"bot {name}"))
            for batch in rules.batches(lines):
                if accepted := rules.check(sitting.view(name), batch).accepted:
                    orders.file(sitting, seat, accepted)


def _remind(sitting: Sitting, clock: Clock) -> None:
    prompt = sitting.prompts()[clock.prompt]
    for seat in sitting.players():
        player = sitting.player(seat)
        owes = sitting.rules.unordered(sitting.view(seat.name)) or not orders.on_file(sitting, seat)
        silent = seat.name in prompt.asked and owes and not readiness.is_ready(prompt, clock, seat)
        if player and (seat.held or (player.reminders and silent)):
            post = Post(
                kind="reminder",
                heading="The deadline is near",
                sections=receipts.standing(sitting, seat),
                closing=('Reply "stop reminders" to get no more of these.',) * (not seat.held),
                unsubscribe="" if seat.held else accounts.unsubscribe_code(player),
            )
            posts.to_seat(sitting, seat, post)


def _park(judge: Judge, game_id: int, trouble: str) -> None:
    with judge.writing() as desk:
        game = desk.db.get_one(Game, game_id)
        game.status, game.trouble = "parked", trouble
        for clock in desk.db.exec(select(Clock).where(Clock.game_id == game_id)):
            clock.due_at = None
        gm = select(Player).join(Seat).where(Seat.game_id == game_id, Seat.name == GM)
        # Not through the game's own state, which may be what is broken.
        lead = (
            f"The judge met a fault ({trouble}) while running {game.name}, and has stopped its"
            " clock. No order is lost. The host's log has the details.",
            f"Once it is mended, the host runs: fogpost game resume {game.name}",
        )
        post = Post(kind="notice", heading=f"{game.name} is parked", lead=lead, game=game.name)
        posts.to_address(desk, desk.db.exec(gm).one().address, post)


def resume(sitting: Sitting) -> None:
    if sitting.game.status != "parked":
        raise Declined(f"{sitting.game.name} is {sitting.game.status}, not parked.")
    sitting.game.status, sitting.game.trouble = "playing", ""
    fresh = sitting.desk.now + timedelta(seconds=sitting.game.phase_seconds)
    for clock in sitting.open_clocks():
        deadlines.move(sitting, clock, fresh, "The game was stopped by a fault, and goes on now.")

"""A phase waits for the mail that its players need, and they get time to answer it."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam
from sqlalchemy.orm import defer
from sqlmodel import col, select, update

from gm.service.clocks import readiness, timing
from gm.service.core import wording
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.queues import ranks, send_rate, server_errors
from gm.service.queues.ranks import Rank
from gm.service.running import deadlines
from gm.store.queries import Query
from gm.store.tables import Clock, Outbox, Seat

# Begins the `failure` of a mail that waits through no fault of its own or of its reader.
HELD = "Held up: "
CAME_BACK = "It came back: "  # follows that, or stands alone once no phase waits for the mail
# For this many tries, about 20 minutes, a failing mail holds its reader's later mails and phase.
TRIES_IN_ORDER = 8

_URGENT = Query(
    select(Outbox)
    .options(defer(Outbox.post))  # type: ignore[arg-type]
    .where(col(Outbox.due_at).is_not(None), Outbox.rank <= int(Rank.NOTICE))
    .where(Outbox.game_id == bindparam("game"), Outbox.created_at >= bindparam("since"))
)


def mark_waiting_mail(tx: Transaction, why: str) -> int:
    """Mark due mail as held up. Returns how many were not marked before."""
    untried = select(Outbox.id).where(col(Outbox.due_at) <= tx.now, col(Outbox.failure) == "")
    # A row that is locked is being marked, or tried, by another sender.
    free = col(Outbox.id).in_(untried.with_for_update(skip_locked=True))
    return tx.db.exec(update(Outbox).where(free).values(failure=HELD + why)).rowcount


def any_held(tx: Transaction) -> bool:
    """Whether any unsent mail waits through the fault of the relay."""
    held = (col(Outbox.due_at).is_not(None), col(Outbox.failure).startswith(HELD))
    return tx.db.exec(select(Outbox.id).where(*held).limit(1)).first() is not None


def holds_deadline(game: LoadedGame, clock: Clock) -> bool:
    """Whether mail that a player needs is unsent. One bad address holds it only briefly."""
    ranks.promote_last_refusals(game.tx, clock)
    return any(
        row.failure.startswith(HELD) or row.attempts <= TRIES_IN_ORDER
        for row in _unsent(game, clock)
    )


def holds_early_run(game: LoadedGame, clock: Clock) -> bool:
    """Whether unsent mail holds an early run. Mail that is about to go is not waited for."""
    tx = game.tx
    ranks.promote_last_refusals(tx, clock)
    # A reminder to one who has not answered cannot concern a phase that is about to run early.
    rows = [row for row in _unsent(game, clock) if row.rank != Rank.REMINDER]
    if any(row.failure.startswith(HELD) for row in rows):
        return True
    untried = [row for row in rows if not row.failure]
    if not untried:
        return False
    errors = (server_errors.RELAY, server_errors.REFUSING)
    refusing = any(server_errors.current(tx, name) for name in errors)
    spent = send_rate.current(tx).lowest < Rank.REFUSAL
    return refusing or spent or any(_is_late(tx, row) for row in untried)


def unprompted(game: LoadedGame, clock: Clock) -> list[Seat]:
    """List the seats whose prompt is still being tried, at an address not known to be dead."""
    waiting = {row.seat_id for row in _unsent(game, clock) if _opens(row, clock)}
    seats = [seat for seat in game.players() if seat.id in waiting]
    return [seat for seat in seats if (player := game.player(seat)) and not player.failing]


def extend_for_late_mail(tx: Transaction, row: Outbox) -> None:
    """Give the reader of a needed mail time to answer, if it goes out late."""
    if row.game_id is None or row.rank > Rank.NOTICE or not (row.failure or _is_late(tx, row)):
        return
    if row.failure.startswith(CAME_BACK):
        return
    game = LoadedGame(tx, row.game_id)
    for clock in deadlines.running_clocks(game):
        if _is_needed(game, clock, row):
            _give_time(game, clock, row)


def _give_time(game: LoadedGame, clock: Clock, row: Outbox) -> None:
    now, length = game.tx.now, timing.length(game, clock)
    lost, left = now - row.created_at, clock.deadline - now
    by_judge = row.failure.startswith(HELD) or not row.failure
    # Both limits spare everyone a mail about a short delay.
    if _opens(row, clock) and by_judge and min(length - left, lost) > length / 10:
        fair, what = length, f"The mail that opened this {wording.period(game)}"
    elif _is_late(game.tx, row) and left < min(lost, length / 8):
        # No less than the relay's outage gives back, which would no longer see a near deadline.
        outage = server_errors.current(game.tx, server_errors.RELAY)
        cut_off = min(clock.deadline - outage.since, length) if outage else timedelta()
        fair, what = max(length / 4, cut_off), "Mail from the judge"
        what = "The judge could not send mail near the deadline, and some" if outage else what
    else:
        fair, what = timedelta(), ""
    if fair:
        why = f"{what} was held up, so you have more time."
        later = timing.next_allowed_time(game, now + fair, length)
        deadlines.move(game, clock, later, why, timing.affected_seats(game, clock))
    if _is_late(game.tx, row):
        if clock.ready_at:
            clock.not_before = max(clock.not_before or now, now + min(lost, length / 4))
        if _opens(row, clock):
            readiness.restart_lapse(game, clock)
        readiness.schedule(game)


def _unsent(game: LoadedGame, clock: Clock) -> Sequence[Outbox]:
    rows = _URGENT.all(game.db, game=clock.game_id, since=clock.opened_at)
    return [row for row in rows if _is_needed(game, clock, row)]


def _is_needed(game: LoadedGame, clock: Clock, row: Outbox) -> bool:
    prompt = game.prompts()[clock.prompt]
    seat = next((seat for seat in game.players() if seat.id == row.seat_id), None)
    if seat is None or row.created_at < clock.opened_at:
        return False
    if seat.name not in (*prompt.needed, *prompt.asked):
        return False
    if row.rank == Rank.REFUSAL:
        # One who has said "ready" since may not know that an order failed.
        return readiness.can_correct(game, prompt, seat)
    if CAME_BACK in row.failure and seat.name in clock.heard:
        return False  # it has given orders, so it knows of the phase whatever the bounce says
    reminds = row.rank == Rank.REMINDER and row.created_at < clock.deadline
    asks = reminds or _opens(row, clock)
    return asks and not readiness.is_ready(prompt, clock, seat)


def _opens(row: Outbox, clock: Clock) -> bool:
    # A phase that a GM or a ruleset puts again is announced by a notice, made at that moment.
    put = clock.renewed_at or clock.opened_at
    return row.rank == Rank.PROMPT or (row.rank == Rank.NOTICE and row.created_at == put)


def _is_late(tx: Transaction, row: Outbox) -> bool:
    return (tx.now - row.created_at).total_seconds() > tx.settings.outage_seconds

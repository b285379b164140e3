"""Nobody loses a turn to a relay that held up the mail which opened the phase."""

from sqlmodel import col, func, select, update

from gm.service import deadlines, pace, wording
from gm.service.judge import Desk
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Outbox

# Begins the `failure` of a mail that waits through no fault of its own or of its reader.
HELD = "Held up: "


def mark_waiting_mail(desk: Desk, why: str) -> int:
    """Returns how many were not marked before."""
    untried = select(Outbox.id).where(col(Outbox.due_at) <= desk.now, col(Outbox.failure) == "")
    # A row that is locked is being marked, or tried, by another sender.
    free = col(Outbox.id).in_(untried.with_for_update(skip_locked=True))
    return desk.db.exec(update(Outbox).where(free).values(failure=HELD + why)).rowcount


def is_held_up(desk: Desk, clock: Clock) -> bool:
    # A phase and the mails that open it are made in one transaction, at one moment.
    opening = select(Outbox.id).where(
        col(Outbox.due_at).is_not(None),
        Outbox.game_id == clock.game_id,
        Outbox.created_at == (clock.renewed_at or clock.opened_at),
        col(Outbox.failure).startswith(HELD),
    )
    return desk.db.exec(opening).first() is not None


def make_up_for(desk: Desk, row: Outbox) -> None:
    """As a mail goes out at last, the phase that it opens gets its whole length again."""
    # One that was never tried has waited for the judge itself to start.
    overdue = (desk.now - row.created_at).total_seconds() > desk.settings.outage_seconds
    if row.game_id is None or not (row.failure.startswith(HELD) or (overdue and not row.failure)):
        return
    opened = select(Clock.id).where(
        Clock.game_id == row.game_id,
        func.coalesce(Clock.renewed_at, Clock.opened_at) == row.created_at,
        col(Clock.closed_at).is_(None),
    )
    if desk.db.exec(opened).first() is None:
        return
    sitting = Sitting(desk, row.game_id)
    for clock in sitting.open_clocks() if sitting.game.status == "playing" else ():
        length, put = pace.length(sitting, clock), clock.renewed_at or clock.opened_at
        # A short delay is not worth a mail to everyone.
        worth_it = min(desk.now + length - clock.deadline, desk.now - row.created_at) > length / 10
        if worth_it and put == row.created_at and not clock.stopped_at:
            period = wording.period(sitting)
            why = f"The mail that opened this {period} was held up, so you have more time."
            later = pace.settle(sitting, desk.now + length, length)
            deadlines.move(sitting, clock, later, why, deadlines.concerned(sitting, clock))

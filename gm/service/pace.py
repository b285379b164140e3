"""When deadlines fall. Hours and days are the game's own, so they hold across daylight saving."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import select

from gm.service.sitting import Sitting
from gm.service.terms import Terms
from gm.store.tables import Absence, Clock

QUICK = timedelta(hours=12)
DAY = timedelta(days=1)
# A phase that opens just after the fixed hour, or spans a change of the clocks, may be this much
# short (and the grace that the last one used), and not a whole day long.
LEEWAY = timedelta(hours=2)


def length_of(sitting: Sitting, kind: str) -> timedelta:
    if kind in sitting.terms.lengths:
        return timedelta(seconds=sitting.terms.lengths[kind])
    usual = timedelta(seconds=sitting.game.phase_seconds)
    return min(usual, QUICK) if kind in sitting.rules.quick_clocks else usual


def length(sitting: Sitting, clock: Clock) -> timedelta:
    return length_of(sitting, clock.kind) * clock.share


def grace(sitting: Sitting, clock: Clock) -> timedelta:
    own = clock.grace_seconds
    return timedelta(seconds=sitting.game.grace_seconds if own is None else own)


def deadline(sitting: Sitting, kind: str, share: float = 1) -> datetime:
    """For a phase that opens now."""
    span, terms = length_of(sitting, kind) * share, sitting.terms
    used = timedelta(seconds=sitting.game.grace_seconds)
    leeway = min(span / 4, LEEWAY + used) if terms.hour is not None else timedelta()
    soonest = max(span - leeway, timedelta(seconds=terms.shortest))
    return settle(sitting, sitting.desk.now + soonest, span)


def settle(sitting: Sitting, moment: datetime, span: timedelta) -> datetime:
    """The first moment from this one that the calendar and everyone's absences allow."""
    moment = on_the_calendar(sitting.terms, moment)
    for away in _absences(sitting):
        back = away.ends_at + min(span, DAY)  # coming home is no time to order in
        if away.starts_at <= moment < back:
            moment = on_the_calendar(sitting.terms, back)
    return moment


def on_the_calendar(terms: Terms, moment: datetime) -> datetime:
    zone = ZoneInfo(terms.zone)
    local = moment.astimezone(zone)
    if terms.hour is None and local.weekday() not in terms.skip:
        return moment
    hour = local.time() if terms.hour is None else time(*divmod(terms.hour, 60))
    day: date = local.date()
    while (found := datetime.combine(day, hour, zone).astimezone(UTC)) < moment or (
        day.weekday() in terms.skip
    ):
        day += DAY
    return found


def _absences(sitting: Sitting) -> list[Absence]:
    """They count whether or not the seat has anything to order, or the clock would tell."""
    booked = sitting.db.exec(select(Absence).where(Absence.game_id == sitting.game.id)).all()
    in_play = [seat.name for seat in sitting.in_play()] if booked else []
    if booked and sitting.rules.acts_at_once:  # all can see whose turn it is
        prompts = sitting.prompts().values()
        stopped = {prompt.stops for prompt in prompts}
        in_play = [name for p in prompts if p.id not in stopped for name in p.needed]
    counted = [a for a in booked if a.seat in in_play and not a.cancelled]
    return sorted(counted, key=lambda away: away.starts_at)

"""Holidays booked ahead. They move later deadlines, never one that players have been told."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from gm.service.clocks import timing
from gm.service.core import dates, durations, wording
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.running import absence_costs, seating
from gm.store.tables import Absence, Seat

MOST_PENDING = 3
FARTHEST = timedelta(days=366)
FARTHEST_EAST = timedelta(hours=13)  # New Zealand's summer time


def _zone(game: LoadedGame, seat: Seat) -> ZoneInfo:
    player = game.player(seat)
    return ZoneInfo(player.timezone if player else "UTC")


def _all(game: LoadedGame, seat: Seat) -> Sequence[Absence]:
    return [away for away in game.absences() if away.seat == seat.name]


def pending(game: LoadedGame, seat: Seat) -> list[Absence]:
    return [away for away in _all(game, seat) if away.ends_at > game.tx.now and not away.cancelled]


def _length(away: Absence) -> int:
    return round((away.ends_at - away.starts_at) / timing.DAY)


def days_left(game: LoadedGame, seat: Seat) -> int:
    spent = sum(_length(away) - away.refunded for away in _all(game, seat))
    return game.settings.absence_days - spent


def days_of(game: LoadedGame, seat: Seat, away: Absence) -> tuple[date, date]:
    """Return an absence's first and last day, as they were booked."""
    first = _day_begun(away.starts_at, ZoneInfo(away.zone) if away.zone else _zone(game, seat))
    return first, first + timedelta(days=_length(away) - 1)


def _day_begun(midnight: datetime, zone: ZoneInfo) -> date:
    """Return the day that a midnight begins. An old row may be of a zone that its player left."""
    local = midnight.astimezone(zone)
    if midnight.timestamp() == datetime.combine(local.date(), time(), zone).timestamp():
        return local.date()
    return (midnight.astimezone(UTC) + FARTHEST_EAST).date()


def described(game: LoadedGame, seat: Seat, away: Absence) -> str:
    days = " to ".join(f"{day.day} {day:%b %Y}" for day in days_of(game, seat, away))
    return days if away.zone in ("", _zone(game, seat).key) else f"{days} ({away.zone} time)"


def days_named(game: LoadedGame, seat: Seat, words: str) -> tuple[date, date]:
    """Parse "3 Jul" or "3 Jul to 9 Jul" into a first and a last day."""
    today = game.tx.now.astimezone(_zone(game, seat)).date()
    text = re.sub(r"(?i)^from ", "", words.strip(" ."))
    start, *rest = re.split(r"(?i) (?:to|until|till|through|[-–]) ", text, maxsplit=1)
    first = dates.day_named(start, today, ahead=True)
    last = dates.day_named(rest[0], first, ahead=True) if rest and first else first
    if first is None or last is None:
        raise Declined(f'"{words[:60]}" is not a day or days such as 3 Jul to 9 Jul.')
    return first, last


def book(game: LoadedGame, seat: Seat, first: date, last: date) -> str:
    """Book an absence of whole days in the player's time zone. Returns what to tell them."""
    if not seating.in_play(game, seat):
        raise Declined(f"Only a {wording.side(game)} that is in play can book an absence.")
    zone, now = _zone(game, seat), game.tx.now
    today, days = now.astimezone(zone).date(), (last - first).days + 1
    if days < 1 or not today <= first <= today + FARTHEST:
        raise Declined(
            "An absence starts between today and a year ahead, and ends after it starts."
        )
    if days > (left := days_left(game, seat)):
        length = durations.days(days)
        raise Declined(f"That is {length}, and you have {left} left. Ask the GM for a pause.")
    starts, ends = (
        datetime.combine(day, time(), zone).astimezone(UTC) for day in (first, last + timing.DAY)
    )
    others = pending(game, seat)
    booked = [days_of(game, seat, away) for away in others]
    if any(since <= last and first <= until for since, until in booked):
        raise Declined("That overlaps an absence that you have booked.")
    if len(others) >= MOST_PENDING:
        raise Declined(f"You may have {MOST_PENDING} absences booked at a time.")
    away = Absence(
        game_id=seat.game_id, seat=seat.name, starts_at=starts, ends_at=ends, zone=zone.key
    )
    game.db.add(away)
    rest = durations.days(left - days)
    told = f"You are away from {described(game, seat, away)}, and have {rest} left."
    clock = game.clock_for(seat)
    if starts <= clock.deadline < ends and seat.name in timing.affected_seats(game, clock):
        told += " The present deadline falls in it, and stands: order now, or ask for a pause."
    return told


def cancel(game: LoadedGame, seat: Seat, day: date | None) -> str:
    """Cancel the absence that holds a day, or all. Only the time that it gave is charged."""
    chosen = [
        away
        for away in pending(game, seat)
        if day is None or days_of(game, seat, away)[0] <= day <= days_of(game, seat, away)[1]
    ]
    if not chosen:
        raise Declined("You have no such absence booked.")
    cost = 0
    for away in chosen:
        given = absence_costs.settle(game, away)
        days = min(math.ceil(given / timing.DAY), _length(away))
        cost += days
        if days:  # the row is the charge, and still explains the late deadline
            away.cancelled, away.refunded = True, _length(away) - days
        else:
            game.db.delete(away)
        game.db.flush()
    done = "That absence is" if len(chosen) == 1 else f"Your {len(chosen)} absences are"
    told = f"{done} cancelled, and you have {durations.days(days_left(game, seat))} left."
    if cost:
        spent = durations.days(cost)
        told += f" A deadline had been put back already, and stays so, which cost you {spent}."
    return told

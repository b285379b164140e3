"""The time that an absence has given, which is what it costs if it is cancelled."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from gm.service.clocks import timing
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Absence, Clock

Stretch = list[float]  # as in `Absence.gave`


def settle(game: LoadedGame, away: Absence) -> timedelta:
    """Cut what an absence gave down to what no other gave too, and return how long that is.

    So time that two absences gave is paid for once, by the one that stands longer.
    """
    clocks = game.all_clocks()
    covered = [
        stretch
        for other in game.absences()
        if other is not away
        for stretch in _given(game, other, clocks)
    ]
    own: list[Stretch] = []
    for stretch in _given(game, away, clocks):
        own += _without(stretch, [*covered, *own])
    away.gave = own
    return timedelta(seconds=sum(until - since for _, since, until in own))


def _given(game: LoadedGame, away: Absence, clocks: Sequence[Clock]) -> list[Stretch]:
    """List the time that an absence gave, less what a phase that ran early did not use."""
    noted = away.gave if away.zone else [*away.gave, *_replayed(game, away, clocks)]
    found = []
    for moved_at, since, until in noted:
        ends = [
            (clock.closed_at or clock.deadline).timestamp()
            for clock in clocks
            if clock.opened_at.timestamp() <= moved_at
            and (clock.closed_at is None or clock.closed_at.timestamp() > moved_at)
        ]
        if since < (used := min(until, max(ends, default=since))):
            found.append([moved_at, since, used])
    return found


def _replayed(game: LoadedGame, away: Absence, clocks: Sequence[Clock]) -> Iterable[Stretch]:
    """Work out from the deadlines what an absence gave before that was noted."""
    if away.cancelled and away.gave:
        return
    for clock in clocks:
        span = timing.length(game, clock)
        soonest = clock.opened_at + timing.least_time(game, span)
        usual = timing.on_the_calendar(game.settings, soonest)
        delays = list(timing.delays(game.settings, game.absences(), usual, span))
        # Otherwise it was booked after the phase had opened, or the GM set the deadline.
        if clock.deadline in [until for _, _, until in delays]:
            for cause, since, until in delays:
                if cause is away and until <= clock.deadline:
                    yield [when.timestamp() for when in (clock.opened_at, since, until)]


def _without(stretch: Stretch, others: Sequence[Stretch]) -> list[Stretch]:
    """Return the parts of a stretch that lie in none of the others."""
    moved_at, since, until = stretch
    parts = []
    for start, end in sorted((start, end) for _, start, end in others):
        if since < min(start, until):
            parts.append([moved_at, since, min(start, until)])
        since = max(since, end)
    return [*parts, [moved_at, since, until]] if since < until else parts

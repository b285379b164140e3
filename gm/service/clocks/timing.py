"""When deadlines fall. Hours and days are the game's own, so they hold across daylight saving."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from gm.service.core.game_settings import GameSettings
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Absence, Clock

QUICK = timedelta(hours=12)  # a game with a shorter deadline is played at one sitting
DAY = timedelta(days=1)
# A phase that opens just after the fixed hour, or spans a change of the clocks, may be this much
# short (and the grace that the last one used), and not a whole day long.
LEEWAY = timedelta(hours=2)


def length_of(game: LoadedGame, kind: str) -> timedelta:
    if kind in game.settings.lengths:
        return timedelta(seconds=game.settings.lengths[kind])
    usual = timedelta(seconds=game.row.phase_seconds)
    # Any less than a day could fall within a night's sleep and a day's work.
    return min(usual, DAY) if kind in game.rules.quick_clocks else usual


def length(game: LoadedGame, clock: Clock) -> timedelta:
    return length_of(game, clock.kind) * clock.share


def grace(game: LoadedGame, clock: Clock) -> timedelta:
    own = clock.grace_seconds
    return timedelta(seconds=game.row.grace_seconds if own is None else own)


def deadline(game: LoadedGame, kind: str, share: float = 1) -> datetime:
    """Return the deadline of a phase that opens now."""
    span = length_of(game, kind) * share
    return next_allowed_time(game, game.tx.now + least_time(game, span), span)


def least_time(game: LoadedGame, span: timedelta) -> timedelta:
    """Return how soon after opening a phase of this length may have its deadline."""
    settings = game.settings
    used = timedelta(seconds=game.row.grace_seconds)
    leeway = min(span / 4, LEEWAY + used) if settings.hour is not None else timedelta()
    return max(span - leeway, timedelta(seconds=settings.shortest))


def next_allowed_time(game: LoadedGame, moment: datetime, span: timedelta) -> datetime:
    """Return the first moment from this one that the calendar and everyone's absences allow.

    Each absence notes the time that it gives, which is its cost if it is cancelled.
    """
    latest = on_the_calendar(game.settings, moment)
    for away, since, until in delays(game.settings, _absences(game), latest, span):
        away.gave = [*away.gave, [when.timestamp() for when in (game.tx.now, since, until)]]
        latest = max(latest, until)
    return latest


def delays(
    settings: GameSettings, absences: Sequence[Absence], moment: datetime, span: timedelta
) -> Iterator[tuple[Absence, datetime, datetime]]:
    """Yield each absence, earliest first, that puts a deadline back, from when and until when."""
    stops = [moment]
    for away in absences:
        back = away.ends_at + min(span, DAY)  # coming home is no time to order in
        if held := [stop for stop in stops if away.starts_at <= stop < back]:
            stops.append(on_the_calendar(settings, back))
            yield away, min(held), stops[-1]


def on_the_calendar(settings: GameSettings, moment: datetime) -> datetime:
    """Return the first moment from this one at the game's hour, on a day that is not skipped."""
    zone = ZoneInfo(settings.zone)
    local = moment.astimezone(zone)
    if settings.hour is None and local.weekday() not in settings.skip:
        return moment
    hour = local.time() if settings.hour is None else time(*divmod(settings.hour, 60))
    day: date = local.date()
    while (found := datetime.combine(day, hour, zone).astimezone(UTC)) < moment or (
        day.weekday() in settings.skip
    ):
        day += DAY
    return found


def _absences(game: LoadedGame) -> list[Absence]:
    """List the absences that count: also of idle seats, or the clock would tell who is idle."""
    booked = game.absences()
    in_play = [seat.name for seat in game.in_play()] if booked else []
    if booked and game.rules.acts_at_once:  # all can see whose turn it is
        prompts = game.prompts().values()
        stopped = {prompt.stops for prompt in prompts}
        in_play = [name for p in prompts if p.id not in stopped for name in p.needed]
    return [away for away in booked if away.seat in in_play and not away.cancelled]


def affected_seats(game: LoadedGame, clock: Clock) -> Sequence[str]:
    """List the seats whose deadline it is."""
    at_once = game.rules.acts_at_once
    return game.prompts()[clock.prompt].needed if at_once else list(game.seats)


def proposal_has_expired(game: LoadedGame, made_at: datetime) -> bool:
    """Whether a GM's proposal has had a turn's length. One made in a phase lasts until it runs."""
    old = game.tx.now > made_at + timedelta(seconds=game.row.phase_seconds)
    return old and game.rules.acts_at_once and game.row.status == "playing"

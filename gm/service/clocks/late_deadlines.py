"""Why a deadline is further off than the game's usual time."""

from zoneinfo import ZoneInfo

from gm.service.clocks import timing
from gm.service.core.dates import DAYS
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Clock


def cause(game: LoadedGame, clock: Clock) -> tuple[str, ...]:
    """Say what put an open clock's deadline back, if anything. It never says who is away."""
    length, settings = timing.length(game, clock), game.settings
    usual = clock.opened_at + length
    if clock.closed_at or game.row.status != "playing" or clock.deadline <= usual:
        return ()
    on_the_calendar = timing.on_the_calendar(settings, usual)
    if clock.deadline > on_the_calendar:
        for away in game.absences():
            back = timing.on_the_calendar(settings, away.ends_at + min(length, timing.DAY))
            # Only an absence that set this very deadline, which everyone can see.
            if back == clock.deadline:
                return ("The deadline is later than usual, because a player has booked days away.",)
    weekday = usual.astimezone(ZoneInfo(settings.zone)).weekday()
    if weekday in settings.skip:
        return (
            f"The deadline is later than usual, because none falls on {DAYS[weekday].title()}.",
        )
    return ()

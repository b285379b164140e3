"""Deadlines as an iCalendar feed (RFC 5545). It holds only what a spectator may know."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from icalendar import Calendar, Event, Timezone, TimezoneStandard, vDuration, vText
from sqlmodel import select

from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Game, Player

REFRESH = timedelta(hours=1)


def owner(tx: Transaction, code: str) -> Player | None:
    return tx.db.exec(select(Player).where(Player.calendar_code == code)).first()


def feed(tx: Transaction, title: str, rows: Iterable[Game]) -> str:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Fogpost//Deadlines//EN")
    calendar.add("x-wr-calname", vText(title))
    calendar.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
    calendar.add("x-published-ttl", vDuration(REFRESH))
    calendar.add_component(_utc())  # a calendar must hold some component, even while no clock runs
    playing = [row.id for row in rows if row.status == "playing"]
    games = LoadedGame.many(tx, playing)
    for game_id in playing:
        calendar.add_component(_event(games[game_id]))
    return str(calendar.to_ical().decode())


def _utc() -> Timezone:
    standard = TimezoneStandard()
    standard.add("dtstart", datetime.fromisoformat("1970-01-01"))
    standard.add("tzoffsetfrom", timedelta())
    standard.add("tzoffsetto", timedelta())
    zone = Timezone()
    zone.add("tzid", "UTC")
    zone.add_component(standard)
    return zone


def _event(game: LoadedGame) -> Event:
    row, settings, clock = game.row, game.tx.settings, game.clock_for(None)
    event = Event()
    event.add("uid", f"{row.slug}.{clock.prompt}.{clock.replay}@{settings.domain}")
    # Calendars ignore a change unless this rises, whichever way the deadline moved.
    length = int((clock.deadline - clock.opened_at).total_seconds())
    event.add("sequence", max(length + clock.set_back, 0))
    event.add("dtstamp", game.tx.now.astimezone(UTC))
    event.add("dtstart", clock.deadline.astimezone(UTC))
    event.add("summary", f"{row.name}: {clock.title} due")
    event.add("transp", "TRANSPARENT")
    if settings.base_url:
        event.add("url", f"{settings.base_url}/games/{row.slug}")
    return event

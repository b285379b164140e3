"""Deadlines as an iCalendar feed (RFC 5545). It holds only what a spectator may know."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from sqlmodel import select

from gm.service.judge import Desk
from gm.service.sitting import Sitting
from gm.store.tables import Game, Player

LONGEST_LINE = 75  # in bytes
# A calendar must hold some component, even while no clock runs.
_ZONE = (
    *("BEGIN:VTIMEZONE", "TZID:UTC", "BEGIN:STANDARD", "DTSTART:19700101T000000"),
    *("TZOFFSETFROM:+0000", "TZOFFSETTO:+0000", "END:STANDARD", "END:VTIMEZONE"),
)
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n", "\r": ""})


def owner(desk: Desk, code: str) -> Player | None:
    return desk.db.exec(select(Player).where(Player.calendar_code == code)).first()


def feed(desk: Desk, title: str, games: Iterable[Game]) -> str:
    running = [Sitting(desk, game.id) for game in games if game.status == "playing"]
    lines = (
        *("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Fogpost//Deadlines//EN"),
        f"X-WR-CALNAME:{title.translate(_ESCAPES)}",
        *("REFRESH-INTERVAL;VALUE=DURATION:PT1H", "X-PUBLISHED-TTL:PT1H"),
        *_ZONE,
        *(line for sitting in running for line in _event(sitting)),
        "END:VCALENDAR",
    )
    return "".join(map(_folded, lines))


def _event(sitting: Sitting) -> Iterator[str]:
    game, settings, clock = sitting.game, sitting.desk.settings, sitting.clock_for(None)
    yield "BEGIN:VEVENT"
    yield f"UID:{game.slug}.{clock.prompt}.{clock.replay}@{settings.domain}"
    # Deadlines move only later, so this grows with each change, as calendars expect.
    yield f"SEQUENCE:{max(int((clock.deadline - clock.opened_at).total_seconds()), 0)}"
    yield f"DTSTAMP:{_moment(sitting.desk.now)}"
    yield f"DTSTART:{_moment(clock.deadline)}"
    yield f"SUMMARY:{game.name}: {clock.title} due".translate(_ESCAPES)
    yield "TRANSP:TRANSPARENT"
    if settings.base_url:
        yield f"URL:{settings.base_url}/games/{game.slug}"
    yield "END:VEVENT"


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _folded(line: str) -> str:
    """Never inside a character."""
    parts = [""]
    for character in line:
        if len((parts[-1] + character).encode()) > LONGEST_LINE:
            parts.append(" ")
        parts[-1] += character
    return "".join(f"{part}\r\n" for part in parts)

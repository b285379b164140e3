"""STATUS, HISTORY and LIST, each from one viewer's view."""

import re
from datetime import UTC, date, datetime

from gm.games.api import PUBLIC, Line, Report, Section
from gm.mail.commands.kinds import History
from gm.render import times
from gm.service import history, readiness, results
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from gm.store.tables import Clock

USUAL_PHASES = 3
MOST_PHASES = 50
_DATES = ("%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def one_line(sitting: Sitting, timezone: str = "UTC") -> str:
    game = sitting.game
    if game.status != "playing":
        return f"{game.name}: {sitting.rules.title}, {game.status}"
    clock = sitting.clock_for(None)
    due = times.local(clock.deadline, timezone)
    return f"{game.name}: {sitting.rules.title}, {clock.title}, due {due}"


def description(sitting: Sitting, addresses: bool) -> list[Section]:
    parts = (results.table_rules(sitting), results.roster(sitting, addresses))
    return [Section(f"{sitting.game.name}, {part.title.lower()}", part.lines) for part in parts]


def status(sitting: Sitting, viewer: str) -> list[Section]:
    report = sitting.rules.report(sitting.view(viewer), ())
    seat = sitting.seats.get(viewer)
    player = sitting.player(seat) if seat else None
    lines = [Line(one_line(sitting, player.timezone if player else "UTC")), *report.headlines]
    if awaited := readiness.awaited(sitting, sitting.clock_for(seat)):
        lines.append(Line(f"Not yet ready: {', '.join(awaited)}"))
    lines += map(Line, report.task)
    return [Section("Status", tuple(lines)), Section("Your position", report.own), *report.board]


def past(sitting: Sitting, viewer: str, asked: History) -> list[Section]:
    clocks = list(history.played(sitting))
    if asked.phase:
        clocks = [clock for clock in clocks if _compare(sitting, clock, asked.phase) == 0]
    if asked.since:
        clocks = [clock for clock in clocks if _compare(sitting, clock, asked.since) >= 0]
    if asked.until:
        clocks = [clock for clock in clocks if _compare(sitting, clock, asked.until) <= 0]
    if not clocks:
        raise Declined("No such phase has been played.")
    chosen = asked.phase or asked.since or asked.until or asked.lines
    shown = clocks[-(MOST_PHASES if chosen else USUAL_PHASES) :]
    sections = [
        section
        for clock in shown
        for section in _sections(
            clock, sitting.rules.report(*history.result(sitting, clock, viewer))
        )
    ]
    if asked.lines:
        sections = _last_lines(sections, asked.lines)
    if len(shown) < len(clocks):
        more = f"Earlier phases are left out. Ask for them with: HISTORY TO {shown[0].prompt}"
        sections.append(Section("More", (Line(more),)))
    return sections


def _sections(clock: Clock, report: Report) -> list[Section]:
    parts = (
        Section("in short", report.headlines),
        Section("your orders", report.previous),
        *report.news,
    )
    told = [Section(f"{clock.prompt}, {part.title}", part.lines) for part in parts if part.lines]
    return told or [Section(clock.prompt, (Line("nothing that you could see"),))]


def _last_lines(sections: list[Section], most: int) -> list[Section]:
    kept: list[Section] = []
    for section in reversed(sections):
        if most > 0:
            kept.insert(0, Section(section.title, section.lines[-most:]))
        most -= len(section.lines)
    return kept


def _compare(sitting: Sitting, clock: Clock, words: str) -> int:
    """Below zero if the phase came before the phase or date that is named."""
    rules = sitting.rules
    if day := _date(words, sitting.desk.now):
        return ((clock.closed_at or clock.deadline).date() - day).days
    rank = rules.rank(rules.prompt_named(sitting.view(PUBLIC), words) or "")
    if rank is None:
        raise Declined(f'"{words}" is neither a phase such as {clock.prompt} nor a date.')
    return (rules.rank(clock.prompt) or 0) - rank


def _date(words: str, now: datetime) -> date | None:
    text = " ".join(re.sub(r"[,.]", " ", words).split())
    for form in _DATES:
        for year in ("", f" {now.year}", f" {now.year - 1}"):
            try:
                found = datetime.strptime(text + year, form).replace(tzinfo=UTC)
            except ValueError:
                continue
            if not year or found <= now:
                return found.date()
    return None

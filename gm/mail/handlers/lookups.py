"""STATUS, HISTORY, CHART and LIST, each from one viewer's view."""

from collections.abc import Callable, Sequence

from gm.games.api import GM, PUBLIC, Line, Section
from gm.mail.commands.types import History
from gm.render import times
from gm.service.clocks import late_deadlines, readiness
from gm.service.core import access, dates, wording
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import memory, past_clocks, past_phases, score_chart, timeline
from gm.service.lobby import joining
from gm.service.notify import early_run, house_rules
from gm.service.play import receipts
from gm.service.running import seating, votes
from gm.store.tables import Clock, Seat

USUAL_PHASES = 3
MOST_PHASES = 50
MOST_TURNS = 200


def one_line(game: LoadedGame, timezone: str = "UTC") -> str:
    row, state = game.row, game.row.status
    if not game.started:
        entry = "open to all" if game.settings.listed else "by invitation"
        state = f"forming, {entry}, {joining.wanted(game)} more wanted"
    elif row.status == "playing":
        clock = game.clock_for(None)
        state = f"{clock.title}, due {times.local(clock.deadline, timezone)}"
    if row.dormant_since:
        where = game.clock_for(None).title if row.status == "playing" else row.status
        state = f"{where}; dormant until `fogpost game moved {row.name}`"
    if offered := [seat.name for seat in seating.on_offer(game)]:
        state += f"; on offer: {', '.join(offered)}"
    return f"{row.name}: {game.title}, {state}"


def description(game: LoadedGame, seat: str) -> list[Section]:
    """Describe a game's rules and players. `seat` is the reader's in it, if any."""
    people = (
        house_rules.roster(game, addresses=bool(seat))
        if game.started
        else joining.lobby_section(game, for_gm=seat == GM)
    )
    parts = [house_rules.table_rules(game), people]
    if seat and (key := access.link_key(game.row)):
        how = f'To follow this unlisted game, mail "watch game {game.row.name} {key}".'
        parts.append(Section("Spectators", (Line(how),)))
    return [Section(f"{game.row.name}, {part.title.lower()}", part.lines) for part in parts]


def status(game: LoadedGame, viewer: str) -> list[Section]:
    if not game.started:
        return [Section("Status", (Line(one_line(game)),))]
    report = game.rules.report(memory.view(game, viewer), ())
    seat = game.seats.get(viewer)
    player = game.player(seat) if seat else None
    lines = [Line(one_line(game, player.timezone if player else "UTC")), *report.headlines]
    if awaited := readiness.awaited(game, game.clock_for(seat)):
        label = wording.phrase(game, "Not yet ready")
        lines.append(Line(f"{label}: {', '.join(awaited)}"))
    lines += map(Line, _when_it_runs(game, seat))
    lines += map(Line, votes.proposals(game) if seat else ())
    lines += map(Line, report.task)
    return [Section("Status", tuple(lines)), Section("Your position", report.own), *report.board]


def _when_it_runs(game: LoadedGame, seat: Seat | None) -> list[str]:
    clock = game.clock_for(seat)
    if game.row.status != "playing" or clock.review_until or game.rules.acts_at_once:
        return []
    when = early_run.sentence(game, seat, clock)
    own = receipts.readiness_text(game, seat) if seat else ""
    return [
        text
        for text in (*late_deadlines.cause(game, clock), own.replace(when, "").strip(), when)
        if text
    ]


def chart(game: LoadedGame, viewer: str) -> Section:
    counts = score_chart.standings(game, viewer, past_clocks.whole(game))[-MOST_TURNS:]
    if not counts:
        raise Declined(f"{game.row.name} keeps no score.")
    lines = []
    for count in counts:
        scores = (f"{s.seat} {s.points}{'+' if s.at_least else ''}" for s in count.scores)
        lines.append(Line(f"{count.period}: {', '.join(scores)}"))
    if any(score.at_least for count in counts for score in count.scores):
        lines.append(Line("A + counts only what you could see. More may be hidden."))
    return Section(counts[-1].title, tuple(lines))


def past(game: LoadedGame, viewer: str, asked: History) -> list[Section]:
    in_turns, period = game.rules.acts_at_once, wording.period(game)
    usual, most = (2 * len(game.in_play()), MOST_TURNS) if in_turns else (USUAL_PHASES, MOST_PHASES)
    played = () if in_turns else (past_phases.CLOSED,)
    has_span = asked.phase or asked.since or asked.until
    size = most if has_span or asked.lines else usual
    if has_span:
        clocks = _within(game, game.clocks(*played), asked)
    else:
        clocks = past_clocks.newest(
            game, size + 1, *played
        )  # one more tells that some are left out
    if not clocks:
        raise Declined(f"No such {period} has been played.")
    shown = clocks[-size:]
    if in_turns:
        sections = _turns(game, viewer, shown)
    else:
        phases = zip(shown, timeline.in_hindsight(game, shown, viewer), strict=True)
        sections = [section for clock, phase in phases for section in _phase(game, clock, phase)]
    if asked.lines:
        sections = _last_lines(sections, asked.lines)
    if len(shown) < len(clocks):
        more = f"Earlier {period}s are left out. Ask for them with: HISTORY TO {shown[0].prompt}"
        sections.append(Section("More", (Line(more),)))
    return sections or [Section("History", (Line("nothing yet"),))]


def _turns(game: LoadedGame, viewer: str, clocks: Sequence[Clock]) -> list[Section]:
    """Tell past turns as one story, since they overlap with their interruptions."""
    end = max(clock.closed_position or game.row.head for clock in clocks)
    view = game.rules.view(game.state_at(end), viewer)
    # A turn's dice are rolled in the step that opens it.
    facts = game.facts(viewer, clocks[0].opened_position - 1, end)
    return list(game.rules.report(view, facts).news)


def _phase(game: LoadedGame, clock: Clock, phase: timeline.PastPhase) -> list[Section]:
    report = game.rules.report(phase.view, phase.facts)
    parts = (
        Section("in short", report.headlines),
        Section("your orders", report.previous),
        *report.news,
        *phase.since,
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


def _within(game: LoadedGame, clocks: Sequence[Clock], asked: History) -> list[Clock]:
    """Keep the clocks of the phases, or the days, that were asked for."""
    kept = list(clocks)
    spans = [(asked.phase, asked.phase), (asked.since, asked.until)]
    for first, last in spans[:1] if game.rules.acts_at_once and asked.phase else spans:
        if first and kept:
            since = _distance_from(game, clocks, first)
            kept = [clock for clock in kept if since(clock) >= 0]
        if last and kept:
            since = _distance_from(game, clocks, last)
            kept = [clock for clock in kept if since(clock) <= 0]
    return kept


def _distance_from(game: LoadedGame, clocks: Sequence[Clock], words: str) -> Callable[[Clock], int]:
    """Return how far any clock is from a named phase or date. Below zero, it came before."""
    rules = game.rules
    if day := dates.day_named(words, game.tx.now.date(), ahead=False):
        return lambda clock: ((clock.closed_at or game.tx.now).date() - day).days
    if rules.acts_at_once:
        named = [clock for clock in clocks if clock.prompt.lower() == words.lower()]
        if not named:
            now = game.clock_for(None).prompt
            raise Declined(f'"{words}" is neither a turn that waited, such as {now}, nor a date.')
        return lambda clock: clock.id - named[-1].id
    rank = rules.rank(rules.prompt_named(game.view(PUBLIC), words) or "")
    if rank is None:
        raise Declined(f'"{words}" is neither a phase such as {clocks[0].prompt} nor a date.')
    return lambda clock: (rules.rank(clock.prompt) or 0) - rank

"""Answers SANDBOX: what the sender's orders would do against their guesses."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gm.games.api import GM, NO_ORDER, Line, Section
from gm.render.text import refusal_reason
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_clocks, sandbox
from gm.service.play.receipts import LONGEST_ECHO, MOST_ECHOES


class Tried(NamedTuple):
    sections: list[Section]
    view: Any  # for the map; None if nothing was played
    facts: list[Any]


def _shortened(news: Sequence[Section], viewer: str) -> Iterator[Section]:
    """Yield the news, with all the rivals' pieces that had no order on one last line."""
    idle: list[Line] = []
    for part in news:
        if part.title.startswith(viewer):
            yield part
            continue
        idle += [line for line in part.lines if line.note == NO_ORDER]
        if rest := tuple(line for line in part.lines if line.note != NO_ORDER):
            yield Section(part.title, rest)
    if idle:
        yield Section("rivals with no order", (Line(", ".join(line.text for line in idle)),))


def answer(game: LoadedGame, viewer: str, lines: Sequence[str]) -> Tried:
    clock, trial = sandbox.begin(game, viewer, past_clocks.newest_first(game))
    title = f"Sandbox, {clock.title}"
    trial.take_over(viewer)
    sandbox.check_length(lines)
    tried = [line for line in lines if trial.reads(line)]
    chat = tuple(Line(line[:LONGEST_ECHO]) for line in lines if line not in tried)[:MOST_ECHOES]
    passed_over = Section("Sandbox: passed over as chat", chat)
    if refused := trial.play(tried):
        faults = [Line(no.line[:LONGEST_ECHO], refusal_reason(no), "bad") for no in refused]
        advice = Line("Nothing was tried. Mend these lines, and send the whole sandbox again.")
        return Tried([Section(title, (advice, *faults[:MOST_ECHOES])), passed_over], None, [])
    view = game.rules.view(trial.state, GM)
    report = game.rules.report(view, trial.facts)
    caveat = Line(
        "This is only a trial, and none of its lines was filed. It holds what you see and what"
        " you guessed, and its dice are not the game's."
    )
    news = sorted(report.news, key=lambda part: not part.title.startswith(viewer))
    parts = [Section(f"Sandbox: {part.title}", part.lines) for part in _shortened(news, viewer)]
    return Tried(
        [Section(title, (caveat, *report.headlines)), *parts, passed_over], view, trial.facts
    )

"""Orders for later phases: sorting them out of a submission, and filing them when theirs opens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from gm.render.text import refusal_text
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.play import orders
from gm.service.play.submission import Request, Submission, file
from gm.store.tables import Clock, Seat

_PHASE_WORD = re.compile(r"^phase\b", re.IGNORECASE)


@dataclass
class Sorted:
    """A submission's lines, by the phase that they are for."""

    now: list[str] = field(default_factory=list)
    later: dict[str, list[str]] = field(default_factory=dict)  # checked, and to be kept
    headings: list[str] = field(default_factory=list)
    cleared: list[str | None] = field(default_factory=list)  # None for every later phase
    result: Submission = field(default_factory=Submission)  # what the sender is told of them


def heading(prompt: str) -> str:
    return f"PHASE {prompt}"


def cleared_text(game: LoadedGame, prompt: str | None) -> str:
    title = game.rules.prompt_title(prompt) if prompt else "later phases"
    return f"Nothing that you sent earlier is kept for {title}."


def sort(game: LoadedGame, seat: Seat, lines: Sequence[str], is_stale: bool = False) -> Sorted:
    """Sort lines by the PHASE above them, and check those for later. It changes nothing."""
    rules, clock = game.rules, game.clock_for(seat)
    if not lines or clock.closed_at or rules.rank(clock.prompt) is None:
        return Sorted(now=list(lines))
    view, found = game.view(seat.name), Sorted()
    blocks: dict[str, list[str]] = {}
    prompt = None
    for line in lines:
        if named := _phase_named(game, seat, line):
            prompt = named
            found.headings.append(line)
        elif line.strip(" .").lower() == "clear":
            found.cleared.append(prompt)
            found.result.notes.append(cleared_text(game, prompt))
        elif prompt:
            blocks.setdefault(prompt, []).append(line)
        else:
            found.now.append(line)
    unsorted, refused = rules.unconditional(found.now)
    found.now = []
    found.result.refused += refused
    for line in unsorted:
        # A late answer to a retreat phase is no list for the next one.
        later = None if is_stale else rules.later_prompt(view, line, game.settings.quick_seasons)
        (blocks.setdefault(later, []) if later else found.now).append(line)
    for prompt, block in blocks.items():
        is_open = prompt == clock.prompt
        receipt = rules.choose(view, block) if is_open else rules.check_ahead(view, prompt, block)
        found.result.refused += receipt.refused
        found.result.notes += receipt.notes
        if receipt.refused:
            found.result.to_correct += [heading(prompt), *block]
        if is_open:
            found.now += receipt.accepted
        elif receipt.accepted:
            found.later[prompt] = list(receipt.accepted)
            title = rules.prompt_title(prompt)
            found.result.notes.append(f"Your orders for {title} are kept until that phase opens.")
    found.result.incomplete = bool(found.result.refused)
    return found


def is_heading(game: LoadedGame, seat: Seat, line: str) -> bool:
    """Whether a line names, or tries to name, the phase of the lines below it."""
    try:
        return _phase_named(game, seat, line) is not None
    except Declined:
        return True


def _phase_named(game: LoadedGame, seat: Seat, line: str) -> str | None:
    """Return the phase that a heading names, None for any other line, or raise Declined."""
    words = _PHASE_WORD.sub("", line).strip(" .:")
    if not _PHASE_WORD.match(line):
        view = game.view(seat.name)
        if not game.rules.prompt_named(view, words) or game.rules.check(view, [line]).accepted:
            return None
    try:
        return orders.prompt_named(game, seat, words[:40])
    except Declined as no:
        raise Declined(f"Nothing was filed: {no}") from no


def keep(game: LoadedGame, seat: Seat, found: Sorted) -> None:
    for prompt in found.cleared:
        orders.clear_ahead(seat, prompt)
    for prompt, lines in found.later.items():
        orders.send_ahead(game, seat, prompt, lines)


def file_kept(game: LoadedGame, seat: Seat, clock: Clock) -> None:
    """File what a seat sent ahead for a phase that has just opened, and tell it the outcome."""
    batches = seat.ahead.get(clock.prompt, [])
    earlier = clock.ahead.get(seat.name, [])
    for lines in batches:
        chosen = game.rules.choose(game.view(seat.name), lines)
        for note in chosen.notes:
            game.news.tell(note, seat.name)
        result = Submission()
        if chosen.accepted:
            result = orders.take(game, seat, Request(chosen.accepted))
            filed = "; ".join(result.accepted) or "none"
            game.news.tell(f"Filed for {clock.title}, as you sent ahead: {filed}.", seat.name)
        for no in (*chosen.refused, *result.refused):
            game.news.warn(f"Sent ahead, but not filed: {refusal_text(no)}", seat.name)
        for warning in result.warnings:
            game.news.warn(warning, seat.name)
    if batches:
        orders.clear_ahead(seat, clock.prompt)
        clock.ahead = clock.ahead | {seat.name: [*earlier, *batches]}


def next_to_settle(game: LoadedGame) -> Clock | None:
    """Return the new clock, if quick seasons settle its phase without waiting for anybody."""
    if not game.settings.quick_seasons or game.row.status == "finished":
        return None
    settled = game.rules.settled_clocks
    return next((c for c in game.open_clocks() if c.kind in settled and not c.tended), None)


def file_defaults(game: LoadedGame, clock: Clock) -> None:
    """Give the rules' default orders where a person's lists have left something open."""
    for name in game.prompts()[clock.prompt].asked:
        seat, view = game.seats[name], game.view(name)
        lines = () if seat.bot or seat.disorder else game.rules.default_orders(view)
        if accepted := game.rules.check(view, lines).accepted:
            file(game, seat, accepted)
            chosen = "; ".join(map(str, accepted))
            game.news.tell(f"No list of yours settled this, so the judge chose: {chosen}.", name)

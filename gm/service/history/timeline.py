"""A game's past for one viewer: each phase, and what has come to light since."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from typing import Any

from sqlmodel import col

from gm.games.api import GM, Report, Section
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_clocks, past_phases, turn_ends
from gm.service.history.past_clocks import Stretch
from gm.store.tables import Clock

MOST_QUIET_PHASES = 3
LONGEST_CLOUD = 20  # in phases


@dataclass(frozen=True)
class PastPhase:
    view: Any  # once the phase had run
    facts: list[Any]
    since: tuple[Section, ...]  # what was hidden then, and has been told later


@dataclass(frozen=True)
class Entry:
    """A phase or turn in the list of those played."""

    prompt: str
    title: str
    clock: Clock  # for a turn that waited for nobody, the clock in whose last step it passed
    replay: int | None = None  # given if its prompt has been opened more than once

    @property
    def waited(self) -> bool:
        return self.prompt == self.clock.prompt


def entries(game: LoadedGame, viewer: str, stretch: Stretch) -> list[Entry]:
    """List what has been played, oldest first, with the turns that passed by themselves."""
    clocks = stretch.clocks
    begun = _turns(game, viewer, stretch.after, stretch.until)
    replays = past_clocks.last_replays(game, {*begun, *(clock.prompt for clock in clocks)})
    listed = {clock.prompt for clock in clocks}
    passed: dict[str, list[str]] = {"": []}  # by the next turn that is listed; "" if none is
    for prompt in begun:
        if prompt in listed:
            passed[prompt], passed[""] = passed[""], []
        elif prompt not in replays:
            passed[""].append(prompt)
    within = col(Clock.closed_position).between(stretch.after, stretch.until)
    closed = game.clocks(within) if begun else ()
    found: list[Entry] = []

    def add_passed(prompts: list[str], by: int) -> None:
        over = (clock for clock in closed if (clock.closed_position or 0) <= by)
        if prompts:
            last = max(over, key=lambda clock: clock.closed_position or 0, default=clocks[0])
            found.extend(Entry(prompt, begun[prompt][0], last) for prompt in prompts)

    for clock in clocks:
        add_passed(passed.pop(clock.prompt, []), clock.opened_position)
        if clock.closed_at:
            replay = clock.replay if replays[clock.prompt] else None
            found.append(Entry(clock.prompt, clock.title, clock, replay))
    add_passed(passed[""], stretch.until)
    return found


def with_neighbours(
    game: LoadedGame, viewer: str, prompt: str, replay: int | None, near: str = ""
) -> tuple[Entry | None, Entry, Entry | None] | None:
    """Find an entry, with the one before and the one after it.

    A turn that had no clock is looked for around the prompt `near`, and then in the whole game.
    """

    def look(stretch: Stretch) -> tuple[Entry | None, Entry, Entry | None] | None:
        listed = [None, *entries(game, viewer, stretch), None]
        for at, entry in enumerate(listed):
            if entry and entry.prompt == prompt and (entry.clock is clock or not entry.waited):
                return listed[at - 1], entry, listed[at + 1]
        return None

    if clock := find(game, prompt, replay):
        return look(past_clocks.around(game, clock))
    if not game.rules.acts_at_once:
        return None
    nearby = find(game, near, None)
    return (nearby and look(past_clocks.around(game, nearby))) or look(past_clocks.whole(game))


def _turns(
    game: LoadedGame, viewer: str, after: int, until: int
) -> dict[str, tuple[str, list[Any]]]:
    """Return the title and facts of each turn begun in these steps. One step may hold several."""
    turns: dict[str, tuple[str, list[Any]]] = {}
    if game.rules.acts_at_once:
        view, told = game.view(viewer), list[Any]()
        for fact in game.facts(viewer, after, until):
            if begun := game.rules.turn_begun(view, fact):
                told = []
                turns[begun[0]] = begun[1], told
            told.append(fact)
    return turns


def _facts_of_turn(game: LoadedGame, clock: Clock, viewer: str, prompt: str) -> list[Any] | None:
    """Return a turn's facts, from its roll to the next. None if the prompt is not a turn."""
    if not game.rules.acts_at_once:
        return None
    near, head = past_clocks.around(game, clock), game.row.head
    after = min(near.after, (clock.origin or clock.opened_position) - 1)
    until = max(near.until, clock.closed_position or head)
    turns = _turns(game, viewer, after, until)
    begins_earlier = prompt not in turns and prompt != clock.prompt
    if begins_earlier or (until < head and list(turns)[-1:] == [prompt]):
        turns = _turns(game, viewer, 0, head)  # it had a great many questions
    return turns[prompt][1] if prompt in turns else None


def latest(game: LoadedGame, viewer: str) -> tuple[Any, list[Any]]:
    """Return the view now, with the last news. Fog holds many phases in which nothing is seen."""
    if game.rules.acts_at_once:
        since = _last_turn_end(game, viewer)
        return game.view(viewer), game.facts(viewer, since, game.row.head)
    return past_phases.latest(game, viewer, MOST_QUIET_PHASES)


def _last_turn_end(game: LoadedGame, viewer: str) -> int:
    """Return the journal position just before the viewer's last turn ended, or a round ago."""
    rules = game.rules
    turns = len(rules.in_play(game.view(viewer)))
    for clocks in past_clocks.backwards(game, past_phases.CLOSED):
        states = past_clocks.States(game, (clock.opened_position for clock in clocks))
        for clock in reversed(clocks):
            prompts = rules.prompts(states.at(clock.opened_position))
            prompt = next((each for each in prompts if each.id == clock.prompt), None)
            if prompt and not prompt.stops:
                turns -= 1
                if viewer in prompt.asked or turns <= 0:
                    return (clock.closed_position or clock.opened_position) - 1
    return 0


def find(game: LoadedGame, prompt: str, replay: int | None) -> Clock | None:
    """Find the clock of a phase that has been played, and not undone."""
    played = [clock for clock in game.clocks(Clock.prompt == prompt) if clock.closed_at]
    return next((clock for clock in reversed(played) if replay in (None, clock.replay)), None)


def past_phase(game: LoadedGame, clock: Clock, viewer: str, prompt: str = "") -> PastPhase:
    """Return a clock's phase or, with `prompt`, a turn that passed in its last step."""
    past = in_hindsight(game, [clock], viewer)[0]
    in_turns = game.rules.acts_at_once
    if in_turns and (ended := turn_ends.view_after(game, clock, viewer, prompt)) is not None:
        past = replace(past, view=ended)
    if turn := _facts_of_turn(game, clock, viewer, prompt or clock.prompt):
        return replace(past, facts=turn)
    own = takewhile(lambda fact: not game.rules.turn_begun(past.view, fact), past.facts)
    return replace(past, facts=list(own))


def picture(game: LoadedGame, clock: Clock, viewer: str) -> tuple[Any, list[Any]]:
    """Return the view and facts for the map of a past phase or turn."""
    if not game.rules.acts_at_once:
        return past_phases.result(game, clock, viewer)
    past = past_phase(game, clock, viewer)
    return past.view, past.facts


def in_hindsight(game: LoadedGame, clocks: Sequence[Clock], viewer: str) -> list[PastPhase]:
    """Return played phases, oldest first, with all that the viewer has been told of them since."""
    if not clocks:
        return []
    rules, found = game.rules, []
    later: list[Any] = []
    last = clocks[-1]
    _, until = past_phases.until_settled(game, last, last.closed_position or game.row.head)
    truth = _open_truth(game, clocks[0], until)
    for clock in reversed(clocks):
        view, facts = past_phases.result(game, clock, viewer)
        closed = clock.closed_position or until
        later, until = game.facts(viewer, closed, until) + later, closed
        facts = list(rules.explained(facts, chain(later, truth)))
        revealed = rules.explained(rules.revealed(clock.prompt, later), truth)
        found.append(PastPhase(view, facts, rules.report(view, revealed).news if revealed else ()))
    return found[::-1]


def _open_truth(game: LoadedGame, first: Clock, until: int) -> list[Any]:
    """Return a finished game's true facts, which have reasons that an older release never kept."""
    if game.row.status != "finished":
        return []
    opening = game.state_at(first.opened_position)
    if not game.rules.settled(opening, opening):  # earlier phases may come to light in these
        first = next(iter(past_clocks.before(game, first, LONGEST_CLOUD)), first)
    return game.facts(GM, (first.origin or first.opened_position) - 1, until)


def before(game: LoadedGame, clock: Clock, viewer: str) -> Any:
    """Return the view as the phase opened."""
    return game.rules.view(game.state_at(clock.opened_position), viewer)


def to_order_from(game: LoadedGame, clock: Clock, viewer: str) -> Any:
    """Return the view that a prompt's orders start from. In an open turn it moves with each."""
    under_way = game.rules.acts_at_once and clock.closed_at is None
    return game.view(viewer) if under_way else before(game, clock, viewer)


def reports(game: LoadedGame, viewer: str) -> list[tuple[str, Report]]:
    """Tell the whole game, as reports with their titles."""
    rules = game.rules
    if rules.acts_at_once:  # a report for each turn would repeat the board a hundred times
        facts = game.facts(viewer, 0, game.row.head)
        return [("The game so far", rules.report(game.view(viewer), facts))]
    clocks = past_phases.played(game)
    return [
        (f"{clock.prompt} results", rules.report(past.view, past.facts))
        for clock, past in zip(clocks, in_hindsight(game, clocks, viewer), strict=True)
    ]

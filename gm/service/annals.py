"""A game's past for one viewer: each phase, what has come to light since, and the scores."""

from dataclasses import dataclass
from typing import Any

from gm.games.api import Section, Standings
from gm.service import history
from gm.service.sitting import Sitting
from gm.store.tables import Clock

MOST_QUIET_PHASES = 3


@dataclass(frozen=True)
class Chapter:
    view: Any  # once the phase had run
    facts: list[Any]
    since: tuple[Section, ...]  # what was hidden then, and has been told later


def latest(sitting: Sitting, viewer: str) -> tuple[Any, list[Any]]:
    """The view now, with the last news. Fog holds many phases in which nothing is seen."""
    if sitting.rules.acts_at_once:
        since = _last_turn_end(sitting, viewer)
        return sitting.view(viewer), sitting.facts(viewer, since, sitting.game.head)
    return history.latest(sitting, viewer, MOST_QUIET_PHASES)


def _last_turn_end(sitting: Sitting, viewer: str) -> int:
    """The position before the step that ended the viewer's last turn, or else a round ago."""
    rules = sitting.rules
    turns = len(rules.in_play(sitting.view(viewer)))
    for clock in reversed(history.played(sitting)):
        prompts = rules.prompts(sitting.state_at(clock.opened_position))
        prompt = next((each for each in prompts if each.id == clock.prompt), None)
        if prompt and not prompt.stops:
            turns -= 1
            if viewer in prompt.asked or turns <= 0:
                return (clock.closed_position or clock.opened_position) - 1
    return 0


def find(sitting: Sitting, prompt: str, replay: int | None) -> Clock | None:
    """A phase that has been played, and not undone."""
    played = [clock for clock in history.played(sitting) if clock.prompt == prompt]
    return next((clock for clock in reversed(played) if replay in (None, clock.replay)), None)


def chapter(sitting: Sitting, clock: Clock, viewer: str) -> Chapter:
    rules = sitting.rules
    view, facts = history.result(sitting, clock, viewer)
    head = sitting.game.head
    later = sitting.facts(viewer, clock.closed_position or head, head)
    revealed = rules.revealed(clock.prompt, later)
    return Chapter(view, facts, rules.report(view, revealed).news if revealed else ())


def before(sitting: Sitting, clock: Clock, viewer: str) -> Any:
    """The view as the phase opened."""
    return sitting.rules.view(sitting.state_at(clock.opened_position), viewer)


def standings(sitting: Sitting, viewer: str) -> list[Standings]:
    """For each period, the count as the viewer last saw it."""
    views = [*(before(sitting, clock, viewer) for clock in sitting.clocks()), sitting.view(viewer)]
    counts = filter(None, map(sitting.rules.standings, views))
    return list({count.period: count for count in counts}.values())

"""Past phases, as one viewer saw them then."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col

from gm.service.sitting import Sitting
from gm.store.tables import Clock


def played(sitting: Sitting) -> Sequence[Clock]:
    """Oldest first."""
    return sitting.clocks(col(Clock.closed_at).is_not(None))


def result(sitting: Sitting, clock: Clock, viewer: str) -> tuple[Any, list[Any]]:
    """The viewer's view once that phase had run, and what it was told of the phase."""
    end = clock.closed_position or clock.opened_position
    view = sitting.rules.view(sitting.state_at(end), viewer)
    return view, sitting.facts(viewer, clock.opened_position, end)


def latest(sitting: Sitting, viewer: str, past_quiet: int = 0) -> tuple[Any, list[Any]]:
    """The view now, with the facts of the last phase played, looking past so many that had none."""
    last = reversed(played(sitting)[-past_quiet - 1 :])
    told = (sitting.facts(viewer, c.opened_position, c.closed_position or 0) for c in last)
    return sitting.view(viewer), next(filter(None, told), [])

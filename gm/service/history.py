"""Past phases, as one viewer saw them then."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col, select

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
    closed = (
        Clock.game_id == sitting.game.id,
        col(Clock.closed_at).is_not(None),
        ~col(Clock.undone),
    )
    newest = select(Clock.id).where(*closed).order_by(col(Clock.id).desc()).limit(past_quiet + 1)
    last = reversed(sitting.clocks(col(Clock.id).in_(newest)))
    told = (sitting.facts(viewer, c.opened_position, c.closed_position or 0) for c in last)
    return sitting.view(viewer), next(filter(None, told), [])

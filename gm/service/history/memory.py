"""A viewer's view, with what that viewer remembers of the parts that are now hidden."""

from collections.abc import Iterator
from itertools import tee
from typing import Any

from sqlmodel import col

from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_clocks
from gm.store.queries import remembered
from gm.store.tables import Clock


def view(game: LoadedGame, viewer: str, position: int | None = None) -> Any:
    """Return the view to show, now or at a position of the journal."""
    now = game.view(viewer) if position is None else _view_at(game, viewer, position)
    return game.rules.with_memory(now, _past(game, viewer, position or game.row.head))


def told(game: LoadedGame, viewer: str, after: int, until: int) -> Iterator[Any]:
    """Yield the viewer's facts, loading them only if they are wanted."""
    yield from game.facts(viewer, after, until)


def _view_at(game: LoadedGame, viewer: str, position: int) -> Any:
    return game.rules.view(game.state_at(position), viewer)


def _past(game: LoadedGame, viewer: str, until: int) -> Iterator[tuple[Any, Iterator[Any]]]:
    """Yield the view as each prompt that hid something closed and as it opened, newest first."""
    for state, closed in _shared_moments(game, until):
        facts = told(game, viewer, closed - 1, closed) if closed else iter(())
        yield game.rules.view(state, viewer), facts


def _shared_moments(game: LoadedGame, until: int) -> Iterator[tuple[Any, int | None]]:
    """Return `_moments`, loaded once for all the seats whose results a transaction writes."""
    known, key = remembered(game.db, _moments), (game.row.id, game.row.head, until)
    if key not in known:
        known.clear()
        known[key] = _moments(game, until)
    known[key], moments = tee(known[key])
    return moments


def _moments(game: LoadedGame, until: int) -> Iterator[tuple[Any, int | None]]:
    """Yield past states, newest first, each with the position of the next step if that closed."""
    earlier = Clock.opened_position < until
    for clocks in past_clocks.backwards(game, earlier, ~col(Clock.hid_nothing)):
        moments: list[tuple[int, int | None]] = []
        for clock in reversed(clocks):
            closed = clock.closed_position
            if closed and closed <= until:
                moments.append((closed - 1, closed))
            moments.append((clock.opened_position, None))
        states = past_clocks.States(game, (position for position, _ in moments))
        for position, closed in moments:
            yield states.at(position), closed

"""Reads a part of a game's clocks and states, at a cost that does not grow with the game's age.

Clocks that a rollback has undone are left out. Lists run oldest first.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import bindparam, tuple_
from sqlmodel import col, func, select

from gm.service.core.loaded_game import LoadedGame
from gm.service.core.paging import Page
from gm.store.queries import Query
from gm.store.tables import Clock, Snapshot

FIRST_BATCH = 8
NEARBY = 5

_ORDER = (col(Clock.opened_position), col(Clock.id))
_STATES = Query(
    select(Snapshot.position, Snapshot.state).where(
        Snapshot.game_id == bindparam("game"),
        col(Snapshot.position).in_(bindparam("positions", expanding=True)),
    )
)


@dataclass(frozen=True)
class Stretch:
    """Some clocks in a row, and the steps from the opening of the first to that of the next."""

    clocks: list[Clock]
    following: Clock | None
    after: int  # a journal position; 0 if the stretch begins the game
    until: int


def _live(game: LoadedGame) -> tuple[Any, ...]:
    return Clock.game_id == game.row.id, ~col(Clock.undone)


def count(game: LoadedGame) -> int:
    return game.db.exec(select(func.count()).select_from(Clock).where(*_live(game))).one()


def newest(game: LoadedGame, most: int, *where: Any, skip: int = 0) -> list[Clock]:
    query = select(Clock).where(*_live(game), *where).order_by(*(key.desc() for key in _ORDER))
    return list(game.db.exec(query.limit(most).offset(skip or None)))[::-1]


def before(game: LoadedGame, clock: Clock, most: int, *where: Any) -> list[Clock]:
    return newest(game, most, tuple_(*_ORDER) < (clock.opened_position, clock.id), *where)


def after(game: LoadedGame, clock: Clock, most: int) -> list[Clock]:
    later = tuple_(*_ORDER) > (clock.opened_position, clock.id)
    query = select(Clock).where(*_live(game), later).order_by(*_ORDER)
    return list(game.db.exec(query.limit(most)))


def backwards(game: LoadedGame, *where: Any) -> Iterator[list[Clock]]:
    """Yield ever larger batches of clocks, the newest batch first."""
    size = FIRST_BATCH
    batch = newest(game, size, *where)
    while batch:
        yield batch
        batch = before(game, batch[0], size * 2, *where) if len(batch) == size else []
        size *= 2


def newest_first(game: LoadedGame, *where: Any) -> Iterator[Clock]:
    """Yield the clocks one by one, reading no more than a batch beyond those that are wanted."""
    for batch in backwards(game, *where):
        yield from reversed(batch)


def back_from(game: LoadedGame, clock: Clock) -> Iterator[Clock]:
    """Yield a clock, and then the earlier ones."""
    yield clock
    yield from newest_first(game, tuple_(*_ORDER) < (clock.opened_position, clock.id))


def _stretch(game: LoadedGame, clocks: list[Clock], begins: bool, ends: bool) -> Stretch:
    """Make a stretch. Unless it ends the game, the last of `clocks` is the one that follows it."""
    start = 0 if begins else clocks[0].opened_position
    if ends:
        return Stretch(clocks, None, start, game.row.head)
    return Stretch(clocks[:-1], clocks[-1], start, clocks[-1].opened_position)


def whole(game: LoadedGame) -> Stretch:
    return _stretch(game, list(game.clocks()), begins=True, ends=True)


def page(game: LoadedGame, size: int, number: int) -> tuple[Stretch, Page]:
    """Return one page of the game. The first has the newest clocks."""
    found = Page.of(count(game), size, number)
    if found.number == 1:
        clocks = newest(game, size)
    else:
        clocks = newest(game, size + 1, skip=found.offset - 1)
    return _stretch(game, clocks, begins=found.number == found.last, ends=found.number == 1), found


def around(game: LoadedGame, clock: Clock) -> Stretch:
    earlier, later = before(game, clock, NEARBY), after(game, clock, NEARBY)
    clocks = [*earlier, clock, *later]
    return _stretch(game, clocks, begins=len(earlier) < NEARBY, ends=len(later) < NEARBY)


def last_replays(game: LoadedGame, prompts: Collection[str]) -> dict[str, int]:
    """Return the highest `replay` of each of these prompts that has a clock."""
    named = select(Clock.prompt, Clock.replay).where(*_live(game), col(Clock.prompt).in_(prompts))
    return dict(sorted(game.db.exec(named)))


class States:
    """The states at some journal positions, read in one query and decoded when they are wanted."""

    def __init__(self, game: LoadedGame, positions: Iterable[int]) -> None:
        self._stored = dict(_STATES.all(game.db, game=game.row.id, positions=tuple(set(positions))))
        self._type = game.rules.state_type

    def at(self, position: int) -> Any:
        return msgspec.json.decode(self._stored[position], type=self._type)

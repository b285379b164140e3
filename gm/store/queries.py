"""Queries that run often, and what a session remembers of their answers."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar, overload

from sqlalchemy import Table, event
from sqlalchemy.orm import ORMExecuteState
from sqlalchemy.sql.visitors import iterate
from sqlmodel import Session
from sqlmodel.sql.expression import Select, SelectOfScalar

T = TypeVar("T")

_REMEMBERED = "remembered"  # a key of `Session.info`


class Query(Generic[T]):
    """A SELECT that is built once, with a `bindparam` for each value.

    Building a statement costs about as much as running it. And where the session would write all
    its changes before every query, this has it write them only if the query could see them.
    """

    @overload
    def __init__(self: "Query[T]", statement: SelectOfScalar[T], fresh: bool = False) -> None: ...
    @overload
    def __init__(
        self: "Query[Any]", statement: Select[*tuple[Any, ...]], fresh: bool = False
    ) -> None: ...

    def __init__(self, statement: Any, fresh: bool = False) -> None:
        """With `fresh`, rows that the session already has take the values that are read now."""
        self._statement = statement.execution_options(autoflush=False, populate_existing=fresh)

    @cached_property
    def tables(self) -> frozenset[str]:
        parts = (getattr(part, "table", part) for part in iterate(self._statement))
        return frozenset(part.name for part in parts if isinstance(part, Table))

    def all(self, db: Session, **values: object) -> Sequence[T]:
        if db.autoflush and self._could_see_changes(db):
            db.flush()
        rows: Sequence[T] = db.exec(self._statement, params=values).all()
        return rows

    def first(self, db: Session, **values: object) -> T | None:
        """Return the first row, of a query that finds few."""
        return next(iter(self.all(db, **values)), None)

    def once(self, db: Session, **values: Hashable) -> Sequence[T]:
        """Like `all`, but answer from memory until one of its tables gains or loses a row.

        So a change to a row must not bring it into the answer. A writer must hold the lock that
        guards the rows before it first asks.
        """
        if db.deleted:
            db.flush()
        key = tuple(values.items())
        if key not in remembered(db, self):
            self.remember(db, self.all(db, **values), **values)
        rows: Sequence[T] = remembered(db, self)[key]
        return rows

    def remember(self, db: Session, rows: Sequence[T], **values: Hashable) -> None:
        """Give `once` an answer that was found in another way."""
        remembered(db, self)[tuple(values.items())] = rows

    def remember_games(
        self, db: Session, game_ids: Iterable[int], rows: Iterable[tuple[int, T]]
    ) -> None:
        """Give `once(game=...)` its answers for many games. Each row comes with its game's id."""
        by_game: dict[int, list[T]] = {game_id: [] for game_id in game_ids}
        for game_id, row in rows:
            by_game[game_id].append(row)
        for game_id, own in by_game.items():
            self.remember(db, own, game=game_id)

    def _could_see_changes(self, db: Session) -> bool:
        changed = (*db.new, *db.dirty)
        return bool(db.deleted) or any(_table_of(row) in self.tables for row in changed)


def remembered(db: Session, topic: Hashable) -> dict[Any, Any]:
    """Return a cache that lasts until the session undoes work, or changes rows in bulk."""
    cache: dict[Any, Any] = db.info.setdefault(_REMEMBERED, {}).setdefault(topic, {})
    return cache


def _table_of(row: Any) -> str:
    return str(row.__tablename__)


@event.listens_for(Session, "transient_to_pending")
@event.listens_for(Session, "persistent_to_deleted")
def _forget_table(db: Session, row: object) -> None:
    for topic, cache in db.info.get(_REMEMBERED, {}).items():
        if isinstance(topic, Query) and _table_of(row) in topic.tables:
            cache.clear()


@event.listens_for(Session, "do_orm_execute")
def _forget_after_bulk_change(state: ORMExecuteState) -> None:
    if not state.is_select:
        state.session.info.pop(_REMEMBERED, None)


@event.listens_for(Session, "after_soft_rollback")
def _forget_after_rollback(db: Session, undone: object) -> None:
    db.info.pop(_REMEMBERED, None)

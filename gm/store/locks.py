"""Locks on games, names and jobs. Most are for PostgreSQL: on SQLite a writer has the whole file.

PostgreSQL gives up all of a connection's locks when it ends, so a killed process holds none.
"""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Condition

from sqlalchemy import Connection, Engine, bindparam, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, select

from gm.store.queries import Query
from gm.store.tables import Game

# Unless it is fresh, a row that was read before the lock keeps its old values.
_GAME = Query(select(Game).where(Game.id == bindparam("id")).with_for_update(), fresh=True)
_HOLD = text("SELECT pg_advisory_xact_lock(:key)")
_OUTWAIT = text("SELECT pg_advisory_lock_shared(:key), pg_advisory_unlock_shared(:key)")
_TAKE = text("SELECT true FROM pg_advisory_lock(:key)")
_TRY = text("SELECT pg_try_advisory_lock(:key)")
_GIVE_UP = text("SELECT pg_advisory_unlock(:key)")

_taken: set[tuple[object, str]] = set()
_given_up = Condition()


def is_sqlite(database: Engine | Connection) -> bool:
    return database.dialect.name == "sqlite"


def _key(name: str) -> dict[str, int]:
    return {"key": int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)}


def lock_game(db: Session, game_id: int) -> Game | None:
    """Take a game's lock, unless this transaction has it already, and return its row."""
    return next(iter(_GAME.once(db, id=game_id)), None)


def hold(connection: Connection, name: str) -> None:
    """Take a named lock until the end of a writer's transaction."""
    if not is_sqlite(connection):
        connection.execute(_HOLD, _key(name))


def wait_for(connection: Connection, name: str) -> None:
    """Wait until every writer that holds this lock, or has asked for it, has ended."""
    if not is_sqlite(connection):
        connection.execute(_OUTWAIT, _key(name))


def job_lock(engine: Engine, name: str, wait: bool = False) -> AbstractContextManager[bool]:
    """Take a job's lock, over any number of transactions, and yield whether it was free.

    It only saves work: on SQLite it keeps out no other process, and on PostgreSQL it ends
    unnoticed if the server restarts.
    """
    lock = _process_lock if is_sqlite(engine) else _advisory_lock
    return lock(engine, name, wait)


@contextmanager
def _process_lock(engine: Engine, name: str, wait: bool) -> Iterator[bool]:
    job = (engine.url, name)
    with _given_up:
        if mine := _given_up.wait_for(lambda: job not in _taken, None if wait else 0):
            _taken.add(job)
    try:
        yield mine
    finally:
        if mine:
            with _given_up:
                _taken.remove(job)
                _given_up.notify_all()


@contextmanager
def _advisory_lock(engine: Engine, name: str, wait: bool) -> Iterator[bool]:
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        mine = bool(connection.scalar(_TAKE if wait else _TRY, _key(name)))
        try:
            yield mine
        finally:
            try:
                if mine:
                    connection.execute(_GIVE_UP, _key(name))
            except DBAPIError:
                connection.invalidate()  # closing it gives the lock up too

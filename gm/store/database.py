"""Connections, sessions and their errors, on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from sqlalchemy.orm import ORMExecuteState
from sqlalchemy.orm.exc import StaleDataError
from sqlmodel import Session

from gm.store import locks

WRITER = "fogpost_writer"
PATIENCE = 30  # seconds, for a lock

# PostgreSQL's codes for a deadlock, and for a key that another writer has just taken or removed.
CONFLICTS = ("40P01", "40001", "23505", "23503")
READ_ONLY = "25006"  # as after a failover


def connect(url: str, foreign_keys: bool = True) -> Engine:
    # Errors are logged, and parameters are orders and seeds.
    options: dict[str, Any] = {"hide_parameters": True}
    # A thread may hold several connections, so a full pool could wait for itself.
    options |= {"pool_size": 8, "max_overflow": -1} if foreign_keys else {"poolclass": NullPool}
    if url.startswith("sqlite"):
        return _sqlite(url, foreign_keys, options)
    return _postgresql(url, options)


def _sqlite(url: str, foreign_keys: bool, options: dict[str, Any]) -> Engine:
    engine = create_engine(url, connect_args={"timeout": PATIENCE}, **options)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        # In kB, for each connection. A write by any other empties it, so more would be idle.
        connection.execute("PRAGMA cache_size=-256")
        connection.execute(f"PRAGMA foreign_keys={'ON' if foreign_keys else 'OFF'}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # SQLite ignores FOR UPDATE, so a writer takes the whole file from the start.
        writer = connection.get_execution_options().get(WRITER)
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writer else "BEGIN")

    return engine


def _postgresql(url: str, options: dict[str, Any]) -> Engine:
    where = make_url(url)
    if where.drivername in ("postgres", "postgresql"):
        where = where.set(drivername="postgresql+psycopg")
    usual = {"connect_timeout": "5", "keepalives_idle": "30", "application_name": "fogpost"}
    where = where.set(query={**usual, **where.query, "client_encoding": "utf8"})
    engine = create_engine(where, pool_pre_ping=True, isolation_level="READ COMMITTED", **options)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: object) -> None:
        connection.adapters.register_dumper(str, _text_dumper())
        connection.execute(f"SET lock_timeout = '{PATIENCE}s'; SET timezone = 'UTC'")
        # A process that hangs must not keep a game locked for ever.
        connection.execute("SET idle_in_transaction_session_timeout = '5min'")
        # So that the locks of a machine that has vanished are given up within a minute or so.
        connection.execute("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5")
        connection.commit()

    return engine


@cache
def _text_dumper() -> type:
    from psycopg.types.string import StrDumperUnknown

    class Text(StrDumperUnknown):
        def dump(self, obj: str) -> bytes:
            # PostgreSQL takes no NUL, and anyone can put one in a mail, a form or a URL.
            return obj.replace("\0", "\N{REPLACEMENT CHARACTER}").encode(errors="replace")

    return Text


@lru_cache(maxsize=16)
def _as(engine: Engine, writer: bool) -> Engine:
    """Set the isolation: a reader sees one moment, a writer all committed before its locks."""
    if locks.is_sqlite(engine):
        return engine.execution_options(**{WRITER: writer})
    return engine if writer else engine.execution_options(isolation_level="REPEATABLE READ")


class _Session(Session):
    has_written = False


@event.listens_for(_Session, "after_flush")
def _note_flush(db: _Session, context: object) -> None:
    db.has_written = True


@event.listens_for(_Session, "do_orm_execute")
def _note_statement(state: ORMExecuteState) -> None:
    if not state.is_select and isinstance(state.session, _Session):
        state.session.has_written = True


@contextmanager
def session(engine: Engine, writer: bool) -> Iterator[Session]:
    """Open a session, of which nothing is kept unless the caller commits."""
    with _Session(_as(engine, writer), expire_on_commit=False) as db:
        try:
            yield db
        finally:
            db.info.clear()  # what it remembers may refer to it, and would wait for the collector
        # After a rollback psycopg forgets its prepared statements, and every query is planned anew.
        if db.in_transaction() and not db.has_written:
            db.expunge_all()
            db.commit()


@contextmanager
def transaction(url: str, writer: bool) -> Iterator[Connection]:
    """Open a transaction without time limits, for work on the whole database."""
    # With foreign keys on, SQLite's way of altering a table deletes its children.
    engine = connect(url, foreign_keys=False)
    try:
        with _as(engine, writer).begin() as connection:
            if not locks.is_sqlite(engine):
                connection.exec_driver_sql("SET lock_timeout = 0")
                connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
            if writer:
                locks.hold(connection, "tables")  # several processes may start at once
            yield connection
    finally:
        engine.dispose()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _code(error: BaseException) -> str | None:
    return getattr(error.orig, "sqlstate", None) if isinstance(error, DBAPIError) else None


def is_conflict(error: BaseException) -> bool:
    """Whether the transaction lost a race. It changed nothing, and may be tried again at once."""
    return any(_code(e) in CONFLICTS or isinstance(e, StaleDataError) for e in _causes(error))


def is_outage(error: BaseException) -> bool:
    """Whether the database is to blame, and not the game or the mail in hand."""
    down = OperationalError | InterfaceError
    return any(isinstance(e, down) or _code(e) == READ_ONLY for e in _causes(error))

"""Connections, the game lock and migrations."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine, NullPool, create_engine, event
from sqlmodel import Session, select

from gm.store.tables import Game

WRITER = "fogpost_writer"


def connect(url: str, foreign_keys: bool = True) -> Engine:
    if not url.startswith("sqlite"):
        driver = url.replace("postgresql://", "postgresql+psycopg://", 1)
        return create_engine(driver, pool_pre_ping=True, hide_parameters=True)
    engine = create_engine(
        url,
        connect_args={"timeout": 30},
        hide_parameters=True,  # errors are logged, and parameters are orders and seeds
        **({"max_overflow": -1} if foreign_keys else {"poolclass": NullPool}),
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute(f"PRAGMA foreign_keys={'ON' if foreign_keys else 'OFF'}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # SQLite ignores FOR UPDATE, so a writer takes the whole file from the start.
        writer = connection.get_execution_options().get(WRITER)
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writer else "BEGIN")

    return engine


def session(engine: Engine, writer: bool) -> Session:
    return Session(engine.execution_options(**{WRITER: writer}), expire_on_commit=False)


def lock_game(db: Session, game_id: int) -> Game:
    # Without populate_existing, a row that was read before the lock keeps its old values.
    query = select(Game).where(Game.id == game_id).with_for_update()
    return db.exec(query.execution_options(populate_existing=True)).one()


@contextmanager
def migrating(url: str) -> Iterator[Config]:
    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    # With foreign keys on, SQLite's way of altering a table deletes its children.
    engine = connect(url, foreign_keys=False)
    try:
        with engine.execution_options(**{WRITER: True}).begin() as connection:
            config.attributes["connection"] = connection
            yield config
    finally:
        engine.dispose()


def migrate(url: str) -> None:
    with migrating(url) as config:
        command.upgrade(config, "head")

"""What every use case is handed: settings, the database, a clock, and a way to wake a worker."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeVar

from sqlalchemy import Engine, bindparam
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, col, delete, select

from gm.service.core.settings import Settings
from gm.store import database, locks, revisions
from gm.store.queries import Query
from gm.store.tables import Game, Pulse

T = TypeVar("T")

MOST_TRIES = 4
SECRET_KEY = "secret key"

_PULSE = Query(select(Pulse).where(Pulse.name == bindparam("name")), fresh=True)


class Declined(Exception):
    """A request that cannot be met. The text is for whoever made it."""


@dataclass
class Transaction:
    """One database transaction, with the one moment that counts as now throughout it."""

    db: Session
    context: "AppContext"
    now: datetime
    writer: bool
    has_work: bool = False  # for a worker, once this commits
    _locked: bool = False
    _reader: "Transaction | None" = None
    _open: ExitStack = field(default_factory=ExitStack)

    @property
    def settings(self) -> Settings:
        return self.context.settings

    def lock(self, name: str) -> None:
        """Take a named lock, which keeps out other writers who ask for it, until the commit."""
        locks.hold(self.db.connection(), name)
        self._note_lock()

    def lock_game(self, game_id: int) -> Game:
        if (row := locks.lock_game(self.db, game_id)) is None:
            raise Declined("That game has just been called off.")
        self._note_lock()
        return row

    def _note_lock(self) -> None:
        # The moment is that of the first lock, so that it is later than all that was waited for.
        if not self._locked:
            self._locked, self.now = True, self.context.now()

    def without_lock(self) -> "Transaction":
        """Return a read-only transaction, for looking at a game without taking its lock."""
        if not self.writer or locks.is_sqlite(self.context.engine):
            return Transaction(self.db, self.context, self.now, writer=False)
        # This writer would see half of a step that another commits meanwhile.
        self._reader = self._reader or self._open.enter_context(self.context.reading())
        return self._reader

    def pulse(self, name: str) -> Pulse | None:
        """Return a named row of the host's own state, such as when a routine last ran."""
        return _PULSE.first(self.db, name=name)

    def set_pulse(self, name: str, at: datetime, value: str = "") -> None:
        dialect = sqlite if locks.is_sqlite(self.context.engine) else postgresql
        new = dialect.insert(Pulse).values(name=name, at=at, value=value)
        changed = {"at": new.excluded.at, "value": new.excluded.value}
        self.db.exec(new.on_conflict_do_update(index_elements=["name"], set_=changed))

    def drop_pulse(self, name: str) -> bool:
        """Delete a pulse, and return whether there was one."""
        return bool(self.db.exec(delete(Pulse).where(col(Pulse.name) == name)).rowcount)


@dataclass
class AppContext:
    settings: Settings
    engine: Engine
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    wake: Callable[[], None] = lambda: None  # if the call is lost, the sweep finds the work

    @classmethod
    def open(cls, settings: Settings) -> "AppContext":
        revisions.migrate(settings.database())
        return cls(settings, database.connect(settings.database()))

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with database.session(self.engine, writer=False) as db:
            yield Transaction(db, self, self.now(), writer=False)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Open a transaction that commits at the end, unless something raised."""
        with database.session(self.engine, writer=True) as db, ExitStack() as opened:
            db.connection()  # on SQLite, wait for the lock before reading the time
            tx = Transaction(db, self, self.now(), writer=True, _open=opened)
            yield tx
            db.commit()
        if tx.has_work:
            self.wake()

    def job_lock(self, job: str, wait: bool = False) -> AbstractContextManager[bool]:
        """Take a job's lock, and yield whether it was free."""
        return locks.job_lock(self.engine, job, wait)

    def secret_key(self) -> str:
        """Return the key that signs cookies. It is in the database, for all web processes."""
        with self.writing() as tx:
            tx.lock(SECRET_KEY)
            if kept := tx.pulse(SECRET_KEY):
                return kept.value
            file = self.settings.data_dir / "secret-key"  # an older data folder has one
            key = file.read_text().strip() if file.exists() else secrets.token_hex(32)
            tx.set_pulse(SECRET_KEY, tx.now, key)
            return key


def retrying_conflicts(attempt: Callable[[], T]) -> T:
    """Try again what PostgreSQL undid, as it does to one of two writers in a deadlock."""
    for _ in range(MOST_TRIES - 1):
        try:
            return attempt()
        except Exception as error:
            if not database.is_conflict(error):
                raise
    return attempt()

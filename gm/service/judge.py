"""What every use case is handed: the database, a clock, and a way to nudge a worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine
from sqlmodel import Session

from gm.service.settings import Settings
from gm.store import database
from gm.store.tables import Pulse


class Declined(Exception):
    """A request that cannot be met. The text is for whoever made it."""


@dataclass
class Desk:
    """One transaction, at one moment."""

    db: Session
    settings: Settings
    now: datetime
    writer: bool
    has_work: bool = False  # for a worker, once this commits

    def without_lock(self) -> "Desk":
        """For looking at a game in this transaction, and changing nothing."""
        return Desk(self.db, self.settings, self.now, writer=False)

    def pulse(self, name: str) -> Pulse | None:
        return self.db.get(Pulse, name)

    def set_pulse(self, name: str, at: datetime, value: str = "") -> None:
        self.db.merge(Pulse(name=name, at=at, value=value))


@dataclass
class Judge:
    settings: Settings
    engine: Engine
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    wake: Callable[[], None] = lambda: None  # if the nudge is lost, the sweep finds the work

    @classmethod
    def open(cls, settings: Settings) -> "Judge":
        database.migrate(settings.database())
        return cls(settings, database.connect(settings.database()))

    @contextmanager
    def reading(self) -> Iterator[Desk]:
        with database.session(self.engine, writer=False) as db:
            yield Desk(db, self.settings, self.now(), writer=False)

    @contextmanager
    def writing(self) -> Iterator[Desk]:
        """Commits at the end, unless something raised."""
        with database.session(self.engine, writer=True) as db:
            db.connection()  # wait for the lock before reading the time
            desk = Desk(db, self.settings, self.now(), writer=True)
            yield desk
            db.commit()
        if desk.has_work:
            self.wake()

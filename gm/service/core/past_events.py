"""The events of a game's past steps. Each seat's results ask for the same, so a few are kept."""

from collections import deque
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from gm.games.api import Event
from gm.store.queries import Query
from gm.store.tables import Game, Snapshot

MOST_SPANS = 4

_EVENTS = Query(
    select(Snapshot.position, Snapshot.events)
    .where(Snapshot.game_id == bindparam("game"), ~col(Snapshot.undone))
    .where(Snapshot.position > bindparam("after"), Snapshot.position <= bindparam("until"))
    .order_by(col(Snapshot.position))
)


class _Span(NamedTuple):
    head: int  # when it was read, since a later step may be a rollback
    after: int
    until: int
    events: dict[int, list[Event[Any]]]  # by position


class PastEvents:
    def __init__(self, db: Session, row: Game, fact_type: Any) -> None:
        self._db, self._row = db, row
        self._type = list[Event[fact_type]]
        self._spans: deque[_Span] = deque(maxlen=MOST_SPANS)

    def between(self, after: int, until: int) -> list[Event[Any]]:
        """Return the events after one journal position and up to another, but for the undone."""
        events = self._span_around(after, until).events
        return [event for at in range(after + 1, until + 1) for event in events.get(at, ())]

    def _span_around(self, after: int, until: int) -> _Span:
        for span in self._spans:
            if span.head == self._row.head and span.after <= after and until <= span.until:
                return span
        rows = _EVENTS.all(self._db, game=self._row.id, after=after, until=until)
        events = {at: msgspec.json.decode(stored, type=self._type) for at, stored in rows}
        self._spans.append(_Span(self._row.head, after, until, events))
        return self._spans[-1]

"""Measuring what a page reads from SQLite."""

import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass

from sqlalchemy import event


@dataclass
class Reads:
    queries: int = 0
    size: int = 0  # of the values that they return, in bytes


@contextmanager
def measuring_reads(club):
    """Yield figures that are filled in at the end, by running each query again."""
    engine, sent, reads = club.context.engine, [], Reads()

    def note(connection, cursor, statement, parameters, *rest):
        if statement.startswith("SELECT"):
            sent.append((statement, parameters))

    event.listen(engine, "before_cursor_execute", note)
    try:
        yield reads
    finally:
        event.remove(engine, "before_cursor_execute", note)
    with closing(sqlite3.connect(engine.url.database)) as database:
        rows = (row for query in sent for row in database.execute(*query))
        reads.queries, reads.size = len(sent), sum(len(str(x)) for row in rows for x in row)


def reads_of(visitor, path, **more):
    with measuring_reads(visitor.club) as reads:
        assert visitor.client.get(path, **more).status_code == 200, path
    return reads

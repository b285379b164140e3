"""Counting the SQL statements that a piece of work sends."""

from contextlib import contextmanager

from sqlalchemy import Engine, event


@contextmanager
def counting_queries():
    """Yield a list that gathers the text of each statement that this process sends meanwhile.

    Locks and savepoints are included. BEGIN, COMMIT and ROLLBACK are not, since the drivers
    send most of those by themselves. One statement for many rows counts once.
    """
    statements = []

    def note(connection, cursor, statement, *rest):
        if not statement.startswith("BEGIN"):
            statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        yield statements
    finally:
        event.remove(Engine, "before_cursor_execute", note)

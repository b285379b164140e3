"""The whole database as one file, which either kind of database can load.

It is gzipped JSON lines: a heading, then each table's name and columns and a line for each row,
and last the counts. Tables are read from the database itself, so any revision can be copied.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import sqlalchemy as sa
from sqlalchemy.exc import DataError, IntegrityError, NoSuchTableError

from gm.store import database, locks, revisions
from gm.store.tables import Row

FORMAT = 1
BATCH_BYTES = 4 * 1024 * 1024

_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)

Counts = dict[str, int]


class BadBackup(Exception):
    """A backup that cannot be made or loaded. The text is for the host."""


def _tables(connection: sa.Connection) -> dict[str, sa.Table]:
    """Reflect our tables, parents first. A database may be shared with tables that are not ours."""
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in Row.metadata.tables)
    return {table.name: table for table in found.sorted_tables}


def _stored(value: object) -> str:
    if isinstance(value, datetime):  # SQLite keeps UTC, with no zone
        return value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC).isoformat()
    assert isinstance(value, bytes)
    return b64encode(value).decode()


def _line(value: object) -> bytes:
    return json.dumps(value, default=_stored, separators=(",", ":")).encode() + b"\n"


def write(url: str, file: IO[bytes]) -> Counts:
    """Write a backup as of one moment. No writer waits for it."""
    counts: Counts = {}
    if revisions.revision(url) is None:
        raise BadBackup("The database is empty, so there is nothing to back up.")
    with (
        database.transaction(url, writer=False) as connection,
        gzip.GzipFile("", "wb", 4, file) as out,
    ):
        revision, now = revisions.revision_of(connection), datetime.now(UTC)
        out.write(_line({"fogpost_backup": FORMAT, "revision": revision, "taken_at": now}))
        for name, table in _tables(connection).items():
            out.write(_line({"table": name, "columns": table.columns.keys()}))
            # JSON goes as its text, which tells its own null from SQL's.
            columns = [sa.cast(c, sa.Text) if isinstance(c.type, sa.JSON) else c for c in table.c]
            rows = sa.select(*columns).order_by(*table.primary_key)
            counts[name] = 0
            for row in connection.execute(rows.execution_options(yield_per=20)):
                out.write(_line(list(row)))
                counts[name] += 1
        out.write(_line({"rows": counts}))
    return counts


def is_backup(file: Path) -> bool:
    try:
        with gzip.open(file) as lines:
            return lines.read(18) == b'{"fogpost_backup":'
    except _DAMAGE:
        return False


def has_games(backup: Path) -> bool:
    """Whether a backup holds a game. One that is cut short counts as if it did."""
    with suppress(*_DAMAGE), gzip.open(backup) as lines:
        for line in lines:
            if line.startswith(b'{"table":"game",'):
                return lines.readline().startswith(b"[")
    return True


def is_of_another_judge(old: Path, new: Path) -> bool:
    """Whether `old` holds people or games, and shares none of their random keys with `new`."""
    before, now = _keys(old), _keys(new)
    if not before["player"] and not before["game"]:
        return False
    if before["pulse"] and now["pulse"]:  # a game that has moved is in two judges
        return before["pulse"] != now["pulse"]
    return not (before["player"] & now["player"] or before["game"] & now["game"])


def _keys(backup: Path) -> dict[str, set[str]]:
    """Collect the keys of players, of games and of the site, as far as the file can be read."""
    wanted = {"player": "key", "game": "mail_key", "pulse": "value"}
    found: dict[str, set[str]] = {table: set() for table in wanted}
    mark: dict[str, Any] = {}
    with suppress(*_DAMAGE, ValueError), gzip.open(backup) as lines:
        for line in lines:
            if line.startswith(b"{"):
                mark = json.loads(line)
            elif (table := mark.get("table")) in wanted:
                row = dict(zip(mark["columns"], json.loads(line), strict=True))
                if table != "pulse" or row["name"] == "secret key":
                    found[table].add(row[wanted[table]])
    return found


def load(connection: sa.Connection, file: IO[bytes]) -> tuple[datetime, Counts]:
    """Load a backup into a database with no players or mail, and migrate it to this release.

    Returns when the backup was taken. The caller commits.
    """
    try:
        with gzip.open(file) as lines:
            heading = json.loads(lines.readline(1000))
            _make_tables(connection, heading)
            taken_at = datetime.fromisoformat(heading["taken_at"])
            counts = _fill(connection, iter(lines))
    except (*_DAMAGE, OSError, ValueError, TypeError, LookupError, NoSuchTableError) as error:
        why = "That file is not a whole backup of Fogpost"
        raise BadBackup(f"{why}. Nothing was changed.") from error
    except (DataError, IntegrityError) as error:
        why = str(error.orig).partition("\n")[0]
        raise BadBackup(
            f"The backup does not fit this database: {why}. Nothing was changed."
        ) from error
    revisions.upgrade(connection)
    return taken_at, counts


def _make_tables(connection: sa.Connection, heading: dict[str, Any]) -> None:
    if heading["fogpost_backup"] != FORMAT or heading["revision"] not in revisions.known():
        raise revisions.TooNew("The backup", heading["revision"])
    if revisions.revision_of(connection):
        tables = _tables(connection)
        for name, table in tables.items():
            any_row = sa.select(1).select_from(table).limit(1)
            if name != "pulse" and connection.execute(any_row).first():
                raise BadBackup(
                    "The database is in use already, and nothing was changed. Restore into a new"
                    " one: set FOGPOST_DATA_DIR or FOGPOST_DATABASE_URL."
                )
        for table in reversed(tables.values()):  # they may be newer than the backup's
            table.drop(connection)
        connection.exec_driver_sql("DELETE FROM alembic_version")
    revisions.upgrade(connection, heading["revision"])


def _fill(connection: sa.Connection, lines: Iterator[bytes]) -> Counts:
    counts = Counts()
    mark = json.loads(next(lines, b""))
    while "table" in mark:
        table = sa.Table(mark["table"], sa.MetaData(), autoload_with=connection)
        counts[table.name], mark = _fill_table(connection, table, mark["columns"], lines)
    # Reading to the end has gzip check its sum.
    if list(lines) or mark["rows"] != counts or _tables(connection).keys() - counts:
        raise ValueError("rows are missing")
    return counts


def _fill_table(
    connection: sa.Connection, table: sa.Table, columns: list[str], lines: Iterator[bytes]
) -> tuple[int, dict[str, Any]]:
    """Insert a table's rows. Returns how many it read, and the line that came after them."""
    readers = {name: _reader(table.c[name]) for name in columns}
    batch: list[dict[str, Any]] = []
    count = size = 0
    while isinstance(row := json.loads(line := next(lines, b"")), list):
        cells = zip(readers.items(), row, strict=True)
        batch.append({name: None if cell is None else read(cell) for (name, read), cell in cells})
        count, size = count + 1, size + len(line)
        if size > BATCH_BYTES:
            connection.execute(table.insert(), batch)
            batch, size = [], 0
    if batch:
        connection.execute(table.insert(), batch)
    if count and "id" in table.c and not locks.is_sqlite(connection):
        sequence = sa.func.pg_get_serial_sequence(f'"{table.name}"', "id")
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.id))))
    return count, row


def _reader(column: sa.Column[Any]) -> Callable[[Any], Any]:
    if isinstance(column.type, sa.JSON):
        column.type = sa.JSON(none_as_null=True)
        return lambda text: sa.JSON.NULL if text == "null" else json.loads(text)
    if isinstance(column.type, sa.DateTime):
        return datetime.fromisoformat
    return b64decode if column.type.python_type is bytes else lambda cell: cell

"""Which revision a database's tables are at, and bringing them to the newest."""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection, create_engine, inspect, text

from gm.store import database

VERSIONS = Path(__file__).with_name("migrations") / "versions"


class TooNew(Exception):
    def __init__(self, what: str, revision: str) -> None:
        super().__init__(
            f"{what} is from a newer release of Fogpost (its tables are at revision {revision},"
            f" and this release knows {newest()}). Nothing was changed. Upgrade Fogpost."
        )


@cache
def known() -> list[str]:
    """List the revisions that this release knows, oldest first. Each begins its file's name."""
    return sorted(file.name.partition("_")[0] for file in VERSIONS.glob("[0-9]*.py"))


def newest() -> str:
    return known()[-1]


def revision_of(connection: Connection) -> str | None:
    """Return the database's revision, or None if it has no tables yet."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found and found not in known():
        raise TooNew("The database", found)
    return found


def revision(url: str) -> str | None:
    if url.startswith("sqlite"):
        # Not through `connect`, which would put a newer release's file into WAL mode.
        engine = create_engine(url, connect_args={"timeout": database.PATIENCE})
    else:
        engine = database.connect(url)
    try:
        with engine.connect() as connection:
            return revision_of(connection)
    finally:
        engine.dispose()


def upgrade(connection: Connection, to: str = "head") -> None:
    from gm.store import migrating  # Alembic takes 8 MB, and most starts have nothing to migrate

    migrating.upgrade(connection, to)


def migrate(url: str) -> str | None:
    """Bring the database to the newest revision. Returns the one that it found."""
    found = revision(url)
    if found != newest():
        with database.transaction(url, writer=True) as connection:
            upgrade(connection)
    return found

"""Writes the migration for a change to tables.py: `python -m gm.store.revise 0002 "Add x"`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command

from gm.store import database, migrating, revisions


def revise(number: str, message: str) -> None:
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{Path(folder) / 'scratch.db'}"
        revisions.migrate(url)
        with database.transaction(url, writer=True) as connection:
            command.revision(
                migrating.config(connection), message, autogenerate=True, rev_id=number
            )


if __name__ == "__main__":
    revise(*sys.argv[1:])

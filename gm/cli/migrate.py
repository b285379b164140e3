"""`fogpost migrate`: creates or upgrades the tables."""

import click

from gm.cli.common import wiring
from gm.store import revisions


@click.command("migrate")
def command() -> None:
    """Create the tables, or bring them up to this release. It is all done, or none of it."""
    with wiring.database_faults():
        found, newest = revisions.migrate(wiring.settings().database()), revisions.newest()
    if found == newest:
        click.echo(f"The tables are at revision {newest} already.")
    elif found:
        click.echo(f"The tables went from revision {found} to {newest}.")
    else:
        click.echo(f"The tables are created, at revision {newest}.")

"""`fogpost restore`: loads a backup into an empty database."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import click
from sqlmodel import Session

from gm.cli.common import wiring
from gm.service.core.context import AppContext, Transaction
from gm.service.core.settings import Settings
from gm.service.ops import restoring
from gm.store import backups, database, revisions


@contextmanager
def _leaving_nothing_on_failure(settings: Settings) -> Iterator[None]:
    """If the block fails, remove the empty database and the folders that it made."""
    file, folder = settings.database_file, settings.data_dir
    new_file = file if file and not file.exists() else None
    new_folders = [one for one in (folder, *folder.parents) if not one.exists()]
    try:
        yield
    except BaseException:
        with suppress(OSError):
            if new_file:
                new_file.unlink(missing_ok=True)
            for one in new_folders:
                one.rmdir()
        raise


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--tell-players/--no-tell-players",
    default=True,
    show_default=True,
    help="Mail every player that what came after the backup is lost, and what is on file. Leave"
    " that out only for a move, where the judge was stopped before the backup.",
)
def command(file: BinaryIO, tell_players: bool) -> None:
    """Load the backup in FILE into an empty database, which may be of the other kind."""
    settings = wiring.settings()
    with wiring.database_faults(), _leaving_nothing_on_failure(settings):
        revisions.revision(settings.database())  # refuses a newer release's, untouched
        with database.transaction(settings.database(), writer=True) as connection:
            try:
                taken_at, counts = backups.load(connection, file)
            except backups.BadBackup as why:
                raise click.ClickException(str(why)) from why
            context = AppContext(settings, connection.engine)
            tx = Transaction(Session(connection), context, context.now(), writer=True)
            restoring.resume_after_restore(tx, taken_at)
    click.echo(f"Games restored: {counts['game']}, as of {taken_at:%Y-%m-%d %H:%M:%S} UTC.")
    if not settings.database_url:
        click.echo(f"The data is in {settings.folder()}.")
    if tell_players:
        with wiring.opened(settings) as context:
            restoring.tell_players(context, taken_at)
        click.echo("Players are told what is lost. Their notices go out once the judge runs.")

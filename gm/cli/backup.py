"""`fogpost backup`."""

import os
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import click

from gm.cli import wiring
from gm.store import backups


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def command(file: Path) -> None:
    """Copy the whole database to FILE, or with - to standard output. Games go on meanwhile."""
    settings = wiring.settings()
    if not settings.database_url and not settings.data_dir.exists():
        raise click.ClickException(f"There is no judge in {Path.cwd()}.")
    with wiring.database_faults():
        url = settings.database()
        try:
            counts = backups.write(url, sys.stdout.buffer) if str(file) == "-" else _save(url, file)
        except backups.Unfit as why:
            raise click.ClickException(str(why)) from why
        except OSError as error:
            raise click.ClickException(f"{file} cannot be written: {error.strerror}.") from error
    told = f"Games backed up: {counts['game']}. The file holds all their secrets."
    click.echo(told, err=str(file) == "-")


def _save(url: str, file: Path) -> backups.Counts:
    """An older backup of that name is replaced only by a whole one, and nothing else is."""
    if file.exists() and not file.is_file():
        raise backups.Unfit(f"{file} is no ordinary file. For a pipe, use - and redirect it.")
    file = file.resolve()  # or a link to another disk would become a file on this one
    if (replaces := file.exists() and file.stat().st_size) and not backups.is_backup(file):
        raise backups.Unfit(f"{file} exists, and is not a backup. Choose another name.")
    with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
        try:
            counts = backups.write(url, draft)
            if replaces and not counts["player"] and not counts["game"] and backups.has_games(file):
                raise backups.Unfit(f"This judge is empty, so {file} is kept. Is it the right one?")
            draft.flush()
            os.fsync(draft.fileno())
            os.replace(draft.name, file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return counts

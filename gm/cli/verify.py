"""`fogpost verify`: replays the record that a finished game mails to its players."""

from typing import BinaryIO

import click
import msgspec

from gm.games import replay


@click.command("verify")
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Check that the record in FILE follows from its seed and its orders."""
    try:
        record = msgspec.json.decode(file.read().decode("utf-8-sig"), type=replay.Record)
        entries = replay.verify(record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise click.ClickException(f"{file.name} is not a game's record: {error}") from error
    except replay.Unsound as fault:
        raise click.ClickException(str(fault)) from fault
    click.echo(f"All {len(entries)} steps of {record.game!r} replay to its final position.")
    for number, entry in enumerate(entries, 1):
        if entry.kind == "override":
            click.echo(f"Step {number} is an override: {entry.what!r}, because {entry.reason!r}.")
    click.echo(f"The first mail must have given this hash of the seed: {record.seed_hash}")
    click.echo(f"The last mail must have given this end of the chain: {record.journal[-1].hash}")

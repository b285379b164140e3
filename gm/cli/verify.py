"""`fogpost verify`: replays the record that a finished game mails out, or an export."""

from typing import BinaryIO

import click
import msgspec

from gm.cli.arguments import decoded
from gm.games import replay


class Kind(msgspec.Struct):
    fogpost_export: object = None


@click.command("verify")
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Check that the record or export in FILE follows from its seed, orders and overrides."""
    try:
        record, entries = _verified(decoded(file))
    except (msgspec.DecodeError, RecursionError) as error:
        raise click.ClickException(f"{file.name} is not a game's record: {error}") from error
    except replay.Unsound as fault:
        raise click.ClickException(str(fault)) from fault
    click.echo(f"All {len(entries)} steps of {record.game!r} replay to its final position.")
    for number, entry in enumerate(entries, 1):
        if entry.reason:
            click.echo(f"Step {number} is an override: {entry.what!r}, because {entry.reason!r}.")
        for line in (*entry.edits, *entry.detail):
            click.echo(f"  {line!r}")
        if entry.seed:
            click.echo(f"  Its notice must have given this hash: {replay.sha256(entry.seed)}")
    click.echo(f"The first mail must have given this hash of the seed: {record.seed_hash}")
    click.echo(f"The last mail must have given this end of the chain: {record.journal[-1].hash}")


def _verified(text: str) -> tuple[replay.Record, list[replay.Entry]]:
    if msgspec.json.decode(text, type=Kind).fogpost_export is None:
        record = msgspec.json.decode(text, type=replay.Record)
        return record, replay.verify(record)
    from gm.service import exports, imports  # slow to import, and no use for a record

    export = msgspec.json.decode(text, type=exports.Export)
    record = imports.record_of(export)
    if not record.journal:
        imports.must_be_whole(export)
        raise replay.Unsound("The export is whole, but its game has not started.")
    entries = replay.verify(record)
    imports.must_be_whole(export)
    return record, entries

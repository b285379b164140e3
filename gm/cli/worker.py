"""`fogpost worker`: a Celery worker alone."""

import click

from gm.cli import station
from workers import served
from workers.app import QUEUES


@click.command("worker")
@click.option(
    "--queue",
    "queues",
    multiple=True,
    type=click.Choice(QUEUES),
    help="Do only this kind of work. May be repeated. Each kind needs a worker somewhere.",
)
def command(queues: tuple[str, ...]) -> None:
    """Run phases, read the inbox and send the outbox, on one core. Run as many as you like."""
    with station.manned("worker") as judge:
        served.worker(judge, sorted(set(queues or QUEUES)))

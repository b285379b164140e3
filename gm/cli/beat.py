"""`fogpost beat`: the sweep's timer alone."""

import click

from gm.cli import station
from workers import served


@click.command("beat")
def command() -> None:
    """Have the workers look for due work, and serve the metrics. A second beat does no harm."""
    with station.manned("beat") as judge:
        served.beat(judge)

"""`fogpost web`: the site alone."""

import click

from gm.cli import station
from gm.service.stations import WEB
from gm.web.app import create_app
from workers import served


@click.command("web")
@station.retire_flag
def command(retire: bool) -> None:
    """Run the site and the API. Run as many as you like, each with its own FOGPOST_HTTP_BIND."""
    if retire:
        station.retire(WEB)
        return
    with station.manned(WEB) as judge:
        served.web(judge, create_app(judge))

"""`fogpost mail-in`: the mail listeners alone."""

import click

from gm.cli import station
from gm.service.stations import MAIL_IN
from workers import served


@click.command("mail-in")
@station.retire_flag
def command(retire: bool) -> None:
    """Take mail by SMTP and LMTP, and store it for the workers."""
    if retire:
        station.retire(MAIL_IN)
        return
    with station.manned(MAIL_IN) as judge:
        served.mail_in(judge)

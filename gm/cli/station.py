"""What the four commands of the served mode share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import click

from gm.cli import wiring
from gm.service import stations
from gm.service.judge import Judge
from workers import logs

log = logging.getLogger(__name__)

retire_flag = click.option(
    "--retire",
    is_flag=True,
    help="Only tell the judge that this will not run again. Else deadlines wait for it.",
)


@contextmanager
def manned(part: str) -> Iterator[Judge]:
    settings = wiring.settings()
    if not settings.broker_url:
        raise click.ClickException(
            f"`fogpost {part}` reaches the other processes through Redis. Set FOGPOST_BROKER_URL,"
            " or run the whole judge in one process with `fogpost serve`."
        )
    logs.install(part, settings.log_format or "json")
    with wiring.opened(settings) as judge:
        log.info("The database is %s", judge.engine.url.set(query={}))  # it hides the password
        if part == "worker" and not settings.smtp_url:
            log.warning("FOGPOST_SMTP_URL is not set, so mail stays in the data folder's mailbox")
        yield judge
    log.info("Stopped")


def retire(part: str) -> None:
    with wiring.opened() as judge, judge.writing() as desk:
        stations.retire(desk, part)
    click.echo(f"Deadlines no longer wait for `fogpost {part}`, until it runs again.")

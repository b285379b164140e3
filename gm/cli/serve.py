"""`fogpost serve`: the whole judge in one process."""

import click

from gm.cli import wiring
from gm.web.app import create_app
from workers import embedded


@click.command("serve")
def command() -> None:
    """Run the site, the mail listener, the worker and the deadline sweep, until Ctrl-C."""
    wiring.log_to_terminal()
    with wiring.opened() as judge:
        settings = judge.settings

        def ready() -> None:
            click.echo(f"Site: {settings.base_url or f'http://{settings.http_bind}'}")
            click.echo(f"Mail for {settings.address}: SMTP on {settings.smtp_bind}")
            if not settings.smtp_url:
                click.echo(f"No FOGPOST_SMTP_URL, so mail stays in {settings.folder() / 'mailbox'}")

        embedded.run(judge, create_app(judge), ready)
    click.echo("Stopped.")

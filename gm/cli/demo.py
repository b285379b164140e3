"""`fogpost demo`: one game against bots, with a mailbox in the browser, and nothing kept."""

import json
import os
import socket
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from flask import Flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from gm.cli.common import arguments, wiring
from gm.games import registry
from gm.games.api import SetupError
from gm.service.accounts import accounts
from gm.service.core import plans
from gm.service.core.context import AppContext
from gm.service.core.settings import Settings
from gm.service.lobby import lobby
from gm.web import mailbox
from gm.web.app import create_app
from gm.web.common import visits
from workers import embedded, logs

YOU = "you@fogpost.localhost"
OPENINGS = Path(__file__).with_name("demo.json")
CHOICES = [name for name in registry.BUILT_IN if name != registry.SHOWN]


@click.command("demo")
@click.option(
    "--ruleset", default=registry.SHOWN, show_default=True, help=f"Or {', '.join(CHOICES)}."
)
@arguments.board_flag
def command(ruleset: str, board: str | None) -> None:
    """Play against bots, by mail that never leaves this machine."""
    try:
        plan, opening = plan_for(registry.full_name(ruleset), board)
    except SetupError as error:
        raise click.UsageError(arguments.printable(str(error))) from error
    yours = next(seat for seat, who in plan.players.items() if who == YOU)
    logs.install("demo", "text")
    with (
        TemporaryDirectory(prefix="fogpost-") as folder,
        wiring.opened(_settings(folder), create=True) as context,
    ):
        with context.writing() as tx:
            lobby.start(lobby.create(tx, plan))
        hint, draft = opening.get("hint", ""), opening.get("draft")
        reader = mailbox.create_app(context.settings, YOU, hint, draft)
        site = DispatcherMiddleware(_signed_in_site(context), {"/mailbox": reader})
        url = f"{context.settings.base_url}/mailbox/"
        welcome = f"You are {yours}. Ctrl-C ends the game. Your mail: {url}"
        embedded.run(context, site, lambda: click.echo(welcome))


def plan_for(ruleset: str, board: str | None = None) -> tuple[plans.Plan, dict[str, Any]]:
    rules = registry.load(ruleset)
    options = registry.host_board(rules, board) if board else {}
    seats = rules.seats_for(options)[: rules.usual_size or None]
    # The prepared openings are positions on the usual board.
    opening = {} if options else json.loads(OPENINGS.read_bytes()).get(ruleset, {})
    yours = opening.get("seat", seats[0])
    plan = plans.Plan(
        name="demo",
        ruleset=ruleset,
        gm="gm@fogpost.localhost",
        players={seat: YOU if seat == yours else plans.BOT for seat in seats},
        options=options,
        position=opening.get("position"),
    )
    return plan, opening


def _signed_in_site(context: AppContext) -> Flask:
    """Build the site with its one visitor signed in, so that a mail's link opens their seat."""
    site = create_app(context)
    site.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    @site.before_request
    def sign_in() -> None:
        with context.reading() as tx:
            if visits.current_player(tx):
                return
        with context.writing() as tx:
            if player := accounts.find(tx, YOU):
                visits.remember(tx, player)

    return site


def _settings(folder: str) -> Settings:
    """Make settings without the environment: a demo must never reach a host's relay or database."""
    http = _loopback("FOGPOST_HTTP_BIND", 8000)
    return Settings.model_construct(
        data_dir=Path(folder),
        http_bind=http,
        smtp_bind=_loopback("FOGPOST_SMTP_BIND", 0),
        base_url=f"http://{http}",
        mails_per_hour=10_000,
    )


def _loopback(setting: str, usual: int) -> str:
    """Return a loopback address with the port that the setting names, or else any free one."""
    named = os.environ.get(setting, "").rpartition(":")[2]
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", int(named) if named.isdecimal() else usual))
        except (OSError, OverflowError):
            probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"

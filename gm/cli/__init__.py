"""The `fogpost` command. Each subcommand is imported only when it runs, so `judge` starts fast."""

from importlib import import_module

import click

COMMANDS = (
    "account",
    "backup",
    "beat",
    "board",
    "deliver",
    "demo",
    "doctor",
    "game",
    "judge",
    "mail-in",
    "migrate",
    "read-mail",
    "restore",
    "serve",
    "setup",
    "simulate",
    "verify",
    "web",
    "worker",
)


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"gm.cli.{cmd_name.replace('-', '_')}").command
        return command


@click.group(cls=Subcommands)
@click.version_option(package_name="fogpost")
def main() -> None:
    """Fogpost, a play-by-email game master."""

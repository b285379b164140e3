"""`fogpost game`: the host's own commands. A running `serve` finds their work by its sweep."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import click

from gm.cli import wiring
from gm.cli.arguments import option_flag, pairs
from gm.games.api import GM, PUBLIC
from gm.mail import sorting
from gm.mail.lookups import one_line
from gm.render.text import report_text
from gm.service import durations, joining, lobby, overrides, pauses, plans, readiness
from gm.service.house_rules import table_rules
from gm.service.judge import Declined
from gm.service.plans import PRESS_RULES
from gm.service.sitting import Sitting


@click.group("game")
def command() -> None:
    """Create games and look at them."""


@command.command()
@click.argument("name")
@click.argument("more", nargs=-1, metavar="[SEAT=ADDRESS]...", callback=pairs)
@click.option("--ruleset", required=True, help="Such as nuclear-diplomacy or diplomacy.")
@click.option("--gm", required=True, metavar="ADDRESS", help="The game master.")
@click.option(
    "--player",
    "players",
    multiple=True,
    metavar="SEAT=ADDRESS",
    callback=pairs,
    help="A seat and its player's address, or SEAT=bot. Give one for every seat.",
)
@click.option("--deadline", default="48h", show_default=True, help="The length of a phase.")
@click.option("--grace", default="0s", show_default=True, help="Extra time if somebody is late.")
@click.option("--position", type=click.File("rb"), help="A JSON position to start from.")
@option_flag
@click.option("--press", type=click.Choice(list(PRESS_RULES)), default="white", show_default=True)
@click.option("--anonymous", is_flag=True, help="Players never learn each other's addresses.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=pairs,
    help="A house rule, such as hour=18:00 or retreats=6h. May be repeated.",
)
@click.option("--recruit", "recruiting", is_flag=True, help="Let people join the other seats.")
@click.option("--start", "at_once", is_flag=True, help="Start at once.")
def create(
    name: str,
    more: dict[str, str],
    players: dict[str, str],
    deadline: str,
    grace: str,
    position: BinaryIO | None,
    settings: dict[str, str],
    at_once: bool,
    **plain: Any,
) -> None:
    """Create the game NAME. The addresses count as confirmed."""
    if twice := more.keys() & players.keys():
        raise click.UsageError(f"{min(twice)} is given twice")
    with wiring.opened() as judge, judge.writing() as desk:
        plan = plans.Plan(
            name=name,
            players=players | more,
            phase_seconds=durations.seconds(deadline),
            grace_seconds=durations.seconds(grace),
            position=_position(position) if position else None,
            **plain,
        )
        sitting = lobby.create(desk, plans.with_settings(plan, settings))
        if at_once:
            joining.start(sitting)
        elif plan.recruiting:
            joining.tell_gm(sitting, table_rules(sitting))
        told = one_line(sitting)
    click.echo(told)
    click.echo(
        "Its mail goes out while `fogpost serve` runs."
        if at_once
        else f"To begin: fogpost game start {name}"
    )


def _position(file: BinaryIO) -> dict[str, Any]:
    try:
        given = json.loads(file.read())
    except (ValueError, RecursionError) as error:
        raise Declined(f"{file.name} is not JSON: {error}") from error
    # A case, or the output of `judge` or `game show`, holds its position under that key.
    position = given.get("position", given) if isinstance(given, dict) else None
    if not isinstance(position, dict):
        raise Declined(f"{file.name} must hold a position, which is a JSON object.")
    return position


@contextmanager
def _changing(name: str) -> Iterator[Sitting]:
    with wiring.opened() as judge:
        sorting.drain(judge)  # mail that came first counts first
        with judge.writing() as desk:
            sitting = Sitting.named(desk, name)
            yield sitting
            told = one_line(sitting)
    click.echo(told)


reason_flag = click.option("--reason", required=True, help="Players are told it.")


@command.command()
@click.argument("name")
def start(name: str) -> None:
    """Start a game that was created without --start. Bots take any open seats."""
    with _changing(name) as sitting:
        joining.start(sitting)


@command.command()
@click.argument("name")
def pause(name: str) -> None:
    """Stop a game's clock, as its GM can."""
    with _changing(name) as sitting:
        pauses.pause(sitting)


@command.command()
@click.argument("name")
def resume(name: str) -> None:
    """Go on with a game that is paused, or that a fault has parked."""
    with _changing(name) as sitting:
        pauses.resume(sitting)


@command.command()
@click.argument("name")
@click.argument("length")
@reason_flag
def extend(name: str, length: str, reason: str) -> None:
    """Put the deadline back by LENGTH, such as 24h."""
    with _changing(name) as sitting:
        overrides.extend(sitting, durations.seconds(length), reason)


@command.command()
@click.argument("name")
@click.argument("phase")
@reason_flag
def process(name: str, phase: str, reason: str) -> None:
    """Run PHASE now, with the orders on file. It must be the open one, such as S1901M."""
    with _changing(name) as sitting:
        overrides.process(sitting, phase, reason)


@command.command("list")
def list_games() -> None:
    """List every game."""
    with wiring.opened() as judge, judge.reading() as desk:
        lines = [one_line(Sitting(desk, game.id)) for game in lobby.games(desk)]
    click.echo("\n".join(lines) or "There are no games. `fogpost game create` makes one.")


@command.command()
@click.argument("name")
@click.option("--as", "viewer", default=GM, metavar="SEAT", help="A seat, or public.")
@click.option("--json", "as_json", is_flag=True)
def show(name: str, viewer: str, as_json: bool) -> None:
    """Show a game. Without --as this is the whole truth, fog and all."""
    with wiring.opened() as judge, judge.reading() as desk:
        sitting = Sitting.named(desk, name)
        viewers = {known.lower(): known for known in (*sitting.seats, PUBLIC)}
        if viewer.lower() not in viewers:
            raise Declined(f"--as takes one of {', '.join(viewers.values())}.")
        view = sitting.view(viewers[viewer.lower()]) if sitting.started else None
        clock = sitting.clock_for(None) if sitting.game.status == "playing" else None
        if as_json:
            shown = {
                "status": sitting.game.status,
                "deadline": clock.deadline.isoformat() if clock else None,
                "position": sitting.rules.position(view) if sitting.started else None,
            }
            click.echo(json.dumps(shown))
        elif sitting.started:
            awaited = ", ".join(readiness.awaited(sitting, clock)) if clock else ""
            title = one_line(sitting) + (f"\nNot yet ready: {awaited}" if awaited else "")
            click.echo(report_text(title, sitting.rules.report(view, ())), nl=False)
        else:
            click.echo(one_line(sitting))

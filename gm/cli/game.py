"""`fogpost game`: the host's own commands. A running `serve` finds their work by its sweep."""

import json
import re
from collections.abc import Mapping
from secrets import SystemRandom
from typing import Any, BinaryIO

import click
import msgspec

from gm.cli import game_overrides
from gm.cli.common import wiring
from gm.cli.common.arguments import board_flag, decoded, option_flag, pairs, printable
from gm.games import registry
from gm.games.api import BOARD_OPTION, GM, PUBLIC, AnyRuleset, Report, Section, SetupError
from gm.games.replay import Unsound
from gm.mail.handlers import gm_lookups
from gm.mail.handlers.lookups import one_line
from gm.mail.inbound import process_inbox
from gm.render.text import report_text
from gm.service.admin import concerns, dashboard
from gm.service.clocks import readiness
from gm.service.core import durations, plans
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.plans import PRESS_RULES
from gm.service.history import audit_log
from gm.service.lobby import adoption, joining, listings, lobby
from gm.service.notify.house_rules import table_rules
from gm.service.ops import exports, imports, record_files

GAMES_AT_ONCE = 500


@click.group("game", commands=game_overrides.commands.commands)
def command() -> None:
    """Create games, look at them, and make overrides."""


@command.command()
@click.argument("name")
@click.argument("more", nargs=-1, metavar="[SEAT=ADDRESS]...")
@click.option("--ruleset", required=True, help=f"Such as {', '.join(registry.BUILT_IN)}.")
@board_flag
@click.option("--gm", required=True, metavar="ADDRESS", help="The game master.")
@click.option(
    "--player",
    "players",
    multiple=True,
    metavar="SEAT=ADDRESS",
    help="A seat and its player's address, or SEAT=bot. Without SEAT=, the seat is drawn by lot.",
)
@click.option("--deadline", default="48h", show_default=True, help="The length of a phase.")
@click.option("--grace", default="0s", show_default=True, help="Extra time if somebody is late.")
@click.option("--position", type=click.File("rb"), help="A position to start from: text or JSON.")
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
    ruleset: str,
    board: str | None,
    options: dict[str, Any],
    more: tuple[str, ...],
    players: tuple[str, ...],
    deadline: str,
    grace: str,
    position: BinaryIO | None,
    settings: dict[str, str],
    at_once: bool,
    **plain: Any,
) -> None:
    """Create the game NAME. The addresses count as confirmed."""
    ruleset = registry.full_name(ruleset)
    try:
        rules = registry.load(ruleset)
        options = options | (registry.host_board(rules, board) if board else {})
        # --set takes options too, and the seats depend on the board.
        draft = plans.Plan(name=name, ruleset=ruleset, gm="", options=options)
        if BOARD_OPTION in (chosen := {key.lower(): text for key, text in settings.items()}):
            draft = plans.with_settings(draft, {BOARD_OPTION: chosen[BOARD_OPTION]})
        rules = rules.for_options(registry.settle(rules, draft.options))
    except (Declined, SetupError) as error:
        raise click.ClickException(printable(f"{name} was not created: {error}")) from error
    seated = _seated(rules, [*players, *more])
    with wiring.opened(create=wiring.is_named()) as context, context.writing() as tx:
        plan = plans.Plan(
            name=name,
            ruleset=ruleset,
            options=options,
            players=seated,
            phase_seconds=durations.seconds(deadline),
            grace_seconds=durations.seconds(grace),
            position=_position(rules, position) if position else None,
            **plain,
        )
        game = lobby.create(tx, plans.with_settings(plan, settings))
        if at_once:
            joining.start(game)
        elif plan.recruiting:
            joining.tell_gm(game, table_rules(game))
        told = one_line(game)
    click.echo(told)
    to_begin = f"To begin: fogpost game start {name}"
    click.echo("Its mail goes out while the judge runs." if at_once else to_begin)


def _seated(rules: AnyRuleset, given: list[str]) -> dict[str, str]:
    """Map seats to players. Those given without a seat draw lots for the first free ones."""
    drawing = [who for who in given if re.fullmatch(r"(?i)bot|[^=]*@.*", who)]
    named = tuple(text for text in given if text not in drawing)
    flag = click.Option(["--player"], metavar="SEAT=ADDRESS")
    seated = pairs(click.get_current_context(), flag, named)
    free = [seat for seat in rules.seats if seat.lower() not in map(str.lower, seated)]
    if len(drawing) > len(free):
        raise click.UsageError(f"the game has only {len(rules.seats)} seats")
    return seated | dict(zip(free, SystemRandom().sample(drawing, len(drawing)), strict=False))


def _position(rules: AnyRuleset, file: BinaryIO) -> Mapping[str, Any]:
    try:
        return adoption.read(rules, decoded(file))
    except (Declined, SetupError) as error:
        raise Declined(f"{file.name}: {error}") from error


@command.command()
@click.argument("name")
def start(name: str) -> None:
    """Start a game that was created without --start. Bots take any open seats."""
    with game_overrides.changing(name) as game:
        joining.start(game)


@command.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@click.option("--preview", is_flag=True, help="Only show it.")
def adopt(name: str, file: BinaryIO, preview: bool) -> None:
    """Give a game that has not started the position in FILE, and show each seat's view."""
    text = decoded(file)
    with game_overrides.changing(name) as game:
        state = adoption.opening(game, adoption.read(game.rules, text))
        click.echo(gm_lookups.opening_views(game, state))
        click.echo("A preview. Nothing was done." if preview else adoption.adopt(game, text))


@command.command("list")
def list_games() -> None:
    """List every game, and what needs its GM."""
    found = []
    with wiring.opened() as context:
        with context.reading() as tx:
            ids = listings.all_ids(tx)
        for start in range(0, len(ids), GAMES_AT_ONCE):
            with context.reading() as tx:
                games = list(listings.loaded(tx, ids[start : start + GAMES_AT_ONCE]).values())
                needs = concerns.of_games([(game, None) for game in games])
                for game, its in zip(games, needs, strict=True):
                    text = "\n  ".join([gm_lookups.headline(game), *(line.text for line in its)])
                    found.append((concerns.urgency(game.row.status, its), game.row.slug, text))
    lines = [text for _, _, text in sorted(found)]
    click.echo("\n".join(lines) or "There are no games. `fogpost game create` makes one.")


@command.command("dry-run")
@click.argument("name")
@click.option("--as", "viewer", default=GM, metavar="SEAT", help="A seat, or public.")
def dry_run(name: str, viewer: str) -> None:
    """Show what would happen if the phase ran now. Nothing is sent."""
    with wiring.opened() as context, context.reading() as tx:
        game = LoadedGame.named(tx, name)
        view, facts, words = dashboard.dry_run(game, dashboard.viewer_named(game, viewer))
    click.echo(report_text(words, game.rules.report(view, facts)), nl=False)


@command.command()
@click.argument("name")
@click.argument("which", default="", metavar="[SEAT|NUMBER]")
def mail(name: str, which: str) -> None:
    """List the players' mail in and out, or show one mail."""
    with wiring.opened() as context, context.reading() as tx:
        game = LoadedGame.named(tx, name)
        sections = tuple(gm_lookups.mails(game, which, "UTC"))
        text = report_text(name, Report(news=sections)) + gm_lookups.sent_text(game, which)
    click.echo(printable(text), nl=False)


@command.command()
@click.argument("name")
def log(name: str) -> None:
    """List every override, with its edits and orders."""
    with wiring.opened() as context, context.reading() as tx:
        section = audit_log.section(LoadedGame.named(tx, name), whole=True)
    text = report_text(name, Report(news=(section,)))
    click.echo(printable(text) if section.lines else "Nothing has been overridden.")


@command.command()
@click.argument("name")
def export(name: str) -> None:
    """Print the whole game as JSON, for `game import`. It holds every secret."""
    with wiring.opened() as context:
        process_inbox.drain(context)
        with context.writing() as tx:  # for the lock: nothing may change meanwhile
            text = exports.export(LoadedGame.named(tx, name))
    click.echo(text.encode())


@command.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--name", default="", help="Import it as a copy, under this name.")
def import_game(file: BinaryIO, name: str) -> None:
    """Take in a game that `game export` wrote. Nobody hears of it until `game moved`."""
    try:
        export = imports.read(record_files.read(file))
    except (Unsound, Declined) as fault:
        raise click.ClickException(f"{file.name}: {fault}") from fault
    with wiring.opened() as context, context.writing() as tx:
        game = imports.import_game(tx, export, name)
        told, name = one_line(game), game.row.name
    click.echo(told)
    click.echo("It mails and publishes nothing, and its clock stands. You can try anything on it.")
    click.echo(f"If it is to be played here from now on, run: fogpost game moved {name}")


@command.command()
@click.argument("name")
@click.option("--away", is_flag=True, help="On the old host: it is played here no longer.")
def moved(name: str, away: bool) -> None:
    """Say that an imported game is now played here. Its clock runs, and its people are told."""
    with game_overrides.changing(name) as game:
        if away:
            imports.move_out(game)
        else:
            imports.move_in(game)


@command.command()
@click.argument("name")
@click.option("--as", "viewer", default=GM, metavar="SEAT", help="A seat, or public.")
@click.option("--json", "as_json", is_flag=True)
def show(name: str, viewer: str, as_json: bool) -> None:
    """Show a game. Without --as this is the whole truth, fog and all."""
    with wiring.opened() as context, context.reading() as tx:
        game = LoadedGame.named(tx, name)
        viewers = {known.lower(): known for known in (*game.seats, PUBLIC)}
        if viewer.lower() not in viewers:
            raise Declined(f"--as takes one of {', '.join(viewers.values())}.")
        view = game.view(viewers[viewer.lower()]) if game.started else None
        clock = game.clock_for(None) if game.row.status == "playing" else None
        if as_json:
            shown = {
                "status": game.row.status,
                "deadline": clock.deadline.isoformat() if clock else None,
                "position": game.rules.position(view) if game.started else None,
            }
            click.echo(json.dumps(shown))
        elif game.started:
            awaited = ", ".join(readiness.awaited(game, clock)) if clock else ""
            title = one_line(game) + (f"\nNot yet ready: {awaited}" if awaited else "")
            report = game.rules.report(view, ())
            filed = dashboard.all_orders(game) if viewer.lower() == GM else []
            on_file = [Section(f"On file: {part.title}", part.lines) for part in filed]
            report = msgspec.structs.replace(report, board=(*report.board, *on_file))
            click.echo(printable(report_text(title, report)), nl=False)
        else:
            click.echo(one_line(game))

"""`fogpost account`: the host looks after players' accounts."""

import click
from sqlmodel import col, select

from gm.cli.common import wiring
from gm.cli.common.arguments import printable
from gm.mail.inbound import process_inbox
from gm.service.accounts import accounts, seat_history, signing_in
from gm.service.admin import host_accounts
from gm.service.core.loaded_game import is_gm_seat
from gm.service.lobby import lobby
from gm.store.tables import Player


@click.group("account")
def command() -> None:
    """List accounts, move one to a new address, sign one out, or delete one."""


@command.command("list")
@click.option("--failing", is_flag=True, help="Only those whose mail is not arriving.")
def list_accounts(failing: bool) -> None:
    """List every account, by its address."""
    query = select(Player).order_by(col(Player.address))
    with wiring.opened() as context, context.reading() as tx:
        for player in tx.db.exec(query.where(Player.failing != "") if failing else query):
            notes = (player.name, "(mail is not arriving)" if player.failing else "")
            click.echo(printable("  ".join(filter(None, (player.address, *notes)))))


@command.command()
@click.argument("address")
@click.option("--seats", is_flag=True, help="Name the seats in anonymous games too.")
def show(address: str, seats: bool) -> None:
    """Show the account that has ADDRESS."""
    with wiring.opened() as context, context.reading() as tx:
        player = host_accounts.named(tx, address)
        games = [f"{row.name}: joined, forming" for row in host_accounts.joined(tx, player)]
        for row, seat in lobby.seats_of(tx, player, dormant_too=True):
            name = "a player" if row.anonymous and not seats else seat.name  # the host may play
            games.append(f"{row.name}: {'GM' if is_gm_seat(seat) else name}, {row.status}")
        fields = {
            "Address": player.address,
            "Not arriving": player.failing,
            "Also writes from": ", ".join(accounts.aliases(tx, player)),
            "Name": player.name,
            "Time zone": player.timezone,
            "Record": str(seat_history.punctuality(tx, player)),
        }
    lines = [f"{label}: {value}" for label, value in fields.items() if value]
    lines += ["Games:", *(f"  {game}" for game in games or ["none"])]
    click.echo(printable("\n".join(lines)))


@command.command()
@click.argument("address")
@click.argument("new")
@click.option("--reason", default="", help="The players of its games are told it.")
@click.option("--merge", is_flag=True, help="Make one account of the two, if NEW has its own.")
def move(address: str, new: str, reason: str, merge: bool) -> None:
    """Move the account at ADDRESS, with all its games, to NEW. No code is asked for."""
    with wiring.opened() as context:
        process_inbox.read_waiting_mail(context)  # orders from the old address still count
        with context.writing() as tx:
            player = host_accounts.named(tx, address)
            host_accounts.move(tx, player, new, reason, merge)
            moved_to = player.address
    click.echo(f"Its mail now goes to {moved_to}, and it is signed out of the site.")


@command.command("sign-out")
@click.argument("address")
def sign_out(address: str) -> None:
    """End the account's sign-ins, API tokens and calendar link."""
    with wiring.opened() as context, context.writing() as tx:
        signing_in.sign_out_everywhere(tx, host_accounts.named(tx, address))
    click.echo(f"{address} is signed out everywhere.")


@command.command()
@click.argument("address")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(address: str, yes: bool) -> None:
    """Delete the account. It resigns from its games, which keep their history."""
    with wiring.opened() as context:
        with context.reading() as tx:
            player = host_accounts.named(tx, address)
            rows = [row for row, _ in lobby.seats_of(tx, player) if row.status != "finished"]
            games = ", ".join(dict.fromkeys(row.name for row in rows)) or "no game"
            question = f"Delete {player.address}, who is in {games}? This cannot be undone."
        if not yes:
            click.confirm(question, abort=True)
        process_inbox.read_waiting_mail(context)
        with context.writing() as tx:
            host_accounts.remove(tx, host_accounts.named(tx, address))
    click.echo(f"{address} is deleted.")

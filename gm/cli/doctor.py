"""`fogpost doctor`: checks the settings by sending the judge a mail and seeing it come back."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import click
from sqlmodel import col, func, select

from gm.cli.common import providers, wiring
from gm.mail.inbound.listener import listening
from gm.mail.outbound import probe
from gm.mail.transport import imap, relay
from gm.mail.transport.connections import ServerFault
from gm.service.accounts import shared_mailbox
from gm.service.core.context import AppContext, Transaction
from gm.service.core.endpoints import Endpoint, endpoint
from gm.service.core.loaded_game import is_gm_seat
from gm.service.core.settings import Settings, quotas
from gm.service.ops import set_aside
from gm.service.uptime import heartbeats, outages, provider_refusals
from gm.store.tables import Game, Outbox, Player, Seat
from workers.app import broker_answers

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Findings:
    def __init__(self) -> None:
        self.faults = 0

    def ok(self, text: str) -> None:
        click.echo(f"ok    {text}")

    def note(self, text: str) -> None:
        click.echo(f"note  {text}")

    def mend(self, text: str) -> None:
        self.faults += 1
        click.echo(f"MEND  {text}")


@click.command("doctor")
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=90,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the test mail.",
)
def command(wait: float) -> None:
    """Check the settings, send the judge a test mail, and say what to mend."""
    found = Findings()
    settings = wiring.settings()
    if wiring.has_judge(settings):
        with wiring.opened(settings) as context:
            found.ok(f"The settings can be read, and the data is in {_data_location(context)}.")
            _check_settings(settings, found)
            _check_state(context, found)
            _check_round_trip(settings, context, found, wait)
    elif "address" in settings.model_fields_set:
        found.note(wiring.no_judge(settings))
        _check_settings(settings, found)
        _check_round_trip(settings, None, found, wait)
    else:
        raise click.ClickException(wiring.no_judge(settings))
    if found.faults:
        click.echo(f"\n{found.faults} to mend. The settings are in .env; then run this again.")
        raise SystemExit(1)
    click.echo("\nAll is well.")


def _data_location(context: AppContext) -> str:
    if context.settings.database_url:
        return f"the database {context.engine.url.database}"
    return str(context.settings.folder())


def _check_settings(settings: Settings, found: Findings) -> None:
    if "address" not in settings.model_fields_set:
        found.mend("The judge has no address. Run `fogpost setup`, or set FOGPOST_ADDRESS.")
    env = Path(".env")
    if env.exists() and env.stat().st_mode & 0o044:
        found.note("Other users of this machine can read .env. Run: chmod 600 .env")
    servers: list[Endpoint] = [endpoint(settings.smtp_url, "smtp")] if settings.smtp_url else []
    servers += [endpoint(settings.imap_url, "imap")] if settings.imap_url else []
    for server in servers:
        if server.password and server.security == "none" and server.host not in LOOPBACK:
            found.note(f"The password goes to {server} unencrypted. Use smtps:// or imaps://.")
    if settings.tokens == "subject" and not settings.mail_server_id:
        found.mend(
            "With tokens in the subject and no FOGPOST_MAIL_SERVER_ID, replies are refused unless"
            " they have a SIGNON line. Set it to the name that begins the first"
            " Authentication-Results header of the mail that you get."
        )
    if settings.imap_url and settings.is_personal:
        found.note(
            f"{settings.address} counts as your personal address, so the judge takes only mail that"
            " is plainly for it. If it is the judge's alone, set FOGPOST_PERSONAL_ADDRESS=false."
        )
    if settings.broker_url and not broker_answers(settings):
        found.mend("Redis does not answer. Start it, or check FOGPOST_BROKER_URL.")
    if settings.base_url.startswith("https://") and not settings.trusted_proxy:
        found.note(
            "Behind a proxy, all visitors share one limit on signing in. Set FOGPOST_TRUSTED_PROXY"
            " to the proxy's IP address, such as 127.0.0.1."
        )
    _check_provider(settings, found)


def _check_provider(settings: Settings, found: Findings) -> None:
    """Compare the settings with what is known of the provider."""
    if not settings.smtp_url:
        return
    server = endpoint(settings.smtp_url, "smtp")
    preset = providers.by_smtp_host(server.host)
    if preset is None:
        name = providers.by_domain(settings.domain)
        if name and server.host.endswith(f".{settings.domain}"):
            right = endpoint(providers.PRESETS[name].smtp, "smtp")
            found.note(f"Mail from {settings.domain} goes out by {right}. Run `fogpost setup`.")
        return
    if preset.oauth_tenant and not server.oauth:
        found.mend("Microsoft takes no password. Run `fogpost setup`, which signs you in.")
    if not any(span.days for _, span in quotas(settings.send_rate)):
        found.mend(
            "Your provider locks an account that sends too much in a day. Set"
            f" FOGPOST_SEND_RATE={preset.send_rate}"
        )
    if settings.tokens != "subject" and not preset.takes_sub_addresses:
        found.mend("Your provider has no sub-addresses for replies. Set FOGPOST_TOKENS=subject")
    if settings.tokens == "minus" and preset.takes_sub_addresses:
        found.mend("Your provider's sub-addresses take a plus. Set FOGPOST_TOKENS=plus")
    if preset.server_id and settings.mail_server_id != preset.server_id:
        say = found.mend if settings.tokens == "subject" else found.note
        say(
            "The judge needs your provider's word on who sent a mail. Set"
            f" FOGPOST_MAIL_SERVER_ID='{preset.server_id}'"
        )


def _check_state(context: AppContext, found: Findings) -> None:
    with context.reading() as tx:
        if silent := heartbeats.silent(tx, tx.now):
            found.note(f"No deadline passes while these are not running: {', '.join(silent)}.")
        elif not outages.is_sweeping(tx):
            sweeper = "beat` or `worker" if heartbeats.last_heard(tx) else "serve"
            found.note(f"`fogpost {sweeper}` is not running. Games move only while it does.")
        stuck = (col(Outbox.due_at).is_not(None), Outbox.failure != "")
        if waiting := tx.db.exec(select(func.count()).where(*stuck)).one():
            why = tx.db.exec(select(Outbox.failure).where(*stuck)).first()
            found.note(f"Mails that wait for another try: {waiting}. {why}")
        for player in tx.db.exec(select(Player).where(Player.failing != "")):
            found.note(
                f"Mail to {player.address} is not arriving: {player.failing} If the address is"
                " mistyped or dead, give the right one to `fogpost account move`."
            )
        if refusal := provider_refusals.latest(tx):
            found.mend(
                f"Your provider is refusing the judge's mail, which waits meanwhile: {refusal}"
                " Sign in to the mailbox in a browser, and do what any warning there asks. If it"
                " speaks of a limit, lower FOGPOST_SEND_RATE."
            )
        for mail in set_aside.current(tx):
            found.mend(
                f"The mailbox cannot hand over {mail}. Games go on without it. Open it in your"
                " mail program: if a player wrote it, ask them to send it again. Then delete it,"
                " and empty the trash."
            )
        if games := _games_of_the_owner(tx):
            found.note(
                f"You play in {', '.join(games)} from the judge's mailbox, which holds everyone's"
                " secrets. The players are told so. Give the judge a mailbox of its own before"
                " the next game."
            )


def _games_of_the_owner(tx: Transaction) -> list[str]:
    seats = select(Game.name, Seat, Player.address).select_from(Seat).join(Game).join(Player)
    return sorted(
        {
            game
            for game, seat, address in tx.db.exec(seats.where(Game.status != "finished"))
            if not is_gm_seat(seat) and shared_mailbox.is_owner(tx.settings, address)
        }
    )


def _check_round_trip(
    settings: Settings, context: AppContext | None, found: Findings, wait: float
) -> None:
    test = probe.make(settings)
    with ExitStack() as stack:
        look = None
        try:
            if settings.imap_url:
                with imap.connected(settings) as mailbox:
                    look = probe.watch(settings, mailbox, test)
                    found.ok(f"The mailbox can be read: {', '.join(mailbox.folders())}.")
                    if mailbox.hides_all_mail:
                        found.mend(
                            "Gmail hides archived mail from the judge. In Gmail's settings, under"
                            ' Labels, tick "Show in IMAP" beside All Mail, Spam and Trash.'
                        )
            elif context:
                look = _watch_inbox(context, test, stack)
            else:
                look = stack.enter_context(probe.catching(settings, test))
        except ServerFault as fault:
            found.mend(str(fault))
        if not _send(settings, test, found) or look is None:
            return
        try:
            place = _await(look, wait)
        except ServerFault as fault:
            found.mend(str(fault))
            return
    if place:
        found.ok(f"The test mail came back to {place}.")
    else:
        found.mend(f"The test mail did not come back in {wait:g} s. {_advice(settings)}")


def _watch_inbox(context: AppContext, test: probe.Probe, stack: ExitStack) -> Callable[[], str]:
    """Listen in place of `serve`, storing all mail, and return a check for the test mail."""
    for bind, lmtp in ((context.settings.smtp_bind, False), (context.settings.lmtp_bind, True)):
        if bind:
            with suppress(OSError):  # `serve` has the port
                stack.enter_context(listening(context, bind, lmtp))
    return lambda: "the judge" if probe.is_stored(context, test) else ""


def _send(settings: Settings, test: probe.Probe, found: Findings) -> bool:
    if not settings.smtp_url:
        found.mend("No mail can leave this machine. Run `fogpost setup`, or set FOGPOST_SMTP_URL.")
        return False
    try:
        with relay.connected(settings) as send:
            send(test.address, test.raw)
    except (ServerFault, relay.Refused) as fault:
        found.mend(str(fault))
        return False
    except relay.Undeliverable as fault:
        found.mend(f"Mail to {test.address} is refused. {fault}. {_advice(settings)}")
        return False
    signed = ", signed with DKIM" if settings.dkim_key else ""
    found.ok(f"The relay took a test mail for {test.address}{signed}.")
    return True


def _await(look: Callable[[], str], wait: float) -> str:
    end, pause = time.monotonic() + wait, 0.1
    while not (place := look()) and time.monotonic() < end:
        time.sleep(pause)
        pause = min(pause * 2, 5)
    return place


def _advice(settings: Settings) -> str:
    way = (
        f"Check that {settings.address} reaches the mailbox in FOGPOST_IMAP_URL, and that no filter"
        " forwards its mail away or deletes it for good."
        if settings.imap_url
        else f"Set FOGPOST_IMAP_URL, or have your mail server pass on mail for {settings.address}"
        f" by SMTP to {settings.smtp_bind}, by LMTP or through `fogpost deliver`."
    )
    if settings.tokens == "subject":
        return way
    return f"{way} If your provider has no sub-addresses, set FOGPOST_TOKENS=subject."

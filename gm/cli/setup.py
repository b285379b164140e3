"""`fogpost setup`: a few questions, and the .env that follows from them."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import click

from gm.cli import envfile
from gm.service.endpoints import endpoint
from gm.service.settings import ADDRESS


@dataclass(frozen=True)
class Provider:
    smtp: str  # URLs, as yet without a login
    imap: str
    domains: tuple[str, ...] = ()
    server_id: str = ""
    send_rate: str = ""
    app_passwords: str = ""  # where to get one


PRESETS = {
    "gmail": Provider(
        smtp="smtps://smtp.gmail.com:465",
        imap="imaps://imap.gmail.com:993",
        domains=("gmail.com", "googlemail.com"),
        server_id="mx.google.com",
        send_rate="20/minute,450/day",
        app_passwords="Turn on 2-Step Verification, then open myaccount.google.com/apppasswords.",
    ),
    "fastmail": Provider(
        smtp="smtps://smtp.fastmail.com:465",
        imap="imaps://imap.fastmail.com:993",
        domains=("fastmail.com", "fastmail.fm"),
        server_id="*.messagingengine.com",
        send_rate="30/minute,2000/day",
        app_passwords="Make one under Settings, Privacy & Security, with IMAP and SMTP access.",
    ),
}
OTHER = "other"
ENV = Path(".env")


@click.command("setup")
def command() -> None:
    """Ask about your mailbox, and write the settings to .env in this folder."""
    try:
        before = ENV.read_text(encoding="utf-8") if ENV.exists() else None
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f".env cannot be read: {error}") from error
    if before is not None:
        click.confirm(
            "There is a .env here. Replace its mail settings, and keep the rest?", abort=True
        )
    values = {f"FOGPOST_{name.upper()}": value for name, value in _interview().items()}
    if "FOGPOST_DATA_DIR" not in envfile.names(before or ""):
        values["FOGPOST_DATA_DIR"] = str(
            Path(os.getenv("FOGPOST_DATA_DIR") or "fogpost-data").resolve()
        )
    try:
        envfile.write(ENV, envfile.merged(before or "", values))
    except OSError as error:
        raise click.ClickException(f".env cannot be written: {error}") from error
    click.echo(f"\nWrote {ENV.resolve()}, which only you can read.")
    click.echo(f"The judge's address is {values['FOGPOST_ADDRESS']}.")
    for name in sorted(values):
        if os.getenv(name) and name != "FOGPOST_DATA_DIR":
            click.echo(f"{name} is also set in your environment, which wins. Unset it.")
    click.echo("Next, in this folder: fogpost doctor")


def _interview() -> dict[str, str]:
    click.echo("Fogpost sends and reads its mail through a mailbox. One of its own is best.")
    mailbox: str = click.prompt("The mailbox's address", value_proc=_address)
    local, _, domain = mailbox.partition("@")
    guess = next((name for name, preset in PRESETS.items() if domain in preset.domains), OTHER)
    choices = click.Choice([*PRESETS, OTHER], case_sensitive=False)
    preset = PRESETS.get(click.prompt("Its provider", type=choices, default=guess))
    own = f"{local.partition('+')[0]}@{domain}"
    provider = preset or Provider(_server("smtp", domain), _server("imap", domain))
    user = own if preset else click.prompt("Login name", default=own)
    if preset:
        click.echo(f"You need an app password, not your usual one. {preset.app_passwords}")
    password: str = click.prompt("App password" if preset else "Password", hide_input=True)
    if preset:
        password = "".join(password.split())  # it is shown in groups of four
    plus = bool(preset) or click.confirm(
        f"Does mail to {_tagged(own, 'x')} reach it?", default=True
    )
    address, personal = _judge_address(mailbox, own, plus)
    server_id = provider.server_id
    if not plus:
        click.echo(
            "Reply tokens go in the subject, then. They count only if your provider vouches for"
            " the sender.\nOpen the source of a mail that you got, and find its first"
            " Authentication-Results line."
        )
        server_id = click.prompt("The name before that line's first semicolon", default="").strip()
    login = f"://{quote(user, safe='')}:{quote(password, safe='')}@"
    return {
        "address": address,
        # Left unset for a sub-address, so that it does not outlive a change of address.
        "personal_address": "" if "+" in address else str(personal).lower(),
        "smtp_url": provider.smtp.replace("://", login),
        "imap_url": provider.imap.replace("://", login),
        "tokens": "plus" if plus else "subject",
        "mail_server_id": server_id,
        "send_rate": provider.send_rate,
    }


def _judge_address(mailbox: str, own: str, plus: bool) -> tuple[str, bool]:
    """And whether the host's own mail comes to it too."""
    if mailbox != own or not click.confirm("Does your own mail come there too?", default=True):
        return mailbox, False
    tagged = _tagged(own, "fogpost")
    if plus and click.confirm(f"Keep the two apart, with {tagged} for the judge?", default=True):
        return tagged, False
    click.echo("The judge will take only mail that is plainly for it, and leave yours alone.")
    click.echo("To play or be GM yourself, you need another address.")
    return mailbox, True


def _tagged(address: str, tag: str) -> str:
    return address.replace("@", f"+{tag}@")


def _address(typed: str) -> str:
    if not ADDRESS.fullmatch(address := typed.strip().lower()):
        raise click.BadParameter("write a plain mail address, such as club@example.org")
    return address


def _server(protocol: str, domain: str) -> str:
    tls_port = 465 if protocol == "smtp" else 993

    def url(typed: str) -> str:
        typed = typed.strip()
        if "://" not in typed:
            tls = ":" not in typed or typed.endswith(f":{tls_port}")
            typed = f"{protocol}{'s' if tls else '+starttls'}://{typed}"
        try:
            if "@" in typed:
                raise ValueError
            endpoint(typed.replace("://", "://a:b@"), "smtp" if protocol == "smtp" else "imap")
        except ValueError:
            raise click.BadParameter(f"write host:port, such as mail.{domain}:{tls_port}") from None
        return typed

    usual = f"{protocol}.{domain}:{tls_port}"
    answer: str = click.prompt(f"{protocol.upper()} server", default=usual, value_proc=url)
    return answer

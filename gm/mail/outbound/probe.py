"""A test mail that the judge sends to itself, by the way that a player's reply would come."""

import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime

from aiosmtpd.controller import Controller
from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope
from sqlmodel import select

from gm.mail.identity import tokens
from gm.mail.outbound import mime
from gm.mail.reading import read
from gm.mail.transport import imap
from gm.service.core.context import AppContext
from gm.service.core.settings import Settings, host_and_port
from gm.service.queues import mail_queue
from gm.store.tables import Inbox


@dataclass(frozen=True)
class Probe:
    code: str
    address: str
    raw: bytes
    made_at: datetime


def make(settings: Settings) -> Probe:
    code, now = mail_queue.random_code(), datetime.now(UTC)
    address = tokens.reply_address(settings, code)
    headers = {
        "From": settings.address,
        "To": address,
        "Subject": f"[Fogpost] test{tokens.subject_tag(settings, code)}",
        "Date": format_datetime(now),
        "Message-ID": f"<test.{code}@{settings.domain}>",
        "Auto-Submitted": "auto-generated",  # so a running judge does not answer it
    }
    body = mime.text("This is a test from `fogpost doctor`. You can delete it.")
    return Probe(code, address, mime.mail(headers, body), now)


def _is_probe(probe: Probe, raw: bytes) -> bool:
    """Return whether a mail is the test mail, whose id a relay may change, and not its bounce."""
    message = read(raw)
    named = probe.code in probe.address or probe.code in message.subject
    return named and probe.address in message.recipients and message.kind != "bounce"


def watch(settings: Settings, mailbox: imap.Mailbox, probe: Probe) -> Callable[[], str]:
    """Return a check that names the folder that the test mail reached. Call before sending."""
    seen = {}
    for name in mailbox.folders():
        with suppress(imap.Unreadable):
            seen[name] = mailbox.open(name).last_uid

    def look() -> str:
        with imap.connected(settings) as again:
            for name, last_uid in seen.items():
                again.open(name)
                headings, _ = again.headings(again.after(last_uid))
                if any(_is_probe(probe, new.headers) for new in headings):
                    return name
        return ""

    return look


@dataclass
class _Catcher:
    probe: Probe
    caught: bool = False

    async def handle_DATA(self, server: SMTP, session: object, envelope: Envelope) -> str:
        if not _is_probe(self.probe, envelope.original_content or b""):
            return "451 4.3.0 Not stored; try again later"
        self.caught = True
        return "250 OK"


class _LmtpController(Controller):
    def factory(self) -> SMTP:
        return LMTP(self.handler, **self.SMTP_kwargs)


@contextmanager
def catching(settings: Settings, probe: Probe) -> Iterator[Callable[[], str]]:
    """Listen for the test mail where there is no judge yet. All other mail is put off."""
    catcher = _Catcher(probe)
    with ExitStack() as stack:
        for bind, kind in ((settings.smtp_bind, Controller), (settings.lmtp_bind, _LmtpController)):
            if not bind:
                continue
            host, port = host_and_port(bind)
            with suppress(OSError):  # the port is in use, and the test mail will be missed
                family = socket.AF_INET6 if ":" in host else socket.AF_INET
                socket.create_server((host, port), family=family).close()
                listener = kind(catcher, host, port, server_hostname=settings.domain)
                listener.start()
                stack.callback(listener.stop)
        yield lambda: "this machine" if catcher.caught else ""


def is_stored(context: AppContext, probe: Probe) -> bool:
    with context.reading() as tx:
        mails = tx.db.exec(select(Inbox).where(Inbox.received_at >= probe.made_at))
        # A running judge may have read it already, and then keeps only who sent it.
        return any(
            _is_probe(probe, mail.raw) or mail.account == context.settings.address for mail in mails
        )

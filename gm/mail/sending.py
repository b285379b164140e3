"""Sends the outbox through the relay or, with none set, into the local mailbox."""

import logging
import mailbox
import smtplib
from threading import Lock
from urllib.parse import urlsplit

from gm.mail.compose import compose
from gm.service import outbox
from gm.service.judge import Judge
from gm.service.settings import Settings

log = logging.getLogger(__name__)

# One sender at a time keeps a player's mails in order, and a slow relay off the other threads.
_sending = Lock()


def local_mailbox(settings: Settings) -> mailbox.Maildir:
    return mailbox.Maildir(settings.folder() / "mailbox")


def send_all(judge: Judge) -> None:
    if not _sending.acquire(blocking=False):
        return
    try:
        while row := outbox.lease(judge):
            try:
                _deliver(judge.settings, row.address, compose(judge.settings, row))
            except Exception as error:
                log.exception("Mail to %s was not sent", row.address)
                outbox.failed(judge, row, str(error), permanent=False)
            else:
                outbox.sent(judge, row)
    finally:
        _sending.release()


def _deliver(settings: Settings, address: str, message: bytes) -> None:
    if not settings.smtp_url:
        local_mailbox(settings).add(message.replace(b"\r\n", b"\n"))
        return
    relay = urlsplit(settings.smtp_url)
    with smtplib.SMTP(relay.hostname or "", relay.port or 25, settings.domain, 30) as smtp:
        smtp.sendmail(settings.address, [address], message)

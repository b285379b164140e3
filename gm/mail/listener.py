"""Takes mail over SMTP. It says 250 only once the mail is in the database."""

import asyncio
import logging
from typing import Any

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, Envelope

from gm.mail import intake, tokens
from gm.mail.reading import limits
from gm.service.judge import Judge
from gm.service.settings import host_and_port

log = logging.getLogger(__name__)


class Handler:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge

    async def handle_RCPT(
        self, server: SMTP, session: Any, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if not tokens.is_for_judge(self.judge.settings, address):
            return f"550 5.1.1 Only {self.judge.settings.address} gets mail here"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Any, envelope: Envelope) -> str:
        await asyncio.to_thread(self._store, envelope)
        return "250 OK"

    def _store(self, envelope: Envelope) -> None:
        sender = "" if envelope.mail_from == "<>" else envelope.mail_from
        with self.judge.writing() as desk:
            for recipient in envelope.rcpt_tos:
                intake.accept(desk, envelope.original_content or b"", recipient, sender)

    async def handle_exception(self, error: Exception) -> str:
        log.error("A mail could not be stored", exc_info=error)
        return "451 4.3.0 Not stored; try again later"


def listener(judge: Judge) -> Controller:
    host, port = host_and_port(judge.settings.smtp_bind)
    SMTP.line_length_limit = limits.MESSAGE_BYTES
    return Controller(
        Handler(judge),
        hostname=host,
        port=port,
        server_hostname=judge.settings.domain,
        data_size_limit=limits.MESSAGE_BYTES,
    )

"""A relay that keeps only a summary of each mail, and can fail in the middle of one."""

import hashlib
import quopri
import re
import time
from contextlib import suppress
from email.parser import BytesHeaderParser
from threading import Event
from typing import NamedTuple

from aiosmtpd.controller import Controller

from tests.support.servers import free_port


class Arrival(NamedTuple):
    recipient: str  # of the envelope
    message_id: str
    subject: str
    reply_to: str
    answers: str
    heading: str
    has_map: bool
    digest: str
    at: float


def summary(recipient, raw):
    headers = BytesHeaderParser().parsebytes(raw.partition(b"\r\n\r\n")[0])
    heading = re.search(r"line ##\s+(.*\S)", quopri.decodestring(raw[:4000]).decode("latin-1"))
    named = [headers.get(name, "") for name in ("Message-ID", "Subject", "Reply-To", "In-Reply-To")]
    rest = (heading[1], b"image/png" in raw, hashlib.sha256(raw).hexdigest(), time.time())
    return Arrival(recipient, *(value.strip() for value in named), *rest)


class Sink:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.arrivals, self.latest = [], {}
        self.refusal = None  # (at "RCPT" or "DATA", the answer)
        self.hang_up = None  # "before" or "after" keeping the next mail, in place of answering
        self.struck = Event()  # a mail has met one of those two
        self._transports = set()

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=120)
        self._controller.start()

    def stop(self):
        for transport in list(self._transports):
            self._controller.loop.call_soon_threadsafe(transport.abort)
        self._transports.clear()
        with suppress(RuntimeError):
            self._controller.stop()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def _refusal(self, stage):
        at, answer = self.refusal or (None, None)
        if at == stage:
            self.struck.set()
            return answer
        return None

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        self._transports = {t for t in self._transports if not t.is_closing()} | {server.transport}
        session.host_name = hostname
        return responses

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self._refusal("RCPT"):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := self._refusal("DATA"):
            return refusal
        hang_up, self.hang_up = self.hang_up, None
        for recipient in envelope.rcpt_tos if hang_up != "before" else ():
            self.arrivals.append(summary(recipient, envelope.original_content))
            self.latest[recipient] = self.arrivals[-1]
        if hang_up:
            server.transport.abort()
            self.struck.set()
        return "250 OK"

"""One connection to the SMTP relay."""

import re
import smtplib
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from gm.mail.transport import connections, refusals, signing
from gm.mail.transport.connections import ServerFault
from gm.service.core.endpoints import Endpoint, endpoint
from gm.service.core.settings import Settings

SETTING = "FOGPOST_SMTP_URL"

Send = Callable[[str, bytes], None]

# Seconds. RFC 5321 gives a relay this long to answer a mail, and it may deliver one given up on.
DATA_TIMEOUT = 600.0

# Only an id that needs no escaping as an ENVID, and fits in one.
_MESSAGE_ID = re.compile(rb"^Message-ID: <([\w.@-]{1,100})>", re.M | re.I)


class Refused(Exception):
    """The relay will not take this mail, and nothing shows that its reader is the cause."""


class Undeliverable(Exception):
    def __init__(self, why: str, permanent: bool) -> None:
        super().__init__(why)
        self.permanent = permanent


class _Smtp(smtplib.SMTP):
    def data(self, msg: Any) -> tuple[int, bytes]:
        if self.sock:
            self.sock.settimeout(DATA_TIMEOUT)
        try:
            return super().data(msg)
        finally:
            if self.sock:
                self.sock.settimeout(connections.TIMEOUT)


class _Smtps(_Smtp, smtplib.SMTP_SSL):
    pass


@contextmanager
def connected(settings: Settings) -> Iterator[Send]:
    """Yield a function that sends. Both raise ServerFault; it also Refused and Undeliverable."""
    server, sign = endpoint(settings.smtp_url, "smtp"), signing.signer(settings)
    try:
        smtp = _connect(settings, server)
    except OSError as error:  # smtplib's own errors are among these
        raise _fault(server, error) from None

    def send(address: str, message: bytes) -> None:
        try:
            smtp.sendmail(settings.address, [address], sign(message), _envelope_id(smtp, message))
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(server, *error.recipients[address], at_recipient=True) from None
        except smtplib.SMTPDataError as error:
            raise _refusal(server, error.smtp_code, error.smtp_error, at_recipient=False) from None
        except smtplib.SMTPSenderRefused as error:
            said = f"{error.smtp_code} {connections.one_line(server, error.smtp_error)}"
            raise ServerFault(
                f"{server} will not send for {settings.address} ({said})."
                f" Check that the login in {SETTING} may use FOGPOST_ADDRESS."
            ) from None
        except OSError as error:
            raise _fault(server, error) from None

    with closing(smtp):
        yield send
        with suppress(OSError):
            smtp.quit()


def _envelope_id(smtp: smtplib.SMTP, message: bytes) -> list[str]:
    """Return the ENVID option, which a bounce repeats (RFC 3461) even if it quotes nothing."""
    found = _MESSAGE_ID.search(message.partition(b"\r\n\r\n")[0])
    return [f"ENVID={found[1].decode()}"] if found and smtp.has_extn("dsn") else []


def _connect(settings: Settings, server: Endpoint) -> smtplib.SMTP:
    context = None if server.security == "none" else connections.tls(settings)
    where, timeout = (server.host, server.port, settings.domain), connections.TIMEOUT
    smtp = (
        _Smtps(*where, timeout=timeout, context=context)
        if server.security == "tls"
        else _Smtp(*where, timeout=timeout)
    )
    try:
        if server.security == "starttls":
            smtp.starttls(context=context)
        smtp.ehlo_or_helo_if_needed()
        if server.oauth:
            from gm.mail.transport import oauth  # 7 MB, which only Microsoft's servers need

            answer = oauth.xoauth2(settings, server)
            # A challenge describes a refusal, and takes an empty answer.
            smtp.auth("XOAUTH2", lambda challenge=None: answer if challenge is None else "")
        elif server.user:
            _log_in(smtp, server)
    except (OSError, ServerFault):
        smtp.close()
        raise
    return smtp


def _log_in(smtp: smtplib.SMTP, server: Endpoint) -> None:
    if (server.user + server.password).isascii():
        smtp.login(server.user, server.password)
        return
    # smtplib can send only ASCII.
    secret = b64encode(f"\0{server.user}\0{server.password}".encode()).decode()
    code, said = smtp.docmd("AUTH", f"PLAIN {secret}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, said)


def _fault(server: Endpoint, error: OSError) -> ServerFault:
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return connections.login_refused(server, SETTING, error.smtp_error)
    if isinstance(error, smtplib.SMTPNotSupportedError):
        lacking = "STARTTLS" if "STARTTLS" in str(error) else "a login on this connection"
        return ServerFault(f"{server} does not offer {lacking}. Check the scheme in {SETTING}.")
    return connections.fault(server, SETTING, error)


def _refusal(server: Endpoint, code: int, said: bytes | str, at_recipient: bool) -> Exception:
    text = connections.one_line(server, said)
    why = f"{server} said: {code} {text}"
    if code == 421:  # and hung up
        return ServerFault(why)
    if refusals.blames_reader(code, text, at_recipient):
        return Undeliverable(why, permanent=code >= 500)
    return Refused(why)

"""One connection to the SMTP relay, and whose fault it is when a mail is not taken."""

import re
import smtplib
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from gm.mail import connections, signing
from gm.mail.connections import ServerFault
from gm.service.endpoints import Endpoint, endpoint
from gm.service.settings import Settings

SETTING = "FOGPOST_SMTP_URL"

Send = Callable[[str, bytes], None]

# Status codes of RFC 3463: no such mailbox or domain, moved, disabled, full.
_ABOUT_THE_READER = re.compile(r"[45]\.(?:1\.(?:1|2|3|6|10)|2\.[012])\b")
_VAGUE = re.compile(r"[45]\.[015]\.0\b|(?![45]\.\d+\.\d)")
_ABOUT_US = re.compile(
    r"relay|auth|log ?in|sender|sending|\bfrom\b|\bspam|block|blacklist|polic|denied|not allowed"
    r"|not permitted|\brate\b|limit|quota|too many|tls|helo",
    re.I,
)
_OUR_QUOTA = re.compile(r"sender|sending|submission", re.I)


class Refused(Exception):
    """The relay will not take this mail, and nothing shows that its reader is the cause."""


class Undeliverable(Exception):
    def __init__(self, why: str, permanent: bool) -> None:
        super().__init__(why)
        self.permanent = permanent


def blames_reader(code: int, text: str, at_recipient: bool) -> bool:
    """In doubt it does not: a mail that is wrongly blamed on its reader is lost."""
    text = re.sub(r"\S+@\S+", "", text).strip()
    if _ABOUT_THE_READER.match(text):
        return not _OUR_QUOTA.search(text)
    usual = at_recipient and code in (450, 550, 551, 552, 553)
    return usual and bool(_VAGUE.match(text)) and not _ABOUT_US.search(text)


@contextmanager
def connected(settings: Settings) -> Iterator[Send]:
    """Connecting and sending raise ServerFault; sending also Refused and Undeliverable."""
    server, sign = endpoint(settings.smtp_url, "smtp"), signing.signer(settings)
    try:
        smtp = _connect(settings, server)
    except OSError as error:  # smtplib's own errors are among these
        raise _fault(server, error) from None

    def send(address: str, message: bytes) -> None:
        try:
            smtp.sendmail(settings.address, [address], sign(message))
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


def _connect(settings: Settings, server: Endpoint) -> smtplib.SMTP:
    context = None if server.security == "none" else connections.tls(settings)
    where, timeout = (server.host, server.port, settings.domain), connections.TIMEOUT
    smtp = (
        smtplib.SMTP_SSL(*where, timeout=timeout, context=context)
        if server.security == "tls"
        else smtplib.SMTP(*where, timeout=timeout)
    )
    try:
        if server.security == "starttls":
            smtp.starttls(context=context)
        smtp.ehlo_or_helo_if_needed()
        if server.user:
            _log_in(smtp, server)
    except OSError:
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
    if blames_reader(code, text, at_recipient):
        return Undeliverable(why, permanent=code >= 500)
    return Refused(why)

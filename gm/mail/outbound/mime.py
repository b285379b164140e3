"""Builds a mail from its headers and parts.

It uses the email package's older classes: `EmailMessage` parses a header whenever it looks at one,
which costs about as much as painting the map.
"""

from collections.abc import Mapping
from email.charset import QP, Charset
from email.message import Message
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import SMTP, compat32

CRLF = b"\r\n"
LONGEST_LINE = 78
# Folding would turn a long URL or id into encoded words, which no program follows. And a folded
# subject may be read with a space before it, which filters do not expect.
UNFOLDED = ("List-Unsubscribe", "In-Reply-To", "References", "Message-ID", "Subject")

_POLICY = compat32.clone(linesep=SMTP.linesep)
_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP


def mail(headers: Mapping[str, str], body: Message) -> bytes:
    """Write a mail, with those of the headers that have a value."""
    lines = (_header(name, value) for name, value in headers.items() if value)
    return b"".join(lines) + body.as_bytes(policy=_POLICY)


def _header(name: str, value: str) -> bytes:
    line = f"{name}: {value}"
    is_plain = line.isascii() and line.isprintable()
    if is_plain and (len(line) <= LONGEST_LINE or name in UNFOLDED):
        return line.encode() + CRLF
    return SMTP.fold_binary(*SMTP.header_store_parse(name, value))


def text(words: str, subtype: str = "plain", filename: str = "") -> Message:
    """Return a part of text. With a `filename` it is an attachment."""
    part = MIMEText(words, subtype, _UTF8)  # type: ignore[arg-type]  # it takes a Charset too
    if filename:
        part.add_header("Content-Disposition", "attachment", filename=filename)
    return part


def inline_png(picture: bytes, content_id: str, filename: str) -> Message:
    part = MIMEImage(picture, "png")
    part.add_header("Content-Disposition", "inline", filename=filename)
    part["Content-ID"] = f"<{content_id}>"
    return part


def multipart(subtype: str, mark: str, *parts: Message) -> Message:
    """Return a part that holds others. `mark` sets this mail's boundaries apart from another's."""
    boundary = f"=_{subtype}_{mark}"  # neither quoted-printable nor base64 can hold "=_"
    return MIMEMultipart(subtype, boundary, parts)

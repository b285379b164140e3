"""Builds a mail from its headers and parts.

It uses the email package's older classes: `EmailMessage` parses a header whenever it looks at one,
which costs about as much as painting the map. And the package writes a body line by line, so the
map's 3,000 lines go round it.
"""

from base64 import b64encode
from collections.abc import Mapping
from email.charset import QP, Charset
from email.mime.base import MIMEBase
from email.mime.text import MIMEText
from email.policy import SMTP, compat32

CRLF = b"\r\n"
LONGEST_LINE = 78
BASE64_LINE = 76
# Folding would turn a long URL or id into encoded words, which no program follows. And a folded
# subject may be read with a space before it, which filters do not expect.
UNFOLDED = ("List-Unsubscribe", "In-Reply-To", "References", "Message-ID", "Subject")

_POLICY = compat32.clone(linesep=SMTP.linesep)
_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP


def mail(headers: Mapping[str, str], body: bytes) -> bytes:
    """Write a mail, with those of the headers that have a value."""
    return b"".join(_header(name, value) for name, value in headers.items() if value) + body


def _header(name: str, value: str) -> bytes:
    line = f"{name}: {value}"
    is_plain = line.isascii() and line.isprintable()
    if is_plain and (len(line) <= LONGEST_LINE or name in UNFOLDED):
        return line.encode() + CRLF
    return SMTP.fold_binary(*SMTP.header_store_parse(name, value))


def text(words: str, subtype: str = "plain", filename: str = "") -> bytes:
    """Write a part of text. With a `filename` it is an attachment."""
    part = MIMEText(words, subtype, _UTF8)  # type: ignore[arg-type]  # it takes a Charset too
    if filename:
        part.add_header("Content-Disposition", "attachment", filename=filename)
    return part.as_bytes(policy=_POLICY)


def inline_png(picture: bytes, content_id: str, filename: str) -> bytes:
    head = MIMEBase("image", "png")
    head["Content-Transfer-Encoding"] = "base64"
    head.add_header("Content-Disposition", "inline", filename=filename)
    head["Content-ID"] = f"<{content_id}>"
    coded = b64encode(picture)
    lines = [coded[start : start + BASE64_LINE] for start in range(0, len(coded), BASE64_LINE)]
    return head.as_bytes(policy=_POLICY) + CRLF.join(lines) + CRLF


def multipart(subtype: str, mark: str, *parts: bytes) -> bytes:
    """Write a part that holds others. `mark` sets this mail's boundaries apart from another's."""
    boundary = f"=_{subtype}_{mark}"  # neither quoted-printable nor base64 can hold "=_"
    kind = f"multipart/{subtype}"
    if subtype == "related":  # RFC 2387 wants the type of its first part
        kind += '; type="text/html"'
    head = f'Content-Type: {kind};\r\n boundary="{boundary}"\r\nMIME-Version: 1.0\r\n'
    delimiter = f"\r\n--{boundary}".encode()
    enclosed = b"".join(delimiter + CRLF + part for part in parts)
    return head.encode() + enclosed + delimiter + b"--" + CRLF

"""Writes a mail's headers and parts as bytes.

The email package's generator copies a picture line by line at each level, and parses every header
that it is given, which together cost about as much as painting the map.
"""

from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Mapping
from email.policy import SMTP
from email.utils import quote

CRLF = b"\r\n"
LONGEST_LINE = 78
# Folding would turn a long URL or id into encoded words, which no program follows. And a folded
# subject may be read with a space before it, which filters do not expect.
UNFOLDED = ("List-Unsubscribe", "In-Reply-To", "References", "Message-ID", "Subject")


def headers(values: Mapping[str, str]) -> bytes:
    """Write the headers that have a value."""
    return b"".join(_header(name, value) for name, value in values.items() if value)


def _header(name: str, value: str) -> bytes:
    line = f"{name}: {value}"
    is_plain = line.isascii() and line.isprintable()
    if is_plain and (len(line) <= LONGEST_LINE or name in UNFOLDED):
        return line.encode() + CRLF
    return SMTP.fold_binary(*SMTP.header_store_parse(name, value))


def text(words: str, subtype: str = "plain", filename: str = "") -> bytes:
    """Write a part of text. With a `filename` it is an attachment."""
    described = {
        "Content-Type": f'text/{subtype}; charset="utf-8"',
        "Content-Transfer-Encoding": "quoted-printable",
        "Content-Disposition": filename and f'attachment; filename="{quote(filename)}"',
    }
    lines = b"".join(line + b"\n" for line in words.encode().splitlines())
    return headers(described) + CRLF + b2a_qp(lines).replace(b"\n", CRLF)


def inline_png(picture: bytes, content_id: str, filename: str) -> bytes:
    described = {
        "Content-Type": "image/png",
        "Content-Transfer-Encoding": "base64",
        "Content-Disposition": f'inline; filename="{quote(filename)}"',
        "Content-ID": f"<{content_id}>",
    }
    return headers(described) + CRLF + encodebytes(picture).replace(b"\n", CRLF)


def multipart(subtype: str, mark: str, *parts: bytes) -> bytes:
    """Write a part that holds others. `mark` sets this mail's boundaries apart from another's."""
    boundary = f"=_{subtype}_{mark}"  # neither quoted-printable nor base64 can hold "=_"
    fence = f"\r\n--{boundary}".encode()
    opening = f'Content-Type: multipart/{subtype};\r\n boundary="{boundary}"\r\n'.encode()
    return (fence + CRLF).join((opening, *parts)) + fence + b"--" + CRLF

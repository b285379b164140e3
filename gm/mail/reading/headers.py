"""Header fields, read in linear time. The standard library's parser is not, on bad input."""

import binascii
import re
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from gm.mail.reading.charsets import clean, decode

_ENCODED_WORD = re.compile(r"=\?([^?\s]{1,40})\?([bq])\?([^?]*+)\?=(?:\s++(?==\?))?", re.I)
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"?|([^;]*+))')
_ADDRESS_TOKEN = re.compile(r'\\.|[()"<>,;:]|[^\\()"<>,;:]+', re.S)
_ADDRESS = re.compile(r'[^\s@"\\]{1,128}@[^\s@"\\]{1,255}')
_ID = re.compile(r"<[^<>\s]{1,900}>")
_NOT_BASE64 = bytes(byte for byte in range(256) if not (bytes([byte]).isalnum() or byte in b"+/="))


@dataclass(frozen=True)
class Headers:
    """Unfolded values by lower-case name, top first."""

    fields: dict[str, list[str]]

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self.fields.get(name, ())]

    def get(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def keyword(self, name: str) -> str:
        """The first word of a field, without parameters or comments."""
        return re.split(r"[;(\s]", self.get(name), maxsplit=1)[0].strip('"').lower()

    def parameter(self, name: str, key: str) -> str:
        pieces = []
        for found, quoted, bare in _PARAMETER.findall(self.get(name)):
            value: str = quoted or bare.split(" (")[0].strip()
            if found.lower() == key:
                return value
            if found.lower().startswith(key + "*"):
                pieces.append(value)
        # RFC 2231: charset'language'percent-encoded, perhaps in pieces.
        *label, text = "".join(pieces).split("'", 2)
        return decode(unquote_to_bytes(text), label[0] if label else "")


def text_of(value: str) -> str:
    """A field as its writer saw it, on one line."""
    return " ".join(clean(_ENCODED_WORD.sub(_decode_word, value)).split())


def _decode_word(word: re.Match[str]) -> str:
    data = word[3].encode()
    data = from_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
    return decode(data, word[1].partition("*")[0])


def from_base64(data: bytes) -> bytes:
    """Forgives missing padding, and padding in the middle."""
    runs = re.findall(rb"[^=]{2,}", data.translate(None, _NOT_BASE64))
    return b"".join(
        binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs
    )


def addresses(value: str) -> list[str]:
    """The addresses of a field. One in a display name or a comment does not count."""
    found: list[str] = []
    words: list[str] = []
    comments = 0
    quoted = False
    for token in _ADDRESS_TOKEN.findall(value):
        if quoted:
            quoted = token != '"'
        elif token == "(":
            comments += 1
        elif comments:
            comments -= token == ")"
        elif token in "<:":
            words = []
        elif token in ">,;":
            found += "".join(words).split()
            words = []
        else:
            quoted = token == '"'
            words.append(token)
    found += "".join(words).split()
    return [word.lower() for word in found if _ADDRESS.fullmatch(word) and word.isprintable()]


def message_ids(value: str) -> list[str]:
    found: list[str] = _ID.findall(value)
    if not found and _ADDRESS.fullmatch(value):
        return [f"<{value}>"]
    return found

"""Bytes to text, whatever the mail claims about them."""

import codecs
import re

# Mail programs name the smaller charset and send the larger.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "big5": "cp950",
    "iso8859-9": "cp1254",
    "iso2022_jp": "iso2022_jp_ext",
}
_ALIASES = {
    "x-sjis": "cp932",
    "windows-31j": "cp932",
    "x-gbk": "gbk",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso8859-8",
    "x-mac-roman": "mac-roman",
}
# Python has other codecs, such as punycode, that are no charsets and may take quadratic time.
_CHARSET = re.compile(r"utf-(7|16|32)|iso(8859-(?!1$)|2022)|cp\d|gb|big5|euc|shift|koi8|mac|tis")
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0x100)
}
_WINDOWS_MARKS = {byte: _STRAY_BYTES[0xDC00 + byte] for byte in range(0x80, 0xA0)}
_SPACES = re.compile("[\t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# The joiners U+200C and U+200D stay: Persian and emoji need them.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|"  # colours, pasted from a terminal
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffc]"
)
_BREAKS = re.compile("\r{0,2}\n|[\r\x0b\x0c\u2028\u2029]")
# UTF-8 that some program on the way took for windows-1252.
_GARBLED = {mark.encode().decode("cp1252"): mark for mark in "–—→’\xa0"}


def decode(data: bytes, charset: str = "") -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    codec = _codec(charset)
    if codec.startswith(("utf-16", "utf-32")) and b"\0" not in data:
        codec = ""
    if not codec and b"\x1b$B" in data:
        codec = "iso2022_jp_ext"
    # Text in another charset is almost never valid UTF-8 by chance.
    for attempt in [codec] if data.isascii() or codec.startswith("utf") else ["utf-8", codec]:
        try:
            text = data.decode(attempt or "utf-8")
        except (UnicodeError, RuntimeError):
            continue
        return text.translate(_WINDOWS_MARKS) if attempt.startswith("iso8859") else text
    if codec:
        return data.decode(codec, "replace")
    return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)


def clean(text: str) -> str:
    """Leave one kind of space, one kind of line end, and nothing invisible."""
    for garbled, mark in _GARBLED.items():
        text = text.replace(garbled, mark)
    return _INVISIBLE.sub("", _SPACES.sub(" ", _BREAKS.sub("\n", text)))


def _codec(charset: str) -> str:
    """The codec to try; "" stands for UTF-8 with windows-1252 for any stray bytes."""
    charset = charset.strip().lower()[:40]
    try:
        name = codecs.lookup(_ALIASES.get(charset, charset)).name
    except (LookupError, ValueError):
        return ""
    return _SUPERSETS.get(name, name) if _CHARSET.match(name) else ""

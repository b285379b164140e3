"""HTML as the lines that its writer saw.

One pass with no tree, so that neither depth nor broken markup costs time or loses text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from itertools import accumulate

from gm.mail.reading import limits, shapes
from gm.mail.reading.charsets import clean
from gm.mail.reading.lines import Line
from gm.mail.reading.openings import attribution_strength

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"
    r"|<(/?)([a-z][\w:-]*+)(?![@.+])((?:=\s?\"[^\"<]*+\"|=\s?'[^'<]*+'|[^<>])*+)>",
    re.I | re.S,
)
_RAW_END = {name: re.compile(f"</{name}", re.I) for name in ("style", "script", "title", "xml")}
_BLOCKS = frozenset(
    {"address", "article", "blockquote", "body", "center", "dd", "div", "dl", "dt", "footer"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "header", "li", "ol", "p", "pre", "section", "ul"}
)
_VOID = frozenset({"area", "base", "col", "img", "input", "link", "meta", "wbr"})
_QUOTE = re.compile(r"""type=["']?cite|cite=|(?<!block)quote|iosymail|replybody""")
_QUOTE_DIV = re.compile(r"""yahoo_quoted|name=["']?quote\b""")
_SIGNATURE = re.compile(r"""gmail_signature|moz-signature|protonmail_signature|id=["']?signature""")
_UNSEEN = re.compile(r"display: ?none|text-decoration[\w-]{0,9}:[\w ]{0,20}line-through")
_PRE = re.compile(r"white-space: ?(?:pre|break-spaces)")
_BAR = re.compile(r"border-left(?:-style)?: ?(?!none|0)")
_PLAIN = re.compile(r"^(?!.*cite).*40px; ?border: ?none")  # the indent of Gmail and Apple Mail
_WHITESPACE = re.compile(r"[ \t\r\n\f]+")
# Word turns a typed arrow into a letter of this font, and draws bullets with others.
_WINGDINGS = str.maketrans("àèð\uf0e0\uf0e8§Øü", "→→→→→•••")
_HUGE_NUMBER = re.compile(r"&#(?=[0-9]{9})")


@dataclass(slots=True)
class _Element:
    name: str
    attributes: str
    first_line: int
    effects: tuple[str, ...]


def html_lines(source: str) -> list[Line]:
    page = _Page()
    if not _MARKUP.search(source):
        page.open("pre", "")  # plain text under the wrong name
    for closing, name, text in _tokens(source):
        if not name:
            page.write(text)
        elif closing:
            page.close(name)
        else:
            page.open(name, text.lower())
    return page.finish()


def _tokens(source: str) -> Iterator[tuple[bool, str, str]]:
    """(closing, tag name, attributes), or (False, "", text)."""
    at = 0
    unclosed = set()
    while found := _MARKUP.search(source, at):
        if found.start() > at:
            yield False, "", source[at : found.start()]
        at = found.end()
        name = (found[2] or "").lower()
        if name in _RAW_END and not found[1]:
            end = None if name in unclosed else _RAW_END[name].search(source, at)
            if end and not found[3].endswith("/"):
                at = end.start()
            else:
                unclosed.add(name)
        elif name:
            yield bool(found[1]), name, found[3]
    yield False, "", source[at:]


class _Page:
    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._pieces: list[str] = []
        self._stack: list[_Element] = []
        self._open: Counter[str] = Counter()
        self._effects: Counter[str] = Counter()
        self._depth_changes: Counter[int] = Counter()
        self._quote_styles: set[str] = set()
        self._landmark = -1  # the last line of our own mail that no quote has claimed
        self._signature = False
        self._break_due = False
        self._fresh_cell = False

    def write(self, text: str) -> None:
        if self._effects["unseen"]:
            return
        if "&" in text:
            text = unescape(_HUGE_NUMBER.sub("&amp;#", text))
        if self._effects["wingdings"]:
            text = text.translate(_WINGDINGS)
        if not self._effects["pre"]:
            self._add(_WHITESPACE.sub(" ", text))
            return
        first, *others = text.split("\n")
        self._add(first.rstrip("\r"))
        for row in others:
            self._end_line()
            self._add(row.rstrip("\r"))

    def _add(self, text: str) -> None:
        if not text or (text == " " and (self._break_due or not self._pieces)):
            return
        if self._break_due:
            self._flush()
        if not self._pieces:
            self._signature = bool(self._effects["signature"])
        self._pieces.append(text)
        self._fresh_cell = self._fresh_cell and text == " "

    def open(self, name: str, attributes: str) -> None:
        if name == "br":
            if self._open["td"] and self._pieces and not self._break_due:
                self._break_due = True
            elif not self._effects["unseen"] or self._pieces:
                self._end_line()
            return
        if name == "hr":
            self._flush()
            return
        if name in _VOID:
            return
        if name in ("p", "li", "td", "th", "tr") and self._stack and self._stack[-1].name == name:
            self._pop()
        self._boundary(name)
        effects = _effects(name, attributes) if attributes or name in _TAG_EFFECTS else ()
        self._stack.append(_Element(name, attributes, len(self._lines), effects))
        self._open[name] += 1
        for effect in effects:
            self._effects[effect] += 1

    def close(self, name: str) -> None:
        if name == "br":
            self._end_line()
        elif self._open[name]:
            while self._pop() != name:
                pass

    def _pop(self) -> str:
        element = self._stack.pop()
        if element.name not in ("td", "th"):
            self._boundary(element.name)
        self._open[element.name] -= 1
        for effect in element.effects:
            self._effects[effect] -= 1
        if "indent" in element.effects:
            self._flush()
            if self._is_quote(element):
                self._depth_changes[element.first_line] += 1
                self._depth_changes[len(self._lines)] -= 1
                self._quote_styles.add(element.attributes)
                if self._landmark >= element.first_line:
                    self._landmark = -1
        elif element.name == "p" and not element.attributes and not self._open["td"]:
            self._end_line()
        return element.name

    def _boundary(self, name: str) -> None:
        """A table row is one line, unless a cell holds several."""
        if name in ("td", "th"):
            self._break_due = False
            self._add(" ")
            self._fresh_cell = True
        elif name in ("tr", "table", "blockquote") or (name in _BLOCKS and not self._open["td"]):
            self._flush()
        elif name in _BLOCKS and not self._fresh_cell:
            self._break_due = True

    def _is_quote(self, element: _Element) -> bool:
        """The indent button makes a blockquote too, so a quote needs some other sign."""
        attributes, start = element.attributes, element.first_line
        if element.name == "div":
            if _QUOTE_DIV.search(attributes):
                return True
        elif _BAR.search(attributes) or (
            _QUOTE.search(attributes) and not _PLAIN.search(attributes)
        ):
            return True
        if self._landmark >= start or attributes in self._quote_styles:
            return True
        above = [line.text for line in self._lines[max(start - 3, 0) : start] if line.text]
        return bool(above) and start < len(self._lines) and attribution_strength(above[-1]) > 1

    def _flush(self) -> None:
        if self._pieces:
            self._end_line()
        self._break_due = False

    def _end_line(self) -> None:
        for row in clean("".join(self._pieces)).split("\n"):
            text = " ".join(row.split())
            if len(self._lines) >= limits.LINES:
                raise limits.too_many_lines()
            if shapes.MARKER.search(text) or shapes.PREVIOUS.match(text):
                self._landmark = len(self._lines)
            self._lines.append(Line(text, 0, self._signature))
        self._pieces, self._break_due, self._signature = [], False, False

    def finish(self) -> list[Line]:
        while self._stack:
            self._pop()
        self._flush()
        depths = accumulate(self._depth_changes[at] for at in range(len(self._lines)))
        return [line._replace(depth=depth) for line, depth in zip(self._lines, depths, strict=True)]


_TAG_EFFECTS = {
    "blockquote": "indent",
    "pre": "pre",
    "del": "unseen",
    "s": "unseen",
    "strike": "unseen",
}


def _effects(name: str, attributes: str) -> tuple[str, ...]:
    effects = {_TAG_EFFECTS[name]} if name in _TAG_EFFECTS else set()
    if name == "div" and (_QUOTE_DIV.search(attributes) or _BAR.search(attributes)):
        effects.add("indent")
    for effect, pattern in (("unseen", _UNSEEN), ("pre", _PRE), ("signature", _SIGNATURE)):
        if pattern.search(attributes):
            effects.add(effect)
    if "wingdings" in attributes:
        effects.add("wingdings")
    return tuple(effects)

"""Parses a line into a verb and its parts, without looking at the position."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from gm.games.diplomacy.model.board import Board
from gm.games.diplomacy.parsing import words, zine

LONGEST_LINE = 2000
# Looking for likely words is slow, and a line with more strange ones is prose.
MOST_MISSPELT = 3

UNIT = "(?P<kind>U)?[@<]?(?P<at>P)"
AIDED = "(?P<aided_kind>U)?[@<]?(?P<aided>P)"
TO = "(?P<to>P)"
WAY = f"(?P<route>(?:-P)*)-{TO}(?P<via>V(?:P(?:-?P)*)?|C)?"

# Each verb names the validator's method for it. The symbols are those of words.KEYWORDS.
SHAPES = (
    ("move", f"-?{UNIT}{WAY}"),
    ("support", f"{UNIT}S-?{AIDED}{WAY}"),
    ("support", f"{UNIT}S(?:H-?)?{AIDED}(?:-?H)?"),
    ("hold", f"{UNIT}-?H"),
    ("convoy", f"{UNIT}(?:C|U(?=U)){AIDED}{WAY}"),
    ("build", f"B{UNIT}"),
    ("disband", f"D{UNIT}"),
    ("retreat", f"{UNIT}[Rr]-?{TO}"),
    ("retreat", f"R{UNIT}-{TO}"),
    ("disband", f"{UNIT}(?:[Rr]?-?)D"),
    ("hold", f"H{UNIT}"),
    ("support", f"{UNIT}S-?U?-{TO}<{AIDED}V?"),
    ("convoy", f"{UNIT}CU?-{TO}<{AIDED}V?"),
    ("remove", f"r{UNIT}"),
    ("build", f"{UNIT}B"),
    ("build", "B(?P<at>P)(?P<kind>U)"),
    ("waive", "WB?|BW"),
    ("cancel", f"X(?:L|{UNIT})"),
    ("cancel_one", "X(?=.*[NKFEBDZW])[-NKFEBDZWUP@<^]+"),
    ("half_cancel", "X[^P?]*(?P<at>P).*"),
    ("bare", UNIT),
)

_BULLET = re.compile(r"^\s*(?:[-*+•·◦▪–—]|\d{1,2}[.)])\s+")
# webDiplomacy's order history puts "(fail)" or "(dislodged)" after an order.
_COMMENT = re.compile(r"\s(?:#|//).*|\((?:fail|dislodged)\)")
# These part orders only where the text on both sides is an order.
_PAUSE = re.compile(r"(,|(?<!\bst)\.\s|\band\b)", re.IGNORECASE)
_CANCEL_ALL = re.compile(r"\s*(?i:cancel) [Aa]ll\W*")
_MAIL_ADDRESS = re.compile(r"\w@[\w-]+\.\w")


class ParsedOrder(Struct, frozen=True):
    """One order as written. It has no verb if it has the shape of none."""

    text: str
    tokens: tuple[words.Token, ...]
    verb: str = ""
    parts: dict[str, tuple[words.Token, ...]] = {}
    power: str | None = None
    ambiguous: bool = False  # some name in it means several spaces

    def token(self, part: str) -> words.Token:
        return self.parts[part][0]

    @property
    def complete(self) -> bool:
        """Whether it is a whole order. A "half" verb is a known slip, refused with advice."""
        return bool(self.verb) and not self.verb.startswith("half_")


class Grammar:
    """Parses lines with one game's keywords and shapes, and one board's names."""

    def __init__(
        self, board: Board, keywords: Mapping[str, str], shapes: Sequence[tuple[str, str]]
    ) -> None:
        self.board = board
        self.vocabulary = words.Vocabulary(board, keywords)
        self._shapes = shapes
        # Players send the same few lines and fewer shapes, again and again.
        self.read = lru_cache(maxsize=4096)(self._read)
        self._match = lru_cache(maxsize=1024)(self._first_shape)

    def _first_shape(self, symbols: str) -> tuple[str, list[tuple[str, slice]]]:
        for verb, shape in self._shapes:
            if found := re.fullmatch(shape, symbols):
                return verb, named_spans(found)
        return "", []

    def parse(self, text: str, tokens: Sequence[words.Token]) -> ParsedOrder:
        power = tokens[0].means[0] if tokens and tokens[0].symbol == words.POWER else None
        # A nationality before another unit says nothing that the board does not.
        kept = (*[token for token in tokens[:-1] if token.symbol != words.POWER], *tokens[-1:])
        verb, spans = self._match(words.symbols_of(kept))
        parts = {name: kept[span] for name, span in spans}
        ambiguous = any(len(token.means) > 1 for token in kept)
        return ParsedOrder(text, tuple(tokens), verb, parts, power, ambiguous)

    def _one(self, text: str) -> ParsedOrder:
        """Parse text as one order, in the first sense of its words that makes a whole one."""
        # "Cancel all" is canonical, and keeps its meaning on a board with a space ALL.
        spelt = "cancel everything" if _CANCEL_ALL.fullmatch(text) else text
        readings = []
        for tokens in self.vocabulary.senses(self.vocabulary.tokens(spelt)):
            parsed = self.parse(text.strip(), zine.expand(tokens, self.vocabulary.nationalities))
            if parsed.complete:
                return parsed
            readings.append(parsed)
        return readings[0]

    def _read(self, line: str) -> tuple[ParsedOrder, ...]:
        if len(line) > LONGEST_LINE:
            return (ParsedOrder(line, ()),)
        bare = _COMMENT.sub("", _BULLET.sub("", line))
        found = [one for part in bare.split(";") if part.strip() for one in self._several(part)]
        if len(found) == 1 and found[0].text != line:  # a refusal quotes the line as typed
            return (self.parse(line, found[0].tokens),)
        return tuple(found)

    def _several(self, text: str) -> Sequence[ParsedOrder]:
        """Parse text as one order or, if every piece between commas is one, as several."""
        whole = self._one(text)
        if whole.complete:
            return [whole]
        pieces = list(self._pieces(text))
        # "If he attacks, A PAR - BUR" is talk about an order, and not one.
        return pieces if pieces and all(p.verb or self.attempt(p) for p in pieces) else [whole]

    def _pieces(self, text: str) -> Iterator[ParsedOrder]:
        first, *rest = _PAUSE.split(text)
        piece = self._one(first)
        for pause, more in zip(rest[::2], rest[1::2], strict=True):
            longer = self._one(f"{piece.text}{' and' if pause.isalpha() else pause}{more}")
            if longer.complete:
                piece = longer
                continue
            if piece.tokens:
                yield piece
            piece = self._one(more)
        if piece.tokens:
            yield piece

    def is_order(self, line: str) -> bool:
        return any(self.attempt(parsed) for parsed in self.read(line))

    def attempt(self, parsed: ParsedOrder) -> bool:
        """Whether this was meant as an order, however badly it came out."""
        return _looks_like_order(self.board, parsed) or (
            not parsed.verb and self._nearly_whole(parsed)
        )

    def _nearly_whole(self, parsed: ParsedOrder) -> bool:
        """Whether it is an order but for a spelling ("Parr-Burr") or a dash ("Par Bur")."""
        if not 1 < len(parsed.tokens) <= 12:
            return False
        if words.symbols_of(parsed.tokens).count(words.UNKNOWN) > MOST_MISSPELT:
            return False
        tokens = []
        for token in parsed.tokens:
            meant = self.vocabulary.nearest(token.text) if token.symbol == words.UNKNOWN else token
            if meant is None:
                return False
            tokens.append(meant)
        if re.fullmatch("O?PP", words.symbols_of(tokens)):
            # Two strange words, or two parted by a comma, are more likely a signature.
            return "," not in parsed.text and any(t.symbol == words.PLACE for t in parsed.tokens)
        return self.parse("", tokens).verb not in ("", "bare")


def named_spans(found: re.Match[str]) -> list[tuple[str, slice]]:
    return [(name, slice(*found.span(name))) for name, text in found.groupdict().items() if text]


def _looks_like_order(board: Board, parsed: ParsedOrder) -> bool:
    """Whether the symbols of a line look like an order, and not like chat."""
    symbols = words.symbols_of(parsed.tokens)
    if parsed.verb:
        return symbols.strip(words.POWER) != words.PLACE
    if re.search(r"U[@<]?P[-HSCRrD]|[NK]<?PF", symbols):
        return True
    if re.fullmatch(r"O?U\?[-HSCR](?:\?|U\?-\?)?|O?[BD][UNK]\?", symbols):
        return True
    # A command that names no space: "Waive 2 builds", "All units hold", "I vote no".
    if re.fullmatch(r"O?(?:[BWXIEZFv][^?]+|[XI]|LH|\?{0,2}v\??[ynM]+\??)", symbols):
        return True
    if _MAIL_ADDRESS.search(parsed.text) or _is_home_town(board, parsed.tokens):
        return False
    mostly_known = 2 * symbols.count(words.UNKNOWN) < len(symbols)
    return mostly_known and _names_space(parsed.tokens) and bool(re.search("[^?PO@<&#L]", symbols))


def _names_space(tokens: Sequence[words.Token]) -> bool:
    """Whether a line names a space. "Mar" beside a number is the month."""
    return any(
        token.text != "mar"
        or all(t.symbol != words.NUMBER for t in tokens[max(at - 1, 0) : at + 2])
        for at, token in enumerate(tokens)
        if token.symbol == words.PLACE
    )


def _is_home_town(board: Board, tokens: Sequence[words.Token]) -> bool:
    """Whether it is a signature such as "Paris - France", unlike "Bre - England"."""
    if words.symbols_of(tokens) != f"{words.PLACE}-{words.POWER}":
        return False
    town, _, country = tokens
    spaces = [board.spaces[code] for code in town.means]
    return any((s.name.lower(), s.home) == (town.text, country.means[0]) for s in spaces)

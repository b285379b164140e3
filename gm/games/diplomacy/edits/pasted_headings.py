"""Reads the headings of a pasted position: its phase, and any title above it."""

import re
from itertools import permutations

from gm.games.diplomacy.edits import naming
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.board import Board
from gm.games.diplomacy.parsing.words import FILLER, PLACE, UNKNOWN, symbols_of

_GAME_NAME = re.compile(r"\([\w-]+\.\w+\)|'(?!\d\d\b)[^']*'")
# webDiplomacy calls the moves phase Diplomacy.
_AROUND_PHASE = (
    "phase turn season current next status starting position of the for will be diplomacy orders"
)
_SHORT_YEAR = re.compile(r"\b(spring|fall|autumn|winter|[sfw])\W*(?:of\W+)?(\d\d)(?!\d)")
_DATE = re.compile(
    r"\b(?:(?:spring|fall|autumn|winter)\W*(?:of\W+)?\d{1,4}|[sfw]\d{4}[mirab])\b"
    r"(?:\W+(?:move|retreat|build|adjust|intercept)[a-z]*)?",
    re.IGNORECASE,
)
# Beside a date, these may mean some other phase than the date alone does.
_TIMING = re.compile(
    r"\b(?:after|before|end|since|from|until|post|last|previous|spring|summer|fall|autumn|winter"
    r"|(?:result|adjudicat|resol|start|beg[aiu]n|retreat|build|adjust|intercept|disband)[a-z]*)\b",
    re.IGNORECASE,
)
_OPENER = "[OAcdRZnNKFfia]"  # the symbols of a power, and of the readers' labels


def phase_in(text: str, board: Board) -> str | None:
    """Return the phase, if the text names one and says nothing else."""
    text = _GAME_NAME.sub("", text).lower()
    if any(code.upper() in board.spaces for code in re.findall(r"[a-z]+\d\w*", text)):
        return None
    first = phases.year(board.first_phase)
    if first >= 1000:
        text = _SHORT_YEAR.sub(lambda d: f"{d[1]} {first + (int(d[2]) - first) % 100}", text)
    words = re.findall(r"[^\W\d_]+|\d+", text)
    words = [word for word in words if word not in _AROUND_PHASE.split()]
    if not 2 <= len(words) <= 3 or not any(word.isdigit() for word in words):
        return None
    readings = (phases.named(" ".join(order), board.first_phase) for order in permutations(words))
    return next(filter(None, readings), None)


def phase_in_title(title: str, board: Board) -> str | None:
    """Return the phase of "Heron: Spring 1902", but none for "Heron after Spring 1902"."""
    dates = _DATE.findall(title)
    if len(dates) != 1 or _TIMING.search(_DATE.sub("", title)):
        return None
    return phase_in(dates[0], board)


def may_change_phase(title: str) -> bool:
    """Return whether a line, such as "Builds", may be the rest of the phase above it."""
    return bool(_TIMING.search(title)) and not _DATE.search(title)


def is_title(text: str, names: naming.Names) -> bool:
    """Return whether a line is prose, with nothing in it that may be a misspelt piece or label."""
    naming.check_length(text)
    if re.match(r"(?:phase|turn|season) ?:", text, re.IGNORECASE):
        return False
    tokens = list(names.tokens(text))
    tokens[:1] = map(names.as_power, tokens[:1])  # Rome may be a city and a power
    symbols = symbols_of(tokens)
    if UNKNOWN not in symbols and not re.fullmatch("[-P#]*", symbols):
        return False
    head, colon, rest = text.partition(":")
    if colon and re.fullmatch(f"{_OPENER}+", symbols_of(names.tokens(head))):
        return False
    listed = symbols_of(names.tokens(rest))
    if PLACE in listed and UNKNOWN not in listed:
        return False
    slips = 1 if UNKNOWN in symbols[2:] and "U" not in symbols else 2  # or it is a sentence
    meant = [names.nearest(t.text) or t if t.symbol == UNKNOWN else t for t in tokens[:slips]]
    mended = symbols_of([*meant, *tokens[slips:]]).replace(FILLER, "")
    return not re.search(f"UP|^O.*U|^{_OPENER}[^?]*P", mended)

"""Rewrites the tables of a pasted position as plain lines, one for each row."""

import re
from collections.abc import Iterator, Sequence

from gm.games.diplomacy.edits import naming
from gm.games.diplomacy.parsing.words import PLACE, POWER, UNKNOWN, symbols_of

SHORT_ROW = (
    "it is not clear which columns these cells are in; give each row all its cells, with - for"
    " an empty one, or write a line for each power"
)
_SEPARATORS = [re.compile(pattern) for pattern in (r"\|", r"\t", ";", ",", r" {2,}")]
_QUOTING = re.compile(r"^(?: ?>)+ ?")
_FIRST_COLUMN = re.compile(r"(?:power|country|nation)?", re.IGNORECASE)
_EMPTY = " \t-–—:*_`\"'/"


def rewritten(lines: Sequence[str], names: naming.Names) -> Iterator[tuple[str, str]]:
    """Yield each line, as the reader takes it, with the fault that it has as a row, or ""."""
    separator, heads, by_power = _SEPARATORS[0], [""], False
    for line in lines:
        row = _QUOTING.sub("", line)
        if not any(map(str.isalnum, row)) or len(row) > naming.LONGEST_LINE:
            yield line, ""
            continue
        if header := _header(row, names):
            separator, heads, by_power = header
            yield "", ""
            continue
        cells = _cells(row, separator)
        if heads[1:] and by_power and all(_is_piece(cell, names) for cell in cells):
            # Mail strips the blanks around a line, and with them its empty cells.
            has_margin = separator.pattern != r" {2,}" and separator.match(row)
            is_whole = len(cells) == len(heads) or (len(cells) < len(heads) and has_margin)
            yield (_labelled(heads, cells), "") if is_whole else (line, SHORT_ROW)
        elif heads[1:] and not by_power and _is_power(cells[0], names):
            is_whole = len(cells) == len(heads)
            text = f"{cells[0]}: {_labelled(heads[1:], cells[1:])}"
            yield (text, "") if is_whole else (line, SHORT_ROW if cells[1:] else "")
        else:
            heads = [""]
            yield line, ""


def _header(row: str, names: naming.Names) -> tuple[re.Pattern[str], list[str], bool] | None:
    """Read a header: its separator, its cells, and whether they are powers and not labels."""
    for separator in _SEPARATORS:
        heads = _cells(row, separator)
        if len(heads) < 2:
            continue
        if all(_is_power(head, names) for head in heads):
            return separator, heads, True
        labels = (re.fullmatch("[ucNK]+", symbols_of(names.tokens(head))) for head in heads[1:])
        if _FIRST_COLUMN.fullmatch(heads[0]) and all(labels) and separator.pattern != r" {2,}":
            return separator, heads, False
    return None


def _cells(row: str, separator: re.Pattern[str]) -> list[str]:
    if separator.pattern == r"\|":
        row = row.strip().removeprefix("|").removesuffix("|")
    elif separator.pattern == r" {2,}":
        row = row.strip()
    return [cell.strip(_EMPTY) for cell in separator.split(row)]


def _is_power(cell: str, names: naming.Names) -> bool:
    return symbols_of([names.as_power(token) for token in names.tokens(cell)]) == POWER


def _is_piece(cell: str, names: naming.Names) -> bool:
    """Whether a cell is empty, or is a unit or a space, however it is spelt."""
    symbols = symbols_of(names.tokens(cell))
    is_named = PLACE in symbols or f"U{UNKNOWN}" in symbols
    return not cell or (is_named and ":" not in cell and POWER not in symbols)


def _labelled(heads: Sequence[str], cells: Sequence[str]) -> str:
    return "; ".join(f"{head}: {cell}" for head, cell in zip(heads, cells, strict=False) if cell)

"""Cleans a pasted position into statements: no markup, no wrapping, no njudge prose."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from gm.games.api import SetupError
from gm.games.diplomacy.edits import naming, pasted_tables
from gm.games.diplomacy.parsing.words import symbols_of

LONGEST_TEXT = 50_000
NOT_RESULTS = "these are orders on file, not results; paste the judge's LIST instead"


class Statement(Struct):
    number: int  # of its first line
    typed: str
    text: str
    fault: str = ""
    ordered: tuple[str, ...] = ()  # if it was an order on file: the spaces that its unit may be in
    results_of: str = ""  # if it is the heading of results: the words for their phase


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_MARKUP = _pattern(r"^(?:[\s>|*+•·◦▪‣●○■#=_~`'\"\-\u2010-\u2015\u2212]|\d{1,2}[.)]\s)+")
_TAGS = _pattern(r"\[/?(?:b|i|u|code|quote)\]")
_UNFINISHED = _pattern(r"(?:\b(?:st\.?|or|to|until)|->|[,:;] ?(?:a|f|army|fleet))$")
# njudge wraps these anywhere, and ends each with a full stop or a verdict.
_SENTENCE = _pattern(r"the (?:[\w-]+ (?:army|fleet) in|next phase|deadline)\b|.* can retreat to ")
_JUDGES_SENTENCE = _pattern(
    r"the (?:[\w-]+ (?:army|fleet) in|next phase of|deadline for (?:the first )?orders)\b"
)
_FINISHED = _pattern(r"(?:(?<!\bst)\.|\*\))$")
_NO_BOARD = _pattern(
    r"(?:the )?deadline\b|(?:game|variant|judge|gm) ?:|:: |adjustments ?:$"
    r"|orders (?:not )?(?:listed as )?received\b|time to (?:deadline|grace)\b"
    r"|(?:grace is )?\w{3} \w{3} \d\d? \d{4} \d\d:\d\d"
)
_PREAMBLE = _pattern(r"game '.*' |the parameters for |the following players ")
_STATUS = _pattern(r"status of the \w+ phase ")
_RESULTS = _pattern(r"(movement|retreat|adjustment) results for ")
_JUDGES_ORDERS = _pattern(r"(?:movement|retreat|adjustment) orders for ")
_ORDERS = _pattern(
    rf"(?:{_JUDGES_ORDERS.pattern}.*"
    r"|(?:(?:your|the|current|submitted|pending) )*orders(?: on file| so far| are)?:?)$"
)
_VERB = _pattern(r"[hsc]|holds?|stands?|supports?|convoys?|moves?|disbands?")
_ABOUT_ORDERS = _pattern(
    r"(?:(?:no )?(?:move|retreat|adjustment|build)s? (?:submitted|required|waived)|no move"
    r"|(?:builds?|removes?|waives?|defaults?)\b|\d+ (?:\w+ )?(?:build|remov)\w* (?:pending|waived)"
    r"|.*\bno orders?\b)"
)
_POWER_FIRST = _pattern(r"(?:[\w-]+ ?: ?)?")
_ORDER = _pattern(
    r"(?P<who>[\w-]+: ?(?:army|fleet)) (?P<at>.+?)"
    r"(?:(?P<way> -> .+?)| (?:hold|support|convoy)\b.*?|, no order processed)"
    r"\.?(?: ?\(\*(?P<verdict>.*)\*\))?"
)
_UNIT_LINE = _pattern(r"[\w-]+: ?(?:army|fleet) ")


def statements(text: str, names: naming.Names) -> list[Statement]:
    if len(text) > LONGEST_TEXT:
        raise SetupError(f"a position may have at most {LONGEST_TEXT:,} characters")
    typed = _without_preamble(text.splitlines())
    rows = list(pasted_tables.rewritten(typed, names))
    found = list(_unwrapped([_clean(line) for line, _ in rows], names))
    for one in found[1:]:
        one.fault = rows[one.number - 1][1]
    _drop_orders_on_file(found, names)
    _play_results(found)
    return [
        one
        for one in found
        if one.fault or one.ordered or (one.text and not _NO_BOARD.match(one.text))
    ]


def _clean(line: str) -> str:
    line = unicodedata.normalize("NFKC", line[: 2 * naming.LONGEST_LINE])
    line = "".join(char for char in line if unicodedata.category(char) != "Cf")
    return " ".join(_MARKUP.sub("", _TAGS.sub("", line)).rstrip("=#~ ").split())


def _without_preamble(lines: list[str]) -> list[str]:
    """Blank the settings and players that njudge's LIST gives before its status."""
    end = next((at for at, line in enumerate(lines) if _STATUS.match(_clean(line))), 0)
    start = next((at for at in range(end) if _PREAMBLE.match(_clean(lines[at]))), end)
    return [*lines[:start], *[""] * (end - start), *lines[end:]]


def _unwrapped(lines: list[str], names: naming.Names) -> Iterator[Statement]:
    """Join the lines that were wrapped in the middle of a statement."""
    last, results = Statement(0, "", ""), False
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        results = results or bool(_RESULTS.match(line) or _JUDGES_ORDERS.match(line))
        # Only njudge's own sentences, which always end in a full stop, go on past a blank line.
        sentence = _SENTENCE if lines[number - 2] else _JUDGES_SENTENCE
        prose = sentence.match(last.text) or (results and _UNIT_LINE.match(last.text))
        goes_on = _UNFINISHED.search(last.text) or (prose and not _FINISHED.search(last.text))
        goes_on = goes_on or _splits_a_name(last.text, line, names)
        fresh = re.match(r"[^:]*:(?!\d)", line) or (_SENTENCE.match(line) and prose)
        verdict = results and line.startswith("(*")
        if (verdict or (goes_on and not fresh)) and len(last.text) <= naming.LONGEST_LINE:
            last.typed = last.text = f"{last.text} {line}"
        else:
            yield last
            last = Statement(number, line, line)
    yield last


def _splits_a_name(above: str, below: str, names: naming.Names) -> bool:
    """Whether a line ends within a space's name, as in "North" and "Sea", or before its coast."""
    if not re.search("[,:;]", above) or re.match(r"scs?\b", below, re.IGNORECASE):
        return False
    end, start = " ".join(above[-60:].split()[-3:]), " ".join(below[:60].split()[:2])
    together = names.tokens(f"{end} {start}")
    is_shorter = len(together) < len(names.tokens(end)) + len(names.tokens(start))
    return is_shorter and not end.endswith((",", ":")) and names.tokens(end)[-1].symbol in "P?"


def ordered_unit(text: str, names: naming.Names) -> tuple[str, ...]:
    """Return where the unit may be that a line orders, in any notation. A retreat is no order."""
    tokens = names.tokens(re.sub("-*>|[→⇒]", "-", text[: naming.LONGEST_LINE]))
    symbols = symbols_of(tokens)
    unit = re.search("UP(?=.)", symbols)
    if unit is None or re.search("[dRtNK]", symbols):
        return ()
    is_order = symbols.startswith("-P", unit.end()) or _VERB.fullmatch(tokens[unit.end()].text)
    return tokens[unit.end() - 1].means if is_order else ()


def _drop_orders_on_file(found: list[Statement], names: naming.Names) -> None:
    """Blank the orders that a judge has yet to play. With no status beside njudge's, refuse."""
    has_status = any(_STATUS.match(one.text) for one in found)
    on_file = False
    for one in found:
        if _ORDERS.match(one.text):
            if _JUDGES_ORDERS.match(one.text) and not has_status:
                one.fault = NOT_RESULTS
            one.text, on_file = "", True
        elif _STATUS.match(one.text) or _RESULTS.match(one.text):
            on_file = False
        elif on_file and (power := _POWER_FIRST.match(one.text)):
            rest = one.text[power.end() :]
            one.ordered = ordered_unit(rest, names)
            if one.ordered or _ABOUT_ORDERS.match(rest):
                one.text = power[0]  # what follows is still that power's


def _play_results(found: list[Statement]) -> None:
    """Rewrite each order of njudge's movement results as the unit where it ended."""
    kind = ""
    dislodged: list[Statement] = []
    for one in found:
        if heading := _RESULTS.match(one.text):
            if kind:
                one.fault = "these are a second phase's results; paste only the latest"
            kind, one.results_of = heading[1].lower(), f"{one.text[heading.end() :]} {heading[1]}"
            if kind != "movement":
                one.fault = f"{kind} results leave most units out; paste the judge's LIST instead"
        elif kind == "movement" and (order := _ORDER.fullmatch(one.text)):
            verdict = (order["verdict"] or "").lower()
            moved = order["way"] and not verdict
            one.text = f"{order['who']} {order['way'].split('->')[-1] if moved else order['at']}"
            if re.search("dislodged|destroyed", verdict):
                one.text = ""
                dislodged.append(one)
    told = sum(bool(re.search("can retreat to|no valid retreats", one.text, re.I)) for one in found)
    if told < len(dislodged):
        for one in dislodged:
            one.fault = "add the lines that say where each dislodged unit can retreat"

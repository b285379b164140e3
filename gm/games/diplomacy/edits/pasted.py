"""Reads a position as a GM writes it. It never guesses, and reports every bad line at once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from gm.games.api import SetupError
from gm.games.diplomacy.edits import naming, pasted_headings, pasted_notes
from gm.games.diplomacy.edits.pasted_lines import NOT_RESULTS, Statement, ordered_unit, statements
from gm.games.diplomacy.engine import positions
from gm.games.diplomacy.model import examples, phases, phrases
from gm.games.diplomacy.model.board import Board, space_of
from gm.games.diplomacy.model.state import State, Unit
from gm.games.diplomacy.parsing.words import COAST, FILLER, NUMBER, PLACE, POWER, Token, symbols_of

KEYWORDS = {
    "U": "a army f fleet",
    "A": "armies fleets",
    "u": "unit units unit_locations unit_positions position positions forces",
    "c": "center centre centers centres scs dots owns ownership",
    "d": "dislodged dislodgements retreating",
    "R": "retreat retreats can_retreat may_retreat must_retreat",  # CAN and MAY may be spaces
    "t": "with_no_valid_retreats",
    "Z": "destroyed",
    "H": "home",
    "n": "neutral neutrals unowned",
    "0": "none nowhere eliminated",
    "-": "- to",
    "^": "over",
    FILLER: "the in at an of and or & can may must was were following supply chart",
}
ROUTES = "[-^]?(?:0|P(?:,?P)*)"
# Each names the reader's method for it. The first that fits takes the next tokens of a line.
SHAPES = (
    ("power", "O#*"),
    ("neutral", "nc?#?"),
    ("trapped", "UPtZ?"),
    ("dislodged_unit", f"UP[,-]?(?:d[,-]?R?|R),?{ROUTES}"),
    ("unit", "UP(?:d(?![,-]?[UO]))?"),
    ("counted", "#[cu]"),
    ("label", "u?[dR]u?#?|[Acu]c?#?"),
    ("nothing", "0"),
    ("home", "H"),
    ("place", "P"),
    ("total", "#"),
    ("pause", "[-,]"),
)
COUNTED = {"c": "centre", "u": "unit"}
# A row of a zine's chart ends with its count of centres, and perhaps of units in brackets.
_CHART_ROW = re.compile(r"(?P<row>[^=]*)= ?(?P<c>\d{1,3})(?: ?[(/] ?(?P<u>\d{1,3}) ?\)?)?")
_ARROW = re.compile("-*>|[→⇒]")
_PAUSE = re.compile(r"[,;:|•·]")
COMMA = Token(",", ",")
NOBODY = ""
AN_ORDER = "that is an order. Orders do not belong in a position: list units as they now stand"


class Reader:
    """Reads one position. A label covers the powers after it, or else the one before it."""

    keywords: ClassVar[Mapping[str, str]] = KEYWORDS
    phase_kinds: ClassVar[str] = "MRA"

    def __init__(self, board: Board) -> None:
        self.board = board
        self.names = naming.names_on(board, self.keywords)
        self.faults: list[tuple[int, str]] = []
        self.line = Statement(0, "", "")
        self.phase = ""
        self.played = ""  # the phase whose results the text gives
        self.titles: list[str] = []
        self.owner: str | None = None
        self.owner_line = 0
        self.is_shared = False  # two powers were named side by side, as above columns
        self.section = ""
        self.scope = ""  # of the label: "open" until it is seen to be "wide" or "narrow"
        self.label_line = 0
        self.label_count: int | None = None
        self.units: list[tuple[Statement, Unit]] = []
        self.dislodged: list[tuple[Statement, Unit, list[str]]] = []
        self.centers: list[tuple[Statement, str, str]] = []
        self.landless: set[str] = set()
        self.counts: list[tuple[Statement, str, str, int]] = []  # of a power's what, if it says

    def read(self, text: str) -> dict[str, Any]:
        lines = statements(text, self.names)
        results = next((line for line in lines if line.results_of), None)
        if results:
            self.played = pasted_headings.phase_in(results.results_of, self.board) or ""
        for line in lines:
            self.line = line
            with self.collecting_faults(line):
                self._statement(line)
        self.phase = self.phase or self._phase_of_titles()
        if results and self.played:
            with self.collecting_faults(results):
                self._check_follows_results()
        state = self.blank(self.phase or phases.with_kind(self.board.first_phase, "I"))
        self.fill(state)
        if not self.faults:
            self._check_ordered(lines)
        if not self.faults:  # a bad line would put these out too
            self._check_totals(state)
        if not self.faults and self.phase.startswith("W"):
            self._check_occupied(state)
        if not self.phase and not self.played:
            self.faults.append((0, 'The phase is missing: add a line such as "Phase: S1904M".'))
        if self.faults:
            raise SetupError("\n".join(text for _, text in sorted(set(self.faults))))
        return {key: value for key, value in self.write(state).items() if value or key == "centers"}

    @contextmanager
    def collecting_faults(self, line: Statement) -> Iterator[None]:
        """Collect a SetupError as a fault of this line, and carry on."""
        try:
            yield
        except SetupError as error:
            text = f"Line {line.number}, {naming.quoted(line.typed)}: {error}"
            self.faults.append((line.number, text))

    def _statement(self, line: Statement) -> None:
        if line.fault:
            raise SetupError(line.fault)
        phase = pasted_headings.phase_in(line.text, self.board)
        if not line.text or line.results_of or phase == self.played:
            return
        if phase:
            if self.phase not in ("", phase):
                raise SetupError(f"an earlier line says that the phase is {self.phase}")
            self.phase = phase
            if phase[-1] not in self.phase_kinds:
                raise SetupError(f"this game has no {phases.KINDS[phase[-1]]} phase")
        elif self._is_title(line.text):
            self.titles.append(line.text)
        elif re.match(r"(phase|turn|season)\b", line.text, re.IGNORECASE):
            year = phases.year(self.board.first_phase) + 3
            raise SetupError(
                f"that is not a phase such as Spring {year} Movement, or F{year - 1:04}R"
            )
        else:
            naming.check_length(line.text)
            try:
                self._pieces(pasted_notes.without_notes(line.text, self.names))
            except SetupError as error:
                is_order = self.section != "d" and ordered_unit(line.text, self.names)
                raise SetupError(AN_ORDER) if is_order else error from None

    def _pieces(self, text: str) -> None:
        row = _CHART_ROW.fullmatch(text)
        text = row["row"] if row else text
        if row or self.section == "c" or "c" in symbols_of(self.names.tokens(text)):
            text = pasted_notes.without_losses(text, self.board, self.names, bool(row))
        if row:
            self._chart_row(self.tokens(text), row)
        else:
            self.scan(self.tokens(text))

    def _check_follows_results(self) -> None:
        """Refuse to open a phase whose moves have just been played, or an earlier one."""
        if not self.phase or phases.rank(self.phase) <= phases.rank(self.played):
            example = phases.next_season(self.played)
            raise SetupError(
                "these moves have been played; add the phase that follows,"
                f' as in "Phase: {example}"'
            )

    def _is_title(self, text: str) -> bool:
        if self.owner is not None or self.section not in ("", "u") or self.faults:
            return False
        if self.phase and pasted_headings.may_change_phase(text):
            return False
        return pasted_headings.is_title(text, self.names)

    def _phase_of_titles(self) -> str:
        phase = pasted_headings.phase_in_title(" ".join(self.titles), self.board)
        return phase if phase and phase[-1] in self.phase_kinds else ""

    def _chart_row(self, tokens: list[Token], row: re.Match[str]) -> None:
        if symbols_of(tokens).startswith(POWER):
            self.power([tokens.pop(0)])
        if self.section != "c":
            self.enter("c", "narrow")
        self.scan(tokens)
        if row["u"]:
            self.claim("u", int(row["u"]))
        self.claim("c" if row["u"] else self.section, int(row["c"]))

    def tokens(self, text: str) -> list[Token]:
        naming.check_length(text)
        found: list[Token] = []
        for piece in _PAUSE.split(_ARROW.sub(" over ", text)):
            if tokens := self.piece(piece):
                found += [COMMA, *tokens] if found else tokens
        symbols = symbols_of(found)
        for at, token in enumerate(found):
            before, after = symbols[:at], symbols[at + 1 :]
            heads = not before and re.match(r"\w+\W*(?:\d.*)?:", text) and after[:2] != ",D"
            owns = not before.endswith("U") and re.match("[UNKd]|-U", after)
            # "Rome" may be a city too, but a line that begins with it is about the power.
            opens = not before and token.text in map(str.lower, self.board.powers)
            if token.symbol == PLACE and (heads or owns or opens):
                found[at] = self.names.as_power(token)
            elif (token.symbol, token.text) == (COAST, "sc"):
                found[at] = Token("c", "scs")
        return found

    def piece(self, text: str) -> list[Token]:
        return self.names.read(text)

    def shapes(self) -> Sequence[tuple[str, str]]:
        return [("dislodged_unit", f"UP,?{ROUTES}"), *SHAPES] if self.section == "d" else SHAPES

    def scan(self, tokens: list[Token]) -> None:
        """Match a line's tokens against the shapes, and call each shape's method."""
        symbols, at = symbols_of(tokens), 0
        if re.search("P.*O[^P0]*$", symbols):  # they would go to the power named before
            raise SetupError("name a power before its units or spaces, not after them")
        lists_a_kind = self.section in ("A", "E") or "A" in symbols  # as in "Armies: Par, Mar"
        if lists_a_kind and re.search("P[-^]P", symbols.rpartition("A")[2].partition("c")[0]):
            raise SetupError(AN_ORDER)
        if re.search(",-UP", symbols):
            raise SetupError("is the unit with a minus removed, or not? List units as they stand")
        while at < len(tokens):
            for method, shape in self.shapes():
                if found := re.compile(shape).match(symbols, at):
                    getattr(self, method)(tokens[at : found.end()])
                    if method == "power":
                        self.is_shared = bool(re.search("O[-,]?$", symbols[:at]))
                    at = found.end()
                    break
            else:
                if symbols[at] == "U":
                    raise SetupError('a unit is its letter and then its space, as in "F Lon"')
                raise SetupError(f"{naming.quoted(tokens[at].text)} makes no sense here")

    # Headings

    def enter(self, section: str, scope: str = "open", number: int | None = None) -> None:
        self.section, self.scope, self.label_count = section, scope, number
        self.label_line = self.line.number

    def name(self, owner: str) -> None:
        self.owner, self.owner_line, self.is_shared = owner, self.line.number, False
        if self.scope == "narrow":
            self.enter("", "")
        elif self.scope == "open":
            self.enter(self.section, "wide")

    def whose(self, nobody: bool = False) -> str:
        """Return the owner of the next item."""
        if self.owner is None or (self.owner == NOBODY and not nobody):
            raise SetupError("name the power first")
        if self.is_shared:
            raise SetupError(f"line {self.owner_line} names several powers; say whose this is")
        if self.scope == "open":
            if self.label_count is not None:
                self.claim(self.section, self.label_count)
            self.scope = "narrow"
        return self.owner

    def claim(self, section: str, number: int) -> None:
        """Note a count that the text states, to check it against the board later."""
        if self.owner is None:
            raise SetupError("name the power first")
        self.counts.append((self.line, self.owner, section, number))

    def power(self, tokens: list[Token]) -> None:
        self.name(tokens[0].means[0])
        for number in numbers(tokens):
            self.claim("", number)

    def neutral(self, tokens: list[Token]) -> None:
        self.name(NOBODY)
        if self.section != "c":
            self.enter("c", "narrow")

    def label(self, tokens: list[Token]) -> None:
        symbols = symbols_of(tokens)
        section = "d" if re.search("[dR]", symbols) else symbols[0]
        if section == "A":
            section = tokens[0].letter.replace("F", "E")  # "F" is for fallout
        self.enter(section, number=next(numbers(tokens), None))

    def counted(self, tokens: list[Token]) -> None:
        self.claim(tokens[1].symbol, next(numbers(tokens)))
        if (self.section, self.scope) != (tokens[1].symbol, "wide"):
            self.enter(tokens[1].symbol, "narrow")

    def total(self, tokens: list[Token]) -> None:
        self.whose(nobody=True)
        self.claim(self.section, next(numbers(tokens)))

    def nothing(self, tokens: list[Token]) -> None:
        if self.section == "c":
            self.landless.add(self.whose(nobody=True))
        elif self.scope == "open":
            self.enter("", "")

    def pause(self, tokens: list[Token]) -> None:
        """Skip a comma or a dash."""

    # Items

    def _unit(self, tokens: list[Token]) -> Unit:
        return naming.unit(self.board, self.whose(), tokens[0].letter, tokens[1])

    def unit(self, tokens: list[Token]) -> None:
        unit = self._unit(tokens)
        if self.section == "d" or tokens[-1].symbol == "d":
            raise SetupError(
                f'say where the dislodged {unit} may go, as in "A Bur retreats to Gas or Pic",'
                ' or "retreats nowhere"'
            )
        self.enter("", "")
        self.units.append((self.line, unit))

    def dislodged_unit(self, tokens: list[Token]) -> None:
        unit = self._unit(tokens)
        places = [token for token in tokens[2:] if token.symbol == PLACE]
        self.dislodged.append((self.line, unit, naming.retreats(self.board, unit, places)))

    def trapped(self, tokens: list[Token]) -> None:
        """Read a unit with no retreat. One that "was destroyed" is off the board already."""
        unit = self._unit(tokens)
        if tokens[-1].symbol != "Z":
            self.dislodged.append((self.line, unit, []))

    def home(self, tokens: list[Token]) -> None:
        """Read a zine's word for all of a power's home centres."""
        if self.section != "c":
            raise SetupError('"home" belongs in a list of centres')
        owner = self.whose()
        self.centers += [(self.line, owner, center) for center in self.board.homes[owner]]

    def place(self, tokens: list[Token]) -> None:
        [token] = tokens
        if self.section == "c":
            owner = self.whose(nobody=True)
            center = naming.space(self.board, token, self.board.centers)
            self.centers.append((self.line, owner, center))
        elif self.section in ("A", "E"):
            kind = self.section.replace("E", "F")
            self.units.append((self.line, naming.unit(self.board, self.whose(), kind, token)))
        else:
            raise SetupError(
                f"what is in {naming.space(self.board, token)}? Write A or F before it, or put it"
                ' after a label such as "Centers:". Orders do not belong in a position'
            )

    # The board

    def blank(self, phase: str) -> State[Any]:
        return State(board_key=self.board.key, phase=phase, units={}, centers={})

    def fill(self, state: Any) -> None:
        """Put what was read on the board, and collect each fault against its line."""
        for line, unit in self.units:
            with self.collecting_faults(line):
                positions.place_unit(state, unit)
        for line, unit, places in self.dislodged:
            with self.collecting_faults(line):
                positions.place_unit(state, unit, dislodged=True)
                positions.check_retreats(state, space_of(unit.place), places)
                state.retreats[space_of(unit.place)] = tuple(places)
        owners: dict[str, Statement] = {}
        for line, owner, space in self.centers:
            with self.collecting_faults(line):
                positions.check_center(state, space)
                if space in owners:
                    raise SetupError(f"{space} is listed in line {owners[space].number} too")
                owners[space] = line
                if owner:
                    state.centers[space] = owner
        # No centre changes hands before the first count.
        if not (self.centers or self.landless) and self._is_first_year(state.phase):
            opening = positions.opening_centers(state)
            state.centers = {center: power for power in opening for center in opening[power]}

    def _is_first_year(self, phase: str) -> bool:
        return phase[0] != "W" and phases.year(phase) == phases.year(self.board.first_phase)

    def sizes(self, state: Any, power: str) -> dict[str, set[int]]:
        """Return the right counts under each label. Some GMs count the dislodged as units."""
        standing = state.units_of(power)
        dislodged = sum(unit.power == power for unit in state.dislodged.values())
        armies = sum(unit.kind == "A" for unit in standing)
        centers, units = {len(state.centers_of(power))}, {len(standing), len(standing) + dislodged}
        found = {"c": centers, "u": units, "": centers | units, "d": {dislodged}}
        return found | {"A": {armies}, "E": {len(standing) - armies}}

    def _check_totals(self, state: State[Any]) -> None:
        """Check the stated counts, since a wrong one usually means a lost line."""
        for line, power, section, number in self.counts:
            sizes = self.sizes(state, power)
            if number == 0 and section in ("c", ""):
                self.landless.add(power)
            if power and number not in sizes.get(section, ()):
                has = [phrases.count(max(sizes[key]), noun) for key, noun in COUNTED.items()]
                has = [str(max(sizes[section]))] if section and section in sizes else has
                with self.collecting_faults(line):
                    raise SetupError(f"it counts {number} for {power}, who has {' and '.join(has)}")
        if not state.on_the_board():
            self.faults.append((0, "No power has a unit or a centre."))
        elif not self.units and not self.dislodged:
            example = examples.such_as(self.board, "England: F LON")
            self.faults.append((0, f"There are no units: add a line for each power{example}."))
        for power in sorted(state.on_the_board() - self.landless - {*state.centers.values()}):
            text = f'{power} has no centres: add "{power} centers:" with a list, or with "none".'
            self.faults.append((0, text))

    def _check_ordered(self, lines: Sequence[Statement]) -> None:
        """Refuse orders that were passed over, if they are all that the text says of a unit."""
        listed = {space_of(unit.place) for _, unit in self.units}
        listed |= {space_of(unit.place) for _, unit, _ in self.dislodged}
        for line in [line for line in lines if line.ordered and not listed & {*line.ordered}][:1]:
            with self.collecting_faults(line):
                raise SetupError(NOT_RESULTS)

    def _check_occupied(self, state: State[Any]) -> None:
        """Refuse a winter whose centres were listed before the fall's moves took them."""
        for line, unit in self.units:
            space = space_of(unit.place)
            if space in self.board.centers and state.centers.get(space) != unit.power:
                with self.collecting_faults(line):
                    raise SetupError(
                        f"{unit} took {space} in the fall, but it is not among the centres of"
                        f" {unit.power}; list the centres as they are after the fall"
                    )

    def write(self, state: Any) -> dict[str, Any]:
        return positions.write(state)


def numbers(tokens: Sequence[Token]) -> Iterator[int]:
    return (int(token.text) for token in tokens if token.symbol == NUMBER)

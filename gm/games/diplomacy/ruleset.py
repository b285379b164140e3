"""Standard Diplomacy, and what its variants share with it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Generic, Self

from msgspec.structs import replace

from gm.games import api
from gm.games.dice import Dice
from gm.games.diplomacy.display import gestures, help_text, hindsight, standings
from gm.games.diplomacy.engine import adjudication, positions, retreats
from gm.games.diplomacy.engine.filing import file
from gm.games.diplomacy.engine.legal import legal
from gm.games.diplomacy.engine.winter import Adjuster
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.board import CACHED_BOARDS, STANDARD, Board, board_for
from gm.games.diplomacy.model.facts import Disorder, Fact, Outcome, StandardFact
from gm.games.diplomacy.model.orders import StandardOrder
from gm.games.diplomacy.model.state import State, StateT, View, ViewT
from gm.games.diplomacy.parsing import ahead, parser, retreat_lists
from gm.games.diplomacy.parsing.grammar import SHAPES, Grammar
from gm.games.diplomacy.parsing.validation import Validator
from gm.games.diplomacy.parsing.words import KEYWORDS, PLACE
from gm.games.diplomacy.play import conflicts, guesses, sandbox, waiting

StandardState = State[StandardOrder]
StandardView = View[StandardOrder]
StandardStep = api.Step[StandardState, StandardFact]


class DiplomacyFamily(api.Ruleset[StateT, ViewT, Any, Any], Generic[StateT, ViewT]):
    """What both games share. They import slow modules late, so `judge` starts fast."""

    keywords: ClassVar[Mapping[str, str]] = KEYWORDS
    shapes: ClassVar[Sequence[tuple[str, str]]] = SHAPES
    validator: ClassVar[type[Validator[Any]]] = Validator
    settled_clocks = ("interception", "retreats")
    usual_delay = 10 * 60

    def __init__(self, board_key: str = STANDARD) -> None:
        self.board = board_for(board_key)  # only for the methods that see no state and no view
        self.seats = self.board.seats  # type: ignore[misc]  # a class variable in other rulesets
        if board_key != STANDARD:
            self._fit_help()

    def _fit_help(self) -> None:
        from gm.games.diplomacy.display.examples import on_board, opening_position

        self.order_help = on_board(self.board, self.order_help)  # type: ignore[misc]
        self.edit_help = on_board(self.board, self.edit_help)  # type: ignore[misc]
        self.position_help = opening_position(self.board)  # type: ignore[misc]

    def for_options(self, options: Mapping[str, api.Setting]) -> Self:
        key = _board_key(options)
        return self if key == self.board.key else self._on_board(key)

    @classmethod
    @lru_cache(maxsize=CACHED_BOARDS)
    def _on_board(cls, board_key: str) -> Self:
        return cls(board_key)

    def boards(self) -> Sequence[api.BoardInfo]:
        from gm.games.diplomacy.boards import catalogue

        return [catalogue.describe(catalogue.load(name)) for name in catalogue.BUILT_IN]

    def board_info(self, options: Mapping[str, api.Setting]) -> api.BoardInfo:
        from gm.games.diplomacy.boards import catalogue

        return catalogue.describe(board_for(_board_key(options)))

    def board_options(self, name: str) -> dict[str, api.Setting]:
        from gm.games.diplomacy.boards import catalogue

        return _board_options(catalogue.find(name))

    def read_board(self, data: bytes, title: str) -> dict[str, api.Setting]:
        from gm.games.diplomacy.boards import catalogue

        return _board_options(catalogue.read_upload(data, title))

    def read_board_file(self, path: Path) -> dict[str, api.Setting]:
        from gm.games.diplomacy.boards import catalogue

        return _board_options(catalogue.read_file(path))

    @classmethod
    @lru_cache(maxsize=CACHED_BOARDS)
    def grammar(cls, board: Board) -> Grammar:
        return Grammar(board, cls.keywords, cls.shapes)

    def check(self, view: ViewT, lines: Sequence[str]) -> api.Receipt[Any]:
        grammar = self.grammar(view.board)
        lines = list(retreat_lists.settle(grammar, view, lines))
        return parser.check(grammar, self.validator(view), lines)

    def unconditional(self, lines: Sequence[str]) -> tuple[Sequence[str], Sequence[api.Refusal]]:
        return ahead.outside_conditions(lines)

    def later_prompt(self, view: ViewT, line: str, quick_seasons: bool) -> str | None:
        return ahead.later_phase(self.grammar(view.board), view, line, quick_seasons)

    def check_ahead(self, view: ViewT, prompt: str, lines: Sequence[str]) -> api.Receipt[str]:
        grammar = self.grammar(view.board)
        return ahead.check(grammar, view, prompt, lines, lambda x: self.check(view, [x]).refused)

    def choose(self, view: ViewT, lines: Sequence[str]) -> api.Receipt[str]:
        return ahead.choose(self.grammar(view.board), view, lines)

    def default_orders(self, view: ViewT) -> Sequence[str]:
        return list(ahead.default_retreats(view)) if view.phase[-1] == "R" else ()

    def open_prompts(self, state: StateT) -> Sequence[str]:
        return () if state.ending else (state.phase,)

    def leave(self, state: StateT, seat: str) -> api.Step[StateT, Any]:
        if state.ending or seat not in waiting.playing(state):
            return api.Step(state)
        state = state.fork()
        state.orders.pop(seat, None)  # N35: the orders of a seat that leaves are not played
        state.disorder = tuple(sorted((*state.disorder, seat)))
        return api.Step(state, (urgent(state.board, Disorder(phase=state.phase, power=seat)),))

    def rejoin(self, state: StateT, seat: str) -> api.Step[StateT, Any]:
        if state.ending or seat not in state.disorder:
            return api.Step(state)
        state = state.fork()
        state.disorder = tuple(power for power in state.disorder if power != seat)
        return api.Step(
            state, (urgent(state.board, Disorder(phase=state.phase, power=seat, over=True)),)
        )

    def finish(self, state: StateT, ending: api.Ending) -> api.Step[StateT, Any]:
        state = state.fork()
        state.ending, state.orders = ending, {}
        return api.Step(state)

    def _recheck(self, then: StateT, now: StateT) -> None:
        """Drop the orders that an edit made illegal, as far as each seat can tell (N47)."""
        for seat, filed in then.orders.items():
            view = self.view(now, seat)
            if view == self.view(then, seat):
                continue
            again = self.check(replace(view, orders=()), [str(order) for order in filed]).accepted
            # The parser forgives a wrong letter, but an army's order is not a fleet's.
            units = {getattr(order, "unit", "") for order in filed}
            now.orders[seat] = tuple(o for o in again if getattr(o, "unit", "") in units)

    def ending(self, view: ViewT) -> api.Ending | None:
        return view.ending

    def is_order(self, line: str) -> bool:
        return self.grammar(self.board).is_order(line)

    def orders_own_piece(self, view: ViewT, line: str) -> bool:
        if accepted := self.check(view, [line]).accepted:
            return not all(order.lasts for order in accepted)  # a ballot is for no piece
        # It may be mistyped or for a later phase, unless it begins where a rival is or may be.
        tokens = self.grammar(self.board).vocabulary.tokens(line)
        for space in next((token.means for token in tokens if token.symbol == PLACE), ()):
            there = [units[space] for units in (view.units, view.dislodged) if space in units]
            is_empty = not there and space not in view.dark
            if is_empty or any(unit.power == view.viewer for unit in there):
                return True
        return not any(token.means for token in tokens if token.symbol == PLACE)

    def unordered(self, view: ViewT) -> Sequence[str]:
        if view.phase[-1] == "A":
            allowance = view.allowance(view.viewer)
            if not allowance or any(order.slot == "winter" for order in view.orders):
                return ()
            return ["your builds" if allowance > 0 else "your removals"]
        units = view.dislodged if view.phase[-1] == "R" else view.units
        ordered = {order.slot for order in view.orders}
        return [str(units[s]) for s in waiting.choices(view, view.viewer) if s not in ordered]

    def in_play(self, view: ViewT) -> Sequence[str]:
        return [power for power in view.board.seats if power not in view.out]

    def rank(self, prompt: str) -> int | None:
        return phases.rank(prompt) if phases.is_phase(prompt) else None

    def prompt_named(self, view: ViewT, words: str) -> str | None:
        return phases.named(words, view.phase)

    def prompt_title(self, prompt: str) -> str:
        return phases.title(prompt)

    def same_board(self, then: ViewT, now: ViewT) -> bool:
        undated = {"phase": ""}
        return self.position(then) | undated == self.position(now) | undated

    def gesture(self, view: ViewT, order: Any) -> api.Gesture:
        return gestures.gesture(view.board, order)

    def withdrawal(self, view: ViewT, order: Any) -> Sequence[str]:
        return gestures.withdrawal(view, order)

    def make_room(self, view: ViewT, others: Sequence[Any], order: Any) -> Sequence[Any]:
        validator = self.validator(replace(view, orders=tuple(others)))
        return conflicts.make_room(others, order, validator.fits)

    def orders_told(self, facts: Sequence[Any]) -> Sequence[tuple[str, Any]]:
        outcomes = [fact for fact in facts if isinstance(fact, Outcome) and not fact.late]
        return [(outcome.power, outcome.order) for outcome in outcomes if outcome.given]

    def standings(self, view: ViewT) -> api.Standings:
        return standings.standings(view)

    def revealed(self, prompt: str, later: Sequence[Any]) -> Sequence[Any]:
        return [fact for fact in later if fact.late and fact.phase == prompt]

    def explained(self, facts: Sequence[Any], later: Iterable[Any]) -> Sequence[Any]:
        return hindsight.explained(facts, later)

    def settled(self, then: StateT, state: StateT) -> bool:
        return True

    def supposed(self, words: str) -> Sequence[str]:
        return [guesses.supposed(words)]

    def respell_position(self, position: Mapping[str, Any]) -> Mapping[str, Any]:
        return positions.respelled(self.board, position)

    def implied(self, view: ViewT, seat: str, line: str) -> Sequence[str]:
        return guesses.implied(self.grammar(view.board), view, seat, line)


def everyone(board: Board) -> tuple[str, ...]:
    return (*board.seats, api.PUBLIC, api.GM)


def urgent(board: Board, fact: Fact) -> api.Event[Any]:
    """Return an event that tells everyone a fact at once."""
    return api.Event(everyone(board), (fact,), urgent=True)


def _board_key(options: Mapping[str, api.Setting]) -> str:
    return str(options.get(api.BOARD_OPTION, STANDARD))


def _board_options(board: Board) -> dict[str, api.Setting]:
    return {} if board.key == STANDARD else {api.BOARD_OPTION: board.key}


def seated_board(seats: Sequence[str], options: Mapping[str, api.Setting]) -> Board:
    """Return the board that the options hold, or raise SetupError if it has other seats."""
    board = board_for(_board_key(options))
    if sorted(seats) != sorted(board.seats):
        has = "Diplomacy has seven" if board.key == STANDARD else f"{board.title} has these"
        raise api.SetupError(f"{has} seats: {', '.join(board.seats)}")
    return board


def check_open(state: State[Any], prompt: str) -> None:
    """Raise ValueError unless this phase is open, so that closing it twice plays no other."""
    if state.ending or prompt != state.phase:
        raise ValueError(f"{prompt} is not open")


class Diplomacy(DiplomacyFamily[StandardState, StandardView]):
    title = "Diplomacy"
    clocks = ("moves", "retreats", "adjustments")
    quick_clocks = ("retreats",)
    order_help = help_text.ORDERS
    edit_help = help_text.EDITS
    position_help = help_text.POSITION
    state_type = StandardState
    view_type = StandardView
    order_type = StandardOrder
    fact_type = StandardFact

    def start(
        self,
        seats: Sequence[str],
        options: Mapping[str, api.Setting],
        dice: Dice,
        position: Mapping[str, Any] | None = None,
    ) -> StandardStep:
        board = seated_board(seats, options)
        given = positions.read(board, position, positions.Position)
        if given.phase[-1] == "I":
            raise api.SetupError("standard Diplomacy has no interception phase")
        state: StandardState = State(board_key=board.key, phase=given.phase, units={}, centers={})
        retreats.offer(state, positions.place_pieces(state, given))
        state.sort_by_space()
        return api.Step(state)

    def prompts(self, state: StandardState) -> Sequence[api.Prompt]:
        if state.ending:
            return ()
        asked = waiting.with_a_choice(state)
        done = [power for power in asked if waiting.complete(state, power)]
        return (waiting.prompt(state, asked, asked, done),)

    def submit(
        self, state: StandardState, seat: str, orders: Sequence[StandardOrder], dice: Dice
    ) -> StandardStep:
        back = self.rejoin(state, seat) if orders else api.Step(state)
        filed = state.orders | {seat: file(state.orders.get(seat, ()), orders)}
        return api.Step(replace(back.state, orders=filed), back.events)

    def close(self, state: StandardState, prompt: str, dice: Dice) -> StandardStep:
        check_open(state, prompt)
        state = state.fork()
        return api.Step(state, (api.Event(everyone(state.board), tuple(adjudication.play(state))),))

    def override(self, state: StandardState, edits: Sequence[str], dice: Dice) -> StandardStep:
        from gm.games.diplomacy.edits.editor import Editor

        edited = Editor(state).apply(edits)
        self._recheck(state, edited)
        return api.Step(edited)

    def changes(self, then: StandardView, now: StandardView) -> Sequence[str]:
        from gm.games.diplomacy.display.changes import Comparison

        return list(Comparison(then, now).sentences())

    def edits(self, view: StandardView) -> Sequence[api.Edit]:
        from gm.games.diplomacy.display.edit_menu import offer

        return () if view.ending else list(offer(view))

    def read_position(self, text: str) -> Mapping[str, Any]:
        from gm.games.diplomacy.edits.pasted import Reader

        return Reader(self.board).read(text)

    def view(self, state: StandardState, viewer: str) -> StandardView:
        return View(
            board_key=state.board_key,
            viewer=api.PUBLIC if viewer in state.out else viewer,
            phase=state.phase,
            units=state.units.copy(),
            centers=state.centers.copy(),
            dislodged=state.dislodged.copy(),
            retreats=state.retreats.copy(),
            out=state.out,
            disorder=state.disorder,
            ending=state.ending,
            orders=state.orders.get(viewer, ()),
        )

    def legal(self, view: StandardView) -> Sequence[StandardOrder]:
        return list(legal(view))

    def shortfalls(self, view: StandardView, orders: Sequence[Any]) -> Sequence[tuple[Any, str]]:
        if not orders or view.phase[-1] != "A":
            return list(conflicts.in_retreats(orders))
        adjuster = Adjuster(self.imagine(view, {}, Dice("trial")), view.viewer)
        adjuster.take(orders)
        return list(conflicts.in_winter(adjuster.outcomes))

    def bot(self, view: StandardView, dice: Dice) -> Sequence[str]:
        from gm.games.diplomacy.play.bot import Bot

        return [str(order) for order in Bot(view, dice).choose_orders()]

    def report(self, view: StandardView, facts: Sequence[StandardFact]) -> api.Report:
        from gm.games.diplomacy.display.report import Reporter

        return Reporter(view, facts).report()

    def glance(self, view: StandardView) -> api.Glance:
        from gm.games.diplomacy.display.report import Reporter

        return Reporter(view, ()).glance()

    def imagine(
        self, view: StandardView, options: Mapping[str, api.Setting], dice: Dice
    ) -> StandardState:
        return sandbox.copy_view(
            State(board_key=view.board_key, phase=view.phase, units={}, centers={}), view
        )

    def position(self, view: StandardView) -> dict[str, Any]:
        return positions.write(view)

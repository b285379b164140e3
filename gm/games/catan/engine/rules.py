"""Checks orders and carries them out, by the verbs and questions that a game registers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

from gm.games.catan.engine.base_classes import (
    Args,
    Editor,
    Order,
    PositionKey,
    Question,
    Standing,
    Timing,
    Verb,
)
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.parser import Parser
from gm.games.catan.engine.steps import Steps
from gm.games.catan.model import facts
from gm.games.catan.model.cards import covers, lacking
from gm.games.catan.model.frame import frame
from gm.games.catan.model.state import NOBODY, ROLLED, SETUP, Choice, Effect, Table, View
from gm.games.catan.model.words import Names, Refused, listed

StepTable = dict[str, Callable[[Game, Effect], None]]


class Rules(Steps):
    """Checks and carries out orders. `BaseRules` says which verbs, questions and editors exist."""

    # The attributes that are merged when expansions are combined.
    registries: ClassVar[tuple[str, ...]] = (
        *("verb_types", "question_types", "editor_types", "position_key_types", "barred"),
        *("resources", "aliases", "wares", "yields", "barren", "other_terrain"),
        *("piece_kinds", "route_pieces", "costs", "decks", "awards", "registers"),
    )
    # A later entry replaces an earlier one of the same name or kind.
    verb_types: tuple[type[Verb], ...]
    question_types: tuple[type[Question], ...]
    editor_types: tuple[type[Editor], ...]
    position_key_types: tuple[type[PositionKey], ...] = ()
    barred: dict[str, str] = {}  # verbs that a variant does without, and the refusal of each

    def __init__(self) -> None:
        super().__init__()
        self.position_keys = {key.name: key(self) for key in self.position_key_types}
        self.verbs = {v.name: v(self) for v in self.verb_types if v.name not in self.barred}
        self.questions = {question.kind: question(self) for question in self.question_types}
        self.editors = {editor.name: editor(self) for editor in self.editor_types}
        self.steps = self.step_table()
        self.parser = lru_cache(maxsize=None)(self._parser)

    def step_table(self) -> StepTable:
        """Map each `Effect.step` to its function. The names are stored, so they never change."""
        return {
            "set_up": self.set_up,
            "place": self.place,
            "after_set_up": self.after_set_up,
            "begin_turn": self.begin_turn,
            "before_roll": self.before_roll,
            "roll": self.roll,
            "discards": self.discards,
            "call_robber": self.call_robber,
            "end_turn": self.end_turn,
            "next_turn": self.next_turn,
            "obey": self.run_standing_order,
            "answer": self.answer,
            "follow_plan": self.follow_plan,
        }

    def _parser(self, seats: tuple[str, ...]) -> Parser:
        names = Names(
            seats,
            frame(len(seats) > 4, self.rings),
            cards=self.resources,
            wares=[ware.name for ware in self.wares],
            aliases=self.aliases,
            edge_pieces={kind.name for kind in self.piece_kinds if kind.on_edge},
            robber=self.robber,
        )
        return Parser(names, self.verbs, self.barred)

    def names(self, table: Table) -> Names:
        return self.parser(table.seats).names

    def read(self, table: Table, line: str) -> Order:
        """Parse a line, or raise Refused."""
        return self.parser(table.seats).read(line)

    def standing(self, view: View, verb: str) -> Args:
        """Return the arguments of a standing order such as "always discard"; () if none."""
        line = view.orders.filed.get(verb)
        return self.read(view.table, line).args if line else ()

    def flaws(self, game: Game) -> Iterator[str]:
        """Yield each reason why a position or an edited board is impossible."""
        raise NotImplementedError

    # Whether an order may be given. All of it rests on the giver's view (B39).

    def owes(self, view: View) -> Choice | None:
        """Return the open choice, if the viewer may answer it."""
        choice = view.table.choice
        return choice if choice and view.seat in choice.pending + choice.asked else None

    def answers(self, view: View, order: Order) -> bool:
        choice = self.owes(view)
        return choice is not None and self.questions[choice.kind].answered_by(choice, order)

    def check_timing(self, view: View, order: Order) -> None:
        table, timing = view.table, order.verb.timing
        if table.ending:
            raise Refused("the game is over")
        if view.seat == NOBODY or view.seat in table.out:
            raise Refused("you are not in the game")
        if timing is Timing.ANY_TIME:
            return
        if timing is Timing.ANSWER:
            late = table.overdue and view.seat == table.on_turn
            raise Refused("that turn is over" if late else "you are not being asked that now")
        if table.stage == SETUP:
            if choice := self.owes(view):
                raise Refused(f"for now, {self.questions[choice.kind].task(view, choice)}")
            raise Refused("the game is still being set up")
        if table.overdue or (view.seat != table.on_turn and timing is not Timing.TRADING):
            whose = f"it is {table.seats[table.on_turn]}'s turn"
            raise Refused("that turn is over" if table.overdue else whose)
        if choice := table.choice:
            if view.seat in choice.pending:
                raise Refused(f"first {self.questions[choice.kind].task(view, choice)}")
            raise Refused(f"{listed(table.seats[s] for s in choice.pending)} must answer first")
        if table.stage != ROLLED and timing is not Timing.OWN_TURN:
            suggestions = ["roll"] if view.seat == table.on_turn else []
            raise Refused("the dice must be rolled first", suggestions=suggestions)

    def check(self, view: View, order: Order) -> None:
        """Raise Refused unless the order could be carried out or sealed right now."""
        verb = order.verb
        if (choice := view.table.choice) and self.answers(view, order):
            self.questions[choice.kind].check(view, choice, order)
            return
        self.check_timing(view, order)
        verb.check(view, order.args)
        price = verb.price(view, order.args)
        if price and not covers(view.hand.cards, price):
            cards = self.names(view.table).cards
            short = lacking(view.hand.cards, price)
            raise Refused(f"it takes {cards(price)}, and you lack {cards(short)}")

    def check_bank(self, table: Table, cards: Sequence[int]) -> None:
        if not covers(table.bank, cards):
            raise Refused(f"the bank has only {self.names(table).cards(table.bank)}")

    def allows(self, view: View, line: str) -> bool:
        try:
            self.check(view, self.read(view.table, line))
        except Refused:
            return False
        return True

    def legal(self, view: View, verbs: Iterable[Verb]) -> Iterator[str]:
        for verb in verbs:
            try:
                self.check_timing(view, Order(verb, (), verb.name))
            except Refused:
                continue
            lines = (f"{verb.name} {rest}".strip() for rest in verb.candidates(view))
            yield from (line for line in lines if self.allows(view, line))

    def can_act(self, view: View) -> bool:
        return any(self.legal(view, (verb for verb in self.verbs.values() if verb.is_action)))

    def lapses(self, view: View, delay: float) -> float:
        """Return the share of the deadline after which this turn passes itself, or 0 (B38)."""
        table = view.table
        if delay <= 0 or view.orders.filed.get("always pass") != "always pass on":
            return 0
        return 0 if table.choice or table.stage != ROLLED or self.can_act(view) else delay

    def knight_before_roll(self, view: View) -> str:
        """Return the line that `always preroll knight` stands for now, if any (B32)."""
        raise NotImplementedError

    # Carrying orders out

    def carry_out(self, game: Game, view: View, order: Order) -> None:
        """Pay for an order and apply it. It must have been checked against this view."""
        verb, seat = order.verb, view.seat
        price = verb.price(view, order.args)
        if price:
            verb.pay(game, seat, price)
        if isinstance(verb, Standing):
            game.file(seat, verb.name, order.text if order.args else "")
        verb.apply(game, seat, order.args)
        self.after_order(game, seat, order)

    def run_standing_order(self, game: Game, effect: Effect) -> None:
        """Carry out the line that a standing order stands for, if it is allowed."""
        view, (line,) = game.view(effect.seat), effect.words
        if self.allows(view, line):
            self.carry_out(game, view, self.read(game.table, line))

    def answer(self, game: Game, effect: Effect) -> None:
        """Apply one seat's answer, or its default if it gave none that still holds."""
        seat, (kind, line) = effect.seat, effect.words
        if seat in game.table.out:
            return
        question, choice, view = self.questions[kind], Choice(kind, effect.args), game.view(seat)
        try:
            if line:
                question.check(view, choice, self.read(game.table, line))
        except Refused as refusal:
            game.tell_only([seat], facts.NotDone((line,), refusal.why))
            line = ""
        unanswered = question.on_silence if game.version > 1 else question.default
        if line := line or unanswered(view, choice):
            question.apply(game, seat, choice, self.read(game.table, line))

    def follow_plan(self, game: Game, effect: Effect) -> None:
        """Carry out the first item of a seat's plan, and schedule the rest (B29)."""
        view = game.view(effect.seat)
        if not (plan := self.standing(view, "plan")):
            return
        order, allowed = plan[0], True
        try:
            order.verb.check(view, order.args)
            if not covers(view.hand.cards, order.verb.price(view, order.args)):
                return
        except Refused as refusal:
            game.tell_only([view.seat], facts.NotDone((order.text,), refusal.why))
            allowed = False
        rest = " ".join(item.text for item in plan[1:])
        game.file(view.seat, "plan", f"plan {rest}" if rest else "")
        game.next(effect)
        if allowed:
            self.carry_out(game, view, order)

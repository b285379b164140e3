"""Catan behind the ruleset interface. An order is stored as its canonical spelling."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, reduce
from inspect import getmembers, isclass
from operator import or_
from types import ModuleType
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from gm.games import api
from gm.games.catan.actions import follow_ups, undo
from gm.games.catan.base import BaseRules
from gm.games.catan.display import position_text, positions, scene, sentences
from gm.games.catan.display.changes import changes
from gm.games.catan.display.gestures import Gestures
from gm.games.catan.display.glance import glance
from gm.games.catan.display.report import Reporter
from gm.games.catan.edits import editing
from gm.games.catan.engine.base_classes import Standing, Timing
from gm.games.catan.engine.game import VERSION
from gm.games.catan.engine.rules import Rules
from gm.games.catan.expansions import Edition, Expansion, chosen, combinations, expanded
from gm.games.catan.model import facts
from gm.games.catan.model.facts import Fact
from gm.games.catan.model.state import COLOURS, NOBODY, SETUP, Effect, Hand, State, Table, View
from gm.games.catan.model.words import Refused, listed
from gm.games.catan.play import prompts, prose, starting, validation
from gm.games.catan.play.bot import Bot
from gm.games.catan.play.script import Runner
from gm.games.dice import Dice

ORDER_HELP = """\
One order on a line. A hex is a letter, a corner a number, an edge two corners.
Set-up (a settlement and the far end of its road, best first)
  prefer 21-22 44-45
Building
  road 21-22-23
  settle 23
  city 21
  buy
Trading
  bank 4 wool for ore
  offer 2 wool for ore [to Blue]
  offer brick or lumber for any 2 [to Blue White]
  if accepted, settle 12 and end
  otherwise, by tonight, buy and end
  yes
  no
  counter ore for 3 wool
  trade ore for 2 wool [with Red]
  withdraw
On a 7
  discard 2 wool 2 ore
  robber E [Blue]
Cards
  play knight E [Blue]
  play roads 21-22 22-23
  play plenty wool ore
  play monopoly ore
The turn
  try buy (skipped if it would be refused)
  wait (keeps the turn)
  undo (takes back your last builds and bank trades)
  end
At any time
  plan city 21 buy
  always discard wool ore | ask
  always robber E T
  always preroll roll | knight | ask
  always end manual
  always pass on
  always trade wool brick for ore grain | no | ask
  always news on"""


def fact_type(*modules: ModuleType) -> Any:
    """Return the union of the base game's facts and those that a variant's modules define."""
    classes = (kind for module in (facts, *modules) for _, kind in getmembers(module, isclass))
    return reduce(or_, (kind for kind in classes if issubclass(kind, Fact) and kind is not Fact))


def edit_help(*all_rules: Rules) -> str:
    editors = (editor for rules in all_rules for editor in rules.editors.values())
    return "".join(dict.fromkeys(f"{sample}\n" for editor in editors for sample in editor.help()))


class Catan(api.Ruleset[State, View, str, Fact]):
    title = "Catan"
    version = VERSION
    judged_by = VERSION  # the version that this instance follows
    stops_before = ""  # a turn that this instance never begins
    seats: ClassVar[tuple[str, ...]] = COLOURS
    options: ClassVar[tuple[api.Option, ...]] = (
        api.Option("board", ("random", "fixed"), "The fixed board is for three or four players."),
        api.Option(
            "rounds",
            (200, 100, 50, 25),
            "After this many rounds, the most points win.",
            span=(1, 1000),
        ),
    )
    order_help = ORDER_HELP
    position_help = position_text.SAMPLE
    acts_at_once = True
    keeps_turn = "stay"
    usual_size = 4
    seats_by_lot = True
    state_type, view_type, order_type, fact_type = State, View, str, fact_type()

    # A game is played by one of these at a time: `Table.chapter` says which.
    chapters: ClassVar[tuple[tuple[Rules, type[Bot], type[Reporter]], ...]] = (
        (BaseRules(), Bot, Reporter),
    )
    gestures: ClassVar[tuple[type[Gestures], ...]] = (Gestures,)  # one for each chapter
    expansions: ClassVar[tuple[Expansion, ...]] = ()  # `Table.expansions` says which are in play

    edit_help = edit_help(chapters[0][0])

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.edit_help = edit_help(cls.chapters[0][0], *(e.rules() for e in cls.expansions))

    @cached_property
    def editions(self) -> dict[tuple[int, tuple[str, ...]], Edition]:
        """What a game is played by, for each chapter and each combination of expansions."""
        editions = {}
        for names in dict.fromkeys(combinations(self.expansions)):
            mixins = [expansion for expansion in self.expansions if expansion.name in names]
            for number, chapter in enumerate(self.chapters):
                plain = Edition(*chapter, self.gestures[number])
                editions[number, names] = expanded(plain, mixins) if mixins else plain
        return editions

    def all_rules(self) -> list[Rules]:
        """Return the rules of every edition, for reading a line whose game is not known."""
        return [edition.rules for edition in self.editions.values()]

    def edition(self, table: Table) -> Edition:
        return self.editions[table.chapter, table.expansions]

    def rules(self, table: Table) -> Rules:
        return self.edition(table).rules

    def for_version(self, version: int) -> Self:
        if version == self.judged_by:
            return self
        earlier = copy(self)
        earlier.editions, earlier.judged_by = self.editions, version
        return earlier

    def stopping_before(self, turn: str) -> Self:
        stopping = copy(self)
        stopping.editions, stopping.stops_before = self.editions, turn
        return stopping

    def _runner(self, state: State, dice: Dice, writer: int = NOBODY) -> Runner:
        game = Runner(self.rules(state.table), state, dice, writer)
        game.version, game.stops_before = self.judged_by, self.stops_before
        return game

    def first_chapter(self, options: Mapping[str, api.Setting], position: Mapping[str, Any]) -> int:
        return 0

    def start(
        self,
        seats: Sequence[str],
        options: Mapping[str, api.Setting],
        dice: Dice,
        position: Mapping[str, Any] | None = None,
    ) -> api.Step[State, Fact]:
        chapter = self.first_chapter(options, position or {})
        expansions = chosen(self.expansions, options)
        rules = self.editions[chapter, expansions].rules
        if len(seats) not in rules.players:
            least, most = rules.players[0], rules.players[-1]
            raise api.SetupError(f"{self.title} is for {least} to {most} players, not {len(seats)}")
        if len(set(seats) & set(COLOURS)) < len(seats):
            raise api.SetupError(f"each seat must be a different one of {listed(self.seats)}")
        if options["board"] == "fixed" and len(seats) > 4:
            raise api.SetupError("the fixed board is for 3 or 4 players")
        fixed = options["board"] == "fixed" or (position is not None and len(seats) <= 4)
        game = starting.new_game(rules, seats, options, dice, fixed, expansions)
        game.table.chapter, game.version = chapter, self.judged_by
        game.stops_before = self.stops_before
        if position is None:
            game.next(Effect("set_up"))
        else:
            starting.PositionLoader(game, position).load()
            game.checkpoint()
        return game.finish()

    def prompts(self, state: State) -> Sequence[api.Prompt]:
        return prompts.prompts(self.rules(state.table), state)

    def open_prompts(self, state: State) -> Sequence[str]:
        return prompts.open_prompts(state.table)

    def submit(
        self, state: State, seat: str, orders: Sequence[str], dice: Dice
    ) -> api.Step[State, Fact]:
        game = self._runner(state, dice, state.table.seats.index(seat))
        game.submit(orders)
        return game.finish()

    def close(self, state: State, prompt: str, dice: Dice) -> api.Step[State, Fact]:
        if prompt not in self.open_prompts(state):
            raise ValueError(f"{prompt} is not open")
        game = self._runner(state, dice)
        game.close(prompt)
        return game.finish()

    def leave(self, state: State, seat: str) -> api.Step[State, Fact]:
        """Mark a seat away: it keeps its pieces, and gets its defaults at once (B28)."""
        away = {*state.table.away, state.table.seats.index(seat)}
        return api.Step(replace(state, table=replace(state.table, away=tuple(sorted(away)))))

    def rejoin(self, state: State, seat: str) -> api.Step[State, Fact]:
        away = tuple(other for other in state.table.away if state.table.seats[other] != seat)
        return api.Step(replace(state, table=replace(state.table, away=away)))

    def finish(self, state: State, ending: api.Ending) -> api.Step[State, Fact]:
        table = replace(state.table, ending=ending, choice=None, offers=())
        return api.Step(replace(state, table=table, stack=[], script=None))

    def override(self, state: State, edits: Sequence[str], dice: Dice) -> api.Step[State, Fact]:
        game = self._runner(state, dice)
        undo.forget(game)
        editing.edit(game, edits)
        return game.finish()

    def edits(self, view: View) -> Sequence[api.Edit]:
        editors = self.rules(view.table).editors.values()
        return [edit for editor in editors for edit in editor.offer(view)]

    def changes(self, then: View, now: View) -> Sequence[str]:
        return list(changes(self.rules(now.table), self.position(then), self.position(now)))

    def view(self, state: State, viewer: str) -> View:
        table, rules = state.table, self.rules(state.table)
        if viewer == api.GM:
            return View(
                table,
                hand=Hand(rules.no_cards),
                hands=tuple(state.hands),
                all_orders=tuple(state.orders),
                deck=state.deck,
                decks=state.decks,
                hidden=state.hidden,
            )
        hands = tuple(state.hands) if table.ending or rules.open_hands else ()
        hidden = state.hidden if table.ending else {}
        if viewer not in table.seats:
            return View(table, hand=Hand(rules.no_cards), hands=hands, hidden=hidden)
        seat = table.seats.index(viewer)
        script = state.script.lines if state.script and seat == table.on_turn else ()
        hand, orders = state.hands[seat], state.orders[seat]
        return View(table, seat, hand, orders, script, hands, hidden=hidden)

    def check(self, view: View, lines: Sequence[str]) -> api.Receipt[str]:
        return validation.check(self.rules(view.table), view, lines, self.judged_by)

    def check_prose(self, view: View, lines: Sequence[str]) -> api.Receipt[str]:
        return prose.check(self.rules(view.table), view, lines)

    def legal(self, view: View) -> Sequence[str]:
        """List the legal orders, but for those of free form, such as offers and plans."""
        rules, answers = self.rules(view.table), list[str]()
        if choice := rules.owes(view):
            lines = rules.questions[choice.kind].candidates(view, choice)
            answers = [line for line in lines if rules.allows(view, line)]
        return [*answers, *rules.legal(view, rules.verbs.values())]

    def bot(self, view: View, dice: Dice) -> Sequence[str]:
        edition = self.edition(view.table)
        bot = edition.bot(edition.rules, view, dice)
        return bot.with_deals(bot.script())

    def report(self, view: View, facts: Sequence[Fact]) -> api.Report:
        rules, _, reporter, _ = self.edition(view.table)
        return reporter(rules, view, facts).report()

    def position(self, view: View) -> dict[str, Any]:
        return positions.position(self.rules(view.table), view)

    def read_position(self, text: str) -> Mapping[str, Any]:
        return position_text.read(self.all_rules(), text)

    def respell_position(self, position: Mapping[str, Any]) -> Mapping[str, Any]:
        respelled: Mapping[str, Any] = starting.respelled(dict(position), self.seats)
        return respelled

    def scene(self, view: View) -> scene.Scene:
        return scene.scene(self.rules(view.table), view)

    def _gestures(self, view: View) -> Gestures:
        return self.edition(view.table).gestures(self.rules(view.table), view)

    def gesture(self, view: View, order: str) -> api.Gesture:
        return self._gestures(view).gesture(self.rules(view.table).read(view.table, order))

    def describe(self, view: View, order: str) -> str:
        gestures = self._gestures(view)
        return sentences.describe(gestures, gestures.rules.read(view.table, order))

    def turn_begun(self, view: View, fact: Fact) -> tuple[str, str] | None:
        if not isinstance(fact, facts.TurnBegan):
            return None
        return f"T{fact.turn}", f"{view.table.seats[fact.seat]}'s turn {fact.turn}"

    def forms(self, view: View) -> Sequence[api.Form]:
        playing = view.seat in view.table.order_from(0) and not view.table.ending
        return list(self._gestures(view).forms()) if playing else ()

    def glance(self, view: View) -> api.Glance:
        rules, _, reporter, _ = self.edition(view.table)
        return glance(reporter(rules, view, ()))

    def withdrawal(self, view: View, order: str) -> Sequence[str]:
        """Return the lines that undo an order. Offers go all together, so it must be alone."""
        rules, table = self.rules(view.table), view.table
        verb = rules.read(table, order).verb
        if isinstance(verb, Standing):
            line = f"{verb.name} default"
            return [line] if rules.allows(view, line) else ()
        alone = sum(offer.seat == view.seat for offer in table.offers) == 1
        return ["withdraw"] if verb.name == "offer" and alone else ()

    def ending(self, view: View) -> api.Ending | None:
        return view.table.ending

    def is_order(self, line: str) -> bool:
        return any(rules.parser(COLOURS).looks_like_order(line) for rules in self.all_rules())

    def owns(self, line: str) -> bool:
        for rules in self.all_rules():
            try:
                rules.parser(COLOURS).read(line)
            except Refused as refusal:
                if refusal.kind != "not allowed":  # as an order that a variant bars is
                    continue
            return True
        return False

    def final(self, view: View, order: str) -> str:
        resigns = order.removeprefix("try ") == "resign"
        return "It ends your part for good, and nobody can take your place." if resigns else ""

    def timeless(self, order: str) -> bool:
        line = f"{order.removeprefix('try ')} "
        verbs = (verb for rules in self.all_rules() for verb in rules.verbs.values())
        named = (verb for verb in verbs if line.startswith(f"{verb.name} "))
        verb = max(named, key=lambda verb: len(verb.name))
        if verb.name in ("no", "counter", *follow_ups.NAMES):
            return False
        return verb.name == "trade" or verb.timing is Timing.ANY_TIME

    def answers_invitation(self, order: str) -> bool:
        return order.removeprefix("try ").split()[0] in ("yes", "no")

    def unordered(self, view: View) -> Sequence[str]:
        choice = view.table.choice
        if choice and view.seat in choice.pending:
            return [self.rules(view.table).questions[choice.kind].title]
        return ()

    def seating(self, taken: Sequence[str]) -> Sequence[str]:
        return [seat for seat in self.seats if seat in taken]

    def in_play(self, view: View) -> Sequence[str]:
        return [view.table.seats[seat] for seat in view.table.order_from(0)]

    def turns_played(self, view: View) -> int:
        return view.table.turn

    def standings(self, view: View) -> api.Standings | None:
        table, rules = view.table, self.rules(view.table)
        hands = dict(enumerate(view.hands)) or {view.seat: view.hand}
        hidden = "point" in rules.deck(table.board.large)
        scores = (
            api.Score(
                name,
                rules.points(table, seat, hands.get(seat)),
                hidden and seat not in hands and table.face_down[seat] > 0,
            )
            for seat, name in enumerate(table.seats)
        )
        period = "Set-up" if table.stage == SETUP else f"Round {table.round}"
        return api.Standings("Points", period, tuple(scores))

    def settled(self, then: State, state: State) -> bool:
        return True

    def imagine(self, view: View, options: Mapping[str, api.Setting], dice: Dice) -> State:
        """Make a state from a view, dealing hidden hands from the cards that could be in them."""
        if view.table.choice and view.table.stage != SETUP:
            raise api.SetupError("a choice is open, and there is no sandbox until it is settled")
        return self.start(view.table.seats, options, dice, self.position(view)).state

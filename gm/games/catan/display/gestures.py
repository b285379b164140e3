"""Maps orders to taps on the site. A variant subclasses `Gestures`, and adds to its tables.

A listed order needs no more than a `TapPath`: its taps are read off its canonical spelling. A verb
with none is offered under its own name. Lists and amounts are `Form`s, made in `forms`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from gm.games.api import Blank, Entry, Form, Gesture, Role, Tap
from gm.games.catan.actions.opening import Placing, spelt
from gm.games.catan.actions.turn import LONGEST_PLAN
from gm.games.catan.display.offer_forms import OfferForms
from gm.games.catan.engine.base_classes import Order, Standing, Verb
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.board import CITY, ROAD, SETTLEMENT
from gm.games.catan.model.state import NOBODY, SETUP, View
from gm.games.catan.model.words import plural

CARD, ALWAYS = "Play a card", "Standing orders"
GROUPS = {CARD: "Which card?", ALWAYS: "These answer for you. Which one?"}
LINKS = ("for", "to", "at", "with", "more")
OFFER_ANSWERS = ("yes", "no", "counter")
LONGEST_LIST = 12

_PLACE = re.compile(r"\d+-\d+|\d+|[A-Z]{1,2}\d*")


class TapPath(NamedTuple):
    """The labels and questions that lead through one verb's taps."""

    label: str
    asks: tuple[str, ...] = ()  # the question before each further tap
    group: str = ""
    usual: bool = False  # its places can be tapped on the map at once
    last: str = "Nothing more"  # the tap that ends it, where a longer order begins alike
    settings: Mapping[str, str] = {}  # of a standing order, in plain words

    def first_tap(self, role: Role = "") -> Tap:
        return Tap(self.label, role=role, asks=self.asks[0] if self.asks else "")


def standing(label: str, asks: str, **settings: str) -> TapPath:
    """Make the taps of a standing order. An underscore in a setting stands for a space."""
    named = {setting.replace("_", " "): words for setting, words in settings.items()}
    return TapPath(
        label, (asks,), ALWAYS, settings={"ask": "Ask me", "default": "Clear it"} | named
    )


def spot(name: object, asks: str = "") -> Tap:
    return Tap(str(name), str(name), asks=asks)


def spots(names: Iterable[object], most: int = 1) -> tuple[Entry, ...]:
    return tuple(Entry(str(name), (spot(name),), most) for name in names)


def buttons(words: Iterable[str]) -> tuple[Entry, ...]:
    return tuple(Entry(word, (Tap(word),)) for word in words)


class Gestures:
    """Makes one viewer's taps and forms."""

    registries: tuple[str, ...] = ("tap_paths", "sentences", "by_form")  # merged with expansions
    tap_paths: ClassVar[Mapping[str, TapPath]] = {
        "road": TapPath("Road", ("Tap where the road goes.",), usual=True),
        "settle": TapPath("Settlement", ("Tap where the settlement goes.",), usual=True),
        "city": TapPath("City", ("Tap the settlement to enlarge.",), usual=True),
        "buy": TapPath("Buy a card"),
        "bank": TapPath("Bank", ("What do you give the bank?", "For what?")),
        "offer": TapPath("Make an offer"),
        "counter": TapPath("Counter"),
        "if accepted": standing("If accepted", "What was to follow a deal:"),
        "otherwise": standing("Otherwise", "What was to follow a no:"),
        "trade": TapPath("Take an offer", ("Which offer?",)),
        "yes": TapPath("Accept the offer"),
        "no": TapPath("Decline the offer"),
        "withdraw": TapPath("Withdraw my offers"),
        "robber": TapPath("Move the robber", ("Tap his new hex.", "Rob whom?"), usual=True),
        "discard": TapPath("Discard"),
        "play knight": TapPath("Knight", ("Tap the robber's new hex.", "Rob whom?"), CARD),
        "play roads": TapPath("Roads", ("Tap the first road.", "Tap the second road."), CARD),
        "play plenty": TapPath("Plenty", group=CARD),
        "play monopoly": TapPath("Monopoly", ("Of which resource?",), CARD),
        "prefer": TapPath("Place", ("Tap your settlement's corner.", "Tap its road."), usual=True),
        "plan": TapPath("Plan", ("A plan is built for you at the deadline.",), ALWAYS),
        "roll": TapPath("Roll the dice"),
        "end": TapPath("End turn"),
        "always discard": standing("Discards", "On a 7, which of your cards go?"),
        "always robber": standing("Robber", "Where does he go when you do not say?"),
        "always preroll": standing(
            "Before the roll",
            "Before your dice are rolled:",
            roll="Just roll",
            knight="Play a knight if it helps",
        ),
        "always end": standing(
            "Ending by mail",
            "Your turn ends:",
            manual='Only on "end"',
            auto="With a mail's last build",
        ),
        "always pass": standing(
            "Passing", "When you can do nothing:", on="Pass for me", off="Wait for me"
        ),
        "always trade": standing("Offers", "When an offer is put to you:", no="Always decline"),
        "always news": standing(
            "News", "Mail you as a turn begins?", on="Every turn", off="Only my own"
        ),
    }
    # How a variant's orders are put to a player, in the form of `sentences.SENTENCES`.
    sentences: ClassVar[Mapping[str, str]] = {}
    # The verbs whose listed orders are given by one of `forms`.
    by_form: ClassVar[frozenset[str]] = frozenset(("discard", "play plenty"))

    def __init__(self, rules: Rules, view: View) -> None:
        self.rules, self.view, self.table, self.seat = rules, view, view.table, view.seat
        self.names = rules.names(view.table)

    # Listed orders

    def gesture(self, order: Order) -> Gesture:
        taps = () if order.verb.name in self.by_form else tuple(self.taps(order))
        return Gesture(taps=taps, joins="replaces", caution=self.caution(order))

    def caution(self, order: Order) -> str:
        return "Leave the game for good" if order.verb.name == "resign" else ""

    def sentence(self, order: Order) -> str:
        """Word an order whose meaning depends on the table; "" leaves it to `sentences`."""
        return ""

    def tap_path(self, verb: Verb) -> TapPath:
        if verb.name in self.tap_paths:
            return self.tap_paths[verb.name]
        first, _, rest = verb.name.partition(" ")
        if first == "always":
            return standing(rest.capitalize(), f"{verb.name.capitalize()}:")
        if first == "play":
            return TapPath(rest.capitalize(), group=CARD)
        return TapPath(verb.name.capitalize())

    def opening(self, name: str) -> tuple[Tap, ...]:
        """Return the taps that lead to a verb."""
        path = self.tap_path(self.rules.verbs[name])
        role: Role = "main" if name in ("end", "roll") else "usual" if path.usual else ""
        # What the game waits for must not hide among the buttons that scroll on a phone.
        if not role and name in (*OFFER_ANSWERS, *self.asked):
            role = "urgent"
        own = path.first_tap(role)
        return (self._group(path.group), own) if path.group else (own,)

    def taps(self, order: Order) -> Iterator[Tap]:
        verb, path = order.verb, self.tap_path(order.verb)
        rest = order.text.removeprefix(verb.name).strip()
        if verb.name == "wait":
            yield from (self._group(ALWAYS), Tap("Keep the turn open"))
            return
        if verb.name == "prefer" and not order.args:
            yield from (self._group(ALWAYS), Tap("Clear my list of places"))
            return
        yield from self.opening(verb.name)
        if verb.name == "trade":
            give, take = map(self.names.cards, order.args[:2])
            whose = "" if order.args[2] == NOBODY else f"{self.table.seats[order.args[2]]}'s "
            yield Tap(f"My {give} for {whose}{take}")
        elif verb.name == "prefer":
            yield from self.placing(order.args[0])
        elif isinstance(verb, Standing):
            yield Tap(path.settings.get(rest, rest.capitalize() or "Clear it"))
        else:
            asks = iter(path.asks[1:])
            yield from (self.step(verb, words, next(asks, "")) for words in self.steps(rest))
            if "[" in verb.takes:
                yield Tap(path.last, role="detail")

    def _group(self, name: str) -> Tap:
        return Tap(name, role="minor" if name == ALWAYS else "", asks=GROUPS.get(name, ""))

    def steps(self, rest: str) -> list[str]:
        """Split an order's arguments into one step for each tap. A run of cards is one."""
        pile = rf"\d+ (?:{'|'.join(self.names.goods)})\b"
        return [word for word in re.findall(rf"{pile}(?: {pile})*|\S+", rest) if word not in LINKS]

    def step(self, verb: Verb, words: str, asks: str) -> Tap:
        if _PLACE.fullmatch(words) and verb.takes != "N":
            return spot(words, asks)
        if words in self.table.seats:
            return Tap(words, role="detail", asks=asks)
        return Tap(words, asks=asks)

    def placing(self, entry: Sequence[int]) -> tuple[Tap, ...]:
        """Return the taps for a settlement and its road or, in a longer entry, the other end."""
        edge = self.names.edge(self.names.frame.between[entry[0], entry[1]])
        far = entry[-1] if entry[2:] else edge
        return spot(entry[0], self.tap_paths["prefer"].asks[1]), spot(far)

    # Lists and amounts

    @cached_property
    def asked(self) -> tuple[str, ...]:
        """The verbs that answer the viewer's open choice."""
        choice = self.rules.owes(self.view)
        return self.rules.questions[choice.kind].verbs if choice else ()

    def can(self, name: str) -> bool:
        """Return whether some order with this verb is legal now."""
        verb = self.rules.verbs.get(name)
        return verb is not None and any(self.rules.legal(self.view, [verb]))

    def form(self, name: str, *blanks: Blank, via: str = "") -> Form:
        taps = self.opening(name)
        return Form((*taps, Tap(via)) if via else taps, name, blanks)

    def cards(
        self, asks: str, stock: Sequence[int], least: int, most: int, lead: str = ""
    ) -> Blank:
        """Make a blank for choosing `least` to `most` from a stock of resources and wares."""
        piles = zip(self.names.goods, stock, strict=False)
        entries = tuple(Entry(name, (Tap(name),), count) for name, count in piles if count > 0)
        return Blank(asks, entries, least, most, lead)

    def ranking(self, name: str, asks: str, entries: Sequence[Entry]) -> Iterator[Form]:
        """Yield the form for a standing order that lists things, best first."""
        if name in self.rules.verbs and entries:
            blank = Blank(asks, tuple(entries), 1, min(len(entries), LONGEST_LIST))
            yield self.form(name, blank, via="Make a list")

    def forms(self) -> Iterator[Form]:
        table, hand = self.table, self.view.hand.cards
        if "discard" in self.asked:
            due = sum(hand) // 2
            cards = self.cards(f"Discard {plural(due, 'card')}.", hand, due, due)
            yield self.form("discard", cards)
        if self.can("play plenty"):
            yield self.form("play plenty", self.cards("Take two cards.", table.bank, 1, 2))
        if table.stage == SETUP:
            yield from self.preferences()
        elif "offer" in self.rules.verbs:
            yield from OfferForms(self).forms()
        resources = buttons(self.rules.resources)
        yield from self.ranking("always discard", "All of which goes first?", resources)
        hexes = spots(map(self.names.hex, table.board.land))
        yield from self.ranking("always robber", "Tap hexes, best first.", hexes)
        items = Blank("What is to be built, in order?", tuple(self.plannable()), 1, LONGEST_PLAN)
        yield self.form("plan", items, via="Make a plan")

    def preferences(self) -> Iterator[Form]:
        placing = self.rules.questions["place"]
        if isinstance(placing, Placing) and len(self.table.pieces.homes(self.seat)) < 2:
            entries = tuple(Entry(spelt(e), self.placing(e)) for e in placing.entries(self.view))
            blank = Blank("Tap places, best first. The first free one is used.", entries, 1, 30)
            yield Form((Tap("List places ahead"),), "prefer", (blank,))

    def plannable(self) -> Iterator[Entry]:
        """Yield the items that a plan may hold, even those that no road reaches yet."""
        rules, table, seat, board = self.rules, self.table, self.seat, self.table.board
        edges = (e for e in sorted(board.land_edges) if not rules.edge_fault(table, seat, e))
        places: dict[str, Iterable[object]] = {
            ROAD: map(self.names.edge, edges),
            "settle": (at for at in sorted(board.land_corners) if not rules.site_fault(table, at)),
            CITY: table.pieces.of(SETTLEMENT)[seat],
        }
        for name, verb in rules.verbs.items():
            if verb.plannable:
                first = self.tap_path(verb).first_tap()
                for rest in map(str, places.get(name, self.planned(verb))):
                    steps = [self.step(verb, words, "") for words in self.steps(rest)]
                    most = 1 if any(step.space for step in steps) else LONGEST_PLAN
                    yield Entry(f"{name} {rest}".strip(), (first, *steps), most)

    def planned(self, verb: Verb) -> Iterable[str]:
        """Return what could follow a variant's verb in a plan."""
        return verb.candidates(self.view)

"""The site's taps for a zombie's place, and for a payment in cards and pieces."""

from collections.abc import Iterable, Iterator

from gm.games.api import Blank, Entry, Form, Tap
from gm.games.catan.display.gestures import CARD, Gestures, TapPath, buttons, spot, standing
from gm.games.catan.engine.base_classes import Order, Verb
from gm.games.catan.model.board import CITY, ROAD, SETTLEMENT
from gm.games.catan.zombies.payment import KINDS, WORTH, Debtor

MORE_THAN_ANYONE_HAS = 999


class ZombieGestures(Gestures):
    tap_paths = {
        **Gestures.tap_paths,
        "zombie": TapPath("Place the zombie", ("Tap the zombie's hex.",), usual=True),
        "pay": TapPath("Pay", ("How do you pay?",)),
        "buy": TapPath("Buy a card", ("With which two?", "And which other?")),
        "play knight": TapPath("Knight", ("Tap the hex to clear.",), CARD),
        "always zombie": standing("Zombies", "The zombie of your roll:", auto="Place it for me"),
        "always pay": standing(
            "Payments",
            "When the zombies attack you:",
            **{kind: f"{kind.capitalize()} first" for kind in KINDS},
        ),
    }
    sentences = {
        "pay": "Pay the zombies {}",
        "zombie": "Put the zombie on {}",
    }
    by_form = Gestures.by_form | {"pay"}

    def caution(self, order: Order) -> str:
        if order.verb.name == "pay":
            harm = Debtor(self.rules, self.view, 0).buildings_lost(order.args[0])
            return harm and f"Pay {order.args[0].spelt(self.names)}. That {harm}"
        return super().caution(order)

    def planned(self, verb: Verb) -> Iterable[str]:
        return ("",) if verb.name == "buy" else super().planned(verb)

    def forms(self) -> Iterator[Form]:
        if "pay" in self.asked and (choice := self.table.choice):
            if usual := self.rules.questions[choice.kind].default(self.view, choice):
                yield Form((*self.opening("pay"), Tap(usual.removeprefix("pay "))), usual, ())
            asks = "Tap cards and pieces. A road pays 2, a settlement 4 and a city 5."
            items = Blank(asks, tuple(self.items()), choice.args[self.seat], MORE_THAN_ANYONE_HAS)
            yield self.form("pay", items, via="Choose")
        yield from super().forms()
        yield from self.ranking("always pay", "What goes first?", buttons(KINDS))

    def items(self) -> Iterator[Entry]:
        pieces, seat = self.table.pieces, self.seat
        yield from self.cards("", self.view.hand.cards, 0, 0).entries
        for piece in (ROAD, SETTLEMENT):
            for name in (self.names.place(piece, place) for place in pieces.of(piece)[seat]):
                yield Entry(f"{piece} {name}", (spot(name),), worth=WORTH[piece])
        whole = WORTH[CITY] + WORTH[SETTLEMENT]
        for at in pieces.cities[seat]:
            city = spot(at, "How much of the city goes?")
            less, gone = Tap(f"Reduce it, for {WORTH[CITY]}"), Tap(f"All of it, for {whole}")
            yield Entry(f"{CITY} {at}", (city, less), worth=WORTH[CITY])
            yield Entry(f"{CITY} {at} {SETTLEMENT} {at}", (city, gone), worth=whole)

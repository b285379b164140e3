"""Facts: what happened in a game, each able to put itself into words. A variant adds its own."""

from collections.abc import Callable
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import asdict

from gm.games.catan.model.board import CITY
from gm.games.catan.model.cards import Cards
from gm.games.catan.model.state import NOBODY, NOWHERE, Offer, Side
from gm.games.catan.model.words import Names, listed

BUILT = "built"  # the cause of a piece that its owner puts down


class Fact(Struct, frozen=True, tag=True):
    """One thing that happened. A subclass sets its own `tag`, which is stored and never changes."""

    wording: ClassVar[str]  # for one that needs no `tell` of its own, such as "{seat} won."

    def tell(self, names: Names) -> str:
        """Fill in `wording`, with seats, places and cards called by their names."""
        spellings: dict[str, Callable[[Any], str]] = {
            **dict.fromkeys(("seat", "victim", "giver", "receiver", "by"), names.seats.__getitem__),
            "hex": names.hex,
            "hexes": lambda hexes: listed(map(names.hex, hexes)),
            "edge": names.edge,
            "cards": names.cards,
            "resource": names.goods.__getitem__,
        }
        fields = {name: spellings.get(name, str)(value) for name, value in asdict(self).items()}
        return self.wording.format_map(fields)


def _because(cause: str) -> str:
    return f" ({cause})" if cause and cause != BUILT else ""


def side_words(side: Side, spell: Callable[[Cards], str]) -> str:
    return f"any {side.any}" if side.any else " or ".join(map(spell, side.options))


def offer_words(names: Names, offer: Offer) -> str:
    to = f" {listed(names.seats[seat] for seat in offer.named)}".rstrip()
    terms = " for ".join(side_words(side, names.cards) for side in offer.terms())
    return f"{names.seats[offer.seat]} offers{to} {terms}"


class TurnBegan(Fact, frozen=True, tag="TurnBegan"):
    seat: int
    turn: int
    wording = "Turn {turn}, {seat}"


class Rolled(Fact, frozen=True, tag="Rolled"):
    seat: int
    dice: tuple[int, int]

    def tell(self, names: Names) -> str:
        return f"{names.seats[self.seat]} rolled {sum(self.dice)}."


class Got(Fact, frozen=True, tag="Got"):
    seat: int
    cards: Cards
    cause: str = ""

    def tell(self, names: Names) -> str:
        return f"{names.seats[self.seat]} got {names.cards(self.cards)}{_because(self.cause)}."


class RanShort(Fact, frozen=True, tag="RanShort"):
    resource: int
    wording = "The bank had too little {resource} to pay in full."


class Discarded(Fact, frozen=True, tag="Discarded"):
    seat: int
    cards: Cards
    wording = "{seat} discarded {cards}."


class Placed(Fact, frozen=True, tag="Placed"):
    seat: int
    piece: str
    place: int
    cause: str = BUILT

    def tell(self, names: Names) -> str:
        where = f"{names.place(self.piece, self.place)}{_because(self.cause)}"
        return f"{names.seats[self.seat]} built a {self.piece} on {where}."


class Removed(Fact, frozen=True, tag="Removed"):
    seat: int
    piece: str
    place: int
    cause: str

    def tell(self, names: Names) -> str:
        where = f"{names.place(self.piece, self.place)}{_because(self.cause)}"
        return f"{names.seats[self.seat]} lost the {self.piece} on {where}."


class Reduced(Fact, frozen=True, tag="Reduced"):
    seat: int
    place: int
    cause: str

    def tell(self, names: Names) -> str:
        city = f"{names.seats[self.seat]}'s {CITY} on {self.place}"
        return f"{city} became a settlement{_because(self.cause)}."


class Moved(Fact, frozen=True, tag="Moved"):
    seat: int
    piece: str
    origin: int
    place: int
    cause: str

    def tell(self, names: Names) -> str:
        origin, place = (names.place(self.piece, at) for at in (self.origin, self.place))
        piece = f"{names.seats[self.seat]}'s {self.piece}"
        return f"{piece} moved from {origin} to {place}{_because(self.cause)}."


class Drew(Fact, frozen=True, tag="Drew"):
    seat: int
    card: str = ""  # for its owner alone

    def tell(self, names: Names) -> str:
        which = f": {self.card}" if self.card else ""
        return f"{names.seats[self.seat]} drew a development card{which}."


class Played(Fact, frozen=True, tag="Played"):
    seat: int
    card: str
    wording = "{seat} played a {card} card."


class RobberMoved(Fact, frozen=True, tag="RobberMoved"):
    seat: int
    hex: int

    def tell(self, names: Names) -> str:
        if self.hex == NOWHERE:
            return f"The {names.robber} left the board."
        return f"{names.seats[self.seat]} moved the {names.robber} to {names.hex(self.hex)}."


class Stole(Fact, frozen=True, tag="Stole"):
    seat: int
    victim: int
    resource: int | None = None  # for those two alone

    def tell(self, names: Names) -> str:
        what = "a card" if self.resource is None else f"1 {names.goods[self.resource]}"
        return f"{names.seats[self.seat]} stole {what} from {names.seats[self.victim]}."


class Handed(Fact, frozen=True, tag="Handed"):
    giver: int
    seat: int
    cards: Cards
    wording = "{seat} got {cards} from {giver}."


class Traded(Fact, frozen=True, tag="Traded"):
    seat: int
    partner: int  # NOBODY for the bank
    give: Cards
    take: Cards

    def tell(self, names: Names) -> str:
        partner = "the bank" if self.partner == NOBODY else names.seats[self.partner]
        terms = f"{names.cards(self.give)} for {names.cards(self.take)}"
        return f"{names.seats[self.seat]} gave {partner} {terms}."


class Offered(Fact, frozen=True, tag="Offered"):
    offer: Offer

    def tell(self, names: Names) -> str:
        return f"{offer_words(names, self.offer)}."


class OfferSent(Fact, frozen=True, tag="Haggled"):
    seat: int
    wording = "{seat} waited for your answer to an offer."


class Declined(Fact, frozen=True, tag="Declined"):
    wording = "Everyone declined your offer."


class SaidNo(Fact, frozen=True, tag="SaidNo"):
    seat: int
    wording = "{seat} said no to your offer."


class TradedForYou(Fact, frozen=True, tag="TradedForYou"):
    wording = 'That deal was made for you, by your "always trade".'


class OfferClosed(Fact, frozen=True, tag="OfferClosed"):
    why: str
    wording = "Your offer closed, since {why}."


class Withdrew(Fact, frozen=True, tag="Withdrew"):
    seat: int
    wording = "{seat} withdrew all offers."


class Awarded(Fact, frozen=True, tag="Awarded"):
    award: str
    seat: int

    def tell(self, names: Names) -> str:
        holder = "Nobody" if self.seat == NOBODY else names.seats[self.seat]
        return f"{holder} now holds {self.award}."


class Left(Fact, frozen=True, tag="Left"):
    seat: int
    cause: str

    def tell(self, names: Names) -> str:
        return f"{names.seats[self.seat]} left the game{_because(self.cause)}."


class Undid(Fact, frozen=True, tag="Undid"):
    seat: int
    lines: tuple[str, ...]

    def tell(self, names: Names) -> str:
        quoted = listed(f'"{line}"' for line in self.lines)
        return f"{names.seats[self.seat]} took back {quoted}."


class NotDone(Fact, frozen=True, tag="NotDone"):
    """Lines that were refused or dropped when their writer was not there to get a receipt."""

    lines: tuple[str, ...]
    why: str

    def tell(self, names: Names) -> str:
        return f"Not done: {listed(self.lines)} ({self.why})."


class Overdue(Fact, frozen=True, tag="Overdue"):
    wording = "You had not answered in time, so your standing orders and defaults were used."

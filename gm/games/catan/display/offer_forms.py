"""The site's forms for offers, for what follows them, and for a standing answer to them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gm.games.api import Blank, Entry, Form, Tap
from gm.games.catan.actions import follow_ups
from gm.games.catan.actions.terms import MOST_ALTERNATIVES, MOST_OF_ANY
from gm.games.catan.actions.trading import goods_of
from gm.games.catan.engine import haggles

if TYPE_CHECKING:
    from gm.games.catan.display.gestures import Gestures

MOST_WANTED = 9
MOST_TO_FOLLOW = 12
CHOICE = Tap("Offer a choice", role="minor", asks="Whoever takes it will choose:")
AFTER = Tap("After my offer", asks="Your turn can go on without you:")


def _button(label: str, words: str) -> Entry:
    return Entry(words, (Tap(label),))


class OfferForms:
    def __init__(self, gestures: "Gestures") -> None:
        self.gestures, self.rules, self.view = gestures, gestures.rules, gestures.view
        self.table, self.seat = gestures.table, gestures.seat
        self.goods = goods_of(self.rules, self.view)
        self.wanted = [MOST_WANTED] * len(self.goods)

    def forms(self) -> Iterator[Form]:
        table = self.table
        if self.seat == table.on_turn and any(offer.seat == self.seat for offer in table.offers):
            yield from self.follow_ups()
        if any(self.goods):
            yield from self.offers()
        kinds = tuple(_button(name, name) for name in self.rules.resources)
        gives = Blank("Which kinds may go, card for card?", kinds, 1, len(kinds) - 1)
        takes = Blank("For which kinds?", kinds, 1, len(kinds) - 1, "for")
        yield self.gestures.form("always trade", gives, takes, via="Name my terms")

    def offers(self) -> Iterator[Form]:
        gestures, goods = self.gestures, self.goods
        give = gestures.cards("What do you give?", goods, 1, sum(goods))
        want = gestures.cards("What do you want?", self.wanted, 1, MOST_WANTED, "for")
        whom = self.addressees(self.table.rivals(self.seat), to_anyone=True)
        yield gestures.form("offer", give, want, *whom)
        if makers := sorted({offer.seat for offer in haggles.awaiting(self.table, self.seat)}):
            yield gestures.form("counter", give, want, *self.addressees(makers, to_anyone=False))
        choices = {
            "I want this or that": (give, *self.alternatives("want", self.wanted, "for")),
            "I want any cards": (give, self.any_cards("want", MOST_OF_ANY, "for")),
        }
        if sum(map(bool, goods)) > 1:
            choices["I give this or that"] = (*self.alternatives("give", goods), want)
        if held := sum(self.view.hand.cards):
            choices["I give any cards"] = (self.any_cards("give", held), want)
        for label, blanks in choices.items():
            yield Form((CHOICE, Tap(label)), "offer", (*blanks, *whom))

    def addressees(self, seats: Sequence[int], to_anyone: bool) -> tuple[Blank, ...]:
        if len(seats) < 2:
            return ()
        names = (self.table.seats[seat] for seat in seats)
        entries = tuple(_button(name, f"to {name}") for name in names)
        if not to_anyone:
            return (Blank("To whom?", entries),)
        return (Blank("To whom?", (_button("Anyone", ""), *entries), 1, len(seats) - 1),)

    def alternatives(self, deed: str, stock: Sequence[int], lead: str = "") -> tuple[Blank, Blank]:
        held = list(zip(self.gestures.names.goods, stock, strict=True))
        piles = [f"{count} {name}" for count in (1, 2) for name, most in held if count <= most]
        first = tuple(_button(pile, pile) for pile in piles)
        others = tuple(_button(pile, f"or {pile}") for pile in piles)
        return (
            Blank(f"What is one thing that you {deed}?", first, lead=lead),
            Blank("And the alternatives?", others, 1, MOST_ALTERNATIVES - 1),
        )

    def any_cards(self, deed: str, most: int, lead: str = "") -> Blank:
        counts = range(1, min(most, MOST_OF_ANY) + 1)
        entries = tuple(_button(f"Any {count}", f"any {count}") for count in counts)
        return Blank(f"How many do you {deed}?", entries, lead=lead)

    def follow_ups(self) -> Iterator[Form]:
        # A card comes last, since "buy" before "city 21" has two meanings.
        builds = (entry for entry in self.gestures.plannable() if entry.words.split()[0] != "buy")
        steps = Blank("What is built, in order?", (*builds, *self.bank_trades()), 0, MOST_TO_FOLLOW)
        ends = [_button("End my turn", "end")]
        if self.table.deck_size:
            ends.append(_button("Buy a card, and end", "buy end"))
        then = Blank("And then?", (*ends, _button("Keep my turn", "wait")))
        yield Form((AFTER, Tap("If it is accepted")), follow_ups.IfAccepted.name, (steps, then))
        times = (
            _button("Until all say no", ""),
            _button("4 hours", "in 4 hours"),
            _button("Until tonight", "by tonight"),
            _button("Until tomorrow night", "by tomorrow"),
        )
        blanks = Blank("How long do you wait?", times), steps, Blank("And then?", tuple(ends))
        yield Form((AFTER, Tap("If it is not")), follow_ups.Otherwise.name, blanks)

    def bank_trades(self) -> Iterator[Entry]:
        bank = self.rules.verbs.get("bank")
        for terms in bank.candidates(self.view) if bank else ():
            give, take = terms.split(" for ")
            taps = Tap("Bank", asks="What do you give?"), Tap(give, asks="For what?"), Tap(take)
            yield Entry(f"bank {terms}", taps, MOST_TO_FOLLOW)

"""The zombies' part of a report."""

from collections.abc import Iterator
from itertools import islice

from gm.games.api import Line, Section
from gm.games.catan.cards import covers
from gm.games.catan.facts import Fact, Left
from gm.games.catan.report import Reporter
from gm.games.catan.state import SETUP, Choice
from gm.games.catan.words import listed, some
from gm.games.catan.zombies import facts, foresight, horde
from gm.games.catan.zombies.horde import FIRST_ATTACK, FULL, ZOMBIES
from gm.games.catan.zombies.orders import usual_price
from gm.games.catan.zombies.payment import Debtor

LAST_HEXES = 3
MOST_PAYMENTS = 4


class ZombieReporter(Reporter):
    endings = Reporter.endings | {
        "overrun": "The zombies have overrun the island. {winners} held out best, and won.",
    }

    def headlines(self) -> Iterator[Line]:
        yield from super().headlines()
        free = horde.free(self.table)
        if not self.table.ending and 0 < len(free) <= LAST_HEXES:
            hexes = listed(map(self.names.hex, free))
            yield Line(f"The game ends when the zombies reach {hexes}.")

    def hurts(self, fact: Fact) -> bool:
        if isinstance(fact, facts.PaidCards | Left):
            return fact.seat == self.seat
        return super().hurts(fact)

    def task(self) -> Iterator[str]:
        yield from super().task()
        choice = self.table.choice
        if choice and self.seat in set(choice.pending) - set(choice.asked):
            yield 'If you leave that line out, it is used as shown. To pass, reply "end".'

    def score(self) -> Iterator[Line]:
        yield from super().score()
        if harm := horde.bites(self.table, self.seat):
            when = f" from round {FIRST_ATTACK}" * (self.table.round < FIRST_ATTACK)
            sources = ", ".join(f"{n} from {self.names.hex(hex)}" for hex, n in harm.items())
            yield Line(f"Damage on a 7{when}: {sum(harm.values())}", sources)

    def advice(self) -> Iterator[Section]:
        choice = self.table.choice
        if not choice or self.table.stage == SETUP or self.seat not in choice.pending:
            yield from super().advice()
            return
        if choice.kind == "zombie":
            yield Section("Where the zombie can go", tuple(self.graves(choice)))
        elif choice.kind == "pay":
            yield Section("Some ways to pay", tuple(self.payments(choice)))
        view = foresight.settled(self.rules, self.view)
        if view.table.pieces.homes(self.seat):
            yield from type(self)(self.rules, view, ()).advice()

    def graves(self, choice: Choice) -> Iterator[Line]:
        table, before = self.table, horde.damage(self.table)
        for hex in horde.choices(table, *choice.args):
            after, gainers = horde.with_zombie(table, hex), horde.gainers(table, hex)
            notes = [f"makes {ZOMBIES.of(after)[hex]} there"]
            if gainers != (hex,):
                notes = [f"spreads to {listed(map(self.names.hex, gainers))}"]
            harm = zip(table.seats, before, horde.damage(after), strict=True)
            more = [f"{seat} +{now - was}" for seat, was, now in harm if now > was]
            if not horde.free(after):
                notes.append("overruns the island, and ends the game")
            elif more:
                notes.append(f"damage on a 7: {', '.join(more)}")
            yield Line(f"zombie {self.names.hex(hex)}", "; ".join(notes))

    def payments(self, choice: Choice) -> Iterator[Line]:
        debtor = Debtor(self.rules, self.view, choice.args[self.seat])
        ways = dict.fromkeys((debtor.automatic(), *debtor.with_pieces()))
        for payment in islice(ways, MOST_PAYMENTS):
            notes = [f"{payment.worth - debtor.owed} too much"] * (payment.worth > debtor.owed)
            if not debtor.table_after(payment).pieces.homes(self.seat):
                notes = ["you are out of the game"]
            yield Line(debtor.line(payment), "".join(notes))
        yield Line("A card pays 1, a road 2, a settlement 4, and reducing a city 5.")

    def out_of_reach(self) -> Iterator[Line]:
        yield from super().out_of_reach()
        cards = self.view.hand.cards
        if not self.table.deck_size:
            yield Line("Card: the deck is empty")
        elif not covers(cards, usual_price(cards)):
            yield Line("Card: it takes two of wool, grain and ore")

    def details(self, seat: int) -> Iterator[str]:
        yield from super().details(seat)
        if harm := sum(horde.bites(self.table, seat).values()):
            yield f"{harm} damage on a 7"

    def board(self) -> Iterator[Section]:
        yield Section("The zombies", tuple(self.zombies()))
        yield from super().board()

    def marks(self) -> Iterator[Line]:
        return iter(())  # they have their own section

    def zombies(self) -> Iterator[Line]:
        zombies, hexes = ZOMBIES.of(self.table), horde.numbered(self.table)
        if not any(zombies):
            return
        for count in range(FULL, -1, -1):
            if alike := [self.names.hex(hex) for hex in hexes if zombies[hex] == count]:
                label = some(count, "zombie") if count else "Still free"
                yield Line(f"{label}: {' '.join(alike)}")

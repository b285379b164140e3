"""The facts that Thermonuclear Catan adds."""

from collections import Counter
from collections.abc import Iterable

from gm.games.catan.model.facts import Fact
from gm.games.catan.model.words import Names, listed, plural

HITS_UP_TO = 3  # on a strike's die


def salvo_words(names: Names, aims: Iterable[tuple[int, bool]]) -> str:
    """Word shots, each a hex and whether it is the thermonuclear card's."""
    return listed(
        f"{'the thermonuclear bomb' if thermo else plural(count, 'missile')} at {names.hex(hex)}"
        for (hex, thermo), count in Counter(aims).items()
    )


class Armed(Fact, frozen=True, tag="Armed"):
    seat: int
    wording = "{seat} bought a missile."


class Scrapped(Fact, frozen=True, tag="Scrapped"):
    seat: int
    count: int

    def tell(self, names: Names) -> str:
        return f"{names.seats[self.seat]} scrapped {plural(self.count, 'missile')} over the limit."


class Launched(Fact, frozen=True, tag="Launched"):
    seat: int
    hexes: tuple[int, ...]
    thermo: tuple[int, ...]  # where the thermonuclear card is aimed, if it is
    wave: int

    def tell(self, names: Names) -> str:
        aims = [(hex, False) for hex in self.hexes] + [(hex, True) for hex in self.thermo]
        how = "retaliated with" if self.wave else "launched"
        return f"{names.seats[self.seat]} {how} {salvo_words(names, aims)}."


class Struck(Fact, frozen=True, tag="Struck"):
    seat: int
    hex: int
    dice: tuple[tuple[int, int, int], ...]  # each corner, its owner and its die

    def tell(self, names: Names) -> str:
        fates = (
            f" {names.seats[owner]}'s {corner} {'was hit' if die <= HITS_UP_TO else 'stood'}"
            f" (die {die})."
            for corner, owner, die in self.dice
        )
        return f"{names.seats[self.seat]} struck {names.hex(self.hex)}.{''.join(fates)}"


class Splashed(Fact, frozen=True, tag="Splashed"):
    seat: int
    hex: int
    wording = "{seat}'s shot fell into the sea that covers {hex}."


class Cleaned(Fact, frozen=True, tag="Cleaned"):
    seat: int
    hex: int
    wording = "{seat} cleaned {hex}."


class SeaRose(Fact, frozen=True, tag="SeaRose"):
    hexes: tuple[int, ...]
    wording = "The sea rose over {hexes}. No harbour is left, and all land is clean."


class Wrath(Fact, frozen=True, tag="Wrath"):
    hex: int
    wording = "Nature's wrath destroyed every building and road on {hex}."


class Attempted(Fact, frozen=True, tag="Attempted"):
    seat: int
    victim: int
    kind: str
    place: int  # for a missile, the hex that it is to strike
    die: int
    success: bool

    def tell(self, names: Names) -> str:
        where = "" if self.kind == "missile" else f" on {names.place(self.kind, self.place)}"
        target = f"{names.seats[self.victim]}'s {self.kind}{where}"
        outcome = f"{'a success' if self.success else 'a failure'} (die {self.die})"
        return f"{names.seats[self.seat]}'s terrorist went for {target}: {outcome}."


class Declared(Fact, frozen=True, tag="Declared"):
    seat: int
    margin: int
    wording = "{seat} declared, and wins if still {margin} points ahead when next on turn."


class Armageddon(Fact, frozen=True, tag="Armageddon"):
    champions: tuple[int, ...] = ()

    def tell(self, names: Names) -> str:
        won = f"{listed(names.seats[seat] for seat in self.champions)} won the base game. "
        return f"{won}Armageddon begins." if self.champions else "Armageddon begins."

"""Takes nuclear orders (N52), from the sender's view alone (N47)."""

from collections.abc import Sequence

from gm.games.diplomacy.board import name_of
from gm.games.diplomacy.clerk import Clerk, Refused
from gm.games.diplomacy.grammar import Sketch
from gm.games.diplomacy.nuclear import advice
from gm.games.diplomacy.nuclear.grammar import NUMBERS
from gm.games.diplomacy.nuclear.orders import (
    Ballot,
    BuildWeapon,
    CallVote,
    Carry,
    Disarm,
    DisbandScud,
    FireScud,
    Intercept,
    Kind,
    Launch,
    Recall,
)
from gm.games.diplomacy.nuclear.state import NuclearView
from gm.games.diplomacy.orders import Adjustment, Move, Order
from gm.games.diplomacy.wording import count
from gm.games.diplomacy.words import PLACE

MOST_CARGO = 999


class NuclearClerk(Clerk[NuclearView]):
    def standing(self) -> tuple[Order, ...]:
        """With the year's ballot, which is kept apart from the phase's orders."""
        filed = super().standing()
        if self.view.ballot is None or any(isinstance(order, Ballot) for order in filed):
            return filed
        return (*filed, Ballot(self.view.ballot))

    def advice(self, accepted: Sequence[Order]) -> tuple[list[str], list[str]]:
        warnings, notes = super().advice(accepted)
        standing = self.standing()
        return (
            warnings + advice.warnings(self.view, standing),
            notes + advice.notes(self.view, standing, accepted),
        )

    def notes_on_winter(self, lines: Sequence[Adjustment]) -> list[str]:
        return advice.winter_notes(self.view, lines)

    def _in_stock(self, kind: Kind, space: str, taken: int, over: str = "") -> None:
        stock = self.view.stock(kind, space, over)
        where = f"from {name_of(space)} over {name_of(over)}" if over else f"in {name_of(space)}"
        if not stock:
            raise Refused(f"you have no working {kind} {where}")
        if taken >= stock:
            raise Refused(f"you have only {count(stock, kind)} {where}, and earlier lines use all")

    def _repeats(self, order: Order) -> int:
        return self.filing.written(order.slot).count(order)

    def move(self, sketch: Sketch) -> Order:
        order = super().move(sketch)
        if "cargo" not in sketch.parts or not isinstance(order, Move):
            return order
        cargo, number = {"N": 0, "K": 0}, 1
        for token in sketch.parts["cargo"]:
            if token.symbol == "#":
                number = NUMBERS.get(token.text) or int(token.text)
            elif token.symbol in cargo:
                cargo[token.symbol] = min(cargo[token.symbol] + number, MOST_CARGO)
                number = 1
        if not any(cargo.values()):
            return order
        return Carry(order.unit, order.to, order.via_convoy, cargo["N"], cargo["K"])

    def fire(self, sketch: Sketch) -> Order:
        self.during("M", "firing")
        kind = _kind(sketch)
        origin, target = self.space(sketch.parts["at"][0]), self.space(sketch.parts["to"][0])
        order = Launch(origin, target) if kind == "nuke" else FireScud(origin, target)
        self._in_stock(kind, origin, len(self.filing.written(order.slot)))
        if kind == "scud" and origin == target:
            raise Refused("a scud is fired at another space; it guards its own by standing there")
        return order

    def half_fire(self, sketch: Sketch) -> Order:
        if self.view.phase[-1] == "A":
            raise Refused("say Build, Disband or Disarm before it", kind="unreadable")
        kind = _kind(sketch)
        raise Refused(
            f"name both origin and target, as in: {kind.title()} ORIGIN fires at TARGET."
            " A weapon moves only when a unit carries it",
            kind="unreadable",
        )

    def recall(self, sketch: Sketch) -> Order:
        self.during("M", "a recall")
        order = Recall(self.space(sketch.parts["at"][0]), self._posting(sketch))
        if not self.view.stock("scud", order.base, order.target):
            posted = {Recall(w.space, w.over) for w in self.view.weapons if w.over}
            mine = [o for o in posted if self.view.stock("scud", o.base, o.target)]
            why = f"you have no scud from {name_of(order.base)} over {name_of(order.target)}"
            raise Refused(why, sorted(map(str, mine)))
        self._in_stock("scud", order.base, self._repeats(order), order.target)
        return order

    def _posting(self, sketch: Sketch) -> str:
        """A fired scud stays over its target even once that is destroyed (N8)."""
        token = sketch.parts["to"][0]
        return token.means[0] if token.means else self.space(token)

    def intercept(self, sketch: Sketch) -> Order:
        self.during("MI", "an Intercept list")
        if self.view.phase[-1] == "I" and not self.view.asked:
            raise Refused("your scuds have no choice to make this season")
        named = [token for token in sketch.parts.get("ranking", ()) if token.symbol == PLACE]
        spaces = [token.means[0] if token.means else self.space(token) for token in named]
        return Intercept(tuple(dict.fromkeys(spaces)))

    def build_weapon(self, sketch: Sketch) -> Order:
        self.during("A", "a build")
        return BuildWeapon(_kind(sketch), self.home_center(sketch.parts["at"][0]))

    def disband_weapon(self, sketch: Sketch) -> Order:
        self.during("A", "disbanding a weapon")
        space = self.space(sketch.parts["at"][0])
        if _kind(sketch) == "nuke":
            offers = [Disarm(space)] if self.view.stock("nuke", space) else []
            raise Refused("a nuke cannot be disbanded, only disarmed after a vote", offers)
        order = DisbandScud(space, self._posting(sketch) if "to" in sketch.parts else None)
        self._in_stock("scud", space, self._repeats(order), order.over or "")
        return order

    def disarm(self, sketch: Sketch) -> Order:
        self.during("A", "disarming")
        order = Disarm(self.space(sketch.parts["at"][0]))
        self._in_stock("nuke", order.space, self._repeats(order))
        return order

    def call_vote(self, sketch: Sketch) -> Order:
        return CallVote()

    def ballot(self, sketch: Sketch) -> Order:
        return Ballot(sketch.parts["answer"][0].symbol == "y")


def _kind(sketch: Sketch) -> Kind:
    return "nuke" if any(token.symbol == "N" for token in sketch.tokens) else "scud"

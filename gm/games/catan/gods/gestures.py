"""The site's taps for prayers and the powers that they grant."""

from collections import Counter
from collections.abc import Iterator

from gm.games.api import Blank, Entry, Form, Tap
from gm.games.catan.display.gestures import TapPath, standing
from gm.games.catan.display.gold import GoldGestures
from gm.games.catan.display.sentences import describe
from gm.games.catan.engine.base_classes import Order, Verb
from gm.games.catan.gods.rules import ENDS_PRAYING
from gm.games.catan.gods.state import banished
from gm.games.catan.gods.temples import open_prayers
from gm.games.catan.model.words import listed, plural

WHERE, WHOSE = "Tap where it goes.", "Whose temple?"
NOTHING_TO_MOVE = {"robber": "Rob", "play knight": "Knight"}


def power(label: str, *asks: str) -> TapPath:
    return TapPath(label, asks, usual=True)


class GodsGestures(GoldGestures):
    tap_paths = {
        **GoldGestures.tap_paths,
        "temple": TapPath("Temple", ("Tap the temple's hex.",)),
        "pray": TapPath("Pray", ("Tap the temple's hex.",), usual=True),
        "reveal": TapPath("Show a point card"),
        "decline": TapPath("Decline"),
        "move road": power("Move a road", "Tap the road.", WHERE),
        "bridge": power("Make a bridge", "Tap the road to move.", WHERE),
        "destroy road": power("Destroy a road", "Tap the road."),
        "raze": power("Raze", "Tap the settlement."),
        "move settlement": power("Move a settlement", "Tap the settlement.", WHERE),
        "move temple": TapPath("Move a temple", (WHOSE, "Tap the temple's hex.", WHERE)),
        "destroy temple": TapPath("Destroy a temple", (WHOSE, "Tap the temple's hex.")),
        "create": power("Create a hex", "Tap its place.", "Of which kind?"),
        "change": power("Change a hex", "Tap the hex.", "Into what?"),
        "volcano": power("Make a volcano", "Tap the hex."),
        "steal": TapPath("Steal"),
        "steal card": TapPath("Steal a development card", ("From whom?",)),
        "banish": TapPath("Remove the robber"),
        "restore": power("Restore the robber", "Tap his hex."),
        "harbour": TapPath("Trade 1:1", ("Which resource?",)),
        "always reveal": standing(
            "Point cards", "When you gain a point card:", on="Lay it face up", off="Hide it"
        ),
    }
    sentences = {
        **GoldGestures.sentences,
        "temple": "Build a temple on {}",
        "pray": "Pray at your temple on {}",
        "reveal": "Lay a point card face up",
        "move road": "Move the road from {}",
        "bridge": "Make a bridge by moving the road from {}",
        "destroy road": "Destroy the road on {}",
        "raze": "Raze the settlement on {}",
        "move settlement": "Move the settlement from {}",
        "move temple _ _ _": "Move {0}'s temple from {1} to {2}",
        "destroy temple _ _": "Destroy {0}'s temple on {1}",
        "destroy temple _ _ _ _": "Destroy {0}'s temple on {1}, and {2}'s on {3}",
        "create _ _": "Create a hex of {1} on {0}",
        "change _ _": "Change {0} into {1}",
        "volcano": "Turn {} into a volcano",
        "steal card": "Steal a face-down card from {}",
        "banish": "Remove the robber from the board",
        "restore": "Put the robber back, on {}",
        "harbour": "Trade {} with the bank at 1:1, for the rest of this turn",
    }
    by_form = GoldGestures.by_form | {"steal"}

    def caution(self, order: Order) -> str:
        name = order.verb.name
        if name in (*ENDS_PRAYING, "offer") and (hexes := open_prayers(self.view)):
            where = listed(map(self.names.hex, hexes), "or")
            when = "Once it is taken" if name == "offer" else "After that"
            return f"{describe(self, order)}. {when} you cannot pray on {where} in this turn"
        return super().caution(order)

    def sentence(self, order: Order) -> str:
        if order.verb.name != "steal":
            return super().sentence(order)
        victims = Counter(order.text.split()[1:]).items()
        thefts = (f"{plural(count, 'card')} from {victim}" for victim, count in victims)
        return f"Steal {listed(thefts)}"

    def forms(self) -> Iterator[Form]:
        table = self.table
        if "steal" in self.asked and table.choice:
            piles = {table.seats[seat]: table.held[seat] for seat in table.rivals(self.seat)}
            count = min(table.choice.args[0], sum(piles.values()))
            victims = tuple(Entry(name, (Tap(name),), held) for name, held in piles.items() if held)
            asks = f"Steal {plural(count, 'card')}. Tap a player for each."
            yield self.form("steal", Blank(asks, victims, count, count))
        yield from super().forms()

    def tap_path(self, verb: Verb) -> TapPath:
        path = super().tap_path(verb)
        if banished(self.table) and verb.name in NOTHING_TO_MOVE:
            return TapPath(NOTHING_TO_MOVE[verb.name], ("Rob whom?",), path.group)
        return path

"""The site's taps for ships and the pirate."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from gm.games.api import Entry, Form, Tap
from gm.games.catan.display.gestures import CARD, TapPath, spot, spots, standing
from gm.games.catan.display.gold import GoldGestures
from gm.games.catan.engine.base_classes import Order, Verb
from gm.games.catan.model.board import ROAD, WATER
from gm.games.catan.seafarers.actions.free_pieces import Placing, PlayRoads, entry_words
from gm.games.catan.seafarers.navigation import navigation
from gm.games.catan.seafarers.state import SHIP, hexes_with

WHICH = "A road or a ship?"


class SeaGestures(GoldGestures):
    tap_paths = {
        **GoldGestures.tap_paths,
        "ship": TapPath("Ship", ("Tap where the ship goes.",)),
        "sail": TapPath("Move a ship", ("Tap the ship.", "Tap where it goes.")),
        "pirate": TapPath("Move the pirate", ("Tap his new sea hex.", "Rob whom?"), usual=True),
        "play knight": TapPath(
            "Knight", ("Tap land for the robber, or sea for the pirate.", "Rob whom?"), CARD
        ),
        "play roads": TapPath(
            "Roads", ("Tap the first road or ship.", "Tap the second road or ship."), CARD
        ),
        "prefer": TapPath(
            "Place", ("Tap your settlement's corner.", "Tap its road or ship."), usual=True
        ),
        "always robber": standing("Robber or pirate", "Where does he go when you do not say?"),
    }
    sentences = {
        **GoldGestures.sentences,
        "ship": "Build a ship on {each}",
        "sail": "Move your ship from {}",
        "play roads": "Play Road Building, and build: {}",
    }

    def taps(self, order: Order) -> Iterator[Tap]:
        verb, path = order.verb, self.tap_path(order.verb)
        if verb.name in (ROAD, SHIP):  # under one button, since a coast can take either
            yield Tap("Road or ship", role="usual", asks="Tap where it goes.")
            for edge in order.args:
                yield from self._piece_taps(verb.name, edge)
        elif isinstance(verb, PlayRoads):
            yield from self.opening(verb.name)
            for piece, edge in verb.pieces(self.table, order.args):
                yield from self._piece_taps(piece, edge, path.asks[1])
            yield Tap("See what it finds first" if order.args[1] else path.last, role="detail")
        else:
            yield from super().taps(order)

    def _piece_taps(self, piece: str, edge: int, asks: str = "") -> tuple[Tap, Tap]:
        return spot(self.names.edge(edge), WHICH), Tap(piece.capitalize(), role="detail", asks=asks)

    def placing(self, entry: Sequence[int]) -> tuple[Tap, ...]:
        """Return the taps for a settlement and its edge, and on a coast the choice of piece."""
        placing = self.rules.questions["place"]
        assert isinstance(placing, Placing) and isinstance(entry, tuple)
        corner, edge = super().placing(entry)
        piece, at = placing.piece(self.table, entry)
        takes_ship = not navigation(self.rules).water_fault(self.table, at)
        if takes_ship and at in self.table.board.land_edges:
            return corner, replace(edge, asks=WHICH), Tap(piece.capitalize())
        return corner, edge

    def preferences(self) -> Iterator[Form]:
        placing = self.rules.questions["place"]
        assert isinstance(placing, Placing)
        for form in super().preferences():
            entries = (Entry(entry_words(e), self.placing(e)) for e in placing.entries(self.view))
            yield replace(form, blanks=(replace(form.blanks[0], entries=tuple(entries)),))

    def ranking(self, name: str, asks: str, entries: Sequence[Entry]) -> Iterator[Form]:
        if name == "always robber":
            entries = (*entries, *spots(map(self.names.hex, hexes_with(self.table.board, WATER))))
        return super().ranking(name, asks, entries)

    def planned(self, verb: Verb) -> Iterable[str]:
        if verb.name == SHIP:
            return map(self.names.edge, self.rules.free_places(self.table, SHIP))
        return super().planned(verb)

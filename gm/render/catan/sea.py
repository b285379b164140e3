"""Draws what Seafarers adds: ships, and the key to them, to gold and to fog."""

from collections.abc import Iterator

from gm.games.catan.display.scene import Piece
from gm.games.catan.model.board import HIDDEN, WATER
from gm.games.catan.seafarers.expansion import SCENARIOS
from gm.games.catan.seafarers.facts import Discovered
from gm.games.catan.seafarers.state import GOLD_FIELD, SHIP
from gm.render.catan import marks, panels
from gm.render.catan.drawing import Drawing
from gm.render.catan.pieces import SEAT_STYLES, PieceArt, emblem
from gm.render.catan.scenery import COLOURS, FOG, nuggets, shape
from gm.render.picture import Part
from gm.render.svg import put, tag

HULL = "M-50 0Q-30-19 0-19T50 0Q30 19 0 19T-50 0Z"
SAIL = "M-13-6L2-36L17-6Z"


def ship(piece: Piece, turn: float) -> str:
    """Draw a ship: its hull lies along the edge, and its sail stands upright."""
    hull = shape(HULL, SEAT_STYLES[piece.seat].colour, "#17130e", 4)
    sail = shape(SAIL, "#fffaf0", "#17130e", 3)
    return tag("g", hull, transform=f"rotate({turn:.0f})") + sail + put((0, 7), emblem(piece.seat))


class SeaDrawing(Drawing):
    piece_art = {**Drawing.piece_art, SHIP: PieceArt(HULL, ship)}

    def ground(self) -> Iterator[Part]:
        """Ring the sea that was just found, too."""
        yield from super().ground()
        for fact in self.facts:
            if isinstance(fact, Discovered) and fact.terrain == WATER:
                yield marks.news_ring(self.canvas, self.canvas.scene.tiles[fact.hex])

    def key(self) -> Iterator[panels.Entry]:
        yield from super().key()
        terrain = self.view.table.board.terrain
        yield put((0, 8), ship(Piece(SHIP, "White", ()), 0), scale=0.48), "ship"
        if GOLD_FIELD in terrain:
            tile = shape(panels.KEY_TILE, COLOURS[GOLD_FIELD], "none")
            yield tile + put((0, 0), nuggets(), scale=0.5), "gold"
        if HIDDEN in terrain:
            yield shape(panels.KEY_TILE, FOG, "#8b93a1"), "fog"


SEA_DRAWINGS: dict[str, type[Drawing]] = dict.fromkeys(SCENARIOS, SeaDrawing)

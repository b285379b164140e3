"""Puts the robber and a variant's marks on their hexes."""

from collections.abc import Collection, Iterator

from gm.games.catan.display.scene import Marker, Tile
from gm.render.catan.canvas import Canvas, beside, hex_outline, is_land
from gm.render.catan.figures import STOCKED, figures
from gm.render.catan.island import TOKEN, letter, token_size
from gm.render.catan.pieces import GLOW
from gm.render.catan.scenery import disc
from gm.render.picture import Group, Part, group
from gm.render.svg import Point, stroke, tag

# Marks that spoil a whole hex, and the colour that they cast over it.
TINTS = {"radiation": "#26330a", "collapsed": "#2a2630"}
# From a hex's centre. They keep clear of its letter, its number and its corners.
ROOMY = ((49, -6), (16, -42), (-28, -42))
CROWDED = ((56, -2), (34, -30), (0, -28), (-33, -36), (18, -56), (-16, -58), (46, 30))
CARGO_SLOTS = ((24, -52), (50, -24), (54, 12), (36, 44), (-36, 40))  # around the Starship


def _markers(canvas: Canvas, tile: Tile) -> list[Marker]:
    return [marker for marker in canvas.scene.markers if marker.hex == tile.name]


def _tint(here: list[Marker]) -> str:
    return next((TINTS[marker.kind] for marker in here if marker.kind in TINTS), "")


def ground(canvas: Canvas, in_news: Collection[str], rolled: int) -> Iterator[Part]:
    """Draw what lies under the pieces. `in_news` names the hexes that have news."""
    for tile in filter(is_land, canvas.shown):
        centre = canvas.centre(tile)
        if tint := _tint(_markers(canvas, tile)):
            yield group(tag("path", d=hex_outline(0.95), fill=tint, fill_opacity=0.55), at=centre)
        elif tile.token and tile.token == rolled:
            at, scale = beside(centre, *TOKEN), token_size(canvas)
            yield group(rolled_ring(), at=at, scale=scale, class_="rolled", data_in=tile.name)
        if tile.name in in_news:
            yield news_ring(canvas, tile)


def news_ring(canvas: Canvas, tile: Tile) -> Group:
    ring = stroke(hex_outline(0.84), GLOW, 7)
    return group(ring, at=canvas.centre(tile), class_="new", data_in=tile.name)


def standing(canvas: Canvas, in_news: Collection[str]) -> Iterator[Part]:
    """Draw what stands over the pieces: figures, and the letters of the land."""
    for tile in canvas.scene.tiles:
        here = _markers(canvas, tile)
        if is_land(tile):
            yield from _on_land(canvas.centre(tile), here)
            yield letter(canvas, tile, _tint(here))
        else:
            yield from _at_sea(canvas, tile, here, tile.name in in_news)


def rolled_ring() -> str:
    return disc(0, 0, 36, "none", "#17130e", 6.5)


def _stand(marker: Marker, figure: str, at: Point, scale: float) -> Group:
    data = {"data_kind": marker.kind, "data_in": marker.hex, "data_seat": marker.seat or None}
    return group(figure, at=at, scale=scale, class_="marker", **data)


def _on_land(centre: Point, here: list[Marker]) -> Iterator[Part]:
    standing, cargo_slots = [], iter(CARGO_SLOTS)
    for marker in here:
        for figure in figures(marker):
            if marker.kind == "collapsed":
                yield _stand(marker, figure, beside(centre, 0, 18), 1.15)
            elif marker.kind.startswith(STOCKED) and (cargo_slot := next(cargo_slots, None)):
                yield _stand(marker, figure, beside(centre, *cargo_slot), 0.6)
            else:
                standing.append((marker, figure))
    slots, scale = (ROOMY, 0.86) if len(standing) <= len(ROOMY) else (CROWDED, 0.66)
    for at, (marker, figure) in enumerate(standing):
        lap, slot = divmod(at, len(slots))
        yield _stand(marker, figure, beside(beside(centre, *slots[slot]), 0, 12 * lap), scale)


def _at_sea(canvas: Canvas, tile: Tile, here: list[Marker], in_news: bool) -> Iterator[Part]:
    standing = [(marker, figure) for marker in here for figure in figures(marker)]
    scale = 1 if len(standing) < 3 else 0.66
    for marker, figure in standing:
        at = canvas.free_spot(tile, 34 * scale)
        if in_news:
            yield group(disc(0, 0, 38 * scale, GLOW), at=at, class_="new", data_in=tile.name)
        yield _stand(marker, figure, at, scale)

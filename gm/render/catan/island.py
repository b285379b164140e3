"""Draws what seldom changes: the sea, the hexes, their numbers and names, and the harbours."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from gm.games.catan.display.scene import Port, Tile
from gm.games.catan.model.board import EMPTY, HIDDEN, WATER, pips
from gm.render.catan.canvas import (
    HARBOUR,
    Canvas,
    beside,
    between,
    hex_outline,
    hexagon,
    is_land,
    outline,
)
from gm.render.catan.scenery import (
    COLOURS,
    DEEP,
    FOG,
    PLAIN,
    SAND,
    SHALLOWS,
    disc,
    good,
    picture,
    shape,
    starship,
)
from gm.render.picture import Group, group
from gm.render.svg import ALARM, INK, PAPER, Face, Point, pair, put, stroke, tag, text

# From the centre of a hex.
TOKEN, LETTER, PICTURE = (0, 23), (-52, -4), (0, -43)
DARK = ("volcano", "starship")
MIST = "M-30-46H22M-18 46H32"
WAVE = "q7-8 14 0t14 0t14 0"


def island(canvas: Canvas) -> Iterator[Group]:
    land = [tile for tile in canvas.shown if is_land(tile)]

    def around_land(picture: str) -> Iterator[Group]:
        return (group(picture, at=canvas.centre(tile)) for tile in land)

    yield from around_land(stroke(hex_outline(), "#9fcfdf", 96))
    yield from around_land(stroke(hex_outline(), SHALLOWS, 54))
    yield from _waters(canvas)
    yield from around_land(shape(hex_outline(), SAND, SAND, 24))
    yield from (_hex(canvas, tile) for tile in land)
    yield from (_harbour(canvas, port) for port in canvas.scene.ports)


def _waters(canvas: Canvas) -> Iterator[Group]:
    water = stroke(hex_outline(), "#e6f4f8", 4)
    fog = shape(hex_outline(0.97), FOG, "#f7f8fa", 6) + stroke(MIST, "#b9bfca", 7)
    waves = "".join(f"M{pair(start)}{WAVE}" for start in ((-38, -26), (-4, 2), (-34, 30)))
    sunk = shape(hex_outline(0.88), "#74aec8", "#5692b0", 3, stroke_dasharray="9")
    sunk += stroke(waves, "#d5edf4", 3.5)
    for tile in canvas.shown:
        if tile.terrain == WATER and canvas.grows:
            yield group(water, at=canvas.centre(tile), class_="water", data_in=tile.name)
        elif tile.terrain == HIDDEN:
            yield group(fog, at=canvas.centre(tile), class_="fog", data_in=tile.name)
        elif tile.sunk:
            yield group(sunk, at=canvas.centre(tile), class_="sunk", data_in=tile.name)


@cache
def token(number: int) -> str:
    colour = ALARM if pips(number) == 5 else INK
    dots = (
        disc((at - (pips(number) - 1) / 2) * 8.6, 19, 3.3, colour) for at in range(pips(number))
    )
    face = text(str(number), (0, -5), 44, "bold", fill=colour)
    return disc(0, 0, 34, PAPER, "#6d5c3a") + face + "".join(dots)


def token_size(canvas: Canvas) -> float:
    return 1.2 if canvas.is_wide else 1


@cache
def _field(terrain: str, resource: str) -> str:
    colour = COLOURS.get(terrain, PLAIN)
    return (
        shape(hex_outline(0.92), colour, colour, 5)
        + stroke(f"M{'L'.join(map(pair, hexagon(0.92)[1:5]))}", "#000", 4, stroke_opacity=0.13)
        + put(PICTURE, picture(terrain, resource), scale=0.92)
        + (put((0, 2), starship(), scale=1.1) if terrain == "starship" else "")
    )


def _hex(canvas: Canvas, tile: Tile) -> Group:
    number = group(token(tile.token), at=TOKEN, scale=token_size(canvas), class_="token")
    return group(
        _field(tile.terrain, tile.resource),
        number if tile.token else "",
        at=canvas.centre(tile),
        class_="hex",
        data_in=tile.name,
        data_terrain=tile.terrain,
    )


def letter(canvas: Canvas, tile: Tile, tint: str) -> str:
    """Draw a hex's name, edged with its ground's colour so that it can be read over a piece."""
    more = len(tile.name) - 1
    at = beside(beside(canvas.centre(tile), *LETTER), 3 * more, -3 * more)
    if more and canvas.is_wide:
        at = beside(at, 6, -12)  # clear of the larger number
    return text(
        tile.name,
        at,
        36 if more else 42,
        "bold",
        room=60 if more > 1 else 42,
        fill="#fff" if tint or tile.terrain in DARK else "#17130e",
        stroke=tint or COLOURS.get(tile.terrain, PLAIN),
        stroke_width=7,
        paint_order="stroke",
        class_="name",
    )


def sea_names(canvas: Canvas, track: bool) -> Iterator[str]:
    """Name the sea hexes, if something travels or is built there, and the empty places."""
    for tile in canvas.scene.tiles:
        wanted = canvas.grows or (track and tile.terrain == WATER)
        if wanted and not is_land(tile):
            at = canvas.free_spot(tile, 22 * canvas.lettering)
            face: Face = "regular" if tile.terrain == EMPTY else "bold"
            yield text(tile.name, at, 28 * canvas.lettering, face, fill=DEEP, class_="name")


@cache
def badge(kind: str) -> str:
    """Draw a harbour's badge."""
    if kind == "3:1":
        return disc(0, 0, HARBOUR - 3, DEEP, PAPER, 3) + text(kind, (0, 0), 32, "bold", fill="#fff")
    rate = text("2:1", (0, 19), 25, "bold")
    return disc(0, 0, HARBOUR, PAPER, DEEP, 3) + put((0, -11), good(kind), scale=0.88) + rate


def _harbour(canvas: Canvas, port: Port) -> Group:
    x, y = canvas.harbour_centre(port)
    piers = "".join(f"M{pair(beside(canvas.corners[end], -x, -y))}L0 0" for end in port.ends)
    return group(
        stroke(piers, "#5b3717", 15) + stroke(piers, "#c99a5b", 10),
        group(badge(port.kind), at=(0, 0), scale=canvas.boost),
        at=(x, y),
        class_="harbour",
        data_in=port.hex,
    )


def spaces(canvas: Canvas) -> str:
    """Draw the unseen shapes that take taps. A later one lies over an earlier one."""
    return tag("g", *_spaces(canvas), fill="none", pointer_events="all")


def _space(name: str, kind: str, d: str, at: Point) -> str:
    x, y = map(round, at)
    return tag("path", class_="space", d=d, data_space=name, data_kind=kind, data_x=x, data_y=y)


def _rough_outline(points: Sequence[Point]) -> str:
    return outline([(round(x), round(y)) for x, y in points])


@lru_cache(maxsize=512)
def _hex_space(name: str, rim: tuple[Point, ...], at: Point) -> str:
    return _space(name, "hex", _rough_outline(rim), at)


@lru_cache(maxsize=2048)
def _edge_space(name: str, a: Point, b: Point) -> str:
    x, y = (b[1] - a[1]) * 0.15, (a[0] - b[0]) * 0.15
    sides = ((0.24, 1), (0.76, 1), (0.76, -1), (0.24, -1))
    box = [beside(between(a, b, part), x * side, y * side) for part, side in sides]
    return _space(name, "edge", _rough_outline(box), between(a, b))


@lru_cache(maxsize=1024)
def _corner_space(name: str, at: Point) -> str:
    ring = f"M{pair(beside(at, -31, 0))}a31 31 0 1 0 62 0a31 31 0 1 0-62 0"
    return _space(name, "corner", ring, at)


def _spaces(canvas: Canvas) -> Iterator[str]:
    for tile in canvas.scene.tiles:
        if at := canvas.anchor(tile):
            rim = tuple((x, min(y, canvas.bottom)) for x, y in canvas.rim(tile, 0.8))
            yield _hex_space(tile.name, rim, at)
    edges = {
        (min(ends), max(ends))
        for tile in canvas.shown
        for ends in zip(tile.corners, tile.corners[1:] + tile.corners[:1], strict=True)
    }
    for a, b in sorted(edges):
        yield _edge_space(f"{a}-{b}", canvas.corners[a], canvas.corners[b])
    for corner in sorted({end for ends in edges for end in ends}):
        yield _corner_space(str(corner), canvas.corners[corner])

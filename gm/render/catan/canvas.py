"""Works out where things go. A hex's side is 100 long, and the island's centre is the origin."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import dist, hypot, sqrt

from gm.games.catan.display.scene import Port, Scene, Tile
from gm.games.catan.model.board import NOT_LAND
from gm.render.svg import Point, pair

SIDE = 100
APOTHEM = SIDE * sqrt(3) / 2
PHONE_WIDTH = 1042  # on a wider canvas, names are drawn larger to stay readable
WIDE = 1800  # a canvas of this width has a belt of hexes, and its names are larger still
HARBOUR = 35  # the radius of its badge

Disc = tuple[Point, float]
Bounds = tuple[int, int, int, int]  # left, top, right, bottom


def between(a: Point, b: Point, part: float = 0.5) -> Point:
    return a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part


def beside(at: Point, x: float, y: float) -> Point:
    return at[0] + x, at[1] + y


def outline(points: Sequence[Point]) -> str:
    return f"M{'L'.join(map(pair, points))}Z"


def hexagon(scale: float = 1) -> list[Point]:
    """Return the corners of a hex around the origin, clockwise from the top."""
    steps = ((0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5))
    return [(x * APOTHEM * scale, y * SIDE * scale) for x, y in steps]


@cache
def hex_outline(scale: float = 1) -> str:
    return outline(hexagon(scale))


def is_land(tile: Tile) -> bool:
    return tile.terrain not in NOT_LAND


class Canvas:
    def __init__(self, scene: Scene, grows: bool) -> None:
        """Fit the canvas to a scene. If the board `grows`, sea and empty places can be built on."""
        self.scene, self.grows = scene, grows
        self.corners = {name: (x * SIDE, y * SIDE) for name, (x, y) in scene.corners.items()}
        self.tiles = {tile.name: tile for tile in scene.tiles}
        named = set(scene.named_corners)
        self.shown = [t for t in scene.tiles if t.sunk or named.issuperset(t.corners)]
        reach = [self.corners[corner] for tile in self.shown for corner in tile.corners]
        xs, ys = zip(*reach, strict=True)
        across, down = (62, 40) if self.grows else (88, 82)
        self.left: int = round(min(xs) - across)
        self.right: int = round(max(xs) + across)
        self.top: int = round(min(ys) - down)
        self.bottom: int = round(max(ys) + down)
        self.width = self.right - self.left
        self.unit = self.width / PHONE_WIDTH  # for what is the same size on every phone
        # The heading and the dice lie in the corners on the right, unless the land has grown there.
        east = [y for x, y in reach if x > self.right - 190 * self.unit]
        self.top = min(self.top, round(min(east) - 115 * self.unit))
        self.bottom = max(self.bottom, round(max(east) + 105 * self.unit))
        self._bounds = self.left, self.top, self.right, self.bottom
        self._land = [self.centre(tile) for tile in self.shown if is_land(tile)]
        self.boost = min(self.unit, 1.16)
        self.is_wide = self.width >= WIDE
        self.lettering = 1.42 if self.is_wide else self.boost  # the scale of names
        self._taken: list[Disc] = [(self.corners[c], 26 * self.boost) for c in sorted(named)]
        self._taken += [(self.harbour_centre(port), HARBOUR * self.boost) for port in scene.ports]

    def centre(self, tile: Tile) -> Point:
        return tile.at[0] * SIDE, tile.at[1] * SIDE

    def rim(self, tile: Tile, scale: float = 1) -> list[Point]:
        return [between(self.centre(tile), self.corners[c], scale) for c in tile.corners]

    def middle(self, corners: Sequence[int]) -> Point:
        """Return the middle of a corner or an edge."""
        return between(self.corners[corners[0]], self.corners[corners[-1]])

    def harbour_centre(self, port: Port) -> Point:
        out = (HARBOUR * self.boost + (20 if self.is_wide else 9)) / APOTHEM  # clear of ships
        return between(self.middle(port.ends), self.centre(self.tiles[port.hex]), out)

    def anchor(self, tile: Tile) -> Point | None:
        """Return the point of a place that is nearest its centre and well within the canvas."""
        return _anchor(self.centre(tile), self._bounds)

    def free_spot(self, tile: Tile, radius: float) -> Point:
        """Reserve room for a disc on a hex that is not land, as clear of all else as can be."""
        centre = self.centre(tile)
        near = [(at, r) for at, r in self._taken if dist(at, centre) < SIDE + r + radius]
        near += [(at, APOTHEM + 8) for at in self._land if dist(at, centre) < 2 * SIDE]
        best = _roomiest(centre, radius, self._bounds, tuple(near))
        self._taken.append((best, radius))
        return best


def _spots(centre: Point, radius: float, bounds: Bounds) -> Iterator[Point]:
    """Yield the points of a hex at which a disc is within bounds, nearest the centre first."""
    left, top, right, bottom = bounds
    for step in _STEPS:
        x, y = beside(centre, *step)
        if left + radius <= x <= right - radius and top + radius <= y <= bottom - radius:
            yield x, y


@lru_cache(maxsize=1024)
def _anchor(centre: Point, bounds: Bounds) -> Point | None:
    return next(_spots(centre, 24, bounds), None)


@lru_cache(maxsize=1024)  # little changes at sea from one turn to the next
def _roomiest(centre: Point, radius: float, bounds: Bounds, near: tuple[Disc, ...]) -> Point:
    best, most = _anchor(centre, bounds) or centre, -1e9
    for spot in _spots(centre, radius, bounds):
        room = min((dist(spot, at) - r - radius for at, r in near), default=0)
        if room > most:
            best, most = spot, room
        if room >= 0:
            break
    return best


# Offsets within a hex, nearest its centre first.
_STEPS = sorted(
    (
        (x, y)
        for x, y in product(range(-72, 73, 8), range(-80, 81, 8))
        if abs(y) + abs(x) / sqrt(3) < 88
    ),
    key=lambda step: hypot(*step),
)

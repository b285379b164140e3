"""Curves between spots that bend to keep clear of labels, pieces and each other."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist

from gm.render.svg import Point

Route = list[Point]
# Sideways sway at the middle of a route, in order of liking.
SWAYS = (5, -5, 13, -13, 22, -22, 32, -32)
CELL = 5
ROW = 10_000  # more cells than any map is wide
SHORTEST = 30
HIDDEN_HEAD = 7  # how much worse it is than a hidden shaft
STEP = 5  # between the points of a route


@lru_cache(maxsize=128)
def _weights(steps: int) -> list[tuple[float, float, float]]:
    """Return how much the start, the control point and the end count at each step of a curve."""
    shares = (step / steps for step in range(steps + 1))
    return [((1 - t) ** 2, 2 * t * (1 - t), t * t) for t in shares]


def _curve(start: Point, control: Point, end: Point) -> Route:
    (x0, y0), (x1, y1), (x2, y2) = start, control, end
    weights = _weights(max(4, round(dist(start, end) / STEP)))
    return [(a * x0 + b * x1 + c * x2, a * y0 + b * y1 + c * y2) for a, b, c in weights]


def towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def bowed(start: Point, end: Point, sway: float) -> Route:
    """Return a curve whose middle lies `sway` to one side of the straight line."""
    lean = 2 * sway / (dist(start, end) or 1)
    control = (
        (start[0] + end[0]) / 2 + (end[1] - start[1]) * lean,
        (start[1] + end[1]) / 2 - (end[0] - start[0]) * lean,
    )
    return _curve(start, control, end)


def by_way_of(stops: Sequence[Point]) -> Route:
    """Return a curve from the first stop to the last, rounding each one between."""
    turns = stops[1:-1]
    joints = [stops[0], *(towards(a, b, dist(a, b) / 2) for a, b in pairwise(turns)), stops[-1]]
    legs = zip(pairwise(joints), turns, strict=True)
    return [stops[0], *(p for (a, b), turn in legs for p in _curve(a, turn, b)[1:])]


def shortened(route: Route, by: float) -> Route:
    """Cut `by` off the end of a route, but never all of it."""
    left = min(by, 0.7 * dist(route[0], route[-1]))
    for index in range(len(route) - 1, 0, -1):
        step = dist(route[index], route[index - 1])
        if step > left:
            return [*route[:index], towards(route[index], route[index - 1], left)]
        left -= step
    return route


def trimmed(route: Route, start: float, end: float) -> Route:
    return shortened(shortened(route[::-1], start)[::-1], end)


def length(route: Route) -> float:
    return sum(map(dist, route, route[1:]))


def along(route: Route, share: float) -> Point:
    return route[round((len(route) - 1) * share)]


@lru_cache(maxsize=256)  # a game's seats see mostly the same moves
def _between(start: Point, end: Point, sway: float, gaps: tuple[float, float]) -> Route:
    return trimmed(bowed(start, end, sway), *gaps)


def _cells(route: Route) -> list[int]:
    return [int(y) // CELL * ROW + int(x) // CELL for x, y in route]


def _overlap(hits: list[bool]) -> int:
    """Weigh how much of a route is covered, given whether each of its points is."""
    return hits.count(True) + HIDDEN_HEAD * hits[-4:].count(True)


class Occupancy:
    """Where the map is already in use, on a coarse grid whose cells are numbered row by row."""

    def __init__(self, start: "Occupancy | None" = None) -> None:
        self._busy: set[int] = set(start._busy) if start else set()

    def avoid(self, at: Point, size: tuple[float, float]) -> None:
        (x, y), (width, height) = at, size
        left, right = int(x - width / 2) // CELL, int(x + width / 2) // CELL
        for row in range(int(y - height / 2) // CELL, int(y + height / 2) // CELL + 1):
            self._busy.update(range(row * ROW + left, row * ROW + right + 1))

    def clearest(self, routes: Iterable[Route], may_stop_short: bool = True) -> Route:
        """Take the least covered route, and stop it early if that keeps its head in sight."""
        tried, choices = [], []
        for route in routes:
            hits = [cell in self._busy for cell in _cells(route)]
            tried.append((route, hits))
            choices.append((_overlap(hits), route, 0))
            if not any(hits):
                break
        if may_stop_short and min(overlap for overlap, _, _ in choices) > HIDDEN_HEAD:
            for route, hits in tried:
                for short in range(12, min(49, int(length(route)) - SHORTEST), 12):
                    overlap = _overlap(hits[: -round(short / STEP)])
                    choices.append((overlap + short // 3, route, short))
        _, best, short = min(choices, key=lambda choice: choice[0])
        best = shortened(best, short) if short else best
        self._busy.update(_cells(best))
        return best

    def route(self, start: Point, end: Point, gaps: tuple[float, float]) -> Route:
        """Take the clearest curve, less a gap at each end. With no last gap it must arrive."""
        sways = [sway for sway in SWAYS if abs(sway) <= max(5, dist(start, end) / 3)]
        routes = (_between(start, end, sway, gaps) for sway in sways)
        return self.clearest(routes, may_stop_short=gaps[1] > 0)

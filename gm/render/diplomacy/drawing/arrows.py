"""Draws each kind of line. All differ in shape, so that colour only names the power."""

from itertools import pairwise

from gm.render.diplomacy.drawing.routes import Route, shortened, towards, trimmed
from gm.render.diplomacy.drawing.symbols import FLAME, star
from gm.render.svg import ALARM, INK, Point, pair, put, stroke, tag

# A route with this many points curves so gently that fewer of them will do.
LONG_ROUTE = 32


def _path(route: Route) -> str:
    """Write a route as a start and steps, which take half the bytes of its points."""
    tenths = [(round(10 * x), round(10 * y)) for x, y in route]
    steps = " ".join(f"{(x - a) / 10:g} {(y - b) / 10:g}" for (a, b), (x, y) in pairwise(tenths))
    return f"M{tenths[0][0] / 10:g} {tenths[0][1] / 10:g}l{steps.replace(' -', '-')}"


def _line(route: Route, colour: str, width: float, dashes: str | None = None) -> str:
    stride = 2 if len(route) < LONG_ROUTE else 4
    d = _path([*route[:-1:stride], route[-1]])
    casing = stroke(d, "#fff", width + 2.2, stroke_opacity=0.8)
    return casing + stroke(d, colour, width, stroke_dasharray=dashes)


def _head(route: Route, size: float, fill: str, edge: str = "#fff") -> str:
    tip = route[-1]
    x, y = base = towards(tip, shortened(route, size)[-1], size)
    dx, dy = (tip[1] - y) * 0.48, (x - tip[0]) * 0.48
    corners = (tip, (x + dx, y + dy), towards(base, tip, size * 0.2), (x - dx, y - dy))
    return tag("path", d=f"M{' '.join(map(pair, corners))}Z", fill=fill, stroke=edge)


def cross(at: Point) -> str:
    d = "M-4.5-4.5L4.5 4.5M4.5-4.5L-4.5 4.5"
    return put(at, stroke(d, "#fff", 5.4), stroke(d, ALARM, 2.8))


def crossing(start: Point, end: Point) -> str:
    """Draw the two-headed arrow that joins neighbours which share no border on the map."""
    route = [start, end]
    heads = _head(route, 11, INK) + _head(route[::-1], 11, INK)
    return tag("g", _line(trimmed(route, 6, 6), INK, 2.2), heads, class_="crossing")


def move(route: Route, colour: str) -> str:
    return _line(shortened(route, 9), colour, 4.2) + _head(route, 17, colour)


def failed_move(route: Route, colour: str) -> str:
    return _line(route, colour, 2.6) + cross(route[-1])


def retreat(route: Route, colour: str, failed: bool = False) -> str:
    shaft = route if failed else shortened(route, 9)
    double = _line(shaft, colour, 4.6) + stroke(_path(shaft), "#fff", 1.8)
    return double + (cross(route[-1]) if failed else _head(route, 14, "#fff", colour))


def support(route: Route, colour: str, failed: bool = False) -> str:
    x, y = route[-1]
    ring = tag("circle", cx=x, cy=y, r=4, fill="#fff", stroke=colour, stroke_width=2.2)
    return _line(route, colour, 2.6, "5 6") + (cross(route[-1]) if failed else ring)


def convoy(colour: str, failed: bool = False) -> str:
    """Waves under a fleet."""
    d = "M-21 16q3.5-5 7 0t7 0t7 0t7 0t7 0t7 0"
    return stroke(d, "#fff", 4.6) + stroke(d, colour, 2.4) + (cross((23, 15)) if failed else "")


def launch(route: Route) -> str:
    shaft = shortened(route, 9)
    flame = stroke(_path(shaft), FLAME, 2, stroke_dasharray="6 7")
    return _line(shaft, ALARM, 3.6) + flame + _head(route, 16, FLAME, ALARM)


def tether(route: Route, colour: str) -> str:
    """Draw a dotted line from a fired scud's base to the space that it guards."""
    return stroke(_path(route), colour, 3, stroke_dasharray=".1 6")


def recall(route: Route, colour: str) -> str:
    return tether(shortened(route, 7), colour) + _head(route, 13, colour)


def interception(route: Route, colour: str) -> str:
    burst = tag("path", d=star(6, 7, 3), fill="#fff", stroke=INK)
    return _line(route, colour, 2) + put(route[-1], burst)

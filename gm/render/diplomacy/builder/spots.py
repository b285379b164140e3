"""Finds each space room for its label, centre, units, weapon marks and fallout date."""

from collections.abc import Iterator
from math import dist, inf
from textwrap import wrap

from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from gm.games.diplomacy.board import CENTERS, COASTS, SEAS, SPACES
from gm.render.diplomacy.builder.earth import place, polygons
from gm.render.diplomacy.builder.ground import Box, Ground, Size
from gm.render.diplomacy.builder.lettering import width
from gm.render.diplomacy.builder.paths import path
from gm.render.diplomacy.builder.survey import SURVEY
from gm.render.diplomacy.chart import (
    CARTOUCHE,
    CENTER,
    DATE,
    DISLODGED,
    MARK,
    UNIT,
    Label,
    Plot,
    Point,
)

CODE_SIZE = 18
# What a layout may cost extra for the sake of showing the space's full name.
NAME_WORTH = 900


class Layout:
    """One attempt at a space: things are laid in turn, each at its cheapest spot."""

    def __init__(self, ground: Ground, cost: float, unit: Point) -> None:
        self.ground, self.cost = ground, cost
        self.boxes: list[Box] = [(unit, UNIT)]

    def lay(self, size: Size, near: Point, care: float = 1, weight: float = 1) -> Point:
        cost, spot = self.ground.best(self.ground.costs(size, near, self.boxes, care))
        self.cost += cost * weight
        self.boxes.append((spot, size))
        return spot

    def letter(self, lines: list[Label], near: Point) -> list[Label]:
        heights = [line.size * (0.76 if line.text.isupper() else 1.05) for line in lines]
        size = (max(width(line.text, line.size, line.face) for line in lines), sum(heights))
        x, y = self.lay(size, near, care=1.6, weight=1.5)
        top = y - size[1] / 2
        return [
            Label(
                line.text,
                (x, round(top + sum(heights[:n]) + heights[n] / 2, 1)),
                line.size,
                line.face,
            )
            for n, line in enumerate(lines)
        ]


def _city(code: str) -> Point:
    return place(SURVEY.seeds[code].split()[0])


def _heart(code: str, shape: BaseGeometry) -> Point:
    """Where a unit would best stand."""
    if code in SURVEY.stands:
        return place(SURVEY.stands[code])
    if code in SEAS:
        return _city(code)
    pole = polylabel(max(polygons(shape), key=lambda part: part.area), 0.5)
    return pole.x, pole.y + 10  # The label goes above.


def _wordings(code: str, roomy: bool) -> Iterator[tuple[float, list[Label]]]:
    """The ways to label a space, each with its handicap."""
    name, size = SPACES[code].name, 14.5 if roomy else 12
    title = Label(code, (0, 0), CODE_SIZE + 2 * roomy, "bold")
    whole, broken = [name], wrap(name, 13 if len(name) > 16 else 9, break_long_words=False)
    for lines in [whole] if broken == whole else [whole, broken]:
        yield 15 * len(lines), [title, *(Label(line, (0, 0), size, "italic") for line in lines)]
    yield NAME_WORTH, [title]


def _plot(code: str, layout: Layout, wording: list[Label]) -> Plot:
    x, y = unit = layout.boxes[0][0]
    units, dislodged, coasts = {code: unit}, {}, {}
    for coast in COASTS.get(code, ()):
        units[coast] = layout.lay(UNIT, place(SURVEY.coasts[coast]), care=0.1)
    title, *name = layout.letter(wording, (x, y - 28))
    center = layout.lay(CENTER, _city(code), weight=0.9) if code in CENTERS else None
    for coast in COASTS.get(code, ()):
        tag = Label(coast[4:].lower(), (0, 0), 13, "italic")
        [coasts[coast]] = layout.letter([tag], units[coast])
    marks = (layout.lay(MARK, (x, y + 14), care=1.2, weight=0.6),)
    for where, spot in units.items():
        dislodged[where] = layout.lay(DISLODGED, spot, care=0.7, weight=0.3)
    date = layout.lay(DATE, title.at, care=1, weight=0.15)
    return Plot("", title, tuple(name), coasts, center, units, dislodged, marks, date)


def _settle(code: str, shape: BaseGeometry, ground: Ground) -> tuple[Plot, Layout]:
    roomy = shape.area > 19000
    best: tuple[float, Plot, Layout] | None = None
    starts = ground.costs(UNIT, _heart(code, shape), [], 1)
    for cost, unit in ground.several(starts, 3 if roomy else 110):
        for handicap, wording in _wordings(code, roomy):
            layout = Layout(ground, cost * 2.6 + handicap, unit)
            plot = _plot(code, layout, wording)
            if layout.cost < (best[0] if best else inf):
                best = layout.cost, plot, layout
    if best is None:
        raise ValueError(f"{code} is too small for what it must hold")
    return best[1:]


def _spare_marks(unit: Point, ground: Ground) -> list[Point]:
    """Up to three more spots for marks, where a space has room left near its unit."""
    boxes: list[Box] = []
    for _ in range(3):
        cost, spot = ground.best(ground.costs(MARK, unit, boxes, 0.7))
        if cost < 150 and dist(spot, unit) < 75:
            boxes.append((spot, MARK))
    return [spot for spot, _ in boxes]


def plots(shapes: dict[str, BaseGeometry], land: BaseGeometry) -> dict[str, Plot]:
    left, top, wide, high = CARTOUCHE
    taken: list[Box] = [((left + wide / 2, top + high / 2), (wide, high))]
    found = {}
    # The thin Channel and the smallest choose first, since they have to spill over their borders.
    by_size = sorted(shapes, key=lambda code: (code != "ENG", shapes[code].area))
    for code in by_size:
        found[code], layout = _settle(code, shapes[code], Ground(shapes[code], land, taken))
        taken += layout.boxes
    for code in by_size:
        spare = _spare_marks(found[code].units[code], Ground(shapes[code], land, taken))
        taken += [(spot, MARK) for spot in spare]
        found[code] = replace(
            found[code], outline=path(shapes[code]), marks=(*found[code].marks, *spare)
        )
    return dict(sorted(found.items()))

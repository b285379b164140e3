"""Draws land, sea and lettering, which never change, and the colours of the spaces."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple
from zlib import crc32

from PIL.ImageColor import getrgb

from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.state import View
from gm.games.diplomacy.nuclear.display.wording import sighting
from gm.games.diplomacy.nuclear.model.state import NuclearView
from gm.render.diplomacy.chart import Label
from gm.render.diplomacy.drawing import arrows, symbols
from gm.render.diplomacy.drawing.basemap import CACHED_MAPS, BaseMap
from gm.render.diplomacy.layers import diagram
from gm.render.picture import Group, Part, Wash, group
from gm.render.svg import PAPER, stroke, tag, text, width_of

SEA = "#c8dcda"
SEA_INK = "#2c5d72"
SEA_NAMES = "#17435a"
LAND = "#f8f0da"
COAST = "#29434e"
# Ripples along the shore, widest first.
WATER_LINES = ((26, "#cfe1de"), (15, "#d9e8e4"), (6, "#e3efec"))
NARROWS = "#d9e8e4"
BACKING = "#ece8da"
OWNED, HOMELAND = 0.5, 0.27  # the opacity of a power's colour on a centre, and on a province
HAZE = 0.25  # the opacity of a cloud, for a viewer who sees through it


class Paint(NamedTuple):
    colour: str
    opacity: float


CLEAR, FOG, ASHES = Paint("none", 0), Paint(symbols.SMOKE, 0.42), Paint("#4a2012", 0.74)


def _cards(base: BaseMap) -> str:
    outlines = {SEA: "", LAND: ""}
    for space, plot in base.chart.plots.items():
        outlines[SEA if space in base.board.seas else LAND] += plot.outline
    return "".join(
        tag("path", d=d, fill=fill, stroke=COAST, stroke_width=1.3)
        for fill, d in outlines.items()
        if d
    )


@lru_cache(maxsize=CACHED_MAPS)
def blank(base: BaseMap, bare: bool = False) -> str:
    blank = base.chart
    if blank.schematic:
        return tag("g", diagram.lines(base, dotted=not bare), _cards(base), pointer_events="none")
    # A page may show several boards.
    land = f"map-land-{crc32(blank.land.encode()):x}"
    hatching = tag(
        "pattern",
        tag("rect", width=6, height=6, fill="#e2dccb"),
        stroke("M3 0V6", "#b5ad98", 1),
        id="map-hatching",
        width=6,
        height=6,
        patternUnits="userSpaceOnUse",
        patternTransform="rotate(45)",
    )
    return tag(
        "g",
        tag("defs", tag("path", id=land, d=blank.land), hatching),
        tag("rect", width=blank.size[0], height=blank.size[1], fill=SEA),
        *(
            tag("use", href=f"#{land}", fill="none", stroke=colour, stroke_width=width)
            for width, colour in WATER_LINES
        ),
        stroke(blank.sea_borders, "#4c7f94", 1.4),
        tag("use", href=f"#{land}", fill=LAND),
        tag("path", d=blank.impassable + blank.closed_water, fill="url(#map-hatching)"),
        stroke(blank.borders, "#3b3225", 1.1),
        stroke(blank.frontiers, "#231d14", 2.1),
        stroke(blank.canal, SEA_INK, 3.6),
        stroke(blank.canal, SEA, 1.8),
        tag("use", href=f"#{land}", fill="none", stroke=COAST, stroke_width=1.1),
        *(arrows.crossing(*ends) for ends in blank.crossings.values()),
        pointer_events="none",
    )


def _card_codes(base: BaseMap) -> str:
    """Write the cards' codes in few bytes. A card has room for them in any font."""
    codes = [
        tag(
            "text",
            plot.code.text,
            x=plot.code.at[0],
            y=round(plot.code.at[1] + plot.code.size * 0.33),
            font_size=round(plot.code.size),
            fill=SEA_NAMES if space in base.board.seas else None,
        )
        for space, plot in base.chart.plots.items()
    ]
    return tag("g", *codes, font_weight="bold", text_anchor="middle")


@lru_cache(maxsize=CACHED_MAPS)
def lettering(base: BaseMap) -> str:
    schematic = base.chart.schematic
    lines = [_card_codes(base)] if schematic else []
    for space, plot in base.chart.plots.items():
        colour = SEA_NAMES if space in base.board.seas else None
        for label in plot.name if schematic else (plot.code, *plot.name):
            lines.append(text(label.text, label.at, label.size, label.face, fill=colour))
        for place, label in plot.coasts.items():
            x, y = plot.units[place]
            name = text(label.text, label.at, label.size, label.face, fill=colour)
            lines.append(tag("g", name, class_="coast", data_place=place, data_x=x, data_y=y))
    # The halo keeps the names legible over arrows and borders.
    return tag(
        "g",
        *lines,
        class_="labels",
        stroke=PAPER,
        stroke_width=2.6,
        stroke_opacity=0.75,
        paint_order="stroke",
    )


def _backing(label: Label) -> str:
    width = width_of(label.text, label.size, label.face) + 6
    height = label.size * (1 if label.text.isupper() else 1.15)
    x, y = label.at[0] - width / 2, label.at[1] - label.size / 2
    return tag("rect", x=round(x), y=round(y), width=round(width), height=round(height), rx=4)


@lru_cache(maxsize=CACHED_MAPS)
def _backings(base: BaseMap) -> dict[str, str]:
    return {
        space: tag(
            "g",
            *map(_backing, (plot.code, *plot.name, *plot.coasts.values())),
            class_="slip",
            fill=BACKING,
        )
        for space, plot in base.chart.plots.items()
    }


def label_backings(base: BaseMap, view: View[Any]) -> list[str]:
    """Draw light backing for the names of dark and destroyed spaces, to keep them legible."""
    clouded = view.fallout if isinstance(view, NuclearView) else ()
    shaded = {*view.dark, *view.impassable, *clouded}
    return [backing for space, backing in _backings(base).items() if space in shaded]


def _homeland(base: BaseMap, view: View[Any], space: str) -> str | None:
    """The power that a province began with, until the home centres beside it are seen to fall."""
    for power, provinces in base.chart.provinces.items():
        if space in provinces and power not in view.out:
            for home in base.board.adjacent[space].intersection(base.board.homes.get(power, ())):
                if view.centers.get(home, power if home in view.dark else None) == power:
                    return power
    return None


def _colouring(base: BaseMap, view: View[Any], space: str) -> tuple[str, Paint]:
    """What to say of a space, and how to paint it."""
    if space in view.impassable:
        return "destroyed", ASHES
    if space in view.dark:
        return "dark", FOG
    if owner := view.centers.get(space):
        return owner, Paint(base.emblems[owner].colours.wash, OWNED)
    if power := _homeland(base, view, space):
        return "", Paint(base.emblems[power].colours.wash, HOMELAND)
    return "", CLEAR


def _under_haze(paint: Paint) -> Paint:
    """Return one paint that looks like haze over another, so that no outline is written twice."""
    if paint == CLEAR:
        return Paint(symbols.SMOKE, HAZE)
    showing = paint.opacity * (1 - HAZE)
    channels = zip(getrgb(paint.colour), getrgb(symbols.SMOKE), strict=True)
    mixed = [round((own * showing + smoke * HAZE) / (showing + HAZE)) for own, smoke in channels]
    return Paint(f"#{bytes(mixed).hex()}", round(showing + HAZE, 2))


def _in_whole_units(ring: re.Match[str]) -> str:
    tenths = [round(10 * float(number)) for number in re.findall(r"-?[\d.]+", ring[0])]
    xs, ys = ([(total + 5) // 10 for total in accumulate(tenths[axis::2])] for axis in (0, 1))
    points = pairwise(zip(xs, ys, strict=True))
    steps = " ".join(f"{x - a} {y - b}" for (a, b), (x, y) in points if (a, b) != (x, y))
    return f"M{xs[0]} {ys[0]}l{steps.replace(' -', '-')}z" if steps else ""


@lru_cache(maxsize=CACHED_MAPS)
def _outlines(base: BaseMap) -> dict[str, str]:
    """Round the spaces' outlines, which halves their bytes. Their borders hide the difference."""
    return {
        space: re.sub(r"M[-\d. ]+l[-\d. ]+z", _in_whole_units, plot.outline)
        for space, plot in base.chart.plots.items()
    }


def wash(base: BaseMap, space: str, paint: Paint, note: str = "", bare: bool = False) -> Wash:
    tooltip = "" if bare else ", ".join(filter(None, (base.board.name_of(space), note)))
    x, y = base.chart.plots[space].units[space]
    hooks = (("class", "space"), ("data_space", space), ("data_x", x), ("data_y", y))
    return Wash(_outlines(base)[space], paint.colour, paint.opacity, tooltip, hooks)


def spaces(base: BaseMap, view: View[Any], bare: bool = False) -> Group:
    shapes: list[Part] = []
    for space in base.chart.plots:
        note, paint = _colouring(base, view, space)
        if isinstance(view, NuclearView) and view.whole and space in view.fallout:
            paint = _under_haze(paint)
        if isinstance(view, NuclearView) and (seen := view.sightings.get(space)):
            note += (
                f"; last seen in {phases.season(seen.phase)}: {sighting(base.board, space, seen)}"
            )
        shapes.append(wash(base, space, paint, note, bare))
    for space, water in base.chart.narrows.items():
        if space in view.centers and space not in view.dark:  # Water stays blue.
            shapes.append(tag("path", d=water, fill=NARROWS, stroke=COAST, pointer_events="none"))
    return group(*shapes, pointer_events="all")

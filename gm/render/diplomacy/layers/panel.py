"""The phase, and each power's standing as far as the viewer sees it.

They go in a panel in the corner of the map or, where that has no room, in a band below it.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor
from typing import Any

from gm.games.api import GM
from gm.games.diplomacy.display.standings import unknown_centers
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.facts import Fact
from gm.games.diplomacy.model.state import View
from gm.render.diplomacy.drawing import symbols
from gm.render.diplomacy.drawing.basemap import CACHED_MAPS, BaseMap
from gm.render.picture import Group, Part, group
from gm.render.svg import INK, PAPER, Point, put, stroke, tag, text

# What lies below the map is laid out at this width, and then scaled to the map's.
FULL_WIDTH = 1280
WIDTH, MIDDLE = 210, 105  # of the panel, and of a column of the band
CENTERS_X, UNITS_X = 136, 180
ROW = 24.5
BAND_COLUMNS, BAND_ZOOM = 3, 1.5


def heading(view: View[Any]) -> tuple[str, str]:
    """The season, and what is going on in it."""
    if not view.ending:
        doing = phases.KINDS[view.phase[-1]].capitalize()
    elif len(view.ending.winners) == 1:
        doing = f"{view.ending.winners[0]} has won"
    else:
        doing = "The game is drawn" if view.ending.winners else "The game is over"
    if view.dark and view.viewer == GM:  # only a sandbox hides anything from the GM
        doing += ", in the sandbox"
    elif view.dark:
        doing += f", as {view.viewer if view.viewer in view.board.powers else 'the public'} sees it"
    return phases.season(view.phase), doing


def zoom(base: BaseMap) -> float:
    """Return the scale of what lies below the map."""
    return floor(100 * base.chart.size[0] / FULL_WIDTH) / 100  # as SVG is written: two decimals


def _panel_height(base: BaseMap) -> float:
    return 128.5 + ROW * len(base.board.powers)


def _corner(base: BaseMap) -> Point | None:
    """Return the panel's top left corner, or None if the map has no room for it."""
    room = base.chart.panel
    return room[:2] if room and _panel_height(base) <= room[3] else None


def band_height(base: BaseMap) -> float:
    if _corner(base):
        return 0
    return BAND_ZOOM * max(88, 32 + ROW * ceil(len(base.board.powers) / BAND_COLUMNS))


def _rows(base: BaseMap) -> dict[str, Point]:
    """Return where each power's row begins."""
    powers = base.board.powers
    if _corner(base):
        return {power: (0, 113 + ROW * n) for n, power in enumerate(powers)}
    deep = ceil(len(powers) / BAND_COLUMNS)
    return {p: (WIDTH * (1 + n // deep), 38 + ROW * (n % deep)) for n, p in enumerate(powers)}


def _placed(base: BaseMap, parts: Sequence[Part], name: str | None = None) -> Group:
    if corner := _corner(base):
        return group(*parts, at=corner, class_=name)
    return group(*parts, at=(0, base.chart.size[1]), scale=zoom(base) * BAND_ZOOM, class_=name)


@lru_cache(maxsize=CACHED_MAPS)
def fixed(base: BaseMap) -> Group:
    """Draw the parts that never change. They lie over `standings`."""
    rows = _rows(base)
    parts = []
    if _corner(base):
        parts.append(stroke(f"M18 71H{MIDDLE - 9}m18 0H{WIDTH - 18}", INK, 0.8))
        parts.append(put((MIDDLE, 71), tag("path", d=symbols.star(4, 5, 2), fill=INK)))
    top = min(y for _, y in rows.values()) - 24
    for x in sorted({x for x, _ in rows.values()}):
        parts.append(text("centres", (x + CENTERS_X, top), 13, "italic"))
        parts.append(text("units", (x + UNITS_X, top), 13, "italic"))
    for power, (x, y) in rows.items():
        parts.append(put((x + 28, y), symbols.unit(base.emblems[power], "A"), scale=0.8))
        parts.append(text(power, (x + 46, y), 17, align=0, room=76))
    return _placed(base, ["".join(parts)])


def after(facts: Sequence[Fact]) -> str:
    """Say which phase the arrows are from."""
    shown = min((fact.phase for fact in facts), key=phases.rank, default=None)
    return f"After {phases.title(shown)}" if shown else ""


def standings(base: BaseMap, view: View[Any], footnote: str) -> Group:
    season, doing = heading(view)
    parts: list[Part]
    if _corner(base):
        height = _panel_height(base)
        plate = tag("rect", width=WIDTH, height=height, fill=PAPER, stroke=INK, stroke_width=2)
        parts = [plate + stroke(f"M4 4H{WIDTH - 4}V{height - 4:g}H4Z", INK, 0.6)]
    else:
        height = 90
        # The frame is drawn over its edges.
        width, depth = FULL_WIDTH / BAND_ZOOM + 10, band_height(base) / BAND_ZOOM + 3
        parts = [tag("rect", y=-1, width=width, height=depth, fill=PAPER)]
    parts.append(text(season, (MIDDLE, 29), 29, "bold", room=WIDTH - 24))
    parts.append(text(doing, (MIDDLE, 54), 15, "italic", room=WIDTH - 24))
    unknown = unknown_centers(view)
    for power, (left, y) in _rows(base).items():
        if power in view.out:
            parts.append(text("out", (left + CENTERS_X, y), 15, "italic"))
            continue
        units = sum(u.power == power for u in (*view.units.values(), *view.dislodged.values()))
        for x, count, more in (
            (CENTERS_X, len(view.centers_of(power)), unknown),
            (UNITS_X, units, view.dark),
        ):
            at_least = "+" if more and power != view.viewer else ""
            parts.append(group(text(f"{count}{at_least}", (0, 0), 17, "bold"), at=(left + x, y)))
    if footnote:
        parts.append(text(footnote, (MIDDLE, height - 17), 13, "italic", room=WIDTH - 24))
    return _placed(base, parts, "standings")

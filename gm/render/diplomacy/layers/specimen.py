"""A made-up position that has all the colours of a board's maps, to choose one palette for them."""

from functools import lru_cache
from itertools import cycle

from gm.render.diplomacy.drawing import arrows, routes, symbols
from gm.render.diplomacy.drawing.basemap import CACHED_MAPS, BaseMap
from gm.render.diplomacy.drawing.powers import PALETTE
from gm.render.diplomacy.layers import legend, panel, terrain
from gm.render.picture import Part, Picture, group
from gm.render.svg import PAPER


@lru_cache(maxsize=CACHED_MAPS)
def specimen(base: BaseMap, nuclear: bool) -> Picture | None:
    """Return None for a board that may have too few spaces to show each colour on."""
    if base.chart.schematic or len(base.board.powers) > len(PALETTE):
        return None
    emblems = [base.emblems[power] for power in base.board.powers]
    owned = [
        terrain.Paint(emblem.colours.wash, opacity)
        for emblem in emblems
        for opacity in (terrain.OWNED, terrain.HOMELAND)
    ]
    shades = [terrain.CLEAR, terrain.FOG, terrain.ASHES] if nuclear else [terrain.CLEAR]
    on_sea, on_land = cycle(shades), cycle(shades + owned)
    parts: list[Part] = [terrain.blank(base, False)]
    for space in base.chart.plots:
        paint = next(on_sea if space in base.board.seas else on_land)
        parts.append(terrain.wash(base, space, paint))
    line = routes.bowed((0, 0), (50, 0), 0)
    for space, emblem in zip(base.chart.plots, cycle(emblems)):
        move = arrows.move(line, emblem.colours.line)
        parts.append(group(move, symbols.unit(emblem, "A"), at=base.anchor(space)))
    parts += [terrain.lettering(base), panel.fixed(base), legend.frame_and_key(base, nuclear)]
    box = (0, 0, base.chart.size[0], legend.height(base, nuclear))
    return Picture("", box, PAPER, tuple(parts), detailed=True)

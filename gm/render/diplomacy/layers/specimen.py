"""A made-up position with the colours of a board's maps, to choose one palette for them all."""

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
    pieces = [arrows.move(line, one.colours.line) + symbols.unit(one, "A") for one in emblems]
    pieces.append(symbols.salvo("incoming", 1))
    if nuclear:
        pieces += [symbols.blast(), symbols.crater(), symbols.date("S1904M"), symbols.cargo("nuke")]
    # A colour that covers too few pixels would give way to a near one.
    for space, piece in zip(base.chart.plots, cycle(pieces)):
        parts.append(group(piece, at=base.anchor(space), scale=2))
    parts += [terrain.lettering(base), panel.fixed(base), legend.frame_and_key(base, nuclear)]
    box = (0, 0, base.chart.size[0], legend.height(base, nuclear))
    return Picture("", box, PAPER, tuple(parts), detailed=True)

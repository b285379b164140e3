"""The frame, and the key below it."""

from functools import lru_cache

from gm.render.diplomacy.drawing import arrows, routes, symbols
from gm.render.diplomacy.drawing.basemap import CACHED_MAPS, BaseMap
from gm.render.diplomacy.drawing.powers import ABANDONED
from gm.render.diplomacy.layers import diagram, panel, terrain
from gm.render.svg import INK, PAPER, put, stroke, tag, text, width_of

ROW, SIZE, MARGIN, RIM = 32, 16, 20, 7

# A picture, its width, and what it means.
Entry = tuple[str, float, str]


def _swatch(paint: terrain.Paint) -> str:
    colour, opacity = paint
    return tag("rect", x=-21, y=-13, width=42, height=26, rx=2, fill=colour, fill_opacity=opacity)


def _borders(base: BaseMap) -> list[Entry]:
    """Return the key to a schematic map's lines, or to a real map's crossings."""
    if base.chart.crossings:
        return [(arrows.crossing((-16, 0), (16, 0)), 32, "adjacent")]
    meanings = {"A": "armies cross", "F": "fleets cross", "AF": "both cross"}
    used = {link.kinds for link in base.chart.links}
    return [
        (diagram.border(k, "M-15 0H15"), 30, words) for k, words in meanings.items() if k in used
    ]


def _rows(base: BaseMap, nuclear: bool) -> list[list[Entry]]:
    powers = base.board.powers
    example = base.emblems[powers[min(1, len(powers) - 1)]]
    line, colour = routes.bowed((-19, 0), (19, 0), 0), example.colours.line
    standard: list[Entry] = [
        (symbols.unit(example, "A"), 24, "army"),
        (symbols.unit(example, "F"), 32, "fleet"),
        (symbols.center(example), 15, "centre"),
        (symbols.center(ABANDONED), 13, "neutral"),
        (arrows.move(line, colour), 38, "move"),
        (arrows.failed_move(line, colour), 44, "failed"),
        (arrows.support(line, colour), 44, "support"),
        (put((0, -16), arrows.convoy(colour)), 42, "convoy"),
        (arrows.retreat(line, colour), 38, "retreat"),
        (symbols.badge("dislodged"), 12, "dislodged"),
        (symbols.badge("built"), 12, "built"),
        (symbols.badge("lost"), 12, "lost"),
    ]
    tether = arrows.tether(routes.bowed((-26, 0), (0, 0), 0), colour)
    weapons: list[Entry] = [
        (symbols.weapon(example, "nuke", 2), 27, "2 nukes"),
        (symbols.weapon(example, "scud"), 27, "scuds, number unknown"),
        (symbols.weapon(ABANDONED, "nuke"), 15, "abandoned"),
        (symbols.weapon(example, "scud", sign="lost"), 27, "spent or lost"),
        (symbols.cargo("nuke"), 14, "carried"),
        (tether + put((13, 0), symbols.weapon(example, "posted")), 54, "fired scud"),
        (arrows.recall(line, colour), 38, "recall"),
        (arrows.launch(line), 38, "launch"),
        (arrows.interception(line, colour), 46, "interception"),
    ]
    aftermath: list[Entry] = [
        (symbols.salvo("incoming", 2), 27, "nukes aimed here"),
        (symbols.salvo("stopped", 1), 27, "stopped"),
        (symbols.blast(), 28, "blast"),
        (_swatch(terrain.ASHES) + put((0, 0), symbols.crater(), scale=0.85), 42, "destroyed"),
        (_swatch(terrain.FOG) + symbols.date("S1904M"), 42, "dark until after these moves"),
        (symbols.center(None), 15, "owner unknown"),
        (symbols.last_seen(example, "A", "S1902M"), 28, "last seen"),
        (symbols.badge("hidden"), 12, "order hidden"),
        (symbols.badge("arrived"), 12, "out of the dark"),
    ]
    if base.chart.links:
        rows = [_borders(base) + standard[:4], standard[4:]]
    else:
        rows = [standard + _borders(base)]
    return [*rows, weapons, aftermath] if nuclear else rows


@lru_cache(maxsize=2 * CACHED_MAPS)
def height(base: BaseMap, nuclear: bool) -> int:
    """Return the height of the whole picture, key included."""
    below = panel.band_height(base) + 10 + ROW * len(_rows(base, nuclear))
    return base.chart.size[1] + round(below * panel.zoom(base))


def _spread(entries: list[Entry], y: float) -> str:
    widths = [width + 6 + width_of(words, SIZE, "regular") for _, width, words in entries]
    gap = (panel.FULL_WIDTH - 2 * MARGIN - sum(widths)) / (len(entries) - 1)
    parts, x = [], float(MARGIN)
    for (picture, width, words), whole in zip(entries, widths, strict=True):
        parts += [put((x + width / 2, y), picture), text(words, (x + width + 6, y), SIZE, align=0)]
        x += whole + gap
    return "".join(parts)


@lru_cache(maxsize=2 * CACHED_MAPS)
def frame_and_key(base: BaseMap, nuclear: bool) -> str:
    (width, top), bottom = base.chart.size, height(base, nuclear)
    window = f"M{RIM} {RIM}V{top - 2}H{width - RIM}V{RIM}Z"
    band = panel.band_height(base)
    # The standings lie under this layer, and show through a second window.
    opening = f"M{RIM} {top}v{band * panel.zoom(base):.1f}H{width - RIM}V{top}Z" if band else ""
    rows = (_spread(row, band + 2 + ROW * (n + 0.5)) for n, row in enumerate(_rows(base, nuclear)))
    return tag(
        "g",
        tag("path", d=f"M0 0H{width}V{bottom}H0Z{window}{opening}", fill=PAPER),
        stroke(window, INK, 1),
        stroke(f"M3 3H{width - 3}V{bottom - 3}H3Z", INK, 2),
        put((0, top), *rows, scale=panel.zoom(base)),
        class_="legend",
    )

"""Draws Escape from Catan's panel under the board: the ship's stock, and the Horseman's clock."""

from collections.abc import Iterator

from gm.games.catan.engine.rules import Rules
from gm.games.catan.escape import disasters, network
from gm.games.catan.model.state import View
from gm.render.catan.canvas import PHONE_WIDTH
from gm.render.catan.drawing import Drawing
from gm.render.catan.figures import cargo, horseman
from gm.render.catan.panels import MARGIN
from gm.render.catan.scenery import disc, good, starship
from gm.render.picture import Part, group
from gm.render.svg import ALARM, INK, PAPER, put, stroke, tag, text

HEIGHT = 142
TRACK = (300, PHONE_WIDTH - MARGIN - 14)  # its two ends


class EscapeDrawing(Drawing):
    def strips(self) -> Iterator[tuple[Part, int]]:
        yield group(_stock(self.rules, self.view), _clock(self.view)), HEIGHT


def _stock(rules: Rules, view: View) -> str:
    wanted, unfound = network.unstocked(view.table), network.unfound(view.table)
    parts = [put((MARGIN + 24, 38), starship(), scale=0.62)]
    parts.append(text(f"Stock {5 - len(wanted)} of 5", (MARGIN + 62, 40), 30, "bold", 0))
    for at, name in enumerate(rules.resources):
        missing = tag("g", good(name), opacity=0.45) + disc(0, 0, 27, "none", "#b5a988")
        parts.append(put((TRACK[0] + 14 + 68 * at, 40), missing if at in wanted else cargo(name)))
    for at, card in enumerate(network.SHIP_CARDS):
        x, found = 660 + 168 * at, card not in unfound
        box = tag("rect", x=x, y=26, width=28, height=28, rx=5, fill="none", stroke=INK)
        tick = stroke(f"M{x + 5} 40l8 8 14-22", "#0b7a3b", 6) if found else ""
        label = text(card.title(), (x + 38, 40), 28, "bold" if found else "regular", 0)
        parts += [box, tick, label]
    return tag("g", *parts, class_="stock", stroke_width=2)


def _clock(view: View) -> str:
    clock, step = disasters.clock(view.table), disasters.step(view.table)

    def along(steps: int) -> float:
        return round(TRACK[0] + (TRACK[1] - TRACK[0]) * min(steps, clock.end) / clock.end, 1)

    return tag(
        "g",
        text(f"Step {step} of {clock.end}", (MARGIN + 62, 106), 30, "bold", 0),
        put((MARGIN + 24, 106), horseman(), scale=0.7),
        stroke(f"M{TRACK[0]} 106H{TRACK[1]}", "#d9cfb2", 12),
        stroke(f"M{TRACK[0]} 106H{along(step)}", INK, 12),
        *(disc(along(at), 106, 9, ALARM if at > step else INK, PAPER) for at in clock.collapses),
        stroke(f"M{TRACK[1]} 88V124", ALARM, 9),
        disc(along(step), 106, 14, INK, PAPER, 3),
        class_="clock",
    )

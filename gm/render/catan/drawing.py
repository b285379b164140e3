"""Puts a map together from its layers. An expansion subclasses `Drawing`, and adds to them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar

from gm.games.catan.model.facts import Fact, RobberMoved, Rolled
from gm.games.catan.model.state import View
from gm.games.catan.ruleset import Catan
from gm.render.catan import island, marks, panels, pieces
from gm.render.catan.canvas import Canvas, is_land
from gm.render.catan.scenery import SEA
from gm.render.picture import Deferred, Group, Part, Picture, group
from gm.render.svg import PAPER, tag


class Drawing:
    """Draws one viewer's map."""

    registries: tuple[str, ...] = ("piece_art",)  # merged when expansions combine
    piece_art: ClassVar[Mapping[str, pieces.PieceArt]] = {}

    def __init__(self, ruleset: Catan, view: View, facts: Sequence[Fact]) -> None:
        self.view, self.facts, self.rules = view, facts, ruleset.rules(view.table)
        self.canvas = Canvas(ruleset.scene(view), grows=self.rules.bridges or self.rules.uses_sea)
        self.in_news = _hexes_in_news(view, facts)

    def terrain(self) -> Iterator[Part]:
        """Draw what seldom changes."""
        return island.island(self.canvas)

    def ground(self) -> Iterator[Part]:
        """Draw what lies under the pieces."""
        return marks.ground(self.canvas, self.in_news, self.view.table.roll)

    def figures(self) -> Iterator[Part]:
        """Draw what stands over the pieces."""
        return marks.standing(self.canvas, self.in_news)

    def dice(self) -> Iterator[Part]:
        rolls = [fact.dice for fact in self.facts if isinstance(fact, Rolled)]
        return panels.dice(rolls[-1] if rolls and sum(rolls[-1]) == self.view.table.roll else ())

    def strips(self) -> Iterator[tuple[Part, int]]:
        """Yield each extra panel under the board, and its height."""
        return iter(())

    def key(self) -> Iterator[panels.Entry]:
        return panels.entries(self.rules, self.canvas)

    def picture(self) -> Picture:
        canvas, view = self.canvas, self.view
        came, went = pieces.changes(self.rules.names(view.table), self.facts)
        track = any(not is_land(canvas.tiles[marker.hex]) for marker in canvas.scene.markers)
        standing = list(self.figures())  # before the names, which take the room that is left
        names = list(island.sea_names(canvas, track))

        key, key_height = panels.key(tuple(self.key()))
        own, own_height = [], 0
        for strip, strip_height in self.strips():
            own.append(group(strip, at=(0, own_height)))
            own_height += strip_height
        seats_height = own_height + panels.players_height(view)
        foot = round((seats_height + key_height) * canvas.unit)
        # A little too large, so that no sea shows at its edges once it is moved to a whole pixel.
        paper = tag("rect", x=-2, width=canvas.width + 4, height=foot + 2, fill=PAPER)

        def panel(y: float, *parts: Part) -> Group:
            return group(*parts, at=(canvas.left, y), scale=canvas.unit)

        return Picture(
            title=". ".join(filter(None, ("Map of Catan", *panels.heading(view)))),
            box=(canvas.left, canvas.top, canvas.width, canvas.bottom - canvas.top + foot),
            ground=SEA,
            parts=(
                *self.terrain(),
                *names,
                *self.ground(),
                *pieces.pieces(canvas, came, went, self.piece_art),
                *standing,
                panel(canvas.top, *panels.top(view)),
                group(paper, at=(canvas.left, canvas.bottom)),
                panel(canvas.bottom, *self.dice(), *own),
                panel(canvas.bottom + own_height * canvas.unit, *panels.players(self.rules, view)),
                panel(canvas.bottom + seats_height * canvas.unit, group(key, class_="legend")),
                Deferred(partial(island.spaces, canvas)),
            ),
            hooks=(("data_crowded", "yes" if canvas.is_wide else None),),
        )


def _hexes_in_news(view: View, facts: Sequence[Fact]) -> set[str]:
    """Return the hexes that the news is about: those in a fact's `hex` or `hexes`."""
    names = view.table.board.frame.hex_names
    news = (f for f in facts if not isinstance(f, RobberMoved) or f.hex == view.table.robber)
    told = (hex for fact in news for hex in (getattr(fact, "hex", -1), *getattr(fact, "hexes", ())))
    return {names[hex] for hex in told if hex >= 0}

"""Tracks what has been put on the map so far, and which spots are still free."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from gm.games.diplomacy.model.board import space_of
from gm.render.diplomacy.chart import CENTER, DATE, DISLODGED, MARK, UNIT, ZOOM
from gm.render.diplomacy.drawing.basemap import CACHED_MAPS, BaseMap
from gm.render.diplomacy.drawing.routes import Occupancy
from gm.render.picture import Group, group
from gm.render.svg import Point, Size, width_of

ZOOMS: dict[Size, float] = {UNIT: ZOOM, CENTER: ZOOM, MARK: 1.07, DATE: 1}


class Spot(NamedTuple):
    at: Point
    size: Size


class Extra(NamedTuple):
    picture: str
    size: Size
    name: str


def _quarters(spot: Spot) -> list[Spot]:
    (x, y), (width, height) = spot
    return [
        Spot((x + dx * width / 4, y + dy * height / 4), (width / 2, height / 2))
        for dy in (-1, 1)
        for dx in (-1, 1)
    ]


@lru_cache(maxsize=CACHED_MAPS)
def _labels(base: BaseMap) -> Occupancy:
    occupancy = Occupancy()
    for plot in base.chart.plots.values():
        for label in (plot.code, *plot.name, *plot.coasts.values()):
            width = width_of(label.text, label.size, label.face)
            occupancy.avoid(label.at, (width + 4, label.size * 0.7 + 2))
    return occupancy


class Scene:
    def __init__(self, base: BaseMap) -> None:
        self.base = base
        self.lines: list[str] = []
        self.pieces: list[Group] = []
        self.occupancy = Occupancy(_labels(base))
        self._used: set[Point] = set()
        self._extras: defaultdict[str, list[Extra]] = defaultdict(list)

    def place(self, space: str, spot: Spot, picture: str, size: Size, name: str) -> None:
        """Put a picture on a spot. `name` is its class, by which a page can find it."""
        scale = ZOOMS[size] * min(1, spot.size[0] / size[0], spot.size[1] / size[1])
        self._used.add(spot.at)
        self.occupancy.avoid(spot.at, (size[0] * scale * 0.7, size[1] * scale * 0.7))
        self.pieces.append(group(picture, at=spot.at, scale=scale, class_=name, data_in=space))

    def stand(self, place: str, picture: str, name: str, aside: bool = False) -> None:
        """Put something where a unit stands or, if that is taken, as near as there is room."""
        space = space_of(place)
        beside = self.base.chart.plots[space].dislodged
        spots = [
            Spot(self.base.anchor(place), UNIT),
            Spot(beside.get(place, beside[space]), DISLODGED),
        ]
        for spot in spots[1:] if aside else spots:
            if spot.at not in self._used:
                self.place(space, spot, picture, UNIT, name)
                return
        self._extras[space].append(Extra(picture, UNIT, name))

    def mark(self, space: str, picture: str, name: str) -> None:
        """Ask for a spot, which `lay_marks` gives out in the order of asking."""
        self._extras[space].append(Extra(picture, MARK, name))

    def lay_marks(self) -> dict[tuple[str, str], Point]:
        """Place the waiting marks. Return where they went, by space and picture."""
        laid = {}
        for space, extras in sorted(self._extras.items()):
            plot = self.base.chart.plots[space]
            spare = [Spot(plot.dislodged[space], DISLODGED), Spot(plot.date, DATE)]
            spare.append(Spot(plot.units[space], UNIT))
            spots = [Spot(at, MARK) for at in plot.marks]
            spots += [spot for spot in spare if spot.at not in self._used]
            spots = spots or [Spot(plot.date, DATE)]
            # When there are too many, the last are drawn small rather than on top of each other.
            while len(spots) < len(extras):
                largest = max(reversed(spots), key=lambda spot: min(spot.size[0], MARK[0]))
                spots.remove(largest)
                spots += _quarters(largest)
            for extra, spot in zip(extras, spots, strict=False):
                self.place(space, spot, *extra)
                laid[space, extra.picture] = spot.at
        self._extras.clear()
        return laid

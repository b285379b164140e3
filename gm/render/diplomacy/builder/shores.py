"""The coastline: Natural Earth's, generalised as a cartographer would for this scale."""

import shapely
from shapely import LineString, Point, Polygon
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from gm.render.diplomacy.builder.earth import place, polygons
from gm.render.diplomacy.builder.survey import SURVEY
from gm.render.diplomacy.chart import HEIGHT, WIDTH

FRAME = shapely.box(0, 0, WIDTH, HEIGHT)
SMALLEST_ISLAND = 22
SMALLEST_LAKE = 400


def _band(text: str) -> Polygon:
    width, *course = text.split()
    return LineString([place(point) for point in course]).buffer(float(width) / 2)


def _mass_at(land: BaseGeometry, where: str) -> Polygon:
    return next(part for part in polygons(land) if part.contains(Point(place(where))))


def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    # Mitred, so that capes stay sharp.
    return shape.simplify(0.5).buffer(by, join_style="mitre", mitre_limit=1.3)


def land_of(countries: dict[str, BaseGeometry]) -> BaseGeometry:
    land = shapely.union_all([shape.buffer(0.1) for shape in countries.values()]) & FRAME.buffer(30)
    britain, ireland = _mass_at(land, "-1,53"), _mass_at(land, "-8,53")
    italy = _mass_at(countries["Italy"], "12.5,42.5")
    jutland = _mass_at(countries["Denmark"], "9.2,56.2")
    land = shapely.union_all(
        [
            land - ireland.buffer(1),
            # Ireland stands off to leave the Irish Sea room for a fleet.
            translate(ireland, -14, 1),
            _grown(britain, 2.5),
            _grown(italy, 4.5),
            _grown(jutland, 3.5),
            *map(_band, SURVEY.shores.necks),
        ]
    )
    # Fjords narrower than their own outline would print as blots.
    land = land.buffer(0.7).buffer(-1.1).buffer(0.4)
    land -= shapely.union_all([_band(channel) for channel in SURVEY.shores.channels])
    masses = [
        Polygon(part.exterior, [r for r in part.interiors if Polygon(r).area > SMALLEST_LAKE])
        for part in polygons(land)
        if part.area > SMALLEST_ISLAND
    ]
    return shapely.set_precision(shapely.union_all(masses).simplify(0.45) & FRAME, 0.1)

"""A pixel grid over one space, on which boxes are laid without touching."""

from math import ceil

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from gm.render.diplomacy.chart import HEIGHT, WIDTH, Point

Grid = NDArray[np.float64]
Size = tuple[float, float]
Box = tuple[Point, Size]

GAP = 1
MARGIN = 11  # for the frame
# The cost of a box lying wholly outside its space. It misleads least out at sea.
OVER_WATER, OVER_LAND = 180, 700
NEAR_BORDER = 35


class Ground:
    def __init__(self, shape: BaseGeometry, land: BaseGeometry, taken: list[Box]) -> None:
        left, top, right, bottom = (int(edge) for edge in shape.bounds)
        self.xs = np.arange(max(left - 24, MARGIN), min(right + 24, WIDTH - MARGIN))
        self.ys = np.arange(max(top - 24, MARGIN), min(bottom + 24, HEIGHT - MARGIN))
        self.inside = self._mask(shape.buffer(-1.5))
        self.trespass = np.where(self._mask(land), OVER_LAND, OVER_WATER) * ~self.inside
        self.trespass += NEAR_BORDER * ~self._mask(shape.buffer(-8))
        self.taken = taken
        self._costs: dict[Size, Grid] = {}

    def _mask(self, shape: BaseGeometry) -> NDArray[np.bool_]:
        shapely.prepare(shape)
        return np.asarray(shapely.contains_xy(shape, self.xs[None, :], self.ys[:, None]))

    def _block(self, cost: Grid, size: Size, boxes: list[Box]) -> None:
        for (x, y), (width, height) in boxes:
            columns = np.abs(self.xs - x) < (width + size[0]) / 2 + GAP
            rows = np.abs(self.ys - y) < (height + size[1]) / 2 + GAP
            cost[np.ix_(rows, columns)] = np.inf

    def _cost(self, size: Size) -> Grid:
        """For each middle of a box of this size, how badly it strays from the space."""
        if size not in self._costs:
            dx, dy = ceil(size[0] / 2), ceil(size[1] / 2)
            padded = np.pad(self.trespass, ((dy + 1, dy), (dx + 1, dx)), constant_values=10**6)
            sums = padded.cumsum(0).cumsum(1)
            w, h = 2 * dx + 1, 2 * dy + 1
            cost = (sums[h:, w:] - sums[:-h, w:] - sums[h:, :-w] + sums[:-h, :-w]) / (w * h)
            cost[~self.inside] = np.inf
            self._block(cost, size, self.taken)
            self._costs[size] = cost
        return self._costs[size]

    def costs(self, size: Size, near: Point, laid: list[Box], care: float) -> Grid:
        """Distance from `near`, plus straying weighed by `care`; infinite where it collides."""
        cost: Grid = self._cost(size) * care + np.hypot(
            self.xs[None, :] - near[0], self.ys[:, None] - near[1]
        )
        self._block(cost, size, laid)
        return cost

    def best(self, costs: Grid) -> tuple[float, Point]:
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        return float(costs[row, column]), (int(self.xs[column]), int(self.ys[row]))

    def several(self, costs: Grid, count: int) -> list[tuple[float, Point]]:
        """The cheapest spots that are not next to each other."""
        found = []
        for _ in range(count):
            found.append(self.best(costs))
            self._block(costs, (0, 0), [(found[-1][1], (7, 7))])
        return found

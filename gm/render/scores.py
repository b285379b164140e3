"""The geometry of the chart of scores: one small panel to a seat, all on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

from gm.games.api import Score, Standings

WIDTH, HEIGHT = 160, 72
MARGIN = 6
LOWEST_TOP = 6


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    period: str
    score: Score


def top(counts: Sequence[Standings]) -> int:
    return max([LOWEST_TOP, *(score.points for count in counts for score in count.scores)])


def panels(counts: Sequence[Standings]) -> dict[str, list[Dot]]:
    found: dict[str, list[Dot]] = {}
    highest = top(counts)
    for step, count in enumerate(counts):
        along = step / (len(counts) - 1) if len(counts) > 1 else 0.5
        x = round(MARGIN + along * (WIDTH - 2 * MARGIN), 1)
        for score in count.scores:
            y = round(HEIGHT - score.points / highest * (HEIGHT - MARGIN), 1)
            found.setdefault(score.seat, []).append(Dot(x, y, count.period, score))
    return found

"""Finds the cheapest way to give each person a seat of their own."""

import math
from collections.abc import Sequence


def cheapest(costs: Sequence[Sequence[int]]) -> list[int]:
    """Return a column for each row, so that their costs have the least sum.

    It is the Hungarian method, since a board may have 40 seats. Rows must not outnumber columns.
    """
    columns = range(len(costs[0]) if costs else 0)
    row_price, column_price = [0.0] * len(costs), [0.0] * len(columns)
    holder: dict[int, int] = {}  # the row of each column that is taken
    for newcomer in range(len(costs)):
        # Search for the cheapest chain of moves that ends at a free column.
        slack = [math.inf] * len(columns)
        reached_from: dict[int, int | None] = {}
        visited: list[int] = []
        row, column = newcomer, None
        while column is None or column in holder:
            if column is not None:
                visited.append(column)
                row = holder[column]
            ahead = [one for one in columns if one not in visited]
            for one in ahead:
                if (cost := costs[row][one] - row_price[row] - column_price[one]) < slack[one]:
                    slack[one], reached_from[one] = cost, column
            column = min(ahead, key=slack.__getitem__)
            step = slack[column]
            row_price[newcomer] += step
            for one in visited:
                row_price[holder[one]] += step
                column_price[one] -= step
            for one in ahead:
                slack[one] -= step
        while (before := reached_from[column]) is not None:
            holder[column], column = holder[before], before
        holder[column] = newcomer
    return sorted(holder, key=holder.__getitem__)

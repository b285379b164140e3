"""What an order, a phase and the game page cost: python -m tests.bench.orders [--runs N]"""

import argparse
import tempfile
from pathlib import Path
from statistics import median
from time import process_time

import pytest

from gm.store.tables import Row
from gm.web.app import create_app
from tests.support import island
from tests.support.club import Club
from tests.support.postgres import Postgres
from tests.support.queries import counting_queries
from tests.support.workload import Workload

WORK = {
    "form": "The form, with its page",
    "api": "The API",
    "mail_stored": "Storing a mail",
    "mail_read": "Reading it",
    "phase": "A phase",
    "page": "The game page",
}
# Each row's title, its kind of game, and its age.
ROWS = (
    ("Diplomacy, year 5", "diplomacy", 1),
    ("Fogged, year 5", "fogged", 1),
    ("Fogged, year 41", "fogged", 10),
    ("Catan, turn 31", "catan", 1),
    ("Catan, turn 301", "catan", 10),
    ("Catan, ending turn 31", "catan, ending the turn", 1),
)
TABLES = Row.metadata.sorted_tables


class Saved:
    """A club's rows and clock as they are now, so that every run does the same work."""

    def __init__(self, club):
        self.club, self.time = club, club.time
        with club.context.engine.begin() as connection:
            for table in TABLES:
                connection.exec_driver_sql(f"CREATE TABLE saved_{table.name} AS TABLE {table.name}")

    def restore(self):
        self.club.time = self.time
        with self.club.context.engine.begin() as connection:
            for table in reversed(TABLES):
                connection.execute(table.delete())
            for table in TABLES:
                connection.exec_driver_sql(f"INSERT INTO {table.name} TABLE saved_{table.name}")


def measure(workload, saved, work, runs):
    """Return a cell of the table: the queries, and the median processor time."""
    times = []
    for _ in range(runs):
        saved.restore()
        run = getattr(workload, work)()
        with counting_queries() as statements:
            began = process_time()
            run()
            times.append(1000 * (process_time() - began))
    return f"{len(statements)}, {median(times):.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs
    print(f"| Queries, and ms | {' | '.join(WORK.values())} |\n{'|---' * (len(WORK) + 1)}|")
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        island.calm(pytest.MonkeyPatch())
        for title, kind, age in ROWS:
            club = Club(Path(folder), database_url=postgres.empty())
            workload = Workload(club, create_app(club.context), kind, age=age)
            saved, cells = Saved(club), dict.fromkeys(WORK, "")
            for work in WORK:
                if work != "phase" or not kind.startswith("catan"):
                    cells[work] = measure(workload, saved, work, runs)
            print(f"| {title} | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main()

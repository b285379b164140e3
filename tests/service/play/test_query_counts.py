"""An order, a phase and the game page take few queries, and no more in an old game."""

from collections import Counter

import pytest
from sqlalchemy import event

from gm.store.tables import Inbox, Outbox
from tests.support import ageing, island
from tests.support.club import Club
from tests.support.queries import counting_queries
from tests.support.workload import Workload
from tests.web.visitors import site_of

pytestmark = pytest.mark.databases("sqlite")

# On PostgreSQL. SQLite needs no statements for its locks. A form's count includes its page.
MOST = {
    "diplomacy": {"form": 27, "api": 11, "mail_read": 30, "phase": 41},
    "fogged": {"form": 30, "api": 11, "mail_read": 30, "phase": 46, "page": 12},
    "catan": {"form": 24, "api": 11, "mail_read": 32, "page": 10},
    "catan, ending the turn": {"form": 41, "api": 29, "mail_read": 50},
}
MOST_TO_STORE_MAIL = 5


@pytest.fixture(autouse=True)
def calm(monkeypatch):
    island.calm(monkeypatch)


def statements_of(workload, work):
    """Return what a piece of work sends, having checked that it made its step in the game."""
    run, before = getattr(workload, work)(), workload.steps()
    with counting_queries() as statements:
        run()
    assert workload.steps() == before + (0 if work in ("page", "mail_stored") else 1)
    return statements


@pytest.mark.databases("postgresql")
@pytest.mark.parametrize("kind", MOST)
def test_each_way_to_order_and_a_phase_take_few_queries(club, kind):
    site = site_of(club)
    for number, (work, most) in enumerate(MOST[kind].items()):
        workload = Workload(club, site, kind, f"game{number}")
        assert len(statements_of(workload, work)) <= most, work
    assert len(statements_of(workload, "mail_stored")) <= MOST_TO_STORE_MAIL


def costs(folder, kind, age, works):
    """Return the statements of each piece of work, and how many steps SQLite took to run them."""
    club, steps, found = Club(folder), Counter(), {}
    workload = Workload(club, site_of(club), kind, age=age)
    club.say(workload.seat, "status")
    for table in (Inbox, Outbox):
        ageing.add_past(club, table.__tablename__, 50 * age)

    @event.listens_for(club.context.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.update(["all"]), 10)

    for work in works:
        run = getattr(workload, work)()
        steps.clear()
        with counting_queries() as statements:
            run()
        found[work] = len(statements), steps["all"]
        club.work()
    club.context.engine.dispose()
    return found


@pytest.mark.parametrize(
    ("kind", "works"),
    [
        ("fogged", ("page", "form", "api", "mail_read", "phase")),
        ("catan", ("page", "form", "mail_read")),
        ("catan, ending the turn", ("api",)),
    ],
)
def test_nothing_costs_more_at_ten_times_the_age(tmp_path, kind, works):
    young, old = (costs(tmp_path / str(age), kind, age, works) for age in (1, 10))
    for work in works:
        assert old[work][0] == young[work][0], work
        assert 0 < old[work][1] <= 1.2 * young[work][1], work

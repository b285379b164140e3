from datetime import timedelta

import pytest
from sqlmodel import col, select

from gm.games.api import GM
from gm.mail import sending
from gm.service import lobby, outages, phases, plans, posts
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Inbox, Outbox, Player
from tests.support.club import POWERS, Club, address
from tests.support.dovecot import Authority


class Office(Club):
    """A club whose outbox is left to the real sender."""

    def __init__(self, folder, **settings):
        super().__init__(folder, **settings)
        # Dovecot takes no arrival time that lies in the future.
        self.time = self.time.replace(year=2020)
        outages.beat(self.judge)

    def open_game(self, people=("France",), **plan):
        players = {power: address(power) if power in people else "bot" for power in POWERS}
        plan = plans.Plan(
            name="lantern", ruleset="diplomacy", gm=address(GM), players=players, **plan
        )
        with self.judge.writing() as desk:
            lobby.start(lobby.create(desk, plan))

    def write(self, who, heading="Hello", **post):
        with self.judge.writing() as desk:
            posts.to_address(desk, address(who), Post(kind="notice", heading=heading, **post))

    def send(self, **after):
        self.time += timedelta(**after)
        with self.judge.writing() as desk:
            desk.set_pulse(outages.SWEEP, self.time)
        phases.catch_up(self.judge)
        sending.send_all(self.judge)

    def _all(self, query):
        with self.judge.reading() as desk:
            return list(desk.db.exec(query))

    def stored(self):
        return self._all(select(Inbox).order_by(col(Inbox.id)))

    def unsent(self):
        return self._all(select(Outbox).where(col(Outbox.due_at).is_not(None)))

    def failing(self):
        return self._all(select(Player.address).where(Player.failing != ""))

    def clock(self):
        with self.judge.reading() as desk:
            return Sitting.named(desk, "lantern").clock_for(None)


@pytest.fixture
def office(tmp_path, monkeypatch):
    """Makes one, given its settings. Maps are left out of its mail, since they are slow."""
    monkeypatch.setattr("gm.render.maps.png", lambda *_: None)
    made = []

    def make(**settings):
        made.append(Office(tmp_path / "office", **settings))
        return made[-1]

    yield make
    for one in made:
        one.judge.engine.dispose()


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
from alembic import command
from sqlmodel import col, select

from gm.games.dice import Dice
from gm.service import orders, phases
from gm.service.sitting import Sitting
from gm.store.database import migrate, migrating
from gm.store.tables import Journal
from tests.support.club import POWERS
from tests.support.positions import ARMED, TWO


def test_the_migrations_make_the_tables_that_the_code_expects(tmp_path):
    url = f"sqlite:///{tmp_path / 'x.db'}"
    migrate(url)
    migrate(url)
    with migrating(url) as config:
        command.check(config)  # raises at any difference


def test_writers_at_once_lose_no_order_and_close_one_phase(club):
    club.create()

    def hold(power):
        with club.judge.writing() as desk:
            sitting = Sitting.named(desk, "lantern")
            template = sitting.rules.report(sitting.view(power), ()).template
            orders.submit(sitting, sitting.seats[power], template)
        phases.tend(club.judge, 1)
        phases.tend(club.judge, 1)

    with ThreadPoolExecutor(7) as pool:
        list(pool.map(hold, POWERS))
    club.work()
    assert club.position()["phase"] == "F1901M"
    assert "no order given" not in club.last("France").text


def test_the_journal_and_the_seed_replay_to_the_stored_state(club):
    position = ARMED | {"nukes": {"France": ["PAR"], "Germany": ["MUN"]}}
    club.create(people=TWO, position=position)
    club.say("France", "Nuke PAR fires at MUN\ncall disarmament")
    for _ in range(6):
        club.wait(hours=48)
    with club.judge.reading() as desk:
        sitting = Sitting.named(desk, "lantern")
        rules, dice, chain, state = sitting.rules, Dice(sitting.game.seed), "", None
        for row in desk.db.exec(select(Journal).order_by(col(Journal.position))):
            chain = hashlib.sha256((chain + row.entry).encode()).hexdigest()
            entry = json.loads(row.entry)
            if entry["kind"] == "start":
                state = rules.start(entry["seats"], entry["options"], dice, entry["position"]).state
            elif entry["kind"] == "orders":
                given = msgspec.convert(entry["orders"], list[rules.order_type])
                state = rules.submit(state, entry["seat"], given, dice).state
            elif entry["kind"] == "leave":
                state = rules.leave(state, entry["seat"]).state
            else:
                state = rules.close(state, entry["prompt"], dice).state
        assert (state, chain) == (sitting.state, sitting.chain_head())
        assert len(state.destroyed) == 2
        assert (
            hashlib.sha256(sitting.game.seed.encode()).hexdigest() in club.mails("France")[0].text
        )

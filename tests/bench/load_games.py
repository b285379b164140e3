"""Games for the load benchmarks: a few that are played, and many copies of them."""

import itertools

import msgspec
from sqlalchemy import text
from sqlmodel import update

from gm.games import registry
from gm.games.api import GM
from gm.games.dice import Dice
from gm.service import lobby, orders, phases, plans
from gm.service.sitting import Sitting
from gm.store.tables import Outbox, Row
from tests.support.club import POWERS

RULESET = "nuclear-diplomacy"
WHOLE_GAMES = ("player", "game", "seat", "tenure", "clock", "journal", "snapshot")


def fogged_positions():
    """From bots' games: the first moves phase with seven powers under a mushroom cloud."""
    rules = registry.load(RULESET)
    for seed in itertools.count():
        dice = Dice(f"{seed:064}")
        state = rules.start(POWERS, registry.settle(rules, {}), dice, None).state
        while len(rules.in_play(view := rules.view(state, GM))) == 7 and rules.prompts(state):
            [prompt], position = rules.prompts(state), msgspec.to_builtins(rules.position(view))
            if position["fallout"] and prompt.clock == "moves":
                yield position
                break
            for seat in prompt.asked:
                seen = rules.view(state, seat)
                accepted = rules.check(seen, rules.bot(seen, dice.derive(seat))).accepted
                state = rules.submit(state, seat, accepted, dice).state
            state = rules.close(state, prompt.id, dice).state


def create(judge, name, position=None):
    """Seven people's game, whose first mails count as sent. Returns its id."""
    players = {power: f"{power.lower()}.{name}@players.example" for power in POWERS}
    gm = f"gm.{name}@players.example"
    plan = plans.Plan(name=name, ruleset=RULESET, gm=gm, players=players, position=position)
    with judge.writing() as desk:
        sitting = lobby.create(desk, plan)
        lobby.start(sitting)
        desk.db.flush()
        count_as_sent(desk)
    phases.tend(judge, sitting.game.id)
    return sitting.game.id


def count_as_sent(desk):
    desk.db.exec(
        update(Outbox).where(Outbox.due_at <= desk.now).values(due_at=None, sent_at=desk.now)
    )


def with_orders(judge, count):
    """Fogged games in which all have ordered as a bot would, and one waits for the deadline."""
    made = []
    for number, position in zip(range(count), fogged_positions(), strict=False):
        made.append(create(judge, f"fog{number}", position))
        with judge.writing() as desk:
            sitting = Sitting(desk, made[-1])
            orders.set_ready(sitting, sitting.seats[POWERS[0]], False)
            for power in POWERS:
                lines = sitting.rules.bot(sitting.view(power), Dice(f"{number:064}"))
                orders.submit(sitting, sitting.seats[power], lines)
            desk.db.flush()
            count_as_sent(desk)
    return made


def multiply(judge, times, tables=WHOLE_GAMES, **fixed):
    """On PostgreSQL, makes `times` as many of all these tables' rows. `fixed` is SQL, by column."""
    with judge.engine.begin() as connection:
        spans = {name: connection.scalar(text(f"SELECT max(id) FROM {name}")) for name in tables}

        def copy(column):
            name = f'"{column.name}"'
            parent = next((key.column.table.name for key in column.foreign_keys), None)
            if column.name in fixed:
                return fixed[column.name]
            if span := spans.get(column.table.name if column.primary_key else parent):
                return f"{name} + n * {span}"
            own = column.unique or (column.table.name, column.name) in _OWN
            return f"'c{spans['game']}-' || n || '-' || {name}" if own else name

        for table in [t for t in Row.metadata.sorted_tables if t.name in tables]:
            names = ", ".join(f'"{column.name}"' for column in table.c)
            rows = f"FROM {table.name}, generate_series(1, {times - 1}) n ORDER BY n, id"
            values = ", ".join(map(copy, table.c))
            connection.execute(text(f"INSERT INTO {table.name} ({names}) SELECT {values} {rows}"))
            connection.execute(
                text(f"SELECT setval('{table.name}_id_seq', max(id)) FROM {table.name}")
            )
        connection.execute(text("ANALYZE"))


_OWN = (("game", "name"), ("game", "mail_key"))

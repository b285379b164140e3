"""What a mail, a sweep, a send or a page asks of the database costs no more once it is old.

Each statement is run again on SQLite, whose count of its own steps does not depend on the machine.
"""

import re
import sqlite3
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import event

from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log
from tests.support import ageing
from tests.support.club import JUDGE, letter
from tests.web.visitors import FRANCE, Visitor, site_of

OLD_ROWS = 3000
MOST_STEPS = 4000  # passing over a row takes three steps or more
GROWING = "inbox outbox journal snapshot clock press reply_token confirmation game seat tenure"
CONSOLE = "/games/lantern/gm/console"


def grow_old(club):
    club.create(settings={"listed": "yes"}, press="both")
    visitors = [Visitor(site_of(club), club, who) for who in ("France", "gm")]
    for seat in ("France", "Italy"):
        club.say(seat, "press to England\nHello\nendpress\nstatus", to=club.mails(seat)[0])
    club.deliver(letter("stranger@elsewhere.example", JUDGE, "help"))
    club.wait(hours=48)
    ageing.add_past(club, "clock", OLD_ROWS, prompt="S1901M")
    for table in ("inbox", "outbox", "journal", "snapshot", "press", "confirmation"):
        ageing.add_past(club, table, OLD_ROWS)
    for table in ("inbox", "outbox"):
        ageing.add_past(club, table, OLD_ROWS, seat_id=club.rows("France")[0].seat_id)
    with club.context.writing() as tx:
        attribution = audit_log.Attribution("GM", "a slip")
        audit_log.record(LoadedGame.named(tx, "lantern"), attribution, "done a thing")
    return visitors


def live_a_day(club, france, gm):
    results = club.last("France")
    club.say("France", "A PAR - BUR\nA MAR - MOS")
    bare = results.reply("F BRE - MAO")
    del bare["In-Reply-To"], bare["References"]
    club.deliver(bare)
    club.say("Italy", "press to France\nPeace?\nendpress")
    club.say("France", "Gladly")
    club.say("Turkey", "I will write soon")
    club.deliver(letter("stranger@elsewhere.example", JUDGE, "list"))
    france.post(FRANCE, orders="A PAR - PIC")
    for path in ("/", "/games", "/account", f"{FRANCE}/table", f"{FRANCE}/overrides"):
        assert france.get(path).status == 200
    for path in (f"{FRANCE}/history/S1901M", "/games/lantern/deadlines.ics"):
        assert france.get(path).status == 200
    for path in ("/", CONSOLE, f"{CONSOLE}/mail", f"{CONSOLE}/mail?seat=france"):
        assert gm.get(path).status == 200
    club.wait(hours=40)  # reminders
    club.wait(hours=8)
    assert club.position()["phase"] != "F1901M"


@contextmanager
def statements_of(engine):
    found = {}

    def note(connection, cursor, statement, parameters, context, many):
        if not many and re.match("SELECT|UPDATE|DELETE", statement):
            found.setdefault(statement, []).append(parameters)

    event.listen(engine, "before_cursor_execute", note)
    yield found
    event.remove(engine, "before_cursor_execute", note)


def steps_of(database, statement, parameters):
    hundreds = []
    database.set_progress_handler(lambda: hundreds.append(1), 100)
    database.execute(statement, parameters).fetchall()
    database.rollback()
    return 100 * len(hundreds)


def costly(club, statements):
    """Describe each statement that scans a growing table, or passes over many of its rows."""
    found = []
    with closing(sqlite3.connect(club.context.engine.url.database)) as database:
        for statement, uses in statements.items():
            rows = database.execute(f"EXPLAIN QUERY PLAN {statement}", uses[0])
            plan = "; ".join(row[-1] for row in rows)
            scans = re.findall(r"SCAN (\w+)\b(?! USING (?:COVERING )?INDEX ix_\w+_un)", plan)
            steps = max(steps_of(database, statement, parameters) for parameters in uses)
            if steps > MOST_STEPS or set(scans) & set(GROWING.split()):
                shortened = re.sub(
                    r"^SELECT .{80,}? FROM", "SELECT … FROM", " ".join(statement.split())
                )
                found.append(f"{steps} steps: {shortened}\n    {plan}")
    return found


@pytest.mark.databases("sqlite")
def test_no_everyday_statement_reads_the_whole_past(club):
    visitors = grow_old(club)
    with statements_of(club.context.engine) as statements:
        live_a_day(club, *visitors)
    with statements_of(club.context.engine) as of_the_test_itself:
        club._progress()
    statements = {text: uses for text, uses in statements.items() if text not in of_the_test_itself}
    assert len(statements) > 50
    assert not (found := costly(club, statements)), "\n".join(found)


@pytest.mark.databases("sqlite")
def test_a_scan_and_a_long_search_are_both_noticed(club):
    club.create()
    ageing.add_past(club, "outbox", OLD_ROWS)
    scan = "SELECT id FROM clock WHERE title = ?"
    search = "SELECT id FROM outbox WHERE game_id = 1 AND failure = ?"
    assert len(costly(club, {scan: [("x",)], search: [("x",)]})) == 2


@pytest.mark.databases("sqlite")
def test_other_people_s_finished_games_do_not_slow_the_lists(club):
    club.create()
    france, engine = Visitor(site_of(club), club, "France"), club.context.engine
    steps = []
    for numbers in (range(1, 600), range(600, 6000)):
        with engine.begin() as connection:
            game = (
                connection.execute(ageing.TABLES["game"].select().filter_by(id=1)).one()._asdict()
            )
            games = [game | {"id": -n, "slug": f"old{n}", "status": "finished"} for n in numbers]
            connection.execute(ageing.TABLES["game"].insert(), games)
        with statements_of(engine) as statements:
            assert [france.get(path).status for path in ("/", "/games")] == [200, 200]
        with closing(sqlite3.connect(engine.url.database)) as database:
            steps.append(
                sum(steps_of(database, text, uses[0]) for text, uses in statements.items())
            )
    assert steps[1] < 1.2 * steps[0]

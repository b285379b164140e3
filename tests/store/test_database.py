from concurrent.futures import ThreadPoolExecutor

from alembic import command
from alembic.script import ScriptDirectory

from gm.service.core.loaded_game import LoadedGame
from gm.service.play import phases
from gm.service.play.submission import Request
from gm.service.play.submit import submit
from gm.store import migrating, revisions
from gm.store.database import transaction
from tests.support.club import POWERS


def test_the_migrations_make_the_tables_that_the_code_expects(tmp_path, database, request):
    url = f"sqlite:///{tmp_path / 'x.db'}"
    if database == "postgresql":
        url = request.getfixturevalue("postgres").empty()
    revisions.migrate(url)
    revisions.migrate(url)
    with transaction(url, writer=True) as connection:
        command.check(migrating.config(connection))  # raises at any difference
        scripts = ScriptDirectory.from_config(migrating.config(connection)).walk_revisions()
    assert revisions.known() == [script.revision for script in scripts][::-1]
    assert revisions.revision(url) == revisions.newest()


def test_writers_at_once_lose_no_order_and_close_one_phase(club):
    club.create()

    def hold(power):
        with club.context.writing() as tx:
            game = LoadedGame.named(tx, "lantern")
            template = game.rules.report(game.view(power), ()).template
            submit(game, game.seats[power], Request(template))
        phases.advance(club.context, 1)
        phases.advance(club.context, 1)

    with ThreadPoolExecutor(7) as pool:
        list(pool.map(hold, POWERS))
    club.work()
    assert club.position()["phase"] == "F1901M"
    assert "no order given" not in club.last("France").text

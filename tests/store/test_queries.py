"""A query that is built once sees all that its transaction has done."""

import re
import sys
from datetime import timedelta

import pytest
from sqlalchemy import bindparam
from sqlalchemy.orm import aliased
from sqlmodel import delete, select

from gm.service.core.loaded_game import MOST_STATES, LoadedGame
from gm.service.play.submission import Request
from gm.service.play.submit import submit
from gm.store import queries
from gm.store.queries import Query
from gm.store.tables import Absence, Game, Player, Seat
from tests.support.queries import counting_queries

BOTS = Query(select(Game.name).join(Seat).where(Seat.bot, Game.id == bindparam("game")))


@pytest.fixture
def game(club):
    club.create()
    with club.context.writing() as tx:
        yield LoadedGame.named(tx, "lantern")


def book(game):
    now = game.tx.now
    away = Absence(game_id=game.row.id, seat="Italy", starts_at=now, ends_at=now + timedelta(1))
    game.db.add(away)
    return away


def test_a_query_knows_the_tables_of_its_joins_subqueries_and_aliases():
    seated = select(aliased(Seat).id).exists()
    assert Query(select(Game.id).where(seated)).tables == {"game", "seat"}
    assert Query(select(Seat.id).outerjoin(Player)).tables == {"seat", "player"}


def test_each_query_of_the_program_knows_every_table_in_its_sql():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("gm.")]
    found = [one for module in modules for one in vars(module).values() if isinstance(one, Query)]
    assert len(found) > 40
    for query in found:
        named = set(re.findall(r'(?:FROM|JOIN|,) "?(\w+)', str(query._statement)))
        assert named & set(Game.metadata.tables) == query.tables, query._statement


def test_changes_are_written_first_only_if_the_query_could_see_them(game):
    book(game)
    with counting_queries() as statements:
        assert not BOTS.all(game.db, game=game.row.id)
    assert len(statements) == 1
    game.seats["Italy"].bot = True
    assert BOTS.all(game.db, game=game.row.id) == ["lantern"]


def test_an_answer_is_remembered_until_its_table_gains_or_loses_a_row(game):
    assert game.absences() == []
    away = book(game)
    assert game.absences() == [away]
    with counting_queries() as statements:
        assert game.absences() == [away]
    assert statements == []
    game.db.delete(away)
    assert game.absences() == []
    book(game)
    assert game.absences()
    game.db.exec(delete(Absence))
    assert game.absences() == []


def test_a_savepoint_that_is_undone_leaves_no_row_state_or_hash_behind(game):
    before = game.state, game.chain_head()
    with game.db.begin_nested() as trial:
        book(game)
        submit(game, game.seats["France"], Request(["A PAR - BUR"]))
        assert game.absences() and game.chain_head() != before[1]
        undone = game.row.head
        trial.rollback()
    game.reload()
    assert (game.state, game.chain_head()) == before
    assert game.absences() == []
    with pytest.raises(ValueError, match="not enough values"):
        game.state_at(undone)


def test_a_lock_that_was_taken_in_an_undone_savepoint_is_taken_again(club):
    club.create()
    with club.context.writing() as tx:
        game_id = tx.db.exec(select(Game.id)).one()
        with tx.db.begin_nested() as trial:
            tx.lock_game(game_id)
            trial.rollback()
        with counting_queries() as statements:
            tx.lock_game(game_id)
            tx.lock_game(game_id)
    assert len(statements) == 1


def test_a_transaction_keeps_few_states(game):
    for number in range(MOST_STATES + 1):
        submit(game, game.seats["France"], Request([f"A PAR - {('BUR', 'GAS')[number % 2]}"]))
    kept = game.db.info[queries._REMEMBERED].values()
    assert 0 < max(map(len, kept)) <= MOST_STATES

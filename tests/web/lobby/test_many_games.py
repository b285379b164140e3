"""Lists of games are paged, take a fixed number of queries, and hide nothing that needs one."""

import re
from datetime import timedelta

import msgspec
import pytest
from sqlmodel import select

from gm.service.admin import concerns, dashboard
from gm.service.admin.overrides import kinds
from gm.service.admin.overrides.proposals import Proposal
from gm.service.core.game_settings import GameSettings
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.plans import Plan
from gm.service.lobby import listings, lobby
from gm.service.queues import server_errors
from gm.store.tables import Game, Player
from tests.support import ageing
from tests.support.club import address
from tests.support.queries import counting_queries
from tests.support.reads import reads_of
from tests.web.visitors import ARMED, Visitor

pytestmark = pytest.mark.databases("sqlite", "postgresql")


def cards(page):
    return re.findall(r'<article class="card game">\s*<h\d><a [^>]*>([\w-]+)', page.html)


def queries(visitor, path):
    with counting_queries() as statements:
        assert visitor.client.get(path).status_code == 200
    return len(statements)


def id_of(club, name):
    with club.context.reading() as tx:
        return LoadedGame.named(tx, name).row.id


def add_games(club, count):
    """As many running, finished and forming games, of which France and the GM are in each."""
    for name in ("lantern", "over", "forming"):
        ageing.copy_game(club, count, name, keep=("gm", "France"))


@pytest.fixture
def three_kinds(club):
    club.create(settings={"listed": "yes"})
    club.create("over")
    ageing.change(club, "game", {"status": "finished", "agreed": {"how": "draw"}}, slug="over")
    ageing.change(
        club, "clock", {"closed_at": club.time, "due_at": None}, game_id=id_of(club, "over")
    )
    ageing.change(club, "seat", {"offered": True}, name="Turkey")
    plan = {"gm": address("gm"), "recruiting": True, "terms": GameSettings(listed=True)}
    with club.context.writing() as tx:
        players = {"France": address("France")}
        lobby.create(tx, Plan(name="forming", ruleset="diplomacy", players=players, **plan))


def test_ten_times_the_games_take_no_more_queries(club, site, three_kinds):
    gm, france = Visitor(site, club, "gm"), Visitor(site, club, "France")
    with club.context.reading() as tx:
        code = tx.db.exec(select(Player).where(Player.address == address("gm"))).one().calendar_code
    pages = [(gm, "/"), (gm, "/?page=99"), (france, "/"), (gm, "/games")]
    pages.append((gm, f"/calendar/{code}.ics"))

    def costs():
        with counting_queries() as by_mail, club.context.reading() as tx:
            dashboard.games_of(tx, tx.db.exec(select(Player).filter_by(calendar_code=code)).one())
        with counting_queries() as posting:
            france.post("/account", name="Marianne")
        return [*(queries(*page) for page in pages), len(by_mail), len(posting)]

    add_games(club, 4)
    few = costs()
    add_games(club, 45)
    ageing.leave_mail_unsent(club, failure="No answer")
    assert all(many <= usual <= 30 for many, usual in zip(costs(), few, strict=True)), (
        costs(),
        few,
    )
    assert gm.get(f"/calendar/{code}.ics").html.count("BEGIN:VEVENT") == 50

    seen = [name for number in range(1, 9) for name in cards(france.get(f"/?page={number}"))]
    assert len(seen) == len(set(seen)) == 150
    assert [name.partition("-")[0] for name in seen[::50]] == ["lantern", "forming", "over"]
    assert "30 more games wait for you" in france.get("/").text
    pages = [cards(gm.get(f"/games?forming={n}&offers={n}")) for n in (1, 2, 3)]
    assert [len(page) for page in pages] == [40, 40, 20]
    assert len({name for page in pages for name in page}) == 100


@pytest.mark.databases("sqlite")
def test_a_gm_s_quiet_games_are_not_loaded_beyond_the_page(club, site):
    club.create(ruleset="diplomacy")
    gm = Visitor(site, club, "gm")
    ageing.copy_game(club, 19)
    one_page = reads_of(gm, "/")
    ageing.copy_game(club, 180)
    ageing.leave_mail_unsent(club)
    ten_pages = reads_of(gm, "/")
    assert ten_pages.queries == one_page.queries
    assert ten_pages.size < one_page.size + 180 * 100  # a short row for each


def test_each_kind_of_concern_brings_its_game_to_the_first_page(club, site):
    club.create("zz-mail", ruleset="diplomacy")
    club.create(ruleset="diplomacy")
    club.say("France", "A PAR - MOS", to=club.mails("France")[0])
    names = ageing.copy_game(club, 40)
    hour = timedelta(hours=1)
    proposal = Proposal(1, kinds.Rollback(), "roll back", "a slip", [], club.time)
    troubles = [
        ("game", {"status": "parked"}),
        ("game", {"status": "paused"}),
        ("game", {"proposal": msgspec.to_builtins(proposal)}),
        ("clock", {"deadline": club.time - hour}),
        ("clock", {"review_until": club.time + hour}),
        ("seat", {"offered": True}),
        ("seat", {"misses": 1}),
        ("seat", {"held": [["A PAR H"]]}),
    ]
    troubled = {"zz-mail"}
    for table, values in troubles:
        troubled.add(name := names.pop())
        game_id = id_of(club, name)
        where = {"id": game_id} if table == "game" else {"game_id": game_id}
        ageing.change(club, table, values, **where | ({"name": "Italy"} if table == "seat" else {}))
    troubled.add(name := names.pop())
    ageing.change(club, "player", {"failing": "full"}, address=f"{name}.{address('Italy')}")
    gm = Visitor(site, club, "gm")
    troubled.add(name := names.pop())
    with club.context.writing() as tx:
        stuck = {"seat_id": LoadedGame.named(tx, name).seats["Italy"].id, "failure": "No answer"}
        server_errors.note(tx, server_errors.REFUSING, "over quota")  # which concerns them all
    ageing.change(club, "outbox", stuck | {"due_at": club.time + hour}, id=1)

    assert set(cards(gm.get("/"))[: len(troubled)]) == troubled
    with club.context.reading() as tx:
        assert set(tx.db.exec(select(Game.slug).where(concerns.may_have_any(tx)))) == troubled


def test_the_order_of_the_pages_tells_a_gm_in_fog_nothing(club, site):
    club.create(position=ARMED | {"fallout": {"GAS": "F1909M"}})
    names = ageing.copy_game(club, 25)
    gm = Visitor(site, club, "gm")
    with club.context.writing() as tx:
        server_errors.note(tx, server_errors.REFUSING, "over quota")
    before = [gm.get(f"/?page={number}").text for number in (1, 2)]
    hidden = {"misses": 1, "held": [["A PAR H"]]}
    ageing.change(club, "seat", hidden, game_id=id_of(club, names[-1]), name="Italy")
    assert [gm.get(f"/?page={number}").text for number in (1, 2)] == before


def test_orders_that_are_owed_come_before_nearer_deadlines(club, site):
    club.create(ruleset="diplomacy")
    names = ageing.copy_game(club, 25, keep=("France",))
    ageing.change(club, "clock", {"said": {"France": "ready"}})
    far = {"said": {}, "deadline": club.time + timedelta(days=9)}
    ageing.change(club, "clock", far, game_id=id_of(club, names[-1]))
    ageing.change(club, "seat", {"unread_press": {"italy": 1}}, game_id=id_of(club, names[-2]))
    page = Visitor(site, club, "France").get("/")
    assert cards(page)[:3] == [names[-2], names[-1], "lantern"]
    assert "more game" not in page.text


def test_an_old_listed_game_is_found_behind_many_unlisted_ones(club, site, monkeypatch):
    monkeypatch.setattr(listings, "FINISHED_SEARCHED", 4)
    monkeypatch.setattr(listings, "MOST_LISTED", 3)
    club.create("classic", ruleset="diplomacy", settings={"listed": "yes"})
    club.create(ruleset="diplomacy")
    ageing.change(club, "game", {"status": "finished", "agreed": {"how": "draw"}})
    ageing.change(club, "clock", {"closed_at": club.time, "due_at": None})
    fan = Visitor(site, club, "fan")

    def watchable(path):
        return re.findall(r'<li><a href="/games/([\w-]+)"', fan.get(path).html)

    assert watchable("/") == ["classic"]
    assert "All games to watch" not in fan.get("/").text
    ageing.copy_game(club, 5)
    assert 'href="/?watch=1#watch"' in fan.get("/").html
    assert watchable("/?watch=1") == ["classic"]
    with club.context.reading() as tx:
        assert [game.slug for game in listings.newest(tx)] == ["classic"]

    later = ageing.copy_game(club, 4, "classic")
    assert watchable("/?watch=1") + watchable("/?watch=2") == [*later[::-1], "classic"]
    assert watchable("/?watch=-1") == watchable("/?watch=1")
    assert watchable(f"/?watch={10**30}") == watchable("/?watch=2")


@pytest.mark.databases("sqlite")
def test_a_game_whose_state_is_broken_leaves_the_others_listed(club, site):
    club.create("broken", ruleset="diplomacy")
    club.create(ruleset="diplomacy")
    ageing.change(club, "snapshot", {"state": "{}"}, game_id=id_of(club, "broken"))
    club.wait(hours=49)
    for person, words in (("France", "stopped after a fault"), ("gm", "parked after a fault")):
        page = Visitor(site, club, person).get("/")
        assert sorted(cards(page)) == ["broken", "lantern"]
        assert words in page.text
    sound = next(mail for mail in club.mails("gm") if "[lantern]" in mail.subject)
    assert "broken: parked" in club.say("gm", "my games", to=sound).text

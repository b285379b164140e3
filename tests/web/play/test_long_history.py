"""History is paged, costs the same at any age, and tells what reading the whole game would."""

import re
from html import unescape

import pytest

from gm.mail.commands.types import History
from gm.mail.handlers import lookups
from gm.service.admin.overrides import kinds
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log, past_clocks, past_phases, score_chart, timeline
from tests.support import ageing
from tests.support.club import Club, address
from tests.support.reads import measuring_reads, reads_of
from tests.web.island import POSITION, RED, SEATS
from tests.web.visitors import ARMED, FRANCE, Visitor


def link(page, rel):
    found = re.search(rf'rel="{rel}" href="([^"#]*)', page.html)
    return found and unescape(found[1])


def listed(page):
    return [unescape(url) for url in re.findall(r'<li><a href="([^"]*/history/[^"]*)"', page.html)]


def quiet_island(club):
    """Blue collects nothing, so its turns pass by themselves."""
    position = POSITION | {"settlements": {"Red": [21], "White": [47]}, "roads": {}}
    position["hands"] = {"Red": "1 wool", "White": "1 wool"}
    players = {seat: address(seat) for seat in SEATS}
    club.create(ruleset="catan", players=players, position=position)


def test_a_hundred_years_cost_what_ten_do(club, site):
    club.create()
    france = Visitor(site, club, "France")
    bearer = {"Authorization": f"Bearer {france.token(FRANCE)}"}
    costs = []
    for year in (1911, 2001):  # by the first, a page is full
        ageing.play_on(club, ageing.year(year))
        paths = ["", "/history", "/history/S1903M", f"/history/F{year - 1}M"]
        paths = [*(FRANCE + path for path in paths), "/api/v1/history?page=1", "/api/v1/view"]
        costs.append({n: reads_of(france, path, headers=bearer) for n, path in enumerate(paths)})
    for young, old in zip(costs[0].values(), costs[1].values(), strict=True):
        assert old.queries <= young.queries <= 22
        assert old.size < 1.1 * young.size

    whole = france.client.get("/api/v1/history", headers=bearer).json
    assert len(whole["standings"]) == 101
    parts = [
        france.client.get(f"/api/v1/history?page={number}", headers=bearer).json
        for number in range(40, 0, -1)
    ]
    for key in ("phases", "standings"):
        assert [one for part in parts for one in part[key]] == whole[key]
    assert parts[0] == {"phases": [], "standings": []}
    assert france.client.get("/api/v1/history?page=x", headers=bearer).status_code == 400

    page, urls = france.get(f"{FRANCE}/history"), []
    assert "Chart the whole game" in page.text
    while urls.extend(listed(page)) or link(page, "next"):
        page = france.get(f"{FRANCE}/history{link(page, 'next')}")
    assert [url.rpartition("/")[2] for url in urls[::-1]] == [one["id"] for one in whole["phases"]]
    assert listed(france.get(f"{FRANCE}/history?page={10**30}")) == listed(page)
    chart = " ".join(france.get(f"{FRANCE}/chart?page={number}").text for number in (1, 2))
    assert all(str(year) in chart for year in range(1900, 2001))


def test_a_cloud_of_forty_years_costs_what_one_of_four_does(club, site):
    club.create()
    ageing.play_on(club, ageing.year(1902))
    club.override(kinds.Edit(("fallout MUN F1999M",)))
    france, costs = Visitor(site, club, "France"), []
    for year in (1906, 1942):
        ageing.play_on(club, ageing.year(year))
        assert re.search(r"MUN[^.]*Spring 1902", france.get(FRANCE).text)
        costs.append(reads_of(france, FRANCE))
    young, old = costs
    assert old.queries == young.queries
    assert old.size < 2 * young.size  # the state keeps what it has yet to publish


def test_turn_400_costs_what_turn_40_does(club, site):
    quiet_island(club)
    red, costs = Visitor(site, club, "Red"), []
    for turn in (40, 400):
        ageing.play_on(club, ageing.turn(turn))
        passed = next(url for url in listed(red.get(f"{RED}/history?page=99")) if "near=" in url)
        paths = (RED, f"{RED}/history", f"{RED}/history/T10", passed)
        costs.append([reads_of(red, path) for path in paths])
    for young, old in zip(*costs, strict=True):
        assert old.queries <= young.queries + 1 <= 30  # a turn may or may not end with a question
        assert old.size < 1.5 * young.size


def test_history_by_mail_and_the_sandbox_do_not_slow_with_age(club, site):
    quiet_island(club)
    red, costs = Visitor(site, club, "Red"), []

    def history(**asked):
        with measuring_reads(club) as reads, club.context.reading() as tx:
            sections = lookups.past(LoadedGame.named(tx, "lantern"), "Red", History(**asked))
        assert any(section.lines for section in sections)
        return reads

    for turn in (30, 300):
        ageing.play_on(club, ageing.turn(turn))
        sandboxes = (f"{RED}/sandbox", f"{RED}/sandbox?phase=T10")
        pages = [reads_of(red, path) for path in sandboxes]
        costs.append([history(until="T10"), history(), *pages])
    young, old = costs
    assert [reads.queries for reads in old] == [reads.queries for reads in young]
    for before, after in zip(young[1:], old[1:], strict=True):
        assert after.size < 1.5 * before.size


def test_earlier_and_later_walk_through_every_turn_once_even_after_a_rollback(club, site):
    quiet_island(club)
    ageing.play_on(club, ageing.turn(20))
    club.override(kinds.Rollback("T16"))
    ageing.play_on(club, ageing.turn(32))
    red = Visitor(site, club, "Red")
    urls = [url for n in (1, 2) for url in listed(red.get(f"{RED}/history?page={n}"))][::-1]
    turns = [int(found[1]) for url in urls if (found := re.search(r"/T(\d+)(\?|$)", url))]
    assert turns == list(range(1, len(turns) + 1))
    assert len(turns) >= 31
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        whole = timeline.entries(game, "Red", past_clocks.whole(game))
        told = timeline._turns(game, "Red", 0, game.row.head)
        for at, entry in enumerate(whole):
            near = "" if entry.waited else entry.clock.prompt
            found = timeline.with_neighbours(game, "Red", entry.prompt, entry.replay, near)
            assert list(found) == [None, *whole, None][at : at + 3]
            if entry.prompt in told:
                past = timeline.past_phase(game, entry.clock, "Red", entry.prompt)
                assert past.facts == told[entry.prompt][1]
    passed = next(url for url in urls if "near=" in url)
    assert red.get(passed.partition("?")[0]).text == red.get(passed).text  # an older link
    assert red.get(f"{RED}/history/T99?near=T1").status == 404


@pytest.fixture(scope="module")
def war(tmp_path_factory):
    """Bots fight under clouds, and then all hold while the clouds lift."""
    club = Club(tmp_path_factory.mktemp("war"))
    dark = dict.fromkeys(["BUR", "MUN", "BEL", "RUH"], "F1906M") | {"VEN": "F1908M"}
    club.create(position=ARMED | {"fallout": dark})

    def as_a_bot(game, seat):
        return game.rules.bot(game.view(seat), game.dice.derive(seat))

    ageing.play_on(club, ageing.year(1908), orders=as_a_bot)
    ageing.play_on(club, ageing.year(1920))
    yield club
    club.context.engine.dispose()


def test_a_page_has_all_that_came_to_light_however_much_later(war, monkeypatch):
    with war.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        clocks = past_phases.played(game)[:12]

        def read():
            return [timeline.past_phase(game, clock, "Turkey") for clock in clocks]

        found = read()
        assert any(past.since for past in found)
        first = clocks[0]
        assert past_phases.until_settled(game, first, first.closed_position)[1] < game.row.head
        monkeypatch.setattr(type(game.rules), "settled", lambda *_: False)
        assert found == read()


@pytest.mark.parametrize("size", [3, 7])
def test_the_charts_of_the_pages_make_up_that_of_the_whole_game(war, size):
    with war.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        last = past_clocks.page(game, size, 1)[1].last
        stretches = [past_clocks.page(game, size, number)[0] for number in range(last, 0, -1)]
        parts = [score_chart.standings(game, "Turkey", stretch) for stretch in stretches]
        views = [timeline.before(game, clock, "Turkey") for clock in game.clocks()]
        whole = game.rules.chart(views, game.facts("Turkey", 0, game.row.head))
    assert [count for part in parts for count in part] == whole
    assert whole != list({c.period: c for c in map(game.rules.standings, views)}.values())


def test_the_log_of_overrides_is_paged(club, site):
    club.create()
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        for number in range(120):
            audit_log.record(game, audit_log.Attribution("GM", f"Slip {number}."), "done a thing")
    france = Visitor(site, club, "France")
    pages = [france.get(f"{FRANCE}/overrides?page={number}").text for number in (1, 2, 3)]
    assert re.findall(r"Slip (\d+)", " ".join(pages)) == [str(n) for n in range(119, -1, -1)]
    assert "Slip 69." not in pages[0]

"""The site, for a game whose orders act at once."""

import re

import pytest

from tests.support.club import Club, address
from tests.web.island import BLUE, POSITION, RED, SEATS, position, settle
from tests.web.visitors import Visitor, site_of, typed


@pytest.fixture
def red(club, site):
    settle(club)
    return Visitor(site, club, "Red")


def test_the_page_shows_the_hand_and_speaks_of_no_file_or_readiness(red):
    page = red.get(RED)
    assert re.search(r"<b>4</b> wool", page.html)
    assert "you lack 2 ore" in page.text
    assert "Blue: 2 points, 2 cards" in page.text
    for words in ("on file", "On file", "am ready", "Wait for me", "Reply with"):
        assert words not in page.text.partition("Rules and players")[0]
    assert "Your move" in red.get("/").text


@pytest.mark.parametrize("fields", [{"do": "tap road 2-3"}, {"orders": "road 2-3"}])
def test_an_order_keeps_the_turn_and_mails_no_receipt(club, red, fields):
    mails = len(club.rows("Red"))
    page = red.post(RED, **fields)
    club.work()
    assert "Red built a road on 2-3." in page.text
    assert not re.search(r"\bstay\b", page.text)
    assert position(club)["on_turn"] == "Red"
    assert len(club.rows("Red")) == mails


def test_a_post_that_comes_twice_acts_once(club, red):
    page = red.get(RED)
    red.submit(page, do="tap bank 3 wool for grain")
    again = red.submit(page, do="tap buy")
    assert (again.status, position(club)["hands"]["Red"]["grain"]) == (409, 3)
    assert "Nothing was done" in again.text


def test_a_tap_leaves_what_is_typed_and_a_refusal_comes_back_to_be_mended(club, red):
    assert typed(red.post(RED, do="tap road 2-3", orders="settle 3")) == "settle 3"
    page = red.post(RED, orders="road 3-4\ncity 21\nroad 4-5")
    assert "you lack 2 ore" in page.text
    assert typed(page) == "city 21\nroad 4-5"
    assert "3-4" in position(club)["roads"]["Red"]
    assert position(club)["on_turn"] == "Red"


def test_a_standing_order_outlives_the_turn_that_its_page_showed_and_a_build_does_not(
    club, site, red
):
    blue = Visitor(site, club, "Blue")
    old, reds = blue.get(BLUE), red.get(RED)
    red.post(RED, do="tap end")
    assert "Done" in blue.submit(old, do="tap always discard ore").text
    assert red.submit(reds, do="tap road 2-3").status == 409
    blue.post(BLUE, do="withdraw always discard ore")
    assert not position(club).get("standing")


def test_a_typed_resignation_is_asked_about_first(club, red):
    ask = red.post(RED, orders="resign")
    assert "cannot be taken back" in ask.text
    assert not position(club).get("out")
    done = red.submit(ask, do="send")
    assert position(club)["out"] == ["Red"]
    assert "Not done" not in done.text


def test_the_news_runs_from_the_viewers_last_turn(club, site, red):
    red.post(RED, do="tap road 2-3")
    blue = Visitor(site, club, "Blue")
    assert "Red built a road on 2-3." in blue.get(BLUE).text
    red.post(RED, do="tap end")
    assert "Red built a road on 2-3." in blue.get(BLUE).text
    assert "Red built a road on 2-3." not in red.get(RED).text
    assert "Blue rolled" in red.get(RED).text


def test_an_offer_is_mailed_and_then_accepted_off_turn(club, site, red):
    red.post(RED, do="tap offer 1 wool for 2 ore to Blue; wait")
    club.work()
    assert "Red offers Blue 1 wool for 2 ore" in club.last("Blue").text
    blue = Visitor(site, club, "Blue")
    assert "Red waits for your answer" in blue.get(BLUE).text
    assert "Blue gave Red 2 ore for 1 wool." in blue.post(BLUE, do="tap yes").text
    assert position(club)["on_turn"] == "Red"


def test_a_counter_and_the_deal_show_on_my_games(club, site, red):
    red.post(RED, do="tap offer 1 wool for 2 ore to Blue")
    blue = Visitor(site, club, "Blue")
    assert "Red offers Blue 1 wool for 2 ore" in blue.get("/").text
    blue.post(BLUE, do="tap counter 1 ore for 1 wool")
    assert "Blue offers Red 1 ore for 1 wool" in red.get("/").text
    red.post(RED, do="tap yes")
    assert "Red gave Blue 1 wool for 1 ore." in blue.get("/").text


def test_a_launch_waits_for_retaliation_and_then_the_turn_goes_on(club, site):
    hands = {"Red": "1 wool", "Blue": "1 wool"}
    settle(club, "thermonuclear-catan", hands=hands, missiles={"Red": 1, "Blue": 1})
    red, blue = Visitor(site, club, "Red"), Visitor(site, club, "Blue")
    assert "Waiting for Blue." in red.post(RED, do="tap launch T").html
    page = blue.get(BLUE)
    assert "Red's missile is flying at T." in page.text
    assert "Blue struck J" in blue.submit(page, do="tap retaliate J").text
    assert "Trade or end your turn." in red.get(RED).text


def test_bots_have_moved_by_the_time_that_the_page_comes_back(club, site):
    players = {"Red": address("Red"), "Blue": "bot", "White": "bot"}
    club.create(ruleset="catan", players=players, position=POSITION)
    page = Visitor(site, club, "Red").post(RED, do="tap end")
    assert "Red's turn 4" in page.text
    assert "White rolled" in page.text


def test_history_and_the_chart(club, red):
    red.post(RED, orders="road 2-3\nsettle 3\nend")
    assert re.search(r"Red <b>3</b>", red.get(f"{RED}/history").html)
    assert "Red built a settlement on 3." in red.get(f"{RED}/history/T1").text
    assert red.client.get(f"{RED}/map.png?phase=T1").mimetype == "image/png"


def test_the_sandbox_goes_on_from_the_middle_of_a_turn_and_changes_nothing(club, red):
    red.post(RED, do="tap road 2-3")
    before = position(club)
    page = red.post(f"{RED}/sandbox", orders="settle 3")
    assert "Red built a settlement on 3." in page.text
    assert "Sandbox: Red's turn 1" in page.text
    assert "you lack" in red.submit(page, orders="Red: road 3-4\nRed: city 3").text
    assert "Sandbox: Blue's turn 2" in red.submit(page, orders="").text
    assert position(club) == before


def test_two_games_that_differ_in_a_rivals_hand_look_the_same(tmp_path):
    def pages(folder, blue, white, card):
        folder.mkdir()
        club = Club(folder)
        settle(club, hands={"Red": "4 wool", "Blue": blue, "White": white}, cards={"Blue": [card]})
        red = Visitor(site_of(club), club, "Red")
        page = red.get(RED)
        shown = (page, red.submit(page, f"{RED}/check", menu=""), red.get(f"{RED}/sandbox"))
        return [re.sub(r'name="csrf_token" value="[^"]*"', "", each.html) for each in shown]

    one = pages(tmp_path / "a", "2 ore", "2 brick", "point")
    assert one == pages(tmp_path / "b", "2 brick", "2 ore", "knight")


def test_a_game_is_created_with_its_number_of_seats_and_of_rounds(tmp_path):
    club = Club(tmp_path, creators=address("ann"))
    ann = Visitor(site_of(club), club, "ann")
    form = ann.get("/new-game")
    sizes = re.findall(r'name="([\w-]+)\.size">(.*?)</select>', form.html, re.DOTALL)
    offered = {name: re.findall(r'value="(\d)"', options) for name, options in sizes}
    assert (offered["catan"], offered["zombie-catan"]) == (["3", "4", "5", "6"], ["3", "4"])
    assert "diplomacy" not in offered
    fields = {
        "name": "isle",
        "pace": "steady",
        "talk": "white",
        "plays": "yes",
        "ruleset": "catan",
        "bots": "2",
        "catan.size": "3",
    }
    assert "1 to 1000" in ann.submit(form, **fields, **{"catan.rounds": "0"}).text
    ann.submit(form, **fields, **{"catan.rounds": "37"})
    assert position(club, name="isle")["seats"] == ["Red", "Blue", "White"]


@pytest.mark.parametrize("ruleset", ["thermonuclear-catan", "escape-from-catan"])
def test_set_up_has_a_board_taps_and_a_sandbox(club, site, ruleset):
    club.create(ruleset=ruleset, players={seat: address(seat) for seat in SEATS})
    red = Visitor(site, club, "Red")
    for path in (RED, f"{RED}/sandbox"):
        page = red.get(path)
        assert 'data-space="21"' in page.html
        assert '"label":"Place"' in red.submit(page, f"{path}/check", menu="").html
    assert red.get(f"{RED}/history").status == 200


def test_the_site_offers_no_choice_that_the_rules_would_refuse(tmp_path):
    club = Club(tmp_path, creators=address("Red"))
    red = Visitor(site_of(club), club, "Red")
    fields = {"name": "isle", "ruleset": "catan", "pace": "steady", "talk": "white"}
    forming = red.post("/new-game", **fields)
    assert "drawn by lot" in forming.text
    assert "Choice 1" not in forming.text
    settle(club, "escape-from-catan")
    table = red.get(f"{RED}/table").text
    assert "Vote to pause" in table
    assert "draw" not in table.partition("Absences")[0]


def test_accepting_from_an_old_page_does_not_take_a_new_offer(club, site, red):
    blue = Visitor(site, club, "Blue")
    red.post(RED, orders="offer 3 brick for ore to Blue\nwait")
    generous = blue.get(BLUE)
    red.post(RED, orders="withdraw\noffer brick for 2 ore to Blue\nwait")
    assert blue.submit(generous, do="tap yes").status == 409
    assert position(club)["hands"]["Blue"] == {"ore": 2}
    blue.post(BLUE, do="tap yes")
    assert position(club)["hands"]["Blue"] == {"brick": 1}

"""What a page says will happen, or has happened, is what the judge does."""

import pytest

from gm.games import registry
from gm.games.api import GMS_RULING, Ending
from gm.service.accounts import accounts
from gm.service.admin.overrides import kinds
from gm.service.ops import failure_notices, outbox, pruning
from gm.store.tables import Outbox
from tests.support.browser import code_in
from tests.support.club import JUDGE, Club, address, letter
from tests.support.positions import FOGGED, TWO
from tests.web.visitors import FRANCE, Visitor, play, site_of

WITH_A_NUKE = {"units": {"France": ["A PAR", "A MAR", "F BRE"]}, "nukes": {"France": ["PAR"]}}


@pytest.mark.parametrize(
    ("plan", "ready"),
    [({}, True), ({"position": FOGGED}, False), ({"position": WITH_A_NUKE}, False)],
)
def test_the_order_form_says_whether_plain_send_makes_one_ready(club, site, plan, ready):
    club.create(people=TWO, **plan)
    france = Visitor(site, club, "France")
    before = france.get(FRANCE).text
    assert ("complete set of orders can make you ready" in before) == ready
    assert ("Sending orders does not make you ready" in before) != ready
    orders = "\n".join(f"{unit} H" for unit in club.position()["units"]["France"])
    page = france.post(FRANCE, orders=orders, do="send")
    assert ("You are not ready" not in page.text) == ready


def test_the_create_form_says_which_gm_sees_secrets(tmp_path):
    club = Club(tmp_path, creators=address("gm"), base_url="http://localhost")
    page = Visitor(site_of(club), club, "gm").get("/new-game")
    club.context.engine.dispose()
    assert "A GM who plays sees no secrets. One who does not can see them all." in page.text


@pytest.mark.parametrize(("gm", "proposed"), [("gm", False), ("France", True)])
@pytest.mark.parametrize("path", ["table", "console/do/seats"])
def test_a_gm_is_told_whether_taking_a_seat_is_a_proposal(club, site, path, gm, proposed):
    club.create(people=[*TWO, "Italy"], gm=address(gm))
    fields = {"do": "replace", "seat": "Italy", "with": "bot", "reason": "Gone quiet"}
    page = Visitor(site, club, gm).post(f"/games/lantern/gm/{path}", **fields)
    assert ("this is a proposal" in page.text) == proposed
    assert ("loses the seat at once" in page.text) != proposed


@pytest.mark.parametrize("who", ["France", "a.stranger@gmail.com"])
def test_a_request_past_the_limit_is_not_told_that_a_code_was_mailed(club, site, who):
    club.create(people=TWO)
    guest, typed = Visitor(site, club), who if "@" in who else address(who)
    codes = [guest.ask_code(who) for _ in range(accounts.MOST_CODES_A_DAY - 1)]
    assert "has mailed you" in guest.post("/sign-in", address=typed).text
    page = guest.post("/sign-in", address=typed.replace("a.stranger", "astranger+x"))
    assert "No code was mailed" in page.text and "has mailed you" not in page.text
    guest.post("/sign-in/code", code=codes[0])
    assert guest.get("/account").url == "/account"


def test_the_limit_on_codes_does_not_tell_which_addresses_share_an_account(club, site):
    club.create(people=TWO)
    club.say("France", "I am also work@players.example")
    club.agree("France")
    club.agree("work")
    guest = Visitor(site, club)
    for _ in range(accounts.MOST_CODES_A_DAY):
        guest.ask_code("France")
    assert "has mailed you" in guest.post("/sign-in", address=address("work")).text
    club.work()
    guest.post("/sign-in/code", code=code_in(club.last("France").text))
    assert address("France") in guest.get("/account").text


@pytest.mark.parametrize(("bounce_took", "cleared"), [(0, True), (30, False)])
def test_the_warning_goes_once_a_later_mail_has_not_come_back(club, site, bounce_took, cleared):
    club.create(people=TWO, settings={"deadline": "7d"})
    france, gm = Visitor(site, club, "France"), Visitor(site, club, "gm")

    def warned(**later):
        club.wait(**later)
        pruning.prune(club.context)
        pages = (france.get("/account"), gm.get("/games/lantern/gm/console"), gm.get("/"))
        return {"is not arriving" in page.text for page in pages}

    club.wait(hours=bounce_took)
    with club.context.writing() as tx:
        outbox.undeliverable(tx, tx.db.get(Outbox, club.rows("France")[0].id), "It is full.")
    assert warned(hours=2) == {True}
    club.say("Germany", "press to France: hello")
    assert warned(hours=2) == {not cleared}


def test_a_mailed_code_that_is_used_shows_that_mail_arrives_again(club, site):
    club.create(people=TWO)
    france = Visitor(site, club, "France")
    with club.context.writing() as tx:
        failure_notices.mark_failing(tx, address("France"), "The mailbox is full.")
    assert "is not arriving" in france.get("/account").text
    france.sign_in("France")
    assert "is not arriving" not in france.get("/account").text


@pytest.mark.parametrize(
    ("how", "word"), [("agreed draw", "Drawn"), (GMS_RULING, "Drawn"), ("points", "Won")]
)
def test_a_draw_in_a_game_of_turns_is_not_called_a_win(site, how, word):
    ending = site.jinja_env.get_template("parts.html").module.ending
    assert ending(Ending(how, ("Red", "Blue")), True).strip() == f"{word} by Red, Blue"


def test_my_games_says_that_a_game_of_catan_was_drawn(club, site):
    players = {"Red": address("Red"), "Blue": address("Blue"), "White": "bot"}
    club.create(ruleset="catan", players=players)
    club.override(kinds.End(("Red", "Blue")))
    assert "Drawn by Red, Blue" in Visitor(site, club, "Red").get("/").text


def test_a_replacement_is_not_blamed_for_the_orders_before(club, site):
    club.create(people=TWO, ruleset="diplomacy", settings={"miss": "run"})
    club.wait(hours=48)
    club.override(kinds.Replace("France", address("new")))
    welcome, page = club.last("new"), Visitor(site, club, "new").get(FRANCE)
    for text in (welcome.subject, welcome.text, page.text):
        assert "you had no orders" not in text.lower() and "you missed" not in text.lower()
    assert "You now play France" in welcome.text


def test_the_chart_shows_a_starting_year_that_was_seen_before_a_cloud(club, site):
    units = {"France": ["A PAR"], "Germany": ["A BER"], "Italy": ["A ROM"]}
    centers = {"France": ["PAR"], "Germany": ["BER", "KIE", "MUN"], "Italy": ["ROM"]}
    position = {"phase": "S1902M", "units": units, "centers": centers, "nukes": {"Italy": ["ROM"]}}
    club.create(people=[*TWO, "Italy"], position=position)
    france = Visitor(site, club, "France")
    play(club, Italy="Nuke ROM fires at RUH")
    # The cells of the row for 1901 run together: Austria to Turkey.
    assert "19010013100" in france.get(f"{FRANCE}/history").text


@pytest.mark.parametrize(("people", "proposed"), [(TWO, True), (["France"], False)])
def test_the_console_speaks_of_proposals_only_where_it_makes_them(club, site, people, proposed):
    club.create(people=people, gm=address("France"))
    gm, here = Visitor(site, club, "France"), "/games/lantern/gm"
    tools = ("edit", "rollback", "process", "deadline", "pause", "settings", "gms", "readdress")
    for path in ("table", "console", *(f"console/do/{tool}" for tool in tools)):
        assert ("propos" in gm.get(f"{here}/{path}").text.lower()) == proposed, path
    asked = gm.post(f"{here}/console/do/end", reason="enough")
    assert ("this is a proposal" in asked.text) == proposed
    assert ("Everyone gets the final results" in asked.text) != proposed
    assert ("has ended the game" in gm.submit(asked, sure="yes").text) != proposed


def test_a_gm_is_not_asked_to_confirm_a_deletion_that_would_be_refused(club, site):
    club.create(people=TWO)
    page = Visitor(site, club, "gm").post("/account", to="/account/delete")
    assert "needs you until it is over" in page.text and "Yes, delete it" not in page.text


def test_the_page_for_a_code_says_that_one_was_mailed_only_after_a_request(club, site):
    assert "has mailed you" not in Visitor(site, club).get("/sign-in/code").text


def test_an_adopted_game_of_catan_is_not_said_to_be_dealt_by_lot(tmp_path):
    club = Club(tmp_path, creators="anyone")
    club.deliver(letter(address("gm"), JUDGE, "create game lantern catan size=3"))
    club.agree("gm")
    gm = Visitor(site_of(club), club, "gm")
    assert "drawn by lot at the start" in gm.get("/games/lantern").text
    gm.post("/games/lantern/adopt", do="adopt", text=registry.load("catan").position_help)
    page = gm.get("/games/lantern")
    assert "drawn by lot at the start" not in page.text
    assert "at once, paused" in gm.submit(page, to="/games/lantern/forming", do="fill").text
    club.context.engine.dispose()

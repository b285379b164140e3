"""What a page says will happen, or has happened, is what the judge does."""

import pytest

from gm.games.api import GMS_RULING, Ending
from gm.service.accounts import accounts
from gm.service.ops import failure_notices, outbox, pruning
from gm.store.tables import Outbox
from tests.support.browser import code_in
from tests.support.club import Club, address
from tests.support.positions import FOGGED, TWO
from tests.web.visitors import FRANCE, Visitor, site_of


@pytest.mark.parametrize(("plan", "ready"), [({}, True), ({"position": FOGGED}, False)])
def test_the_order_form_says_whether_plain_send_makes_one_ready(club, site, plan, ready):
    club.create(people=TWO, **plan)
    france = Visitor(site, club, "France")
    assert ("complete set of orders can make you ready" in france.get(FRANCE).text) == ready
    orders = "A PAR H\nA MAR H\nF BRE H" if ready else "A PAR H"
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

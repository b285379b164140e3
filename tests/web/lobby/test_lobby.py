import re

import pytest

from gm.service.accounts import accounts
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify.phase_mail import QUICK_SEASONS
from tests.support.club import Club, address
from tests.web.visitors import Visitor, typed

GAME, MANAGE = "/games/harbour", "/games/harbour/forming"
USUAL = {"name": "Harbour", "ruleset": "nuclear-diplomacy", "pace": "daily", "talk": "white"}


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path, creators=address("gm"), base_url="http://localhost")
    yield made
    made.context.engine.dispose()


@pytest.fixture
def gm(club, site):
    return Visitor(site, club, "gm")


def create(gm, **fields):
    return gm.post("/new-game", **USUAL | fields)


def link_in(page):
    return re.search(r"/join/harbour/\w+", page.html)[0]


def invitation(club, who):
    club.work()
    return re.search(r"/invitations/\w+", club.last(who).text)[0]


def test_quick_seasons_can_be_chosen(gm):
    assert 'name="quick"' in gm.get("/new-game").html
    assert QUICK_SEASONS in create(gm, quick="yes").text


def test_presets_and_finer_settings_make_the_game(club, gm):
    finer = {"nuclear-diplomacy.retreats": "3h", "nuclear-diplomacy.capture": "autumn"}
    finer |= {"diplomacy.moves": "1h", "hour": "18:00", "zone": "Europe/Paris"}
    page = create(gm, talk="gunboat", skip=["saturday", "sunday"], plays="yes", **finer)
    assert page.url == GAME
    for words in (
        "moves 1 day",
        "retreats 3 hours",
        "fall: only at the autumn count",
        "no press",
        "1 joined",
    ):
        assert words in page.text
    assert "at 18:00, never on Saturday or Sunday (Europe/Paris)" in page.text


@pytest.mark.parametrize(
    ("mistake", "why"),
    [
        ({"grace": "soon"}, "'soon' is not a length of time"),
        ({"invite": "ann@players.example, ben"}, "'ben' is not a plain mail address"),
        ({"name": "<b>two words"}, "A game's name has up to 40 letters"),
        ({"bots": "6", "plays": "yes"}, "nobody can be invited"),
    ],
)
def test_a_mistake_creates_nothing_and_keeps_the_form(club, gm, mistake, why):
    sent = {"invite": address("ann"), "delay": "7m"} | mistake
    page = create(gm, **sent)
    assert (page.status, typed(page)) == (400, sent["invite"])
    assert why in page.text
    assert 'value="7m"' in page.html
    assert 'value="daily" checked' in page.html
    assert "<b>two" not in page.html
    club.work()
    assert (gm.get(GAME).status, club.rows("ann")) == (404, [])


def test_a_private_game_takes_its_link_which_survives_signing_up(club, site, gm):
    link = link_in(create(gm))
    ann = Visitor(site, club)
    assert "Harbour" not in ann.get("/games").text
    detour = re.search(r'href="(/sign-in\?then=/join[^"]*)"', ann.get(link).html)[1]
    page = ann.post("/sign-in/code", code=ann.ask_code("ann", detour))
    assert page.url == link
    for wrong in ("/join/harbour", "/join/harbour/guess"):
        assert "by invitation" in ann.submit(page, to=wrong).text
    joined = ann.submit(page, wish=["Italy", "", "France"])
    assert "Your preferences: Italy, France." in joined.text
    assert link not in joined.html
    assert "6 more wanted" in ann.get("/").text
    assert "You have left Harbour" in ann.submit(page, to=f"{GAME}/leave").text
    assert "0 joined" in gm.get(GAME).text


@pytest.mark.parametrize(("talk", "shown"), [("white", True), ("anonymous", False)])
def test_only_the_gm_of_a_named_game_sees_who_joined(club, site, gm, talk, shown):
    create(gm, talk=talk, listed="yes")
    ann = Visitor(site, club, "ann")
    assert "7 more wanted" in ann.get("/games").text
    ann.post("/join/harbour")
    assert (f"{address('ann')} No finished game yet" in gm.get(GAME).text) == shown
    assert address("ann") not in Visitor(site, club).get(GAME).html
    assert ann.post(GAME, to=MANAGE, do="call off", sure="yes").status == 403


def test_an_invitation_is_spent_once_by_post_and_signs_nobody_in(club, site, gm):
    gm.submit(create(gm), to=MANAGE, do="invite", invite=f'"Lee, Ann" <{address("ann")}>')
    link, ann = invitation(club, "ann"), Visitor(site, club)
    assert ann.client.get(link).headers["Referrer-Policy"] == "strict-origin"
    page = ann.get(link)
    assert "0 joined" in gm.get(GAME).text
    assert "Your preferences: Turkey." in ann.submit(page, wish="Turkey").text
    assert ann.get("/account").url == "/sign-in"
    assert ann.submit(page).status == 404
    asked = gm.post(GAME, to=MANAGE, do="fill")
    assert "bots in 6 of the seats" in asked.text
    assert gm.submit(asked).url == f"{GAME}/gm"
    ann.sign_in("ann")
    assert ann.get(GAME).url == f"{GAME}/turkey"
    assert ann.post("/account", to=f"{GAME}/leave").status == 409


def test_an_invitation_to_be_a_gm_is_accepted_on_the_site(club, site):
    club.create(people=("France",))
    club.say("gm", f"promote {address('ann')}\nreason: I will be away")
    ann = Visitor(site, club)
    page = ann.get(invitation(club, "ann"))
    assert "is invited to be a GM of lantern" in page.text
    assert "is now a GM of lantern" in ann.submit(page).text


def test_a_code_for_something_else_is_no_invitation(club, site):
    guest = Visitor(site, club)
    code = guest.ask_code("ann")
    assert guest.post("/sign-in", to=f"/invitations/{code}").status == 404
    with club.context.reading() as tx:
        assert accounts.pending(tx, code)


def test_calling_off_asks_once_more(club, gm):
    asked = gm.submit(create(gm), to=MANAGE, do="call off")
    with club.context.reading() as tx:
        assert LoadedGame.named(tx, "harbour")
    assert "Harbour is called off" in gm.submit(asked).text
    assert gm.get(GAME).status == 404

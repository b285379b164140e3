"""A GM who does not play has each phase's true results: by mail, on the site and in the API."""

from datetime import timedelta

import pytest

from gm.service.core.loaded_game import LoadedGame
from tests.support import island
from tests.support.club import address
from tests.web.api.clients import client_for
from tests.web.visitors import ARMED, Visitor, play

DARK = ARMED | {"fallout": dict.fromkeys(["MAR", "GAS"], "F1909M")}
MOVE, RESULTS = "A MAR - GAS", "/games/lantern/gm/console/results"


def has_looked(club):
    with club.context.reading() as tx:
        return LoadedGame.named(tx, "lantern").gms[0].looked


def test_by_mail_they_start_and_stop_and_spectators_get_no_more(club, site):
    club.create(position=DARK, settings={"listed": "yes"})
    first = club.last("gm")
    Visitor(site, club, "fan").post("/account", to="/games/lantern/watch", watch="on")
    assert "with the whole truth" in club.say("gm", "start results").text
    assert has_looked(club)
    play(club, France=MOVE)
    mail = club.last("gm")
    assert "S1905M results" in mail.subject
    assert MOVE in mail.text and "do not forward" in mail.text
    assert "S1905M results" in club.last("fan").subject and MOVE not in club.last("fan").text
    club.say("gm", "stop results", to=first)
    count = len(club.rows("gm"))
    play(club)
    assert not any("results" in mail.subject for mail in club.mails("gm")[count:])


def test_a_gm_who_only_watches_gets_what_spectators_get(club):
    club.create(position=DARK)
    club.say("gm", "watch game lantern")
    play(club, France=MOVE)
    assert "S1905M results" in club.last("gm").subject and MOVE not in club.last("gm").text
    assert not has_looked(club)


def test_on_the_site_any_phase_is_shown_as_it_was_or_as_a_seat_saw_it(club, site):
    club.create(position=DARK)
    gm = Visitor(site, club, "gm")
    assert "You get these results by mail" in gm.post(RESULTS, do="start").text
    play(club, France=MOVE)
    assert MOVE in club.last("gm").text
    play(club)
    assert MOVE in gm.get(f"{RESULTS}?phase=S1905M").text
    assert MOVE not in gm.get(f"{RESULTS}?phase=S1905M&as=Turkey").text
    assert 'rel="prev"' in gm.get(RESULTS).html
    assert gm.get(f"{RESULTS}?phase=S1999M").status == 404


def test_a_game_of_turns_has_them_too(club, site, monkeypatch):
    island.calm(monkeypatch)
    island.begin(club)
    club.say("gm", "start results")
    for _ in island.SEATS:
        club.wait(hours=48)
    assert any("do not forward" in mail.text for mail in club.mails("gm"))
    assert "Results of White's turn 9" in Visitor(site, club, "gm").get(RESULTS).text


def test_a_gm_who_plays_is_refused_at_every_door(club, site):
    club.create(position=DARK, gm=address("Turkey"))
    as_gm = next(mail for mail in club.mails("Turkey") if "are the GM" in mail.text)
    assert "you see nothing that is hidden" in club.say("Turkey", "start results", to=as_gm).text
    turkey = Visitor(site, club, "Turkey")
    assert turkey.post("/account", to=RESULTS, do="start").status == 400
    play(club, France=MOVE)
    assert turkey.get(RESULTS).status == 403
    assert not any(MOVE in mail.text for mail in club.mails("Turkey"))
    api = client_for(site, club, "Turkey", "gm", console="yes")
    for path in ("view", "view?phase=S1905M", "dry-run", "mail", "mail/0a1b2c3d"):
        assert api(f"/console/{path}").status_code == 403
    assert api("/console/export", {"reason": "to see"}).status_code == 403
    assert api("/console/preview", {"override": {"type": "Rollback"}}).status_code == 403
    assert "the others are asked to approve" in override(api, type="Pause").json["said"]


def override(api, stamp=None, **fields):
    stamp = stamp or api("/console").json["stamp"]
    return api("/console/overrides", {"override": fields, "stamp": stamp, "reason": "a slip"})


@pytest.fixture
def api(club, site):
    club.create(position=DARK)
    return client_for(site, club, "gm", console="yes")


def test_only_a_token_made_for_it_opens_the_console(club, site, api):
    plain = client_for(site, club, "gm")
    assert plain("/console/view").status_code == 403
    assert not has_looked(club)
    france = Visitor(site, club, "France")
    assert france.post("/games/lantern/france/tokens", console="yes").status == 400
    play(club, France=MOVE)
    assert MOVE in api("/console/view?phase=S1905M").text
    assert MOVE not in api("/console/view?phase=S1905M&as=Turkey").text + api("/view").text
    assert has_looked(club)


def test_the_api_makes_previews_and_releases_as_the_console_does(club, api):
    deadline, stamp = club.deadline(), api("/console").json["stamp"]
    assert override(api, type="Extend", seconds=3600).status_code == 200
    assert override(api, stamp, type="Extend", seconds=3600).status_code == 409
    assert club.deadline() - deadline == timedelta(hours=1)
    override(api, type="Orders", seat="France", lines=["A PAR - BUR"])
    assert "A BUR" in api("/console/dry-run").json["position"]["units"]["France"]
    edit = {"override": {"type": "Edit", "lines": ["add France A PIC"]}}
    assert "A PIC" in api("/console/preview", edit).json["position"]["units"]["France"]
    override(api, type="Settings", changes={"review": "1d"})
    club.work()  # a phase waits until its mail has gone
    club.wait(hours=49)
    assert club.position()["phase"] == "S1905M"
    assert api("/console/release", {"stamp": api("/console").json["stamp"]}).status_code == 200
    units = club.position()["units"]["France"]
    assert "A BUR" in units and "A PIC" not in units
    newest = api("/console/mail?seat=France").json["mails"][0]
    assert "Results of Spring 1905" in api(f"/console/mail/{newest['handle']}").json["text"]
    override(api, type="Replace", seat="Italy", address="ann@example.org")
    (invited,) = api("/console").json["invitations"]
    api("/console/invitations", {"cancel": invited["which"]})
    assert api("/console").json["invitations"] == []
    assert "fogpost_export" in api("/console/export", {"reason": "moving"}).json


def test_an_override_that_no_form_could_send_is_refused(club, api):
    deadline = club.deadline()
    for fields in [
        {"type": "Extend", "seconds": 10**17},
        {"type": "SetTime", "which": "deadline", "moment": "2030-03-05T12:00:00"},
        {"type": "SetTime", "which": "deadline", "moment": "9999-12-31T23:59:00-05:00"},
        {"type": "Rollback", "fresh_die": True},
        {"type": "Resend", "what": "a\0b"},
        {"type": "Edit", "lines": ["add France A PIC"] * 301},
        {"type": "Promotion"},
    ]:
        assert override(api, **fields).status_code == 400, fields
    assert club.deadline() == deadline

import pytest

from gm.service.admin.overrides import kinds
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import invitations
from tests.support.club import JUDGE, Club, address, letter
from tests.support.positions import ARMED, TWO
from tests.web.visitors import Visitor, site_of

NEW = "new@players.example"
CONSOLE = "/games/lantern/gm/console"


def invite_after_a_miss(club):
    club.create(people=TWO, position=ARMED, settings={"miss": "run"})
    club.say("France", "ready")
    club.wait(hours=48)
    club.say("gm", f"replace Germany with {NEW}\nreason: silent")


def test_an_invitation_lapses_when_a_player_who_missed_comes_back(club):
    invite_after_a_miss(club)
    assert f"{NEW}, to take over Germany" in club.say("gm", "invitations").text
    club.say("Germany", "A MUN H")
    assert "No invitation is open" in club.say("gm", "invitations").text
    club.agree(NEW)
    assert "has found a player" in club.last(NEW).text
    club.say("gm", f"replace Germany with {NEW}\nreason: rude")
    club.say("Germany", "A MUN H")
    club.agree(NEW)
    assert any("You now play Germany" in mail.text for mail in club.mails(NEW))


def test_an_invitation_is_cancelled_by_mail(club):
    invite_after_a_miss(club)
    assert "No invitation is open for" in club.say("gm", "uninvite x@players.example").text
    assert "is cancelled" in club.say("gm", "cancel the invitation to Germany").text
    club.agree(NEW)
    assert not any("You now play" in mail.text for mail in club.mails(NEW))


def test_a_mistyped_gm_is_cancelled_in_the_console(club, site):
    club.create(people=TWO)
    club.say("gm", f"promote {NEW}\nreason: away")
    gm = Visitor(site, club, "gm")
    assert f"{NEW}, to be a GM" in gm.get(CONSOLE).text
    gm.submit(gm.get(CONSOLE), to=f"{CONSOLE}/uninvite", which=NEW)
    assert NEW not in gm.get(CONSOLE).text
    club.agree(NEW)
    with club.context.reading() as tx:
        assert len(LoadedGame.named(tx, "lantern").gms) == 1


def test_an_invitation_is_cancelled_while_the_game_forms(tmp_path):
    club = Club(tmp_path, creators="anyone")
    site = site_of(club)
    club.deliver(letter(address("gm"), JUDGE, "create game lantern"))
    club.agree("gm")
    club.say("gm", f"invite {NEW}")
    gm = Visitor(site, club, "gm")
    assert f"{NEW}, to join" in gm.get("/games/lantern").text
    gm.submit(gm.get("/games/lantern"), to="/games/lantern/forming", do="uninvite", which=NEW)
    assert NEW not in gm.get("/games/lantern").text


def test_a_gm_who_plays_an_anonymous_game_is_shown_no_address(club):
    club.create(people=TWO, gm=address("France"), anonymous=True)
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        invitations.invite(game, NEW, game.seats["Germany"])
        assert invitations.listed(game, game.gms[0]) == [("Germany", "As Germany: 1 invited")]


def test_an_invitation_lapses_when_a_late_player_orders_in_the_grace(club):
    club.create(people=TWO, position=ARMED, settings={"grace": "12h"})
    club.wait(hours=49)
    club.say("gm", f"replace Germany with {NEW}\nreason: silent")
    club.say("Germany", "A MUN H")
    code = club.last(NEW).text.split('"confirm')[1].split('"')[0].strip()
    page = Visitor(site_of(club), club).get(f"/invitations/{code}")
    assert "Germany has found a player" in page.text and "Accept" not in page.text
    club.agree(NEW)
    assert "has found a player" in club.last(NEW).text


def test_demoting_an_invited_gm_cancels_the_invitation(club):
    club.create(people=TWO)
    club.say("gm", f"promote {NEW}\nreason: away")
    assert "invitation is cancelled" in club.say("gm", f"demote {NEW}\nreason: a slip").text
    assert "No invitation is open" in club.say("gm", "invitations").text


@pytest.mark.parametrize(("goes", "stays"), [("gm", "second"), ("second", "gm")])
def test_a_removed_gm_leaves_no_invitation_to_be_one(club, goes, stays):
    club.create(people=TWO)
    club.override(kinds.Promote(address("second")))
    club.say(goes, f"promote {address('friend')}\nreplace Germany with {NEW}\nreason: x")
    club.say(stays, f"demote {address(goes)}\nreason: gone")
    listed = club.say(stays, "invitations").text
    assert NEW in listed and "friend" not in listed


def test_old_invitations_do_not_keep_a_gm_from_replacing_a_player(club, monkeypatch):
    monkeypatch.setattr(invitations, "MOST_INVITATIONS", 2)
    club.create(people=TWO, settings={"deadline": "14d", "miss": "run"})
    for name in ("ann", "ben"):
        club.say("gm", f"promote {address(name)}\nreason: away")
    replace = f"replace Germany with {NEW}\nreason: silent"
    assert "at most 2 invitations in 30 days" in club.say("gm", replace).text
    club.wait(days=31)
    assert f"{NEW} is invited" in club.say("gm", replace).text

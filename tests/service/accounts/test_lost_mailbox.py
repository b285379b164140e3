"""A player who cannot read their mailbox any more gets their game back, and nobody else does."""

import pytest

from gm.service.accounts import accounts, gms
from gm.service.admin.overrides import acts, kinds
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.ops import failure_notices
from tests.support.club import JUDGE, address, letter
from tests.web.visitors import FRANCE, Visitor, site_of

NEW = address("new")
THREE = ["France", "Germany", "Italy"]
READDRESS = f"readdress France to {NEW}\nreason: her mailbox is closed"


def holder(club, seat="France", name="lantern"):
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, name)
        return game.player(game.seats[seat]).address


def bounce(club, who="France"):
    with club.context.writing() as tx:
        failure_notices.mark_failing(tx, address(who), "No such user.")
    club.work()


def as_gm(club, seat, to):
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        said = acts.make(game, game.gms[0], kinds.Readdress(seat, to), "her mailbox is closed")
    club.work()
    return said


def test_the_gm_moves_one_seat_with_its_orders_and_nothing_else(club):
    club.create("other", people=THREE)
    club.create(people=THREE)
    old_mail = club.say("France", "A PAR - BUR\nset absence 9 Mar")
    bounce(club)
    assert '"readdress"' in club.last("gm").text
    club.wait(hours=5)
    deadline = club.deadline()
    club.say("gm", READDRESS, to=[m for m in club.mails("gm") if "lantern" in m.subject][-1])
    assert "asked a new address to take France's mail" in club.last("Germany").text
    assert holder(club) == address("France")
    club.agree(NEW)
    assert (holder(club), holder(club, name="other")) == (NEW, address("France"))
    assert (club.on_file("France"), club.deadline()) == (["A PAR - BUR"], deadline)
    assert "now goes to a new address" in club.last("Germany").text
    assert "played from another address" in club.last("France").text
    assert "9 Mar 2030" in club.say(NEW, "A MAR - SPA").text
    club.deliver(old_mail.reply("A PAR - PIC"))
    assert club.on_file("France") == ["A PAR - BUR", "A MAR - SPA"]
    assert "new address" in club.say("Italy", "overrides lantern").text
    assert Visitor(site_of(club), club, NEW).get("/games/other/france").status == 404


def test_held_press_and_its_orders_move_with_the_seat(club):
    club.create(people=THREE, press="white")
    club.say("France", "press to Italy\nWhat of this?\nA PAR - BUR")
    as_gm(club, "France", NEW)
    club.agree(NEW)
    assert "What of this?" in Visitor(site_of(club), club, NEW).get(f"{FRANCE}/held-press").text


def test_the_console_does_it_too_and_the_link_accepts(club):
    club.create(people=THREE)
    site = site_of(club)
    old, gm = Visitor(site, club, "France"), Visitor(site, club, "gm")
    token = {"Authorization": f"Bearer {old.token(FRANCE)}"}
    gm.post("/games/lantern/gm/console/do/readdress", seat="France", address=NEW, reason="lost")
    assert f"{NEW}, to go on playing France" in gm.get("/games/lantern/gm/console").text
    club.work()
    code = club.last(NEW).text.split('"confirm')[1].split('"')[0].strip()
    assert "now comes to" in Visitor(site, club).post(f"/invitations/{code}").text
    assert old.get(FRANCE).status == 404
    assert old.client.get("/api/v1/view", headers=token).status_code == 401
    with club.context.reading() as tx:
        assert LoadedGame.named(tx, "lantern").gms[0].looked


@pytest.mark.parametrize(
    ("who", "words"),
    [
        ("France", "reject"),
        ("gm", "uninvite France"),
        ("gm", "replace France with bot"),
        ("gm", READDRESS.replace("new@", "right@")),
    ],
)
def test_the_invitation_can_be_stopped(club, who, words):
    club.create(people=THREE)
    club.say("gm", READDRESS)
    club.say(who, words)
    club.agree(NEW)
    assert not any("You now play" in mail.text for mail in club.mails(NEW))


def test_another_player_cannot_stop_it(club):
    club.create(people=THREE)
    club.say("gm", READDRESS)
    club.say("Germany", "reject")
    club.agree(NEW)
    assert holder(club) == NEW


@pytest.mark.parametrize("bouncing", [False, True])
def test_a_gm_who_plays_needs_approval_and_a_live_mailbox_gets_a_day(club, bouncing):
    club.create(people=THREE, gm=address("Italy"))
    with club.context.writing() as tx:
        LoadedGame.named(tx, "lantern").seats["France"].offered = True
    if bouncing:
        bounce(club)
    assert "asked to approve" in as_gm(club, "France", NEW)
    assert not club.rows(NEW)
    assert f"with all its secrets, to {NEW}" in " ".join(club.last("Germany").text.split())
    club.say("Germany", "approve 1")
    club.agree(NEW)
    assert (holder(club) == NEW) == bouncing
    if not bouncing:
        assert "to object" in club.last(NEW).text
        club.wait(days=1)
        club.agree(NEW)
        assert holder(club) == NEW


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_gm_who_plays_cannot_shed_their_seat_to_see_everything(club, anonymous):
    club.create(people=["Italy"], gm=address("Italy"), anonymous=anonymous)
    if anonymous:
        as_gm(club, "Italy", NEW)
        club.agree(NEW)
        assert "only by the host" in club.last(NEW).text
    else:
        with pytest.raises(Declined, match="only by the host"):
            as_gm(club, "Italy", NEW)
    with club.context.reading() as tx:
        assert not gms.non_playing(LoadedGame.named(tx, "lantern"))


def test_a_seat_goes_to_no_gm_and_to_no_other_player(club):
    club.create(people=THREE)
    with pytest.raises(Declined, match="a GM's address"):
        as_gm(club, "France", "gm+spare@players.example")
    as_gm(club, "France", address("Germany"))
    club.agree("Germany")
    assert "has had another part" in club.last("Germany").text
    assert holder(club) == address("France")


def test_the_old_address_cannot_come_back_as_a_newcomer(club):
    club.create(people=THREE, settings={"listed": "yes"})
    club.say("gm", READDRESS)
    club.agree(NEW)
    club.say("gm", "eject Italy\nreason: silent")
    club.deliver(letter(address("France"), JUDGE, "take over Italy in lantern"))
    assert "You have held a seat in this game" in club.last("France").text


def test_set_address_with_a_seat_does_not_move_the_gm(club):
    club.create(people=THREE)
    assert "READDRESS" in club.say("gm", f"set address of France to {NEW}").text


@pytest.mark.parametrize("bouncing", [False, True])
def test_an_address_that_was_agreed_before_takes_over_from_one_that_bounces(club, bouncing):
    club.create(people=THREE)
    club.say("France", f"I am also {NEW}")
    club.agree("France")
    club.agree(NEW)
    if bouncing:
        bounce(club)
    club.deliver(club.mails("France")[0].reply("A PAR - BUR", sender=NEW))
    club.deliver(club.last(NEW).reply("set address"))
    assert '"readdress"' in club.last(NEW).text
    club.agree(NEW)
    with club.context.reading() as tx:
        assert accounts.find(tx, NEW).address == (NEW if bouncing else address("France"))


def test_each_dead_end_names_the_way_through_the_gm(club):
    club.create(people=THREE)
    site = site_of(club)
    france = Visitor(site, club, "France")
    bounce(club)
    texts = [france.get("/account").text, france.get("/sign-in/code").text]
    for mail in (
        letter(NEW, JUDGE, "set address"),
        letter(NEW, JUDGE, f"I am also {address('France')}"),
        club.mails("France")[0].reply("A PAR - BUR", sender=NEW),
    ):
        before = len(club.rows(NEW))
        club.deliver(mail)
        texts.append(club.mails(NEW)[before].text)
    assert all("tell your GM your new address" in " ".join(text.split()) for text in texts)

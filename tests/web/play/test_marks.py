"""What waits for a player is marked on My games and on the game's tabs, until seen or answered."""

import re

import pytest

from gm.service.accounts import accounts, gms
from gm.service.admin.overrides import acts, kinds
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import delete_account
from gm.service.press import press
from gm.service.running import seating
from gm.web.common import marks, visits
from tests.support import island
from tests.support.club import Club, address
from tests.support.queries import counting_queries
from tests.web.strangers import without_csrf
from tests.web.visitors import ARMED, FRANCE, Visitor, first_mail, site_of


def tabs(visitor, seat=FRANCE):
    """The marked tabs, as a page that clears nothing shows them."""
    html = visitor.get(f"{seat}/tokens").html
    return dict(re.findall(r'>(\w+)\s*<span class="count"[^>]*>([^<]*)<', html))


def waiting(visitor):
    return re.findall(r'<a class="tag warn"[^>]*>([^<]*)<', visitor.get("/").html)


def write(club, sender, *to, **how):
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        sent = press.send(game, game.seats[sender], to, "Shall we talk?", **how)
    club.work()
    return sent


def marks_of(club, seat):
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        return marks.of(visits.at_seat(game, game.seats[seat]))


def test_press_is_marked_until_its_conversation_is_opened(club, france):
    assert (tabs(france), waiting(france)) == ({}, [])
    write(club, "Italy", "France")
    write(club, "Italy", "France")
    write(club, "Turkey", broadcast=True)
    write(club, "Italy", "Germany")
    assert (tabs(france), waiting(france)) == ({"Press": "3"}, ["3 unread messages"])
    listed = france.get(f"{FRANCE}/press").html
    assert re.search(r'<b>Italy\s*<span class="count"[^>]*>2<', listed)
    assert 'aria-label="1 unread"' in france.get(f"{FRANCE}/press/italy").html
    assert waiting(france) == ["1 unread message"]
    france.get(f"{FRANCE}/press/everyone")
    assert (tabs(france), waiting(france)) == ({}, [])
    assert (marks_of(club, "Turkey").press, marks_of(club, "Germany").press) == (0, 2)


@pytest.mark.parametrize(
    ("how", "left"), [({}, 0), ({"grey": True}, 1), ({"broadcast": True}, 1)], ids=str
)
def test_a_reply_by_mail_clears_what_it_answers(club, france, how, left):
    write(club, "Italy", "France", **how)
    write(club, "Italy", "France", **how)
    club.say("France", "Gladly, after the winter.")
    assert marks_of(club, "France").press == left


def test_held_press_marks_nobody_until_it_is_sent(club, france):
    club.say("Italy", "press to France\nWhat of this?\nA VEN - PIE", to=first_mail(club, "Italy"))
    assert "held back" in club.last("Italy").text
    assert waiting(france) == []
    club.say("Italy", "send")
    assert waiting(france) == ["1 unread message"]


@pytest.mark.parametrize("how", ["resigning", "deleting the account after the end"])
def test_unsent_press_is_not_kept_once_its_writer_has_gone(club, how):
    club.create(people=["France", "Italy"], press="white")
    club.say("Italy", "press to France\nWhat of this?\nA VEN - PIE")
    if how != "resigning":
        club.override(kinds.End())
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        italy = game.seats["Italy"]
        assert italy.held_press
        if how == "resigning":
            seating.resign(game, italy)
        else:
            delete_account.delete_account(tx, game.player(italy))
        assert italy.held_press == {}


def test_marks_do_not_tell_who_wrote_grey_press(tmp_path):
    def experience(writer):
        club = Club(tmp_path / writer)
        club.create(position=ARMED, press="both")
        france = Visitor(site_of(club), club, "France")
        write(club, writer, "France", grey=True)
        write(club, writer, broadcast=True, grey=True)
        france.get(f"{FRANCE}/press/italy")
        write(club, "France", "Italy")
        assert tabs(france) == {"Press": "2"}
        pages = [without_csrf(france.get(path).html) for path in ("/", f"{FRANCE}/tokens")]
        club.context.engine.dispose()
        return pages

    assert experience("Italy") == experience("Turkey")


def test_each_gm_has_a_count_of_their_own(club, site, france):
    with club.context.writing() as tx:
        gms.add(LoadedGame.named(tx, "lantern"), accounts.enrol(tx, address("deputy")))
    write(club, "France", "gm")
    first, second = Visitor(site, club, "gm"), Visitor(site, club, "deputy")
    second.get("/games/lantern/gm/press/france")
    assert (waiting(first), waiting(second)) == (["1 unread message"], [])


def test_a_gm_who_plays_sees_press_to_the_gm_from_their_own_seat(club, site):
    club.create(gm=address("France"))
    write(club, "Italy", "gm")
    assert tabs(Visitor(site, club, "France")) == {"Console": "1"}
    assert tabs(Visitor(site, club, "Turkey"), "/games/lantern/turkey") == {}


def test_a_proposal_is_marked_for_each_voter_until_they_answer(club, site):
    club.create(gm=address("Italy"), people=["France", "Germany", "Italy"])
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        acts.make(game, game.gms[0], kinds.Pause(), "a wedding")
    france = Visitor(site, club, "France")
    board = france.get(FRANCE)
    assert (tabs(france), waiting(france)) == ({"Board": "1"}, ["The GM's proposal waits for you"])
    assert not marks_of(club, "Italy").any()
    france.submit(board, f"{FRANCE}/proposal", do="approve")
    assert (tabs(france), marks_of(club, "Germany").proposal) == ({}, True)


def test_a_proposed_draw_is_marked_until_seen_voted_on_or_lapsed(club, france):
    club.say("Russia", "vote draw")
    assert waiting(france) == []  # a secret vote
    club.say("Italy", "propose draw")
    assert (tabs(france), waiting(france)) == ({"Table": "1"}, ["A draw is proposed"])
    assert "Italy proposes a draw" in france.get(f"{FRANCE}/table").text
    club.say("Germany", "vote draw")
    seats = ("France", "Germany", "Italy", "Russia", "Turkey")
    assert [seat for seat in seats if marks_of(club, seat).draw] == ["Turkey"]
    club.wait(hours=48)
    assert not marks_of(club, "Turkey").draw


def test_an_offer_is_marked_until_it_is_answered(club, site, monkeypatch):
    island.calm(monkeypatch)
    island.begin(club)
    club.say("Red", "offer brick for ore\nwait")
    asked, blue = club.last("Blue"), Visitor(site, club, "Blue")
    assert waiting(blue) == ["An offer waits for you"]
    assert tabs(blue, "/games/lantern/blue") == {"Board": "1"}
    club.say("Blue", "no", to=asked)
    assert [marks_of(club, seat).offer for seat in island.SEATS] == [False, False, True]


def test_marks_cost_no_query_once_a_game_is_loaded(club, france):
    write(club, "Italy", "France")
    club.say("Italy", "propose draw")
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        assert game.state
        with counting_queries() as statements:
            found = marks.of(visits.at_seat(game, game.seats["France"]))
    assert (found, statements) == (marks.Marks(press=1, draw=True), [])

"""History and the house rules, in a game of turns."""

import pytest

from tests.support.club import address
from tests.web.island import POSITION, RED, SEATS, settle
from tests.web.visitors import Visitor


def test_each_turn_has_a_page_with_its_own_roll(club, site):
    homes = {"Red": [21], "White": [47]}  # Blue collects nothing, so its turn passes by itself
    hands = {"Red": "1 wool", "White": "1 wool"}
    position = POSITION | {"settlements": homes, "roads": {}, "hands": hands}
    players = {seat: address(seat) for seat in SEATS}
    club.create(ruleset="catan", players=players, position=position, seed="no seven")
    red = Visitor(site, club, "Red")
    club.work()
    red.post(RED, do="tap end")
    for _ in range(2):  # past White's deadline
        club.wait(days=3)
    assert "Blue's turn 2" in red.get(f"{RED}/history").text
    for turn, seat in ((1, ""), (2, "Blue"), (3, "White")):
        text = red.get(f"{RED}/history/T{turn}").text
        rollers = [name for name in ("Red", "Blue", "White") if f"{name} rolled" in text]
        assert rollers == ([seat] if seat else []), text
        assert ("Try this phase" in text) == (seat != "Blue")  # Blue's turn never had a clock


@pytest.mark.parametrize(
    ("ruleset", "more"), [("diplomacy", ""), ("nuclear-diplomacy", " So does ending a winter")]
)
def test_diplomacy_opens_with_its_goal_above_the_map(club, site, ruleset, more):
    club.create(ruleset=ruleset)
    html = Visitor(site, club, "France").get("/games/lantern/france").html
    assert html.index(f"18 centres win.{more}") < html.index('class="viewport"')


def test_escape_says_that_it_is_cooperative_and_names_no_limit_that_it_never_reaches(club, site):
    settle(club, "escape-from-catan")
    text = Visitor(site, club, "Red").get(RED).text
    assert "You all win or lose together" in text
    assert "after round 35 at the latest" in text
    assert "Rounds: 200" not in text

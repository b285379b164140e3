"""A past turn's position is the one before the next player rolled."""

import pytest

from gm.service.core.loaded_game import LoadedGame
from gm.service.history import turn_ends
from tests.support.club import address
from tests.web.island import POSITION, RED, RULESETS, SEATS
from tests.web.visitors import Visitor, site_of


def test_a_turn_ends_before_the_next_roll_even_if_it_passed_by_itself(club):
    homes = {"Red": [21, 1, 12, 44], "White": [17]}  # Blue's turns pass by themselves
    cities = {"Red": [23, 47]}
    hands = {"Red": "1 wool", "White": "1 wool"}
    position = POSITION | {"settlements": homes, "cities": cities, "roads": {}, "hands": hands}
    players = {seat: address(seat) for seat in SEATS}
    club.create(ruleset="catan", players=players, position=position, seed="no seven")
    club.say("Red", "end")
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        first, now = game.clocks()[0], game.view("Red")
        own = turn_ends.view_after(game, first, "Red")
        passed = turn_ends.view_after(game, first, "Red", "T2")
    assert [view.table.turn for view in (own, passed, now)] == [1, 2, 3]
    assert sum(own.hand.cards) == 1 < sum(now.hand.cards)
    assert not own.hands
    red = Visitor(site_of(club), club, "Red")
    assert "Hand: 1 wool Points" in " ".join(red.get(f"{RED}/history/T1").text.split())


@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_turn_of_each_ruleset_is_played_again_to_its_end(club, ruleset):
    players = {"Red": "bot", "Blue": "bot", "White": address("White")}
    club.create(ruleset=ruleset, players=players, settings={"misses": "99"})
    for _ in range(5):
        club.wait(days=3)
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        turns = [c for c in game.clocks() if c.closed_at and c.prompt[1:].isdigit()]
        views = {c.prompt: turn_ends.view_after(game, c, "White") for c in turns}
        ended = {prompt: view for prompt, view in views.items() if view and prompt[0] == "T"}
        assert len(ended) > 2
        for prompt, view in ended.items():
            assert (f"T{view.table.turn}", view.table.stage) == (prompt, "between turns")
            titles = [section.title for section in game.rules.report(view, ()).board]
            assert "Lines that you can copy" not in titles

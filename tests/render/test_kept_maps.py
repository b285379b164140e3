"""The site keeps recent maps, under all that they are drawn from."""

import pytest
from msgspec.structs import replace

from gm.games import registry
from gm.games.api import facts_for
from gm.games.dice import Dice
from gm.render import maps
from tests.support.club import POWERS
from tests.web.visitors import ARMED

NAME = "nuclear-diplomacy"
RULES = registry.load(NAME)
DICE = Dice("0" * 64)


def filed(state, seat, *lines):
    accepted = RULES.check(RULES.view(state, seat), lines).accepted
    assert len(accepted) == len(lines)
    return RULES.submit(state, seat, accepted, DICE).state


@pytest.fixture
def start():
    return RULES.start(POWERS, registry.settle(RULES, {}), DICE, ARMED).state


def test_orders_on_file_need_no_new_drawing_since_no_map_shows_them(start):
    before = maps.kept_svg(NAME, RULES.view(start, "France"), ())
    view = RULES.view(filed(start, "France", "A PAR - GAS", "Nuke PAR fires at MUN"), "France")
    assert maps.kept_svg(NAME, view, ()) is before
    assert maps.svg(NAME, view, ()) == before


def test_each_viewer_gets_the_map_of_their_own_view_and_facts(start):
    step = RULES.close(filed(start, "France", "Nuke PAR fires at KIE"), "S1905M", DICE)
    told = facts_for(step.events, "Germany")
    asked = [(RULES.view(step.state, viewer), ()) for viewer in ("Germany", "France", "gm")]
    asked.append((asked[0][0], told))
    kept = [maps.kept_svg(NAME, *one) for one in asked]
    assert kept == [maps.svg(NAME, *one) for one in asked]
    assert len(set(kept)) == len(asked)


def test_the_oldest_map_makes_way(start):
    view = RULES.view(start, "France")
    first = maps.kept_svg(NAME, view, ())
    for years in range(maps.MOST_KEPT):
        maps.kept_svg(NAME, replace(view, phase=f"S{1950 + years}M"), ())
    assert maps.kept_svg(NAME, view, ()) is not first

import pytest

from gm.games import registry
from gm.games.api import PUBLIC
from gm.games.dice import Dice


@pytest.mark.parametrize("name", ["diplomacy", "nuclear-diplomacy"])
@pytest.mark.parametrize("phase", ["S1902M", "W1902A"])
@pytest.mark.parametrize("viewer", ["Germany", PUBLIC])
def test_a_bot_has_no_orders_for_a_fallen_power_or_a_spectator(name, phase, viewer):
    rules, dice = registry.load(name), Dice("0" * 64)
    position = {
        "phase": phase,
        "units": {"France": ["A PAR"], "England": ["F LON"]},
        "centers": {"France": ["PAR", "BRE"], "England": ["LON"]},
    }
    state = rules.start(rules.seats, registry.settle(rules, {}), dice, position).state
    assert not rules.bot(rules.view(state, viewer), dice)

"""Twin games, which differ only in what a viewer may not see, must give it the same bytes."""

import msgspec
import pytest

from gm.games.api import PUBLIC
from tests.games.catan.gods.shrine import devout, gods

VOLCANO = {"roll": 6, "dice": [3], "hexes": {"E": "volcano 6"}}


def given_to(game, viewer):
    view = game.view(viewer)
    prompts = [(prompt.id, prompt.needed, prompt.awaited, prompt.done) for prompt in game.prompts]
    probes = ("steal Blue Blue", "steal card Blue", "reveal", "gold wool", "robber Blue", "pray K")
    receipts = [game.rules.check(view, [line]) for line in probes]
    return msgspec.json.encode(
        (view, game.facts(viewer), game.report(viewer), game.rules.legal(view), prompts, receipts)
    )


def who_can_tell(one, other):
    viewers = (*one.state.table.seats, PUBLIC)
    return [viewer for viewer in viewers if given_to(one, viewer) != given_to(other, viewer)]


def test_g16_only_thief_and_victim_learn_what_was_stolen():
    twins = [devout("desert", 2, hands={"Blue": "2 grain 2 brick"}) for _ in range(2)]
    twins[1].dice.draws += [3, 2]
    for game in twins:
        game.do("Red", "pray K; steal Blue Blue")
    assert who_can_tell(*twins) == ["Red", "Blue"]


def test_g17_only_thief_and_victim_learn_which_card_and_neither_beforehand():
    twins = [devout("desert", 5, cards={"Blue": [card]}) for card in ("point", "knight")]
    for game in twins:
        game.do("Red", "pray K")
    assert who_can_tell(*twins) == ["Blue"]
    for game in twins:
        game.do("Red", "steal card Blue")
    assert who_can_tell(*twins) == ["Red", "Blue"]


def test_g6_only_the_user_learns_the_card_that_the_water_gives():
    twins = [devout("water", 3).on_top(card) for card in ("point", "knight")]
    for game in twins:
        game.do("Red", "pray S1")
    assert who_can_tell(*twins) == ["Red"]


@pytest.mark.parametrize("die", [1, 2, 3, 5])
def test_g30_neither_a_power_nor_its_lapsing_shows_a_hand(die):
    hands = [{"Blue": "2 grain", "White": "2 ore"}, {"Blue": "2 ore", "White": "2 grain"}]
    twins = [devout("desert", die, hands=hand) for hand in hands]
    for game in twins:
        game.do("Red", "pray K")
    assert who_can_tell(*twins) == ["Blue", "White"]


def test_g28_an_answer_for_gold_stays_sealed():
    asking = {"Blue": ["always gold ask"], "White": ["always gold ask"]}
    homes = {"Blue": [11], "White": [21]}
    twins = [gods(settlements=homes, standing=asking, **VOLCANO) for _ in range(2)]
    for game, line in zip(twins, ("gold wool", "gold ore"), strict=True):
        game.do("Blue", line)
    assert who_can_tell(*twins) == ["Blue"]


def test_g29_standing_orders_are_secret():
    lines = ["always gold wool", "always reveal on"]
    assert who_can_tell(gods(standing={"Blue": lines}), gods()) == ["Blue"]


def test_g23_a_denied_lead_shows_no_card_beyond_those_turned_up():
    lead = {"cities": {"Red": [21, 23]}, "settlements": {"Red": [3, 5]}}
    spare = ("point", "knight")
    twins = [gods(cards={"Blue": ["point", card], "White": [card]}, **lead) for card in spare]
    assert twins[0]["played"] == {"Blue": ["point"]}
    assert who_can_tell(*twins) == ["Blue", "White"]
    twins = [gods(cards={"Red": [card], "Blue": ["point"] * 2}, **lead) for card in spare]
    assert who_can_tell(*twins) == ["Red"]

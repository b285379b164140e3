"""The worked examples of docs/rules/escape-from-catan.md."""

from functools import partial

import pytest

from tests.games.catan.match import FOUR, THREE, Match, dice_for

escape = partial(Match, "escape-from-catan")
EVERYTHING = ["lumber", "brick", "wool", "grain", "ore"]
# Red's road 12-22 meets Blue's 22-23.
JOINED = {
    "settlements": {"Red": [12], "Blue": [23]},
    "roads": {"Red": ["12-22"], "Blue": ["22-23"]},
}
DOCKED = {"settlements": {"Red": [11]}, "cities": {"Blue": [22]}, "roads": {"Red": ["11-12-22"]}}


def step(game):
    return game["horseman"].get("step", 0)


def marks(game):
    return [(m.kind, m.hex) for m in game.rules.scene(game.view("public")).markers]


def ended(game, turns):
    for _ in range(turns):
        game.do(game["on_turn"], "end")
    return game


def test_example_1_the_inland_settlement_pays():
    game = escape(stage="set-up")
    game.do("Red", "prefer 3-11-12")
    assert (game["settlements"], game["roads"]) == ({"Red": [3, 12]}, {"Red": ["3-11", "11-12"]})
    assert game.hand("Red") == {"brick": 1, "wool": 2}


def test_example_2_one_settlement_must_be_on_the_coast():
    why = escape(stage="set-up").refusal("Red", "prefer 10-11-12")
    assert why == "you cannot place on 10-11-12, as neither settlement is on the coast"


def test_example_3_camps_lie_further_apart_with_three_players():
    three, four = (escape(seats, stage="set-up") for seats in (THREE, FOUR))
    for game in (three, four):
        game.do("Red", "prefer 3-11-12")
    why = three.refusal("Blue", "prefer 26-25-24")
    assert why.endswith("24 is 3 edges from Red's settlement on 12, and must be 4")
    four.do("Blue", "prefer 26-25-24")
    assert four["settlements"]["Blue"] == [24, 26]


def test_example_4_three_cards_may_be_given_in_a_turn():
    game = escape(**JOINED, hands={"Red": "3 ore wool"})
    game.do("Red", "give Blue 2 ore; give Blue wool; wait")
    assert game["hands"] == {"Red": {"ore": 1}, "Blue": {"wool": 1, "ore": 2}}
    assert "you have given 3" in game.refusal("Red", "give Blue ore")


def test_example_5_a_settlement_on_a_partners_road():
    game = escape(
        settlements={"Red": [12], "Blue": [24]},
        roads={"Red": ["12-22"], "Blue": ["22-23-24", "23-34"]},
        hands={"Red": "lumber brick wool grain"},
    )
    game.do("Red", "settle 34")
    assert game["settlements"]["Red"] == [12, 34]


def test_example_6_the_horseman_comes_home_in_round_18():
    game = escape(stage="set-up")
    for _ in THREE:
        game.deadline()
    assert (game["round"], marks(game)) == (1, [("horseman", "S2")])
    assert game.rules.scene(ended(game, 16 * 3 + 2).view()).ports
    ended(game, 1)
    assert (game["round"], marks(game)) == (18, [("horseman", "S1"), ("collapsed", "B")])
    assert not game.rules.scene(game.view()).ports


def test_example_7_two_sixes_cost_two_rounds():
    game = ended(escape(roll=7, dice=[6, *dice_for(7), 6]), 15 * 3 - 1)
    assert (game["round"], game["collapsed"]) == (15, {})
    ended(game, 1)
    assert (game["round"], step(game), game["collapsed"]) == (16, 18, {"B": 1})
    assert not ended(game, 18 * 3 - 1).ending
    assert (ended(game, 1).ending, game["round"]) == (("apocalypse",), 33)


def test_example_8_a_hurried_horseman_shuts_the_harbours_in_mid_turn():
    game = escape(
        FOUR,
        on_turn="Blue",
        horseman={"step": 8},
        roll=7,
        dice=[6, *dice_for(12)],
        settlements={"Blue": [46]},
        hands={"Blue": "2 wool"},
    )
    assert game["collapsed"] == {"D": 1}
    assert "lots of 4" in game.refusal("Blue", "bank 2 wool for ore")


def test_example_9_a_collapse_rolls_again_on_a_seven():
    game = escape(on_turn="White", round=17, cities={"Red": [27, 39]})
    game.roll(7, 8, 8).do("White", "end")
    assert (game["collapsed"], game["roll"], game["hands"]) == ({"M": 1, "N": 1}, 8, {})


def test_example_10_a_flood_spoils_one_harvest_of_brick():
    game = escape(roll=9, disaster=["flood"], settlements={"Red": [7, 21, 44]})
    assert (game.hand("Red"), game["disaster"]) == ({"lumber": 1}, {"flood": 1})
    game.roll(6).do("Red", "end")
    assert (game.hand("Red"), game["disaster"]) == ({"lumber": 1, "grain": 1}, {})


def test_example_11_a_six_leaves_the_famine_in_place():
    game = escape(roll=7, dice=[6], disaster=["famine"], round=4)
    assert (step(game), game["disaster"]) == (5, {"famine": 1})


def test_example_12_stocking_needs_a_city_at_the_ship():
    game = escape(**DOCKED, hands={"Red": "9 ore"})
    game.do("Red", "stock ore; wait")
    assert (game.hand("Red"), game["stocked"]) == ({"ore": 1}, {"ore": 1})
    game.edit("remove 22", "add Blue settlement 22", "give Red 8 wool")
    assert "needs a city at the Starship" in game.refusal("Red", "stock wool")


@pytest.mark.parametrize("seats", [THREE, FOUR])
def test_example_13_the_last_card_wins_for_everyone(seats):
    game = escape(
        seats, stocked=EVERYTHING, played={"Blue": ["library"]}, hands={"Red": "wool grain ore"}
    )
    game.on_top("university").do("Red", "buy")
    assert game.ending == ("escaped", *seats)

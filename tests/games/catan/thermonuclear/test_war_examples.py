"""The worked examples of docs/rules/thermonuclear-catan.md."""

import pytest

from gm.games.catan.model.facts import Placed
from gm.games.catan.thermonuclear.facts import Launched, Struck
from tests.games.catan.match import FOUR
from tests.games.catan.thermonuclear.war import NINE, war


def test_example_1_civilization_stops_at_the_fifth_settlement():
    game = war(
        stage="set-up",
        settlements={"Red": [1, 3], "Blue": [17, 19, 29, 40], "White": [27, 47]},
        roads={
            "Red": ["1-2-3-4-5-6-7", "3-11-10"],
            "Blue": ["17-28-29-39-40-48-49"],
            "White": ["27-38-37-47-46-54-53-52-51"],
        },
        standing={"Red": ["expand 13"]},
    )
    # Now each has made seven placements.
    game.edit("add Red road 11-12", "add Blue road 18-19", "add White road 26-27")
    for seat in ("Red", "Blue", "White"):
        game.do(seat, "pick 2 wool")
    assert [(f.seat, f.piece) for f in game.facts(kind=Placed)] == [
        (0, "road"),
        (1, "settlement"),
        (2, "settlement"),
    ]
    assert [game.hand(seat)["uranium"] for seat in ("Red", "Blue", "White")] == [3, 3, 3]
    assert game.hand("Blue") == {"wool": 2, "uranium": 3}


def test_example_2_no_missile_past_the_limit():
    game = war(
        settlements={"Red": [1, 3]},
        cities={"Red": [5]},
        missiles={"Red": 4},
        hands={"Red": "3 uranium"},
    )
    assert "only 4 missiles" in game.refusal("Red", "buy missile")


def test_example_3_a_tied_arsenal_is_nobodys():
    game = war(
        cities={"Red": [1, 3], "Blue": [44, 46]},
        missiles={"Red": 3, "Blue": 2},
        hands={"Blue": "3 ore"},
        on_turn="Blue",
    )
    assert game["awards"]["Largest Nuclear Arsenal"] == "Red"
    game.do("Blue", "buy missile; wait")
    assert game["awards"]["Largest Nuclear Arsenal"] is None


def test_example_4_settlements_are_rolled_for_before_cities():
    game = war(settlements={"Blue": [21]}, cities={"Blue": [12]}, missiles={"Red": 1})
    game.load(4, 2).roll(6).do("Red", "launch E; end")
    assert (game["settlements"], game["cities"]) == ({"Blue": [12, 21]}, {})
    assert (game["roll"], game["hands"]) == (6, {})


def test_example_5_a_city_with_no_spare_settlement_goes():
    five = [1, 5, 7, 44, 46]
    game = war(settlements={"Blue": five}, cities={"Blue": [12]}, missiles={"Red": 1})
    game.load(3).do("Red", "launch E")
    assert (game["settlements"], game["cities"]) == ({"Blue": five}, {})


def test_example_6_match_answers_once_and_so_does_silence():
    board = {
        "cities": {"Red": [44]},
        "settlements": {"Red": [36], "Blue": [9, 21]},
        "missiles": {"Red": 3, "Blue": 2},
        "dice": [6, 6],
    }
    match = ["always retaliate match"]
    game = war(**board, standing={"Red": match, "Blue": match})
    game.do("Red", "launch E")
    assert [game.name(fact.hex) for fact in game.facts(kind=Struck)] == ["E", "T"]
    assert game["missiles"] == {"Red": 2, "Blue": 1}
    game = war(**board)
    game.do("Red", "launch E")
    assert game.prompt.asked == ("Blue",)
    game.deadline()
    game.deadline()  # Red's, who may answer in turn
    assert (len(game.facts(kind=Launched)), game["radiation"]) == (2, {"E": 1, "T": 1})


def test_example_7_one_corner_faces_three_dice():
    game = war(cities={"Blue": [21]}, settlements={"Red": [1]}, cards={"Red": ["thermo"]})
    game.load(2, 5, 3).do("Red", "play thermo K")
    dice = [(game.name(f.hex), f.dice[0][2]) for f in game.facts(kind=Struck) if f.dice]
    assert dice == [("K", 2), ("E", 5), ("J", 3)]
    assert (game["settlements"], game["cities"]) == ({"Red": [1]}, {})
    assert list(game["radiation"]) == list("EFJLPQ")


def test_example_8_natures_wrath_pays_and_destroys():
    game = war(
        roll=6,
        radiation=NINE,
        cities={"Red": [21]},
        settlements={"Blue": [1]},
        roads={"Red": ["21-22", "21-32"]},
    )
    assert (game.hand("Red"), game["cities"], game["roads"]) == (
        {"brick": 6},
        {},
        {"Red": ["21-32"]},
    )


def test_example_9_the_tenth_hex_raises_the_sea():
    game = war(
        radiation=NINE,
        missiles={"Red": 1},
        settlements={"Blue": [10]},
        cities={"Blue": [1]},
        roads={"Blue": ["9-10"]},
    )
    game.do("Red", "launch T; wait")
    assert [name for name, kind in game["hexes"].items() if kind != "water"] == list("EFJKLPQ")
    assert (game["settlements"], game["cities"], game["roads"]) == ({"Blue": [10]}, {}, {})
    assert (game["radiation"], game["harbours"]) == ({}, {})


def test_example_10_uranium_comes_after_the_discards():
    game = war(roll=7, hands={"Blue": "7 wool", "White": "9 grain"})
    assert [sum(game.hand(seat).values()) for seat in ("Blue", "White")] == [8, 6]


def test_example_11_two_knights_save_a_road():
    game = war(
        roll=7,
        roads={"Blue": ["21-22"]},
        cards={"Blue": ["knight", "knight"]},
        standing={"Blue": ["always reroll road 2"]},
    )
    game.load(5, 3, 6).do("Red", "terrorist E 21-22")
    assert (game["roads"], game["played"]) == ({"Blue": ["21-22"]}, {"Blue": ["knight"] * 2})


def test_example_12_a_knight_cleans_where_the_terrorist_is_not():
    board = {"radiation": ["E"], "cards": {"Red": ["knight"]}, "hands": {"Red": "brick"}}
    game = war(**board, robber="F")
    game.do("Red", "play knight clean E; wait")
    assert (game["radiation"], game["hands"]) == ({}, {})
    assert "terrorist is on E" in war(**board, robber="E").refusal("Red", "play knight clean E")


@pytest.mark.parametrize(("builder", "ending"), [("Orange", ("lead", "Red")), ("Blue", None)])
def test_example_13_a_declared_lead_must_last_a_round(builder, ending):
    game = war(
        seats=FOUR,
        cities={"Red": [1, 3, 5, 7], "Blue": [17, 19], "White": [23, 25], "Orange": [48, 50]},
        settlements={"Blue": [21], "White": [27]},
    )
    game.do("Red", "end")
    assert game["declared"] == {"Red": 1}
    game.edit(f"add {builder} settlement 52")
    for seat in FOUR[1:]:
        game.do(seat, "end")
    assert (game["on_turn"], game.ending) == ("Red", ending)


def test_example_14_longest_road_outlasts_its_roads():
    game = war(
        roll=7,
        settlements={"Blue": [17], "White": [39]},
        roads={"Blue": ["17-18-19-20-21-22-23-24"], "White": ["39-40-41-42-43-44-45"]},
        hands={"White": "lumber brick"},
    )
    game.load(1).do("Red", "terrorist E 21-22; end")
    assert (game.state.table.lengths[1:], game["awards"]["Longest Road"]) == ((4, 6), "Blue")
    game.do("Blue", "end")
    game.do("White", "road 45-46")
    assert game["awards"]["Longest Road"] == "White"

"""The worked examples of docs/rules/catan.md."""

from tests.games.catan.match import Match

BUILDER = {"settlements": {"Red": [21]}, "roads": {"Red": ["21-22"]}}


def test_example_1_a_six_pays_a_settlement_and_a_city():
    game = Match(roll=6, settlements={"Red": [21]}, cities={"Red": [44]})
    assert game.hand("Red") == {"brick": 1, "grain": 2}


def test_example_2_a_short_bank_pays_only_a_sole_claimant():
    red = {"roll": 6, "cities": {"Red": [21]}}
    game = Match(**red, settlements={"Blue": [11]}, hands={"White": "17 brick"})
    assert game["hands"] == {"White": {"brick": 17}}
    assert Match(**red, hands={"White": "18 brick"}).hand("Red") == {"brick": 1}


def test_example_3_the_default_discard_asks_nobody():
    game = Match(roll=7, hands={"Blue": "4 wool 3 ore 2 grain"})
    assert game.hand("Blue") == {"wool": 1, "grain": 2, "ore": 2}
    assert [prompt.asked for prompt in game.prompts] == [("Red",)]


def test_example_4_a_road_may_end_at_a_rival_but_not_pass():
    game = Match(
        roads={"Red": ["1-2-3-4-5-6"]}, settlements={"Blue": [1, 6]}, hands={"Red": "wood clay"}
    )
    assert game.state.table.lengths[0] == 5
    assert "in the way" in game.refusal("Red", "road 6-7")


def test_example_5_a_refused_line_keeps_those_before_and_drops_those_after():
    game = Match(**BUILDER, hands={"Red": "2 lumber 2 brick"})
    receipt = game.send("Red", "road 22-23; city 21; road 23-24")
    assert (receipt.accepted, receipt.dropped) == (("road 22-23",), ("road 23-24",))
    assert [refusal.line for refusal in receipt.refused] == ["city 21"]
    assert game["roads"] == {"Red": ["21-22", "22-23"]}
    assert (game.prompt.id, game.step.renewed) == ("T1", ())


def test_example_6_a_steal_is_read_unless_the_script_says_end():
    seven = {"roll": 7, "settlements": {"Blue": [21]}, "hands": {"Blue": "2 ore"}}
    game = Match(**seven)
    game.do("Red", "robber E Blue")
    assert (game.hand("Red"), game.prompt.id, game.step.renewed) == ({"ore": 1}, "T1", ("T1",))
    game = Match(**seven)
    game.do("Red", "robber E Blue; try buy; end")
    assert (game.hand("Red"), game.prompt.id) == ({"ore": 1}, "T2")


def test_example_7_bank_trades_add_up_exactly():
    game = Match(settlements={"Red": [46]}, hands={"Red": "5 wool 4 brick"})
    game.do("Red", "bank 2 wool 4 brick for 2 ore; wait")
    assert game.hand("Red") == {"wool": 3, "ore": 2}
    assert "lots of 2" in game.refusal("Red", "bank 3 wool for ore")


def test_example_8_a_point_card_wins_as_it_is_bought():
    game = Match(
        cities={"Red": [1, 3, 5, 7]},
        settlements={"Red": [21]},
        hands={"Red": "wool grain ore"},
        played={"Red": ["knight"]},
        card_played=True,
    )
    game.on_top("point").do("Red", "buy")
    assert game.ending == ("points", "Red")


def test_example_9_the_default_placement():
    game = Match(stage="set-up")
    game.deadline()
    assert (game["settlements"], game["roads"]) == ({"Red": [30]}, {"Red": ["19-30"]})

"""T15 to T20 and T34 to T39, each by its number."""

import pytest

from gm.games.api import EditError
from gm.games.catan.thermonuclear.facts import Attempted, Launched, Struck
from tests.games.catan.thermonuclear.war import war

# Red is on P, Q, T and L, M, R; Blue on E, J, K and A; White on E, B, F and H.
THREE_POWERS = {
    "cities": {"Red": [44, 36], "Blue": [21, 2], "White": [12, 17]},
    "missiles": {"Red": 4, "Blue": 3, "White": 2},
    "dice": [6] * 40,
}


def armed(**more):
    return war(**THREE_POWERS | more)


def always(**policies):
    return {"standing": {seat: [f"always retaliate {how}"] for seat, how in policies.items()}}


def struck(game):
    return "".join(game.name(fact.hex) for fact in game.facts(kind=Struck))


def test_t15_a_salvo_may_go_before_the_roll_at_any_land():
    game = war(
        stage="before the roll",
        cities={"Red": [1, 3]},
        missiles={"Red": 3},
        radiation=["T"],
        card_played=True,
        standing={"Red": ["always preroll ask"]},
    )
    assert "S1 is not land" in game.refusal("Red", "launch T S1")
    assert "3 missiles ready" in game.refusal("Red", "launch T T T T")
    game.do("Red", "launch K T; wait")
    assert (struck(game), game["stage"], game["missiles"]) == ("KT", "before the roll", {"Red": 1})


def test_t15_nothing_is_launched_off_turn_or_while_a_seven_is_settled():
    assert "Red's turn" in armed().refusal("Blue", "launch T")
    assert "first move the terrorist" in armed(roll=7).refusal("Red", "launch E")


def test_t16_only_the_threatened_answer_and_only_at_their_attacker():
    game = armed()
    game.do("Red", "launch J")
    assert (game.prompt.asked, struck(game)) == (("Blue",), "")
    assert "not being asked" in game.refusal("White", "retaliate T")
    assert "H touches no building of your attacker" in game.refusal("Blue", "retaliate H")
    game.do("Blue", "retaliate T M")
    assert (game.prompt.asked, game.prompt.id, game.prompt.stops) == (("Red",), "T1.2", "T1")


def test_t17_waves_are_sealed_and_land_in_launch_order_before_the_script_resumes():
    game = armed(hands={"Red": "3 ore"})
    assert game.do("Red", "launch E; buy missile; end").waiting == ("buy missile", "end")
    game.do("White", "retaliate R L")
    assert (game["missiles"]["White"], len(game.facts(kind=Launched))) == (2, 1)
    game.do("Blue", "retaliate T")
    game.do("Red", "retaliate H")
    assert (struck(game), game["on_turn"], game["missiles"]["Red"]) == ("ETRLH", "Blue", 3)


def test_t18_a_strike_hits_its_own_spares_roads_and_drives_off_the_terrorist():
    game = war(
        settlements={"Red": [21, 1, 3, 5, 7]},
        cities={"Red": [10, 12]},
        roads={"Red": ["20-21"]},
        missiles={"Red": 1},
        robber="E",
    )
    game.load(3, 1, 2).do("Red", "launch E")
    # The settlement that fell is the one spare piece, and the lower city takes it.
    assert (game["settlements"], game["cities"]) == ({"Red": [1, 3, 5, 7, 10]}, {})
    assert (game["roads"], game["robber"], game.step.renewed) == ({"Red": ["20-21"]}, None, ("T1",))


def test_t18_those_struck_are_mailed_at_once():
    game = armed(**always(Blue="none", White="none"))
    game.do("Red", "launch J")
    assert [event.audience for event in game.events if event.urgent] == [("Blue", "gm")]


def test_t19_the_card_is_the_turns_card_and_threatens_all_around():
    game = armed(cards={"Red": ["thermo", "plenty"]})
    game.do("Red", "play thermo D")
    assert game.prompt.asked == ("Blue", "White")
    game.do("Blue", "hold")
    game.do("White", "hold")
    assert (struck(game), game["played"]) == ("DAEHJ", {"Red": ["thermo"]})
    assert "already played" in game.refusal("Red", "play plenty 2 wool")


def test_t20_the_card_retaliates_outside_the_limit_unless_new():
    game = armed(cards={"Red": ["thermo"]}, card_played=True, **always(Blue="match"))
    game.do("Red", "launch J")
    assert "touches no building" in game.refusal("Red", "retaliate thermo D")
    game.do("Red", "retaliate thermo A")
    assert game["played"] == {"Red": ["thermo"]}
    game = armed(cards={"Red": ["thermo"]}, new_cards={"Red": ["thermo"]}, **always(Blue="match"))
    game.do("Red", "launch J")
    assert "no thermonuclear card ready" in game.refusal("Red", "retaliate thermo A")


@pytest.mark.parametrize(("standing", "hex"), [([], "E"), (["always robber K B"], "B")])
def test_t34_the_default_moves_him_and_attempts_nothing(standing, hex):
    game = armed(roll=7, standing={"Red": standing})
    game.deadline()
    assert (game["robber"], game.facts(kind=Attempted)) == (hex, [])


@pytest.mark.parametrize(
    ("blue", "asked"),
    [
        ({}, False),
        ({"missiles": {"Red": 1, "Blue": 1}}, True),
        ({"cards": {"Blue": ["knight"]}}, True),
        ({"cards": {"Blue": ["knight"]}, "played": {"White": ["thermo"]}}, False),
        ({"missiles": {"Red": 1, "Blue": 1}} | always(Blue="none"), False),
    ],
)
def test_t35_who_is_asked_rests_on_public_facts_and_the_standing_order(blue, asked):
    game = armed(**{"missiles": {"Red": 1}} | blue)
    game.do("Red", "launch J")
    assert (game.prompt.asked == ("Blue",)) == asked
    assert game.prompt.share == 1


def test_t35_thermo_fires_the_card_first_and_a_new_standing_order_answers():
    game = armed(cards={"Blue": ["thermo"]}, **always(Red="none"))
    game.do("Red", "launch J J")
    game.do("Blue", "always retaliate match thermo")
    assert struck(game) == "JJ" + "MGLR" + "M"


@pytest.mark.parametrize(
    ("standing", "answer", "knights"),
    [
        ("", "", 3),
        ("", "hold", 0),
        ("city road", "", 3),
        ("never", "", 0),
        ("settlement", "", 1),
        ("ask", "reroll 2", 2),
        ("ask", "", 3),
    ],
)
def test_t36_rerolls_by_standing_order_or_on_asking(standing, answer, knights):
    game = war(
        roll=7,
        settlements={"Blue": [21, 1]},
        cards={"Blue": ["knight"] * 3},
        standing={"Blue": [f"always reroll {standing or 'default'}"]},
    )
    game.do("Red", "terrorist E 21")
    if standing not in ("settlement", "never"):
        assert game["settlements"] == {"Blue": [1, 21]}
        game.do("Blue", answer) if answer else game.deadline()
    assert (len(game["played"].get("Blue", [])), game["settlements"]) == (knights, {"Blue": [1]})


def test_t37_match_counts_the_whole_exchange_and_all_fires_everything():
    game = armed(**always(Red="match", Blue="match"))
    game.do("Red", "launch J J T")
    assert game["missiles"] == {"Red": 1, "Blue": 1, "White": 2}
    game = armed(**always(Red="match", Blue="all", White="none"))
    game.do("Red", "launch J")
    assert [(f.seat, len(f.hexes)) for f in game.facts(kind=Launched)] == [(0, 1), (1, 3), (0, 2)]


def test_t37_attackers_are_answered_in_turn_order_while_missiles_last():
    missiles = {"Red": 2, "Blue": 1, "White": 1}
    game = armed(missiles=missiles, **always(Red="all", Blue="all", White="all"))
    game.do("Red", "launch E")
    assert struck(game) == "EMME"


def test_t38_automatic_fire_spares_its_owner_or_holds():
    board = {"missiles": {"Red": 1, "Blue": 1}, "dice": [6] * 9} | always(Blue="all")
    game = war(**board, settlements={"Red": [21], "Blue": [11]})
    game.do("Red", "launch A")
    assert struck(game) == "AJ"
    game = war(**board, settlements={"Red": [1], "Blue": [3]})
    game.do("Red", "launch B")
    assert (struck(game), game["missiles"]) == ("B", {"Blue": 1})


def test_t39_a_ready_missile_is_something_to_do():
    missile = {"roll": 12, "missiles": {"Red": 1}, "passes": True, "hands": {"Blue": "ore"}}
    assert war(**missile, standing={"Red": ["always preroll ask"]})["stage"] == "before the roll"
    game = war(**missile, standing={"Red": ["always pass on"]})
    assert (game["on_turn"], game.prompt.lapses) == ("Red", 0)
    assert war(**missile, unready={"Red": 1})["on_turn"] == "Blue"
    game = war(
        roll=12,
        robber="E",
        settlements={"Red": [21]},
        cards={"Red": ["knight"]},
        standing={"Red": ["always preroll knight"]},
    )
    assert game["played"] == {}


def test_t16_an_answer_on_several_lines_is_one_salvo_and_the_first_answer_stands():
    game = armed(**always(Red="none"))
    game.do("Red", "launch J J")
    assert game.report("Blue").count("Red's 2 missiles are flying at J.") == 2
    why = game.refusal("Blue", "retaliate T\nretaliate M\nhold")
    assert (struck(game), why) == ("JJTM", 'your answer was "retaliate T M"')
    game = armed(**always(Red="none"))
    game.do("Red", "launch J")
    game.do("Blue", "try retaliate thermo T; try retaliate T; try hold")
    assert struck(game) == "JT"


@pytest.mark.parametrize(("answer", "hexes"), [("", "JM"), ("retaliate A", "JMAM")])
def test_t35_a_script_may_hold_the_launchers_own_answer(answer, hexes):
    game = armed(**always(Blue="match"))
    game.do("Red", f"launch J; {answer}; try hold; end")
    assert (struck(game), game.prompt.id) == (hexes, "T2")


def test_t35_nobody_is_asked_to_answer_an_attacker_who_has_resigned():
    game = armed()
    game.do("Red", "launch J")
    game.do("Red", "resign")
    assert (struck(game), [prompt.id for prompt in game.prompts]) == ("J", ["T2"])


def test_t34_a_roller_who_discards_is_told_of_a_terrorist_off_the_board():
    assert "Then move the terrorist" in war(roll=7, robber=None, hands={"Red": "8 ore"}).report(
        "Red"
    )


def test_fire_in_answer_to_an_attack_is_refused_with_the_line_to_send():
    game = armed()
    game.do("Red", "launch J; end")
    assert game.send("Blue", "fire at T").refused[0].suggestions == ("retaliate T",)
    game.do("Blue", "retaliate T")
    assert game.send("Red", "fire J").refused[0].suggestions == ("retaliate J",)


def test_a_slip_in_the_second_line_of_a_retaliation_leaves_it_open():
    game = armed()
    game.do("Red", "launch J")
    assert game.send("Blue", "retaliate T\nretalate Q").accepted == ()
    assert game.send("Blue", "retaliate T\nfire Q").accepted == ()
    assert game["awaiting"] == {"retaliation": ["Blue"]}


def test_an_attacker_whose_script_has_ended_the_turn_is_mailed_of_the_answer():
    game = armed(**always(Red="none"))
    game.do("Red", "launch J; end")
    game.do("Blue", "retaliate T")
    assert game["on_turn"] == "Blue"
    assert [e for e in game.step.events if e.urgent and "Red" in e.audience]


def test_no_edit_arms_a_player_who_has_left_even_in_an_exchange():
    game = armed()
    game.do("White", "resign")
    game.do("Red", "launch J")
    with pytest.raises(EditError, match="White may have only 0 missiles"):
        game.edit("set missiles White 2")

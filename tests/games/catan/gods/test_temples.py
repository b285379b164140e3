"""G1 to G6, and the orders and prompts of G26 to G30."""

import pytest

from gm.games.api import PUBLIC
from gm.games.catan.gods.facts import PowerUnused
from tests.games.catan.gods.shrine import SHRINES, awaited, devout, gods, granted, legal, using
from tests.games.catan.match import FIVE, Match

BOTH = {"Red": "3 brick 3 ore"}


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_g1_the_reserve_is_public(players):
    seats = (*FIVE, "Brown")[:players]
    position = Match("gods-of-catan", seats, stage="set-up").position(PUBLIC)
    kinds = ("forest", "hills", "fields", "mountains", "desert", "water", "volcano")
    assert position["reserve"] == dict.fromkeys(kinds, 2)
    assert position["tokens"] == {str(n): 1 for n in (2, 3, 4, 5, 6, 8, 9, 10, 11, 12)}


def test_g1_a_player_has_three_temples():
    game = gods(settlements={"Red": [3, 21]}, hands={"Red": "4 brick 4 ore"})
    assert "no temple left" in game.refusal("Red", "temple A; temple B; temple S2; temple E")
    assert len(game["temples"]) == 3


def test_g2_players_share_a_hex_with_one_temple_each_and_score_nothing():
    game = gods(temples={"A": ["Blue"]}, hands=BOTH)
    assert "already" in game.refusal("Red", "temple A; temple A")
    assert (game["temples"], game["points"]["Red"]) == ({"A": ["Red", "Blue"]}, 1)
    assert game.hand("Red") == {"brick": 2, "ore": 2}


def test_g2_a_harbour_hex_will_do_but_no_volcano_and_no_empty_place():
    hexes = {"A": "volcano 10", "S2": "forest 4"}
    game = gods(settlements={"Red": [1, 58]}, hexes=hexes, hands=BOTH)
    assert legal(game, start="temple") == ["temple S1", "temple S2", "temple S18"]
    assert "volcano" in game.refusal("Red", "temple A")
    assert "no hex" in game.refusal("Red", "temple X2")


def test_g2_g30_a_planned_temple_is_built_between_turns_and_used_in_the_next():
    game = gods(FIVE, hands={"Blue": "brick 3 ore 2 wool"}, settlements={"Blue": [1]})
    assert "a plan holds only" in game.refusal("Blue", "plan pray S1")
    game.do("Blue", "plan temple S1")
    game.roll(12).do("Red", "end")
    assert game["temples"] == {"S1": ["Blue"]}
    game.load(3).do("Blue", "pray S1")
    assert len(game["cards"]["Blue"]) == 1


def test_g3_once_in_each_of_its_owners_turns():
    game = devout("hills", 3, temples={"G": ["Blue"]}, hands={"Blue": "2 brick"})
    assert "Red's turn" in game.refusal("Blue", "pray G")
    assert "no temple on G" in game.refusal("Red", "pray G")
    assert "used this turn" in game.refusal("Red", "pray E; pray E")
    for seat in ("Red", "Blue", "White"):
        game.do(seat, "end")
    game.do("Red", "pray E")
    assert game.hand("Red")["brick"] == 2


def test_g3_the_roll_and_a_seven_come_first():
    waiting = {"cards": {"Red": ["knight"]}, "standing": {"Red": ["always preroll ask"]}}
    game = devout("hills", roll=7, **waiting)
    assert "rolled first" in game.refusal("Red", "pray E")
    assert "move the robber" in game.refusal("Red", "roll; pray E")
    game.do("Red", "robber T; pray E")


@pytest.mark.parametrize(
    ("line", "closes"),
    [
        *((line, True) for line in ("road 4-5", "settle 12", "city 3", "temple A", "buy")),
        *((line, True) for line in ("bank 4 wool for ore", "trade wool for ore", "play roads 4-5")),
        *((line, False) for line in ("play knight T", "play plenty wool ore", "play monopoly ore")),
        *((line, False) for line in ("reveal", "offer wool for grain", "try city 21")),
    ],
)
def test_g3_what_closes_the_window(line, closes):
    game = devout(
        "hills",
        hands={"Red": "2 lumber brick 4 wool 2 grain 3 ore", "Blue": "ore"},
        roads={"Red": ["3-4", "3-11-12"]},
        cards={"Red": ["roads", "knight", "plenty", "monopoly", "point"]},
        standing={"Blue": ["offer ore for wool"]},
    )
    game.do("Red", f"{line}; wait")
    assert legal(game, start="pray") == ([] if closes else ["pray E"])


def test_g3_an_offer_that_another_player_takes_closes_it_too():
    game = devout("hills", hands={"Red": "wool", "Blue": "ore"})
    game.do("Red", "offer wool for ore; wait")
    game.do("Blue", "yes")
    assert "traded or built" in game.refusal("Red", "pray E")


def test_g4_the_sacrifice_goes_to_the_bank_and_must_be_whole():
    game = granted("water", 5, roads={"Red": ["3-4"]})
    assert (game.hand("Red"), game["bank"]["wool"], game["bank"]["ore"]) == ({}, 19, 19)
    assert "lack 1 ore" in gods(temples={"K": ["Red"]}, hands={"Red": "2 wool"}).refusal(
        "Red", "pray K"
    )


def test_g4_one_gift_pays_for_the_next_under_the_robber_and_far_from_home():
    game = devout("hills", 2, 3, temples={"G": ["Red"]}, robber="E")
    game.do("Red", "pray E; pray G")
    assert game.hand("Red") == {"brick": 3}


def test_g5_declining_refunds_nothing():
    game = using("forest", 6, "decline")
    assert (game.hand("Red"), awaited(game), len(game["settlements"])) == ({}, {}, 3)


def test_g5_gifts_are_limited_by_the_bank_and_the_deck():
    assert granted("hills", 3, hands={"Blue": "17 brick"}).hand("Red") == {"brick": 2}
    game = granted("water", 3, deck=0)
    assert (game["cards"], game.facts(kind=PowerUnused)) == ({}, [PowerUnused(0, lapsed=True)])


@pytest.mark.parametrize(
    ("terrain", "die", "position"),
    [
        ("hills", 6, {}),
        ("forest", 5, {}),
        ("water", 5, {"roads": {"Red": ["21-22"]}}),
        ("water", 1, {}),
        ("water", 6, {"reserve": {"volcano": 2}}),
        ("mountains", 5, {"reserve": {"volcano": 2}}),
        ("mountains", 6, {"reserve": {"water": 2}}),
        ("desert", 2, {"cards": {"Blue": ["knight"]}}),
        ("desert", 5, {"hands": {"Blue": "wool"}, "played": {"Blue": ["knight"]}}),
    ],
)
def test_g5_g30_a_power_with_no_use_lapses(terrain, die, position):
    game = granted(terrain, die, **position)
    assert (awaited(game), game["on_turn"]) == ({}, "Red")
    assert "so it lapsed" in game.report("Blue")


@pytest.mark.parametrize("die", [1, 2, 3])
@pytest.mark.parametrize("terrain", ["hills", "forest", "fields", "pasture", "mountains"])
def test_g6_low_dice_give_the_hexs_resource(terrain, die):
    resource = SHRINES[terrain][1].removeprefix("2 ")
    assert granted(terrain, die).hand("Red") == {resource: die}


@pytest.mark.parametrize("terrain", SHRINES)
def test_g6_a_four_is_gold(terrain):
    assert using(terrain, 4, "gold lumber").hand("Red") == {"lumber": 1}


@pytest.mark.parametrize(
    ("terrain", "die", "line", "key", "after"),
    [
        ("hills", 5, "move road 21-22 to 20-21", "roads", {"Blue": ["4-5", "5-6", "20-21"]}),
        (
            *("hills", 6, "move road 21-22 to 20-21 5-6 to 19-20 4-5 to 18-19"),
            *("roads", {"Blue": ["18-19", "19-20", "20-21"]}),
        ),
        ("forest", 5, "destroy road 4-5", "roads", {"Blue": ["5-6", "21-22"]}),
        ("forest", 6, "raze 4", "settlements", {"Red": [1], "Blue": [21], "White": [48]}),
        (
            "fields",
            5,
            "move temple Blue T to J",
            "temples",
            {"H": ["Red"], "J": ["Blue"], "U": ["Blue"]},
        ),
        (
            "fields",
            6,
            "move settlement 4 to 7",
            "settlements",
            {"Red": [1], "Blue": [7, 21], "White": [48]},
        ),
        ("pasture", 5, "destroy temple Blue T", "temples", {"B": ["Red"], "U": ["Blue"]}),
        ("pasture", 6, "destroy temple Blue T Blue U", "temples", {"B": ["Red"]}),
        ("mountains", 5, "create X3 desert", "reserve", {"desert": 1}),
        ("mountains", 6, "volcano M", "reserve", {"volcano": 1, "mountains": 3}),
        ("desert", 1, "steal Blue", "hands", {"Red": {"grain": 1}, "Blue": {"grain": 3}}),
        ("desert", 2, "steal Blue Blue", "hands", {"Red": {"grain": 2}, "Blue": {"grain": 2}}),
        ("desert", 3, "steal Blue Blue Blue", "hands", {"Red": {"grain": 3}, "Blue": {"grain": 1}}),
        ("desert", 5, "steal card Blue", "cards", {"Red": ["plenty"]}),
        ("desert", 6, "banish", "banished", {"robber": 1}),
        ("water", 1, "harbour ore", "favours", {"ore": 1}),
        ("water", 2, "harbour ore", "favours", {"ore": 1}),
        ("water", 3, "wait", "cards", {"Red": ["knight"], "Blue": ["plenty"]}),
        ("water", 5, "bridge 21-22 to 4-59", "roads", {"Blue": ["4-5", "4-59", "5-6"]}),
        ("water", 6, "change K water", "reserve", {"water": 1, "desert": 3}),
    ],
)
def test_g6_every_other_cell(terrain, die, line, key, after):
    game = granted(
        terrain,
        die,
        settlements={"Red": [1], "Blue": [4, 21]},
        roads={"Blue": ["4-5-6", "21-22"]},
        temples={"T": ["Blue"], "U": ["Blue"]},
        hands={"Blue": "4 grain"},
        cards={"Blue": ["plenty"]},
    )
    before = game["reserve"] if key == "reserve" else {}
    game.do("Red", f"{line}; wait")
    assert (game[key], awaited(game)) == (before | after, {})


@pytest.mark.parametrize("line", ["move ship 1-2 to 2-3", "banish pirate", "banish barbarians"])
def test_g26_the_expansions_are_not_played(line):
    (refusal,) = granted("desert", 6).send("Red", line).refused
    assert refusal.kind == "unreadable"


def test_g27_an_unanswered_power_stops_the_script_and_only_its_user_is_asked():
    game = devout("forest", 6)
    receipt = game.send("Red", "pray C; try destroy road 4-5; buy; end")
    assert (receipt.accepted, receipt.dropped) == (("pray C",), ("end",))
    assert [(prompt.id, prompt.asked) for prompt in game.prompts] == [("T1", ("Red",))]
    assert "not being asked" in game.refusal("Blue", "raze 3")


@pytest.mark.parametrize(
    ("terrain", "die"),
    [(terrain, die) for terrain in SHRINES for die in (5, 6) if (terrain, die) != ("desert", 5)],
)
def test_g27_the_deadline_declines(terrain, die):
    game = granted(terrain, die, roads={"Red": ["2-3-4"]})
    before = game.position()
    assert awaited(game)
    game.roll(12).deadline()
    board = ("hexes", "roads", "settlements", "temples", "robber")
    assert [game[key] for key in board] == [before[key] for key in board]
    assert (game["on_turn"], game.facts(kind=PowerUnused)) == ("Blue", [PowerUnused(0)])


def test_g27_the_deadline_steals_from_the_largest_pile_card_by_card():
    game = granted("desert", 3, hands={"Blue": "2 grain", "White": "3 brick"})
    game.roll(12).deadline()
    assert game.hand("Red") == {"brick": 2, "grain": 1}  # White, Blue on a tie, White
    game = granted("desert", 5, cards={"Blue": ["knight"], "White": ["roads", "roads"]})
    game.deadline()
    assert game["cards"]["Red"] == ["roads"]


@pytest.mark.parametrize(
    ("standing", "others", "resource"),
    [
        ([], "", "ore"),
        ([], "19 ore 19 grain", "wool"),
        (["always gold lumber wool"], "", "lumber"),
        (["always gold lumber wool"], "19 lumber", "wool"),
        (["always gold lumber"], "19 lumber", "ore"),
        (["always gold ask"], "", "ore"),
    ],
)
def test_g28_gold_that_a_script_does_not_answer(standing, others, resource):
    game = devout("hills", 4, hands={"Blue": others}, standing={"Red": standing})
    game.do("Red", "pray E; wait")
    assert game.hand("Red") == {resource: 1}


def test_g28_only_an_outright_decline_gives_gold_up():
    game = devout("forest", 4)
    game.do("Red", "pray C; try raze 38; try decline; wait")
    assert game.hand("Red") == {"ore": 1}
    assert using("forest", 4, "decline").hand("Red") == {}


def test_g28_gold_is_exact_and_from_the_bank():
    game = granted("hills", 4, hands={"Blue": "19 ore"})
    assert "worth 1 card, not 2" in game.refusal("Red", "gold 2 wool")
    assert "the bank has only" in game.refusal("Red", "gold ore")
    assert len(legal(game, start="gold")) == 4


def test_g28_those_who_ask_are_asked_together_and_paid_in_turn_order():
    game = gods(
        roll=6,
        dice=[3],
        hexes={"E": "volcano 6"},
        settlements={"Blue": [11], "White": [21]},
        hands={"Red": "18 wool"},
        standing={"Blue": ["always gold ask"], "White": ["always gold ask"]},
    )
    assert (game.prompt.asked, game.prompt.stops) == (("Blue", "White"), "T1")
    game.do("White", "gold wool")
    assert game.hand("White") == {}
    game.do("Blue", "gold wool")
    assert (game.hand("Blue"), game.hand("White")) == ({"wool": 1}, {"ore": 1})


@pytest.mark.parametrize("standing", [[], ["always reveal on"]])
def test_g29_always_reveal_lays_each_point_card_face_up(standing):
    game = devout(
        "desert",
        5,
        hands={"Red": "2 wool 2 grain 2 ore"},
        cards={"Blue": ["point"]},
        standing={"Red": standing},
    )
    game.do("Red", "pray K; steal card Blue")
    game.on_top("point").do("Red", "buy; buy; wait")
    shown, hidden = (["point"] * 2, []) if standing else (None, ["point"] * 2)
    assert (game["played"].get("Red"), game["cards"]["Red"]) == (shown, ["knight", *hidden])


def test_g30_a_prayers_die_keeps_the_turn_open():
    game = granted("hills", 1)
    assert (game["on_turn"], game.step.renewed) == ("Red", ("T1",))

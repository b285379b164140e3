"""No default costs a building or a chance unasked, and the site warns as mail does."""

import pytest

from gm.games import registry
from gm.games.cases import LoadedDice
from gm.web.common import drafts
from tests.games.catan.match import FOUR, Match
from tests.games.catan.zombies.test_rules import owing
from tests.web.island import RULESETS
from tests.web.play.test_catan_gestures import rich
from tests.web.tapping import gives, leaves

WAR, GODS, ESCAPE = "thermonuclear-catan", "gods-of-catan", "escape-from-catan"


def notices(game, seat):
    return " ".join(line.text for line in game.rules.glance(game.view(seat)).notices)


def test_the_payer_chooses_which_settlement_the_zombies_get():
    game = owing(3, hands={"Blue": "2 wool"})
    assert (game.prompt.asked, game.prompt.share) == (("Blue",), 1)
    assert game["settlements"]["Blue"] == [11, 44]
    assert "the payment razes your settlement on" in notices(game, "Blue")
    game.do("Blue", "pay settlement 11")
    assert game["settlements"]["Blue"] == [44]


def test_cards_are_paid_unasked():
    assert not owing(3, hands={"Blue": "3 wool"}).hand("Blue")


def test_a_rollers_script_does_not_raze_a_building_by_leaving_out_the_payment():
    game = owing(3, "Red", hands={"Red": "2 wool"})
    assert game.refusal("Red", "end").startswith("first pay 3 damage")
    assert game["settlements"]["Red"] == [11, 44]


def test_version_1_paid_with_a_building_unasked():
    game = owing(3, "Red", hands={"Red": "2 wool"})
    step = game.rules.for_version(1).submit(game.state, "Red", ["end"], LoadedDice("", {}, [1] * 9))
    assert len(step.state.table.pieces.homes(0)) == 1


def test_the_site_warns_of_paying_with_the_last_building():
    game = owing(3, hands={"Blue": "2 wool"})
    view = game.view("Blue")
    assert "out of the game" in game.rules.gesture(view, "pay settlement 11 44").caution
    assert game.rules.gesture(view, "pay settlement 11").caution.endswith("settlement on 11")
    assert not game.rules.gesture(view, "pay 2 wool").caution


def test_retaliation_has_a_turns_time_and_the_attacker_reads_the_result_first():
    game = rich(WAR, missiles={"Red": 1, "Blue": 1})
    game.do("Red", "launch T")
    assert (game.prompt.asked, game.prompt.share) == (("Blue",), 1)
    game.deadline()
    headlines = game.rules.report(game.view("Red"), game.facts("Red")).headlines
    assert any("Red struck T. Blue's 44 was hit" in line.text for line in headlines)


def attacked(**more):
    """Red, on 44 and 36, fires one missile at Blue. Its best targets are T, then Q."""
    homes = {"cities": {"Red": [44]}, "settlements": {"Red": [36], "Blue": [9, 21]}}
    game = Match(WAR, **homes | {"missiles": {"Red": 1, "Blue": 2}, "dice": [6] * 9} | more)
    game.do("Red", "launch E")
    return game


@pytest.mark.parametrize(
    ("more", "fired"),
    [
        ({}, "1 missile at T"),
        ({"cities": {"Red": [44], "White": [50]}}, "1 missile at T"),
        ({"cards": {"Blue": ["thermo"]}}, "1 missile at T"),
        (
            {"cities": {"Red": [44], "White": [50]}, "cards": {"White": ["knight"]}},
            "1 missile at Q",
        ),
        ({"radiation": list("ABCDFGH")}, ""),
        ({"radiation": list("ABCDFGQ")}, "1 missile at Q"),
    ],
)
def test_silence_fires_back_where_that_cannot_rebound_and_the_prompt_says_so(more, fired):
    game = attacked(**more)
    warning = f"If you do not answer by the deadline, you fire {fired or 'nothing'}."
    assert warning in notices(game, "Blue")
    assert warning in game.rules.report(game.view("Blue"), ()).task
    game.deadline()
    answers = [line for line in game.report("Blue").splitlines() if "retaliated" in line]
    assert [line.strip(" -") for line in answers] == [f"Blue retaliated with {fired}."][
        : len(fired)
    ]


def test_a_standing_order_holds_fire():
    game = attacked(standing={"Blue": ["always retaliate none"]})
    assert (game["missiles"], game["radiation"]) == ({"Blue": 2}, {"E": 1})


def test_version_1_fired_nothing_on_silence():
    game = attacked()
    step = game.rules.for_version(1).close(game.state, game.prompt.id, game.dice)
    assert game.rules.position(game.rules.view(step.state, "gm"))["missiles"] == {"Blue": 2}


@pytest.mark.parametrize(
    ("card", "warning", "stands"),
    [("knight", "your knight is spent on a new die", True), ("plenty", "success stands", False)],
)
def test_silence_spends_a_knight_to_save_a_building(card, warning, stands):
    game = rich(WAR, cards={"Red": ["knight"], "Blue": [card]})
    game.load(1, 6).do("Red", "play knight F 12")
    assert warning in notices(game, "Blue")
    assert "Red's terrorist is about to wreck your settlement on 12." in notices(game, "Blue")
    game.deadline()
    assert (12 in game["settlements"]["Blue"]) == stands


@pytest.mark.parametrize(("target", "asked"), [("F 12", "Blue"), ("F 12-22", "Red")])
def test_a_victim_is_asked_to_reroll_for_a_building(target, asked):
    game = rich(WAR, cards={"Red": ["knight"], "Blue": ["knight"]})
    game.do("Red", f"play knight {target}")
    assert game.prompt.asked == (asked,)
    assert 12 in game["settlements"]["Blue"]


def test_the_site_warns_that_building_forfeits_prayers():
    game = rich(GODS, temples={"A": ["Red"]})
    warning = "If you mean to pray, do so before you trade or build."
    assert warning in notices(game, "Red")
    assert warning in game.rules.report(game.view("Red"), ()).task
    assert "you cannot pray on A" in game.rules.gesture(game.view("Red"), "road 21-22").caution
    assert "cannot pray" in game.rules.gesture(game.view("Red"), "offer 1 ore for 1 wool").caution
    game.do("Red", "road 21-22; wait")
    assert not notices(game, "Red")
    assert not game.rules.gesture(game.view("Red"), "buy").caution


def test_a_steal_of_three_can_be_split_in_any_order():
    hands = {"Red": "4 lumber 4 brick 4 wool 4 grain 8 ore", "Blue": "3 wool", "White": "2 ore"}
    game = rich(GODS, temples={"K": ["Red"]}, hands=hands)
    game.load(3).do("Red", "pray K")
    assert game.state.table.choice.args[0] == 3
    forms = [
        leaf for leaf in leaves(drafts.menu(game.rules, {"": game.view("Red")})) if leaf.blanks
    ]
    assert any(gives(form, "steal White Blue White") for form in forms)


@pytest.mark.parametrize("name", RULESETS)
def test_every_ruleset_opens_with_its_goal(name):
    rules = registry.load(name)
    state = rules.start(FOUR, registry.settle(rules, {}), LoadedDice("goal", {}, [])).state
    view = rules.view(state, "Blue")
    goal = rules.report(view, ()).headlines[0]
    assert "win" in goal.text.lower()
    assert rules.glance(view).notices[0] == goal
    assert ("together" in goal.text) == (name == ESCAPE)


def test_a_task_names_only_what_can_be_done():
    game = rich(ESCAPE, hands={"Red": "1 lumber 1 brick"})
    assert game.rules.glance(game.view("Red")).task.endswith("Build or end your turn.")
    game = rich(ESCAPE, hands={"Red": "4 wool"})
    assert game.rules.glance(game.view("Red")).task.endswith("Use the bank or end your turn.")
    game = rich("catan", hands={"Red": "1 lumber"})
    assert game.rules.glance(game.view("Red")).task.endswith("Trade or end your turn.")


@pytest.mark.parametrize(
    ("order", "sentence"),
    [
        ("city 21", "Enlarge your settlement on 21 to a city for 2 grain and 3 ore"),
        ("bank 4 wool for 1 ore", "Give the bank 4 wool for 1 ore"),
        ("play knight F Blue", "Play a knight on F, and rob Blue"),
        ("end", "End your turn"),
    ],
)
def test_a_confirmation_is_a_sentence_with_its_cost(order, sentence):
    game = rich("catan")
    assert game.rules.describe(game.view("Red"), order) == sentence


def test_a_placement_is_a_sentence_and_no_button_while_one_waits():
    game = Match(stage="set-up")
    sentence = game.rules.describe(game.view("Red"), "prefer 21-22")
    assert sentence == "Place a settlement on 21 and a road on 21-22"
    game.do("Red", "prefer 21-22")
    labels = [branch.tap.label for branch in drafts.menu(game.rules, {"": game.view("Red")})]
    assert "Place" not in labels
    assert "List places ahead" in labels


def test_a_list_that_is_still_on_file_is_worded_under_another_choice():
    game = Match(WAR, stage="set-up")
    while game.state.table.choice.kind == "place":
        game.deadline()
    assert game.rules.describe(game.view("Red"), "prefer 21-22").startswith("When your place")

"""Escape beyond its numbered rules: secrets, edits, positions, the bot and whole games."""

import pytest

from gm.games import registry
from gm.games.api import PUBLIC, EditError, SetupError
from gm.games.dice import Dice
from tests.games.catan.audit import audit
from tests.games.catan.escape.test_examples import DOCKED, EVERYTHING, JOINED, escape
from tests.games.catan.match import FOUR, THREE


def seen(game, viewer):
    view = game.view(viewer)
    return view, game.facts(viewer), game.report(viewer), game.rules.legal(view), game.prompts


def test_twins_that_differ_in_the_next_card_the_coming_dice_and_standing_orders_look_alike():
    def twin(card, roll, order):
        game = escape(**JOINED, hands={"Red": "wool grain ore"}).on_top(card).roll(roll)
        game.do("Blue", order)
        game.do("Red", "give Blue ore; wait")
        return game

    one, other = twin("library", 7, "plan buy"), twin("point", 8, "always discard ore")
    assert seen(one, "Blue") != seen(other, "Blue")
    for viewer in ("Red", "White", PUBLIC):
        assert seen(one, viewer) == seen(other, viewer)


def test_a_gm_edits_the_clock_the_disaster_and_the_ship():
    game = escape(round=18, disaster=["flood"], collapsed=["D"])
    then = game.view("Blue")
    game.edit(
        "set horseman step 17",
        "set disaster flood 0; set disaster cave-in 1",
        "set collapsed D 0",
        "set stocked ore 1",
    )
    assert game.rules.changes(then, game.view("Blue")) == [
        "Horseman, step: now 17 (was 18).",
        "Disaster, flood: now none (was 1).",
        "Disaster, cave-in: now 1 (was none).",
        "Collapsed, D: now none (was 1).",
        "Stocked, ore: now 1 (was none).",
    ]
    assert game.rules.scene(game.view()).ports


def test_an_edit_can_win_or_lose_the_game():
    game = escape(stocked=EVERYTHING)
    game.edit("give Red library", "give Blue played university")
    assert game.ending == ("escaped", *THREE)
    game = escape(FOUR)
    game.edit("set horseman step 18")
    assert game.ending == ("apocalypse",)


def test_a_gm_can_hand_a_resigned_seat_back():
    game = escape()
    game.do("Blue", "resign")
    game.edit("set resigned Blue 0")
    game.do("Red", "end")
    assert game.prompt.asked == ("Blue",)


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ("set disaster famine 1", "only one disaster"),
        ("hex K forest 5", "one Starship, not 0"),
        ("hex A starship", "one Starship, not 2"),
        ("set collapsed K 1", "K bears no number"),
        ("set horseman step 19", "last step is 18"),
    ],
)
def test_an_impossible_edit_is_refused(edit, why):
    with pytest.raises(EditError, match=why):
        escape(FOUR, disaster=["flood"]).edit(edit)


def test_a_position_goes_out_and_in():
    game = escape(
        **DOCKED,
        round=19,
        horseman={"step": 22},
        disaster=["cave-in"],
        collapsed=["M", "N"],
        stocked=["ore"],
        given={"cards": 2},
        resigned=["White"],
        cards={"Blue": ["library", "roads"]},
    )
    assert (game["played"], game["cards"]) == ({"Blue": ["library"]}, {"Blue": ["roads"]})
    again = game.rules.start(THREE, registry.settle(game.rules, {}), game.dice, game.position())
    assert again.state == game.state
    with pytest.raises(SetupError, match="nobody is ever out"):
        escape(out=["White"])


def script(game):
    return list(game.rules.bot(game.view("Red"), Dice("bot")))


def test_the_bot_trades_for_the_last_card_of_a_load():
    game = escape(**DOCKED, stocked=["wool"], hands={"Red": "7 ore 4 wool"})
    assert script(game) == ["bank 4 wool for 1 ore", "stock ore", "end"]


def test_the_bot_completes_a_partners_load():
    game = escape(**DOCKED, hands={"Red": "2 lumber", "Blue": "6 lumber"})
    assert script(game) == ["give Blue 2 lumber", "end"]


@pytest.mark.parametrize(
    ("number", "players", "ending"), [(0, 3, "escaped"), (1, 4, "apocalypse"), (9, 4, "escaped")]
)
def test_bots_finish_a_game_that_loses_nothing_and_replays(number, players, ending):
    game = audit("escape-from-catan", number)
    assert (game["players"], game["ending"]) == (players, ending)
    assert game["winners"] == [*FOUR[:players]] * (ending == "escaped")
    assert game["waits"] <= 1.2 * game["turns"]

"""Expansions that are written apart combine by options. The toys stand in for real ones."""

import pytest

from gm.games import registry
from gm.games.api import GM, PUBLIC, EditError, SetupError
from gm.games.catan.expansions import combined
from gm.games.catan.gods.rules import GodsRules
from gm.games.catan.model.cards import covers, minus, only, plus
from gm.games.catan.model.frame import frame
from gm.games.dice import Dice
from gm.render import catan
from gm.render.picture import as_svg
from tests.games.catan import toys
from tests.games.catan.audit import audit
from tests.games.catan.match import Match

BOTH = {"rafts": "on", "towers": "on"}
HOMES = {"Red": [4], "Blue": [44], "White": [30]}


@pytest.fixture(autouse=True)
def toy_rulesets(monkeypatch):
    for name in ("Toys", "GodsWithToys"):
        monkeypatch.setitem(registry.BUILT_IN, name, f"{toys.__name__}:{name}")


def both(ruleset="Toys", **position):
    return Match(ruleset, options=BOTH, **{"settlements": HOMES} | position)


@pytest.mark.parametrize("rafts", ["off", "on"])
@pytest.mark.parametrize("towers", ["off", "on"])
def test_options_choose_the_expansions(rafts, towers):
    game = Match("GodsWithToys", options={"rafts": rafts, "towers": towers}, settlements=HOMES)
    rules = game.rules.rules(game.state.table)
    assert ("raft" in rules.verbs, "tower" in rules.verbs) == (rafts == "on", towers == "on")
    assert ("Largest Army" in game["awards"]) == (towers == "off")
    assert "pray" in rules.verbs
    assert game.rules.is_order("raft 4-59")
    assert game.rules.owns("tower 3")


def test_a_class_that_joins_two_expansions_has_the_registries_of_both():
    class Joined(GodsRules, toys.TowerRules):
        verb_types = (*GodsRules.verb_types, toys.Raft)

    rules = combined(GodsRules, Joined, toys.TowerRules)()
    assert {"pray", "tower", "raft", "road"} <= rules.verbs.keys()
    assert rules.costs["temple"] == (0, 1, 0, 0, 1, 0)


@pytest.mark.parametrize(("name", "number"), [("Toys", 0), ("Toys", 3), ("GodsWithToys", 1)])
def test_bots_finish_a_combined_game_that_loses_nothing_and_replays(name, number):
    assert audit(name, number, BOTH)["facts"]["Foretold"] >= 3


def test_a_narrow_row_of_cards_cuts_nothing_off_a_wide_one():
    assert plus(only(0), only(6)) == (1, 0, 0, 0, 0, 0, 1)
    assert minus(only(6, 2), only(1, 0)) == only(6, 2)
    assert not covers((9, 9, 9, 9, 9), only(5))


def test_a_new_kind_of_card_is_produced_traded_and_discarded():
    game = both(roll=2, hands={"Red": "3 silk", "Blue": "ore"})
    assert game.hand("Red") == {"wool": 1, "silk": 4}
    game.do("Blue", "offer ore for silk; always discard silk")
    game.do("Red", "trade silk for ore; wait")
    assert game.hand("Blue") == {"silk": 1}
    assert "lots of 4" in game.refusal("Red", "bank 3 silk for ore")
    game = both(roll=7, hands={"Blue": "9 silk", "White": "8 silk"}, towers={"Blue": [22]})
    assert (game.hand("Blue"), game.hand("White")) == ({"silk": 9}, {"silk": 4})


def test_routes_join_at_a_building_and_are_cut_by_a_rivals_piece():
    pieces = {"roads": {"Red": ["12-13-5-4"]}, "rafts": {"Red": ["4-59-60"]}}
    assert both(**pieces).state.table.lengths[0] == 5
    assert both(**pieces, settlements={"Red": [12]}).state.table.lengths[0] == 3
    game = both(**pieces, on_turn="Blue", hands={"Blue": "silk"})
    game.do("Blue", "tower 13; wait")
    assert (game.state.table.lengths[0], game["points"]["Blue"]) == (4, 2)


def test_a_third_ring_keeps_every_name_and_corner():
    for large, belt in ((False, 30), (True, 34)):
        usual, wide = frame(large), frame(large, 3)
        assert wide.hex_names[: len(usual.hexes)] == usual.hex_names
        assert wide.corners_of[: len(usual.hexes)] == usual.corners_of
        assert len(wide.rings[2]) == belt


def test_hidden_hexes_and_the_order_of_decks_are_in_no_players_view():
    one = both(faces={"X3": "forest 9"}, decks={"omen": ["eclipse"]}, hands={"Red": "lumber wool"})
    two = both(faces={"X3": "water"}, decks={"omen": ["comet"]}, hands={"Red": "lumber wool"})
    assert one.view(GM) != two.view(GM)
    assert all(one.view(viewer) == two.view(viewer) for viewer in ("Red", "Blue", PUBLIC))
    one.do("Red", "raft 4-59; wait")
    assert one.position("Blue")["hexes"]["X3"] == "forest 9"


def test_a_named_deck_keeps_its_order_and_takes_cards_back_underneath():
    game = both(decks={"omen": ["eclipse"]}, hands={"Red": "silk"})
    game.do("Red", "foretell; wait")
    assert (game["cards"], game.position("Blue")["decks"]) == ({"Red": ["eclipse"]}, {"omen": 2})
    game.do("Red", "resign")
    assert game["decks"] == {"omen": ["comet", "comet", "eclipse"]}


def test_positions_carry_what_expansions_add():
    game = both(rafts={"Red": ["3-4"]}, towers={"Blue": [22]}, cards={"Blue": ["comet"]})
    options, seats = registry.settle(game.rules, BOTH), game["seats"]
    again = game.rules.start(seats, options, Dice("again"), game.position()).state
    assert game.rules.position(game.rules.view(again, GM)) == game.position()
    imagined = game.rules.imagine(game.view("Red"), options, Dice("sandbox"))
    assert imagined.table.deck_sizes == {"omen": 2}
    text = "Red: rafts 3-4; tower 22\nOmen deck: eclipse\nFaces: X3 forest 9"
    assert game.rules.read_position(text) == {
        "rafts": {"Red": ["3-4"]},
        "towers": {"Red": ["22"]},
        "decks": {"omen": ["eclipse"]},
        "faces": {"x3": "forest 9"},
    }
    for wrong in ({"faces": 3}, {"rafts": 3}, {"decks": {"omen": ["knight"]}}):
        with pytest.raises(SetupError):
            both(**wrong)


def test_edits_reach_new_pieces_and_cards():
    game = both()
    before = game.view()
    game.edit("add Red tower 4", "add Red raft 3-4", "give Blue eclipse", "give Blue 2 silk")
    assert "Red has a new raft on 3-4." in game.rules.changes(before, game.view())
    with pytest.raises(EditError, match="say which"):
        game.edit("remove 4")
    with pytest.raises(EditError, match="hidden"):
        game.edit("hex X4 hidden")
    game.edit("remove tower 4", "move 3-4 to 4-5")
    assert (game["towers"], game["rafts"]) == ({}, {"Red": ["4-5"]})
    game.edit("hex X3 9")
    assert (game["hexes"]["X3"], game["faces"]) == ("hills 9", {})
    assert both(hexes={"X3": "water"})["faces"] == {}


def test_reports_taps_and_maps_have_the_parts_of_each_expansion():
    game = both("GodsWithToys", rafts={"Red": ["3-4"]}, towers={"Red": [22]}, hands={"Red": "silk"})
    view, report = game.view("Red"), game.report("Red")
    for words in ("Towers are in play", "Reserve:", "rafts 3-4", "Omen deck: 3 cards", "1 silk"):
        assert words in report
    orders = ("raft 4-5", "tower 3", "pray E")
    labels = [game.rules.gesture(view, order).taps[0].label for order in orders]
    assert labels == ["Launch", "Raise", "Pray"]
    assert game.rules.forms(view)
    svg = as_svg(catan.draw(game.rules, view, (), expansions=toys.DRAWINGS))
    assert "id='raft'" in svg
    assert "id='tower'" in svg

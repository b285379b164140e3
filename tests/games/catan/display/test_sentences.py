"""What a player is asked to agree to on the site."""

import pytest

from gm.games import registry
from gm.games.catan.display.sentences import MOVES, SENTENCES
from gm.games.catan.engine.base_classes import Standing
from tests.games.catan.match import Match
from tests.web.island import POSITION, RULESETS

WAR, GODS, KNIGHTS = "thermonuclear-catan", "gods-of-catan", "cities-and-knights"
# These are worded from the table, or by their caution.
WORDED_IN_CODE = {
    *(*MOVES, "prefer", "yes", "no", "undo", "resign", "stay", "if accepted", "otherwise"),
    *("drop", "play harbor", "terrorist", "hold", "launch", "retaliate", "play thermo"),
    "steal",
}


@pytest.mark.parametrize("name", RULESETS)
def test_every_verb_has_a_sentence(name):
    for edition in registry.load(name).editions.values():
        worded = {key.rstrip(" _") for key in (*SENTENCES, *edition.gestures.sentences)}
        verbs = {name for name, v in edition.rules.verbs.items() if not isinstance(v, Standing)}
        assert verbs - worded - WORDED_IN_CODE == set()


@pytest.mark.parametrize(
    ("ruleset", "order", "sentence"),
    [
        ("escape-from-catan", "give Blue 1 wool 2 ore", "Give Blue 1 wool and 2 ore"),
        ("escape-from-catan", "stock wool", "Stock the Starship with 8 wool"),
        (KNIGHTS, "recruit 32", "Recruit a knight on 32 for 1 wool and 1 ore"),
        (KNIGHTS, "pick merchant", "Take the Merchant card"),
        (KNIGHTS, "pick 2 wool", "Take 2 wool"),
        (KNIGHTS, "play monopoly coin", "Play Monopoly, and take 1 coin from each opponent"),
        (KNIGHTS, "play monopoly ore", "Play Monopoly, and take 2 ore from each opponent"),
        (KNIGHTS, "play diplomat 1-2", "Play Diplomat, and remove the road on 1-2"),
        (KNIGHTS, "play diplomat 1-2 to 1-9", "Play Diplomat, and move your road from 1-2 to 1-9"),
        (GODS, "move temple Blue A to B", "Move Blue's temple from A to B"),
        (GODS, "move road 1-2 to 1-9 more", "Move the road from 1-2 to 1-9"),
        (GODS, "steal White Blue White", "Steal 2 cards from White and 1 card from Blue"),
        ("seafarers", "sail 1-2 to 1-9", "Move your ship from 1-2 to 1-9"),
        ("zombie-catan", "play knight E", "Play a knight, and clear E"),
        (WAR, "pick 2 grain", "Start Armageddon with 2 grain"),
        (WAR, "terrorist F", "Move the terrorist to F, and attempt nothing"),
        (
            WAR,
            "terrorist F 12-22",
            "Move the terrorist to F, and attack Blue's road on 12-22 (5 chances in 6)",
        ),
    ],
)
def test_a_variants_order_is_put_in_its_own_words(ruleset, order, sentence):
    game = Match(ruleset, **{key: POSITION[key] for key in ("settlements", "roads")})
    assert game.rules.describe(game.view("Red"), order) == sentence


def test_the_site_says_as_mail_does_that_an_alchemist_needs_a_standing_order():
    game = Match(KNIGHTS, cards={"Red": ["alchemist"]})
    view, warning = game.view("Red"), "Your dice are rolled for you. To use your Alchemist"
    assert any(line.text.startswith(warning) for line in game.rules.glance(view).notices)
    assert any(line.startswith(warning) for line in game.rules.report(view, ()).task)

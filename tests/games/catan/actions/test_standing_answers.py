"""B43: `always trade` answers offers at once, and shows no more than a typed answer would."""

import msgspec
import pytest

from gm.games.api import PUBLIC, facts_for
from tests.games.catan.actions.test_haggles import HANDS, TRADERS, WHOLE_TURN, live, mailed, table
from tests.games.catan.match import Match

BLUE = "always trade brick ore for wool"


def standing(blue=BLUE, white="always trade no", **changes):
    return table(standing={"Blue": [blue], "White": [white]}, **changes)


@pytest.mark.parametrize(("blue", "road"), [(BLUE, "22-23"), ("always trade no", "21-32")])
def test_a_turn_with_a_trade_waits_for_nobody(blue, road):
    game = standing(blue)
    game.do("Red", WHOLE_TURN)
    assert ({*game["roads"]["Red"]}, game.prompt.id, live(game)) == ({"21-22", road}, "T2", [])
    assert mailed(game) == ({"Red", "Blue"} if blue == BLUE else {"Red"})
    assert ("made for you" in game.report("Blue")) == (blue == BLUE)


@pytest.mark.parametrize("ruleset", [*TRADERS, "zombie-catan"])
def test_a_deal_spares_the_others_their_mail(ruleset):
    homes = {"Red": [21], "Blue": [14], "White": [30]}
    hands = {"Red": "lumber", "Blue": "brick", "White": "brick"}
    game = Match(ruleset, hands=hands, settlements=homes)
    game.do("White", "always trade clay or wheat for wood")
    game.do("Red", "offer lumber for grain or brick")
    assert (game.hand("White"), mailed(game)) == ({"lumber": 1}, {"Red", "White"})


@pytest.mark.parametrize(
    ("offer", "asked"),
    [
        ("wool for 2 brick", ()),
        ("lumber for brick", ()),
        ("wool for grain", ()),
        ("2 lumber for brick", ("Blue",)),
    ],
)
def test_other_terms_are_declined_but_a_generous_offer_is_put_to_the_person(offer, asked):
    game = standing()
    game.do("Red", f"offer {offer}")
    assert (game.hand("Blue"), game.prompt.invited) == ({"brick": 2, "ore": 2}, asked)
    assert ("Everyone declined" in game.report("Red")) == (not asked)


def test_a_second_deal_in_a_turn_and_one_with_a_leader_are_left_to_the_person():
    game = standing()
    game.do("Red", "offer wool for brick")
    game.do("Red", "offer wool for brick")
    assert (game.hand("Blue")["brick"], game.prompt.invited) == (1, ("Blue",))
    game = standing(cities={"Red": [1, 10, 21, 44]}, settlements={"Red": [47]})
    game.do("Red", "offer wool for brick")
    assert (game.hand("Blue")["brick"], game.prompt.invited) == (2, ("Blue",))


def test_it_sells_no_road_to_a_leader_whom_the_award_would_make_the_winner():
    game = standing(cities={"Red": [1, 10, 21, 44]}, settlements={"Red": []})
    game.do("Red", "offer wool for brick")
    assert (game.hand("Blue")["brick"], game.prompt.invited) == (2, ("Blue",))


@pytest.mark.parametrize("bricks", [1, 5])
def test_an_offer_for_a_whole_pile_is_left_to_the_person_whatever_they_hold(bricks):
    game = standing(hands=HANDS | {"Red": "5 wool", "Blue": f"{bricks} brick"})
    game.do("Red", "offer 5 wool for 5 brick")
    assert (game.hand("Blue"), game.prompt.invited) == ({"brick": bricks}, ("Blue",))


def test_it_makes_no_second_deal_however_many_others_came_between():
    game = standing(white="always trade ask", hands=HANDS | {"Red": "9 wool", "White": "6 grain"})
    game.do("Red", "offer wool for brick to Blue")
    for _ in range(6):
        game.do("Red", "offer wool for grain to White")
        game.do("White", "yes")
    game.do("Red", "offer wool for brick to Blue")
    assert (game.hand("Blue")["brick"], game.prompt.invited) == (1, ("Blue",))


@pytest.mark.parametrize("cleared", ["default", "ask"])
def test_it_does_nothing_once_cleared(cleared):
    game = standing()
    game.do("Blue", f"always trade {cleared}")
    game.do("Red", "offer wool for brick")
    assert (game.hand("Blue")["brick"], game.prompt.invited) == (2, ("Blue",))


def test_it_answers_an_offer_that_waits_unless_the_same_mail_does():
    for mail, brick in ((BLUE, 1), (f"{BLUE}; no", 2)):
        game = table()
        game.do("Red", "offer wool for brick to Blue")
        assert "always trade " in game.report("Blue")
        game.do("Blue", mail)
        assert (game.hand("Blue")["brick"], live(game)) == (brick, [])


def test_it_leaves_alone_an_offer_for_the_round_and_one_from_off_turn():
    game = standing()
    game.do("White", "offer wool for brick to Blue")
    game.do("Red", "offer wool for brick; end")
    assert (game.hand("Blue")["brick"], len(live(game))) == (2, 2)


def seen_by_others(game):
    shown = [mailed(game) - {"Blue"}, game.step.renewed, game.prompt.invited]
    for viewer in ("Red", "White", PUBLIC):
        view, told = game.view(viewer), facts_for(game.events, viewer)
        shown += [view, told, game.rules.report(view, told)]
    return msgspec.json.encode(shown)


@pytest.mark.parametrize("offer", ["wool for brick", "2 wool for brick", "any 1 for brick"])
def test_twins_a_seat_that_lacks_the_card_looks_like_one_that_keeps_it(offer):
    def seen(blue, hand, orange):
        hands = HANDS | {"Blue": hand, "Orange": orange}
        game = standing(blue, seats=("Red", "Blue", "White", "Orange"), hands=hands)
        receipt = game.do("Red", f"offer {offer}")
        return receipt, seen_by_others(game)

    assert seen(BLUE, "ore", "brick") == seen("always trade ore for wool", "brick", "ore")


def test_twins_an_offer_that_its_maker_cannot_pay_learns_nothing():
    twins = [standing(blue) for blue in ("always trade brick for ore", "always trade no")]
    receipts = [game.do("Red", "offer ore for brick") for game in twins]
    assert (receipts[0], seen_by_others(twins[0])) == (receipts[1], seen_by_others(twins[1]))


@pytest.mark.parametrize(
    ("offer", "answer", "gave", "got"),
    [
        ("wool for brick or ore", "yes brick", "brick", {"wool": 1}),
        ("wool for 2 brick or 2 ore", "yes, rock", "ore", {"wool": 1}),
        ("lumber or wool for ore", "yes wood", "ore", {"lumber": 1}),
        ("lumber or wool for ore or brick", "yes brick for wool", "brick", {"wool": 1}),
        ("any 2 for ore", "yes wool and lumber", "ore", {"wool": 1, "lumber": 1}),
        ("wool for brick; offer lumber for ore", "yes ore", "ore", {"lumber": 1}),
    ],
)
def test_a_yes_names_its_alternative(offer, answer, gave, got):
    game = table()
    game.do("Red", f"offer {offer}")
    (line,) = game.do("Blue", answer).accepted
    hand = game.hand("Blue")
    assert hand.pop(gave, 0) < 2
    assert hand == {"ore" if gave == "brick" else "brick": 2} | got
    assert game.rules.answers_invitation(line)


@pytest.mark.parametrize("answer", ["yes grain", "yes 2 brick", "yes wool", "yes take brick"])
def test_a_yes_on_other_terms_or_that_leaves_a_choice_is_asked_about(answer):
    game = table()
    game.do("Red", "offer wool for brick or ore")
    (refusal,) = game.send("Blue", answer).refused
    assert refusal.suggestions[0] == "trade 1 brick for 1 wool with Red"

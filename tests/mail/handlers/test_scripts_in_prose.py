"""Scripts as people write them: the judge does what was meant, or asks (B22, B25, B26, B41)."""

import random
import re
import textwrap

import pytest

from gm.games import registry
from gm.games.dice import Dice
from tests.mail.handlers import catan_scenes
from tests.support.island import HANDS, begin, calm, load_dice, verified

RICH = HANDS | {"Red": "4 lumber 6 brick 4 wool 3 grain 4 ore"}


@pytest.fixture(autouse=True)
def dice(monkeypatch):
    calm(monkeypatch)
    return lambda **turns: load_dice(monkeypatch, **turns)


def test_a_polite_order_is_carried_out_with_the_rest(club):
    begin(club)
    club.say("Red", "Would you mind putting a road on 45-46 for me?\nroad 12-13")
    assert {"45-46", "12-13"} <= set(club.position()["roads"]["Red"])


def test_orders_in_doubt_do_nothing_and_the_receipt_names_the_line(club):
    begin(club)
    before = club.position()
    for doubt, mail in [
        ("Note to self", "Note to self for the round after this:\nroad 45-46\nwait"),
        ("Provided White", "Provided White agrees to swap:\nroad 45-46\nwait"),
        ("I keep", "I keep wondering whether it is too early to\nbuy"),
        ("Stick a road", "Stick a road up by the harbour too\nroad 45-46\nready"),
        ("but only", "road 45-46\nbut only when Blue has answered"),
        ("Scratch that", "road 45-46\nScratch that."),
    ]:
        receipt = club.say("Red", mail).text
        assert doubt in receipt.partition("Not done:")[2].partition("Not tried:")[0], receipt
        assert "None of your orders was carried out" in receipt
        assert club.position() == before


def test_a_trade_a_card_or_an_offer_leaves_the_turn_open(club):
    offers, cards = {"Blue": ["offer ore for 2 lumber"]}, {"Red": ["plenty"]}
    begin(club, hands=RICH, standing=offers, cards=cards)
    for script in ("trade 2 lumber for ore", "bank 4 sheep for stone", "play plenty 2 wool", "buy"):
        receipt = club.say("Red", script).text
        assert "1 order done" in receipt, receipt
        assert "Your turn is still open" in receipt
    club.say("Red", "road 45-46\noffer lumber for grain to White")
    assert "Red offers" in club.last("White").text
    assert club.position()["turn"] == 7
    assert verified(club)


def test_a_discard_counts_wherever_it_stands_and_half_of_one_leaves_it_open(club, dice):
    dice(T8=(3, 4))
    begin(club, hands=HANDS | {"Blue": "3 lumber 5 grain"})
    club.say("Red", "end")
    for half in ("robber S\ndiscard 3 lumber", "robber S\ndiscard 3 lumbr 1 grain\nwait"):
        club.say("Blue", half)
        assert club.position()["hands"]["Blue"] == {"lumber": 3, "grain": 5}
    club.say("Blue", "discard 3 lumber\nrobber B\nwait\ndiscard 1 grain")
    assert (club.position()["hands"]["Blue"], club.position()["robber"]) == ({"grain": 4}, "B")
    assert verified(club)


@pytest.mark.parametrize(
    ("answer", "wool", "told"),
    [
        ("Sure, sounds good", 2, "gave"),
        ("Hi Red,\nOK deal!\nCheers", 2, "gave"),
        ("pass", 1, "declined"),
        ("Not this time, sorry", 1, "declined"),
    ],
)
def test_everyday_answers_to_an_offer(club, answer, wool, told):
    begin(club)
    club.say("Red", "offer brick for wool to Blue\nwait")
    club.say("Blue", answer)
    assert club.position()["hands"]["Red"]["wool"] == wool
    assert told in club.last("Red").text


def test_a_yes_with_a_condition_is_no_deal(club):
    begin(club)
    club.say("Red", "offer brick for wool to Blue\nwait")
    assert "Unclear" in club.say("Blue", "Sure\nbut only if you move the robber").text
    assert club.position()["hands"]["Red"]["wool"] == 1


def test_a_script_sent_again_with_other_chat_runs_once(club):
    begin(club, hands=RICH)
    turn = club.last("Red")
    club.say("Red", "buy\nwait")
    club.say("Red", "status")
    for again in ("Did this reach you?\nbuy\nwait", "Buy a card please\nend"):
        assert "repeats your last" in club.say("Red", again, to=turn).text
    assert len(club.position()["cards"]["Red"]) == 1


def test_undo_by_mail_is_in_the_record(club):
    begin(club)
    before = club.position()
    club.say("Red", "settle 12\nwait")
    assert "took back" in club.say("Red", "Oops, wrong corner.\nundo").text
    assert club.position() == before
    assert verified(club)


def test_advice_under_attack_can_be_copied(club):
    begin(club, "thermonuclear-catan", missiles={"Red": 1, "Blue": 1})
    club.say("Red", "launch C\nwait")
    receipt = club.say("Blue", "fire everything back").text
    advice = " ".join(receipt.split()).partition("Did you mean ")[2].partition("?")[0]
    assert advice.startswith("retaliate ")
    assert f"Done:\n  {advice}" in club.say("Blue", advice).text


def test_the_first_version_of_the_rules_still_ends_a_turn_on_a_card():
    rules = registry.load("catan")
    position = {"stage": "after the roll", "hands": {"Red": "wool grain ore", "Blue": "ore"}}
    dice = Dice("versions")
    state = rules.start(rules.seats[:3], registry.settle(rules, {}), dice, position).state
    turns = [
        rules.for_version(n).submit(state, "Red", ["buy"], dice).state.table.turn for n in (1, 2)
    ]
    assert turns == [2, 1]


GREETINGS = (
    "Hi all,",
    "Hello!",
    "Good morning",
    "Sorry for the delay.",
    "Here are my orders:",
    "long day at the office",
)
SIGN_OFFS = ("Thanks", "Cheers,\nAnna", "See you next turn!", "Your go, Blue.", "Good luck all")
# A scene, a script that is legal in it, and orders that its writer does not mean.
BASE = ("buy", "buy a card", "road 3-11")
SCRIPTS = (
    ("turn", ("settle 12", "road 12-13"), BASE),
    ("turn", ("road 45-46", "wait"), BASE),
    ("turn", ("bank 4 wool for 1 ore",), BASE),
    ("turn", ("buy", "city 10", "end"), BASE),
    ("seven", ("robber N Blue", "end"), ("robber A", "buy")),
    ("sea", ("ship 52-53", "road 12-13"), ("ship 51-52", "build a ship on 51-52")),
    ("knights", ("recruit 11", "activate 11", "end"), ("wall 44", "improve science")),
    ("knights", ("improve politics", "wait"), ("recruit 12", "hire a knight at 45")),
    ("war", ("buy missile", "city 10"), ("launch C", "fire N")),
    ("attacked", ("retaliate E",), ("hold", "retaliate T")),
    ("zombies", ("buy wool grain", "settle 12"), ("buy grain ore", "city 10")),
    ("gods", ("temple A", "end"), ("pray E", "build a temple on D")),
    ("gods with knights", ("recruit 11", "temple D", "end"), ("pray E", "activate 11")),
    ("escape", ("road 12-13", "settle 12"), ("stock ore", "give Blue 2 wool")),
)
POLITELY = ("{}", "{} please", "Please {}", "I'd like to {}", "Could you {}?", "- {}")
NOT_MEANT = (
    "Next turn I want to\n{}",
    "For later:\n{}",
    "My plan for the round after this one.\n{}",
    "As long as nobody minds,\n{}",
    "Blue told me to\n{}",
    "I had better not\n{}",
    "{}\nis what I would do with more cards",
    "{}\n(that one is for next turn)",
    "{}\nunless White objects",
    "{}\nNo wait, don't.",
    "{}\nThat is for when I have the cards.",
    "With luck I can do this soon.\n{}",
    "> {}",
    "I have been staring at this board all evening and I cannot make up my mind, shall I {}",
    "It would be lovely to have enough in hand one of these days to go right ahead and {}",
)


def prose_around(script, others, rng):
    """Return a mail's text, and whether it holds only the script and courtesies."""
    lines = [rng.choice(POLITELY).format(order) for order in script]
    if not (is_plain := rng.random() < 0.4):
        aside = rng.choice(NOT_MEANT).format(rng.choice(others))
        width = rng.randint(60, 90)
        wrapped = [part for line in aside.split("\n") for part in textwrap.wrap(line, width)]
        lines.insert(rng.choice((0, len(lines))), "\n".join(wrapped))
    parts = [rng.choice(GREETINGS), "\n".join(lines), rng.choice(SIGN_OFFS)]
    return rng.choice(("\n", "\n\n")).join(parts), is_plain


@pytest.mark.parametrize(("scene", "script", "others"), SCRIPTS)
def test_a_script_in_any_prose_is_done_as_meant_or_asked_about(scene, script, others):
    rng = random.Random(" ".join(script))
    for _ in range(40):
        text, is_plain = prose_around(script, others, rng)
        done, questions, turn_is_open = catan_scenes.judged(text, scene)
        assert done == script[: len(done)], text
        if done != script:
            assert (bool(questions), is_plain, turn_is_open) == (True, False, True), text


@pytest.mark.parametrize(
    "mail",
    [
        "Hi Blue, thanks for the trade!\n{}",
        "Evening all\n{}\nBest wishes\nSam",
        "Dear judge,\n\nPlease do the following:\n{}\n\nKind regards,\nMary Stone",
        "Back from holiday\n{}\nOver to you Blue",
        "My orders for turn 7:\n{}",
        "Round 3:\n{}",
        "Red's orders:\n{}\nLater!",
        "Thanks for waiting for me.\n{} (towards the harbour)",
        "What a terrible roll\n{}\nGood luck next round!",
        "{}\nNext turn I hope to build a city.",
    ],
)
def test_greetings_remarks_and_sign_offs_hold_nothing_up(mail):
    assert judged(mail.format("road 45-46")) == (("road 45-46",), False, "Blue")


@pytest.mark.parametrize(
    "missed",
    [
        "and one to 47 too",
        "Also grab me a dev card would you",
        "Turn four sheep into a rock",
        "Anyone got wheat?",
        "Same again",
        "Get me a devcard",
        "A village by the port too",
        "Cash in my sheep",
        "One more boat going north",
        "Science next level please",
        "And another",
        "Nice roll! Build me a town up north.",
    ],
)
def test_a_line_that_may_be_an_order_holds_the_others_back(missed):
    assert judged(f"road 45-46\n{missed}") == ((), True, "Red")


@pytest.mark.parametrize(
    "mail",
    [
        "road 45-46 (next turn)",
        "road 45-46 (maybe)",
        "Is this legal?\nroad 45-46",
        "Blue thinks I ought to do this.\nbuy",
        "Pending Blue's reply.\nroad 45-46",
        "road 45-46\nNot before Blue answers",
        "road 45-46\nBut wait for Blue first",
        "buy\nAlternatively\nroad 45-46",
        "buy\nI mean\nroad 45-46",
        "buy\nNo, sorry.",
        "buy\nStrike that",
        "Round 4:\nbuy",
        "Orders for turn 10:\nbuy",
        "On Friday\nbuy",
        "buy\nHmm, better not.",
        "buy\nSorry, wrong game",
        "road 45-46\nend\nDon't end my turn",
    ],
)
def test_an_order_that_is_put_off_asked_about_or_taken_back_is_not_run(mail):
    assert judged(mail) == ((), True, "Red")


@pytest.mark.parametrize(
    "mail",
    [
        "{}\nDon't end my turn",
        "{}\nI'm not done yet",
        "{}\nMore to come",
        "Keep the turn open.\n{}",
    ],
)
def test_asking_to_keep_the_turn_is_a_wait(mail):
    assert judged(mail.format("road 45-46")) == (("road 45-46", "wait"), False, "Red")


def test_a_wait_in_other_words_and_an_undecided_yes_by_mail(club):
    begin(club)
    club.say("Red", "road 45-46\nDon't end my turn")
    assert (club.position()["turn"], "45-46" in club.position()["roads"]["Red"]) == (7, True)
    club.say("Red", "offer brick for wool to Blue")
    for answer in ("OK\nlet me think about it", "yes\nNope", "yes 2 brick"):
        assert "Unclear" in club.say("Blue", answer).text
        assert club.position()["hands"]["Red"]["wool"] == 1


def judged(text):
    """Return what a mail from Red does, whether Red is asked anything, and who is then on turn."""
    done, questions, turn_is_open = catan_scenes.judged(text)
    return done, bool(questions), "Red" if turn_is_open else "Blue"


def test_the_standing_answer_that_an_offers_mail_suggests_can_be_copied_with_its_note(club):
    begin(club)
    club.say("Red", "offer brick for ore to White")
    tip = re.search(r"always trade .*", club.last("White").text)[0]
    assert "2 orders done" in club.say("White", f"no\n{tip}").text
    club.say("Red", "offer brick for ore to White\nif accepted, settle 12 and end")
    assert (club.position()["turn"], "made for you" in club.last("White").text) == (8, True)
    assert verified(club)


def test_chat_that_is_not_known_to_be_harmless_keeps_the_turn_open(club):
    begin(club)
    before = club.position()
    for chat in ("Ich kaufe eine Karte", "as discussed", "🏠"):
        receipt = club.say("Red", f"{chat}\nroad 45-46\nend").text
        assert chat in receipt.partition("Not done:")[2], receipt
        assert club.position() == before


@pytest.mark.parametrize(("name", "done"), [("Jennifer Okafor", ("road 45-46",)), ("Red", ())])
def test_a_lone_word_below_the_orders_is_a_signature_if_it_is_the_senders_name(name, done):
    assert catan_scenes.judged("road 45-46\nJennifer", name=name).done == done

"""B22: reading orders, and telling them from chat."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm.games import registry
from gm.games.catan.model.state import COLOURS
from gm.games.catan.model.words import Refused
from tests.games.catan.match import FOUR, Match

CATAN, WAR = registry.load("catan"), registry.load("thermonuclear-catan")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def read(line, ruleset=CATAN):
    return str(ruleset.chapters[0][0].parser(FOUR).read(line))


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("  ROAD 13 – 12 , 13—14. ", "road 12-13 13-14"),
        ("Build a road on 12->13→14", "road 12-13 13-14"),
        ("- settlement at ２１", "settle 21"),
        ("bank 2sheep, 4 x clay for 2 ORE", "bank 4 brick 2 wool for 2 ore"),
        ("offer wood and wheat for bricks to blue", "offer 1 lumber 1 grain for 1 brick to Blue"),
        ("Try move the robber to e, steal from WHITE", "try robber E White"),
        ("play year of plenty ore ore", "play plenty 2 ore"),
        ("plan road 2-1, settle 3 then buy a card", "plan road 1-2 settle 3 buy"),
        ("prefer 21-20, 44-45", "prefer 21-20 44-45"),
        ("always discard default", "always discard default"),
        ("End turn!", "end"),
        ("2) Road from 12 to 13", "road 12-13"),
        ("“road12/13”", "road 12-13"),
        ("robber: E [Blue]", "robber E Blue"),
        ("robber E, steal a card from Blue", "robber E Blue"),
        ("offer Blue two sheep for an ore", "offer 2 wool for 1 ore to Blue"),
        ("buy a dev card", "buy"),
        ("end (nothing that I can afford this time)", "end"),
        ("settle #12", "settle 12"),
        ("trade 4 wool for ore with bank", "bank 4 wool for 1 ore"),
        ("I’ll put a city on 21", "city 21"),
        ("OK, use knight on E", "play knight E"),
        ("I'd like a settlement on corner 12", "settle 12"),
        ("Would you mind putting a road on 45-46 for me?", "road 45-46"),
        ("Could you please upgrade my settlement on 21 to a city?", "city 21"),
        ("I'd like to buy a development card, thanks", "buy"),
        ("bank 4 sheep for stone", "bank 4 wool for 1 ore"),
        ("offer 2 logs for a rock", "offer 2 lumber for 1 ore"),
        ("city\u00a021\u200b", "city 21"),
    ],
)
def test_b22_spelling_is_forgiven(typed, canonical):
    assert read(typed) == canonical
    assert CATAN.is_order(typed)


@pytest.mark.parametrize(
    ("typed", "kind", "why", "suggestions"),
    [
        ("setle 21", "unreadable", "begins no order", ["settle 21"]),
        ("knight E", "unreadable", "begins no order", ["play knight E"]),
        ("play nkight E", "unreadable", "goes on with", ["play knight E"]),
        ("bank 4 wol for ore", "unreadable", "not a resource", ["bank 4 wool for 1 ore"]),
        ("try robber E Bleu", "unreadable", "colour", ["try robber E Blue"]),
        ("road 21", "ambiguous", "two", ["road 20-21", "road 21-22", "road 21-32"]),
        ("play", "ambiguous", "knight, roads, plenty or monopoly", []),
        ("road 21-23", "unreadable", "21 is next to 20, 22 and 32", []),
        ("settle 151", "unreadable", "no corner 151", []),
        ("settle 21 23", "unreadable", "write settle CORNER", []),
        ("discard 0 ore", "unreadable", "1 or more", []),
        ("wait for Blue", "unreadable", "write wait", []),
        ("21-22", "ambiguous", "what is to go", ["prefer 21-22", "road 21-22"]),
        ("swap 4 sheep for ore", "unreadable", "begins no order", ["bank 4 wool for 1 ore"]),
        ("4 wool for ore", "unreadable", "begins no order", ["bank 4 wool for 1 ore"]),
        ("steal from Blue", "unreadable", "begins no order", []),
        ("road 21-22 and settle 22", "unreadable", "a line of its own", []),
        ("road 21-22 (city 21)", "unreadable", "a line of its own", []),
        ("robber E (Bleu)", "unreadable", "colour", ["robber E Blue"]),
        ("buy (unless Blue takes my offer)", "unreadable", "not part of this order", []),
        ("settle 12 - finally got there at last", "unreadable", "corner", ["settle 12"]),
        ("City 21. What a long wait it has been", "unreadable", "corner", ["city 21"]),
        ("buy # assuming that Blue says no", "unreadable", "not part of this order", ["buy"]),
        ("road 12-13 // go far to the east", "unreadable", "not part", ["road 12-13"]),
        ("settle 12, finally got there at last", "unreadable", "not part", ["settle 12"]),
        ("Extend my road 12-13", "unreadable", "begins no order", ["road 12-13"]),
        ("Draw a card", "unreadable", "begins no order", []),
        ("4 wool to ore", "unreadable", "begins no order", []),
        ("2 lumber to Blue", "unreadable", "begins no order", []),
        ("wool", "unreadable", "begins no order", []),
        ("robber I", "unreadable", "hex", []),
        ("robber E Green", "not allowed", "nobody plays Green", []),
    ],
)
def test_b22_a_slip_is_explained_and_never_taken_for_chat(typed, kind, why, suggestions):
    with pytest.raises(Refused) as caught:
        read(typed)
    refusal = caught.value
    assert (refusal.kind, list(refusal.suggestions)) == (kind, suggestions)
    assert why in refusal.why
    assert CATAN.is_order(typed)


@pytest.mark.parametrize(
    "chat",
    [
        "Thanks!",
        "no problem",
        "Wait, is it my turn already?",
        "Road works kept me from my desk",
        "Sent from my phone",
        "Ed",
        "Rob",
        "Clay",
        "Take care",
        "Nice road, Blue",
        "I have 2 wool but no ore",
        "2 wool for ore?",
        "I rolled a 7 again; typical",
        "Red",
        "Your city on 21 is in my way",
        "Shall I build a city on 21?",
        "I need more wool",
        "Nice city on 21, Blue",
        "Can't afford a city on 21 yet",
        "Please don't put the robber on E",
        "Happy to trade ore for grain next round",
        "My road 10-11 is blocked",
        "I always get a 7",
        "Wait, that was not what I had in mind",
        "Woods",
        "Thanks for the trade, Blue",
        "Mexico City 11",
        "Good luck, Blue",
        "try harder next time",
        "A PAR - BUR",
        "",
    ],
)
def test_chat_is_not_an_order(chat):
    assert not CATAN.is_order(chat)


def test_a_semicolon_in_a_note_parts_nothing():
    game = Match(settlements={"Red": [21]}, hands={"Red": "2 grain 3 ore"})
    assert game.do("Red", "city 21 (good; cheap); wait :)").accepted == ("city 21", "wait")


def test_an_order_after_a_greeting_is_not_chat():
    assert CATAN.is_order("Hello all; city 21")


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("launch 2 missiles at E and 1 at T", "launch E E T"),
        ("fire a missile at E", "launch E"),
        ("buy one warhead", "buy missile"),
        ("buy a nuke", "buy missile"),
        ("fire back at T", "retaliate T"),
        ("launch a e", "launch A E"),
        ("retaliate with 2 at T, thermo at K", "retaliate T T thermo K"),
        ("terrorist to E, attack the road on 21-22", "terrorist E 21-22"),
        ("terrorist E steal a missile from Blue at F", "terrorist E steal Blue at F"),
        ("always reroll none", "always reroll never"),
    ],
)
def test_the_words_of_war_are_forgiven(typed, canonical):
    assert read(typed, WAR) == canonical


@pytest.mark.parametrize("stage", ["set-up", "after the roll"])
def test_a_line_to_copy_may_be_copied_with_its_note(stage):
    hand = {"hands": {"Red": "4 wood clay"}, "cards": {"Red": ["knight", "plenty"]}}
    game = Match(stage=stage, settlements={"Red": [21, 44] * (stage != "set-up")}, **hand)
    text = game.report("Red").split("good places:" if stage == "set-up" else "can copy:")[1]
    lines = text.split("\n\n")[0].strip().splitlines()
    assert sum("(" in line for line in lines) > 3
    assert [read(line) for line in lines] == [line.split(" (")[0].strip() for line in lines]


@pytest.mark.parametrize("ruleset", [CATAN, WAR])
def test_every_line_of_the_help_is_an_order(ruleset):
    lines = [line for line in ruleset.order_help.splitlines() if line.startswith("  ")]
    assert len(lines) > 20
    for line in lines:
        read(line.split("(")[0].split("|")[0].replace("[", "").replace("]", ""), ruleset)


PARSER = WAR.chapters[0][0].parser(FOUR)
WORDS = st.sampled_from(
    [*sorted(PARSER.vocabulary), *PARSER.names.good_named, *COLOURS, "for", "to", "at", "ask"]
) | st.sampled_from(["E", "S1", "21", "2", "0", "999", "21-22", "20-21-22", "steal", "match"])
LINES = st.builds(
    lambda verb, words: " ".join([verb, *words]),
    st.sampled_from(["try", *PARSER.verbs]),
    st.lists(WORDS | st.text(max_size=4), max_size=5),
)


@SEEDED
@given(LINES | st.text(max_size=40))
def test_any_line_is_refused_or_has_a_spelling_that_reads_the_same(line):
    WAR.is_order(line)
    try:
        spellings = [str(PARSER.read(line))]
        assert PARSER.read(spellings[0]) == PARSER.read(line)
    except Refused as refusal:
        spellings = refusal.suggestions
    for spelling in spellings:
        assert (read(spelling, WAR), WAR.is_order(spelling)) == (spelling, True)


LEGAL = [
    line
    for game in (
        Match(roll=7, hands={"Red": "5 ore 4 wool"}),
        Match(settlements={"Red": [21]}, hands={"Red": "4 wood clay"}, cards={"Red": ["roads"]}),
    )
    for line in game.rules.legal(game.view("Red"))
]


@SEEDED
@given(st.sampled_from(LEGAL), st.randoms(use_true_random=False))
def test_case_spaces_commas_and_dashes_never_change_an_order(line, rng):
    noise = {" ": [" ", "  ", ", ", "\t", "\u00a0"], "-": ["-", " - ", "–", "—", "−", "--"]}
    typed = "".join(rng.choice(noise.get(char, [char.lower(), char.upper()])) for char in line)
    assert read(typed) == line

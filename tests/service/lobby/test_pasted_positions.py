"""Invented positions in the shapes that judges and zines print. The values are model-labelled."""

import json
from pathlib import Path

import pytest

from gm.games import registry
from gm.games.api import GM
from gm.games.dice import Dice
from gm.service.core.context import Declined
from gm.service.lobby import adoption
from tests.web.visitors import ARMED

FOLDER = Path(__file__).parent / "positions"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
CAUSES = {
    "guard-zine-chart-miscounted": "counts 5 for England",
    "njudge-orders-on-file": "orders on file, not results",
    "winter-stale-centres": "took SER in the fall",
}
TITLES = [
    "Heron",
    "The Great War",
    "A friendly game at the London club",
    "# Game 12: Heron\n=====",
    "Our game, as it stood on 3 March 2026:",
    "Diplomacy: France v Austria and the rest",
    "Subject: position for Heron\nHi all, here it is.",
]


def saved_otherwise(text):
    yield from (text.replace("\n", end) for end in ("\r\n", "\r", "\n\n", " \t\n"))
    yield from (f"{title}\n\n{text}" for title in TITLES)
    yield "\ufeff\n" + text.replace(" ", "\u00a0")
    yield "".join(f"> {line}\n" for line in text.splitlines())
    yield "".join(f"\x1b[32m{line}\x1b[0m\0\n" for line in text.splitlines())
    yield f"```text\n{text}\n```"
    yield from (text.upper(), text.lower())


def unordered(value):
    if isinstance(value, dict):
        return {key: unordered(item) for key, item in value.items() if item not in ([], {})}
    return sorted(map(str, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("name", EXPECTED)
def test_a_position_reads_the_same_however_it_was_saved(name):
    want, text = EXPECTED[name], (FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    rules = registry.load(want["ruleset"])
    if name in CAUSES:
        for other in (text, *saved_otherwise(text)):
            with pytest.raises(Declined, match=CAUSES[name]):
                adoption.read(rules, other)
        return
    position = adoption.read(rules, text)
    seats = want.get("seats", rules.seats)
    state = rules.start(seats, registry.settle(rules, {}), Dice("a"), position).state
    got = rules.position(rules.view(state, GM))
    assert unordered({key: got[key] for key in want["position"]}) == unordered(want["position"])
    for other in saved_otherwise(text):
        assert adoption.read(rules, other) == position, other


@pytest.mark.parametrize("line", ["Rde: settlements 21", "Robbr: E", "Roll 9", "Blue hand ore"])
def test_a_slip_on_top_of_a_catan_position_is_no_title(line):
    with pytest.raises(Declined, match="line 1"):
        adoption.read(registry.load("catan"), f"{line}\nRed: settlements 10")


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_json_gives_the_same_game_in_any_letter_case(name):
    rules = registry.load(name)
    options, seats = registry.settle(rules, {}), rules.seating(rules.seats[: rules.usual_size])

    def started(position):
        return rules.position(
            rules.view(rules.start(seats, options, Dice("a"), position).state, GM)
        )

    position = started(ARMED if name == "nuclear-diplomacy" else None)
    text = json.dumps({"position": position})
    for typed in (text, text.upper(), text.lower(), text.title()):
        assert started(adoption.read(rules, typed)) == started(position)


@pytest.mark.parametrize("again", ["France", "FRANCE"])
def test_a_key_that_is_given_twice_loses_no_units(again):
    text = f'{{"units": {{"France": ["A PAR"], "{again}": ["A MAR"]}}}}'
    with pytest.raises(Declined, match='"france" is given twice'):
        adoption.read(registry.load("diplomacy"), text)


def test_a_phase_above_json_is_not_dropped():
    with pytest.raises(Declined, match="above the JSON"):
        adoption.read(registry.load("diplomacy"), 'Fall 1903\n{"units": {"France": ["A PAR"]}}')

"""A tap replaces what it conflicts with, and the form's words are true of what Send then does."""

import random

import pytest

from gm.games import registry
from gm.games.dice import Dice
from gm.service.play import tapping
from tests.support.positions import FOGGED, TWO
from tests.web.visitors import ARMED, FRANCE, Visitor, play

TWO_BUILDS = {"phase": "W1905A", "units": {"France": ["A BUR"]}}
ONE_REMOVAL = {"phase": "W1905A", "units": {"France": ["A BUR", "A PIC", "A GAS", "A PAR"]}}
ONE_NUKE = ARMED | {"nukes": {"France": ["PAR"]}}
AT_MUN, AT_BER, AT_KIE = (f"Nuke PAR fires at {space}" for space in ("MUN", "BER", "KIE"))
CARRY = "A PAR - BUR with 1 nuke"
LAST = "Sending makes you ready. You are the last, so the phase would run"
HOLDS = "A PAR H\nA MAR H\nF BRE H"


def check(visitor, path=FRANCE, **fields):
    form = dict(visitor.get(path).filled(**fields))
    return visitor.client.post(f"{path}/check", data=form).json


def send(visitor, text):
    page = visitor.post(FRANCE, orders=text, do="send")
    return visitor.submit(page, do="send") if "Are you sure?" in page.text else page


@pytest.mark.parametrize("filed", [False, True], ids=["drafted", "on file"])
@pytest.mark.parametrize(
    ("position", "earlier", "tap", "said", "stands"),
    [
        (TWO_BUILDS, ["Build A BRE"], "Build F BRE", "Replaced Build A BRE with Build F BRE.", []),
        (TWO_BUILDS, ["Build A PAR"], "Build F BRE", "Added Build F BRE.", ["Build A PAR"]),
        (TWO_BUILDS, ["Build A PAR"], "Build A PAR", "You have Build A PAR already.", []),
        (
            TWO_BUILDS,
            ["Build A PAR", "Build A MAR"],
            "Build F BRE",
            "Replaced Build A PAR with",
            ["Build A MAR"],
        ),
        (
            TWO_BUILDS,
            ["Build A PAR", "Waive"],
            "Build F BRE",
            "Replaced Waive with",
            ["Build A PAR"],
        ),
        (ONE_REMOVAL, ["Disband A BUR"], "Disband A PIC", "Replaced Disband A BUR with", []),
        (ONE_NUKE, [AT_MUN], AT_BER, f"Replaced {AT_MUN} with {AT_BER}.", []),
        (ARMED, [AT_MUN], AT_BER, f"Added {AT_BER}.", [AT_MUN]),
        (ARMED, [AT_MUN, AT_BER], AT_KIE, f"Replaced {AT_MUN} with", [AT_BER]),
        (ONE_NUKE, [CARRY], AT_MUN, f"Replaced {CARRY} with A PAR - BUR and", ["A PAR - BUR"]),
        (ARMED, [AT_MUN, AT_BER, "A MAR H"], "A PAR - BUR with 2 nukes", "Replaced", ["A MAR H"]),
        (ARMED, ["A PAR - GAS", "A MAR H"], "A PAR H", "Replaced A PAR - GAS with", ["A MAR H"]),
        (ARMED, ["Intercept PIE"], "Intercept none", "Replaced Intercept PIE with", []),
    ],
)
def test_a_tap_takes_the_place_of_what_it_conflicts_with(
    club, site, filed, position, earlier, tap, said, stands
):
    club.create(position=position, people=TWO)
    france = Visitor(site, club, "France")
    if filed:
        send(france, "\n".join(earlier))
    draft = check(france, orders="" if filed else "; ".join(earlier), tap=tap)
    assert draft["tapped"].startswith(said)
    assert not any(line["problem"] or line["shortfall"] for line in draft["lines"])
    send(france, draft["text"])
    assert sorted(club.on_file("France")) == sorted([*stands, tap])


def test_a_tap_lengthens_an_intercept_list_and_names_the_last_seasons(club, france):
    draft = check(france, orders="intercept piedmont", tap="Intercept GAS")
    assert (draft["text"], draft["tapped"]) == (
        "Intercept PIE, GAS\n",
        "Added to the list: Intercept PIE, GAS.",
    )
    play(club, France="Intercept PIE, GAS")
    notes = check(france, tap="Intercept BUR")["notes"]
    assert "Intercept BUR takes the place of your list PIE, GAS." in notes


def test_two_units_are_not_tapped_into_one_retreat(club, site):
    units = {
        "France": ["A BUR", "A MAR"],
        "Germany": ["A MUN", "A RUH"],
        "Italy": ["A PIE", "F LYO"],
    }
    club.create(ruleset="diplomacy", position={"phase": "S1905M", "units": units})
    play(club, Germany="A MUN - BUR;A RUH S A MUN - BUR", Italy="A PIE - MAR;F LYO S A PIE - MAR")
    france = Visitor(site, club, "France")
    typed = check(france, orders="A BUR R GAS\nA MAR R GAS")["lines"]
    assert all("both units would be disbanded" in line["shortfall"] for line in typed)
    send(france, "A BUR R GAS")
    draft = check(france, tap="A MAR R GAS")
    assert draft["tapped"] == "Replaced A BUR R GAS with A MAR R GAS."
    send(france, draft["text"])
    assert club.on_file("France") == ["A MAR R GAS"]


@pytest.mark.parametrize(
    ("position", "lines", "ticks"),
    [
        (TWO_BUILDS, "Build A BRE;Build F BRE;Build A PAR;Build A MAR", [True, False, True, False]),
        (ONE_REMOVAL, "Disband A BUR;Disband A PIC", [True, False]),
        (ONE_NUKE, f"A MAR H;{CARRY};A MAR - PIE;{AT_MUN}", [False, False, True, True]),
    ],
)
def test_only_a_typed_line_that_will_be_carried_out_is_ticked(club, site, position, lines, ticks):
    club.create(position=position, people=TWO)
    draft = check(Visitor(site, club, "France"), orders=lines.replace(";", "\n"))
    assert [not (line["problem"] or line["shortfall"]) for line in draft["lines"]] == ticks


ARSENAL = {"nukes": {"France": ["PAR", "PAR"]}, "scuds": {"France": ["PAR", "MAR"]}}


@pytest.mark.parametrize(
    ("ruleset", "position"),
    [
        ("diplomacy", TWO_BUILDS),
        ("diplomacy", ONE_REMOVAL),
        ("nuclear-diplomacy", ARMED),
        ("nuclear-diplomacy", ONE_REMOVAL | ARSENAL),
        ("nuclear-diplomacy", TWO_BUILDS | {"scuds": {"France": ["MAR"]}}),
    ],
)
def test_after_any_taps_the_last_one_stands_and_every_line_is_carried_out(ruleset, position):
    rules, rng, dice = registry.load(ruleset), random.Random(1), Dice("taps")
    state = rules.start(rules.seats, registry.settle(rules, {}), dice, position).state
    lines = []
    for _ in range(150):
        view = rules.view(state, "France")
        kinds = {}
        for order in rules.legal(view):
            kinds.setdefault(type(order), []).append(order)
        order = rng.choice(rng.choice(list(kinds.values())))
        change = tapping.add(rules, view, lines, str(order))
        lines = [*change.first, *filter(None, change.lines), *change.last]
        receipt = rules.check(view, lines)
        assert not receipt.refused, lines
        assert not rules.shortfalls(view, receipt.standing), lines
        assert order in receipt.standing or str(order).startswith("Intercept"), lines
        if rng.random() < 0.2:
            state, lines = rules.submit(state, "France", receipt.accepted, dice).state, []


@pytest.mark.parametrize(
    ("plan", "before", "orders", "will", "runs"),
    [
        ({}, {}, HOLDS, f"{LAST} at once.", True),
        (
            {"people": TWO},
            {},
            HOLDS,
            "Sending makes you ready. The phase runs as soon as everyone",
            False,
        ),
        ({"settings": {"delay": "10m"}}, {}, HOLDS, f"{LAST} in 10 minutes.", False),
        ({}, {}, "A PAR H", "Sending does not make you ready.", False),
        ({}, {}, f"{HOLDS}\nA PAR - Moon", "Sending does not make you ready.", False),
        ({}, {}, f"{HOLDS}\nPHASE F1901M\nA PAR - Moon", "Sending does not make you ready.", False),
        ({}, {"orders": "A PAR H\nA MAR H"}, "F BRE H", "Sending makes you ready.", True),
        ({}, {"do": "wait"}, HOLDS, "Sending does not make you ready.", False),
        ({"people": TWO}, {"orders": HOLDS}, "A PAR - BUR", "Sending leaves you ready.", False),
        ({"people": TWO}, {"orders": HOLDS}, "Cancel PAR", "Sending takes back", False),
        ({"position": FOGGED}, {}, "A PAR H", "Sending does not make you ready.", False),
    ],
)
def test_the_form_says_what_send_will_do_and_then_what_it_did(
    club, site, plan, before, orders, will, runs
):
    club.create(**{"people": ["France"]} | plan)
    france, phase = Visitor(site, club, "France"), club.position()["phase"]
    if before:
        france.post(FRANCE, **before)
    assert check(france, orders=orders)["will"]["send"].startswith(will)
    page = send(france, orders)
    assert ("You are ready." in page.text) == ("makes you" in will or "leaves you" in will)
    assert ("the phase runs now" in page.text) == runs
    club.work()
    assert (club.position()["phase"] != phase) == runs


def test_in_fog_the_form_never_says_who_is_the_last(club, site):
    club.create(people=["France"], position=FOGGED)
    will = check(Visitor(site, club, "France"), orders="A PAR H")["will"]
    assert will["ready"] == "The phase runs as soon as everyone is ready."

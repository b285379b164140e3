import pytest

from tests.support.positions import FOGGED, TWO
from tests.web.island import RED, settle
from tests.web.play.test_tapping import AT_BER, AT_MUN, ONE_NUKE, check
from tests.web.visitors import FRANCE, Visitor, play, typed

SANDBOX = f"{FRANCE}/sandbox"


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("A PAR - MUN", "the army in Paris cannot reach Munich"),
        ("A MUN - PAR", "the army in Munich cannot reach Paris"),
        ("Germany: A MUN - PAR", "the army in Munich cannot reach Paris"),
        ("A VEN - Moon", '"moon" is not a space'),
        ("Scud PAR fires at BUR", "no working scud in Paris"),
        ("Intercept PIE", "write whose order it is"),
    ],
)
def test_a_bad_line_is_told_why(france, line, why):
    assert why in check(france, SANDBOX, orders=line)["lines"][0]["problem"]
    assert why in france.post(SANDBOX, orders=line).text


def test_a_bad_line_in_a_turn_is_told_why(club, site):
    settle(club)
    assert "you lack" in Visitor(site, club, "Red").post(f"{RED}/sandbox", orders="city 21").text


def test_a_past_phase_opens_with_its_orders_and_plays_as_it_did(club, france):
    play(club, France="A PAR - BUR;A MAR S A PAR - BUR", Germany="A MUN - BUR")
    page = france.get(f"{SANDBOX}?phase=S1905M&replay=0")
    assert typed(page).splitlines() == [
        "France: A PAR - BUR",
        "France: A MAR S A PAR - BUR",
        "Germany: A MUN - BUR",
    ]
    assert "A PAR - BUR succeeded" in france.submit(page, orders=typed(page)).text


def test_a_past_phase_opens_without_what_was_hidden(club, site):
    club.create(people=TWO, position=FOGGED | {"nukes": {"Germany": ["BER"]}})
    play(club, France="A PAR - PIC", Germany="A RUH - KIE;Nuke BER fires at MOS")
    france, past = Visitor(site, club, "France"), "sandbox?phase=S1902M&replay=0"
    assert typed(france.get(f"{FRANCE}/{past}")) == "France: A PAR - PIC"
    assert typed(france.get(f"/games/lantern/public/{past}")) == "France: A PAR - PIC"


def test_a_tap_replaces_only_its_own_seats_lines(club, site):
    club.create(position=ONE_NUKE)
    lines = f"France:\n{AT_MUN}\npar-gas\nGermany: A MUN - BUR"
    draft = check(Visitor(site, club, "France"), SANDBOX, orders=lines, tap=f"France: {AT_BER}")
    assert draft["text"] == f"France:\npar-gas\nGermany: A MUN - BUR\nFrance: {AT_BER}\n"


def test_a_power_whose_centres_are_only_dark_is_not_eliminated(club, site):
    club.create(people=TWO, position=FOGGED | {"phase": "F1902M"})
    page = Visitor(site, club, "France").post(SANDBOX, orders="A PAR H")
    assert "Sandbox: Fall 1902 moves" not in page.text
    assert "Germany is eliminated" not in page.text

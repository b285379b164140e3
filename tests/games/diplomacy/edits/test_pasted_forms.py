"""Invented positions in other judges' and zines' layouts. The values are model-labelled."""

import pytest

from gm.games import registry
from gm.games.api import SetupError

RULESETS = [registry.load("diplomacy"), registry.load("nuclear-diplomacy")]
UNITS = {"England": ["A YOR", "F STP/NC"], "France": ["A PAR", "F MAO"]}
CENTERS = {"England": ["EDI", "LON", "LVP", "STP"], "France": ["BRE", "PAR"]}
LISTED = """
England: Army Yorkshire.
England: Fleet St Petersburg (north coast).
France:  Army Paris.
France:  Fleet Mid-Atlantic Ocean.
"""
OWNED = """
Ownership of supply centers:
England:   Edinburgh, Liverpool, London, St Petersburg.
France:    Brest, Paris.
"""
STATUS = f"Status of the Movement phase for Fall of 1903.  (heron.F1903M)\n{LISTED}{OWNED}"
RESULTS = f"""Movement results for Spring of 1903.  (heron.008)
England: Army London -> Yorkshire.
England: Fleet St Petersburg (north coast) HOLD.
France: Army Paris -> Burgundy.  (*bounce*)
France: Fleet Brest -> Mid-Atlantic Ocean.
{OWNED}"""
FORMS = {
    "DPjudge's list": f"""Game 'heron' has a deadline of Fri Mar 6 2026 23:30 GMT.
The parameters for 'heron' are as follows:
  Victory:  18.
{STATUS}
Your current orders are:
England: Army Yorkshire -> London.
England: Fleet St Petersburg (north coast) HOLD.""",
    "DPjudge's start": f"""Starting position for Fall of 1903.  (heron.F1903M)
{LISTED}{OWNED}
The deadline for the first orders is Fri Mar 6 2026
23:30 GMT.""",
    "njudge's lines about orders": f"""{STATUS}
Movement orders for Fall of 1903.  (heron.009)
England: Move Submitted.
England: Army Yorkshire -> North Sea -> Norwegian Sea -> Barents Sea -> St
         Petersburg.
France: 2 builds pending.
France: Army Paris, No Order Processed.""",
    "results under their own phase": f"Spring 1903\n{RESULTS}Phase: F1903M",
    "jDip's status": """Status for Fall, 1903 (Movement)
Unit Locations:
England\tFrance\tItaly
A yor\tA par\t
\tF mao\t
F stp/nc\t\t
Orders:
England
A yor-lon
France
No orders submitted.
Supply Center Ownership:
England: Edinburgh, Liverpool, London, St. Petersburg  (4 total).
France: Brest, Paris  (2 total).
Adjustments:
England: 4 supply centers, 2 units. 2 units may be built.
France: 2 supply centers, 2 units. No units to build or remove.""",
    "webDiplomacy's words": """Autumn, 1903, Diplomacy
England
4 supply-centers, 2 units
The army at Yorkshire
The fleet at St. Petersburg (North Coast)
Supply centers: Edinburgh, Liverpool, London, St. Petersburg
France
The army at Paris
The fleet at Mid-Atlantic Ocean
Supply centers: Brest, Paris""",
    "a zine": """HERON (1903AB) - Autumn 1903
ENGLAND (Ann Smith - ann@example.org): Has A(Yor), F(StP nc)
FRANCE (Bob Jones): A(Par); +F(MAO)
Supply Center Chart
England: Home, +StP = 4 Builds 2
France: Bre, Par, -Mar, (Spa)=2, Even""",
    "columns in Markdown": f"""Fall 1903
| England | France |
|---|---|
| `A Yor` | `A Par` |
| F StP/nc | |
| | F Mao |{OWNED}""",
    "columns of spaces": f"F1903M\nEngland    France\nA Yor      A Par\nF StP/nc   F Mao{OWNED}",
    "columns from a spreadsheet": f"F1903M\nEngland,France\nA Yor,A Par\nF StP/nc,F Mao{OWNED}",
    "a row for each power": """Fall 1903
Country\tUnits\tSupply centres
England\tA Yor, F StP/nc\tEdi, Lon, Lvp, StP
France\tA Par, F Mao\tBre, Par""",
    "orders under each power": """Fall 1903
England
Units: A Yor, F StP/nc
Orders:
A Yor - Lon
Centres: Edi, Lon, Lvp, StP
France
Units: A Par, F Mid-Atlantic Ocean
Centres: Bre, Par""",
    "wrapped by a mail program": f"""Fall 1903
England: A
Yorkshire, F St Petersburg
(north coast)
France: A Paris, F Mid-Atlantic
Ocean{OWNED}""",
    "a power in the title": f"England's Last Stand\nFall 1903{LISTED}{OWNED}",
}
REFUSED = {
    "Fall 1903\nEngland France\nA Yor A Par": "names several powers",
    "Fall 1903\nEngland\tFrance\nA Yor\tA Par\nF Mao": "which columns",
    "Fall 1903\nEngland\nArmies: Yor-Lon": "that is an order",
    "fall 1903\nEngland\nA Yor - Lon SUCCEEDS": "that is an order",
    "Autumn, 1903\nEngland:\nThe army at Yorkshire move to London. (fail)": "that is an order",
    "Fall 1903\nFrance: A Par\nOrders:\nEngland: A Yor - Lon": "orders on file, not results",
    "Fall 1903\nEngland: A Yor, -F Nth": "removed, or not",
    "Fall 1903\nEngland: A Yor\nItaly centres: Rom, (Ven)": "lost, or owned",
    "Fall 1903\nEngland: A Yor\nItaly centres: Rom -Ven": "lost, or owned",
    f"Spring 1903\n{RESULTS}": 'add the phase that follows, as in "Phase: F1903M"',
    f"Heron: Spring 1903\n{RESULTS}": "these moves have been played",
    f"Fall 1902\n{RESULTS}": "these moves have been played",
    f"{RESULTS}{RESULTS}": "a second phase's results",
}


def saved_otherwise(text):
    quoted = "".join(f"> {line}\n" for line in text.splitlines())
    endings = (text.replace("\n", end) for end in ("\r\n", "\n\n"))
    return [text, text.upper(), text.lower(), quoted, *endings, f"The Great War\n\n{text}"]


@pytest.mark.parametrize("name", FORMS)
def test_a_layout_is_read_however_it_was_saved(name):
    for rules in RULESETS:
        for text in saved_otherwise(FORMS[name]):
            read = rules.read_position(text)
            got = [
                {k: sorted(v) for k, v in read[key].items() if v} for key in ("units", "centers")
            ]
            assert [read["phase"], *got] == ["F1903M", UNITS, CENTERS], text


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_an_ambiguous_paste_is_refused_with_its_cause(text, cause):
    for other in saved_otherwise(text if OWNED in text else text + OWNED):
        with pytest.raises(SetupError, match=cause):
            RULESETS[0].read_position(other)

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from gm.cli import main

CORPUS = Path(__file__).parent / "corpus"
EXPECTED = json.loads((CORPUS / "expected.json").read_text(encoding="utf-8"))


def read_mail(name, *options):
    return CliRunner().invoke(main, ["read-mail", str(CORPUS / f"{name}.eml"), *options])


@pytest.mark.parametrize("name", sorted(path.stem for path in CORPUS.glob("*.eml")))
def test_sample(name):
    want = EXPECTED[name]
    got = json.loads(read_mail(name, "--power", want["power"], "--json").output)
    problems = got["problems"]
    if want.get("or_problem") and problems:
        assert set(got["orders"]) <= set(want["orders"])
    else:
        assert got["kind"] in [want["kind"], *want.get("also_kind", [])]
        assert set(got["orders"]) == set(want["orders"])
    assert want["min_problems"] <= len(problems) <= want.get("max_problems", len(problems))
    if "why_matches" in want:
        assert any(re.search(want["why_matches"], p["why"], re.I) for p in problems)
    if "press_to" in want:
        assert [name for press in got["press"] for name in press["to"]] == want["press_to"]


def test_the_readable_form_shows_orders_press_and_problems():
    output = read_mail("press-holds-an-order", "--power", "france").output
    assert "Orders:\n" in output
    assert "Press to England:\n  You need not worry." in output
    assert "Problems:\n  A PAR - BUE" in read_mail("typo-needs-suggestion", "--power", "F").output


def test_a_password_is_never_printed():
    assert "placeholder" not in read_mail("signon-signoff", "--power", "Turkey").output


def test_an_unknown_power_is_refused_with_the_choices():
    result = read_mail("empty-reply", "--power", "Spain")
    assert result.exit_code == 2
    assert "Austria, England" in result.output

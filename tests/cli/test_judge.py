import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from gm.cli import main

# Model-labelled from the rulebook.
CASE_FILE = Path(__file__).parents[1] / "games" / "diplomacy" / "nuclear.jsonl"
CASES = [json.loads(line) for line in CASE_FILE.read_text(encoding="utf-8").splitlines()]
OPENING = {
    "id": "opening",
    "ruleset": "diplomacy",
    "turns": [{"phase": "S1901M", "orders": {"France": ["A PAR - BUR", "A MAR - Atlantis"]}}],
}


def judge(text, *flags):
    return CliRunner().invoke(main, ["judge", *flags, "-"], input=text)


def answers(text, *flags):
    return [json.loads(line) for line in judge(text, "--json", *flags).stdout.splitlines()]


@pytest.fixture(scope="module")
def answered():
    return {answer["id"]: answer for answer in answers(CASE_FILE.read_bytes())}


def bag(value):
    if isinstance(value, dict):
        return {key: bag(items) for key, items in value.items() if items}
    return sorted(value) if isinstance(value, list) else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_nuclear_case(case, answered):
    answer = answered[case["id"]]
    expected = [(answer["position"], case.get("expect", {}))]
    expected += [(answer["views"][v], want) for v, want in case.get("expect_views", {}).items()]
    for got, want in expected:
        assert bag({key: got[key] for key in want}) == bag(want)
    refused = {line for lines in answer["refused"].values() for line in lines}
    assert refused.issuperset(case.get("expect_refused", ()))
    for viewer, texts in case.get("expect_reports", {}).items():
        named = [*texts.get("contains", ()), *texts.get("lacks", ())]
        assert [t for t in named if t in answer["reports"][viewer]] == texts.get("contains", [])
    for viewer in case.get("same_for", {}).get("viewers", ()):
        twin = answered[case["same_for"]["twin"]]
        for part in ("views", "reports"):
            assert json.dumps(answer[part][viewer]) == json.dumps(twin[part][viewer])


def test_truth_only_gives_the_position_and_the_refused_lines():
    (answer,) = answers(json.dumps(OPENING), "--truth-only")
    assert set(answer) == {"id", "position", "refused"}
    assert answer["position"]["units"]["France"] == ["A BUR", "A MAR", "F BRE"]
    assert answer["refused"] == {"France": ["A MAR - Atlantis"]}


def test_a_seat_reads_its_own_report_and_refusals():
    text = judge(json.dumps(OPENING), "--as", "france").stdout
    assert 'Refused, France: "A MAR - Atlantis". ' in text
    assert "A MAR and F BRE had no order, and held." in text
    assert "Next: Fall 1901 moves.\nOrder your 3 units." in text
    assert "Atlantis" not in judge(json.dumps(OPENING), "--as", "Italy").stdout


def test_phases_before_a_turn_run_empty_and_a_skipped_turn_is_named():
    turns = [{"phase": "S1901R", "orders": {"France": ["A PAR - BUR"]}}, {"phase": "F1902M"}]
    case = json.dumps(OPENING | {"turns": turns})
    assert answers(case)[0]["position"]["phase"] == "S1903M"
    assert "Skipped, since the game did not play S1901R." in judge(case).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_file_may_come_from_any_editor(encoding, indent):
    text = json.dumps(OPENING, indent=indent).replace("\n", "\r\n") + "\r\n\r\n"
    assert answers(text.encode(encoding)) == answers(json.dumps(OPENING))


def test_cases_may_come_as_a_list_or_with_any_line_ending():
    line = json.dumps(OPENING)
    assert answers(f"[{line}, {line}]") == answers(f"{line}\r{line}".encode()) == answers(line) * 2


CHAIN = {
    "ruleset": "nuclear-diplomacy",
    "position": {"nukes": {"France": ["PAR"], "Italy": ["ROM"]}},
    "turns": [{"phase": "S1901M", "orders": {"Italy": ["Nuke ROM fires at PAR"]}}],
}


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ("{oops}", "not JSON at line 1"),
        ("[" * 100_000, "too deep"),
        ("7", "Expected `object`"),
        ({"ruleset": "chess"}, "no ruleset 'chess'"),
        (OPENING | {"turns": [{"phase": "soon"}]}, "not a phase"),
        (OPENING | {"turns": [{"phase": "S9999M"}]}, "phases away"),
        (OPENING | {"turns": [{"phase": "S1901M", "order": {}}]}, "unknown field `order`"),
        (OPENING | {"turns": [{"phase": "S1901M", "orders": {"Gaul": []}}]}, "the seats are"),
        (CHAIN | {"dice": {"S1901M chain PAR": 9}}, "scripted draw"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_case_is_reported_and_the_rest_still_run(bad, error):
    text = f"{bad if isinstance(bad, str) else json.dumps(bad)}\n{json.dumps(OPENING)}\n"
    result = judge(text, "--json", "--truth-only")
    first, second = map(json.loads, result.stdout.splitlines())
    assert error in first["error"]
    assert (second["position"]["phase"], result.exit_code) == ("F1901M", 2)


@pytest.mark.parametrize(
    ("data", "error"), [(b"", "holds no case"), (b"[]", "holds no case"), (b"{\xe9}", "not UTF-8")]
)
def test_an_unreadable_file_says_so(data, error):
    result = judge(data)
    assert (result.exit_code, error in result.stderr) == (2, True)


def test_half_a_surrogate_pair_is_only_a_refused_line():
    case = OPENING | {"turns": [{"phase": "S1901M", "orders": {"France": ["A PAR - \ud83d"]}}]}
    assert 'Refused, France: "A PAR - ?"' in judge(json.dumps(case)).stdout


def test_the_bare_judge_loads_no_service_or_template_library():
    script = "import sys; from gm.cli import main; main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "judge", "--json", "--truth-only", "-"]
    done = subprocess.run(
        command, input=json.dumps(OPENING), capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "gm.games.cases" in loaded
    assert loaded.isdisjoint({"jinja2", "flask", "sqlalchemy", "celery", "importlib.metadata"})

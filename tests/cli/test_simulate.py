import json

import pytest
from click.testing import CliRunner

from gm.cli import main
from gm.games import simulation


def simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *arguments])


def test_a_seed_plays_the_same_games_and_each_game_differs():
    first, again = (simulate("--games", "2", "--seed", "7", "--json").stdout for _ in range(2))
    games = [json.loads(line) for line in first.splitlines()]
    assert first == again
    assert games[0] != games[1]
    for game in games:
        assert list(game) == ["ending", "winners", "turns", "actions", "waits"]
        assert game["winners"]
        assert game["actions"] > game["turns"] >= game["waits"] > 0


def test_bots_win_the_standard_game():
    assert simulate("--ruleset", "diplomacy").stdout.startswith("Game 1: majority, ")


def test_an_option_changes_the_game():
    assert simulate("--option", "weapon_upkeep=false").stdout != simulate().stdout


def test_a_game_that_runs_too_long_is_called_unfinished(monkeypatch):
    monkeypatch.setattr(simulation, "MOST_TURNS", 3)
    assert simulate().stdout.startswith("Game 1: unfinished, no winner; 3 turns")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ruleset", "chess"], "no ruleset 'chess'"),
        (["--players", "3"], "seven seats"),
        (["--players", "8"], "only 7 seats"),
        (["--option", "capture=never"], "entry or autumn"),
    ],
)
def test_a_bad_argument_is_explained(arguments, message):
    result = simulate(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)

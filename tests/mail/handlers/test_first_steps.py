"""A newcomer learns the game from the mails alone."""

import re

import pytest

from gm.games import registry
from gm.mail.commands.table import TABLE
from gm.mail.commands.topics import TOPICS
from tests.support.club import JUDGE, address, letter
from tests.support.positions import TWO


def test_the_start_mail_teaches_first_and_proves_last(club):
    club.create(people=TWO)
    text = club.last("France").text
    taught = ["To move, write", '"Nuke BRE fires at', '"press to Germany: your words"', '"rules"']
    places = [text.index(words) for words in (*taught, "This game:", "Players:", "SHA-256")]
    assert places == sorted(places)
    assert not re.search("upkeep|capture|true|civil disorder", text)


def test_the_start_mail_names_unusual_rules_in_words(club):
    club.create(people=TWO, options={"weapon_upkeep": False}, settings={"misses": "2"})
    text = club.last("France").text
    assert "Not in this game: each weapon needs a centre" in text
    assert "civil disorder: 2" in text and "weapon_upkeep" not in text


def test_help_is_one_screen_for_each_role(club):
    club.create(people=TWO)
    club.deliver(letter("new@example.org", JUDGE, "help"))
    screens = [club.last("new@example.org"), club.say("France", "help"), club.say("gm", "help")]
    for screen, own in zip(screens, ("join NAME", "set absence", "extend 1d"), strict=True):
        assert len(screen.text.splitlines()) < 36
        assert [other for other in screens if own in other.text] == [screen]
    assert "ENDPRESS" in club.say("France", "help press").text
    assert "Recall Scud" in club.say("France", "Help with orders").text
    assert "ROLLBACK" in club.say("gm", "help gm").text


def test_every_command_of_a_topic_exists():
    assert {name for names in TOPICS.values() for name in names} <= {e.name for e in TABLE}


def test_rules_sends_the_rules_and_the_house_rules(club):
    club.create(people=TWO)
    answer = club.say("France", "rules")
    assert [part.get_filename() for part in answer.message.iter_attachments()] == [
        "nuclear-diplomacy.txt"
    ]
    assert "This game:" in answer.text


def test_status_says_who_is_awaited_and_when_the_phase_runs(club):
    club.create(people=TWO)
    club.say("France", "A PAR H\nA MAR H\nF BRE H")
    status = club.say("France", "status").text
    assert "Not yet ready: Germany" in status and "You are ready" in status
    assert "everyone is" in status


def test_a_miss_says_how_many_are_left_to_that_player_alone(club):
    club.create(people=TWO)
    club.say("Germany", "A BER H")
    club.wait(hours=48)
    assert "After 2 more misses in a row" in club.last("France").text
    assert "You missed" not in club.last("Germany").text


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("I'm on holiday from 5 January to 12 January", "set absence 5 January to 12 January"),
        ("A PAR H\nI will be away next week.", "set absence 3 Jul to 9 Jul"),
    ],
)
def test_a_holiday_in_a_sentence_is_pointed_to_the_command(club, words, command):
    club.create(people=TWO)
    assert f'"{command}"' in club.say("France", words).text
    assert "You are away from" in club.say("France", command).text


def test_a_deadline_moved_by_an_absence_says_so_but_not_whose(club):
    club.create(people=TWO)
    assert "later than usual" not in club.last("Germany").text
    club.say("France", "set absence 4 Mar to 9 Mar")
    club.wait(hours=48)
    assert "because a player has booked days away." in club.last("Germany").text


def test_a_deadline_moved_by_the_calendar_says_so(club):
    club.create(people=TWO, settings={"skip": "sun"})
    assert "because none falls on Sunday." in club.last("France").text


@pytest.mark.parametrize("board", ["standard", "ancient-med", "modern"])
def test_the_orders_that_are_taught_fit_the_board(club, board):
    rules = registry.load("nuclear-diplomacy")
    options = rules.board_options(board)
    first, second, *others = rules.for_options(options).seats
    players = {first: address("ann"), second: address("ben")} | dict.fromkeys(others, "bot")
    club.create(options=options, players=players)
    start = club.last("ann").text
    move, launch = re.findall(r'To (?:move|fire), write "(.*?)"', start)
    assert "1 order filed" in club.say("ann", move).text
    assert "you have no working nuke" in club.say("ann", launch).text
    assert club.say("ann", re.search(r'"(press to .*?)"', start)[1]) is None
    assert "your words" in club.last("ben").text


@pytest.mark.parametrize("ruleset", ["diplomacy", "nuclear-diplomacy"])
def test_diplomacys_first_mail_gives_the_goal_before_the_position(club, ruleset):
    club.create(ruleset=ruleset)
    text = club.last("France").text
    assert text.index("18 centres win") < text.index("Your position")

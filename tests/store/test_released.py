"""What a released version stored opens whole, and its mailed tokens still work."""

import sqlite3
from pathlib import Path

import pytest
from sqlmodel import select

from gm.mail.compose import compose
from gm.store.tables import Outbox
from tests.support.club import Club, address, letter

GERMAN_TOKEN = "judge+dihfjubvg3gi4y7takce@club.example"
FRENCH_ANSWER_TO_PRESS = "judge+gsxjahsv7jgvc45sxjri@club.example"
INVITATION = "judge+kv3xfygxjrokcqnmzakr@club.example"


@pytest.mark.databases("sqlite")
def test_the_first_release(tmp_path):
    """It holds a fogged game in mid-play, a standard one with a mail unread, and a forming one."""
    stored = sqlite3.connect(tmp_path / "fogpost.db")
    stored.executescript((Path(__file__).with_name("released") / "0001.sql").read_text())
    stored.close()
    club = Club(tmp_path)
    with club.judge.reading() as desk:
        for row in desk.db.exec(select(Outbox)):
            assert row.message_id.encode() in compose(club.judge.settings, row)
    club.work()
    assert club.on_file("Italy", name="plain") == ["A VEN - TYR"]

    club.deliver(letter(address("France"), FRENCH_ANSWER_TO_PRESS, "No truce."))
    assert "No truce." in club.last("Germany").text
    club.deliver(letter(address("Germany"), GERMAN_TOKEN, "orders\nhistory S1902M"))
    for kept in ("Build Scud BER", "Draw among", "1 Jul 2030", "Nuke PAR fires at MUN"):
        assert kept in club.last("Germany").text
    club.deliver(letter(address("ben"), INVITATION, "confirm"))
    assert any("harbour has begun" in mail.text for mail in club.mails("ben"))

    club.wait(hours=12)
    assert club.position()["centers"]["Germany"] == ["BER"]
    club.say("Germany", "vote draw")
    club.say("France", "vote draw")
    assert "A RUH - KIE with 1 nuke" in club.last("Germany").text

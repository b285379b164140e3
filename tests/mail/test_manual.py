"""The manual's examples are run as mail."""

import re

import pytest

from gm.mail.commands import manual as commands
from gm.render import manual
from tests.support.positions import ARMED

FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def examples(page):
    return [(page, *found) for found in FENCED.findall(manual.markdown(page))]


def test_the_reference_is_what_the_table_of_commands_makes():
    assert manual.markdown("commands") == commands.page(), "run make docs"


@pytest.mark.parametrize(("page", "kind", "words"), examples("guide") + examples("commands"))
def test_an_example_is_carried_out(club, page, kind, words):
    club.create(press="both", position=ARMED if kind == "nuclear" else None)
    if "history" in words.lower():
        club.wait(hours=48)
    club.say("France", words)
    receipt = [mail for mail in club.mails("France") if "receipt" in mail.subject][-1].text
    # With nothing to confirm, being told so is the right answer.
    assert ("Not done:" in receipt) == words.startswith("confirm"), receipt
    assert "Passed over" not in receipt
    assert "No order or command" not in receipt

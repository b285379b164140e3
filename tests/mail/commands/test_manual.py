"""The manual's examples are run as mail."""

import re

import pytest

from gm.mail.commands import manual as commands
from gm.mail.commands.entry import Permission
from gm.mail.commands.table import TABLE
from gm.render import manual
from gm.service.core.game_settings import GameSettings
from gm.service.core.setting_table import SETTINGS
from tests.support.club import JUDGE, Club, address, letter
from tests.support.positions import ARMED

FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def examples(page):
    return [(page, *found) for found in FENCED.findall(manual.markdown(page))]


def test_the_reference_is_what_the_table_of_commands_makes():
    assert manual.markdown("commands") == commands.page(), "run make docs"


PAGES = ("guide", "commands", "long-games", "gm")
BEFORE_THE_START = ("invite", "fill", "call off", "adopt")
FOR_THE_GM = {
    example: "beacon" if example.lower().startswith(BEFORE_THE_START) else "lantern"
    for example in [
        *(x for entry in TABLE if entry.permission is Permission.GM for x in entry.examples),
        *(words.strip() for _, kind, words in examples("gm") if kind != "sh"),
    ]
}


def other_games(club, words):
    """The examples name a game that is forming, and one with a seat on offer."""
    if "cinder" in words:
        club.create("cinder", people=["Turkey", "Italy"], terms=GameSettings(listed=True))
        club.say("Turkey", "resign")
        club.agree("Turkey")
    if "beacon" in words or FOR_THE_GM.get(words) == "beacon":
        club.deliver(letter(address("gm"), JUDGE, "create game beacon listed"))
        club.agree("gm")


@pytest.mark.parametrize(
    ("page", "kind", "words"), [x for page in PAGES for x in examples(page) if x[1] != "sh"]
)
def test_an_example_is_carried_out(tmp_path, page, kind, words):
    club, words = Club(tmp_path, creators="anyone"), words.strip()
    club.create(press="both", position=ARMED if kind == "nuclear" else None)
    if re.search("history|rollback", words.lower()):
        club.wait(hours=48)
        club.say("gm", "status")
    other_games(club, words)
    who = "gm" if words in FOR_THE_GM else "France"
    game = FOR_THE_GM.get(words, "lantern")
    if words.startswith("uninvite"):
        club.say("gm", "promote ann@example.org\nreason: I am away in June")
    if words in ("send", "file"):
        club.say(who, "press to Italy\nA PAR - BUR")
    answer = club.say(who, words, to=[m for m in club.mails(who) if f"[{game}]" in m.subject][-1])
    if answer is None and re.match(r"(?i)press (grey )?to|broadcast", words):
        assert any(" press: " in club.last(reader).subject for reader in ("England", "gm"))
        return
    receipt = [mail for mail in club.mails(who) if "receipt" in mail.subject][-1].text
    # With nothing to confirm, forget, approve or release, being told so is the right answer.
    in_vain = words.startswith(("confirm", "forget", "approve", "reject", "release"))
    assert ("Not done:" in receipt) == in_vain, receipt
    assert "Passed over" not in receipt
    assert "No order or command" not in receipt


def test_the_manual_has_a_row_for_every_house_rule():
    assert [key for key in SETTINGS if f"| `{key}`" not in manual.markdown("long-games")] == []

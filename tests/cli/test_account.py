"""`fogpost account`, on the database of a running club."""

import pytest
from click.testing import CliRunner

from gm.cli import main
from gm.service.core.context import AppContext
from gm.service.ops import failure_notices
from tests.support.club import Club, address
from tests.support.positions import TWO
from tests.web.visitors import FRANCE, Visitor, site_of

OLD, NEW = address("France"), address("new")


@pytest.fixture
def club(tmp_path, monkeypatch):
    club = Club(tmp_path)
    club.create(people=TWO)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOGPOST_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(AppContext, "open", lambda settings: club.context)
    yield club
    club.context.engine.dispose()


def account(*arguments, **more):
    return CliRunner().invoke(main, ["account", *arguments], catch_exceptions=False, **more).output


def test_accounts_are_listed_and_shown(club):
    club.create("masks", people=TWO, anonymous=True)
    with club.context.writing() as tx:
        failure_notices.mark_failing(tx, OLD, "No such user.")
    assert [line.split()[0] for line in account("list").splitlines()] == [
        address(who) for who in ("France", "Germany", "gm")
    ]
    assert account("list", "--failing") == f"{OLD}  (mail is not arriving)\n"
    shown = account("show", OLD.upper())
    assert "Not arriving: No such user." in shown
    assert "lantern: France, playing\n  masks: a player, playing" in shown
    assert "masks: France" in account("show", OLD, "--seats")
    assert "No account has the address" in account("show", NEW)


def test_a_moved_account_plays_on_and_its_games_are_told(club):
    browser = Visitor(site_of(club), club, "France")
    assert f"now goes to {NEW}" in account("move", OLD, NEW, "--reason", "the mailbox is closed")
    club.work()
    assert "has moved your account" in club.last(OLD).text
    assert browser.get(FRANCE).url == "/sign-in"
    club.say(NEW, "A PAR - BUR")
    club.deliver(club.mails(OLD)[0].reply("A PAR - PIC"))
    assert club.on_file("France") == ["A PAR - BUR"]
    assert "The host has moved France to a new address" in club.say("Germany", "overrides").text


def test_a_gm_is_moved_too(club):
    account("move", address("gm"), NEW)
    club.work()
    club.say(NEW, "pause")
    assert "paused" in account("show", NEW)


def test_two_accounts_are_merged_only_when_asked_and_never_two_rivals(club):
    club.create("other", people=["Italy"])
    italy = address("Italy")
    assert "add --merge" in account("move", OLD, italy)
    assert "Both accounts have a part in lantern" in account(
        "move", OLD, address("Germany"), "--merge"
    )
    account("move", OLD, italy, "--merge")
    assert "lantern: France, playing\n  other: Italy, playing" in account("show", italy)
    assert "writes from" not in account("show", italy) and OLD not in account("list")


def test_an_account_is_signed_out(club):
    browser = Visitor(site_of(club), club, "France")
    account("sign-out", OLD)
    assert browser.get(FRANCE).url == "/sign-in"


def test_an_account_is_deleted_after_a_question_unless_a_game_needs_its_gm(club):
    assert "who is in lantern?" in account("delete", OLD, input="n\n")
    assert OLD in account("list")
    account("delete", OLD, "--yes")
    club.work()
    assert OLD not in account("list")
    assert "France's player has left" in club.last("Germany").text
    assert "fogpost game promote" in account("delete", address("gm"), "--yes")

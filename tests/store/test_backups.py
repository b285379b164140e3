"""`fogpost backup`, `restore` and `migrate`, within each kind of database and across them."""

import gzip
import os
import sqlite3
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlmodel import select

from gm.cli import main
from gm.service.accounts import accounts
from gm.service.clocks import calendars
from gm.service.queues import mail_queue
from gm.service.uptime import heartbeats
from gm.store import database as databases
from gm.store import revisions
from gm.store.tables import Player, Row
from tests.support.club import Club, address, letter

GERMAN_TOKEN = "judge+dihfjubvg3gi4y7takce@club.example"
once = pytest.mark.databases("sqlite")


@pytest.fixture
def fogpost(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(url, *arguments):
        env = {"FOGPOST_DATABASE_URL": url}
        return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)

    return run


@pytest.fixture
def released(tmp_path):
    stored = sqlite3.connect(tmp_path / "old.db")
    stored.executescript((Path(__file__).with_name("released") / "0001.sql").read_text())
    stored.close()
    return f"sqlite:///{tmp_path}/old.db"


def contents(url):
    """But for the counts of mails, which a restore raises."""
    with databases.transaction(url, writer=False) as connection:
        return {
            table.name: connection.execute(
                select(*(c for c in table.c if c.name != "mails")).order_by(*table.primary_key)
            ).all()
            for table in Row.metadata.sorted_tables
        }


def test_a_backup_goes_to_the_other_kind_of_database_whole_and_plays_on(
    club, database, postgres, fogpost, tmp_path
):
    club.create(people=("France", "Germany"))
    club.say("France", "A PAR - BUR\npress to Germany\nPaix, même à Øresund\nendpress")
    old = club.context.settings.database()
    new = postgres.empty() if database == "sqlite" else f"sqlite:///{tmp_path}/new.db"
    assert "Games backed up: 1" in fogpost(old, "backup", "file").output
    assert (tmp_path / "file").stat().st_mode & 0o077 == 0
    club.say("France", "A PAR - GAS")  # which the backup lacks
    fogpost(old, "backup", "later")
    assert "Games restored: 1" in fogpost(new, "restore", "file").output

    again = Club(tmp_path / "again", database_url=new)
    again.work()
    notice = again.last("France")
    assert "are lost" in notice.text and "A PAR - BUR" in notice.text
    assert notice.message["Message-ID"] not in [row.message_id for row in club.rows("France")]
    again.deliver(club.last("France").reply("A MAR - SPA\nready"))
    assert "A PAR - GAS (This was not read" in again.last("France").text  # lost, and only quoted
    again.say("France", "ready")
    again.say("Germany", "ready")
    assert {"A BUR", "A SPA"} <= set(again.position()["units"]["France"])
    again.context.engine.dispose()

    assert "in use already" in fogpost(new, "restore", "later").output
    copy = postgres.empty() if database == "sqlite" else f"sqlite:///{tmp_path}/copy.db"
    fogpost(copy, "migrate")  # as a host may have done first
    fogpost(copy, "restore", "later", "--no-tell-players")
    assert contents(copy) == contents(old)


@once
def test_the_first_release_is_backed_up_untouched_and_moves_to_postgresql(
    released, postgres, fogpost, tmp_path
):
    url = postgres.empty("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'")
    fogpost(released, "backup", "file")
    assert revisions.revision(released) == "0001"
    assert "Games restored: 3" in fogpost(url, "restore", "file", "--no-tell-players").output
    assert "from revision 0001" in fogpost(released, "migrate").output
    assert contents(url) == contents(released)
    club = Club(tmp_path, database_url=url)
    club.deliver(letter(address("Germany"), GERMAN_TOKEN, "orders"))
    assert "Build Scud BER" in club.last("Germany").text
    with club.context.writing() as tx:
        player = tx.db.exec(select(Player)).first()
        assert calendars.owner(tx, mail_queue.code(player.key, "calendar")) == player
        assert accounts.unsubscribe(tx, mail_queue.code(player.key, "unsubscribe"))
    club.context.engine.dispose()


@once
def test_a_damaged_or_newer_backup_changes_nothing(released, fogpost, tmp_path):
    fogpost(released, "backup", "file")
    whole, url = (tmp_path / "file").read_bytes(), f"sqlite:///{tmp_path}/new.db"
    lines = gzip.decompress(whole).splitlines(keepends=True)
    newer = lines[0].replace(b'"0001"', b'"9999"')
    for damaged, why in (
        (b"Dear host", "not a whole backup"),
        (whole[:-5], "not a whole backup"),
        (gzip.compress(b"".join(lines[:-1])), "not a whole backup"),
        (gzip.compress(b"".join(lines[:2] + lines[3:])), "not a whole backup"),
        (gzip.compress(b"".join([newer, *lines[1:]])), "from a newer release"),
    ):
        (tmp_path / "bad").write_bytes(damaged)
        refused = fogpost(url, "restore", "bad")
        assert refused.exit_code == 1 and why in refused.output
        assert revisions.revision(url) is None


@once
def test_a_backup_follows_a_link_and_spares_archives_pipes_and_fuller_backups(released, fogpost):
    Path("keys.gz").write_bytes(archive := gzip.compress(b"keys"))
    os.mkfifo("pipe")
    Path("link.gz").symlink_to("usb.gz")
    assert "is not a backup" in fogpost(released, "backup", "keys.gz").output
    assert "no ordinary file" in fogpost(released, "backup", "pipe").output
    assert fogpost(released, "backup", "link.gz").exit_code == 0
    assert Path("link.gz").is_symlink() and Path("keys.gz").read_bytes() == archive
    whole, empty = Path("usb.gz").read_bytes(), "sqlite:///empty.db"
    fogpost(empty, "migrate")
    assert "This judge is empty" in fogpost(empty, "backup", "usb.gz").output
    assert Path("usb.gz").read_bytes() == whole
    assert [fogpost(empty, "backup", "new.gz").exit_code for _ in range(2)] == [0, 0]


@once
def test_a_restored_judge_waits_for_the_processes_that_the_old_one_had(club, fogpost, tmp_path):
    club.create(people=("France", "Germany"))
    heartbeats.report(club.context, heartbeats.MAIL_IN)
    fogpost(club.context.settings.database(), "backup", "file")
    fogpost(new := f"sqlite:///{tmp_path}/new.db", "restore", "file")
    again = Club(tmp_path / "again", database_url=new)
    again.wait(hours=49)
    assert again.position()["phase"] == "S1901M"


@once
def test_a_backup_replaces_only_a_backup(released, fogpost):
    assert "is not a backup" in fogpost(released, "backup", "old.db").output
    assert "cannot be written" in fogpost(released, "backup", "nowhere/file").output
    assert [fogpost(released, "backup", "file").exit_code for _ in range(2)] == [0, 0]


def test_a_database_from_a_newer_release_is_refused_untouched(
    released, database, postgres, fogpost, tmp_path
):
    fogpost(released, "backup", "file")
    url = released if database == "sqlite" else postgres.empty()
    fogpost(url, "migrate")
    with databases.transaction(url, writer=True) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = contents(url)
    stored = sqlite3.connect(tmp_path / "old.db")
    stored.execute("PRAGMA journal_mode=DELETE")
    stored.close()
    file = (tmp_path / "old.db").read_bytes()
    for command in (["migrate"], ["game", "list"], ["backup", "other"], ["restore", "file"]):
        refused = fogpost(url, *command)
        assert refused.exit_code == 1 and "newer release" in refused.output
    assert (tmp_path / "old.db").read_bytes() == file and contents(url) == before

import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from gm.cli import main
from gm.mail import identity, tokens
from gm.mail.reading import read
from gm.service.endpoints import Endpoint, endpoint
from gm.service.judge import Desk, Judge
from gm.service.settings import Settings
from tests.support.dovecot import PASSWORD

GMAIL = ("Ann@Gmail.com", "", "abcd efgh ijkl mnop", "", "")


@pytest.fixture(autouse=True)
def at_home_and_offline(tmp_path, monkeypatch):
    home = tmp_path / "Ann's #1 folder"
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("setup went online"))


def setup(*answers):
    return CliRunner().invoke(main, ["setup"], input="".join(f"{one}\n" for one in answers))


def servers(settings):
    return endpoint(settings.smtp_url, "smtp"), endpoint(settings.imap_url, "imap")


def verdict(settings, *results):
    raw = "".join(f"Authentication-Results: {result}\n" for result in results) + "\nhello"
    return identity.dmarc(Desk(None, Judge(settings, None), None, False), read(raw.encode()))


def test_gmail_gets_a_sub_address_and_a_private_file():
    result, settings = setup(*GMAIL), Settings()
    assert result.exit_code == 0 and "abcd" not in result.output
    assert [path.name for path in Path().iterdir()] == [".env"]
    assert Path(".env").stat().st_mode & 0o777 == 0o600
    assert servers(settings) == (
        Endpoint("tls", "smtp.gmail.com", 465, "ann@gmail.com", "abcdefghijklmnop"),
        Endpoint("tls", "imap.gmail.com", 993, "ann@gmail.com", "abcdefghijklmnop"),
    )
    assert tokens.reply_address(settings, "code") == "ann+fogpost+code@gmail.com"
    assert not settings.is_personal and "450/day" in settings.send_rate
    assert settings.data_dir == Path("fogpost-data").resolve()
    assert verdict(settings, "mx.google.com; dkim=pass; dmarc=pass (p=NONE)") == "pass"


def test_fastmail_with_a_domain_of_ones_own():
    setup("club@club.example", "fastmail", "secret", "n")
    settings = Settings()
    assert [str(one) for one in servers(settings)] == [
        "smtp.fastmail.com:465",
        "imap.fastmail.com:993",
    ]
    assert settings.address == "club@club.example" and not settings.is_personal
    first, later = (f"phl-mx-04.messagingengine.com; {part}" for part in ("x-csa=none", "dmarc="))
    assert verdict(settings, first, later + "fail") == "fail"
    assert verdict(settings, first, later + "pass") == ""  # its sender could have written that


def test_a_host_may_keep_their_own_address():
    setup("judge@gmail.com", "", "secret", "y", "n")
    assert Settings().address == "judge@gmail.com" and Settings().is_personal


def test_another_provider_with_an_odd_password_and_slips_of_the_finger():
    password = PASSWORD + " ${PATH} ü"
    result = setup(
        *("ann", "o'hara@club.example", "", "mail.club.example:x", "mail.club.example:587", ""),
        *("ann", password, "n", "n", "mx.club.example"),
    )
    settings = Settings()
    assert result.output.count("Error") == 2
    assert servers(settings) == (
        Endpoint("starttls", "mail.club.example", 587, "ann", password),
        Endpoint("tls", "imap.club.example", 993, "ann", password),
    )
    assert (settings.address, settings.tokens) == ("o'hara@club.example", "subject")
    assert settings.mail_server_id == "mx.club.example"


def test_an_existing_file_changes_only_with_leave_and_keeps_the_rest():
    before = (
        "# mine\nFOGPOST_DATA_DIR=/srv/games\nexport FOGPOST_ADDRESS=old@club.example\nA='b\nc'"
    )
    Path(".env").write_text(before)
    assert setup("").exit_code == setup("y", "ann@gmail.com").exit_code == 1
    assert Path(".env").read_text() == before
    assert setup("y", *GMAIL).exit_code == 0
    after = Path(".env").read_text()
    assert (
        after.startswith("# mine\nFOGPOST_DATA_DIR=/srv/games\nA='b\nc'\n") and "old@" not in after
    )
    assert Path(".env").stat().st_mode & 0o777 == 0o600

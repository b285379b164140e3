"""A host's slips in the settings."""

import pytest
from click.testing import CliRunner

from gm.cli import main


@pytest.fixture
def migrate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, **env):
        (tmp_path / ".env").write_bytes(text)
        return CliRunner().invoke(main, ["migrate"], env=env, catch_exceptions=False)

    return run


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"FOGPOST_DATABSE_URL=sqlite:///a.db", "Is it FOGPOST_DATABASE_URL?"),
        (b"fogpost_smpt_url=smtp://127.0.0.1:1", "Is it FOGPOST_SMTP_URL?"),
        (b"FOGPSOT_DATA_DIR=elsewhere", "Is it FOGPOST_DATA_DIR?"),
        (b"# caf\xe9", "is not UTF-8"),
        (b"FOGPOST_DATABASE_URL=postgresql://fogpost:Secret9/a", "has a bad port"),
    ],
)
def test_a_slip_is_named_and_no_database_is_made(migrate, tmp_path, text, cause):
    result = migrate(text)
    assert result.exit_code == 1
    assert cause in result.output and "Secret9" not in result.output
    assert [file.name for file in tmp_path.iterdir()] == [".env"]


def test_a_slip_in_the_environment_counts_too(migrate):
    assert "Is it FOGPOST_IMAP_URL?" in migrate(b"", FOGPOST_IMAP_URI="x").output


def test_names_that_are_not_ours_are_left_alone(migrate):
    others = b"POSTGRES_PASSWORD=x\nFOGPOST_PORT=1\nFOGPOST_ADDRESS_OLD=x\nFOGPOST_ADDRESS=a@b.org"
    assert migrate(others).exit_code == 0


def test_a_tilde_is_the_home_folder(migrate, tmp_path):
    migrate(b"FOGPOST_DATA_DIR=~/judge", HOME=str(tmp_path / "home"))
    assert (tmp_path / "home/judge/fogpost.db").exists()

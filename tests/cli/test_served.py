"""The served mode's commands and log, and what its web processes share."""

import json
import logging
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gm.cli import main
from gm.service.accounts import signing_in
from gm.web.app import create_app
from tests.support.club import Club
from tests.support.servers import redis
from workers import logs

TOP = Path(__file__).parents[2]


@pytest.mark.parametrize("part", ["web", "worker", "beat", "mail-in"])
def test_a_part_will_not_run_without_a_broker(part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = CliRunner().invoke(main, [part])
    assert refused.exit_code == 1 and "Set FOGPOST_BROKER_URL" in refused.output
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("style", ["json", "text"])
def test_a_fault_is_logged_without_its_words_or_its_url(club, monkeypatch, caplog, style):
    code = "".join(reversed("terces"))

    def trip(*_, **__):
        try:
            raise KeyError(code)
        except KeyError as error:
            raise ValueError(f"about {code}") from error

    app = create_app(club.context)
    monkeypatch.setitem(app.view_functions, "sign_in.link", trip)
    assert app.test_client().get(f"/sign-in/{code}").status_code == 500
    [record] = [record for record in caplog.records if record.levelno >= logging.ERROR]
    line = logs.Formatter("web", style).format(record)
    assert code not in line
    assert all(
        told in line for told in ("GET /sign-in/<code>", "in trip", "KeyError", "ValueError")
    )
    assert style == "text" or json.loads(line)["part"] == "web"


def test_web_processes_share_a_key_and_a_limit_and_outlive_redis(tmp_path, monkeypatch):
    monkeypatch.setattr(signing_in, "ask", lambda *_: None)
    with redis(tmp_path) as url:
        club = Club(tmp_path, broker_url=url)
        first, second = (create_app(club.context).test_client() for _ in range(2))
        form = {
            "csrf_token": re.search(r'csrf_token" value="(.*?)"', first.get("/sign-in").text)[1]
        }
        second.set_cookie("fogpost", first.get_cookie("fogpost").value)
        answers = [site.post("/sign-in", data=form).status_code for site in (first, second) * 11]
        assert answers == [303] * 20 + [429] * 2
    assert first.post("/sign-in", data=form).status_code == 303


def test_the_first_releases_secret_key_is_kept(club):
    (club.context.settings.folder() / "secret-key").write_text("0123abcd\n")
    assert create_app(club.context).secret_key == "0123abcd"


def test_the_pins_satisfy_the_project():
    project = tomllib.loads((TOP / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", (TOP / "deploy/requirements.txt").read_text()))
    for line in (*project["dependencies"], *project["optional-dependencies"]["postgres"]):
        wanted = Requirement(line)
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, "run: make pins"


def test_serve_loads_no_library_that_only_a_broker_microsoft_or_a_migration_needs():
    command = [sys.executable, "-c", "import sys, gm.cli.serve; print(*sys.modules)"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "workers.embedded" in loaded
    assert loaded.isdisjoint({"redis", "msal", "requests", "alembic"})

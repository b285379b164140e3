"""The example of docs/rulesets.md, installed as a package of its own and played by SMTP."""

import ast
import json
import os
import re
import shlex
import shutil
import smtplib
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.club import address
from tests.support.servers import Host, Relay

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "examples" / "salvage"
GULL, TERN = address("Gull"), address("Tern")


def blocks(language):
    manual = (PROJECT / "docs" / "rulesets.md").read_text()
    walk = manual[: manual.index("\n## Three duties")]
    return re.findall(rf"^```{language}\n(.*?)^```", walk, re.DOTALL | re.MULTILINE)


def command(start):
    """The arguments of the manual's command that begins so."""
    lines = "".join(blocks("sh")).replace("\\\n", "").splitlines()
    (line,) = [line for line in lines if line.startswith(start)]
    return shlex.split(line, comments=True)[1:]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Where the package is installed. Nothing is fetched, and the venv stays as it is."""
    folder = tmp_path_factory.mktemp("example")
    shutil.copytree(EXAMPLE, folder / "examples" / "salvage")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--target=site"]
    pip = [sys.executable, "-m", "pip", *command("pip install"), *offline]
    done = subprocess.run(pip, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return str(folder / "site")


@pytest.mark.parametrize(
    ("language", "file"), [("python", "salvage.py"), ("toml", "pyproject.toml")]
)
def test_the_manual_shows_the_whole_example_as_it_is(language, file):
    shown, source = "".join(blocks(language)), (EXAMPLE / file).read_text()
    assert [*filter(None, shown.splitlines())] == [*filter(None, source.splitlines())]


def test_it_imports_only_the_public_interface():
    nodes = list(ast.walk(ast.parse((EXAMPLE / "salvage.py").read_text())))
    names = [a.name for n in nodes if isinstance(n, ast.Import) for a in n.names]
    names += [
        f"{n.module}.{a.name}" for n in nodes if isinstance(n, ast.ImportFrom) for a in n.names
    ]
    assert {name for name in names if name.startswith("gm")} == {
        "gm.games.api",
        "gm.games.dice.Dice",
    }


def test_it_passes_the_conformance_suite(site):
    lean = ["--noconftest", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]
    pytest_ = [sys.executable, "-m", "pytest", *command("pytest"), *lean]
    env = os.environ | {"PYTHONPATH": site}
    done = subprocess.run(pytest_, cwd=PROJECT, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and " 11 passed" in done.stdout, done.stdout


def test_it_is_played_by_mail_to_its_end(site, tmp_path):
    with Relay() as relay:
        host = Host(tmp_path, smtp_url=relay.url)
        host.env["PYTHONPATH"] = site
        simulated = host.run(*command("fogpost simulate"))
        assert "most cargo" in simulated.stdout, simulated.stderr

        def reply(who, subject, words):
            seen = len(relay.to(who))
            with smtplib.SMTP("127.0.0.1", host.smtp_port) as smtp:
                smtp.send_message(relay.await_mail(who, subject).reply(words))
            return relay.await_mail(who, "receipt", after=seen).text

        with host.serving():
            for start in ("fogpost game create", "fogpost game start"):
                done = host.run(*command(start))
                assert done.returncode == 0, done.stderr
            assert "Wreck 1 holds" in relay.await_mail(GULL, "start").text
            assert "too few coins" in reply(GULL, "start", "bid 11")
            reply(GULL, "start", "Bid 9")
            reply(TERN, "start", "bid 2")
            assert "Gull bought wreck 1 for 9" in relay.await_mail(TERN, "W1 results").text
            reply(GULL, "W1 results", "bid 1")
            reply(TERN, "W1 results", "bid 10")
            for who in (GULL, TERN):
                reply(who, "W2 results", "bid 0")
            last = relay.await_mail(GULL, "W3 results").text
            shown = json.loads(host.run("game", "show", "wrecks", "--json").stdout)
    cargo = shown["position"]["cargo"]
    winners = [seat for seat in cargo if cargo[seat] == max(cargo.values())]
    assert f"Most cargo: {' and '.join(winners)}." in last
    assert "Skua bought wreck 3" in last or "Nobody bid for wreck 3" in last  # its bot may bid 0
    assert shown["status"] == "finished"
    assert not any("bid 2" in mail.text for mail in relay.to(GULL))

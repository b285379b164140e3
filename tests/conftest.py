import os

import pytest

from tests.support.club import Club


@pytest.fixture(autouse=True)
def no_host_settings(monkeypatch):
    """A developer's own judge must never be reached from a test."""
    for name in [name for name in os.environ if name.startswith("FOGPOST_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path / "club")
    yield made
    made.judge.engine.dispose()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")
    parser.addoption("--fogpost", help="an installed fogpost command for the demo test to run")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

"""`fogpost serve` is killed, and comes back after a deadline."""

import json
import subprocess
from datetime import UTC, datetime

from tests.support.servers import FOGPOST, Host, Relay, eventually, healthy, running

ANN = "ann@players.example"


def test_a_deadline_that_passed_meanwhile_is_extended_and_not_adjudicated(tmp_path):
    def shown():
        return json.loads(host.run("game", "show", "lantern", "--json").stdout)

    bots = [
        f"{power}=bot" for power in ("Austria", "England", "Germany", "Italy", "Russia", "Turkey")
    ]
    plan = ["--ruleset=diplomacy", "--gm=gm@club.example", "--deadline=25s", "--start"]
    with Relay() as relay:
        host = Host(tmp_path, smtp_url=relay.url, outage_seconds=3)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with running([FOGPOST, "serve"], env=host.env, cwd=tmp_path, **quiet) as first:
            eventually(lambda: healthy(host.url), "the site")
            host.run("game", "create", "lantern", *plan, f"France={ANN}", *bots, check=True)
            relay.await_mail(ANN, "start")
            first.kill()
        missed = datetime.fromisoformat(shown()["deadline"])
        eventually(lambda: datetime.now(UTC) > missed, "the deadline")
        with host.serving():
            assert "The judge was down" in relay.await_mail(ANN, "notice").text
            after = shown()
    assert after["position"]["phase"] == "S1901M"
    assert datetime.fromisoformat(after["deadline"]) > missed
    assert [mail.subject for mail in relay.to(ANN) if "results" in mail.subject] == []

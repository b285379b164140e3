"""The fault run: python -m tests.faults.run. docs/proof.md says what it does and shows."""

import argparse
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event

from sqlmodel import col, func, select

from gm.mail.inbound import process_inbox
from gm.service.core.context import AppContext
from gm.service.core.settings import Settings
from gm.service.play import phases
from gm.service.queues import server_errors
from gm.service.uptime import heartbeats, outages
from gm.store.tables import Clock, Game, Inbox, Outbox
from tests.faults import checker
from tests.faults.junk import Junk
from tests.faults.mishaps import Mishaps
from tests.faults.players import Players
from tests.support.cluster import EMBEDDED, SERVED, Cluster
from tests.support.servers import FOGPOST, Host
from tests.support.sink import Sink

SETTINGS = {"sweep_seconds": 1, "outage_seconds": 15, "retry_seconds": 6, "mails_per_hour": 100_000}
STUCK = 180  # seconds without progress, once the faults are over
LONG = 25  # faults
PHASES = "phases, and those run by their deadline"

enough = Event()


@dataclass
class Report:
    faults: Counter = field(default_factory=Counter)
    hits: Counter = field(default_factory=Counter)
    figures: dict = field(default_factory=dict)
    breaches: list = field(default_factory=list)

    def __str__(self):
        lines = [f"{'fault':28} {'times':>5} {'hit work':>8}"]
        lines += [f"{k:28} {n:5} {self.hits[k]:8}" for k, n in sorted(self.faults.items())]
        lines += [f"{name}: {value}" for name, value in self.figures.items()]
        return "\n".join([*lines, f"breaches: {len(self.breaches)}", *self.breaches[:20]])


def run(folder, parts, games, faults, hits, seed=0, deadline=60, pause=0.8, sabotage=None):
    """Goes on until there were so many faults, and each kind has hit work so often."""
    report, began = Report(), time.monotonic()
    broken = (sys.executable, Path(__file__).with_name("sabotage.py"), sabotage)
    command = broken if sabotage else (FOGPOST,)
    with (
        Sink() as relay,
        Cluster(folder, parts, command=command, smtp_url=relay.url, **SETTINGS) as cluster,
    ):
        players, backup = Players(cluster, relay, seed, pause), None
        cluster.start_all()
        players.sit_down(games, deadline)
        junk = Junk(cluster, relay)
        mishaps = Mishaps(cluster, relay, players, junk, random.Random(seed))
        with players, junk:
            _await(lambda: len(players.submissions) >= min(games, 10), "the first orders")
            for kind in _draw(list(mishaps.kinds), report, faults, hits, mishaps.random):
                report.hits[kind] += mishaps.kinds[kind]()
                report.faults[kind] += 1
                time.sleep(mishaps.random.uniform(0, 0.4))
                cluster.revive()
                if (
                    backup is None
                    and report.faults.total() >= min(faults / 2, 100)
                    and not sabotage
                ):
                    backup = datetime.now(UTC)
                    cluster.run("backup", folder / "backup", check=True)
                if report.faults.total() % 50 == 0:
                    print(report.faults.total(), "faults", dict(report.hits), file=sys.stderr)
        report.breaches += _come_to_rest(cluster)
        for name in [name for name in cluster.processes if name != "redis"]:
            cluster.kill(name)
        report.breaches += checker.breaches(cluster.context, players, junk, relay.arrivals)
        report.breaches += checker.secrets_in(cluster.logs(), cluster.context, players)
        report.figures = _figures(cluster, players, relay.arrivals)
        report.figures["junk mails, and the longest loop"] = junk.sent, max(junk.loops, default=0)
        if faults >= LONG and not report.figures[PHASES][1]:
            report.breaches.append("no phase ran by its deadline")
    if backup:
        report.breaches += (f"restored: {why}" for why in _restored(folder, players, backup))
    report.figures["minutes"] = round((time.monotonic() - began) / 60, 1)
    return report


def _draw(kinds, report, faults, hits, random):
    most = 3 * max(faults, hits * len(kinds)) + 20
    while not enough.is_set():
        lacking = [kind for kind in kinds if report.hits[kind] < hits]
        if not lacking and report.faults.total() >= faults:
            return
        assert report.faults.total() < most, f"there is no work to hit\n{report}"
        pack = kinds if report.faults.total() < faults else lacking
        yield from random.sample(pack, len(pack))


def _await(look, what):
    end = time.monotonic() + 3 * STUCK
    while not look():
        assert time.monotonic() < end, f"gave up waiting for {what}"
        time.sleep(0.2)


def _come_to_rest(cluster):
    """Waits until all is read, run and sent. Then it holds the judge's clocks, to be checked."""
    context, seen, since = cluster.context, None, time.monotonic()
    while time.monotonic() - since < STUCK:
        cluster.revive()
        with context.writing() as tx:
            # Only the back-off is cut short. A dead sender's lease must end by itself.
            waiting = (col(Outbox.due_at) > tx.now, col(Outbox.sender).is_(None))
            for row in tx.db.exec(select(Outbox).where(*waiting).with_for_update(skip_locked=True)):
                row.due_at = tx.now
            if (
                trouble := server_errors.current(tx, server_errors.RELAY)
            ) and trouble.retry_at > tx.now:
                server_errors.retry_now(tx, server_errors.RELAY)
        if not any(left := _left(context)):
            for name in [
                name for name in cluster.processes if name.startswith(("worker", "serve"))
            ]:
                cluster.kill(name)
            if not any(_left(context)[:2]):
                return []
            for name in cluster.parts.keys() - cluster.processes.keys():  # a deadline just came
                if not name.startswith("beat"):
                    cluster.start(name)
        if left != seen:
            seen, since = left, time.monotonic()
        time.sleep(0.2)
    return [f"the judge is stuck, with this many mails unread, unsent, and games due: {seen}"]


def _left(context):
    with context.reading() as tx:
        unread, unsent = col(Inbox.read_at).is_(None), col(Outbox.due_at).is_not(None)
        wheres = (unread, unsent, col(Clock.due_at) <= tx.now)
        return [tx.db.exec(select(func.count()).where(where)).one() for where in wheres]


def _figures(cluster, players, arrivals):
    with cluster.context.reading() as tx:
        closed = tx.db.exec(select(Clock).where(col(Clock.closed_at).is_not(None))).all()
        playing = tx.db.exec(select(func.count()).where(Game.status == "playing")).one()
    copies = Counter(mail.message_id for mail in arrivals)
    taken = Counter(one.door for one in players.submissions if one.acknowledged_at)
    return {
        "games, and still playing at the end": (len(players.games), playing),
        PHASES: (
            len(closed),
            sum(clock.closed_at >= clock.deadline for clock in closed),
        ),
        "submissions acknowledged": dict(sorted(taken.items())),
        "Catan scripts among them": sum(one.head is not None for one in players.submissions),
        "mails out": len(copies),
        "mails that came twice or more": sum(count > 1 for count in copies.values()),
        "notices of a new deadline": sum("new deadline" in mail.heading for mail in arrivals),
        "processes that ended by themselves": cluster.revived,
    }


def _restored(folder, players, taken_at):
    """On SQLite, the backup has all that was acknowledged before it, verifies, and plays on."""
    (folder / "restored").mkdir()
    host = Host(folder / "restored")
    host.run("restore", folder / "backup", check=True)
    given = {"data_dir": host.env["FOGPOST_DATA_DIR"], "address": host.env["FOGPOST_ADDRESS"]}
    context = AppContext.open(Settings(_env_file=None, mails_per_hour=100_000, **given))
    with context.writing() as tx:
        heartbeats.retire(tx, *heartbeats.ALL)  # as `serve` does when it starts
    outages.record_sweep(context)
    process_inbox.drain(context)
    before = [s for s in players.submissions if s.acknowledged_at and s.acknowledged_at < taken_at]
    open_phases = {}
    for game in checker.games(context, players.games):
        own = [one for one in before if one.game == game.row.name]
        yield from checker.orders_are_filed(game, own, partly=True)
        if game.row.status == "playing":
            open_phases[game.row.name] = game.clock_for(None).prompt
    later = datetime.now(UTC) + timedelta(days=1)
    context.now = lambda: later
    with context.writing() as tx:
        tx.set_pulse(outages.SWEEP, later)
        tx.drop_pulse(server_errors.RELAY)
        for row in tx.db.exec(select(Outbox).where(col(Outbox.due_at).is_not(None))):
            row.due_at = None  # as if sent, for no phase closes while its first mail is held up
    phases.catch_up(context)
    for game in checker.games(context, players.games):
        yield from checker.verifies(game)
        clock = game.clock_for(None)
        if not clock.closed_at and clock.prompt == open_phases.get(game.row.name):
            yield f"{game.row.name} does not play on"
    context.engine.dispose()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=("served", "embedded"))
    parser.add_argument("--games", type=int, default=64)
    parser.add_argument("--faults", type=int, default=500)
    parser.add_argument("--hits", type=int, default=20, help="of each kind, on work in flight")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--sabotage", choices=("lock", "outbox"), help="succeed only if a breach is found"
    )
    parser.add_argument("--logs", type=Path, help="a new folder, in which to keep them")
    given = vars(parser.parse_args())
    signal.signal(signal.SIGTERM, lambda *_: enough.set())  # ends the faults, and goes on to check
    parts = {"served": SERVED, "embedded": EMBEDDED}[given.pop("mode")]
    with tempfile.TemporaryDirectory() as folder:
        report = run(given.pop("logs") or Path(folder), parts, **given)
    print(report)
    sys.exit(bool(report.breaches) != bool(given["sabotage"]))


if __name__ == "__main__":
    main()

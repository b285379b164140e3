"""The load benchmarks: python -m tests.bench.load [NAME...]. See docs/measurements.md."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles

from sqlalchemy import text
from sqlmodel import col, func, select, update

from gm.mail.inbound import intake, process_inbox
from gm.service.accounts import api_keys
from gm.service.core.loaded_game import LoadedGame
from gm.service.play import orders
from gm.service.play.submission import Request
from gm.service.play.submit import submit
from gm.service.uptime import heartbeats, outages
from gm.store.tables import Clock, Journal, Outbox
from gm.web.app import create_app
from tests.bench import load_games as games
from tests.bench.load_meter import Meter
from tests.faults.players import Person, Players, Submission, post_of, signed_in
from tests.support.club import letter
from tests.support.cluster import EMBEDDED, SERVED, Cluster
from tests.support.servers import eventually
from tests.support.sink import Sink
from workers import app as tasks
from workers.resolving import Resolver

# Seven views of each are more maps and arrows than a worker keeps, so every map is drawn.
DIFFERENT_GAMES = 200
# From its home, to a space that is no supply centre.
STROLLS = {
    "Austria": ("A VIE", "BOH"),
    "England": ("A LVP", "YOR"),
    "France": ("A PAR", "GAS"),
    "Germany": ("A BER", "PRU"),
    "Italy": ("A ROM", "TUS"),
    "Russia": ("A MOS", "LVN"),
    "Turkey": ("A SMY", "SYR"),
}


@contextmanager
def judging(parts=SERVED, **settings):
    """Fogpost's and PostgreSQL's settings are the default ones, so commits reach the disk."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Sink() as relay,
        Cluster(
            Path(folder), parts, (), smtp_url=relay.url, sweep_seconds=2, **settings
        ) as cluster,
    ):
        outages.record_sweep(cluster.context)
        yield cluster, relay


def count(context, *where):
    with context.reading() as tx:
        return tx.db.exec(select(func.count()).where(*where)).one()


def stored(context):
    """Bytes for each phase."""
    with context.reading() as tx:
        sizes = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        return tx.db.exec(text(sizes)).scalar() / count(context, Clock.id > 0)


def fall_due(context, seconds, *where):
    with context.writing() as tx:
        due = tx.now + timedelta(seconds=seconds)
        waiting = update(Clock).where(col(Clock.closed_at).is_(None), *where)
        tx.db.exec(waiting.values(deadline=due, due_at=due, remind_at=None))
    return due


def until(look, pause=0.5, patience=3600):
    end = time.monotonic() + patience
    while not look():
        assert time.monotonic() < end, "the judge is stuck"
        time.sleep(pause)


def one(scale):
    """One game, from its deadline to the seventh mail with its map."""
    for mode, parts in (("served", SERVED), ("embedded", EMBEDDED)):
        with judging(parts) as (cluster, relay):
            ids, waits = games.with_orders(cluster.context, 5), []
            cluster.start_all()
            for done, game_id in enumerate(ids, 1):
                due = fall_due(cluster.context, random.uniform(0.2, 2.2), Clock.game_id == game_id)
                eventually(lambda done=done: len(relay.arrivals) == 7 * done, "seven results")
                waits.append(relay.arrivals[-1].at - due.timestamp())
            assert all(mail.has_map for mail in relay.arrivals)
        yield (
            f"{mode}: median {median(waits):.1f} s, worst of 5 {max(waits):.1f} s",
            max(waits) <= 5,
        )


def rush(scale):
    """1,000 fogged games due in the same second."""
    with judging() as (cluster, relay):
        context, different = cluster.context, min(round(1000 * scale), DIFFERENT_GAMES)
        times = round(1000 * scale / different)
        total = len(games.with_orders(context, different)) * times
        games.multiply(context, times)
        outages.record_sweep(context)
        cluster.start_all()
        with Meter(cluster) as meter:
            due = fall_due(context, 2)
            told = (col(Outbox.created_at) >= due,)
            closed = (Clock.deadline == due, col(Clock.closed_at).is_not(None))
            until(lambda: count(context, *closed) == total)
            resolved, spent = time.time() - due.timestamp(), meter.cpu()
            yield (
                f"{total} games resolved in {resolved:.1f} s ({1000 * spent / total:.0f} ms of CPU"
                f" each, with {len(relay.arrivals)} mails sent meanwhile)",
                resolved <= 60 * total / 1000,
            )
            early = len(relay.arrivals)
            until(lambda: count(context, *told, col(Outbox.due_at).is_not(None)) == 0, 1)
            mails, each, shares = len(relay.arrivals), meter.cpu() - spent, meter.shares()
        sent, maps = relay.arrivals[-1].at - due.timestamp(), sum(m.has_map for m in relay.arrivals)
        yield (
            f"{mails} mails out in {sent / 60:.1f} min, {maps} with a map"
            f" ({1000 * each / (mails - early):.0f} ms of CPU each; {shares})",
            sent <= 240 * total / 1000 and mails == maps >= 7 * total,
        )
        yield meter.memory()


def sweep(scale):
    """The sweep, with 10,000 and 100,000 waiting games. Each has 8 mails out and 1 in behind it."""
    with judging() as (cluster, _):
        context, medians = cluster.context, []
        games.create(context, "waiting")
        with context.writing() as tx:
            intake.accept(tx, letter("a@players.example", "judge@club.example", "").as_bytes())
        process_inbox.drain(context)
        with context.writing() as tx:
            tx.db.exec(text("DELETE FROM outbox WHERE game_id IS NULL"))
        for times in (max(round(10_000 * scale), 2), 10):
            tables = ("game", "clock", "inbox", "outbox")
            games.multiply(context, times, tables, post="''", seat_id="NULL::int")
            laps = []
            for _ in range(200):
                heartbeats.report(context, *heartbeats.ALL)
                began = time.perf_counter()
                found = tasks.sweep(context)
                laps.append(1000 * (time.perf_counter() - began))
                assert set(found) <= {"prune"}, found
            medians.append(median(laps))
            waiting = count(context, col(Clock.due_at).is_not(None))
            holds = medians[-1] <= min(20, 2 * medians[0])
            yield f"{waiting} games: median {medians[-1]:.1f} ms of 200 sweeps", holds


def post_orders(scale):
    """50 clients, two to a game, post orders as fast as they are answered."""
    with judging() as (cluster, _):
        context, clients, site = cluster.context, [], create_app(cluster.context)
        for number in range(25):
            game_id = games.create(context, f"busy{number}")
            with context.writing() as tx:
                loaded = LoadedGame(tx, game_id)
                for seat in (loaded.seats["France"], loaded.seats["Italy"]):
                    key, browser = (
                        api_keys.create(tx, seat, ""),
                        signed_in(site, loaded.player(seat)),
                    )
                    clients.append((loaded.row.name, seat.name, Person("", key, *browser, False)))
        cluster.start_all()
        ports = list(cluster.sites.values())

        def client(number, door, end):
            (game, power, person), waits = clients[number], []
            http = HTTPConnection("127.0.0.1", ports[number % len(ports)], timeout=120)
            unit, to = STROLLS[power]
            while (began := time.perf_counter()) < end:
                order = f"{unit} - {to}" if len(waits) % 2 else f"{unit} H"
                http.request(
                    "POST",
                    *post_of(person, Submission(game, power, "S1901M", [order], False, door)),
                )
                answer = http.getresponse()
                if answer.status == 303:  # the form's receipt is on the page that follows
                    answer.read()
                    cookie = answer.headers["Set-Cookie"].partition(";")[0]
                    http.request("GET", answer.headers["Location"], headers={"Cookie": cookie})
                    answer = http.getresponse()
                assert answer.status == 200 and order.encode() in answer.read()
                waits.append(time.perf_counter() - began)
            return waits

        def burst(door, seconds):
            with ThreadPoolExecutor(len(clients)) as pool:
                post = partial(client, door=door, end=time.perf_counter() + seconds)
                return [wait for own in pool.map(post, range(len(clients))) for wait in own]

        def all_sent():
            return count(context, col(Outbox.due_at).is_not(None)) == 0

        def filed():
            return count(context, col(Journal.entry).contains('"kind":"orders"'))

        for door, seconds in (("api", 30), ("form", 10)):
            burst(door, 3)  # to warm up
            until(all_sent)
            before = filed()
            with Meter(cluster) as meter:
                began, waits = time.perf_counter(), burst(door, seconds * scale)
                rate = len(waits) / (time.perf_counter() - began)
                until(all_sent)
                spent, shares = meter.cpu(), meter.shares()
            slowest, lost = quantiles(waits, n=100)[98], before + len(waits) - filed()
            yield (
                f"{door}: {rate:.0f} a second, 99% within {slowest:.2f} s, {lost} of {len(waits)}"
                f" lost ({1000 * spent / len(waits):.1f} ms of CPU each; {shares})",
                lost == 0 and rate >= 100 and slowest <= 1,
            )
            if door == "api":
                yield meter.memory()


def age(scale):
    """A moves phase in the 50th year against the 5th: 7 submissions, the ruling, and a look."""
    with judging() as (cluster, _):
        context, laps = cluster.context, {}
        game_id, resolver = games.create(context, "old"), Resolver(context, lambda: False)
        with context.writing() as tx:
            key = api_keys.create(tx, LoadedGame(tx, game_id).seats["France"], "")
        site, year = create_app(context).test_client(), 0
        while year < 52:
            outages.record_sweep(context)
            began = time.perf_counter()
            for power, (unit, to) in STROLLS.items():
                with context.writing() as tx:
                    game = LoadedGame(tx, game_id)
                    seat, phase = game.seats[power], game.clock_for(None).prompt
                    moves = {"S": [f"{unit} - {to}"], "F": [f"A {to} - {unit[2:]}"]}
                    submit(game, seat, Request(moves[phase[0]] if phase[-1] == "M" else []))
                    orders.set_ready(game, seat, True)
            assert resolver.resolve(game_id)
            assert site.get("/api/v1/view", headers={"Authorization": f"Bearer {key}"}).json
            year = int(phase[1:5]) - 1900
            if phase[-1] == "M":
                laps.setdefault(year, []).append(1000 * (time.perf_counter() - began))
            with context.writing() as tx:
                games.count_as_sent(tx)
        size = stored(context)
    young, old = (median([*laps[y - 1], *laps[y], *laps[y + 1]]) for y in (5, 50))
    told = f"{old:.0f} ms against {young:.0f} ms: {old / young:.2f} times"
    yield f"{told}; the database grew by {size / 1000:.0f} kB a phase", old <= 1.5 * young


def memory(scale):
    """Each process, while 50 games play by mail, form and API, most under a lasting cloud."""
    for parts in (SERVED, EMBEDDED):
        with judging(parts, mails_per_hour=100_000) as (cluster, relay):
            players = Players(cluster, relay, seed=0)
            cluster.start_all()
            players.sit_down(50, deadline=60)
            with players, Meter(cluster) as meter:
                time.sleep(180 * scale)
            doors = Counter(one.door for one in players.submissions)
            told = f"submissions {dict(doors)}, {len(relay.arrivals)} mails out"
            if cluster.served:
                told += f", {stored(cluster.context) / 1000:.0f} kB stored a phase"
            yield told, not players.failures
            yield meter.memory()


BENCHMARKS = {
    "one": one,
    "rush": rush,
    "sweep": sweep,
    "orders": post_orders,
    "age": age,
    "memory": memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--scale", type=float, default=1, help="0.1 is a tenth, for a quick look")
    parser.add_argument("--against", type=Path, help="a checkout of 03895cb, with its own .venv")
    given, missed = parser.parse_args(), False
    if unknown := set(given.names) - set(BENCHMARKS):
        parser.error(f"{min(unknown)} is not one of {', '.join(BENCHMARKS)}")
    for name in given.names or BENCHMARKS:
        print(f"{name}: {BENCHMARKS[name].__doc__} (load average {os.getloadavg()[0]:.1f})")
        began = time.monotonic()
        for figure, holds in BENCHMARKS[name](given.scale):
            print(f"  {'ok  ' if holds else 'MISS'} {figure}", flush=True)
            missed |= not holds
        print(f"  took {time.monotonic() - began:.0f} s")
        if given.against:
            print("At 03895cb:", flush=True)
            command = ["-m", "tests.bench.load", name, "--scale", str(given.scale)]
            subprocess.run([".venv/bin/python", *command], cwd=given.against, check=False)
    sys.exit(missed)


if __name__ == "__main__":
    main()

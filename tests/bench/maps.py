"""What a result mail with its map costs: python -m tests.bench.maps [NAME...] [--against FOLDER]"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from time import process_time
from typing import NamedTuple

import psutil

from tests.support.postgres import Postgres
from tests.support.sink import Sink

HERE = Path(__file__).parents[2]
SENDER = Path(__file__).with_name("maps_sender.py")
WARM_UP = 35


class Board(NamedTuple):
    title: str
    ruleset: str
    players: int | None = None
    options: dict = {}
    every_seat: bool = False  # or else one mail a phase or turn, so that no two share news
    is_old: bool = False  # commit 03895cb has it


BOARDS = {
    "fog": Board("Europe, fogged, every seat", "nuclear-diplomacy", every_seat=True, is_old=True),
    "fog1": Board("Europe, fogged", "nuclear-diplomacy", is_old=True),
    "europe": Board("Europe", "diplomacy", is_old=True),
    "modern": Board("`modern`, fogged", "nuclear-diplomacy", None, {"board": "modern"}),
    "upload": Board("An upload of 300 spaces", "diplomacy", None, {"board": "upload"}),
    "catan": Board("Catan, four players", "catan", 4, is_old=True),
    "catan6": Board("Catan, six players", "catan", 6, is_old=True),
    "gods6": Board("Gods of Catan, six players", "gods-of-catan", 6, is_old=True),
    "seafarers6": Board("Seafarers, six players", "seafarers", 6),
    "all6": Board("Gods, sea and knights", "gods-of-catan", 6, {"sea": "fog", "knights": "on"}),
}


def servers_time(sender):
    """The processor time so far of the relay, which is in this process, and of PostgreSQL."""
    others = [one for one in psutil.Process().children(recursive=True) if one.pid != sender.pid]
    return process_time() + sum(sum(one.cpu_times()[:4]) for one in others)


def measure(folder, python, postgres, board, mails):
    """Return a mail's ms in the sender and in all, the kB of its PNG and SVG, and the MB used."""
    with Sink() as relay:
        job = [relay.url, postgres.empty(), *board[1:5], WARM_UP, mails]
        with subprocess.Popen(
            [python, "-P", SENDER, json.dumps(job)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as sender:

            def go_on():
                print(file=sender.stdin, flush=True)
                return [float(word) for word in sender.stdout.readline().split()]

            assert sender.stdout.readline() == "ready\n"
            before = servers_time(sender)
            [own] = go_on()
            whole = own + servers_time(sender) - before
            png, svg, memory = go_on()
        assert sum(mail.has_map for mail in relay.arrivals) == WARM_UP + mails
    return 1000 * own / mails, 1000 * whole / mails, png / 1e3, svg / 1e3, memory / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BOARDS))
    parser.add_argument("--against", type=Path, help="a checkout of 03895cb, with its own .venv")
    parser.add_argument("--mails", type=int, default=70)
    given = parser.parse_args()
    print("| Board | Sender | In all | At `03895cb` | Share | PNG | SVG | Memory |")
    print("|---" * 8 + "|")
    with Postgres() as postgres:
        for board in [BOARDS[name] for name in given.names or BOARDS]:
            own, whole, png, svg, memory = measure(
                HERE, sys.executable, postgres, board, given.mails
            )
            compared = " |"
            if given.against and board.is_old:
                old = given.against.resolve()
                then = measure(old, old / ".venv/bin/python", postgres, board, given.mails)[1]
                compared = f"{then:.0f} ms | {whole / then:.2f}"
            times = f"{own:.0f} ms | {whole:.0f} ms | {compared}"
            sizes = f"{png:.0f} kB | {svg:.0f} kB | {memory:.0f} MB"
            print(f"| {board.title} | {times} | {sizes} |", flush=True)


if __name__ == "__main__":
    main()

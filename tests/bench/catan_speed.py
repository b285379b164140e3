"""`fogpost simulate` against random play in the PyPI package `catanatron`, in the same run.

    python tests/bench/catan_speed.py [--peer PYTHON] [--against FOLDER]

Both play four-player games as whole processes. It exits 1 if `catan` manages under a third of the
peer's actions per CPU second.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from statistics import median

from gm.games import registry
from gm.games.simulation import Simulation

PEER = "catanatron==3.2.1"
LEAST_SHARE = 1 / 3
PEER_PLAY = """
import json
from catanatron.game import Game
from catanatron.models.player import Color, RandomPlayer
for _ in range(100):
    game = Game([RandomPlayer(colour) for colour in Color])
    game.play()
    print(json.dumps({"actions": len(game.state.actions)}))
"""


def cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rate(command):
    """Actions per CPU second."""
    before = cpu()
    lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    return sum(json.loads(line)["actions"] for line in lines) / (cpu() - before)


def rules_alone():
    """Actions per CPU second with no bot and no reading: the same games, from their orders."""
    rules, actions, spent = registry.load("catan"), 0, 0
    for number in range(1, 31):
        played = [action for action, _ in Simulation(rules, f"1 {number}", 4).play()]
        began = time.process_time()
        again = Simulation(rules, f"1 {number}", 4)
        for action in played:
            again.apply(action)
        spent += time.process_time() - began
        actions += again.actions
    return actions / spent


def simulate(fogpost, ruleset, games, players=4):
    flags = f"--json --ruleset {ruleset} --games {games} --players {players}"
    return [fogpost, "simulate", *flags.split()]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", type=Path, help=f"a Python with {PEER}; else one is set up")
    parser.add_argument("--against", type=Path, help="another checkout, with its own .venv")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        peer = arguments.peer or Path(folder, "bin", "python")
        if not arguments.peer:
            venv.create(folder, with_pip=True)
            subprocess.run([peer, "-m", "pip", "install", "--quiet", PEER], check=True)
        fogpost = Path(sys.executable).with_name("fogpost")
        commands = {
            "catanatron": [peer, "-c", PEER_PLAY],
            "catan": simulate(fogpost, "catan", 200),
            "thermonuclear-catan": simulate(fogpost, "thermonuclear-catan", 60),
            "seafarers, six players": simulate(fogpost, "seafarers", 30, players=6),
        }
        if arguments.against:
            other = arguments.against / ".venv/bin/fogpost"
            commands["catan, the other checkout"] = simulate(other, "catan", 200)
        runs = [
            {name: rate(c) for name, c in commands.items()} | {"catan, rules alone": rules_alone()}
            for _ in range(arguments.runs)
        ]
    rates = {name: median(run[name] for run in runs) for name in runs[0]}
    for name, value in rates.items():
        print(f"{name:26}{value:8.0f} actions per CPU second{value / rates['catanatron']:6.2f}")
    return int(rates["catan"] < LEAST_SHARE * rates["catanatron"])


if __name__ == "__main__":
    sys.exit(main())

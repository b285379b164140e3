"""`fogpost simulate` against random play in the PyPI package `catanatron`, in the same run.

    python tests/bench/catan_speed.py [--peer PYTHON]

Both play four-player games as whole processes. It exits 1 if we manage under a third of the peer's
actions per CPU second.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from statistics import median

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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", type=Path, help=f"a Python with {PEER}; else one is set up")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        peer = arguments.peer or Path(folder, "bin", "python")
        if not arguments.peer:
            venv.create(folder, with_pip=True)
            subprocess.run([peer, "-m", "pip", "install", "--quiet", PEER], check=True)
        ours = [Path(sys.executable).with_name("fogpost"), "simulate", "--json", "--players", "4"]
        commands = {
            "catanatron": [peer, "-c", PEER_PLAY],
            "catan": [*ours, "--ruleset", "catan", "--games", "300"],
            "thermonuclear-catan": [*ours, "--ruleset", "thermonuclear-catan", "--games", "100"],
        }
        runs = [{name: rate(c) for name, c in commands.items()} for _ in range(arguments.runs)]
    rates = {name: median(run[name] for run in runs) for name in commands}
    for name, value in rates.items():
        print(f"{name:20}{value:8.0f} actions per CPU second{value / rates['catanatron']:6.2f}")
    return int(min(rates.values()) < LEAST_SHARE * rates["catanatron"])


if __name__ == "__main__":
    sys.exit(main())

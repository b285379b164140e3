"""`fogpost judge` against the PyPI package `diplomacy`: whole process, same games, same run.

    python tests/bench/judge.py real-games.jsonl [--peer PYTHON] [--against FOLDER]

It exits 1 if we take over a fifth of the peer's CPU time or 100 MB, or if the answers differ.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from statistics import median

PEER = "diplomacy==1.1.2"
LARGEST_SHARE = 1 / 5
MOST_MEGABYTES = 100


def install_peer(folder):
    venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
    return python


def measure(command, scratch):
    """CPU seconds, peak megabytes, and the final units of each case."""
    # Both sides keep their bytecode, as an installed package does.
    env = os.environ | {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        env.pop(name, None)
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command[0]} exited with status {process.returncode}")
        output.seek(0)
        units = {answer["id"]: answer["position"]["units"] for answer in map(json.loads, output)}
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return usage.ru_utime + usage.ru_stime, megabytes, units


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path, help="a case file of standard games")
    parser.add_argument("--peer", type=Path, help=f"a Python with {PEER}; else one is set up")
    parser.add_argument("--against", type=Path, help="another checkout, with its own .venv")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, games = Path(folder), arguments.games
        peer = arguments.peer or install_peer(scratch / "peer")
        first = scratch / "first.jsonl"
        first.write_text(games.read_text().splitlines()[0])
        judge = ["judge", "--json", "--truth-only"]
        fogpost = Path(sys.executable).with_name("fogpost")
        commands = {
            "diplomacy": [peer, Path(__file__).with_name("judge_peer.py"), games],
            "fogpost": [fogpost, *judge, games],
            "the first case alone": [fogpost, *judge, first],
        }
        if arguments.against:
            commands["the other checkout"] = [
                arguments.against / ".venv/bin/fogpost",
                *judge,
                games,
            ]
        units = {name: measure(c, scratch)[2] for name, c in commands.items()}  # also warms up
        runs = [
            {name: measure(c, scratch) for name, c in commands.items()}
            for _ in range(arguments.runs)
        ]
    seconds = {name: median(run[name][0] for run in runs) for name in commands}
    megabytes = {name: max(run[name][1] for run in runs) for name in commands}
    shares = {name: seconds[name] / seconds["diplomacy"] for name in commands}
    for name in commands:
        print(f"{name:22}{seconds[name]:7.3f} s of CPU{megabytes[name]:5.0f} MB{shares[name]:7.3f}")
    ours, theirs = units["fogpost"], units["diplomacy"]
    differing = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    print(f"{len(ours)} cases, {len(differing)} differ", *differing)
    too_costly = shares["fogpost"] > LARGEST_SHARE or megabytes["fogpost"] >= MOST_MEGABYTES
    return int(too_costly or bool(differing))


if __name__ == "__main__":
    sys.exit(main())

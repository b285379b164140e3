"""`fogpost judge` against the PyPI package `diplomacy`: whole process, same games, same run.

    python tests/bench/judge.py real-games.jsonl [--peer PYTHON]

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
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        peer = arguments.peer or install_peer(scratch / "peer")
        fogpost = Path(sys.executable).with_name("fogpost")
        commands = (
            [fogpost, "judge", "--json", "--truth-only", arguments.games],
            [peer, Path(__file__).with_name("judge_peer.py"), arguments.games],
        )
        ours, theirs = (measure(command, scratch)[2] for command in commands)  # also warms up
        runs = [[measure(c, scratch)[:2] for c in commands] for _ in range(arguments.runs)]
    seconds = [median(run[side][0] for run in runs) for side in (0, 1)]
    megabytes = [max(run[side][1] for run in runs) for side in (0, 1)]
    for side, name in enumerate(("fogpost", "diplomacy")):
        print(f"{name:10}{seconds[side]:7.3f} s of CPU{megabytes[side]:6.0f} MB")
    share = seconds[0] / seconds[1]
    differing = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    print(f"share {share:.3f}; {len(ours)} cases, {len(differing)} differ", *differing)
    return int(share > LARGEST_SHARE or megabytes[0] >= MOST_MEGABYTES or bool(differing))


if __name__ == "__main__":
    sys.exit(main())

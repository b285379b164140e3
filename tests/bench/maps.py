"""What a map costs: python -m tests.bench.maps [FOLDER]. With a folder, it saves the maps there."""

import sys
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

from gm.render import maps
from tests.render import test_catan_map, test_map_boards

RUNS = 15
BOARDS = test_map_boards.BOARDS | {
    f"{name} {players}": partial(test_catan_map.seen, name, players)
    for name, players in test_catan_map.BOARDS
}


def milliseconds(job, *arguments):
    start = process_time()
    job(*arguments)
    return (process_time() - start) * 1000


def fresh_png(*board):
    maps._png.cache_clear()
    return maps.png(*board)


def main(folder=None):
    print(f"CPU time in ms, median of {RUNS} runs; sizes in kB")
    print(
        f"{'board':22}{'first PNG':>10}{'PNG':>7}{'again':>7}{'SVG':>7}{'PNG kB':>8}{'SVG kB':>8}"
    )
    for name, make in BOARDS.items():
        board = make()
        maps._under.cache_clear()
        maps._over.cache_clear()
        first = milliseconds(fresh_png, *board)
        png, again, svg = (
            median(milliseconds(job, *board) for _ in range(RUNS))
            for job in (fresh_png, maps.png, maps.svg)
        )
        files = {"png": maps.png(*board), "svg": maps.svg(*board).encode()}
        sizes = "".join(f"{len(content) / 1000:8.0f}" for content in files.values())
        print(f"{name:22}{first:10.0f}{png:7.0f}{again:7.0f}{svg:7.0f}{sizes}")
        for suffix, content in files.items() if folder else ():
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, f"{name}.{suffix}").write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Plays a case file with the PyPI package `diplomacy`, and prints each final position.

Run by judge.py, with the Python of a virtual environment that has that package.
"""

import json
import sys

from diplomacy import Game


def play(case):
    position = case["position"]
    game = Game()
    game.clear_units()
    game.clear_centers()
    game.set_current_phase(position["phase"])
    for power, units in position["units"].items():
        game.set_units(power.upper(), units)
    for power, centers in position["centers"].items():
        game.set_centers(power.upper(), centers)
    for turn in case["turns"]:
        while not game.is_game_done and when(game.get_current_phase()) < when(turn["phase"]):
            game.process()
        if game.get_current_phase() == turn["phase"]:
            for power, lines in turn["orders"].items():
                game.set_orders(power.upper(), [respelt(line) for line in lines])
            game.process()
    return {power.title(): sorted(units) for power, units in game.get_units().items() if units}


def when(phase):
    return int(phase[1:-1]), "SFW".index(phase[0]), phase[-1]


def respelt(line):
    verb, _, unit = line.partition(" ")
    if verb in ("Build", "Disband"):
        return f"{unit} {verb[0]}"
    return line.replace("via convoy", "VIA").upper()


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        for case in map(json.loads, filter(str.strip, file)):
            print(json.dumps({"id": case["id"], "position": {"units": play(case)}}))

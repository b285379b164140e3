"""The sender that `tests.bench.maps` times. It runs in this checkout or in an older one."""

import json
import sys
from itertools import count, islice, product
from statistics import mean
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from time import process_time

import msgspec
import psutil

from gm.games import registry
from gm.games.api import GM, facts_for
from gm.games.simulation import Simulation
from gm.render import maps
from gm.store.tables import Outbox
from tests.support.club import Club

try:
    from gm.mail.outbound.sending import send_all
except ImportError:
    from gm.mail.sending import send_all

TURNS_A_GAME = 10


def upload():
    """A board of 300 spaces and 831 borders, on which 15 powers have 150 units."""
    from gm.games.diplomacy.boards import catalogue

    codes = ["Q" + "".join(letters) for letters in product(ascii_uppercase, repeat=2)]
    grid = dict(zip(product(range(15), range(20)), codes, strict=False))
    steps = ((0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1))
    lines = [f"Land of {code} = {code}" for code in grid.values()]
    for (row, column), code in grid.items():
        near = (grid.get((row + down, column + across), "") for down, across in steps)
        lines.append(f"LAND {code} ABUTS {' '.join(near)}")
    for row in range(15):
        homes = [grid[row, column] for column in range(0, 20, 2)]
        lines += [f"REALM-{codes[row]} {' '.join(homes)}", *(f"A {home}" for home in homes)]
    return catalogue.read_upload("\n".join(lines).encode(), "Grid").key


def is_shown(rules, state):
    """Moves under a cloud, in a game that has clouds; in Catan, every third turn from the 30th."""
    if table := getattr(state, "table", None):
        return table.turn >= 30 and table.turn % 3 == 0
    return bool(getattr(rules.view(state, GM), "fallout", True))


def results(ruleset, players, options, every_seat):
    """Yield what `every_seat`, or else one, is shown after each phase or turn of bots' games."""
    if options.get("board") == "upload":
        options = {"board": upload()}
    for seed in count():
        game = Simulation(registry.load(ruleset), str(seed), players, options)
        for state, events in islice(turns_of(game), TURNS_A_GAME):
            seats = game.rules.in_play(game.rules.view(state, GM))
            for seat in seats if every_seat else [seats[game.turns % len(seats)]]:
                yield seat, game.rules.view(state, seat), facts_for(events, seat)


def turns_of(game):
    events, last = [], None
    for action, step in game.play():
        events += step.events
        turn = step.state.table.turn if game.rules.acts_at_once else action.prompt
        ended = turn != last if game.rules.acts_at_once else not action.seat and turn[-1] == "M"
        if ended and is_shown(game.rules, step.state):
            yield step.state, events
        if ended:
            events, last = [], turn


def queue(context, ruleset, numbered):
    with context.writing() as tx:
        for number, (seat, view, facts) in numbered:
            post = {"kind": "results", "heading": "Results", "shows": "report", "game": "bench"}
            post |= {"ruleset": ruleset, "seat": seat, "token": "t" * 20, "link": "/games/bench"}
            post |= {"view": msgspec.json.encode(view).decode()}
            post |= {"facts": msgspec.json.encode(facts).decode()}
            row = Outbox(
                address=f"player{number}@players.example",
                message_id=f"<{number}@club.example>",
                post=json.dumps(post),
                created_at=tx.now,
                due_at=tx.now,
            )
            tx.db.add(row)


def main(smtp_url, database_url, ruleset, players, options, every_seat, warm_up, mails):
    shown = results(ruleset, players, options, every_seat)
    views = list(enumerate(islice(shown, warm_up + mails)))
    with TemporaryDirectory() as folder:
        club = Club(folder, smtp_url=smtp_url, database_url=database_url)
        context = getattr(club, "context", None) or club.judge
        queue(context, ruleset, views[:warm_up])
        send_all(context)
        queue(context, ruleset, views[warm_up:])
        print("ready", flush=True)
        input()
        began = process_time()
        send_all(context)
        print(process_time() - began, flush=True)
        input()
    last = [(view, facts) for _, (_, view, facts) in views[-5:]]
    png = mean(len(maps.png(ruleset, *one)) for one in last)
    svg = mean(len(maps.svg(ruleset, *one).encode()) for one in last)
    print(png, svg, psutil.Process().memory_info().rss, flush=True)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))

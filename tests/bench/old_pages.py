"""What the pages of a young and an old judge cost: python -m tests.bench.old_pages.

With `--against FOLDER`, another checkout with the same modules is then measured in the same way.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from statistics import median
from time import process_time

from gm.games import registry
from gm.games.api import GM
from gm.service.core.loaded_game import LoadedGame
from gm.service.queues import inbox
from gm.service.running import steps
from gm.store.tables import Inbox
from gm.web.app import create_app
from tests.support import ageing
from tests.support.club import Club, address
from tests.support.reads import measuring_reads
from tests.web.visitors import FRANCE, Visitor

RUNS = 9
PATIENCE = 2  # seconds of processor time, after which a row is not run again


def measure(title, club, job):
    """`job` returns the bytes that it would send."""
    began = process_time()
    with measuring_reads(club) as reads:
        sent = job()
        times = [process_time() - began]
    while len(times) < RUNS and sum(times) < PATIENCE:
        began = process_time()
        job()
        times.append(process_time() - began)
    figures = f"{reads.queries} | {median(times) * 1000:.0f} | {reads.size / 1000:.0f}"
    print(f"| {title} | {figures} | {len(sent) / 1000:.0f} |", flush=True)


def page(title, visitor, path, **more):
    def get():
        answer = visitor.client.get(path, **more)
        assert answer.status_code == 200, path
        return answer.data

    measure(title, visitor.club, get)


def visitor_of(club, who):
    return Visitor(create_app(club.context), club, who)


def home(club):
    club.create(settings={"listed": "yes"})
    gm, france = visitor_of(club, GM), visitor_of(club, "France")
    ageing.copy_game(club, 49, keep=(GM, "France"))
    page("A GM's home page, 50 games", gm, "/")
    ageing.copy_game(club, 450, keep=(GM, "France"))
    page("500 games", gm, "/")
    page("A player's, who owes orders in all 500", france, "/")
    ageing.leave_mail_unsent(club)
    page("The GM's, with 4,000 mails unsent", gm, "/")
    ageing.change(club, "outbox", {"failure": "No answer"}, sent_at=None)
    page("The same, once all have failed", gm, "/")
    ageing.change(club, "seat", {"offered": True}, name="Italy")
    page("Open games, with 500 on offer", gm, "/games")


def start(club, ruleset, options, size=None):
    """Returns a visitor in the first seat, and the address of that seat's board."""
    rules = registry.load(ruleset)
    seats = rules.for_options(registry.settle(rules, options)).seats[:size]
    club.create(ruleset=ruleset, options=options, players={seat: address(seat) for seat in seats})
    return visitor_of(club, seats[0]), f"/games/lantern/{seats[0].lower()}"


def short_of(points):
    """Play as a bot does, but only below a score, so that nobody wins."""

    def orders(game, seat):
        view = game.view(seat)
        [score] = [one for one in game.rules.standings(view).scores if one.seat == seat]
        lines = game.rules.bot(view, game.dice.derive(seat)) if score.points < points else ()
        return [line for line in lines if "Nuke" not in line and "disarmament" not in line]

    return orders


def in_fog(first, orders):
    """Keep six spaces dark for two years in four. Real nukes would end the game too soon."""

    def with_clouds(game, seat):
        state = game.state
        year = int(state.phase[1:-1])
        if state.phase[0] == "S" and (year - first) % 4 == 1 and not state.fallout:
            edits = [f"fallout {space} S{year + 2}M" for space in sorted(state.board.centers)[:6]]
            steps.apply(
                game, game.rules.override(state, edits, game.dice), kind="edit", edits=edits
            )
        return orders(game, seat)

    return with_clouds


def history(club, title, visitor, board, ages, orders):
    for age, is_reached in ages.items():
        ageing.play_on(club, is_reached, orders=orders)
        with club.context.reading() as tx:
            game = LoadedGame.named(tx, "lantern")
            assert game.row.status == "playing", game.rules.ending(game.view(GM))
            clocks = [clock for clock in game.clocks() if clock.closed_at]
            past = [clock for clock in clocks if clock.prompt[0] in "SFT"][-8].prompt
        page(f"History, {title}, {age}", visitor, f"{board}/history")
        page("One past phase or turn", visitor, f"{board}/history/{past}")


def diplomacy(club, board="standard", first=1901):
    options = {} if board == "standard" else {"board": board}
    ages = {f"{years} years": ageing.year(first + years) for years in (4, 40)}
    visitor, url = start(club, "nuclear-diplomacy", options)
    history(club, f"nuclear, {board} board", visitor, url, ages, in_fog(first, short_of(7)))


def modern(club):
    diplomacy(club, "modern", 1994)


def catan(club, title="Catan for 4", size=4, ruleset="catan"):
    ages = {f"turn {turn}": ageing.turn(turn) for turn in (30, 300)}
    history(club, title, *start(club, ruleset, {}, size), ages, short_of(5))


def large_catan(club):
    catan(club, "Seafarers for 6", 6, "seafarers")


def press(club):
    club.create()
    france = visitor_of(club, "France")
    for title, count in (("A conversation of 50 messages", 50), ("5,000 messages", 4950)):
        ageing.add_press(club, count)
        page(title, france, f"{FRANCE}/press/italy")
    page("The list of conversations", france, f"{FRANCE}/press")


def mail(club):
    club.create()
    club.say("France", "A PAR - BUR")
    gm = visitor_of(club, GM)
    ageing.add_past(club, "outbox", 5000)
    ageing.add_past(club, "inbox", 20_000)
    page("The mail log, with 25,000 mails", gm, "/games/lantern/gm/console/mail")
    with club.context.reading() as tx:
        account = tx.db.get_one(Inbox, 1).account

    def count_a_hundred_times():
        with club.context.reading() as tx:
            for _ in range(100):
                inbox.count(tx, account, club.time - timedelta(hours=1), inbox.ACTED)
        return b""

    measure("100 hourly counts of a seat with 20,000 mails", club, count_a_hundred_times)


PARTS = {job.__name__: job for job in (home, diplomacy, modern, catan, large_catan, press, mail)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    asked = parser.parse_args()
    print("| Page | Queries | Processor ms | kB read | kB sent |\n|---|---|---|---|---|")
    for name in asked.only:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Club(Path(folder)))
    if asked.against:
        print(f"\n{asked.against}:", flush=True)
        # That checkout comes first in the path, and this one supplies the modules that it lacks.
        path = os.pathsep.join(map(str, (asked.against.resolve(), Path(__file__).parents[2])))
        command = [sys.executable, "-P", __file__, "--only", *asked.only]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True)


if __name__ == "__main__":
    main()

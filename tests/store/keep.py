"""Stores this release's fixtures: `python -m tests.store.keep 0004`, after the last migration."""

import lzma
import sqlite3
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gm.games import registry
from gm.games.dice import Dice
from gm.service import exports, orders, phases
from gm.service.overrides import kinds
from gm.service.sitting import Sitting
from tests.support.club import Club, address

RELEASED = Path(__file__).with_name("released")
ANSWERS = 9


def answer(club, name):
    """The game's one person sends what a bot would, and then the deadline's work is done."""
    with club.judge.writing() as desk:
        sitting = Sitting.named(desk, name)
        (seat,) = sitting.players()
        before = sitting.clock_for(seat)
        orders.submit(sitting, seat, sitting.rules.bot(sitting.view(seat.name), Dice(name)))
        if not sitting.rules.acts_at_once and before.closed_at is None:
            phases.force(sitting, before)
    club.work()


def keep(revision):
    with TemporaryDirectory() as folder:
        club = Club(Path(folder))
        for name in registry.names():
            rules = registry.load(name)
            first, *others = rules.seats[:4] if rules.acts_at_once else rules.seats
            players = {first: address(name)} | dict.fromkeys(others, "bot")
            club.create(name, ruleset=name, players=players)
            for _ in range(ANSWERS):
                answer(club, name)
            club.override(kinds.Rollback(fresh_dice=True), name=name)
            answer(club, name)
            with club.judge.writing() as desk:
                text = exports.export(Sitting.named(desk, name))
            (RELEASED / f"{revision}-{name}.json.xz").write_bytes(lzma.compress(text.encode()))
        club.judge.engine.dispose()
        dump = "\n".join(sqlite3.connect(Path(folder, "fogpost.db")).iterdump())
        (RELEASED / f"{revision}.sql.xz").write_bytes(lzma.compress(dump.encode()))


if __name__ == "__main__":
    keep(sys.argv[1])

"""The everyday work of a judge, cut into pieces whose cost can be counted or timed."""

import re

from gm.mail.inbound import intake, process_inbox
from gm.service.accounts import api_keys
from gm.service.core.loaded_game import LoadedGame
from gm.service.play import phases
from gm.service.play.submission import Request
from gm.service.play.submit import submit
from gm.service.uptime import outages
from tests.faults.players import signed_in
from tests.support import ageing, island
from tests.support.club import POWERS, address
from tests.web.visitors import ARMED

GZIP = {"Accept-Encoding": "gzip"}
MOVES = ("A PAR - GAS", "A BRE H", "F ENG - IRI")
# The ruleset, who orders, and what.
GAMES = {
    "diplomacy": ("diplomacy", "France", MOVES),
    "fogged": ("nuclear-diplomacy", "France", MOVES),
    "catan": ("catan", "Red", ("road 12-13", "stay")),
    "catan, ending the turn": ("catan", "Red", ("road 12-13", "end")),
}


class Workload:
    """A game that is under way, and one of its players. Catan needs `island.calm`.

    Each piece of work is a method, which gets all else ready and returns the function to measure.
    At an `age` of 1 a game is 4 years or 30 turns old.
    """

    def __init__(self, club, site, kind, name="lantern", age=1):
        self.club, self.name, self.client = club, name, site.test_client()
        ruleset, self.seat, self.lines = GAMES[kind]
        club.work()
        if ruleset == "catan":
            players = {seat: address(seat) for seat in island.SEATS}
            club.create(name, ruleset=ruleset, players=players, position=island.POSITION)
            ageing.play_on(club, ageing.turn(30 * age), name)
        else:
            self._play_years(ruleset, 4 * age)
        self._close_prompt()  # so that the player has a mail to answer
        club.wait(minutes=1)
        self.path = f"/games/{name}/{self.seat.lower()}"
        with club.context.writing() as tx:
            game = LoadedGame.named(tx, name)
            self.key = api_keys.create(tx, game.seats[self.seat], "")
            cookie, _ = signed_in(site, game.player(game.seats[self.seat]))
        self.client.set_cookie("fogpost", cookie)

    def _play_years(self, ruleset, years):
        """Play to a spring's moves. In the nuclear game, a cloud has then lain for a year."""
        start = ARMED if ruleset != "diplomacy" else {k: ARMED[k] for k in ("phase", "units")}
        self.club.create(self.name, ruleset=ruleset, position=start)
        last = int(start["phase"][1:5]) + years - 1

        def strike(game, seat):
            is_time = game.clock_for(None).prompt == f"S{last}M" and seat == "Russia"
            return ["Nuke MOS fires at SIL"] if is_time and ruleset != "diplomacy" else []

        def is_last_fall(game):
            return game.clock_for(None).prompt == f"F{last}M"

        ageing.play_on(self.club, is_last_fall, self.name, strike)
        while not self.look(lambda game: game.clock_for(None).prompt).startswith("W"):
            self._close_prompt()

    def _close_prompt(self):
        with self.club.context.writing() as tx:
            game = LoadedGame.named(tx, self.name)
            phases.force(game, game.clock_for(None))
        self.club.work()

    def look(self, at):
        return island.look(self.club, at, self.name)

    def steps(self):
        return self.look(lambda game: game.row.head)

    def page(self):
        return lambda: _ok(self.client.get(self.path, headers=GZIP))

    def form(self):
        """The post, with the page that answers it."""
        hidden = r'<input type="hidden" name="(\w+)" value="([^"]*)"'
        fields = dict(re.findall(hidden, self.client.get(self.path).text))
        fields |= {"orders": "\n".join(self.lines), "do": "send"}
        return lambda: _ok(
            self.client.post(self.path, data=fields, headers=GZIP, follow_redirects=True)
        )

    def api(self):
        bearer = {"Authorization": f"Bearer {self.key}"}
        view = self.client.get("/api/v1/view", headers=bearer).json
        body = {"phase": view["phase"]["id"], "replay": 0, "stamp": view["stamp"]}
        body["orders"] = self.lines
        return lambda: _ok(self.client.post("/api/v1/orders", json=body, headers=bearer))

    def mail_stored(self):
        """Taking a reply that quotes our last mail, up to its acknowledgement."""
        reply = self.club.last(self.seat).reply("\n".join(self.lines))
        raw, recipient = reply.as_bytes(), str(reply["To"])

        def store():
            with self.club.context.writing() as tx:
                assert intake.accept(tx, raw, recipient)

        return store

    def mail_read(self):
        """A worker's finding that reply, and applying it."""
        self.mail_stored()()
        return lambda: process_inbox.process_available(self.club.context, lambda: False)

    def phase(self):
        """Closing a phase at its deadline, and queueing the results. All seven have ordered."""
        with self.club.context.writing() as tx:
            game = LoadedGame.named(tx, self.name)
            submit(game, game.seats[POWERS[0]], Request(ready=False))
            for power in POWERS:
                holds = [f"{unit} H" for unit in ARMED["units"][power]]
                submit(game, game.seats[power], Request(holds))
            clock = game.clock_for(None)
        self.club.time = clock.deadline
        with self.club.context.writing() as tx:
            tx.set_pulse(outages.SWEEP, self.club.time)
        return lambda: phases.advance(self.club.context, clock.game_id)


def _ok(answer):
    assert answer.status_code == 200, answer.status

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
from tests.support import island
from tests.support.club import POWERS, address

GZIP = {"Accept-Encoding": "gzip"}
MOVES = ("A PAR - BUR", "A MAR S A PAR - BUR", "F BRE - MAO")


class Workload:
    """A new game, and one of its players.

    Each piece of work is a method, which gets all else ready and returns the function to measure.
    """

    def __init__(self, club, site, ruleset, name="lantern", lines=None, **plan):
        self.club, self.name, self.client = club, name, site.test_client()
        if ruleset == "catan":
            players = {seat: address(seat) for seat in island.SEATS}
            plan = {"players": players, "position": island.POSITION} | plan
            self.seat, self.lines = "Red", lines or ("road 12-13",)
        else:
            self.seat, self.lines = "France", lines or MOVES
        club.work()
        club.create(name, ruleset=ruleset, **plan)
        self.path = f"/games/{name}/{self.seat.lower()}"
        with club.context.writing() as tx:
            game = LoadedGame.named(tx, name)
            self.key = api_keys.create(tx, game.seats[self.seat], "")
            cookie, self.csrf_token = signed_in(site, game.player(game.seats[self.seat]))
        self.client.set_cookie("fogpost", cookie)

    def look(self, at):
        return island.look(self.club, at, self.name)

    def steps(self):
        return self.look(lambda game: game.row.head)

    def age(self, prompts):
        """Let so many phases or turns pass, in which nobody orders."""
        with self.club.context.writing() as tx:
            game = LoadedGame.named(tx, self.name)
            for _ in range(prompts):
                phases.force(game, game.clock_for(None))
        self.club.work()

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
                intake.accept(tx, raw, recipient)

        return store

    def mail_read(self):
        """A worker's finding that reply, and applying it."""
        self.mail_stored()()
        return lambda: process_inbox.process_available(self.club.context, lambda: False)

    def phase(self):
        """Closing a phase at its deadline, with all results queued. All seven have ordered."""
        with self.club.context.writing() as tx:
            game = LoadedGame.named(tx, self.name)
            for power in POWERS:
                lines = game.rules.bot(game.view(power), game.dice.derive(power))
                submit(game, game.seats[power], Request(lines))
            game_id, clock = game.row.id, game.clock_for(None)
            clock.said, clock.remind_at, clock.ready_at = {POWERS[0]: "wait"}, None, None
            clock.due_at = clock.deadline
        self.club.work()
        self.club.time = clock.deadline
        with self.club.context.writing() as tx:
            tx.set_pulse(outages.SWEEP, self.club.time)
        return lambda: phases.advance(self.club.context, game_id)


def _ok(answer):
    assert answer.status_code == 200, answer.status

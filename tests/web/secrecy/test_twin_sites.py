"""The fog's twin test (N36) over pages, SVG, PNG and the API."""

import re
from functools import cache
from itertools import count, islice

import pytest

from gm.games.api import GM, PUBLIC
from gm.service.core import plans
from gm.service.core.game_settings import GameSettings
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_phases, sandbox, timeline
from gm.service.lobby import lobby
from gm.service.play import orders
from gm.service.play.submission import Request
from gm.service.play.submit import submit
from tests.games.diplomacy.twins import RULESET, make_twins
from tests.support.club import POWERS, Club, address
from tests.web.visitors import Visitor, site_of


@cache
def pairs():
    """Twins that last and hide different units: two for players, and one for a spectator."""
    made = (make_twins(number, phases=3) for number in count())
    apart = (
        t for t in made if len(t.turns) == 3 and len({str(p["units"]) for p in t.positions}) > 1
    )
    seated = list(islice((twins for twins in apart if twins.viewer != PUBLIC), 2))
    return [*seated, next(twins for twins in apart if twins.viewer == PUBLIC)]


class Game:
    """One of the twins. Others play behind the viewer's back, through the service."""

    def __init__(self, folder, twins, side):
        self.club, self.twins, self.side = Club(folder), twins, side
        players = {power: address(power) for power in POWERS}
        plan = {"options": twins.options, "position": twins.positions[side]}
        plan["terms"] = GameSettings(delay=0)
        with self.club.context.writing() as tx:
            game = lobby.create(
                tx,
                plans.Plan(name="twin", ruleset=RULESET, gm=address(GM), players=players, **plan),
            )
            game.row.seed, game.row.invite_code = twins.seed, "code"
            lobby.start(LoadedGame(tx, game.row.id))
        self.club.work()  # a phase waits until its mail has gone
        self.seated = twins.viewer != PUBLIC
        self.home = f"/games/twin/{twins.viewer.lower()}"
        app = site_of(self.club)
        self.visitor = Visitor(app, self.club, twins.viewer if self.seated else None)
        self.visitor.get("/join/twin/code")
        token = self.visitor.token(self.home) if self.seated else ""
        self.bearer = {"Authorization": f"Bearer {token}"}
        self.form = dict(self.visitor.get("/sign-in").hidden)

    def ask(self, path, **sent):
        method = "POST" if sent else "GET"
        answer = self.visitor.client.open(path, method=method, headers=self.bearer, **sent)
        assert answer.status_code == 200, (path, answer.text)
        # A form's token belongs to the browser, and to the second that it was made in.
        body = re.sub(rb'(name="csrf_token" value=)"[^"]*"', rb"\1", answer.data)
        return path, answer.mimetype, [h for h in answer.headers if h[0] != "Content-Length"], body

    def glance(self, phase=None):
        past = [f"/history/{phase}"] * bool(phase)
        then = [f"/map.svg?phase={phase}", f"/sandbox?phase={phase}"] * bool(phase)
        for page in ("", "/table", "/history", "/sandbox", "/map.svg", *past, *then):
            yield self.ask(self.home + page)
        if self.seated:
            yield self.ask("/")
            yield self.ask(f"{self.home}/check", data=self.form | {"menu": ""})
            for path in ("/view", "/table", "/legal-orders", "/history", "/map.svg", *past):
                yield self.ask(f"/api/v1{path}")
            yield self.ask("/api/v1/sandbox", json={"orders": []})

    def experience(self):
        yield from self.glance()
        for phase, both in self.twins.turns:
            for power, lines in both[self.side].items():
                if power == self.twins.viewer:
                    typed = self.form | {"orders": "\n".join(lines)}
                    yield self.ask(f"{self.home}/check", data=typed)
                    yield self.ask("/api/v1/check", json={"orders": lines})
                    sent = {"phase": phase, "replay": 0, "orders": lines, "ready": False}
                    yield self.ask("/api/v1/orders", json=sent)
                    continue
                with self.club.context.writing() as tx:
                    game = LoadedGame.named(tx, "twin")
                    submit(game, game.seats[power], Request(lines))
                    # Whether a rival is ready is public where there is no fog.
                    orders.set_ready(game, game.seats[power], False)
            yield self.ask(self.home)
            self.club.work()  # or news, such as a call to vote, goes late and moves the deadline
            self.club.wait(hours=48)
            yield from self.glance(phase)
        yield self.ask(f"{self.home}/map.png")
        yield self.ask(f"{self.home}/sandbox/check", data=self.form | {"menu": ""})


def differences(folder, number):
    games = [Game(folder / f"{number}-{side}", pairs()[number], side) for side in (0, 1)]
    try:
        for first, second in zip(*(game.experience() for game in games), strict=True):
            if first != second:
                yield first[:2]
    finally:
        for game in games:
            game.club.context.engine.dispose()


@pytest.mark.parametrize("number", range(3))
def test_the_site_gives_twins_the_same_bytes(tmp_path, number):
    assert list(differences(tmp_path, number)) == []


def test_a_map_and_report_of_the_true_board_are_found_in_every_medium(tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, "latest", lambda game, viewer: past_phases.latest(game, GM))
    found = {kind for _, kind in differences(tmp_path, 0)}
    assert found == {"text/html", "image/svg+xml", "image/png", "application/json"}


def test_a_sandbox_of_the_true_board_is_found(tmp_path, monkeypatch):
    begin = sandbox.begin
    monkeypatch.setattr(sandbox, "begin", lambda game, _, clocks: begin(game, GM, clocks))
    assert any(path.endswith("/sandbox") for path, _ in differences(tmp_path, 0))

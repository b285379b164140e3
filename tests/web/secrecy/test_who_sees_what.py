"""Every route, walked by everyone who must not see or touch France's seat."""

import re

import pytest
from flask import Blueprint
from sqlalchemy import text

from gm.service.accounts import accounts
from gm.service.core.loaded_game import LoadedGame
from tests.support.club import Club, address
from tests.web.visitors import ARMED, FRANCE, Visitor, first_mail, play, site_of

OPEN = "anyone"
OWN = "whoever is signed in, about themselves"
VIEWER = "the seat's player; anyone, as a spectator"
SEAT = "the seat's player"
HOST = "the game's GM"
CONSOLE = "the game's GM, as the GM"
CREATOR = "those whom the host lets create games"
TOKEN = "a token, about its own seat"
PLAYERS_TOKEN = "a player's token, about its own seat"
CONSOLE_TOKEN = "a GM's token that opens the console"
RULES = {
    OPEN: """GET static, GET healthz, GET home.games, GET home.enter, GET manual.index,
        GET manual.page, GET sign_in.form, POST sign_in.ask, GET sign_in.code_form,
        GET sign_in.link, POST sign_in.spend, GET account.unsubscribe, POST account.unsubscribe,
        POST account.sign_out, GET api.description, GET join.index, GET join.show,
        GET feeds.of_game, GET feeds.of_player, GET invitations.show, POST invitations.accept,
        GET boards.picture""",
    OWN: """GET account.show, POST account.change, POST account.addresses, POST account.delete,
        POST join.enter, POST join.leave, POST join.watch""",
    CREATOR: "GET creating.form, POST creating.create",
    HOST: "POST forming.manage, GET adopting.page, POST adopting.page",
    CONSOLE: """GET console.index, GET console.view, GET console.dry_run, GET console.mails,
        GET console.mail, GET console_actions.form, POST console_actions.act,
        GET console_actions.edits, POST console_actions.release, POST console_actions.uninvite,
        GET console_results.show, POST console_results.by_mail""",
    VIEWER: """GET game.board, GET history.index, GET history.phase, GET history.map_file,
        GET sandbox.show, POST sandbox.show, POST sandbox.check, GET table.show,
        GET history.long_chart, GET audit.overrides, GET audit.record""",
    SEAT: """POST game.hand_in, POST game.check, GET press.index, GET press.conversation,
        POST press.send, GET tokens.index, POST tokens.change, POST table.act,
        POST audit.answer, GET held_press.show, POST held_press.settle""",
    TOKEN: """GET api.view, GET api.legal_orders, GET api.read_table, POST api.try_orders,
        GET api.read_press, POST api.send_press, GET api.list_history, GET api.read_history,
        GET api.map_svg, GET api.map_png, GET api.list_overrides, GET api.read_record""",
    PLAYERS_TOKEN: """POST api.check, POST api.submit, POST api.vote, POST api.change_absence,
        POST api.answer_proposal, POST api.set_ready_when_idle, POST api.resign,
        POST api.settle_held_orders, POST api.settle_held_press""",
    CONSOLE_TOKEN: """GET api.read_console, GET api.view_as, GET api.dry_run, GET api.list_mail,
        GET api.read_mail, POST api.make_override, POST api.preview_override, POST api.release,
        POST api.cancel_invitation, POST api.export""",
}
RULE_OF = {route.strip(): rule for rule, routes in RULES.items() for route in routes.split(",")}
ARGUMENTS = {
    "slug": "lantern",
    "phase": "S1905M",
    "key": "italy",
    "kind": "svg",
    "tool": "edit",
    "handle": "0a1b2c3d",
    "code": "wrong",
    "page": "map",
    "ruleset": "diplomacy",
    "board": "standard",
    "filename": "site.css",
}
# An order on file, a move in the dark, an order sent ahead, press, and the name of a token.
SECRETS = ["F MAO - NAO", "A MAR - GAS", "Build Nuke BRE", "Meet me in Tunis", "Marianne"]
SECRETS += ['class="unit" data-in="GAS"']  # the unit that made that move, on a map
SECRETS += ["Concede to Turkey", "14 Jul 2030"]  # a vote, and an absence
OUTSIDERS = {
    "rival": ("Germany", "/games/lantern/germany"),
    "own GM": ("gm", "/games/lantern/gm"),
    "other GM": ("umpire", "/games/other/gm"),
    "spectator": ("watcher", None),
    "stranger": (None, None),
}


def routes(app):
    for rule in app.url_map.iter_rules():
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield f"{method} {rule.endpoint}", method, rule


def unruled(app):
    return {route for route, _, _ in routes(app)} ^ RULE_OF.keys()


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    club = Club(folder, base_url="http://localhost", creators=address("umpire"))
    dark = ARMED | {"fallout": dict.fromkeys(["MAR", "GAS"], "F1909M")}
    club.create(position=dark, seed="5eed" * 16, settings={"listed": "yes"})
    with club.context.writing() as tx:
        accounts.enrol(tx, address("watcher"))
    play(club, France="A MAR - GAS")
    play(club)
    # Only now, so that it publishes no order: its bots could hit on one of France's secrets.
    club.create("other", people=["Italy"], gm=address("umpire"))
    app = site_of(club)
    france = Visitor(app, club, "France")
    club.say("France", "phase W1905A\nBuild Nuke BRE", to=first_mail(club, "France"))
    france.post(FRANCE, orders="F MAO - NAO")
    france.post(f"{FRANCE}/press/italy", text="Meet me in Tunis")
    france.post(f"{FRANCE}/tokens", label="Marianne")
    france.post(f"{FRANCE}/table", do="concede", power="Turkey")
    france.post(f"{FRANCE}/table", do="book", first="2030-07-14")
    yield club, app, france
    club.context.engine.dispose()


def walk(app, visitor, names, token=None, csrf=True):
    """Each route's rule, method, viewer's name and answer. Signing out comes last."""
    form = {"phase": "F1905M", "replay": 0, "orders": "", "do": "wait", "text": "x"}
    form |= dict(visitor.get("/sign-in").hidden) if csrf else {}
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    for route, method, rule in sorted(routes(app), key=lambda found: "sign_out" in found[0]):
        for name in names if "name" in rule.arguments else [None]:
            given = ARGUMENTS | {"name": name}
            path = rule.build({key: given[key] for key in rule.arguments})[1]
            data = form if method == "POST" else None
            answer = visitor.client.open(path, method=method, data=data, headers=headers)
            yield route, name, answer


def game_rows(club):
    with club.context.reading() as tx:
        tables = ("game", "seat", "clock", "journal", "press", "api_key", "absence")
        return [tx.db.connection().execute(text(f"SELECT * FROM {t}")).all() for t in tables]


def test_every_route_has_a_rule_and_a_new_one_is_noticed(site):
    assert unruled(site) == set()
    keyhole = Blueprint("keyhole", __name__)
    keyhole.add_url_rule("/keyhole", "peek", lambda: "all")
    site.register_blueprint(keyhole)
    assert unruled(site) == {"GET keyhole.peek"}


@pytest.mark.parametrize("outsider", OUTSIDERS)
def test_an_outsider_learns_and_changes_nothing(world, outsider):
    club, app, _ = world
    who, own_seat = OUTSIDERS[outsider]
    visitor = Visitor(app, club, who)
    token = own_seat and visitor.token(own_seat)
    before = game_rows(club)
    for route, name, answer in walk(app, visitor, ["france", "truth", "public"], token):
        rule, where = RULE_OF[route], (route, name, answer.status_code)
        turned_away = answer.status_code in (401, 403) or "/sign-in?" in (answer.location or "")
        admitted = {
            OPEN: True,
            OWN: bool(who),
            VIEWER: name == "public",
            SEAT: False,
            CONSOLE: False,
            HOST: outsider == "own GM",
            CREATOR: who == "umpire",
            TOKEN: bool(token),
            PLAYERS_TOKEN: outsider == "rival",
            CONSOLE_TOKEN: False,
        }
        assert turned_away != admitted[rule], where
        assert answer.status_code < 500, where
        assert [secret for secret in SECRETS if secret.encode() in answer.data] == [], where
        if not own_seat or outsider == "other GM":
            assert address("France").encode() not in answer.data, where
    assert game_rows(club) == before


@pytest.mark.parametrize("who", ["Germany", "umpire", "watcher", None])
def test_nobody_else_gets_into_the_gms_seat(world, who):
    club, app, _ = world
    for route, name, answer in walk(app, Visitor(app, club, who), ["gm"]):
        assert name is None or answer.status_code in (302, 401, 403), route
        assert [secret for secret in SECRETS if secret.encode() in answer.data] == [], route


def test_outside_the_console_the_gm_sees_the_board_as_a_spectator_does(world):
    club, app, _ = world
    gm = Visitor(app, club, "gm")
    for page in ("map.svg", "map.svg?phase=S1905M"):
        assert (
            gm.get(f"/games/lantern/gm/{page}").html == gm.get(f"/games/lantern/public/{page}").html
        )
    for page in ("", "/history/S1905M", "/sandbox"):
        assert "A GAS" not in gm.get(f"/games/lantern/gm{page}").text
    assert gm.post("/games/lantern/gm/press", to="/games/lantern/gm", orders="Waive").status == 403


def test_no_cookie_acts_without_the_forms_token(world):
    club, app, _ = world
    france, before = Visitor(app, club, "France"), game_rows(club)
    for route, _, answer in walk(app, france, ["france"], csrf=False):
        if route.startswith("POST") and "unsubscribe" not in route:
            assert answer.status_code == (401 if "api." in route else 400), route
    assert game_rows(club) == before


def test_the_owner_does_see_those_secrets_but_none_of_the_judges(world):
    club, app, france = world
    token = france.token(FRANCE)
    answers = [answer for _, _, answer in walk(app, france, ["france"], token)]
    seen = b"".join(answer.data + str(answer.headers).encode() for answer in answers)
    assert [secret for secret in SECRETS if secret.encode() not in seen] == []
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        row, player = game.row, game.player(game.seats["France"])
        for secret in (row.seed, row.mail_key, game.chain_head(), player.key):
            assert secret.encode() not in seen
    assert not re.search(rb'(src|href)="(https?:)?//[^"]*\.(js|css|woff2?|png|svg)"', seen)

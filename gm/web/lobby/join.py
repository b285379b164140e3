"""The list of open games, and joining, leaving or watching one."""

from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement

from gm.games.api import Line
from gm.service.core import access
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.paging import Page
from gm.service.lobby import joining, listings, request_types, requests
from gm.service.notify import house_rules
from gm.service.running import seating
from gm.web.common import forms, visits
from gm.web.lobby import forming

routes = Blueprint("join", __name__)

ON_A_PAGE = 20


class WatchForm(forms.Form):
    watch = forms.line()


@dataclass(frozen=True)
class OpenGame:
    """A game that wants players."""

    game: str
    slug: str
    rules: tuple[Line, ...]
    wanted: int  # while it is forming
    phase: str  # once it has started
    offered: list[str]


def _open_game(game: LoadedGame) -> OpenGame:
    started = game.started
    return OpenGame(
        game=game.row.name,
        slug=game.row.slug,
        rules=house_rules.table_rules(game).lines,
        wanted=0 if started else joining.wanted(game),
        phase=game.clock_for(None).title if started else "",
        offered=[seat.name for seat in seating.on_offer(game)],
    )


def _listed(tx: Transaction, which: ColumnElement[bool], name: str) -> tuple[list[OpenGame], Page]:
    games, page = listings.open_games(tx, which, ON_A_PAGE, request.args.get(name, 1, int))
    return [_open_game(game) for game in games], page


@routes.get("/games")
def index() -> str:
    with visits.app_context().reading() as tx:
        player = visits.current_player(tx)
        forming_games, forming_page = _listed(tx, listings.FORMING, "forming")
        running, running_page = _listed(tx, listings.OFFERING, "offers")
        may_create = player is not None and requests.may_create(tx, player.address)
    return render_template(
        "open_games.html",
        forming=forming_games,
        forming_page=forming_page,
        running=[open_game for open_game in running if open_game.offered],
        running_page=running_page,
        may_create=may_create,
    )


@routes.get("/join/<slug>")
@routes.get("/join/<slug>/<code>")
def show(slug: str, code: str = "", problem: str = "") -> str:
    with visits.app_context().reading() as tx:
        player, game = visits.current_player(tx), visits.game_named(tx, slug)
        admitted = joining.admits(game, code)
        if code and not admitted:
            problem = problem or "That is not this game's link. Ask its GM for it again."
        if not game.started:
            return forming.page(game, player, code, problem)
        open_game = _open_game(game)
    return render_template("offers.html", open_game=open_game, admitted=admitted, problem=problem)


@routes.post("/join/<slug>")
@routes.post("/join/<slug>/<code>")
@forms.refused_on(show)
def enter(slug: str, code: str = "") -> ResponseReturnValue:
    form = forming.JoinForm()
    asked = (
        request_types.TakeOver(slug, form.seat.data, code)
        if form.seat.data
        else request_types.Join(slug, code, form.preferences())
    )
    with visits.writing_as_player() as (tx, player):
        said = requests.carry_out(tx, player, asked)
    return forms.done(said, url_for("home.enter", slug=slug))


@routes.post("/games/<slug>/leave")
def leave(slug: str) -> ResponseReturnValue:
    with visits.writing_as_player() as (tx, player):
        game = visits.game_named(tx, slug)
        name = game.row.name
        if game.started:  # a page left open must not resign a seat
            abort(409, f"{name} has started meanwhile. To leave it, resign on its Table page.")
        joining.leave(game, player)
    return forms.done(f"You have left {name}.", url_for("home.games"))


@routes.post("/games/<slug>/watch")
def watch(slug: str) -> ResponseReturnValue:
    with visits.writing_as_player() as (tx, player):
        game = visits.game_named(tx, slug).row
        visits.keep_key(game)  # somebody who stops the mail may still look on
        asked = request_types.Watch(slug, WatchForm().watch.data == "on", access.watch_code(game))
        said = requests.carry_out(tx, player, asked)
    return forms.done(said, request.script_root + (visits.next_page() or f"/games/{slug}"))

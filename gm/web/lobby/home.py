"""The My games page, and the redirect from a game's URL to the visitor's seat."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.games.api import PUBLIC
from gm.service.lobby import listings, requests
from gm.web.common import visits
from gm.web.lobby import cards, forming

routes = Blueprint("home", __name__)


@routes.get("/")
def games() -> str:
    with visits.app_context().reading() as tx:
        player = visits.current_player(tx)
        if player is None:
            return render_template("welcome.html")
        mine = cards.of_player(tx, player, request.args.get("page", 1, int))
        may_create = requests.may_create(tx, player.address)
        if (number := request.args.get("watch", type=int)) is None:
            (others, has_more), page = listings.to_watch(tx, player), None
        else:
            (others, page), has_more = listings.all_to_watch(tx, player, number), False
    return render_template(
        "games.html",
        mine=mine,
        may_create=may_create,
        others=others,
        more_to_watch=has_more,
        watch_page=page,
    )


@routes.get("/games/<slug>")
def enter(slug: str) -> ResponseReturnValue:
    with visits.app_context().reading() as tx:
        player, game = visits.current_player(tx), visits.game_named(tx, slug)
        if not game.started:
            return forming.page(game, player)
        playing = [seat for seat in game.players() if player and seat.player_id == player.id]
        seats = [*playing, *filter(None, [game.gm_seat(player)])]
        if len(playing) > 1:
            mine = cards.Listing(cards.of_seats([(game, seat) for seat in seats]))
            return render_template(
                "games.html", mine=mine, others=[], more_to_watch=False, may_create=False
            )
    name = game.role(seats[0]).name.lower() if seats else PUBLIC
    return redirect(url_for("game.board", slug=game.row.slug, name=name))

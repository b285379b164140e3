"""Calendar feeds of deadlines: one game's, and all of one player's."""

from flask import Blueprint, Response, abort

from gm.service.clocks import calendars
from gm.service.core import access
from gm.service.core.context import Transaction
from gm.service.lobby import listings
from gm.store.tables import Game
from gm.web.common import visits

routes = Blueprint("feeds", __name__)


@routes.get("/games/<slug>/deadlines.ics")
def of_game(slug: str) -> Response:
    with visits.app_context().reading() as tx:
        game = _with_open_calendar(tx, slug) or visits.game_named(tx, slug).row
        text = calendars.feed(tx, f"{game.name} (Fogpost)", [game])
    return Response(text, mimetype="text/calendar")


def _with_open_calendar(tx: Transaction, slug: str) -> Game | None:
    """Find a game whose calendar link was mailed with no key. A calendar cannot sign in."""
    try:
        game = access.live(tx, slug).row
    except access.NoSuchGame:
        return None
    return game if game.open_calendar else None


@routes.get("/calendar/<code>.ics")
def of_player(code: str) -> Response:
    with visits.app_context().reading() as tx:
        player = calendars.owner(tx, code)
        if player is None:
            abort(404, "This calendar is no more. Your account page has the present one.")
        text = calendars.feed(tx, "Fogpost", listings.playing(tx, player))
    return Response(text, mimetype="text/calendar")

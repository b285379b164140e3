"""Calendar feeds of deadlines: one game's, and all of one player's."""

from flask import Blueprint, Response, abort

from gm.service import calendars, lobby
from gm.web import visits

routes = Blueprint("feeds", __name__)


@routes.get("/games/<slug>/deadlines.ics")
def of_game(slug: str) -> Response:
    with visits.judge().reading() as desk:
        game = visits.game_named(desk, slug).game
        text = calendars.feed(desk, f"{game.name} (Fogpost)", [game])
    return Response(text, mimetype="text/calendar")


@routes.get("/calendar/<code>.ics")
def of_player(code: str) -> Response:
    with visits.judge().reading() as desk:
        player = calendars.owner(desk, code)
        if player is None:
            abort(404, "This calendar is no more. Your account page has the present one.")
        games = {game.slug: game for game, _ in lobby.seats_of(desk, player)}
        text = calendars.feed(desk, "Fogpost", games.values())
    return Response(text, mimetype="text/calendar")

"""The My games page, and the redirect from a game's URL to the visitor's seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from gm.games.api import PUBLIC, Line
from gm.service.admin import dashboard
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.lobby import joining, listings, lobby, requests
from gm.store.tables import Seat
from gm.web.common import layout, status, visits
from gm.web.lobby import forming

routes = Blueprint("home", __name__)


@dataclass(frozen=True)
class Card:
    info: layout.GameInfo
    phase: status.Phase | None  # none before the start
    file: status.File | None
    wanted: int = 0  # people, before the start
    concerns: Sequence[Line] = ()  # what needs the GM
    personal: Sequence[Line] = ()  # such as offers and deals

    def urgency(self) -> tuple[bool, int, bool, bool, float]:
        """Return a sort key that puts first the games that most need the player."""
        deadline = self.phase and self.phase.deadline
        owes = self.file is not None and (self.file.needed and not self.file.ready)
        parked = bool(self.concerns) and self.info.status == "parked"
        grave = sum(line.tone == "bad" for line in self.concerns)
        soon = deadline.timestamp() if deadline else 0
        waits = owes or self.concerns or self.info.marks.any()
        return not parked, -grave, not waits, deadline is None, soon


def _card(game: LoadedGame, seat: Seat) -> Card:
    visit = visits.at_seat(game, seat)
    if not game.started:
        return Card(layout.game_info(visit), None, None, joining.wanted(game))
    concerns = dashboard.needs_attention(game, seat) if is_gm_seat(seat) else ()
    info = layout.game_info(visit)
    personal = game.rules.glance(visit.view()).personal if info.at_once else ()
    phase, file = status.phase(visit), status.file(visit)
    return Card(info, phase, file, concerns=concerns, personal=personal)


def _entrant_card(game: LoadedGame) -> Card:
    info = replace(layout.game_info(visits.Visit(game, PUBLIC, PUBLIC)), title="Joined")
    return Card(info, None, None, joining.wanted(game))


@routes.get("/")
def games() -> str:
    with visits.app_context().reading() as tx:
        player = visits.current_player(tx)
        if player is None:
            return render_template("welcome.html")
        mine = lobby.seats_of(tx, player)
        cards = [_card(LoadedGame(tx, game.id), seat) for game, seat in mine]
        seated = {game.id for game, _ in mine}
        joined = [game for game in listings.joined(tx, player) if game.id not in seated]
        cards += [_entrant_card(LoadedGame(tx, game.id)) for game in joined]
        may_create = requests.may_create(tx, player.address)
        started = (game for game in listings.newest(tx, player) if game.head)
        others = [(game.name, game.slug, game.status) for game in started if game.id not in seated]
    cards.sort(key=Card.urgency)
    return render_template("games.html", cards=cards, others=others, may_create=may_create)


@routes.get("/games/<slug>")
def enter(slug: str) -> ResponseReturnValue:
    with visits.app_context().reading() as tx:
        player, game = visits.current_player(tx), visits.game_named(tx, slug)
        if not game.started:
            return forming.page(game, player)
        playing = [seat for seat in game.players() if player and seat.player_id == player.id]
        seats = [*playing, *filter(None, [game.gm_seat(player)])]
        if len(playing) > 1:
            cards = [_card(game, seat) for seat in seats]
            return render_template("games.html", cards=cards, others=[], may_create=False)
    name = game.role(seats[0]).name.lower() if seats else PUBLIC
    return redirect(url_for("game.board", slug=game.row.slug, name=name))

"""Identifies the visitor, checks which view of a game is theirs, and opens transactions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from flask import abort, current_app, g, make_response, render_template, request, session
from sqlmodel import select

from gm.games.api import GM, PUBLIC
from gm.mail.inbound import process_inbox
from gm.service.accounts import signing_in
from gm.service.core import access
from gm.service.core.context import AppContext, Transaction
from gm.service.core.loaded_game import LoadedGame, viewer_of
from gm.service.lobby import lobby
from gm.service.play import phases
from gm.service.queues import inbox
from gm.service.uptime import outages
from gm.store.tables import Game, Player, Seat
from gm.web.common import once

ONLY_THE_GM = "Only the GM of this game can do that."
CONTEXT_KEY = "fogpost.context"
# In a URL, a viewer is a seat in lower case, "public", or this.
TRUTH = "truth"

MOST_KEYS = 20  # of unlisted games, in one browser's cookie

_OWN_PATH = re.compile(r"/|(/[\w+-]+){1,8}", re.ASCII)


@dataclass(frozen=True)
class Visit:
    """A loaded game and its viewer. It holds the true state, so it never goes to a template."""

    game: LoadedGame
    name: str  # the viewer, as in the URL
    viewer: str  # as the rules know it
    seat: Seat | None = None
    holder: Seat | None = None  # the visitor's own row: it differs from `seat` for a second GM

    def view(self) -> Any:
        return self.game.view(self.viewer)

    def own_seat(self) -> Seat:
        return self.seat or abort(403, "Only those with a seat in this game can do that.")

    def held_seat(self) -> Seat:
        return self.holder or self.own_seat()

    def playing_seat(self) -> Seat:
        if self.own_seat().name == GM:
            abort(403, "You are the GM of this game, and have no units to order.")
        return self.own_seat()


def at_seat(game: LoadedGame, seat: Seat) -> Visit:
    """Return a visit as this seat. The caller has checked that it is the visitor's."""
    role = game.role(seat)
    return Visit(game, role.name.lower(), viewer_of(seat), role, seat)


def app_context() -> AppContext:
    found: AppContext = current_app.extensions[CONTEXT_KEY]
    return found


def next_page() -> str:
    """Return the page to go on to, if the request names one on this site."""
    path = request.values.get("then", "")
    return path if len(path) < 200 and _OWN_PATH.fullmatch(path) else ""


def remember(tx: Transaction, player: Player) -> None:
    """Sign this browser in as the player."""
    session.permanent = True
    session_id = signing_in.start_session(tx, player)
    session.update(address=player.address, proof=signing_in.proof(player), id=session_id)


def forget(tx: Transaction) -> None:
    """End this browser's sign-in, so that no copy of its cookie works either."""
    if player := current_player(tx):
        signing_in.end_session(tx, player, session.get("id", ""))
    session.clear()


def current_player(tx: Transaction) -> Player | None:
    player = None
    if "address" in session:
        player = signing_in.recognise(
            tx, session["address"], session["proof"], session.get("id", "")
        )
    if player and session.get("seen") != (month := f"{tx.now:%Y-%m}"):
        session["seen"] = month  # renews the cookie
    g.timezone = player.timezone if player else "UTC"
    g.signed_in = player is not None
    return player


def required_player(tx: Transaction) -> Player:
    return current_player(tx) or abort(401)


def game_named(tx: Transaction, slug: str) -> LoadedGame:
    """Find a game that the visitor may know of. Any other is answered as if there were none."""
    return _game_for(tx, slug, current_player(tx))


def _game_for(tx: Transaction, slug: str, player: Player | None) -> LoadedGame:
    given = [request.args.get("key", ""), (request.view_args or {}).get("code", "")]
    try:
        game = access.game(tx, slug, player, [*given, *session.get("keys", ())])
    except access.NoSuchGame:
        if request.method == "POST":  # the usual error page gives back what was typed
            if player is None:
                abort(401)
            abort(404, "There is no game of that name.")
        abort(make_response(render_template("no_game.html"), 404))
    if any(access.unlocks(game.row, code) for code in given):
        keep_key(game.row)
    return game


def keep_key(game: Game) -> None:
    """Store an unlisted game's key in the cookie, so that its other pages open."""
    key, kept = access.link_key(game), session.get("keys", [])
    if key and key not in kept:
        session.permanent = True
        session["keys"] = [key, *kept][:MOST_KEYS]


def _authorize(tx: Transaction, slug: str, name: str) -> Visit:
    player = current_player(tx)
    if player is None and name not in (PUBLIC, TRUTH):
        abort(401)  # whether or not there is such a game
    return _visit(_game_for(tx, slug, player), player, name)


def _visit(game: LoadedGame, player: Player | None, name: str) -> Visit:
    if not game.started:
        abort(404, f"{game.row.name} has not started. Its players get a mail when it does.")
    if name == PUBLIC:
        return Visit(game, name, PUBLIC)
    if name == TRUTH:
        if game.row.status != "finished":
            abort(403, "The whole truth is shown once the game is over.")
        return Visit(game, name, GM)
    seat = next((seat for seat in game.seats.values() if seat.name.lower() == name), None)
    if seat is None:
        abort(404, f"{game.row.name} has no such seat.")
    seat = (game.gm_seat(player) if name == GM else None) or seat
    if player is None or seat.player_id != player.id:
        abort(403, "That seat is not yours.")
    return at_seat(game, seat)


def own_forming_game(tx: Transaction, slug: str) -> LoadedGame:
    """Load a forming game whose GM is the visitor, or refuse."""
    player, game = required_player(tx), game_named(tx, slug)
    if not game.is_gm(player):
        abort(403, ONLY_THE_GM)
    lobby.must_be_forming(game)
    return game


@contextmanager
def reading(slug: str, name: str) -> Iterator[Visit]:
    with app_context().reading() as tx:
        yield _authorize(tx, slug, name)


@contextmanager
def writing(slug: str, name: str) -> Iterator[Visit]:
    """Open a write transaction for a seat's holder, after any mail that came first."""
    with app_context().reading() as tx:
        game_id = access.seated_in(tx, slug, current_player(tx))
        if game_id is None or name in (PUBLIC, TRUTH):
            # This refuses, and says why. A stranger must not be able to take the lock.
            game_id = _authorize(tx, slug, name).own_seat().game_id
        behind = inbox.is_behind(tx, game_id)
    if behind:
        catch_up(game_id)
    with once.writing(app_context()) as tx:
        yield _visit(LoadedGame(tx, game_id), required_player(tx), name)


@contextmanager
def writing_as_player() -> Iterator[tuple[Transaction, Player]]:
    """Open a write transaction for a signed-in player, for actions outside a seat."""
    with app_context().reading() as tx:
        games = {game.id for game, _ in lobby.seats_of(tx, required_player(tx))}
        slug = (request.view_args or {}).get("slug", "").lower()
        games |= set(tx.db.exec(select(Game.id).where(Game.slug == slug)))
        behind = inbox.games_behind(tx, games)
    for game_id in sorted(behind):
        catch_up(game_id)
    with once.writing(app_context()) as tx:
        yield tx, required_player(tx)


def catch_up(game_id: int) -> None:
    """Apply the game's waiting mail, and close any phase that is due."""
    process_inbox.drain(app_context(), game_id)
    outages.sweep_for_visitor(app_context(), game_id)
    phases.catch_up(app_context(), game_id)

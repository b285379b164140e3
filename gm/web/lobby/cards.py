"""The cards of My games, a page at a time, with the games that most need the person first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import digits
from typing import Any

from sqlmodel import and_, col, func, or_

from gm.games.api import GM, PUBLIC, Line
from gm.service.admin import concerns
from gm.service.clocks import readiness
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.core.paging import Page
from gm.service.lobby import joining, listings
from gm.service.lobby.listings import Place
from gm.store.tables import Game, Player, Seat
from gm.web.common import layout, marks, status, visits

ON_A_PAGE = 20

Seated = tuple[LoadedGame, Seat | None]  # no seat for one who has joined a forming game


@dataclass(frozen=True)
class Card:
    info: layout.GameInfo
    phase: status.Phase | None  # none before the start, or if the game is broken
    file: status.File | None
    wanted: int = 0  # people, before the start
    concerns: Sequence[Line] = ()  # what needs the GM
    personal: Sequence[Line] = ()  # such as offers and deals


@dataclass(frozen=True)
class Listing:
    cards: list[Card]
    page: Page | None = None
    waiting_later: Sequence[tuple[Place, str]] = ()  # on the first page: each, and for what


def of_player(tx: Transaction, player: Player, number: int) -> Listing:
    """Return one page. Only the games on it, and those that may need the person, are loaded."""
    running = col(Game.status).in_(listings.RUNNING)
    plays = and_(running, func.rtrim(Seat.name, digits) != GM)
    places = listings.places(tx, player, or_(plays, concerns.may_have_any(tx)))
    flagged = [place for place in places if place.is_flagged]
    games = listings.loaded(tx, {place.game_id for place in flagged})
    found = _needs([_seated(games, place) for place in flagged])
    needs = dict(zip(flagged, found, strict=True))
    for place in places:
        if place.has_unread_press and place.status != "finished" and not needs.get(place):
            needs[place] = [Line("There is unread press.")]
    places.sort(key=lambda place: _urgency(place, needs.get(place, ())))

    page = Page.of(len(places), ON_A_PAGE, number)
    shown, later = places[page.span], places[ON_A_PAGE:] if page.number == 1 else []
    games |= listings.loaded(tx, {place.game_id for place in shown} - games.keys())
    return Listing(
        cards=of_seats([_seated(games, place) for place in shown]),
        page=page,
        waiting_later=[(place, needs[place][0].text) for place in later if needs.get(place)],
    )


def of_seats(seats: Sequence[Seated]) -> list[Card]:
    return [_card(*seated, its) for seated, its in zip(seats, _concerns(seats), strict=True)]


def _seated(games: dict[int, LoadedGame], place: Place) -> Seated:
    game = games[place.game_id]
    seats = (*game.seats.values(), *game.gms)
    return game, next((seat for seat in seats if seat.name == place.seat), None)


def _concerns(seats: Sequence[Seated]) -> list[list[Line]]:
    found = iter(concerns.of_games([(game, s) for game, s in seats if s and is_gm_seat(s)]))
    return [next(found) if seat and is_gm_seat(seat) else [] for _, seat in seats]


def _needs(seats: Sequence[Seated]) -> list[list[Line]]:
    """List what each game wants of the person. Trouble of the whole judge puts none first."""
    return [
        _owed(game, seat)
        if seat and not is_gm_seat(seat)
        else [line for line in its if line != concerns.MAIL_REFUSED]
        for (game, seat), its in zip(seats, _concerns(seats), strict=True)
    ]


def _owed(game: LoadedGame, seat: Seat) -> list[Line]:
    if game.is_broken:
        return []
    clock = game.clock_for(seat)
    prompt = game.prompts()[clock.prompt]
    if seat.name in prompt.needed and not readiness.is_ready(prompt, clock, seat):
        return [Line(f"Waiting for {seat.name}: {clock.title}.")]
    waiting = marks.of(visits.at_seat(game, seat))
    if waiting.proposal or waiting.offer or waiting.draw:
        return [Line(f"{'An offer' if waiting.offer else 'A proposal'} waits for {seat.name}.")]
    return []


def _urgency(place: Place, needs: Sequence[Line]) -> tuple[Any, ...]:
    """Return a sort key. Finished games come last, the newest first."""
    if place.status == "finished":
        return True, not place.has_unread_press, -place.game_id, place.seat
    grave = sum(line.tone == "bad" for line in needs)
    parked = place.status == "parked" and grave > 0
    soon = (place.deadline is None, place.deadline)
    return False, not parked, -grave, not needs, soon, place.slug, place.seat


def _card(game: LoadedGame, seat: Seat | None, its_concerns: Sequence[Line]) -> Card:
    if seat is None:
        info = replace(layout.game_info(visits.Visit(game, PUBLIC, PUBLIC)), title="Joined")
        return Card(info, None, None, joining.wanted(game))
    visit = visits.at_seat(game, seat)
    info = layout.game_info(visit)
    if not game.started:
        return Card(info, None, None, joining.wanted(game))
    if game.is_broken:
        return Card(info, None, None, concerns=its_concerns)
    personal = game.rules.glance(visit.view()).personal if info.at_once else ()
    phase, file = status.phase(visit), status.file(visit)
    return Card(info, phase, file, concerns=its_concerns, personal=personal)

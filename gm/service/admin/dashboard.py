"""What a GM looks at: what needs them, the orders on file, and a dry run."""

import secrets
from typing import Any

from gm.games.api import GM, PUBLIC, Line, Section
from gm.games.dice import Dice
from gm.service.admin import concerns
from gm.service.clocks import readiness
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.lobby import listings, lobby
from gm.service.play import orders
from gm.service.running import review
from gm.store.tables import Player, Seat


def viewer_named(game: LoadedGame, word: str) -> str:
    if word.lower() in ("", GM, "truth", "all"):
        return GM
    return PUBLIC if word.lower() == PUBLIC else game.seat_named(word).name


def needs_attention(game: LoadedGame, gm: Seat | None) -> list[Line]:
    return concerns.of_games([(game, gm)])[0]


def _stance(game: LoadedGame, seat: Seat) -> str:
    clock = game.clock_for(seat)
    prompt = game.prompts()[clock.prompt]
    if seat.bot or seat.disorder:
        return "a bot" if seat.bot else "in civil disorder"
    if seat.name not in prompt.needed:
        return "not awaited"
    waits = clock.said.get(seat.name) == readiness.WAIT
    return "ready" if readiness.is_ready(prompt, clock, seat) else "waits" if waits else "not ready"


def all_orders(game: LoadedGame) -> list[Section]:
    sections = []
    for seat in game.in_play() if game.prompts() else ():
        unordered = ", ".join(game.rules.unordered(game.view(seat.name)))
        lines = [
            *map(Line, orders.on_file(game, seat)),
            *(Line(line, "held") for lines in seat.held for line in lines),
            *(Line(x, f"for {p}") for p, sent in seat.ahead.items() for xs in sent for x in xs),
        ]
        if unordered:
            lines.append(Line(f"No orders for {unordered}", tone="bad"))
        title = f"{seat.name}, {_stance(game, seat)}"
        sections.append(Section(title, tuple(lines) or (Line("Nothing on file"),)))
    return sections


def dry_run(game: LoadedGame, viewer: str) -> tuple[Any, list[Any], str]:
    """Return a viewer's results if the phase ran now, and a sentence on their dice."""
    if not game.prompts():
        raise Declined(f"{game.row.name} is over, so there is no phase to try.")
    if clock := review.held(game):
        words = f"These results of {clock.title} wait for your release. The dice are the game's."
        return *review.result(game, clock, game.own_dice(), viewer), words
    clock = game.clock_for(None)
    words = f"A dry run of {clock.title}. Nothing was sent, and the dice are not the game's."
    return *review.result(game, clock, Dice(secrets.token_hex(32)), viewer), words


def games_of(tx: Transaction, player: Player) -> list[tuple[LoadedGame, list[Line]]]:
    """The games that a person runs, those that need them most first."""
    seats = [seat for _, seat in lobby.seats_of(tx, player) if is_gm_seat(seat)]
    games = listings.loaded(tx, [seat.game_id for seat in seats])
    run = [games[seat.game_id] for seat in seats]
    found = zip(run, concerns.of_games([(game, game.gm_seat(player)) for game in run]), strict=True)
    return sorted(found, key=lambda one: concerns.urgency(one[0].row.status, one[1]))

"""A game that is forming: invitations, joining with preferences, and dealing the seats."""

import hmac
import re
from collections.abc import Sequence
from itertools import permutations

import msgspec
from sqlmodel import col, select

from gm.games.api import GM, Line, Section
from gm.games.dice import Dice
from gm.service.accounts import gms, seat_history
from gm.service.core import addresses
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, hyphenated, matching_seats
from gm.service.lobby import lobby
from gm.service.lobby.request_types import AnyRequest, Join
from gm.service.notify.house_rules import known_as
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import sent_invitations
from gm.store.tables import Entrant, Player, Seat


def entrants(game: LoadedGame) -> Sequence[Entrant]:
    query = select(Entrant).where(Entrant.game_id == game.row.id)
    return game.db.exec(query.order_by(col(Entrant.id))).all()


def entrant(game: LoadedGame, player: Player) -> Entrant | None:
    return next((one for one in entrants(game) if one.player_id == player.id), None)


def open_seats(game: LoadedGame) -> list[Seat]:
    row, names = game.row, [name for name in game.seats if name != GM]
    opening = game.rules.start(names, row.options, game.dice.derive("trial"), row.position)
    return [s for s in game.in_play(opening.state) if not s.bot and not s.player_id]


def wanted(game: LoadedGame) -> int:
    """How many more people it needs."""
    return max(len(open_seats(game)) - game.settings.bots - len(gms.joined(game)), 0)


def seats_by_lot(game: LoadedGame) -> bool:
    return game.rules.seats_by_lot and not game.settings.adopted


def admits(game: LoadedGame, code: str) -> bool:
    secret = game.row.invite_code.encode()
    return game.settings.listed or hmac.compare_digest(secret, code.lower().encode())


def check_may_join(game: LoadedGame, code: str) -> None:
    if not admits(game, code):
        raise Declined(f"{game.row.name} is by invitation. Ask its GM for the code or the link.")


def preferences(game: LoadedGame, words: str) -> list[list[str]]:
    """Parse "France, England" or njudge's "E[FG]RTAI" into ranks, best first. "*" is none."""
    names = [seat.name for seat in open_seats(game)]
    ranks: list[list[str]] = []
    whole = [re.escape(name) for name in sorted(names, key=len, reverse=True) if "-" in name]
    one = "|".join([*whole, r"[^\W\d]+"])
    for tied, word in re.findall(rf"\[([^\[\]]*)\]|({one})", hyphenated(words[:1200], names)):
        found = [name for part in re.findall(one, tied or word) for name in _named(part, names)]
        fresh = [name for name in dict.fromkeys(found) if all(name not in rank for rank in ranks)]
        ranks += [fresh] if tied and fresh else [[name] for name in fresh]
    return ranks


def _named(word: str, names: Sequence[str]) -> list[str]:
    if word.lower() in ("and", "or", "then", "any", "random"):
        return []
    # "FR" is France, then Russia.
    whole = matching_seats(word, names) if len(word) > 2 or word in names else []
    initials = [matching_seats(letter, names) for letter in word]
    if len(whole) != 1 and not all(len(found) == 1 for found in initials):
        raise Declined(f"{word[:20]!r} is not among the open seats: {', '.join(names)}.")
    return whole if len(whole) == 1 else [found[0] for found in initials]


def _named_seats(game: LoadedGame, player_id: int | None) -> list[str]:
    """Return the seats that the GM last invited a person to. They bind in an adopted game."""
    if not game.settings.adopted:
        return []
    address = game.db.get_one(Player, player_id).address
    for sent in reversed(sent_invitations.of_game(game)):
        stands = sent.used_at is not None or game.tx.now < sent.expires_at
        if not (stands and addresses.same_account(sent.address, address)):
            continue
        for request in msgspec.json.decode(sent.value, type=list[AnyRequest]):
            if isinstance(request, Join) and request.wishes:
                try:
                    return [name for rank in preferences(game, request.wishes) for name in rank]
                except Declined:  # the position that was adopted since has no such seat
                    return []
    return []


def join(game: LoadedGame, player: Player, wishes: str | None = None, password: str = "") -> str:
    """Join, or change preferences. Return what to tell the player. The caller checks the code."""
    lobby.must_be_forming(game)
    if any(seat.player_id == player.id for seat in game.players()):
        raise Declined(f"You have a seat in {game.row.name} already.")
    by_lot = seats_by_lot(game)
    gms.must_not_have_looked(game, player)
    ranks = None if wishes is None or by_lot else preferences(game, wishes)
    if named := _named_seats(game, player.id):
        others = [one.player_id for one in entrants(game) if one.player_id != player.id]
        if len(named) == 1 and any(_named_seats(game, other) == named for other in others):
            raise Declined(f"{named[0]} has found a player since you were invited.")
        ranks = [[name] for name in named]
    one = entrant(game, player) or Entrant(game_id=game.row.id, player_id=player.id)
    one.preferences = one.preferences if ranks is None else ranks
    one.password = password or one.password
    game.db.add(one)
    listed = ", ".join(" or ".join(rank) for rank in one.preferences) or "none"
    dealt = "Seats are drawn by lot." if by_lot else f"Your preferences: {listed}."
    if named:
        dealt = f"You will play {' or '.join(named)}, as the GM has said."
    told = f"You have joined {game.row.name}. {dealt}"
    if more := wanted(game):
        return f"{told} It starts when {more} more {'has' if more == 1 else 'have'} joined."
    start(game)
    return f"{told} The table is full, so it has begun."


def leave(game: LoadedGame, player: Player) -> None:
    lobby.must_be_forming(game)
    one, seats = (
        entrant(game, player),
        [s for s in game.players() if s.player_id == player.id],
    )
    if one is None and not seats:
        raise Declined(f"You have not joined {game.row.name}.")
    if one:
        game.db.delete(one)
    for seat in seats:
        seat.player_id = None


def start(game: LoadedGame) -> None:
    """Deal the seats to those who have joined, give the rest to bots, and begin."""
    lobby.must_be_forming(game)
    seats, people = open_seats(game), entrants(game)

    named = [_named_seats(game, one.player_id) for one in people]

    def total_rank(deal: Sequence[Seat]) -> tuple[int, int]:
        """Score a deal. No wish outweighs a seat that the GM has named."""
        misplaced = sum(
            1 for names, seat in zip(named, deal, strict=True) if names and seat.name not in names
        )
        return misplaced, sum(
            _rank(one, seat.name, len(seats)) for one, seat in zip(people, deal, strict=True)
        )

    deals = list(permutations(seats, len(people)))
    least = min(map(total_rank, deals))
    deal = Dice(game.seed).choose("seating", [deal for deal in deals if total_rank(deal) == least])
    for seat in seats:
        seat.bot = seat not in deal
    for one, seat in zip(people, deal, strict=True):
        seat.player_id, seat.password = one.player_id, one.password
        game.db.delete(one)
    lobby.start(game)


def _rank(one: Entrant, seat: str, seats: int) -> int:
    """Score a seat for an entrant. Unlisted seats share last place, so short lists gain nothing."""
    before = 0
    for tied in one.preferences:
        if seat in tied:
            return 2 * before + len(tied) - 1
        before += len(tied)
    return before + seats - 1


def lobby_section(game: LoadedGame, for_gm: bool) -> Section:
    people = [game.db.get_one(Player, one.player_id) for one in entrants(game)]
    lines = [Line(f"{len(people)} joined, and {wanted(game)} more wanted.")]
    if for_gm and not game.row.anonymous:
        lines += [Line(known_as(p), str(seat_history.punctuality(game.tx, p))) for p in people]
    return Section("Forming", tuple(lines))


def tell_gm(game: LoadedGame, *sections: Section) -> None:
    """Send the GM the first mail of a forming game. A reply to it acts for the GM."""
    row, base_url = game.row, game.tx.settings.base_url
    code = "" if game.settings.listed else f" {row.invite_code}"
    link = f", or open {base_url}/join/{row.slug}/{row.invite_code}" if base_url else ""
    lead = (
        f"{row.name} is created, and you are its GM. It starts when every seat is taken.",
        f'Players mail "join {row.name}{code}" to {game.tx.settings.address}{link}.',
        'Reply "invite" and addresses to invite people, or "fill with bots" to start now.',
    )
    mail = OutgoingMail(kind="notice", heading="Your game is forming", lead=lead, sections=sections)
    mail_queue.to_seat(game, game.seats[GM], mail)

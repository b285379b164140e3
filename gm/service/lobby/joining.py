"""A game that is forming: invitations, joining with preferences, and dealing the seats."""

import hmac
import re
from collections.abc import Sequence

import msgspec
from sqlmodel import col, select

from gm.games.api import GM, Line, Section
from gm.games.dice import Dice
from gm.service.accounts import accounts, gms, seat_history
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, hyphenated, matching_seats
from gm.service.lobby import dealing, lobby
from gm.service.lobby.request_types import AnyRequest, Join
from gm.service.notify.house_rules import known_as
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import sent_invitations
from gm.store.tables import Confirmation, Entrant, Player, Seat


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
    return _ranks(words, [seat.name for seat in open_seats(game)])


def _ranks(words: str, names: Sequence[str]) -> list[list[str]]:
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


def _naming(game: LoadedGame) -> list[tuple[Confirmation, str]]:
    """List the invitations, accepted or still open, that name a seat, with the GM's words."""
    return [
        (sent, request.wishes)
        for sent in sent_invitations.of_game(game)
        if sent.used_at or game.tx.now < sent.expires_at
        for request in msgspec.json.decode(sent.value, type=list[AnyRequest])
        if isinstance(request, Join) and request.wishes
    ]


def _is_for(game: LoadedGame, sent: Confirmation, player_id: int) -> bool:
    player = game.db.get_one(Player, player_id)
    return sent.player_id == player_id or accounts.has_address(game.tx, player, sent.address)


def named_seats(game: LoadedGame, player_id: int) -> list[str]:
    """Return the seats that the GM last invited a person to, which bind."""
    theirs = [words for sent, words in _naming(game) if _is_for(game, sent, player_id)]
    return _seats_in(game, theirs[-1]) if theirs else []


def _seats_in(game: LoadedGame, words: str) -> list[str]:
    names = [name for name in game.seats if name != GM]
    return [name for rank in _ranks(words, names) for name in rank]


def _kept_seats(game: LoadedGame) -> set[str]:
    """Return the seats that wait for somebody who is invited to them and has not joined."""
    joined = [one.player_id for one in entrants(game)]
    awaited = {
        sent.address: _seats_in(game, words)
        for sent, words in _naming(game)
        if not sent.used_at and not any(_is_for(game, sent, player_id) for player_id in joined)
    }
    if not awaited:
        return set()
    taken = [named_seats(game, player_id) for player_id in joined]
    kept = {names[0] for names in awaited.values() if len(names) == 1 and names not in taken}
    return kept.intersection(seat.name for seat in open_seats(game))


def check_named_seats(game: LoadedGame, free: Sequence[str]) -> None:
    """Refuse a position that has no place for somebody who has joined to play a named seat."""
    for one in entrants(game):
        if (named := named_seats(game, one.player_id)) and not {*named} & {*free}:
            raise Declined(
                f"Somebody has joined as {' or '.join(named)}, which is not open in that position."
                " First invite them as another seat."
            )


def join(game: LoadedGame, player: Player, wishes: str | None = None, password: str = "") -> str:
    """Join, or change preferences. Return what to tell the player. The caller checks the code."""
    lobby.must_be_forming(game)
    if any(seat.player_id == player.id for seat in game.players()):
        raise Declined(f"You have a seat in {game.row.name} already.")
    by_lot, named = seats_by_lot(game), named_seats(game, player.id)
    gms.must_not_have_looked(game, player)
    ranks = None if wishes is None or by_lot or named else preferences(game, wishes)
    one = entrant(game, player)
    if named:
        ranks = preferences(game, ", ".join(named))
        _must_be_unclaimed(game, named, player.id)
    elif one is None and (kept := _kept_seats(game)) and len(kept) >= wanted(game):
        raise Declined("The seats that are left are kept for people whom the GM has invited.")
    one = one or Entrant(game_id=game.row.id, player_id=player.id)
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


def _must_be_unclaimed(game: LoadedGame, named: list[str], player_id: int) -> None:
    others = [one.player_id for one in entrants(game) if one.player_id != player_id]
    if len(named) == 1 and any(named_seats(game, other) == named for other in others):
        raise Declined(f"{named[0]} has found a player since you were invited.")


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
    dice, kept = Dice(game.seed), _kept_seats(game)
    # Deals that are equally good are told apart by the order, which is drawn.
    seats = sorted(open_seats(game), key=lambda seat: dice.draw(f"seat {seat.name}", 2**64))
    people = sorted(entrants(game), key=lambda one: dice.draw(f"entrant {one.id}", 2**64))
    worst = 2 * len(seats) ** 2  # more than the ranks of any deal

    def costs(one: Entrant) -> list[int]:
        """Score each seat. No wish outweighs a seat that is kept, nor that one that is named."""
        named = named_seats(game, one.player_id)
        barred = {seat.name for seat in seats if seat.name not in named} if named else kept
        penalty = worst * (len(seats) + 1) if named else worst
        return [
            _rank(one, seat.name, len(seats)) + (penalty if seat.name in barred else 0)
            for seat in seats
        ]

    deal = [seats[at] for at in dealing.cheapest([costs(one) for one in people])]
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

"""A game that is forming: invitations, joining with preferences, and dealing the seats."""

import hmac
import re
from collections.abc import Sequence
from itertools import permutations

from sqlmodel import col, select

from gm.games.api import GM, Line, Section
from gm.games.dice import Dice
from gm.service import lobby, masters, posts, tenures
from gm.service.house_rules import known_as
from gm.service.judge import Declined
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Entrant, Player, Seat


def entrants(sitting: Sitting) -> Sequence[Entrant]:
    query = select(Entrant).where(Entrant.game_id == sitting.game.id)
    return sitting.db.exec(query.order_by(col(Entrant.id))).all()


def entrant(sitting: Sitting, player: Player) -> Entrant | None:
    return next((one for one in entrants(sitting) if one.player_id == player.id), None)


def open_seats(sitting: Sitting) -> list[Seat]:
    game, names = sitting.game, [name for name in sitting.seats if name != GM]
    opening = sitting.rules.start(names, game.options, sitting.dice.derive("trial"), game.position)
    return [s for s in sitting.in_play(opening.state) if not s.bot and not s.player_id]


def wanted(sitting: Sitting) -> int:
    """How many more people it needs."""
    return max(len(open_seats(sitting)) - sitting.terms.bots - len(entrants(sitting)), 0)


def admits(sitting: Sitting, code: str) -> bool:
    secret = sitting.game.invite_code.encode()
    return sitting.terms.listed or hmac.compare_digest(secret, code.lower().encode())


def check_door(sitting: Sitting, code: str) -> None:
    if not admits(sitting, code):
        raise Declined(
            f"{sitting.game.name} is by invitation. Ask its GM for the code or the link."
        )


def preferences(sitting: Sitting, words: str) -> list[list[str]]:
    """Best first, with ties: "France, England", or njudge's "E[FG]RTAI". "*" is no preference."""
    names = [seat.name for seat in open_seats(sitting)]
    ranks: list[list[str]] = []
    for tied, word in re.findall(r"\[([^\[\]]*)\]|([^\W\d]+)", words[:200]):
        found = [name for part in re.findall(r"\w+", tied or word) for name in _named(part, names)]
        fresh = [name for name in dict.fromkeys(found) if all(name not in rank for rank in ranks)]
        ranks += [fresh] if tied and fresh else [[name] for name in fresh]
    return ranks


def _named(word: str, names: Sequence[str]) -> list[str]:
    if word.lower() in ("and", "or", "then", "any", "random"):
        return []
    whole = [name for name in names if len(word) > 2 and name.lower().startswith(word.lower())]
    initials = [[name for name in names if name[0] == letter] for letter in word.upper()]
    if len(whole) != 1 and not all(len(found) == 1 for found in initials):
        raise Declined(f"{word[:20]!r} is not among the open seats: {', '.join(names)}.")
    return whole if len(whole) == 1 else [found[0] for found in initials]


def join(sitting: Sitting, player: Player, wishes: str | None = None, password: str = "") -> str:
    """Or change one's preferences. The caller checks the door. Returns what to tell the player."""
    lobby.must_be_forming(sitting)
    if any(seat.player_id == player.id for seat in sitting.players()):
        raise Declined(f"You have a seat in {sitting.game.name} already.")
    by_lot = sitting.rules.seats_by_lot
    masters.must_not_have_looked(sitting, player)
    ranks = None if wishes is None or by_lot else preferences(sitting, wishes)
    one = entrant(sitting, player) or Entrant(game_id=sitting.game.id, player_id=player.id)
    one.preferences = one.preferences if ranks is None else ranks
    one.password = password or one.password
    sitting.db.add(one)
    liking = ", ".join(" or ".join(rank) for rank in one.preferences) or "none"
    dealt = "Seats are drawn by lot." if by_lot else f"Your preferences: {liking}."
    told = f"You have joined {sitting.game.name}. {dealt}"
    if more := wanted(sitting):
        return f"{told} It starts when {more} more {'has' if more == 1 else 'have'} joined."
    start(sitting)
    return f"{told} The table is full, so it has begun."


def leave(sitting: Sitting, player: Player) -> None:
    lobby.must_be_forming(sitting)
    one, seats = (
        entrant(sitting, player),
        [s for s in sitting.players() if s.player_id == player.id],
    )
    if one is None and not seats:
        raise Declined(f"You have not joined {sitting.game.name}.")
    if one:
        sitting.db.delete(one)
    for seat in seats:
        seat.player_id = None


def start(sitting: Sitting) -> None:
    """Deal the seats to those who have joined, give the rest to bots, and begin."""
    lobby.must_be_forming(sitting)
    seats, people = open_seats(sitting), entrants(sitting)

    def grudge(deal: Sequence[Seat]) -> int:
        return sum(
            _rank(one, seat.name, len(seats)) for one, seat in zip(people, deal, strict=True)
        )

    deals = list(permutations(seats, len(people)))
    least = min(map(grudge, deals))
    deal = Dice(sitting.seed).choose("seating", [deal for deal in deals if grudge(deal) == least])
    for seat in seats:
        seat.bot = seat not in deal
    for one, seat in zip(people, deal, strict=True):
        seat.player_id, seat.password = one.player_id, one.password
        sitting.db.delete(one)
    lobby.start(sitting)


def _rank(one: Entrant, seat: str, seats: int) -> int:
    """Seats that a list leaves out share its last place, so a short list gains nothing."""
    before = 0
    for tied in one.preferences:
        if seat in tied:
            return 2 * before + len(tied) - 1
        before += len(tied)
    return before + seats - 1


def lobby_section(sitting: Sitting, for_gm: bool) -> Section:
    people = [sitting.db.get_one(Player, one.player_id) for one in entrants(sitting)]
    lines = [Line(f"{len(people)} joined, and {wanted(sitting)} more wanted.")]
    if for_gm and not sitting.game.anonymous:
        lines += [Line(known_as(p), str(tenures.punctuality(sitting.desk, p))) for p in people]
    return Section("Forming", tuple(lines))


def tell_gm(sitting: Sitting, *sections: Section) -> None:
    """The first mail of a forming game. A reply to it acts for the GM."""
    game, base_url = sitting.game, sitting.desk.settings.base_url
    code = "" if sitting.terms.listed else f" {game.invite_code}"
    link = f", or open {base_url}/join/{game.slug}/{game.invite_code}" if base_url else ""
    lead = (
        f"{game.name} is created, and you are its GM. It starts when every seat is taken.",
        f'Players mail "join {game.name}{code}" to {sitting.desk.settings.address}{link}.',
        'Reply "invite" and addresses to invite people, or "fill with bots" to start now.',
    )
    post = Post(kind="notice", heading="Your game is forming", lead=lead, sections=sections)
    posts.to_seat(sitting, sitting.seats[GM], post)

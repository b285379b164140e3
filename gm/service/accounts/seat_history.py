"""Who has held each seat, and how punctually. A game counts only once it is over."""

import hmac
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import col, select

from gm.games.api import GM
from gm.service.core import access, addresses
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.store.queries import Query
from gm.store.tables import Alias, Game, Player, Seat, SeatHolder

_OF_GAME = Query(
    select(SeatHolder)
    .where(SeatHolder.game_id == bindparam("game"), SeatHolder.seat != GM)
    .order_by(col(SeatHolder.id))
)


@dataclass(frozen=True)
class Punctuality:
    games: int
    deadlines: int
    missed: int
    left: int  # games that they did not see to the end

    def __str__(self) -> str:
        if not self.games:
            return "No finished game yet."
        return (
            f"Finished games: {self.games}, left early: {self.left}."
            f" Deadlines met: {self.deadlines - self.missed} of {self.deadlines}."
        )


def of_game(game: LoadedGame) -> Sequence[SeatHolder]:
    return _OF_GAME.once(game.db, game=game.row.id)


def preload(tx: Transaction, game_ids: Collection[int]) -> None:
    """Read in one query what `of_game` gives for these games."""
    held = select(SeatHolder).where(col(SeatHolder.game_id).in_(game_ids), SeatHolder.seat != GM)
    rows = tx.db.exec(held.order_by(col(SeatHolder.id)))
    _OF_GAME.remember_games(tx.db, game_ids, ((row.game_id, row) for row in rows))


def holders(game: LoadedGame, seat: Seat) -> int:
    """Count the people who have held a seat."""
    return sum(entry.seat == seat.name for entry in of_game(game))


def mailbox(address: str) -> str:
    """Return an address without what its owner can vary at will: a +tag and, at Gmail, dots."""
    return addresses.without_tag(addresses.account(address))


def _mailboxes(tx: Transaction, row: Game, player: Player) -> set[str]:
    """Return a person's mailboxes as hashes, which mean nothing outside this game."""
    aliases = tx.db.exec(select(Alias.address).where(Alias.player_id == player.id))
    return {
        hmac.digest(row.invite_code.encode(), mailbox(address).encode(), "sha256").hex()[:16]
        for address in (player.address, *aliases)
    }


def remember(tx: Transaction, player: Player) -> None:
    """Note a person's addresses before one is given up, so that it cannot come back as new."""
    held = select(SeatHolder, Game).join(Game).where(SeatHolder.player_id == player.id)
    for entry, row in tx.db.exec(held).all():
        entry.mailboxes = sorted({*entry.mailboxes, *_mailboxes(tx, row, player)})


def seats_seen(game: LoadedGame, player: Player) -> set[str]:
    """The seats that a person has held under any account, with "gm" for a GM who has looked."""
    tx, row = game.tx, game.row
    theirs, seen = _mailboxes(tx, row, player), set()
    for entry in tx.db.exec(select(SeatHolder).where(SeatHolder.game_id == row.id)).all():
        holder = tx.db.get(Player, entry.player_id) if entry.player_id else None
        known = {*entry.mailboxes, *(_mailboxes(tx, row, holder) if holder else ())}
        if theirs & known:
            seen.add(entry.seat)
    return seen


def shared_seats(game: LoadedGame) -> list[list[str]]:
    """Each group of seats that one person holds or has held."""
    groups: dict[object, set[str]] = {}
    for entry in of_game(game):
        for person in filter(None, (entry.player_id, *entry.mailboxes)):
            groups.setdefault(person, set()).add(entry.seat)
    shared = {frozenset(seats) for seats in groups.values() if len(seats) > 1}
    return sorted(sorted(seats) for seats in shared if not any(seats < more for more in shared))


def begin(game: LoadedGame, seat: Seat) -> None:
    """Record that a person has taken a seat. All GMs are filed under the first GM's seat."""
    tx, player = game.tx, game.db.get_one(Player, seat.player_id)
    entry = SeatHolder(
        game_id=seat.game_id,
        seat=game.role(seat).name,
        player_id=player.id,
        began_at=tx.now,
        mailboxes=sorted(_mailboxes(tx, game.row, player)),
    )
    tx.db.add(entry)


def carry_over(game: LoadedGame, seat: Seat, player: Player) -> None:
    """Move the record of a seat's holder to their new account. The old addresses stay on it."""
    remember(game.tx, game.db.get_one(Player, seat.player_id))
    for entry in of_game(game):
        if entry.seat == seat.name and entry.ended_at is None:
            entry.player_id = player.id
            entry.mailboxes = sorted({*entry.mailboxes, *_mailboxes(game.tx, game.row, player)})


def end(game: LoadedGame, seat: Seat) -> None:
    for entry in of_game(game):
        if entry.seat == seat.name and entry.ended_at is None:
            entry.ended_at = game.tx.now


def note(game: LoadedGame, seats: Sequence[Seat], missed: bool) -> None:
    """Count a deadline, met or missed, for the present holders of these seats."""
    names = [seat.name for seat in seats]
    for entry in of_game(game) if names else ():
        if entry.seat in names and entry.ended_at is None:
            entry.deadlines += 1
            entry.missed += 1 if missed else 0


def punctuality(tx: Transaction, player: Player) -> Punctuality:
    """Sum up a person's deadlines in finished games. In a running one, a miss may be a secret."""
    theirs = select(SeatHolder).join(Game).where(SeatHolder.player_id == player.id)
    finished = theirs.where(Game.status == "finished", SeatHolder.seat != GM, access.LIVE)
    held = tx.db.exec(finished).all()
    stayed = {entry.game_id for entry in held if entry.ended_at is None}
    games = {entry.game_id for entry in held}
    return Punctuality(
        games=len(games),
        deadlines=sum(entry.deadlines for entry in held),
        missed=sum(entry.missed for entry in held),
        left=len(games - stayed),
    )


def who_played(game: LoadedGame) -> list[str]:
    """List a finished game's players by name, never by address, since spectators read it too."""
    lines = []
    held = of_game(game)
    for seat in game.seats.values():
        for entry in [entry for entry in held if entry.seat == seat.name]:
            player = game.db.get(Player, entry.player_id) if entry.player_id else None
            who = player.name if player and player.name and not game.row.anonymous else "a person"
            left = f", until {entry.ended_at:%Y-%m-%d}" if entry.ended_at else ""
            met = f"{entry.deadlines - entry.missed} of {entry.deadlines}"
            lines.append(f"{seat.name}: {who}{left}; met {met} deadlines")
        if seat.bot:
            lines.append(f"{seat.name}: a bot")
    return lines

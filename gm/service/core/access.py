"""Who may know of a game. All but the host's command line find a game through here."""

import hmac
from collections.abc import Iterable
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, exists, or_, select, union

from gm.service.core.context import Declined, Transaction
from gm.service.core.game_settings import settings_of
from gm.service.core.loaded_game import LoadedGame
from gm.store.queries import Query
from gm.store.tables import Entrant, Game, Player, Seat, SeatHolder, Watcher

# An imported game is dormant, and exists for nobody, until the host says that it has moved here.
LIVE = col(Game.dormant_since).is_(None)

_TIES = (Seat, Entrant, SeatHolder, Watcher)
_PLAYER: Any = bindparam("player")
_NAMED = (Game.slug == bindparam("slug"), LIVE)
_IS_TIED = or_(
    *(exists().where(col(tie.game_id) == Game.id, col(tie.player_id) == _PLAYER) for tie in _TIES)
)
_WITH_TIE = Query(select(Game, _IS_TIED).where(*_NAMED))
_WITH_SEAT = Query(select(Game.id).join(Seat).where(*_NAMED, Seat.player_id == _PLAYER))


class NoSuchGame(Declined):
    """The one answer for a game that does not exist, and for one that the asker may not know of."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"There is no game called {name}, or it is not listed and you need its code or link."
        )


def watch_code(row: Game) -> str:
    """The code that lets a stranger follow a game. Unlike the invitation's, it takes no seat."""
    return hmac.digest(row.invite_code.encode(), b"watch", "sha256").hex()[:16]


def link_key(row: Game) -> str:
    """Return the key that a link needs, to work for somebody who is not signed in."""
    return "" if settings_of(row).listed else watch_code(row)


def unlocks(row: Game, code: str) -> bool:
    """Whether a code is the game's invitation code or its watch code."""
    given, known = code.lower().encode(errors="replace"), (row.invite_code, watch_code(row))
    return any(hmac.compare_digest(given, one.encode()) for one in known)


def games_of(tx: Transaction, player: Player | None) -> set[int]:
    """The ids of the games that a person plays, runs, has joined, has played in or watches."""
    if player is None:
        return set()
    query = union(*(select(tie.game_id).where(tie.player_id == player.id) for tie in _TIES))
    return set(tx.db.scalars(query))


def is_open(tx: Transaction, row: Game, player: Player | None, codes: Iterable[str] = ()) -> bool:
    """Whether this person may know of the game, and see it as a spectator does."""
    if row.dormant_since:
        return False
    return _is_open_to_strangers(row, codes) or row.id in games_of(tx, player)


def _is_open_to_strangers(row: Game, codes: Iterable[str]) -> bool:
    return settings_of(row).listed or any(unlocks(row, code) for code in codes)


def is_dormant(tx: Transaction, name: str) -> bool:
    dormant = select(Game.id).where(Game.slug == name.lower(), ~LIVE)
    return tx.db.exec(dormant).first() is not None


def live(tx: Transaction, name: str) -> LoadedGame:
    """Find a game, listed or not, for a caller who checks a password or an invitation."""
    game_id = tx.db.exec(select(Game.id).where(Game.slug == name.lower(), LIVE)).first()
    if game_id is None:
        raise NoSuchGame(name)
    return LoadedGame(tx, game_id)


def game(
    tx: Transaction, name: str, player: Player | None, codes: Iterable[str] = ()
) -> LoadedGame:
    """Find a game that is open to this person, or to whoever holds one of these codes."""
    found = _WITH_TIE.first(tx.db, slug=name.lower(), player=player and player.id)
    row, is_tied = found or (None, False)
    if row is None or not (is_tied or _is_open_to_strangers(row, codes)):
        raise NoSuchGame(name)
    return LoadedGame(tx, row.id)


def seated_in(tx: Transaction, name: str, player: Player | None) -> int | None:
    """Return the id of the game of this name, if the person has a seat in it."""
    return _WITH_SEAT.first(tx.db, slug=name.lower(), player=player.id) if player else None


def reads_reasons(game: LoadedGame, player: Player | None) -> bool:
    """Whether a person may read the GM's reasons: its GMs, and all who have held a seat."""
    if player is None:
        return False
    if any(seat.player_id == player.id for seat in (*game.players(), *game.gms)):
        return True
    held = (SeatHolder.game_id == game.row.id, SeatHolder.player_id == player.id)
    return game.db.exec(select(SeatHolder.id).where(*held)).first() is not None

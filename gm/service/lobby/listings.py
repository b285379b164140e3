"""Lists of games: a person's own, those to watch, and those that want players."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, String, cast
from sqlmodel import col, func, select

from gm.service.accounts import gms
from gm.service.core import access
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.paging import Page
from gm.store.tables import Clock, Entrant, Game, Player, Seat, Watcher

MOST_LISTED = 100
FINISHED_SEARCHED = 500  # by the home page, which must not slow as unlisted games pile up

_LISTED = col(Game.terms)["listed"].as_boolean()
RUNNING = ("playing", "paused", "parked")
FORMING = col(Game.status) == "forming"
_IN_PLAY = col(Game.status).in_(RUNNING)
_FINISHED = col(Game.status) == "finished"
OFFERING = _IN_PLAY & col(Game.id).in_(select(Seat.game_id).where(col(Seat.offered)))


class Listed(NamedTuple):
    id: int
    name: str
    slug: str
    status: str


class Place(NamedTuple):
    """A person's place in a game: enough to put a long list in order, without loading the game."""

    game_id: int
    game: str
    slug: str
    status: str
    seat: str | None = None  # none for one who has joined a forming game
    deadline: datetime | None = None
    has_unread_press: bool = False
    is_flagged: bool = False


def loaded(tx: Transaction, game_ids: Collection[int]) -> dict[int, LoadedGame]:
    """Load games with all that a list shows of them, in a fixed number of queries."""
    if game_ids:
        gms.preload(tx.without_lock(), game_ids)
    return LoadedGame.many(tx, game_ids)


def places(tx: Transaction, player: Player, flag: ColumnElement[bool]) -> list[Place]:
    """List a person's seats, and the games joined. `flag` is a condition on the game and seat."""
    running = (~col(Clock.undone), col(Clock.closed_at).is_(None), col(Clock.stopped_at).is_(None))
    its_own = (Clock.game_id == Game.id, Game.status == "playing")
    deadline = select(func.min(Clock.deadline)).where(*its_own, *running).scalar_subquery()
    game: list[Any] = [Game.id, Game.name, Game.slug, Game.status]
    seat: list[Any] = [Seat.name, deadline, cast(Seat.unread_press, String) != "{}", flag]
    seats = select(*game, *seat).join(Seat).where(Seat.player_id == player.id, access.LIVE)
    found = [Place(*row) for row in tx.db.exec(seats)]
    seated = {place.game_id for place in found}
    joined = select(*game).join(Entrant).where(Entrant.player_id == player.id, access.LIVE)
    return found + [Place(*row) for row in tx.db.exec(joined) if row.id not in seated]


def all_ids(tx: Transaction) -> Sequence[int]:
    return tx.db.exec(select(Game.id)).all()


def _known(tx: Transaction, player: Player | None) -> tuple[Any, ...]:
    """Select the listed games and a person's own."""
    return _LISTED | col(Game.id).in_(access.games_of(tx, player)), access.LIVE


def _watchable(tx: Transaction, player: Player) -> tuple[Any, ...]:
    seated = select(Seat.game_id).where(Seat.player_id == player.id)
    return *_known(tx, player), col(Game.id).not_in(seated)


def _newest(tx: Transaction, most: int, *where: Any, skip: int = 0) -> list[Listed]:
    query = select(Game.id, Game.name, Game.slug, Game.status).where(*where)
    rows = tx.db.exec(query.order_by(col(Game.id).desc()).limit(most).offset(skip or None))
    return [Listed(*row) for row in rows]


def newest(tx: Transaction, player: Player | None = None) -> list[Listed]:
    """The listed games and a person's own, by name. If too many, those in play come first."""
    known = _known(tx, player)
    games = _newest(tx, MOST_LISTED, *known, col(Game.status).in_(("forming", *RUNNING)))
    games += _newest(tx, MOST_LISTED - len(games), *known, _FINISHED)
    return sorted(games, key=lambda game: game.slug)


def to_watch(tx: Transaction, player: Player) -> tuple[list[Listed], bool]:
    """List recent games that a person may watch, by name, and whether there may be more."""
    watchable = _watchable(tx, player)
    games = _newest(tx, MOST_LISTED, *watchable, _IN_PLAY)
    over = select(Game.id).where(_FINISHED).order_by(col(Game.id).desc())
    too_old = tx.db.exec(over.offset(FINISHED_SEARCHED).limit(1)).first()
    recent = () if too_old is None else (col(Game.id) > too_old,)
    games += _newest(tx, MOST_LISTED - len(games), *watchable, _FINISHED, *recent)
    is_cut = too_old is not None or len(games) == MOST_LISTED
    return sorted(games, key=lambda game: game.slug), is_cut


def all_to_watch(tx: Transaction, player: Player, number: int) -> tuple[list[Listed], Page]:
    """Return a page of all the games that a person may watch, the newest first."""
    where = (*_watchable(tx, player), _IN_PLAY | _FINISHED)
    page = Page.of(tx.db.exec(select(func.count()).where(*where)).one(), MOST_LISTED, number)
    return _newest(tx, page.size, *where, skip=page.offset), page


def watched(tx: Transaction, player: Player) -> Sequence[Game]:
    query = select(Game).join(Watcher).where(Watcher.player_id == player.id, access.LIVE)
    return tx.db.exec(query.order_by(col(Game.slug))).all()


def watched_under(tx: Transaction, code: str) -> Game | None:
    """The game whose results a spectator's unsubscribe code would stop."""
    return tx.db.exec(select(Game).join(Watcher).where(Watcher.code == code, access.LIVE)).first()


def open_games(
    tx: Transaction, which: ColumnElement[bool], size: int, number: int = 1
) -> tuple[list[LoadedGame], Page]:
    """Return a page of the listed games that are FORMING, or OFFERING a seat."""
    where = (which, _LISTED, access.LIVE)
    page = Page.of(tx.db.exec(select(func.count()).where(*where)).one(), size, number)
    by_name = select(Game.id).where(*where).order_by(col(Game.slug))
    ids = tx.db.exec(by_name.limit(size).offset(page.offset)).all()
    games = loaded(tx, ids)
    return [games[game_id] for game_id in ids], page


def playing(tx: Transaction, player: Player) -> Sequence[Game]:
    """List those of a person's games whose clocks run."""
    theirs = col(Game.id).in_(select(Seat.game_id).where(Seat.player_id == player.id))
    query = select(Game).where(theirs, Game.status == "playing", access.LIVE)
    return tx.db.exec(query.order_by(col(Game.slug))).all()

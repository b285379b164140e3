"""Lists of games: a person's own, those to watch, and those that want players."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, String, cast
from sqlmodel import col, func, select, union

from gm.service.accounts import gms
from gm.service.core import access
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.paging import Page
from gm.store.tables import Clock, Entrant, Game, Player, Seat, Watcher

MOST_LISTED = 100
FINISHED_SEARCHED = 500  # for listed ones, since most games are not

_LISTED = col(Game.terms)["listed"].as_boolean()
RUNNING = ("playing", "paused", "parked")
FORMING = col(Game.status) == "forming"
OFFERING = col(Game.status).in_(RUNNING) & col(Game.id).in_(
    select(Seat.game_id).where(col(Seat.offered))
)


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


def _newest(
    tx: Transaction, player: Player | None, unfinished: Sequence[str], *where: Any
) -> list[Listed]:
    theirs = col(Game.id).in_(access.games_of(tx, player))
    over = select(Game.id).where(Game.status == "finished").order_by(col(Game.id).desc())
    lately = over.limit(FINISHED_SEARCHED).subquery()
    searched = col(Game.id).in_(union(select(lately.c.id), select(Game.id).where(theirs)))
    known = select(Game.id, Game.name, Game.slug, Game.status).where(_LISTED | theirs, *where)
    latest = known.where(access.LIVE).order_by(col(Game.id).desc())
    rows = list(tx.db.exec(latest.where(col(Game.status).in_(unfinished)).limit(MOST_LISTED)))
    finished = latest.where(searched, Game.status == "finished")
    rows += tx.db.exec(finished.limit(MOST_LISTED - len(rows)))
    return sorted((Listed(*row) for row in rows), key=lambda game: game.slug)


def newest(tx: Transaction, player: Player | None = None) -> list[Listed]:
    """The listed games and a person's own, by name. If too many, those in play come first."""
    return _newest(tx, player, ("forming", *RUNNING))


def to_watch(tx: Transaction, player: Player) -> list[Listed]:
    """Those of the newest games that have started, and in which a person has no seat."""
    seated = select(Seat.game_id).where(Seat.player_id == player.id)
    return _newest(tx, player, RUNNING, col(Game.id).not_in(seated))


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

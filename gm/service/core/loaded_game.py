"""One game, loaded for one transaction. A writer holds the game's lock."""

import hmac
import re
import secrets
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam
from sqlmodel import and_, col, select, union

from gm.games import registry
from gm.games.api import BOARD_OPTION, GM, PUBLIC, BoardInfo, Prompt, Step, facts_for
from gm.games.replay import Link, Record, WatchedDice, outcome, reason_hash, sha256
from gm.service.core.context import Declined, Transaction
from gm.service.core.game_settings import settings_of
from gm.service.core.news import News
from gm.service.core.past_events import PastEvents
from gm.store.queries import Query, remembered
from gm.store.tables import Absence, Clock, Game, Journal, Player, Seat, Snapshot

# Of journal entries and snapshots. A change to either needs a reader for the old form.
FORMAT = 1

MOST_STATES = 32  # that one transaction keeps decoded

_GAME: Any = bindparam("game")
_SEATS = Query(
    select(Seat, Player).outerjoin(Player).where(Seat.game_id == _GAME).order_by(col(Seat.id)),
    fresh=True,
)
_ITS_ENTRY = and_(Journal.game_id == Snapshot.game_id, Journal.position == Snapshot.position)
_STEP = Query(
    select(Snapshot.state, Journal.hash)
    .outerjoin(Journal, _ITS_ENTRY)
    .where(Snapshot.game_id == _GAME, Snapshot.position == bindparam("position"))
)
_CLOCKS = select(Clock).where(Clock.game_id == _GAME).order_by(col(Clock.id))
_NOT_UNDONE = _CLOCKS.where(~col(Clock.undone))
_OPEN_CLOCKS = Query(_NOT_UNDONE.where(col(Clock.closed_at).is_(None)), fresh=True)
_NEWEST_FIRST = (col(Clock.opened_position).desc(), col(Clock.id).desc())
_LAST_CLOCK = Query(_NOT_UNDONE.order_by(None).order_by(*_NEWEST_FIRST).limit(1), fresh=True)
_CLOSED_SINCE = Query(
    _NOT_UNDONE.where(col(Clock.closed_position) > bindparam("position")), fresh=True
)
_ABSENCES = Query(select(Absence).where(Absence.game_id == _GAME).order_by(col(Absence.id)))


class _Stored(NamedTuple):
    """What is stored for one position of the journal."""

    state: Any
    hash: str


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def link_of(entry: str, digest: str, salted_reason: str) -> Link:
    """Convert a journal row to a record's link."""
    salt, _, reason = salted_reason.partition(" ")
    return Link(entry, digest, reason, salt)


def matching_seats(word: str, names: Iterable[str]) -> list[str]:
    """Return the seat name that a word spells or, failing that, all that begin with it."""
    word = "-".join(word.split())  # "New York" is New-York
    begun = [name for name in names if word and name.lower().startswith(word.lower())]
    return [name for name in begun if name.lower() == word.lower()] or begun


def hyphenated(text: str, names: Iterable[str]) -> str:
    """Spell seats of several words as the game does: "new york" becomes "New-York"."""
    for name in sorted((name for name in names if "-" in name), key=len, reverse=True):
        spellings = " ?-?".join(map(re.escape, name.split("-")))
        text = re.sub(rf"(?i)\b{spellings}\b", name, text)
    return text


def is_gm_seat(seat: Seat) -> bool:
    """Whether it is the seat of the GM, or of a further one."""
    return seat.name.rstrip("0123456789") == GM


def viewer_of(seat: Seat | None) -> str:
    """Return whose view a seat gets. A GM gets a spectator's, and the truth only by asking."""
    return PUBLIC if seat is None or is_gm_seat(seat) else seat.name


class LoadedGame:
    def __init__(self, tx: Transaction, game_id: int) -> None:
        self.tx = tx
        self.db = tx.db
        self.row = tx.lock_game(game_id) if tx.writer else tx.db.get_one(Game, game_id)
        self.rules = registry.load_for(self.row.ruleset, self.row.options)
        self.news = News()
        self.writer = ""  # the seat whose receipt is yet to be written, and will carry its news
        self.is_preview = False  # nothing will be kept, and the game's own dice must not show
        # Read beforehand by `many`. A state is decoded only when wanted, since it may be broken.
        self._stored_state = ""
        self._last_clock: Clock | None = None
        self._load()

    def reload(self) -> None:
        """Forget what was worked out from rows that have changed since."""
        for query in (_SEATS, _OPEN_CLOCKS):
            remembered(self.db, query).clear()
        self._load()

    def _load(self) -> None:
        self.settings = settings_of(self.row)
        seated = _SEATS.once(self.db, game=self.row.id)
        rows: list[Seat] = [seat for seat, _ in seated]
        self._people: dict[int, Player] = {player.id: player for _, player in seated if player}
        # To the table all its GMs are one, in the first one's seat.
        self.seats = {seat.name: seat for seat in rows if seat.name == GM or not is_gm_seat(seat)}
        self.gms = [seat for seat in rows if is_gm_seat(seat) and seat.player_id]
        self._cached_views: tuple[object, dict[str, Any]] = (None, {})
        self._cached_prompts: tuple[object, Sequence[Prompt]] = (None, ())
        self._events = PastEvents(self.db, self.row, self.rules.fact_type)
        for cached in ("state", "dice"):
            self.__dict__.pop(cached, None)

    @classmethod
    def named(cls, tx: Transaction, name: str) -> "LoadedGame":
        """Find any game, for the host. Everybody else asks through access.py."""
        game_id = tx.db.exec(select(Game.id).where(Game.slug == name.lower())).first()
        if game_id is None:
            raise Declined(f"There is no game called {name}.")
        return cls(tx, game_id)

    @classmethod
    def many(cls, tx: Transaction, game_ids: Collection[int]) -> dict[int, "LoadedGame"]:
        """Load games for a list, in a fixed number of queries. They take no lock."""
        if not game_ids:
            return {}
        tx = tx.without_lock()
        db, wanted = tx.db, col(Game.id).in_(game_ids)
        at_head = and_(Snapshot.game_id == Game.id, Snapshot.position == Game.head)
        rows = db.exec(
            select(Game, Snapshot.state).outerjoin(Snapshot, at_head).where(wanted)
        ).all()
        seats = select(Seat, Player).outerjoin(Player).where(col(Seat.game_id).in_(game_ids))
        seated = db.exec(seats.order_by(col(Seat.game_id), col(Seat.id)))
        _SEATS.remember_games(db, game_ids, ((pair[0].game_id, pair) for pair in seated))
        games = {row.id: cls(tx, row.id) for row, _ in rows}
        for row, state in rows:
            games[row.id]._stored_state = state or ""

        live = select(Clock.id).where(~col(Clock.undone))
        newest = live.where(Clock.game_id == Game.id).order_by(*_NEWEST_FIRST).limit(1)
        ids = union(
            live.where(col(Clock.game_id).in_(game_ids), col(Clock.closed_at).is_(None)),
            select(newest.scalar_subquery()).where(wanted),
        )
        clocks = db.exec(select(Clock).where(col(Clock.id).in_(ids)).order_by(col(Clock.id))).all()
        # `open_clocks` passes over a last one that is closed.
        _OPEN_CLOCKS.remember_games(db, game_ids, ((clock.game_id, clock) for clock in clocks))
        for clock in clocks:
            games[clock.game_id]._last_clock = clock
        return games

    @property
    def started(self) -> bool:
        return self.row.head > 0

    @property
    def board(self) -> BoardInfo | None:
        """The board that was chosen for it, unless that is the usual one."""
        options = self.row.options
        return self.rules.board_info(options) if BOARD_OPTION in options else None

    @property
    def title(self) -> str:
        """The title of its rules, with that of its board."""
        return f"{self.rules.title} ({board.title})" if (board := self.board) else self.rules.title

    def seat_named(self, word: str) -> Seat:
        named = matching_seats(word, (name for name in self.seats if name != GM))
        if len(named) != 1:
            raise Declined(f"{word[:20]!r} is not one seat of {self.row.name}.")
        return self.seats[named[0]]

    def is_gm(self, player: Player | None) -> bool:
        return self.gm_seat(player) is not None

    def gm_seat(self, player: Player | None) -> Seat | None:
        return next((gm for gm in self.gms if player and gm.player_id == player.id), None)

    def role(self, seat: Seat) -> Seat:
        """The seat that a seat's holder acts as."""
        return self.seats[GM if is_gm_seat(seat) else seat.name]

    def player(self, seat: Seat) -> Player | None:
        if seat.player_id is None:
            return None
        return self._people.get(seat.player_id) or self.db.get(Player, seat.player_id)

    def players(self) -> list[Seat]:
        """The seats that people play."""
        return [seat for seat in self.seats.values() if seat.player_id and seat.name != GM]

    def take_news(self) -> News:
        news, self.news = self.news, News()
        return news

    def in_play(self, state: object = None) -> list[Seat]:
        """The seats that are still in the game, now or in another state."""
        view = self.view(PUBLIC) if state is None else self.rules.view(state, PUBLIC)
        names = self.rules.in_play(view)
        return [seat for seat in self.seats.values() if seat.name in names]

    def absences(self) -> list[Absence]:
        """List all that its seats have booked, the earliest first."""
        return sorted(_ABSENCES.once(self.db, game=self.row.id), key=lambda away: away.starts_at)

    # The state and its past

    @property
    def seed(self) -> str:
        return self.row.reseed or self.row.seed

    @cached_property
    def dice(self) -> WatchedDice:
        """The game's dice, whose draws go into the next journal entry."""
        return self.own_dice()

    def own_dice(self) -> WatchedDice:
        return WatchedDice(secrets.token_hex(32) if self.is_preview else self.seed, self.row.salt)

    @cached_property
    def state(self) -> Any:
        if not self.started:
            raise Declined(f"{self.row.name} has not started.")
        if self._stored_state:
            return msgspec.json.decode(self._stored_state, type=self.rules.state_type)
        return self.state_at(self.row.head)

    @property
    def is_broken(self) -> bool:
        """Whether it is parked, with a state that cannot be read. A list shows only its name."""
        if self.row.status != "parked":
            return False
        try:
            self.prompts()
        except Exception:  # whatever parked it, which the worker has logged
            return True
        return False

    def state_at(self, position: int) -> Any:
        return self._stored(position).state

    def _stored(self, position: int) -> _Stored:
        known: dict[tuple[int, int], _Stored] = remembered(self.db, _Stored)
        if (self.row.id, position) not in known:
            [(state, digest)] = _STEP.all(self.db, game=self.row.id, position=position)
            self._remember(position, msgspec.json.decode(state, type=self.rules.state_type), digest)
        return known[self.row.id, position]

    def _remember(self, position: int, state: object, digest: str) -> None:
        known = remembered(self.db, _Stored)
        if len(known) >= MOST_STATES:
            known.clear()
        known[self.row.id, position] = _Stored(state, digest)

    def view(self, viewer: str) -> Any:
        if self._cached_views[0] is not self.state:
            self._cached_views = (self.state, {})
        views = self._cached_views[1]
        if viewer not in views:
            views[viewer] = self.rules.view(self.state, viewer)
        return views[viewer]

    def facts(self, viewer: str, after: int, until: int) -> list[Any]:
        """What a viewer was told between two journal positions, but for what is undone."""
        return facts_for(self._events.between(after, until), viewer)

    def chain_head(self) -> str:
        return self._stored(self.row.head).hash if self.started else ""

    def record(self, step: Step[Any, Any], **entry: object) -> None:
        """Add an input to the journal, and what came of it to the snapshots."""
        game = self.row
        digest = outcome(self.rules, step.state, str(entry.get("seat", "")))
        effects = {"dice": self.dice.take_draws(), "outcome": digest}
        salted_reason = ""
        # The chain is published, and a reason is for the players alone.
        if reason := str(entry.pop("reason", "")):
            salt = hmac.digest(game.mail_key.encode(), b"reason %d" % game.head, "sha256").hex()
            entry["reason_hash"], salted_reason = reason_hash(salt, reason), f"{salt} {reason}"
        text = as_json({"format": FORMAT, "rules": self.rules.version} | entry | effects)
        digest = sha256(self.chain_head() + text)
        game.head += 1
        where: dict[str, Any] = {"game_id": game.id, "position": game.head}
        self.db.add(Journal(**where, at=self.tx.now, entry=text, hash=digest, reason=salted_reason))
        state, events = as_json(step.state), as_json(step.events)
        self.db.add(Snapshot(**where, format=FORMAT, state=state, events=events))
        self.state = step.state
        self._remember(game.head, step.state, digest)

    def full_record(self, reasons: bool = True) -> Record:
        """Return every input to the rules. It gives away all secrets."""
        mine = select(Journal).where(Journal.game_id == self.row.id)
        return Record(
            game=self.row.name,
            seed=self.row.seed,
            seed_hash=sha256(self.row.seed),
            journal=[
                link_of(row.entry, row.hash, row.reason if reasons else "")
                for row in self.db.exec(mine.order_by(col(Journal.position)))
            ],
            position=self.rules.position(self.view(GM)),
        )

    def final_record(self, reasons: bool = True) -> str:
        if self.row.status != "finished":
            raise Declined("The record is open to all once the game is over.")
        return msgspec.json.format(as_json(self.full_record(reasons)), indent=1)

    # What it waits for

    def prompts(self) -> dict[str, Prompt]:
        if self.row.agreed:
            return {}
        if self._cached_prompts[0] is not self.state:
            self._cached_prompts = (self.state, self.rules.prompts(self.state))
        return {prompt.id: prompt for prompt in self._cached_prompts[1]}

    def invited(self) -> set[str]:
        return {name for prompt in self.prompts().values() for name in prompt.invited}

    def clocks(self, *where: Any) -> Sequence[Clock]:
        return self.all_clocks(~col(Clock.undone), *where)

    def all_clocks(self, *where: Any) -> Sequence[Clock]:
        """Return the game's clocks, including those that a rollback has undone."""
        return Query(_CLOCKS.where(*where), fresh=True).all(self.db, game=self.row.id)

    def open_clocks(self) -> Sequence[Clock]:
        were_open = _OPEN_CLOCKS.once(self.db, game=self.row.id)
        return [clock for clock in were_open if clock.closed_at is None]

    def clock(self, clock_id: int) -> Clock:
        """Return one of the game's clocks, which takes no query if it is open."""
        found = (clock for clock in self.open_clocks() if clock.id == clock_id)
        return next(found, None) or self.db.get_one(Clock, clock_id)

    def last_clock(self) -> Clock:
        return self._last_clock or _LAST_CLOCK.all(self.db, game=self.row.id)[0]

    def closed_since(self, position: int) -> Sequence[Clock]:
        """Return the clocks that have closed after a position of the journal."""
        return _CLOSED_SINCE.all(self.db, game=self.row.id, position=position)

    def clock_for(self, seat: Seat | None) -> Clock:
        """The open prompt that concerns a seat most or, in a finished game, the last one."""
        prompts = self.prompts()
        name = seat.name if seat else PUBLIC

        def remoteness(clock: Clock) -> tuple[bool, bool]:
            return clock.stopped_at is not None, name not in prompts[clock.prompt].asked

        return min(self.open_clocks(), key=remoteness, default=None) or self.last_clock()

"""A seat's press, sorted into conversations by what that seat can see of each message."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, String, cast, true
from sqlmodel import and_, col, func, or_, select

from gm.service.core.loaded_game import LoadedGame
from gm.service.press import press
from gm.service.press.conversation_keys import EVERYONE, UNSIGNED, key, key_of
from gm.store.tables import Press, Seat


@dataclass(frozen=True)
class Part:
    """Some messages in a row, oldest first."""

    messages: list[press.Message]
    more: bool  # the limit has left some out


def members(game: LoadedGame, seat: Seat, named: str) -> list[str] | None:
    """The others in a conversation, or None if there can be no such conversation."""
    if named in (EVERYONE, UNSIGNED):
        return []
    names = [name for name in game.seats if name.lower() in named.split("+")]
    return names if names and key_of(game, seat, names) == named else None


def latest(game: LoadedGame, seat: Seat) -> dict[str, press.Message]:
    """Return the last message of each of a seat's conversations, the newest first."""
    colour = (col(Press.broadcast), col(Press.grey), col(Press.blind))
    envelope = (col(Press.sender), cast(Press.recipients, String), *colour)
    last = select(func.max(Press.id)).where(press.visible_to(seat)).group_by(*envelope)
    query = select(Press).where(col(Press.id).in_(last)).order_by(col(Press.id).desc())
    found: dict[str, press.Message] = {}
    for row in game.db.exec(query):
        message = press.as_seen(row, seat.name)
        found.setdefault(key(game, seat, message), message)
    return found


def find(game: LoadedGame, seat: Seat, handle: str) -> Press | None:
    """Find a message that a seat sent or got."""
    return game.db.exec(select(Press).where(Press.handle == handle, press.visible_to(seat))).first()


def part(
    game: LoadedGame,
    seat: Seat,
    named: str | None,
    most: int | None,
    before: Press | None = None,
    after: Press | None = None,
) -> Part:
    """Return the last messages of a conversation, or of all. With `after`, return the first."""
    query = select(Press).where(press.visible_to(seat), _belongs_to(game, seat, named))
    if before:
        query = query.where(Press.id < before.id)
    if after:
        query = query.where(Press.id > after.id).order_by(col(Press.id))
    else:
        query = query.order_by(col(Press.id).desc())
    rows = game.db.exec(query.limit(most and most + 1)).all()
    kept = sorted(rows[:most], key=lambda row: row.id)
    return Part([press.as_seen(row, seat.name) for row in kept], more=len(rows) > len(kept))


def is_masked(game: LoadedGame, seat: Seat, named: str) -> bool:
    """Whether a signed message now would give away who wrote grey press."""
    telling = or_(Press.sender == seat.name, col(Press.blind))
    query = select(Press).where(telling, press.visible_to(seat), _belongs_to(game, seat, named))
    last = game.db.exec(query.order_by(col(Press.id).desc()).limit(1)).first()
    return last is not None and (last.grey or last.sender != seat.name)


def _belongs_to(game: LoadedGame, seat: Seat, named: str | None) -> ColumnElement[bool]:
    """Return as a condition what `conversation_keys.key` decides of a message that a seat sees."""
    if named is None:
        return true()
    if named == EVERYONE:
        return col(Press.broadcast).is_(True)
    own = col(Press.sender) == seat.name
    unsigned = or_(and_(col(Press.grey), ~own), and_(col(Press.blind), own))
    if named == UNSIGNED:
        return and_(~col(Press.broadcast), unsigned)
    inside = members(game, seat, named) or []
    outside = [name for name in game.seats if name not in (seat.name, *inside)]
    people = [*map(press.involves, inside), *(~press.involves(name) for name in outside)]
    return and_(~col(Press.broadcast), ~unsigned, *people)

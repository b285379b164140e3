"""Counts the messages of each conversation that a seat's holder has not opened or answered."""

from gm.games.api import GM
from gm.service.core.loaded_game import LoadedGame
from gm.service.press.conversation_keys import EVERYONE, UNSIGNED, Addressed, key
from gm.store.tables import Seat

_SHARED = (EVERYONE, UNSIGNED)  # an answer to one message here is no answer to the rest


def total(holder: Seat) -> int:
    return sum(holder.unread_press.values())


def clear(holder: Seat, conversation: str) -> None:
    _set(holder, conversation, 0)


def note_arrival(game: LoadedGame, reader: Seat, message: Addressed) -> None:
    named = key(game, reader, message)
    for holder in _holders(game, reader):
        _set(holder, named, holder.unread_press.get(named, 0) + 1)


def note_sending(game: LoadedGame, writer: Seat, message: Addressed) -> None:
    """Take a message to named seats as the answer to all that they have written."""
    if (named := key(game, writer, message)) not in _SHARED:
        for holder in _holders(game, writer):
            clear(holder, named)


def note_answer(game: LoadedGame, reader: Seat, answered: Addressed) -> None:
    """Note a reply to one message, which may go to fewer seats than the message did."""
    named = key(game, reader, answered)
    for holder in _holders(game, reader):
        _set(holder, named, holder.unread_press.get(named, 0) - 1 if named in _SHARED else 0)


def _holders(game: LoadedGame, seat: Seat) -> list[Seat]:
    return game.gms if seat.name == GM else [seat]


def _set(holder: Seat, conversation: str, count: int) -> None:
    counts = holder.unread_press | {conversation: count}
    holder.unread_press = {named: left for named, left in counts.items() if left > 0}

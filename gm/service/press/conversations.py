"""A seat's press, sorted into conversations by what that seat can see of each message."""

from collections.abc import Iterable

from gm.service.core.loaded_game import LoadedGame
from gm.service.press import press
from gm.service.press.conversation_keys import EVERYONE, UNSIGNED, key, key_of
from gm.store.tables import Seat


def members(game: LoadedGame, seat: Seat, named: str) -> list[str] | None:
    """The others in a conversation, or None if there can be no such conversation."""
    if named in (EVERYONE, UNSIGNED):
        return []
    names = [name for name in game.seats if name.lower() in named.split("+")]
    return names if names and key_of(game, seat, names) == named else None


def of_seat(game: LoadedGame, seat: Seat) -> dict[str, list[press.Message]]:
    """Group a seat's press by conversation, the one with the latest message first."""
    found: dict[str, list[press.Message]] = {}
    for message in press.messages(game, seat):
        named = key(game, seat, message)
        found[named] = [*found.pop(named, []), message]
    return dict(reversed(found.items()))


def is_masked(seat: Seat, messages: Iterable[press.Message]) -> bool:
    """Whether a signed message now would give away who wrote grey press."""
    masked = False
    for message in messages:
        masked = message.grey if message.sender == seat.name else masked or message.blind
    return masked

"""Names the conversation that a message belongs to, by what its reader can see of it."""

from collections.abc import Iterable
from typing import Protocol

from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Seat

EVERYONE = "everyone"
UNSIGNED = "unsigned"  # grey press, which must not be filed under its sender, and answers to it


class Addressed(Protocol):
    """The part of a `press.Message` that decides its conversation."""

    @property
    def sender(self) -> str | None: ...
    @property
    def recipients(self) -> tuple[str, ...]: ...
    @property
    def broadcast(self) -> bool: ...


def key(game: LoadedGame, seat: Seat, message: Addressed) -> str:
    if message.broadcast:
        return EVERYONE
    if message.sender is None or not message.recipients:
        return UNSIGNED
    return key_of(game, seat, (message.sender, *message.recipients))


def key_of(game: LoadedGame, seat: Seat, names: Iterable[str]) -> str:
    others = set(names) - {seat.name}
    return "+".join(name.lower() for name in game.seats if name in others)

"""Press that was mailed with orders in it, and held: showing it and settling it outside mail."""

import zlib
from typing import Literal

from msgspec import Struct

from gm.mail.commands import types
from gm.mail.handlers import held_press
from gm.render.text import refusal_reason
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, as_json
from gm.service.play import orders, receipts, submit
from gm.service.play.submission import Request
from gm.service.press import press
from gm.store.tables import Seat

Action = Literal["send", "file", "drop"]


class HeldPress(Struct, frozen=True):
    """Mailed press that was not sent, since `orders` in it are for the writer's own pieces."""

    to: str
    text: str
    orders: list[str]
    stamp: str  # changes if another message takes its place


def of(seat: Seat) -> HeldPress | None:
    held = held_press.stored(seat)
    if held is None:
        return None
    stamp = str(zlib.crc32(as_json((held.prompt, held.to, held.text, held.grey)).encode()))
    return HeldPress(held_press.readers(held), held.text, list(held.orders), stamp)


def settle(game: LoadedGame, seat: Seat, action: Action, stamp: str) -> str:
    """Send held press, file its orders or drop it, and return what to tell its writer."""
    shown = of(seat)
    if shown is None:
        raise Declined(held_press.NOTHING_HELD)
    if shown.stamp != stamp:
        raise Declined("Nothing was done: the held press has changed. Look at it again.")
    if action == "drop":
        seat.held_press = {}
        return "The held press is dropped."
    command = held_press.settled(game, seat, types.SettlePress(send=action == "send"))
    if isinstance(command, types.Orders):
        return _file(game, seat, command)
    to = command.to
    answering = press.received(game, seat, command.answers) if command.answers else None
    sent = press.send(game, seat, to, command.text, command.broadcast, command.grey, answering)
    cuts = f" {press.describe_cuts(sent)}" if sent.cut else ""
    return f"Press sent to {press.addressees(sent)}.{cuts}"


def _file(game: LoadedGame, seat: Seat, command: types.Orders) -> str:
    result = submit.submit(game, seat, Request(command.lines, via="site"))
    if orders.kind(game).MAILS_SITE_RECEIPTS:
        receipts.send(game, seat, result)
    said = [f"Taken: {'; '.join(result.accepted) or 'nothing'}."]
    said += [f'Not taken: "{no.line}" ({refusal_reason(no)}).' for no in result.refused]
    rest = ["The rest of the message is still held."] if of(seat) else []
    return " ".join([*said, *result.warnings, *rest])

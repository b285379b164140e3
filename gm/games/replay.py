"""Checks a finished game's record by playing it again. docs/record.md describes the format."""

import hashlib
from typing import Any, Literal

import msgspec
from msgspec import Struct

from gm.games import registry
from gm.games.api import GM, AnyRuleset, Ending, SetupError
from gm.games.dice import Dice


class Link(Struct, frozen=True):
    entry: str  # JSON, hashed as it stands
    hash: str


class Record(Struct, frozen=True, kw_only=True):
    fogpost_record: Literal[1] = 1
    game: str
    seed: str
    seed_hash: str
    journal: list[Link]
    position: dict[str, Any]  # at the end


class Entry(Struct, frozen=True):
    """The fields of every kind of journal entry."""

    kind: Literal["start", "orders", "close", "leave", "rejoin", "finish", "override"]
    rules: int
    seat: str = ""
    prompt: str = ""
    orders: list[Any] = []
    ruleset: str = ""
    seats: list[str] = []
    options: dict[str, Any] = {}
    position: dict[str, Any] | None = None
    ending: Ending | None = None
    what: str = ""
    reason: str = ""


class Unsound(Exception):
    """The text names the first thing that does not hold."""


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def verify(record: Record) -> list[Entry]:
    """Returns the journal's entries."""
    if sha256(record.seed) != record.seed_hash:
        raise Unsound("The seed does not match its hash.")
    entries, chain = [], ""
    for number, link in enumerate(record.journal, 1):
        chain = sha256(chain + link.entry)
        if chain != link.hash:
            raise Unsound(f"Step {number} has been changed, or does not follow the one before.")
        try:
            entries.append(msgspec.json.decode(link.entry, type=Entry))
        except msgspec.DecodeError as error:
            raise Unsound(f"Step {number} cannot be read: {error}.") from error
    if not entries:
        raise Unsound("The journal is empty.")
    rules, state = _play(entries, Dice(record.seed))
    if msgspec.to_builtins(rules.position(rules.view(state, GM))) != record.position:
        other = any(entry.rules != rules.version for entry in entries)
        hint = " It was judged by another version of the rules than this one." * other
        raise Unsound(f"The journal does not lead to the final position.{hint}")
    return entries


def _play(entries: list[Entry], dice: Dice) -> tuple[AnyRuleset, Any]:
    first, number = entries[0], 1
    try:
        rules = registry.load(first.ruleset)
        options = registry.settle(rules, first.options)
        state = rules.start(first.seats, options, dice, first.position).state
        for entry in entries[1:]:
            number += 1
            state = _step(rules, state, entry, dice)
    except (SetupError, ValueError) as error:
        raise Unsound(f"Step {number} cannot be played: {error}.") from error
    return rules, state


def _step(rules: AnyRuleset, state: Any, entry: Entry, dice: Dice) -> Any:
    if entry.kind == "orders":
        orders = msgspec.convert(entry.orders, list[rules.order_type])  # type: ignore[name-defined]
        receipt = rules.check(rules.view(state, entry.seat), [str(order) for order in orders])
        if receipt.refused:
            refusal = receipt.refused[0]
            raise ValueError(f"{entry.seat} could not order {refusal.line}, as {refusal.why}")
        return rules.submit(state, entry.seat, orders, dice).state
    if entry.kind == "close":
        return rules.close(state, entry.prompt, dice).state
    if entry.kind in ("leave", "rejoin"):
        return (rules.leave if entry.kind == "leave" else rules.rejoin)(state, entry.seat).state
    if entry.kind == "finish" and entry.ending:
        return rules.finish(state, entry.ending).state
    if entry.kind != "override":
        raise ValueError(f"a {entry.kind} entry does not belong here")
    return state

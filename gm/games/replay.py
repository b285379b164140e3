"""Checks a game's record by playing it again. docs/record.md describes the format."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from gm.games import registry
from gm.games.api import GM, AnyRuleset, Ending
from gm.games.dice import Dice

Draw = tuple[str, int, int]  # the label, the sides, and what came up


# Of one entry, in characters. Real ones have a few thousand at most, but for a pasted position.
LONGEST_ENTRY = 500_000
# Of all entries together. Decoded, each list, object or item takes some hundred bytes.
MOST_VALUES = 1_000_000


class Link(Struct, frozen=True, omit_defaults=True):
    entry: str  # JSON, hashed as it stands
    hash: str
    # Only in the players' copy. The entry's `reason_hash` vouches for these.
    reason: str = ""
    reason_salt: str = ""


class Record(Struct, frozen=True, kw_only=True):
    fogpost_record: Literal[1] = 1
    game: str
    seed: str
    seed_hash: str
    journal: list[Link]
    position: dict[str, Any]  # at the end


class Entry(Struct, frozen=True):
    """The fields of every kind of journal entry."""

    kind: Literal[
        "start", "orders", "close", "leave", "rejoin", "finish", "override", "edit", "rollback"
    ]
    rules: int
    seat: str = ""
    prompt: str = ""
    orders: list[Any] = []
    ruleset: str = ""
    seats: list[str] = []
    options: dict[str, Any] = {}
    position: dict[str, Any] | None = None
    ending: Ending | None = None
    gm: str = ""  # what the players were told of their GM at the start
    # What came of it. Older entries have neither.
    dice: list[Draw] | None = None
    outcome: str = ""
    # Of an override. Players are told all but `detail` and `edits` at the time.
    by: str = "host"
    what: str = ""
    reason: str = ""  # only older entries hold it themselves
    reason_hash: str = ""
    detail: list[str] = []
    edits: list[str] = []
    # Of a rollback: the step whose state it restores, and the dice from then on.
    to: int = 0
    salt: str = ""
    seed: str = ""

    @property
    def is_override(self) -> bool:
        return bool(self.reason or self.reason_hash)


class Unsound(Exception):
    """A record that fails a check. The text names the first thing that does not hold."""


class WatchedDice(Dice):
    """A game's own dice, which remember their draws for the journal."""

    def __init__(self, seed: str, salt: str = "") -> None:
        super().__init__(f"{seed} {salt}" if salt else seed)
        self._draws: list[Draw] = []

    def draw(self, label: str, sides: int) -> int:
        self._draws.append((label, sides, super().draw(label, sides)))
        return self._draws[-1][2]

    def take_draws(self) -> list[Draw]:
        draws, self._draws = self._draws, []
        return draws


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def reason_hash(salt: str, reason: str) -> str:
    """Hash a reason, with a salt so that those who lack it cannot try guesses."""
    return sha256(f"{salt} {reason}")


def outcome(rules: AnyRuleset, state: Any, seat: str) -> str:
    """A digest of the true position, and of what the seat that acted has on file."""
    filed = rules.check(rules.view(state, seat), ()).standing if seat else ()
    seen = [rules.position(rules.view(state, GM)), [str(order) for order in filed]]
    return hashlib.sha256(msgspec.json.encode(seen, order="deterministic")).hexdigest()[:16]


def fresh_salt(earlier_rollbacks: int) -> str:
    """The salt of the next fresh dice: fixed, so that nobody can try several and keep the best."""
    return f"rollback {earlier_rollbacks + 1}"


def chained(record: Record) -> list[Entry]:
    """The journal's entries, if each follows the one before. Nothing is played."""
    if sha256(record.seed) != record.seed_hash:
        raise Unsound("The seed does not match its hash.")
    entries, chain, values = [], "", 0
    for number, link in enumerate(record.journal, 1):
        values += sum(map(link.entry.count, ",[{"))
        if len(link.entry) > LONGEST_ENTRY or values > MOST_VALUES:
            raise Unsound(f"At step {number}, the journal is past the limit of its size.")
        chain = sha256(chain + link.entry)
        if chain != link.hash:
            raise Unsound(f"Step {number} has been changed, or does not follow the one before.")
        try:
            entry = msgspec.json.decode(link.entry, type=Entry)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Unsound(f"Step {number} cannot be read: {error}.") from error
        if link.reason:
            if reason_hash(link.reason_salt, link.reason) != entry.reason_hash:
                raise Unsound(f"The reason for step {number} has been changed.")
            entry = msgspec.structs.replace(entry, reason=link.reason)
        entries.append(entry)
    if not entries:
        raise Unsound("The journal is empty.")
    return entries


def verify(record: Record) -> list[Entry]:
    """Check the chain, play the game again, and return the journal's entries."""
    entries = chained(record)
    rules, states = play(record.seed, entries)
    if msgspec.to_builtins(rules.position(rules.view(states[-1], GM))) != record.position:
        other = _other_rules(rules, entries)
        raise Unsound(f"The journal does not lead to the final position.{other}")
    return entries


def play(seed: str, entries: list[Entry]) -> tuple[AnyRuleset, list[Any]]:
    """Play the entries, and return the rules and the state after each."""
    try:
        game = _Replay(registry.load(entries[0].ruleset), seed)
    except ValueError as error:
        raise Unsound(f"Step 1 cannot be played: {error}.") from error
    for number, entry in enumerate(entries, 1):
        try:
            game.take(entry)
        except ValueError as error:
            why = f"{str(error).removesuffix('.')}.{_other_rules(game.rules, entries[:number])}"
            raise Unsound(f"Step {number} cannot be played: {why}") from error
    return game.rules, game.states


def _other_rules(rules: AnyRuleset, entries: list[Entry]) -> str:
    if any(entry.rules != rules.version for entry in entries):
        return " It was judged by another version of the rules than this one."
    return ""


def first_state(rules: AnyRuleset, entry: Entry, dice: Dice) -> Any:
    """Play the entry that starts a game."""
    options = registry.settle(rules, entry.options)
    return rules.start(entry.seats, options, dice, entry.position).state


def next_state(rules: AnyRuleset, state: Any, entry: Entry, dice: Dice) -> Any:
    """Play a later entry, other than a rollback."""
    match entry.kind:
        case "orders":
            return rules.submit(state, entry.seat, _allowed(rules, state, entry), dice).state
        case "close":
            return rules.close(state, entry.prompt, dice).state
        case "leave":
            return rules.leave(state, entry.seat).state
        case "rejoin":
            return rules.rejoin(state, entry.seat).state
        case "finish" if entry.ending:
            return rules.finish(state, entry.ending).state
        case "edit":
            return rules.override(state, entry.edits, dice).state
        case "override":
            return state
    raise ValueError(f"a {entry.kind} entry does not belong here")


def _allowed(rules: AnyRuleset, state: Any, entry: Entry) -> list[Any]:
    orders = msgspec.convert(entry.orders, list[rules.order_type])  # type: ignore[name-defined]
    view = rules.view(state, entry.seat)
    for refusal in rules.check(view, [str(order) for order in orders]).refused:
        raise ValueError(f"{entry.seat} could not order {refusal.line}, as {refusal.why}")
    return orders


class _Replay:
    def __init__(self, rules: AnyRuleset, seed: str) -> None:
        self.rules = rules
        self.states: list[Any] = []
        self._seats: Sequence[str] = ()
        self._seed = seed
        self._dice = WatchedDice(seed)
        self._salts = [""]  # and one for each rollback

    def take(self, entry: Entry) -> None:
        self.states.append(self._step(entry) if self.states else self._start(entry))
        drawn = self._dice.take_draws()
        for label, sides, value in entry.dice or ():
            if sides < 1 or self._dice.draw(label, sides) != value:
                raise ValueError(f"the seed does not give {value} for the die {label!r}")
        self._dice.take_draws()
        if entry.dice is not None and not set(drawn) <= set(entry.dice):
            raise ValueError("it rolls other dice than those recorded")
        if entry.outcome and entry.outcome != outcome(self.rules, self.states[-1], entry.seat):
            raise ValueError("it does not have the outcome that was recorded")

    def _start(self, entry: Entry) -> Any:
        options = registry.settle(self.rules, entry.options)
        self.rules = self.rules.for_options(options)
        self._seats = self.rules.seats_for(options)
        return first_state(self.rules.for_version(entry.rules), entry, self._dice)

    def _step(self, entry: Entry) -> Any:
        if entry.seat and entry.seat not in self._seats:
            raise ValueError(f"there is no seat {entry.seat!r}")
        if entry.kind == "rollback":
            return self._roll_back(entry)
        return next_state(self.rules.for_version(entry.rules), self.states[-1], entry, self._dice)

    def _roll_back(self, entry: Entry) -> Any:
        if not 1 <= entry.to <= len(self.states):
            raise ValueError(f"there is no earlier step {entry.to} to go back to")
        if entry.salt not in (*self._salts, fresh_salt(len(self._salts) - 1)):
            raise ValueError("its dice are neither earlier ones nor the next fresh ones")
        self._salts.append(entry.salt)
        self._seed = entry.seed or self._seed
        self._dice = WatchedDice(self._seed, entry.salt)
        return self.states[entry.to - 1]

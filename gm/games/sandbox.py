"""Plays a case (docs/judge.md) with the rules alone: no database, clock or mail."""

from collections.abc import Iterator
from typing import Any

import msgspec

from gm.games import registry
from gm.games.api import GM, AnyRuleset, Event, Refusal, SetupError, Step
from gm.games.dice import Dice

# A slip in a year must not leave the judge playing empty phases for hours.
MOST_EMPTY_PHASES = 1000


class Turn(msgspec.Struct, forbid_unknown_fields=True):
    phase: str
    orders: dict[str, list[str]] = {}
    note: str = ""


class Case(msgspec.Struct):
    ruleset: str
    options: dict[str, Any] | None = None
    seed: str | int | None = None
    position: dict[str, Any] | None = None
    dice: dict[str, int] = {}
    turns: list[Turn] = []


class Sandbox:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.rules: AnyRuleset = registry.load(case.ruleset)
        self.dice = Dice("" if case.seed is None else str(case.seed), case.dice)
        self.refused: dict[str, list[Refusal]] = {}
        self.skipped: list[str] = []  # turns whose phase was never played
        self._untold: list[Event[Any]] = []
        options = registry.settle(self.rules, case.options or {})
        self._take(self.rules.start(self.rules.seats, options, self.dice, case.position))

    def _take(self, step: Step[Any, Any]) -> None:
        self.state = step.state
        self._untold += step.events

    def position(self, viewer: str = GM) -> dict[str, Any]:
        return self.rules.position(self.rules.view(self.state, viewer))

    def play(self) -> Iterator[tuple[str, list[Event[Any]]]]:
        """After each phase: its name, and the events since the one before."""
        for turn in self.case.turns:
            for seat in turn.orders:
                if seat not in self.rules.seats:
                    seats = ", ".join(self.rules.seats)
                    raise SetupError(f"{turn.phase} has orders for {seat!r}; the seats are {seats}")
            yield from self._reach_and_play(turn)

    def _reach_and_play(self, turn: Turn) -> Iterator[tuple[str, list[Event[Any]]]]:
        wanted = self.rules.rank(turn.phase)
        for _ in range(MOST_EMPTY_PHASES):
            open_now = self.rules.open_prompts(self.state)
            if turn.phase in open_now:
                self._submit(turn)
                yield self._close(turn.phase)
                return
            if wanted is None:
                raise SetupError(f"{turn.phase!r} is not a phase of {self.rules.title}")
            if not open_now or (self.rules.rank(open_now[0]) or 0) > wanted:
                self.skipped.append(turn.phase)
                return
            yield self._close(open_now[0])
        raise SetupError(f"{turn.phase} is more than {MOST_EMPTY_PHASES} phases away")

    def _submit(self, turn: Turn) -> None:
        for seat, lines in turn.orders.items():
            for batch in self.rules.batches(lines):
                receipt = self.rules.check(self.rules.view(self.state, seat), batch)
                if receipt.refused:
                    self.refused.setdefault(seat, []).extend(receipt.refused)
                if receipt.accepted:
                    self._take(self.rules.submit(self.state, seat, receipt.accepted, self.dice))

    def _close(self, prompt: str) -> tuple[str, list[Event[Any]]]:
        if prompt in self.rules.open_prompts(self.state):
            self._take(self.rules.close(self.state, prompt, self.dice))
        events, self._untold = self._untold, []
        return prompt, events

"""Bots play a whole game, with the rules alone."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from gm.games import registry
from gm.games.api import GM, AnyRuleset, SetupError, Step
from gm.games.dice import Dice

# Bots can reach a stalemate, and never agree a draw.
MOST_TURNS = 600


class Action(Struct, frozen=True):
    """A seat's orders or, with no seat, the closing of a prompt."""

    prompt: str
    seat: str | None = None
    orders: tuple[Any, ...] = ()


class Simulation:
    def __init__(
        self,
        rules: AnyRuleset,
        seed: str,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        position: Mapping[str, Any] | None = None,
    ) -> None:
        if players and players > len(rules.seats):
            raise SetupError(f"{rules.title} has only {len(rules.seats)} seats")
        self.rules = rules
        self.dice = Dice(seed)
        settled = registry.settle(rules, options or {})
        self.state = rules.start(rules.seats[:players], settled, self.dice, position).state
        self.turns = self.actions = self.waits = 0

    def apply(self, action: Action) -> Step[Any, Any]:
        if action.seat is None:
            step = self.rules.close(self.state, action.prompt, self.dice)
            self.turns += 1
        else:
            step = self.rules.submit(self.state, action.seat, action.orders, self.dice)
            self.actions += len(action.orders)
        self.state = step.state
        return step

    def play(self) -> Iterator[tuple[Action, Step[Any, Any]]]:
        while self.turns < MOST_TURNS and (prompts := self.rules.prompts(self.state)):
            stopped = {prompt.stops for prompt in prompts}
            prompt = next(prompt for prompt in prompts if prompt.id not in stopped)
            self.waits += bool(prompt.needed)
            for seat in prompt.asked:
                yield from self._answer(prompt.id, seat)
            if prompt.id in self.rules.open_prompts(self.state):
                yield Action(prompt.id), self.apply(Action(prompt.id))
            else:
                self.turns += 1

    def _answer(self, prompt: str, seat: str) -> Iterator[tuple[Action, Step[Any, Any]]]:
        rules = self.rules
        lines = rules.bot(rules.view(self.state, seat), self.dice.derive(f"bot {seat}"))
        for batch in rules.batches(lines):
            receipt = rules.check(rules.view(self.state, seat), batch)
            if receipt.refused:
                raise RuntimeError(f"in {prompt} the bot of {seat} wrote {receipt.refused[0]}")
            action = Action(prompt, seat, receipt.accepted)
            yield action, self.apply(action)

    def summary(self) -> dict[str, Any]:
        ending = self.rules.ending(self.rules.view(self.state, GM))
        return {
            "ending": ending.how if ending else "unfinished",
            "winners": list(ending.winners) if ending else [],
            "turns": self.turns,
            "actions": self.actions,
            "waits": self.waits,
        }

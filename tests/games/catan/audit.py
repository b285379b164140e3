"""Plays a game of any Catan ruleset by its bots, checks every step, and replays it."""

from collections import Counter

import msgspec

from gm.games import registry
from gm.games.api import PUBLIC, facts_for
from gm.games.dice import Dice
from gm.games.simulation import Simulation
from tests.games.catan.match import flaws


class Noted(Dice):
    def __init__(self, seed):
        super().__init__(seed)
        self.labels = Counter()

    def draw(self, label, sides):
        self.labels[label] += 1
        return super().draw(label, sides)


def stored(value, kind):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


def player_counts(name):
    return registry.load(name).chapters[0][0].players


def audit(name, number, options=None):
    """The game's summary, with its `players` and a count of its `facts` by kind."""
    rules, counts, seed = registry.load(name), player_counts(name), f"audit {number}"
    players = counts[number % len(counts)]
    game = Simulation(rules, seed, players, options)
    actions, facts = [], []
    for action, step in game.play():
        assert not (found := list(flaws(rules, step.state))), (seed, action, found)
        assert action.seat is not None, f"{seed}: the bots left {action.prompt} to its deadline"
        actions.append(action)
        facts += facts_for(step.events, PUBLIC)
    summary = game.summary()
    assert summary["ending"] != "unfinished", seed
    assert stored(facts, list[rules.fact_type]) == facts

    dice, settled = Noted(seed), registry.settle(rules, options or {})
    state = rules.start(rules.seats[:players], settled, dice).state
    closed = set()
    for action in actions:
        before, was_open = stored(state, rules.state_type), set(rules.open_prompts(state))
        state = rules.submit(before, action.seat, action.orders, dice).state
        closed |= was_open - set(rules.open_prompts(state))
        assert closed.isdisjoint(rules.open_prompts(state)), f"{seed}: a prompt's id came again"
    assert state == game.state, f"{seed} replays to another state"
    assert max(dice.labels.values()) == 1, (seed, dice.labels.most_common(1))
    return summary | {"players": players, "facts": Counter(type(f).__name__ for f in facts)}

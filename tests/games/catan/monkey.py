"""Plays as no bot would: any legal order, slips, silence, resignations and a meddling GM."""

import random
from contextlib import suppress

from gm.games import registry
from gm.games.api import GM, EditError
from gm.games.dice import Dice

ODD = (
    "offer wool for ore",
    "offer lumber for grain; wait",
    "offer missile for brick",
    "plan buy buy",
    "always discard ask",
    "always reroll ask",
    "always reroll road settlement city 2",
    "always preroll ask",
    "try buy",
    "raod 1-2",
    "city 1",
    "wait",
    "end",
)
GIFTS = (
    *(
        f"give {{}} {card}"
        for card in ("knight", "knight", "roads", "plenty", "monopoly", "thermo")
    ),
    "give {} 2 lumber 2 brick wool 2 grain 3 ore",
    "set missiles {} 2",
)


def monkey(name, seed, steps, players=4):
    """Yields the ruleset, each state's step, and the dice."""
    rules, rng, dice = registry.load(name), random.Random(seed), Dice(f"monkey {seed}")
    step = rules.start(rules.seats[:players], registry.settle(rules, {}), dice)
    for _ in range(steps):
        yield rules, step, dice
        state = step.state
        if not (prompts := rules.prompts(state)):
            return
        if rng.random() < 0.08:
            step = rules.close(state, rng.choice(prompts).id, dice)
            continue
        if rng.random() < 0.15:
            gift = rng.choice(GIFTS).format(rng.choice(state.table.seats))
            odd = rng.random() < 0.2
            with suppress(EditError):
                edit = rng.choice(rules.edits(rules.view(state, GM))).line if odd else gift
                step = rules.override(state, [edit], dice)
            continue
        seat = rng.choice(rng.choice(prompts).asked if rng.random() < 0.8 else state.table.seats)
        view, luck = rules.view(state, seat), rng.random()
        if luck < 0.4:
            lines = rules.bot(view, dice)
        elif luck < 0.995:
            by_verb = {}
            for line in rules.legal(view):
                by_verb.setdefault(line.split()[0], []).append(line)
            menus = [*by_verb.values(), ODD, ODD]
            lines = [rng.choice(rng.choice(menus)) for _ in range(rng.randint(1, 3))]
        else:
            lines = ["resign"]
        if orders := rules.check(view, lines).accepted:
            assert not rules.check(view, orders).refused, "`fogpost verify` would refuse it"
            step = rules.submit(state, seat, orders, dice)

"""Hidden facts, for a ruleset of which nothing is known but its interface.

A ruleset says twice what a viewer may know: by the audiences of its events, and by its views. A
slip in one shows as a difference from the other. So a game is forked into twins by one cause, a
single draw or one seat's order, and for each viewer:

- while the twins have told it the same, they must show it the same view;
- if the cause made a lasting difference that its view does not show, it must not be told of it.

What a rulebook lets out is both told and shown, and passes. So does a secret that both give away.
"""

from gm.games.api import GM, facts_for
from gm.games.dice import Dice
from tests.games.conformance.course import Move, encode, make, running

FOLLOWED = 2  # deadlines after the fork


class Watched(Dice):
    def __init__(self, seed):
        super().__init__(seed)
        self.drawn = {}

    def draw(self, label, sides):
        self.drawn[label] = super().draw(label, sides), sides
        return self.drawn[label][0]


def _told(rules, step, viewer):
    """Its facts, and what the clock says of who is awaited."""
    clocks = [(p.id, p.needed, p.done, p.awaited, p.invited) for p in rules.prompts(step.state)]
    return encode((facts_for(step.events, viewer), clocks))


def _shown(rules, step, viewer):
    titles = [prompt.title for prompt in rules.prompts(step.state)]
    return encode((rules.view(step.state, viewer), titles))


def _compare(course, twins, viewers, cause, both_ways=True):
    """How many of these viewers a difference is hidden from."""
    rules, hidden = course.rules, 0
    if twins[0].state == twins[1].state:
        return 0
    for deadlines in range(FOLLOWED + 1):
        if not all(rules.prompts(twin.state) for twin in twins):
            break  # the end of a game may lift what was hidden
        for viewer in viewers[:]:
            told, shown = (len({of(rules, t, viewer) for t in twins}) > 1 for of in (_told, _shown))
            assert told or not shown, f"leak: the view of {viewer} shows {cause}, untold"
            if both_ways and not deadlines and not shown:
                facts = [facts_for(twin.events, viewer) for twin in twins]
                assert facts[0] == facts[1], f"leak: {viewer} is told of {cause}, unshown: {facts}"
            if told:
                viewers.remove(viewer)
        hidden = hidden if deadlines else len(viewers)
        if not viewers or not (prompt := running(rules, twins[0].state)):
            break
        twins = [make(rules, twin.state, Move(prompt.id), course.dice) for twin in twins]
    return hidden


def _other_draws(course, state, move, rng):
    """The steps that the move would give if one draw fell otherwise."""
    dice = Watched(course.seed)
    make(course.rules, state, move, dice)
    open_draws = [(label, *draw) for label, draw in dice.drawn.items() if draw[1] > 1]
    for label, fell, sides in open_draws[:1] + open_draws[1:][-1:]:
        loaded = Dice(course.seed, {label: (fell + rng.randrange(1, sides)) % sides})
        yield label, make(course.rules, state, move, loaded)


def _other_orders(course, rng):
    """Pairs of submissions: any two legal orders, and a seat's filed orders less any one."""
    rules = course.rules
    for state, move, _ in course.sample(30, rng):
        seat = move.seat or rng.choice(course.seats)
        view = rules.view(state, seat)
        pair = (rules.check(view, course.any_order(view, rng)).accepted for _ in range(2))
        yield state, [Move(move.prompt, seat, orders) for orders in pair]
    for state, move, _ in () if rules.acts_at_once else course.moments:
        if (count := len(move.orders)) > 1:
            lines = rng.sample([str(order) for order in move.orders], count - 1)
            fewer = rules.check(rules.view(state, move.seat), lines).accepted
            yield state, [move, move._replace(orders=fewer)]


def _truth(rules, step):
    return rules.position(rules.view(step.state, GM))


def secrets_are_kept(course):
    rules, rng, hidden = course.rules, course.chance("leaks"), 0
    onlookers = [viewer for viewer in course.viewers if viewer != GM]
    for state, move, step in course.sample(80, rng):
        for label, twin in _other_draws(course, state, move, rng):
            lasting = _truth(rules, step) != _truth(rules, twin)
            cause = f"the draw {label!r} of {move}"
            hidden += _compare(course, [step, twin], onlookers[:], cause, lasting)
    for state, moves in _other_orders(course, rng):
        if all(move.orders for move in moves):
            twins = [make(rules, state, move, course.dice) for move in moves]
            others = [viewer for viewer in onlookers if viewer != moves[0].seat]
            hidden += _compare(course, twins, others, f"{moves[0]} and not {moves[1]}")
    return hidden

"""What every ruleset owes the service. Each check takes a Course, and fails by an assertion."""

import json
from contextlib import suppress

from gm.games.api import GM, Report, SetupError, facts_for
from gm.games.dice import Dice
from tests.games.conformance.course import Move, encode, make, running, stored, untouched


def survives_storage(value, kind, what):
    assert stored(value, kind) == value, f"{what} comes back from JSON as something else"


def can_be_shown(course, step, viewers):
    """All that the service does with a step."""
    rules = course.rules
    survives_storage(step.state, rules.state_type, "a state")
    assert {viewer for event in step.events for viewer in event.audience} <= {
        *rules.seats,
        *course.viewers,
    }
    for viewer in viewers:
        view, facts = untouched(step.state, rules.view, viewer), facts_for(step.events, viewer)
        survives_storage(view, rules.view_type, "a view")
        survives_storage(facts, list[rules.fact_type], "a fact")
        report = untouched(view, rules.report, facts)
        survives_storage(report, Report, "a report")
        again = rules.report(stored(view, rules.view_type), stored(facts, list[rules.fact_type]))
        assert again == report, "a stored view gives another report"
        rules.standings(view), rules.unordered(view), rules.in_play(view)


def all_can_be_stored(course):
    rules, rng = course.rules, course.chance("storage")
    for _, move, step in course.moments:
        survives_storage(step.state, rules.state_type, "a state")
        survives_storage([*move.orders], list[rules.order_type], "an order")
        facts = [fact for event in step.events for fact in event.facts]
        survives_storage(facts, list[rules.fact_type], "a fact")
    for step in (course.opening, course.moments[-1].step):
        can_be_shown(course, step, course.viewers)
    for moment in course.sample(12, rng):
        can_be_shown(course, moment.step, rng.sample(course.viewers, 2))


def no_state_is_changed(course):
    """Neither by the call that is given it, nor by a later one through what they share."""
    rules, rng = course.rules, course.chance("changes")
    for state, _, _ in course.sample(8, rng):
        seat = rng.choice(course.seats)
        untouched(state, rules.prompts)
        untouched(untouched(state, rules.leave, seat).state, rules.rejoin, seat)
        view = rules.view(state, seat)
        untouched(view, rules.legal), untouched(view, rules.position)
    for state, snapshot in zip(course.states, course.snapshots, strict=True):
        assert encode(state) == snapshot, "a later call changed an earlier state"


def it_replays(course):
    """By a new instance, from stored states and orders, which `check` must accept again."""
    rules, dice = type(course.rules)(), Dice(course.seed)
    step = rules.start(course.seats, course.options, dice)
    assert step == course.opening, "the same seed gives another start"
    for _, move, first in course.moments:
        state = stored(step.state, rules.state_type)
        if move.seat:
            receipt = rules.check(rules.view(state, move.seat), [str(o) for o in move.orders])
            assert not receipt.refused, f"{move} is refused in its canonical spelling"
            move = move._replace(orders=stored(move.orders, list[rules.order_type]))
        step = make(rules, state, move, dice)
        assert step == first, f"{move} replays to another result"


def prompt_ids_are_not_reused(course):
    rules, closed, was_open = course.rules, set(), set()
    for state in course.states:
        prompts = rules.prompts(state)
        ids = [prompt.id for prompt in prompts]
        assert len(set(ids)) == len(ids) and closed.isdisjoint(ids), f"an id came again: {ids}"
        assert list(rules.open_prompts(state)) == ids
        for prompt in prompts:
            named = {*prompt.asked, *prompt.notified, *prompt.needed, *prompt.awaited}
            assert named <= set(course.seats) and prompt.clock in rules.clocks, prompt
            assert prompt.stops in (None, *ids), prompt
        closed |= was_open - set(ids)
        was_open = set(ids)


def sit_out(course, state, deadlines):
    """Nobody answers. Each deadline must close its prompt for good."""
    rules, closed = course.rules, set()
    for _ in range(deadlines):
        if not (prompt := running(rules, state)):
            return
        assert prompt.id not in closed, f"stalled: {prompt.id} is open after its deadline"
        closed.add(prompt.id)
        state = make(rules, state, Move(prompt.id), course.dice).state


def every_deadline_has_a_default(course):
    rules, rng = course.rules, course.chance("silence")
    sit_out(course, course.opening.state, 150)
    for state, _, _ in course.sample(100, rng):
        for prompt in rules.open_prompts(state):
            after = make(rules, state, Move(prompt), course.dice).state
            assert prompt not in rules.open_prompts(after), f"stalled: {prompt} stays open"
            running(rules, after)
    for state, _, _ in course.sample(4, rng):
        for seat in rng.sample(course.seats, rng.randint(1, len(course.seats))):
            state = rules.leave(state, seat).state
        sit_out(course, state, 12)


def legal_orders_are_accepted(course):
    rules, rng, tried = course.rules, course.chance("legal"), 0
    for state, move, _ in course.sample(14, rng):
        seat = move.seat or rng.choice(course.seats)
        view = rules.view(state, seat)
        orders = list(rules.legal(view))
        survives_storage(orders, list[rules.order_type], "an order")
        for order in orders:
            receipt = rules.check(view, [str(order)])
            assert order in receipt.accepted and not receipt.refused, (str(order), receipt.refused)
        for order in rng.sample(orders, min(len(orders), 6)):
            assert rules.is_order(str(order)), f"{order} would be taken for chat"
            assert rules.gesture(view, order).taps or rules.forms(view), f"no taps give {order}"
            rules.timeless(order)
            running(rules, make(rules, state, Move(move.prompt, seat, (order,)), course.dice).state)
        tried += len(orders)
    assert tried, "nothing is ever legal"


def positions_are_accepted(course):
    rules, rng = course.rules, course.chance("positions")
    for state, _, _ in course.sample(15, rng):
        position = rules.position(rules.view(state, GM))
        assert json.loads(json.dumps(position)) == position, "a position is not plain JSON"
        try:
            again = rules.start(course.seats, course.options, course.dice, position)
        except SetupError as error:
            raise AssertionError(f"start refuses a position: {error}: {position}") from error
        sit_out(course, again.state, 2)
        with suppress(SetupError):
            view = rules.view(state, rng.choice(course.seats))
            sit_out(course, rules.imagine(view, course.options, course.dice), 2)
    if rules.position_help:
        position = rules.read_position(rules.position_help)
        rules.start(position.get("seats", rules.seats), course.options, course.dice, position)

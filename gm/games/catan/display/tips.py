"""Teaches `offer`, `plan` and `always`, each at the moment when it would save a wait."""

from collections.abc import Iterator, Sequence

from gm.games.api import Line
from gm.games.catan.actions import follow_ups
from gm.games.catan.actions.standing_answers import AlwaysTrade
from gm.games.catan.engine import haggles
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts
from gm.games.catan.model.cards import lacking, minus, only
from gm.games.catan.model.state import KNIGHT, ROLLED, SETUP, UNROLLED, View

FOLLOW_UPS = (
    'Below an offer, lines such as "if accepted, buy and end" and "otherwise, by tonight, end"'
    " finish your turn for you."
)
LEAVE_OPEN = 'An offer with "end" below it stays open for the round, and nobody waits for it.'
AFTER_STEAL = (
    'If you need not see the stolen card first, put the rest of your turn and "end" below your'
    ' "{}" line.'
)
PASSING = 'With "always pass on", a turn in which you can do nothing ends by itself.'
STANDING_ANSWER = "answers offers for you: it gives the first kinds for the second, card for card"


def tips(rules: Rules, view: View, news: Sequence[facts.Fact]) -> Iterator[Line]:
    table, choice, filed = view.table, view.table.choice, view.orders.filed
    if table.stage == SETUP:
        return
    if "plan" not in filed and any(isinstance(fact, facts.Overdue) for fact in news):
        yield Line('A line such as "plan buy", sent at any time, builds for you at a deadline.')
    if choice:
        verb = rules.verbs.get(f"always {choice.kind}")
        if verb and view.seat in choice.asked and view.seat in choice.pending:
            yield Line(f'"{verb.usage}" answers this for you next time.')
        elif choice.kind == "robber" and view.seat in choice.pending:
            yield Line(AFTER_STEAL.format("robber"))
            yield from _offering(rules, view)
    elif view.seat != table.on_turn:
        yield from _answering(rules, view)
    elif table.stage == UNROLLED:
        yield Line('With "always preroll roll", your turn comes with the dice rolled.')
    elif table.stage == ROLLED:
        yield from _in_turn(rules, view)


def _in_turn(rules: Rules, view: View) -> Iterator[Line]:
    if any(offer.seat == view.seat and offer.awaited for offer in view.table.offers):
        if not follow_ups.on_file(view.orders):
            yield Line(FOLLOW_UPS)
        return
    knight_steals = rules.robber == "robber" and "play knight" in rules.verbs
    if knight_steals and not rules.card_fault(view, KNIGHT):
        yield Line(AFTER_STEAL.format("play knight"))
    yield from _offering(rules, view)
    if "always pass" in rules.verbs.keys() - view.orders.filed and not rules.can_act(view):
        yield Line(PASSING)


def _offering(rules: Rules, view: View) -> Iterator[Line]:
    if "offer" not in rules.verbs or not any(view.hand.cards):
        return
    if line := _useful_offer(rules, view):
        yield line
    yield Line(FOLLOW_UPS)
    yield Line(LEAVE_OPEN)


def _useful_offer(rules: Rules, view: View) -> Line | None:
    """Return an offer of a spare card for the only one that some purchase lacks."""
    cards, spell = view.hand.cards, rules.names(view.table).spell
    for thing, cost in sorted(rules.costs.items(), key=lambda item: -sum(item[1])):
        short, spare = lacking(cards, cost), minus(cards, cost)
        if sum(short) == 1 and max(spare) > 0:
            give = only(spare.index(max(spare)))
            return Line(f"offer {spell(give)} for {spell(short)}", f"for a {thing}")
    return None


def _answering(rules: Rules, view: View) -> Iterator[Line]:
    """Suggest a standing answer: what the seat's land yields most, for what it yields least."""
    table, board = view.table, view.table.board
    is_asked = any(offer.seat == table.on_turn for offer in haggles.awaiting(table, view.seat))
    if not is_asked or AlwaysTrade.name not in rules.verbs.keys() - view.orders.filed:
        return
    pips = dict.fromkeys(rules.yields.values(), 0)
    for corner, (seat, size) in table.pieces.buildings.items():
        for hex in board.frame.hexes_at[corner]:
            if seat == view.seat and board.terrain[hex] in rules.yields:
                pips[rules.yields[board.terrain[hex]]] += size * board.hex_pips[hex]
    ranked = [rules.resources[kind] for kind in sorted(pips, key=lambda kind: -pips[kind])]
    terms = f"{' '.join(ranked[:2])} for {' '.join(ranked[2:])}"
    yield Line(f"{AlwaysTrade.name} {terms}", STANDING_ANSWER)

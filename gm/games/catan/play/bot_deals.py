"""How a computer player trades with others: its answers, counters and offers."""

from collections.abc import Sequence

from gm.games.catan.actions import trading
from gm.games.catan.actions.standing_answers import could_win
from gm.games.catan.engine import haggles
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.board import CITY, SETTLEMENT
from gm.games.catan.model.cards import Cards, covers, lacking, minus, only, plus
from gm.games.catan.model.state import Offer, Table, View

# A rival can gain points in the turn in which an offer that was left open is taken.
SAFE_DISTANCE = 4


def _points_to_go(rules: Rules, table: Table, seat: int) -> int:
    return rules.goal - rules.points(table, seat)


def _is_fair(cards: Cards, gets: Cards, pays: Cards) -> bool:
    """Return whether a deal gives no fewer cards, and leaves no fewer kinds in hand."""
    after = plus(minus(cards, pays), gets)[: len(cards)]  # no wares
    return sum(gets) >= sum(pays) and after.count(0) <= cards.count(0)


def _next_cost(rules: Rules, table: Table, seat: int, cards: Cards) -> Cards:
    """Return the cost of the building that the cards come nearest to; () if none has a site."""
    sites = {CITY: rules.city_spots, SETTLEMENT: rules.settlement_spots}
    nearest = sorted(sites, key=lambda piece: sum(lacking(cards, rules.costs[piece])))
    return next((rules.costs[piece] for piece in nearest if sites[piece](table, seat)), ())


def _swap(rules: Rules, table: Table, cards: Cards, cost: Cards, wanted: Sequence[int]) -> str:
    """Return the terms for a spare card against a wanted one that a cost lacks; "" if none."""
    spare, spell = minus(cards, cost), rules.names(table).spell
    needed = [kind for kind, count in enumerate(spare) if count < 0 and wanted[kind]]
    if not needed or max(spare) < 2:
        return ""
    return f"{spell(only(spare.index(max(spare))))} for {spell(only(needed[0]))}"


def _counter(rules: Rules, view: View, offer: Offer) -> str:
    cards = view.hand.cards
    cost = _next_cost(rules, view.table, view.seat, cards)
    terms = "" if offer.counters else _swap(rules, view.table, cards, cost, offer.give)
    line = f"counter {terms} to {view.table.seats[offer.seat]}"
    return line if terms and rules.allows(view, line) else ""


def answer(rules: Rules, view: View) -> list[str]:
    """Take a fair offer, counter one that holds a card that is needed, and decline the rest."""
    table, names = view.table, rules.names(view.table)
    waiting = haggles.awaiting(table, view.seat)
    offers = [offer for offer in waiting if not could_win(rules, table, offer.seat)]
    for offer in offers:
        for deal in trading.deals(rules, offer):
            line = f"trade {trading.taking_terms(names, deal)}"
            if _is_fair(view.hand.cards, deal.give, deal.take) and rules.allows(view, line):
                return [f"try {line}", "try no"]
    for offer in offers:
        if offer.seat == table.on_turn and (line := _counter(rules, view, offer)):
            return [line, "try no"]
    return ["no"] if waiting else []


def before_ending(rules: Rules, table: Table, seat: int, cards: Cards) -> list[str]:
    """Take an open offer that helps, or leave one for the turns to come. Nobody waits for it."""
    has_to_give = bool(table.offers) or max(cards) > 1
    if "offer" not in rules.verbs or not has_to_give:
        return []
    if not (cost := _next_cost(rules, table, seat, cards)):
        return []
    short = sum(lacking(cards, cost))
    for offer in trading.open_to(table, seat):
        for deal in () if could_win(rules, table, offer.seat) else trading.deals(rules, offer):
            helps = sum(lacking(plus(minus(cards, deal.take), deal.give), cost)) < short
            if helps and covers(cards, deal.take) and sum(deal.give) >= sum(deal.take):
                return [f"try trade {trading.taking_terms(rules.names(table), deal)}"]
    if short != 1 or any(
        _points_to_go(rules, table, s) < SAFE_DISTANCE for s in table.rivals(seat)
    ):
        return []
    terms = _swap(rules, table, cards, cost, cost)
    return [f"try offer {terms}"] if terms else []

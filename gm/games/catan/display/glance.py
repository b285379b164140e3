"""Builds the summary that the site shows beside the map, worded for a page and not a mail."""

import re
from collections import Counter
from collections.abc import Iterator

from gm.games.api import Glance, Line, Section
from gm.games.catan.display.report import Reporter
from gm.games.catan.engine import haggles
from gm.games.catan.model.cards import covers
from gm.games.catan.model.facts import Traded, offer_words
from gm.games.catan.model.state import ROLLED, SETUP
from gm.games.catan.model.words import listed

ELSEWHERE = ("Open offers", "Pieces", "The island")  # among the notices, or on the map

# What a task calls the verbs that are legal, by their first word.
DEEDS = {
    "pray": ("pray",),
    "build": ("road", "ship", "settle", "city", "temple", "wall", "recruit", "improve"),
    "use a knight": ("activate", "promote", "march", "chase"),
    "buy": ("buy",),
    "move a ship": ("sail",),
    "trade": ("trade", "offer", "counter", "yes"),
    "use the bank": ("bank",),
    "give": ("give",),
    "stock the ship": ("stock",),
    "launch": ("launch",),
    "play a card": ("play", "reveal"),
}


def glance(reporter: Reporter) -> Glance:
    table = reporter.table
    live = reporter.playing and not table.ending
    sections = [part for part in reporter.board() if part.title not in ELSEWHERE and part.lines]
    if live and table.stage != SETUP:
        sections.insert(0, Section("What you can afford", tuple(_costs(reporter))))
    if not table.ending:
        sections.append(Section("The goal", (Line(reporter.goal()),)))
    offers = (Line(offer_words(reporter.names, offer)) for offer in table.offers)
    return Glance(
        task=_task(reporter) if live else "",
        counters=tuple(_counters(reporter)) if reporter.playing and table.stage != SETUP else (),
        notices=(*(_warnings(reporter) if live else ()), *offers),
        sections=tuple(sections),
        personal=tuple(_personal(reporter)) if live else (),
    )


def _warnings(reporter: Reporter) -> Iterator[Line]:
    """Yield the mail's warnings. With no news, its headlines are those that still hold."""
    yield from reporter.headlines()
    yield from (Line(_without_examples(warning)) for warning in reporter.warnings())


def _deeds(reporter: Reporter) -> list[str]:
    """Name what the player on turn can do, besides rolling or ending the turn."""
    rules, view = reporter.rules, reporter.view
    verbs = (verb for verb in rules.verbs.values() if verb.is_action and verb.name != "roll")
    legal = {verb.name.split()[0] for verb in verbs if any(rules.legal(view, [verb]))}
    if "offer" in rules.verbs and view.table.stage == ROLLED and any(view.hand.cards):
        legal = (legal - {"bank"}) | {"trade"}
    deeds = [deed for deed, names in DEEDS.items() if legal.intersection(names)]
    return [*deeds, "make another move"] if legal.difference(*DEEDS.values()) else deeds


def _task(reporter: Reporter) -> str:
    """Say what the viewer has to do; "" unless the game waits for them."""
    table, seat, choice = reporter.table, reporter.seat, reporter.table.choice
    rolled = reporter.rolled()
    if choice and seat in choice.pending:
        task = reporter.rules.questions[choice.kind].task(reporter.view, choice)
        return f"{rolled}Now {_without_examples(task)}."
    if seat == table.on_turn and not choice:
        last = "end your turn" if table.stage == ROLLED else "roll the dice"
        return f"{rolled}{listed([*_deeds(reporter), last], 'or').capitalize()}."
    makers = dict.fromkeys(table.seats[offer.seat] for offer in haggles.awaiting(table, seat))
    return " ".join(f"{maker} waits for your answer to an offer." for maker in makers)


def _personal(reporter: Reporter) -> Iterator[Line]:
    """Yield the offers that the viewer is part of, and the viewer's deals of the last round."""
    table, seat, names = reporter.table, reporter.seat, reporter.names
    for offer in table.offers:
        if seat in offer.awaited:
            yield Line(offer_words(names, offer), "waits for your answer")
        elif offer.seat == seat or offer.is_open_to(seat):
            yield Line(offer_words(names, offer))
    for deal in table.deals:
        if seat in (deal.seat, deal.partner) and table.turn - deal.turn < len(table.seats):
            fact = Traded(deal.seat, deal.partner, deal.give, deal.take)
            yield Line(fact.tell(names), tone="good")


def _without_examples(task: str) -> str:
    bare = re.sub(r',? as in "[^"]*"| in the same reply', "", task)
    return re.sub(r'(?:reply )?"([a-z]+)"', r"\1", bare)


def _counters(reporter: Reporter) -> Iterator[Line]:
    rules, hand = reporter.rules, reporter.view.hand
    yield from (Line(str(n), name) for n, name in zip(hand.cards, rules.resources, strict=True))
    for ware in rules.wares:
        yield Line(str(ware.count(reporter.table, reporter.seat)), ware.name)
    yield from (Line(str(n), card, "good") for card, n in Counter(hand.face_down).items())


def _costs(reporter: Reporter) -> Iterator[Line]:
    cards, costs = reporter.view.hand.cards, reporter.rules.costs
    if paid := [thing for thing, cost in costs.items() if covers(cards, cost)]:
        yield Line(f"You have the cards for a {listed(paid, 'or')}.", tone="good")
    yield from reporter.out_of_reach()

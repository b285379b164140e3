"""Words an order as a sentence with its terms and cost, for a player to agree to on the site."""

from gm.games.catan.actions import follow_ups
from gm.games.catan.display.gestures import ALWAYS, CARD, Gestures
from gm.games.catan.engine.base_classes import Order
from gm.games.catan.model.facts import offer_words
from gm.games.catan.model.words import Refused, listed, plural

# By verb: `{}` stands for what follows it, `{each}` for that as a list, and `{price}` for its cost.
# A key with a `_` for each argument comes first, and its `{0}` and `{1}` stand for those.
SENTENCES = {
    "road": "Build a road on {}",
    "settle": "Build a settlement on {}",
    "city": "Enlarge your settlement on {} to a city",
    "buy": "Buy a development card",
    "bank": "Give the bank {}",
    "offer": "Offer your {}",
    "trade": "Trade your {}",
    "discard": "Discard {}",
    "decline": "Decline, and let this chance go",
    "roll": "Roll the dice",
    "withdraw": "Withdraw your offers",
    "play roads": "Play Road Building, and build on {each}",
    "play plenty": "Play Year of Plenty, and take {}",
    "play monopoly": "Play Monopoly, and take everyone's {}",
    "plan": "At your deadline, try to do this: {}",
    "wait": "Send your offers, and keep the turn open",
    "counter": "Offer instead your {}",
    "end": "End your turn",
}
MOVES = ("robber", "pirate", "play knight")


def describe(gestures: Gestures, order: Order) -> str:
    """Return the sentence, without its last mark."""
    price, action = _price(gestures, order), _action(gestures, order)
    is_in_terms = order.verb.name in ("bank", "trade") or "{price}" in _template(gestures, order)
    return f"{action} for {price}" if price and not is_in_terms else action


def _price(gestures: Gestures, order: Order) -> str:
    try:
        price = order.verb.price(gestures.view, order.args)
    except Refused:
        return ""
    return listed(gestures.names.cards(price).split(", ")) if any(price) else ""


def _template(gestures: Gestures, order: Order) -> str:
    return {**SENTENCES, **gestures.sentences}.get(_key(gestures, order), "")


def _key(gestures: Gestures, order: Order) -> str:
    name = order.verb.name
    exact = name + " _" * len(gestures.steps(order.text.removeprefix(name)))
    return exact if exact in gestures.sentences else name


def _filled(gestures: Gestures, order: Order, rest: str) -> str:
    """Return the order's own sentence, or "" if it has none."""
    template, steps = _template(gestures, order), gestures.steps(rest)
    if rest == "default" or (not rest and "{}" in template):
        return ""
    given = steps if _key(gestures, order) != order.verb.name else [rest.removesuffix(" more")]
    return template.format(*given, each=listed(steps), price=_price(gestures, order))


def _action(gestures: Gestures, order: Order) -> str:
    name, path = order.verb.name, gestures.tap_path(order.verb)
    rest = order.text.removeprefix(name).strip()
    if own := gestures.sentence(order):
        return own
    if name == "prefer":
        return _placing(gestures, order, rest.split())
    if name in ("yes", "no"):
        offers = (offer for offer in gestures.table.offers if gestures.seat in offer.awaited)
        if terms := listed(offer_words(gestures.names, offer) for offer in offers):
            return f"{terms}. {'Accept' if name == 'yes' else 'Decline'}"
    if name in follow_ups.NAMES and order.args:
        return _follow_up(gestures, order)
    if name == "always trade" and len(order.args) == 2:
        gives, takes = (listed(side.split(), "or") for side in rest.split(" for "))
        return f"From now on, give {gives} for as many {takes}, and decline other offers"
    if name == "road" and len(order.args) > 1:
        return f"Build roads on {listed(map(gestures.names.edge, order.args))}"
    if name == "undo" and (undoable := gestures.view.orders.undoable):
        return f"Take back {listed(undoable[-1].lines)}, and get your cards back"
    if name in MOVES and rest[:1].isupper():
        return _move(gestures, name, rest.split())
    if filled := _filled(gestures, order, rest):
        return filled
    if path.group == ALWAYS:
        setting = path.settings.get(rest, "").lower() or rest or "none"
        return f"From now on, {path.label.lower()}: {setting}"
    if path.group == CARD:
        return f"Play {path.label}: {rest}" if rest else f"Play {path.label}"
    if rest and path.label.lower() != name:
        return f"{path.label}: {rest}"
    return f"{path.label} {rest}".strip()


def _follow_up(gestures: Gestures, order: Order) -> str:
    orders, *time = order.args
    deeds = ["Keep your turn" if x.text == "wait" else _action(gestures, x) for x in orders]
    when = "If your offer is accepted"
    if time:
        hours, evenings = time
        limit = ("", " by tonight", " by tomorrow night")[evenings]
        when = "If nobody accepts" + (f" within {plural(hours, 'hour')}" if hours else limit)
    return f"{when}, {listed(deed[0].lower() + deed[1:] for deed in deeds)}"


def _move(gestures: Gestures, name: str, words: list[str]) -> str:
    """Word a move of the robber or his like, and what he does there."""
    seats, (place, *deed) = gestures.table.seats, words
    if place in seats:  # he has been removed
        return f"Play a knight, and rob {place}" if name == "play knight" else f"Rob {place}"
    if not gestures.rules.robber:
        return f"Play a knight, and clear {place}"
    move = f"Play a knight on {place}" if name == "play knight" else f"Move the {name} to {place}"
    return f"{move}, and rob {deed[0]}" if deed else move


def _placing(gestures: Gestures, order: Order, words: list[str]) -> str:
    view, choice = gestures.view, gestures.table.choice
    if not order.args:
        return "Clear your list of places"
    if not (choice and choice.kind == "place" and view.seat in choice.pending) or order.args[1:]:
        return f"When your place comes, take the first that is free of {' '.join(words)}"
    corners = words[0].split("-")
    if len(corners) > 2:
        return f"Place settlements on {corners[0]} and {corners[-1]}, and the roads between them"
    piece = gestures.rules.opening_pieces[choice.args[0] - 1]
    route = Gestures.placing(gestures, order.args[0][:2])[1].label
    kinds = [tap.label.lower() for tap in gestures.placing(order.args[0])[2:]]
    at_sea = gestures.names.frame.between[order.args[0][:2]] not in view.table.board.land_edges
    kind = kinds[0] if kinds else "ship" if at_sea else "road"
    return f"Place a {piece} on {corners[0]} and a {kind} on {route}"

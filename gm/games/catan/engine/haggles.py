"""The life of an offer: whom it is put to, what it replaces, and what closes it (B30)."""

from collections.abc import Sequence

from msgspec.structs import replace

from gm.games.catan.engine.game import Game
from gm.games.catan.model import facts
from gm.games.catan.model.state import ROLLED, SETUP, Offer, Table


def awaiting(table: Table, seat: int) -> list[Offer]:
    """Return the offers that wait for a seat's answer."""
    return [offer for offer in table.offers if seat in offer.awaited]


def replaced_by(table: Table, new: Offer) -> tuple[tuple[Offer, ...], Offer]:
    """Return the offers that stay beside a new one, and the new one with its haggle's number."""
    rivals = [seat for seat in table.rivals(new.seat) if new.is_open_to(seat)]
    haggle = max((offer.haggle for offer in table.offers), default=0) + 1
    kept, joined, counters = [], set[int](), False
    for offer in table.offers:
        if offer.seat in rivals and new.seat in offer.awaited:
            left, counters = [new.seat], True
        elif offer.seat == new.seat and not offer.fresh:
            left = [seat for seat in rivals if offer.is_open_to(seat)]
        else:
            left = []
        if not left:
            if (offer.seat, offer.named, offer.terms()) != (new.seat, new.named, new.terms()):
                kept.append(offer)
            continue
        joined.add(offer.haggle)
        if (rest := offer.without(*left)).awaited:
            kept.append(replace(rest, haggle=haggle))
    joined.discard(0)
    stay = tuple(replace(o, haggle=haggle) if o.haggle in joined else o for o in kept)
    return stay, replace(new, haggle=haggle, counters=counters)


def can_trade(table: Table) -> bool:
    return table.stage == ROLLED and not table.choice and not table.overdue


def send(game: Game) -> None:
    """Put new offers to those addressed, whatever their hands."""
    table = game.table
    if table.stage == SETUP or table.ending:
        return
    for offer in table.offers:
        on_turn = offer.seat == table.on_turn
        if not offer.fresh or (on_turn and not can_trade(table)):
            continue
        # An offer to all, made off turn, can be taken only by the player on turn.
        is_put = on_turn or bool(offer.named)
        seats = table.rivals(offer.seat) if is_put else [table.on_turn]
        awaited = tuple(s for s in sorted(seats) if offer.is_open_to(s) and s not in table.away)
        sent = replace(offer, fresh=False, awaited=awaited)
        offers = (sent if other is offer else other for other in table.offers)
        table.offers = tuple(o for o in offers if o is not sent or awaited or not is_put)
        if awaited:
            game.tell_only(awaited, facts.OfferSent(offer.seat), urgent=True)
        elif is_put:
            game.tell_only([offer.seat], facts.Declined(), urgent=True)


def _undecided(table: Table, offer: Offer) -> list[int]:
    """Return the seats that have yet to answer an offer, or are about to be asked."""
    if not (offer.fresh and offer.seat == table.on_turn):
        return list(offer.awaited)
    return [s for s in table.rivals(offer.seat) if offer.is_open_to(s) and s not in table.away]


def decline(game: Game, seat: int, offers: Sequence[Offer] | None = None) -> None:
    """Say no to these offers, or to all that wait for a seat. One left to nobody else is gone."""
    table = game.table
    answered = awaiting(table, seat) if offers is None else offers
    table.offers = tuple(
        offer.without(seat) if offer in answered else offer
        for offer in table.offers
        if offer not in answered or _undecided(table, offer) != [seat]
    )
    for maker in sorted({offer.seat for offer in answered}):
        own = [offer for offer in table.offers if offer.seat == maker]
        if any(_undecided(table, offer) for offer in own):
            game.tell_only([maker], facts.SaidNo(seat))
            continue
        # The maker of a counter has not declined, so "everyone" would be untrue.
        fact = facts.SaidNo(seat) if awaiting(table, maker) else facts.Declined()
        game.tell_only([maker], fact, urgent=True)
        if maker == table.on_turn:
            game.informed = True


def close(game: Game, taken: Offer, taker: int) -> None:
    """Remove an offer that was taken, and the rest of its haggle."""
    table = game.table
    rest = [o for o in table.offers if taken.haggle and o.haggle == taken.haggle and o != taken]
    table.offers = tuple(o for o in table.offers if o != taken and o not in rest)
    for offer in rest:
        if offer.seat not in (taken.seat, taker):
            game.tell_only([offer.seat], facts.OfferClosed("another deal was made"), urgent=True)


def end_turn(game: Game, seat: int) -> None:
    """Close the offers that were for this turn. One made as it ends is for those to come."""
    table, kept = game.table, []
    for offer in table.offers:
        if offer.seat == seat and offer.fresh and not table.overdue:
            kept.append(replace(offer, fresh=bool(offer.named)))
        elif offer.seat == seat:
            if not (offer.haggle or offer.awaited):
                kept.append(replace(offer, fresh=False))
        elif offer.named == (seat,) or (seat in offer.named and offer.awaited == (seat,)):
            game.tell_only([offer.seat], facts.OfferClosed(f"{table.seats[seat]}'s turn ended"))
        else:
            kept.append(offer.without(seat) if seat in offer.named else offer.answered_by(seat))
    table.offers = tuple(kept)

"""Orders that trade with the bank and between players (B7, B8, B30, B39)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from gm.games.catan.actions import follow_ups, terms
from gm.games.catan.engine import haggles
from gm.games.catan.engine.base_classes import AnyTime, Args, Timing, Verb
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts
from gm.games.catan.model.cards import Cards, covers, plus, selections
from gm.games.catan.model.state import NOBODY, ROLLED, ClosedDeal, Offer, Side, Table, View
from gm.games.catan.model.words import Names, Refused, Words, plural

MOST_OFFERS = 5
MOST_SUGGESTED = 5
DEALS_KEPT = 6


class Deal(NamedTuple):
    """One way to take an offer: what its maker would give, and take."""

    offer: Offer
    give: Cards
    take: Cards


def _read_terms(words: Words, wares: bool) -> tuple[Cards, Cards]:
    give = words.cards(wares)
    words.one_of("for")
    take = words.cards(wares)
    terms.check_sides(words, give, take)
    return give, take


def goods_of(rules: Rules, view: View) -> Cards:
    return (*view.hand.cards, *(ware.count(view.table, view.seat) for ware in rules.wares))


def deals(rules: Rules, offer: Offer) -> Iterator[Deal]:
    """Yield every way to take an offer."""

    def choices(side: Side, other: Cards) -> Iterable[Cards]:
        if not side.any:
            return side.options
        stock = [0 if count else side.any for count in other[: len(rules.resources)]]
        return (plus(cards, [0] * len(other)) for cards in selections(stock, side.any))

    gives, takes = offer.terms()
    if gives.any:
        return (Deal(offer, give, take) for take in takes.options for give in choices(gives, take))
    return (Deal(offer, give, take) for give in gives.options for take in choices(takes, give))


def taking_terms(names: Names, deal: Deal) -> str:
    """Spell what follows "trade" in the line that makes a deal."""
    maker = names.seats[deal.offer.seat]
    return f"{names.spell(deal.take)} for {names.spell(deal.give)} with {maker}"


def taking_line(rules: Rules, view: View, offer: Offer) -> str:
    """Return a line that takes an offer: if possible, one that the viewer can pay for."""
    ways, goods = list(deals(rules, offer)), goods_of(rules, view)
    deal = next((way for way in ways if covers(goods, way.take)), ways[0])
    return f"trade {taking_terms(rules.names(view.table), deal)}"


def offer_line(names: Names, offer: Offer) -> str:
    sides = " for ".join(facts.side_words(side, names.spell) for side in offer.terms())
    to = " ".join(names.seats[seat] for seat in offer.named)
    return f"offer {sides} to {to}" if to else f"offer {sides}"


def open_to(table: Table, seat: int) -> list[Offer]:
    return [offer for offer in table.offers if offer.is_open_to(seat)]


class Bank(Verb):
    name = "bank"
    takes = "CARDS for CARDS"

    def read(self, words: Words) -> Args:
        return _read_terms(words, wares=False)

    def check(self, view: View, args: Args) -> None:
        (give, take), table = args, view.table
        rates, worth = self.rules.rates(table, view.seat), 0
        for resource, count in enumerate(give):
            if count % rates[resource]:
                name = self.rules.resources[resource]
                raise Refused(f"the bank takes your {name} in lots of {rates[resource]}")
            worth += count // rates[resource]
        if worth != sum(take):
            raise Refused(f"at your rates that buys {plural(worth, 'card')}, not {sum(take)}")
        self.rules.check_bank(table, take)

    def price(self, view: View, args: Args) -> Cards:
        give: Cards = args[0]
        return give

    def apply(self, game: Game, seat: int, args: Args) -> None:
        game.give(seat, args[1])
        game.tell(facts.Traded(seat, NOBODY, *args))

    def candidates(self, view: View) -> Iterable[str]:
        names, rates = self.rules.resources, self.rules.rates(view.table, view.seat)
        return (
            f"{rates[give]} {names[give]} for 1 {names[take]}"
            for give in range(len(names))
            if view.hand.cards[give] >= rates[give]
            for take in range(len(names))
            if take != give
        )


class MakeOffer(AnyTime):
    name = "offer"
    takes = "CARDS for CARDS [to PLAYER]"

    def read(self, words: Words) -> Args:
        offer = terms.read_offer(words)
        if next(deals(self.rules, offer), None) is None:
            raise Refused('no kind of card is left for "any"')
        return (offer,)

    def made(self, table: Table, seat: int, args: Args) -> Offer:
        """Return the offer. Off turn, one that names nobody answers the player on turn."""
        offer: Offer = replace(args[0], seat=seat, fresh=True)
        answers = any(other.seat == table.on_turn for other in haggles.awaiting(table, seat))
        return replace(offer, to=table.on_turn) if answers and not offer.named else offer

    def check(self, view: View, args: Args) -> None:
        table, offer = view.table, replace(args[0], seat=view.seat)
        if any(seat == view.seat or seat in table.out for seat in offer.named):
            raise Refused("an offer must be to another player in the game")
        others, _ = haggles.replaced_by(table, offer)
        if sum(other.seat == view.seat for other in others) >= MOST_OFFERS:
            raise Refused(f"you have {MOST_OFFERS} offers open; withdraw removes them all")

    def apply(self, game: Game, seat: int, args: Args) -> None:
        table = game.table
        if game.version < 2:
            post(game, seat, args[0])
            return
        was_awaited = [o.seat for o in haggles.awaiting(table, seat)]
        others, offer = haggles.replaced_by(table, self.made(table, seat, args))
        table.offers = (*others, offer)
        game.tell(facts.Offered(offer))
        if seat == table.on_turn:
            game.passing = -1  # the turn must not pass itself under the offer (B38)
        if table.on_turn in was_awaited and offer.is_open_to(table.on_turn):
            game.informed = True  # which gives the player on turn time to use the answer


def post(game: Game, seat: int, offer: Offer) -> None:
    """Add an offer that belongs to no haggle, and so replaces none but its own double."""
    table = game.table
    offer = replace(offer, seat=seat, fresh=seat == table.on_turn)
    key = (seat, offer.named, offer.terms())
    table.offers = (*(o for o in table.offers if (o.seat, o.named, o.terms()) != key), offer)
    game.tell(facts.Offered(offer))


class Counter(MakeOffer):
    name = "counter"
    aliases = ("counter offer", "counter-offer", "counteroffer", "counter with")

    def made(self, table: Table, seat: int, args: Args) -> Offer:
        offer: Offer = replace(args[0], seat=seat, fresh=True)
        return offer if offer.named else replace(offer, to=haggles.awaiting(table, seat)[0].seat)

    def check(self, view: View, args: Args) -> None:
        names = self.rules.names(view.table)
        makers = sorted({offer.seat for offer in haggles.awaiting(view.table, view.seat)})
        if not makers:
            plain = [offer_line(names, args[0])]
            raise Refused("no offer is waiting for your answer", suggestions=plain)
        if len(makers) > 1 and not args[0].named:
            lines = (offer_line(names, replace(args[0], to=maker)) for maker in makers)
            raise Refused("more than one player waits for your answer", "ambiguous", lines)
        super().check(view, args)


class Withdraw(AnyTime):
    name = "withdraw"
    aliases = ("withdraw offer", "withdraw offers")

    def apply(self, game: Game, seat: int, args: Args) -> None:
        kept = tuple(offer for offer in game.table.offers if offer.seat != seat)
        if kept != game.table.offers:
            game.table.offers = kept
            game.tell(facts.Withdrew(seat))

    def candidates(self, view: View) -> Iterable[str]:
        return [""] if any(offer.seat == view.seat for offer in view.table.offers) else []


class Trade(Verb):
    name = "trade"
    takes = "CARDS for CARDS [with PLAYER]"
    timing = Timing.TRADING

    def read(self, words: Words) -> Args:
        sides = _read_terms(words, wares=True)
        if words.left == ["with", "bank"]:
            mended = " ".join(["bank", *words.said[1:]])
            raise Refused("trade is between players", "unreadable", [mended])
        return *sides, words.seat() if words.accept("with", "to") else NOBODY

    def deals(self, view: View, args: Args) -> Sequence[Deal]:
        """Return the deals that the line could make, in turn order after its writer."""
        (give, take, partner), table = args, view.table
        mirrors = [
            deal
            for offer in open_to(table, view.seat)
            for deal in deals(self.rules, offer)
            if (deal.take, deal.give) == (give, take) and partner in (NOBODY, offer.seat)
        ]
        if not mirrors:
            names = self.rules.names(table)
            sides = f"{names.spell(give)} for {names.spell(take)}"
            bank = [f"bank {sides}"] if self.rules.allows(view, f"bank {sides}") else []
            raise Refused("no such offer is open to you", suggestions=[*bank, f"offer {sides}"])
        return sorted(mirrors, key=lambda deal: (deal.offer.seat - view.seat) % len(table.seats))

    def _legal(self, view: View, wanted: Iterable[Deal]) -> list[Deal]:
        legal, refusals = [], []
        for deal in wanted:
            try:
                self._check_deal(view, deal)
                legal.append(deal)
            except Refused as refusal:
                refusals.append(refusal)
        if not legal:
            raise refusals[0]
        return legal

    def _check_deal(self, view: View, deal: Deal) -> None:
        table, maker = view.table, deal.offer.seat
        if fault := self.rules.trade_fault(table, view.seat, maker):
            raise Refused(fault)
        if not covers(goods_of(self.rules, view), deal.take):
            raise Refused(f"you do not hold {self.rules.names(table).cards(deal.take)}")
        for good, ware in enumerate(self.rules.wares, len(self.rules.resources)):
            for receiver, goods in ((view.seat, deal.give), (maker, deal.take)):
                if goods[good]:
                    ware.check(table, receiver, goods[good])

    def check(self, view: View, args: Args) -> None:
        self._legal(view, self.deals(view, args))

    def apply(self, game: Game, seat: int, args: Args) -> None:
        table, view = game.table, game.view(seat)
        for deal in self._legal(view, self.deals(view, args)):
            if covers(goods_of(self.rules, game.view(deal.offer.seat)), deal.give):
                break
        else:
            raise Refused("no deal: whoever offered it cannot pay")  # the exception in B39
        maker = deal.offer.seat
        self._deliver(game, seat, maker, deal.take)
        self._deliver(game, maker, seat, deal.give)
        fact = facts.Traded(seat, maker, deal.take, deal.give)
        game.tell_only([maker], fact, fact, urgent=True)
        haggles.close(game, deal.offer, seat)
        closed = ClosedDeal(table.turn, seat, maker, deal.take, deal.give)
        # `always trade` must see all of this turn's deals, so as to make no second one.
        kept = max(DEALS_KEPT, 1 + sum(old.turn == table.turn for old in table.deals))
        table.deals = (*table.deals, closed)[-kept:]
        if maker == table.on_turn and game.version > 1:
            game.informed = True  # which gives the player on turn time to use the deal

    def _deliver(self, game: Game, giver: int, receiver: int, goods: Cards) -> None:
        game.hand_over(giver, receiver, goods[: len(self.rules.resources)])
        for ware, count in zip(self.rules.wares, goods[len(self.rules.resources) :], strict=True):
            if count:
                ware.move(game, giver, receiver, count)

    def candidates(self, view: View) -> Iterable[str]:
        names, offers = self.rules.names(view.table), open_to(view.table, view.seat)
        ways = (deal for offer in offers for deal in deals(self.rules, offer))
        return dict.fromkeys(taking_terms(names, deal) for deal in ways)


def _put_to(view: View) -> list[Offer]:
    if not (offers := haggles.awaiting(view.table, view.seat)):
        raise Refused("no offer is waiting for your answer")
    return offers


class Pick(NamedTuple):
    """Cards by which a `yes` chooses among an offer's alternatives."""

    side: str  # "give" or "take", as its writer sees it; "" for either
    cards: Cards
    is_counted: bool

    def fits(self, deal: Deal) -> bool:
        sides = {"give": [deal.take], "take": [deal.give], "": [deal.take, deal.give]}[self.side]
        if self.is_counted:
            return self.cards in sides
        return any([*map(bool, side)] == [*map(bool, self.cards)] for side in sides)


def _read_pick(words: Words) -> Pick:
    side = words.one_of("give", "take") if words.next in ("give", "take") else ""
    before = words.left[:]
    cards = words.cards(wares=True)
    read = before[: len(before) - len(words.left)]
    is_counted = max(cards) > 1 or any(word.isdigit() for word in read)
    if not is_counted:
        words.said[-1] = words.said[-1].replace("1 ", "")
    return Pick(side, cards, is_counted)


class Yes(Trade):
    name = "yes"
    aliases = ("yes thanks", "yes thank you")
    takes = ""

    def read(self, words: Words) -> Args:
        if not words.left:
            return ()
        first = _read_pick(words)
        if not words.accept("for"):
            return (first,)
        second = _read_pick(words)
        terms.check_sides(words, first.cards, second.cards)
        return first, second

    def deals(self, view: View, args: Args) -> Sequence[Deal]:
        offers, names = _put_to(view), self.rules.names(view.table)
        ways = [deal for offer in offers for deal in deals(self.rules, offer)]
        if not (picked := [way for way in ways if all(pick.fits(way) for pick in args)]):
            lines = [taking_line(self.rules, view, offer) for offer in offers]
            why = 'those are not the terms of the offer; name your own after "counter"'
            raise Refused(why, "ambiguous", lines)
        if len(offers := list(dict.fromkeys(way.offer for way in picked))) > 1:
            lines = [taking_line(self.rules, view, offer) for offer in offers]
            raise Refused("more than one offer is waiting for your answer", "ambiguous", lines)
        if len(ways := self._legal(view, picked)) > 1:
            lines = [f"trade {taking_terms(names, way)}" for way in islice(ways, MOST_SUGGESTED)]
            raise Refused("the offer leaves you a choice of cards", "ambiguous", lines)
        return ways

    def candidates(self, view: View) -> Iterable[str]:
        return ("",)


class No(AnyTime):
    name = "no"
    aliases = ("no thanks", "no thank you")

    def check(self, view: View, args: Args) -> None:
        _put_to(view)

    def apply(self, game: Game, seat: int, args: Args) -> None:
        if game.version > 1:
            haggles.decline(game, seat)
            return
        table = game.table
        table.offers = tuple(offer.answered_by(seat) for offer in table.offers)
        if not table.awaited():
            game.tell_only([table.on_turn], facts.Declined(), urgent=True)


def send_offers(game: Game, seat: int) -> None:
    """Put this turn's offers to those addressed, as `wait` did in the rules' first version."""
    table = game.table
    if game.version > 1 or table.stage != ROLLED or not any(o.fresh for o in table.offers):
        return
    offers, addressed = [], set[int]()
    for offer in table.offers:
        if offer.fresh:
            to = (s for s in table.rivals(seat) if offer.to in (NOBODY, s) and s not in table.away)
            offer = replace(offer, fresh=False, awaited=tuple(to))
            addressed.update(offer.awaited)
        offers.append(offer)
    table.offers = tuple(offers)
    if addressed:
        game.tell_only(sorted(addressed), facts.OfferSent(seat), urgent=True)
    else:
        game.tell_only([seat], facts.Declined(), urgent=True)


VERBS = (Bank, MakeOffer, Counter, Withdraw, Trade, Yes, No, *follow_ups.VERBS)

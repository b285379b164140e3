"""`always trade`: a standing answer to the offers of the player on turn (B43)."""

from collections.abc import Iterable

from gm.games.catan.actions import trading, undo
from gm.games.catan.engine import haggles
from gm.games.catan.engine.base_classes import Args, Standing
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts
from gm.games.catan.model.cards import Cards, covers
from gm.games.catan.model.state import Offer, Table
from gm.games.catan.model.words import Refused, Words

AWARD_POINTS = 2  # one road can bring so many
MOST_GIVEN = 2  # cards, in a deal that its owner has not seen


class AlwaysTrade(Standing):
    """Its arguments are a setting, or the kinds to give and the kinds to take."""

    name = "always trade"
    takes = "RESOURCE... for RESOURCE..."
    settings = ("no", "ask")

    def read_value(self, words: Words) -> Args:
        if words.next in self.settings:
            return super().read_value(words)
        gives = self._kinds(words)
        words.one_of("for")
        takes = self._kinds(words)
        if both := [kind for kind in gives if kind in takes]:
            raise Refused(f"{words.names.goods[both[0]]} is on both sides")
        return gives, takes

    def _kinds(self, words: Words) -> tuple[int, ...]:
        kinds = [words.kind()]
        while words.left and words.next != "for":
            words.skip("or")
            kinds.append(words.kind())
        return tuple(kinds)


def could_win(rules: Rules, table: Table, seat: int, gain: int = 1) -> bool:
    """Return whether so many more points could win for a seat, if a face-down card is a point."""
    return rules.goal - rules.points(table, seat) <= gain + min(table.face_down[seat], 1)


def answer(game: Game) -> bool:
    """Answer for all who have a standing answer, until one makes a deal. Return whether one did."""
    table = game.table
    if not haggles.can_trade(table):
        return False
    for seat in table.rivals(table.on_turn):
        terms = game.rules.standing(game.view(seat), AlwaysTrade.name)
        offers = [offer for offer in table.offers if _is_put_to(table, offer, seat)]
        if not offers or terms in ((), ("ask",)):
            continue
        if terms != ("no",):
            if _needs_thought(game.rules, table, seat):
                continue
            if any(_take(game, seat, offer, terms) for offer in offers):
                return True
            offers = [offer for offer in offers if not _is_unusual(game.rules, offer)]
        haggles.decline(game, seat, offers)
    return False


def _is_put_to(table: Table, offer: Offer, seat: int) -> bool:
    is_new = offer.fresh and offer.is_open_to(seat)
    return (
        offer.seat == table.on_turn and seat not in table.away and (is_new or seat in offer.awaited)
    )


def _needs_thought(rules: Rules, table: Table, seat: int) -> bool:
    """Return whether a deal could give the game away, or be repeated until a pile is gone."""
    has_dealt = any(d.turn == table.turn and seat in (d.seat, d.partner) for d in table.deals)
    return has_dealt or could_win(rules, table, table.on_turn, gain=AWARD_POINTS)


def _is_unusual(rules: Rules, offer: Offer) -> bool:
    """Return whether an offer is large, or gives more cards than it asks, or a variant's wares."""
    ways, kinds = trading.deals(rules, offer), len(rules.resources)
    return any(
        sum(deal.take) > MOST_GIVEN or sum(deal.give) > sum(deal.take) or any(deal.give[kinds:])
        for deal in ways
    )


def _is_among(cards: Cards, kinds: Iterable[int]) -> bool:
    return {kind for kind, count in enumerate(cards) if count}.issubset(kinds)


def _take(game: Game, seat: int, offer: Offer, terms: Args) -> bool:
    """Take an offer in the first way that fits the terms. Return False if there is none."""
    rules, view, (gives, takes) = game.rules, game.view(seat), terms
    for deal in trading.deals(rules, offer):
        fits = _is_among(deal.take, gives) and _is_among(deal.give, takes)
        if not fits or sum(deal.take) > min(sum(deal.give), MOST_GIVEN):
            continue
        line = f"trade {trading.taking_terms(rules.names(game.table), deal)}"
        can_pay = covers(trading.goods_of(rules, game.view(offer.seat)), deal.give)
        if can_pay and rules.allows(view, line):
            rules.carry_out(game, view, rules.read(game.table, line))
            game.tell_only([seat], facts.TradedForYou(), urgent=True)
            game.checkpoint()
            undo.forget(game)
            return True
    return False

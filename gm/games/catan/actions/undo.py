"""Taking back builds and bank trades, while nothing else has come of them (B40)."""

from msgspec.structs import replace

from gm.games.catan.engine.base_classes import Args, Order, Timing, Verb
from gm.games.catan.engine.game import Game
from gm.games.catan.model import facts
from gm.games.catan.model.state import Holdings, Table, Undoable, View
from gm.games.catan.model.words import Refused

MOST_KEPT = 10  # scripts that can be taken back, one after the other


def is_build(verb: Verb) -> bool:
    """Return whether a verb builds. A plan can hold all such, besides a card and a gift."""
    return verb.plannable and verb.name not in ("buy", "give")


def _holdings(table: Table) -> Holdings:
    return Holdings(*(getattr(table, name) for name in Holdings.__struct_fields__))


def _restore(table: Table, holdings: Holdings | Table) -> None:
    for name in Holdings.__struct_fields__:
        setattr(table, name, getattr(holdings, name))


def forget(game: Game) -> None:
    """Make all that has been done final."""
    for seat, orders in enumerate(game.orders):
        if orders.undoable:
            game.orders[seat] = replace(orders, undoable=())


class Recorder:
    """Carries out one step's orders, and keeps what is needed to take them back."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._own: Undoable | None = None  # what this step has recorded

    def carry_out(self, view: View, order: Order) -> None:
        game, seat, verb = self.game, view.seat, order.verb
        table, hands = replace(game.table), game.hands[:]
        events = self._told_to_all() if verb.timing is Timing.ANY_TIME else 0
        game.rules.carry_out(game, view, order)
        game.checkpoint()
        if is_build(verb) or verb.name == "bank":
            after = replace(game.table)
            _restore(after, table)
            hands[seat] = replace(hands[seat], cards=game.hands[seat].cards)
            if after == table and hands == game.hands and not game.stack:
                self._record(view, order, table)
            else:
                forget(game)
        elif verb.timing is Timing.ANY_TIME:
            # A secret order must not show by spoiling another player's `undo`.
            if seat != table.on_turn and verb.name != "no" and self._told_to_all() > events:
                forget(game)
        elif verb.name not in (Undo.name, "wait"):
            forget(game)

    def _told_to_all(self) -> int:
        return self.game.count_public_facts()

    def _record(self, view: View, order: Order, before: Table) -> None:
        orders = self.game.orders[view.seat]
        kept = orders.undoable
        if self._own and kept and kept[-1] is self._own:
            self._own, kept = replace(self._own, lines=(*self._own.lines, order.text)), kept[:-1]
        else:
            self._own = Undoable((order.text,), view.hand.cards, _holdings(before))
        self.game.orders[view.seat] = replace(orders, undoable=(*kept, self._own)[-MOST_KEPT:])


class Undo(Verb):
    name = "undo"
    is_action = False

    def check(self, view: View, args: Args) -> None:
        if not view.orders.undoable:
            raise Refused(
                "there is nothing to take back: only your last builds and bank trades can be,"
                " while nothing has been revealed and nobody else has acted"
            )

    def apply(self, game: Game, seat: int, args: Args) -> None:
        *earlier, last = game.orders[seat].undoable
        game.orders[seat] = replace(game.orders[seat], undoable=tuple(earlier))
        table, holders = game.table, game.table.holders
        _restore(table, last.holdings)
        game.set_cards(seat, last.cards)
        game.tell(facts.Undid(seat, last.lines))
        for award, was, holder in zip(self.rules.awards, holders, table.holders, strict=True):
            if holder != was:
                game.tell(facts.Awarded(award.name, holder))

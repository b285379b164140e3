"""Where Escape from Catan, which all win or lose together, departs from the base rules."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from gm.games.api import Setting
from gm.games.catan.actions import development, follow_ups, trading
from gm.games.catan.actions.standing_answers import AlwaysTrade
from gm.games.catan.base import BaseRules
from gm.games.catan.engine.base_classes import Order
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import StepTable
from gm.games.catan.escape import disasters, facts, network, opening, orders
from gm.games.catan.escape.disasters import COLLAPSED, DISASTER, DISASTERS, HORSEMAN
from gm.games.catan.escape.network import SHIP_CARDS, STARSHIP, STOCKED
from gm.games.catan.model.board import DESERT
from gm.games.catan.model.state import POINT, ROLLED, SETUP, UNROLLED, Effect, Hand, Table, View
from gm.games.catan.model.words import Refused

NO_ROBBER = "this game has no robber; a 7 brings a disaster"
NO_TRADE = (
    'players do not trade in this game; you may "give" cards to those you are connected to,'
    ' or trade with the bank, as in "bank 4 wool for ore"'
)
# With no offers these answer nothing, and the words are left free for other commands.
OFFER_VERBS = (
    trading.Withdraw,
    trading.Yes,
    trading.No,
    trading.Counter,
    *follow_ups.VERBS,
    AlwaysTrade,
)


class EscapeRules(BaseRules):
    players = range(3, 5)
    robber = ""
    goal = 0
    awards = ()
    open_hands = True
    barren = (*BaseRules.barren, STARSHIP)
    registers = (HORSEMAN, DISASTER, COLLAPSED, STOCKED, orders.GIVEN, orders.RESIGNED)
    verb_types = (
        orders.Stock,
        *(verb for verb in BaseRules.verb_types if verb not in OFFER_VERBS),
        *(orders.Give, orders.AlwaysPreroll, opening.Prefer),
    )
    question_types = (opening.PlacingCamp, orders.Discards)
    barred = {
        "robber": NO_ROBBER,
        "always robber": NO_ROBBER,
        "offer": NO_TRADE,
        "trade": NO_TRADE,
        development.PlayKnight.name: "this game has no knights",
        development.PlayMonopoly.name: "this game has no monopolies",
        "always pass": "a turn in which you can do nothing passes by itself",
    }

    def step_table(self) -> StepTable:
        return super().step_table() | {"strike": self.strike}

    def deck(self, large: bool) -> dict[str, int]:
        return {"roads": 2, "plenty": 2, POINT: 3} | dict.fromkeys(SHIP_CARDS, 1)

    def points(self, table: Table, seat: int, hand: Hand | None = None) -> int:
        return 0

    def harbours_work(self, table: Table) -> bool:
        return disasters.step(table) < disasters.clock(table).harbours_fail

    def map_markers(self, table: Table) -> Iterable[tuple[str, int]]:
        yield "horseman", disasters.horseman(table)
        for name, stocked in zip(self.resources, STOCKED.of(table), strict=True):
            if stocked:
                yield f"stocked {name}", network.ship(table)
        if (disaster := disasters.disaster(table)) is not None:
            yield from ((DISASTERS[disaster], hex) for hex in self.threatened(table))

    # One network (E8)

    def road_corners(self, table: Table, seat: int) -> set[int]:
        ends, roads = table.board.frame.ends, table.pieces.roads
        return {at for s in network.group(table, seat) for edge in roads[s] for at in ends[edge]}

    def blocked(self, table: Table, seat: int, corner: int) -> bool:
        return False

    def road_starts(self, table: Table, seat: int) -> set[int]:
        homes = map(table.pieces.homes, network.group(table, seat))
        return self.road_corners(table, seat).union(*homes)

    def carry_out(self, game: Game, view: View, order: Order) -> None:
        before = network.group(game.table, view.seat)
        super().carry_out(game, view, order)
        if (now := network.group(game.table, view.seat)) != before:
            game.tell(facts.Connected(now))

    # Set-up

    def prepare_table(self, game: Game, options: Mapping[str, Setting]) -> None:
        board = game.table.board
        game.table.board = board.with_hex(board.terrain.index(DESERT), STARSHIP)

    def complete_position(self, game: Game, given: Collection[str]) -> None:
        table = game.table
        if STARSHIP not in table.board.terrain and DESERT in table.board.terrain:
            self.prepare_table(game, {})
        if HORSEMAN.name not in given:
            HORSEMAN.set(table, 0, table.round)
        self.after_change(game)

    def set_up(self, game: Game, effect: Effect) -> None:
        seats = game.table.order_from(game.table.first)
        game.next(*[Effect("place", seat, (1,)) for seat in seats], Effect("after_set_up"))

    # A turn

    def begin_turn(self, game: Game, effect: Effect) -> None:
        super().begin_turn(game, effect)
        table = game.table
        orders.GIVEN.clear(table)
        if effect.seat == table.first:
            self.move_horseman(game)

    def next_turn(self, game: Game, effect: Effect) -> None:
        """Begin the next turn, unless the Horseman's last step would open it."""
        table = game.table
        timer_next = (effect.seat + 1) % len(table.seats) == table.first
        if timer_next and disasters.step(table) + 1 >= disasters.clock(table).end:
            self.move_horseman(game)
        else:
            super().next_turn(game, effect)

    def may_act_before_roll(self, view: View) -> bool:
        return any(card != POINT for card in view.hand.face_down)

    def passes(self, game: Game, seat: int) -> bool:
        """Return whether the seat can do nothing, which open hands show to all (E27)."""
        return not self.can_act(game.view(seat))

    def gain_card(self, game: Game, seat: int, card: str) -> None:
        if card in SHIP_CARDS:
            game.add_played(seat, card)
            game.tell(facts.Found(seat, card))
        else:
            super().gain_card(game, seat, card)

    def after_change(self, game: Game) -> None:
        """Turn up the Library or the University, if an edit or a position put it in a hand."""
        for seat, hand in enumerate(game.hands):
            for card in (card for card in SHIP_CARDS if card in hand.face_down):
                game.lose_card(seat, card)
                self.gain_card(game, seat, card)

    # The clock and the disasters

    def move_horseman(self, game: Game, hurried: bool = False) -> None:
        """Move the Horseman one step, and apply what that step brings (E10 to E14)."""
        table, clock = game.table, disasters.clock(game.table)
        HORSEMAN.add(table, 0)
        step = disasters.step(table)
        game.tell(facts.HorsemanRode(disasters.horseman(table), step, clock.end, hurried))
        if step == clock.harbours_fail:
            game.tell(facts.HarboursFailed())
        if step in clock.collapses:
            self.collapse(game)

    def collapse(self, game: Game) -> None:
        """Roll for a number, whose hexes never produce again (E15)."""
        table, rolls = game.table, list[int]()
        while not rolls or rolls[-1] == 7:
            rolls.append(game.die() + game.die())
        lost = [hex for hex in table.board.bearing[rolls[-1]] if not COLLAPSED.of(table)[hex]]
        for hex in lost:
            COLLAPSED.set(table, hex, 1)
        game.tell(facts.Collapsed(tuple(rolls), tuple(lost)))

    def seven(self, game: Game, effect: Effect) -> None:
        game.next(Effect("discards"), Effect("strike", effect.seat))

    def strike(self, game: Game, effect: Effect) -> None:
        """Roll the disaster die, and apply it (E16)."""
        disaster = game.die() - 1
        if disaster == len(DISASTERS):
            self.move_horseman(game, hurried=True)
        else:
            DISASTER.clear(game.table)
            DISASTER.set(game.table, disaster, 1)
            game.tell(facts.DisasterStruck(disaster))

    def threatened(self, table: Table) -> list[int]:
        """Return the hexes that would fail, and so end the disaster (E18)."""
        board, stricken, collapsed = table.board, disasters.stricken(table), COLLAPSED.of(table)
        live = (hex for hex in board.land if board.tokens[hex] and not collapsed[hex])
        return [hex for hex in live if self.yields[board.terrain[hex]] == stricken]

    def hex_yield(self, table: Table, hex: int) -> int:
        fails = self.yields.get(table.board.terrain[hex]) == disasters.stricken(table)
        return 0 if fails or COLLAPSED.of(table)[hex] else 1

    def produce(self, game: Game, number: int) -> None:
        super().produce(game, number)
        table = game.table
        if (disaster := disasters.disaster(table)) is not None:
            failed = tuple(h for h in self.threatened(table) if table.board.tokens[h] == number)
            if failed:
                DISASTER.clear(table)
                game.tell(facts.HarvestFailed(disaster, failed))

    # Endings

    def check_ending(self, game: Game) -> None:
        table = game.table
        if not network.unstocked(table) and not network.unfound(table):
            game.end("escaped", range(len(table.seats)))
        elif disasters.step(table) >= disasters.clock(table).end:
            game.end("apocalypse")
        elif all(orders.RESIGNED.of(table)):
            game.end("all resigned")
        elif table.stage in (UNROLLED, ROLLED) and orders.RESIGNED.of(table)[table.on_turn]:
            table.overdue = True  # here, so that it holds after an edit or a position too

    def out_of_rounds(self, game: Game) -> None:
        game.end("round limit")

    def remove_player(self, game: Game, seat: int, cause: str) -> None:
        """Mark a seat resigned. Its turns then end as if their deadlines had passed (E23)."""
        orders.RESIGNED.set(game.table, seat, 1)
        game.tell(facts.Resigned(seat))

    def check_timing(self, view: View, order: Order) -> None:
        if view.seat >= 0 and orders.RESIGNED.of(view.table)[view.seat] and not view.table.ending:
            raise Refused("you have resigned")
        super().check_timing(view, order)

    def flaws(self, game: Game) -> Iterator[str]:
        yield from super().flaws(game)
        table, end = game.table, disasters.clock(game.table).end
        if (ships := table.board.terrain.count(STARSHIP)) != 1:
            yield f"the island has one Starship, not {ships}"
        if sum(DISASTER.of(table)) > 1:
            yield "there is only one disaster at a time; set the other to 0"
        if disasters.step(table) > end:
            yield f"the Horseman's last step is {end}"
        if table.stage == SETUP and disasters.step(table):
            yield "the Horseman does not move before the first turn"
        if table.out:
            yield "nobody is ever out of this game"

"""What a 7 brings: discards and the robber (B6, B33, B34)."""

from collections.abc import Iterable
from typing import ClassVar

from gm.games.catan.engine.base_classes import Answer, Args, Order, Question, Standing
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts
from gm.games.catan.model.cards import Cards, covers, from_largest, minus, plus, selections
from gm.games.catan.model.state import NOBODY, Choice, Table, View
from gm.games.catan.model.words import Refused, Words, listed


def robber_hexes(table: Table) -> list[int]:
    return [hex for hex in table.board.land if hex != table.robber]


def default_hex(rules: Rules, view: View) -> str:
    """Name the standing order's first legal hex, or else the one that hurts others most (B33)."""
    table, board = view.table, view.table.board
    open_hexes = robber_hexes(table)
    for hex in rules.standing(view, "always robber"):
        if hex in open_hexes:
            return board.frame.hex_names[hex]
    own, harm = rules.hexes_of(table, view.seat), [0] * len(board.terrain)
    hexes_at, pips = board.frame.hexes_at, board.hex_pips
    for corner, (seat, size) in table.pieces.buildings.items():
        if seat != view.seat:
            for hex in hexes_at[corner]:
                harm[hex] += size * pips[hex]
    others = [hex for hex in open_hexes if hex not in own] or open_hexes
    return board.frame.hex_names[max(others, key=harm.__getitem__)] if others else ""


def default_first(rules: Rules, view: View, hexes: Iterable[int]) -> list[int]:
    """Sort the default hex first, so that the first example in a mail is a sensible one."""
    usual = view.table.board.frame.hex_named.get(default_hex(rules, view))
    return sorted(hexes, key=lambda hex: hex != usual)


def victims(rules: Rules, table: Table, seat: int, hex: int) -> list[int]:
    stakes = rules.building_points(table, hex)
    return [rival for rival in table.rivals(seat) if stakes[rival] and table.held[rival]]


def default_victim(rules: Rules, table: Table, seats: Iterable[int]) -> int:
    return max(seats, key=lambda seat: rules.points(table, seat), default=NOBODY)


def check_robber_hex(rules: Rules, table: Table, hex: int) -> None:
    name = table.board.frame.hex_names[hex]
    if hex not in table.board.land:
        raise Refused(f"{name} is not land")
    if hex == table.robber:
        raise Refused(f"the {rules.robber} is on {name} already, and must move")


def check_victim_has_cards(table: Table, victim: int, holders: list[int]) -> None:
    """Refuse to rob an empty hand while someone else could be robbed."""
    if not table.held[victim] and holders:
        better = listed((table.seats[seat] for seat in holders), "or")
        raise Refused(f"{table.seats[victim]} holds no card, so rob {better}")


class RobberMoves:
    """Moving the robber and stealing, on a 7 or by a knight. A move is a hex and a victim."""

    def read(self, words: Words) -> Args:
        words.skip("to", "on", "at")
        hex = words.hex()
        words.skip("steal", "rob", "take")
        if words.left[:2] in (["a", "card"], ["1", "card"]):
            del words.left[:2]
        words.skip("from")
        return hex, words.seat() if words.left else NOBODY

    def check(self, rules: Rules, view: View, verb: str, args: Args) -> None:
        (hex, victim), table = args, view.table
        check_robber_hex(rules, table, hex)
        if victim == view.seat:
            raise Refused("you cannot rob yourself")
        if victim != NOBODY:
            if not rules.building_points(table, hex)[victim]:
                name = table.board.frame.hex_names[hex]
                raise Refused(f"{table.seats[victim]} has no building on {name}")
            check_victim_has_cards(table, victim, victims(rules, table, view.seat, hex))

    def apply(self, game: Game, seat: int, args: Args) -> None:
        (hex, victim), rules = args, game.rules
        game.move_robber(seat, hex)
        if victim == NOBODY:
            victim = default_victim(rules, game.table, victims(rules, game.table, seat, hex))
        if victim != NOBODY:
            game.steal(seat, victim)

    def candidates(self, rules: Rules, view: View) -> Iterable[str]:
        table = view.table
        for hex in default_first(rules, view, robber_hexes(table)):
            name, seats = table.board.frame.hex_names[hex], victims(rules, table, view.seat, hex)
            yield from [f"{name} {table.seats[seat]}" for seat in seats] or [name]


class Robber(Answer):
    name = "robber"
    aliases: ClassVar[tuple[str, ...]] = ("move robber",)
    takes = "HEX [PLAYER]"
    moves = RobberMoves()

    def read(self, words: Words) -> Args:
        return self.moves.read(words)


class Robbery(Question):
    kind = "robber"
    title = "the robber"
    moves = RobberMoves()

    def is_moot(self, view: View, choice: Choice) -> bool:
        return not robber_hexes(view.table)

    def default(self, view: View, choice: Choice) -> str:
        hex = default_hex(self.rules, view)
        return f"{self.verbs[0]} {hex}" if hex else ""

    def check(self, view: View, choice: Choice, order: Order) -> None:
        self.moves.check(self.rules, view, order.verb.name, order.args)

    def apply(self, game: Game, seat: int, choice: Choice, order: Order) -> None:
        self.moves.apply(game, seat, order.args)

    def candidates(self, view: View, choice: Choice) -> Iterable[str]:
        moves = self.moves.candidates(self.rules, view)
        return (f"{self.verbs[0]} {move}".strip() for move in moves)

    def task(self, view: View, choice: Choice) -> str:
        return f'move the {self.rules.robber}, as in "{self.default(view, choice)}"'


class AlwaysRobber(Standing):
    name = "always robber"
    takes = "HEX..."

    def read_value(self, words: Words) -> Args:
        return words.hexes()


class Discard(Answer):
    name = "discard"
    takes = "CARDS"
    joins_lines = True


class AlwaysDiscard(Standing):
    name = "always discard"
    takes = "RESOURCE..."
    settings = ("ask",)

    def read_value(self, words: Words) -> Args:
        return ("ask",) if words.accept("ask") else words.rest(words.kind)


class Discards(Question):
    kind = "discard"
    title = "discards"
    auto = True
    in_order = False

    def asks(self, view: View, choice: Choice) -> bool:
        return self.rules.standing(view, "always discard") == ("ask",)

    def is_moot(self, view: View, choice: Choice) -> bool:
        return view.table.held[view.seat] <= self.rules.hand_limit(view.table, view.seat)

    def default(self, view: View, choice: Choice) -> str:
        hand, chosen = view.hand.cards, [*self.rules.no_cards]
        due = 0 if self.is_moot(view, choice) else sum(hand) // 2
        for resource in self.rules.standing(view, "always discard"):
            if resource != "ask":
                chosen[resource] = min(hand[resource], chosen[resource] + due - sum(chosen))
        cards = plus(chosen, self.usual(view, minus(hand, chosen), due - sum(chosen)))
        return f"discard {self.rules.names(view.table).spell(cards)}" if due else ""

    def usual(self, view: View, cards: Cards, count: int) -> Cards:
        """Choose `count` of these cards to discard, when no standing order says which."""
        return from_largest(cards, count)

    def check(self, view: View, choice: Choice, order: Order) -> None:
        (cards,), hand = order.args, view.hand.cards
        if not covers(hand, cards):
            raise Refused(f"you hold only {self.rules.names(view.table).cards(hand)}")
        if sum(cards) != sum(hand) // 2:
            raise Refused(f"you must discard {sum(hand) // 2} cards, not {sum(cards)}")

    def apply(self, game: Game, seat: int, choice: Choice, order: Order) -> None:
        game.take(seat, order.args[0])
        game.tell(facts.Discarded(seat, order.args[0]))

    def candidates(self, view: View, choice: Choice) -> Iterable[str]:
        spell, hand = self.rules.names(view.table).spell, view.hand.cards
        return (f"discard {spell(cards)}" for cards in selections(hand, sum(hand) // 2))

    def task(self, view: View, choice: Choice) -> str:
        return f'discard {sum(view.hand.cards) // 2} cards, as in "{self.default(view, choice)}"'


VERBS = (Robber, Discard, AlwaysRobber, AlwaysDiscard)

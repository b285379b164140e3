"""A computer player. It builds toward points, and reads a steal or a die before it goes on."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from gm.games.catan.actions import building, robber
from gm.games.catan.actions.opening import Placing, spelt
from gm.games.catan.engine.components import CARD
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.board import CITY, ROAD, SETTLEMENT
from gm.games.catan.model.cards import (
    GRAIN,
    ORE,
    RESOURCES,
    counted,
    covers,
    lacking,
    minus,
    plus,
)
from gm.games.catan.model.state import KNIGHT, ROLLED, SETUP, Choice, View
from gm.games.catan.play import bot_deals
from gm.games.dice import Dice

FURTHEST_SITE = 4  # roads


class Bot:
    """Writes one script. `table` and `cards` are scratch copies that follow its lines."""

    def __init__(self, rules: Rules, view: View, dice: Dice) -> None:
        self.rules, self.view, self.dice, self.seat = rules, view, dice, view.seat
        self.table, self.cards, self.bank = view.table, view.hand.cards, view.table.bank
        self.deck_size = view.table.deck_size
        self.lines: list[str] = []
        self._rates: list[int] = []

    def script(self) -> list[str]:
        table, choice = self.table, self.table.choice
        if table.ending:
            return []
        if choice:
            return self.answer(choice) if self.seat in choice.pending else []
        if self.seat != table.on_turn or table.stage == SETUP:
            return bot_deals.answer(self.rules, self.view)
        if table.stage != ROLLED:
            return ["roll"]
        if self.take_chance():
            return self.lines
        self.play_card()
        while self.build():
            pass
        return [*self.lines, "end"]

    # Choices

    def answer(self, choice: Choice) -> list[str]:
        """Answer the open choice. If the script stops before the turn ends, it is asked again."""
        question = self.rules.questions[choice.kind]
        if isinstance(question, Placing):
            return self.place(question)
        if choice.kind == "robber":
            return self.rob()
        line = question.default(self.view, choice)
        if self.seat in choice.asked:
            return [line]
        if choice.kind == "discard" and self.rules.robber:
            return [line, *self.rob()]
        return [line, "wait"]

    def rob(self) -> list[str]:
        """Move the robber. With nobody to rob, the turn goes on in the same script."""
        table, name = self.table, robber.default_hex(self.rules, self.view)
        if not name:
            return ["end"]  # the only land is where he stands
        line = f"robber {name}"
        if (table.choice and table.choice.kind == "discard") or self.can_rob(name):
            return [line]
        while self.build():
            pass
        return [line, *self.lines, "end"]

    def can_rob(self, name: str) -> bool:
        hex = self.table.board.frame.hex_named[name]
        return bool(robber.victims(self.rules, self.table, self.seat, hex))

    def place(self, placing: Placing) -> list[str]:
        board, yields = self.table.board, self.rules.yields
        owned = {board.terrain[hex] for hex in self.rules.hexes_of(self.table, self.seat)}

        def worth(corner: int) -> int:
            kinds = {board.terrain[hex] for hex in board.frame.hexes_at[corner]} & yields.keys()
            return board.corner_pips[corner] + 2 * len(kinds - owned)

        entries = list(islice(placing.entries(self.view), 18))
        worths = {corner: worth(corner) for corner in {entry[0] for entry in entries}}
        top = max(worths.values())
        best = [entry for entry in entries if worths[entry[0]] == top]
        return [f"prefer {spelt(self.dice.choose(f'place {self.table.asks}', best))}"]

    def with_deals(self, lines: list[str]) -> list[str]:
        """Add a trade or an offer to a script that ends the turn."""
        if lines[-1:] != ["end"] or self.view.table.choice:
            return lines
        deals = bot_deals.before_ending(self.rules, self.table, self.seat, self.cards)
        return [*lines[:-1], *deals, "end"]

    # Development cards

    def may_play(self, card: str) -> bool:
        return not self.rules.card_fault(self.view, card)

    def take_chance(self) -> bool:
        """Write a line whose outcome must be read before going on, if one is worth it."""
        if self.may_play(KNIGHT) and (line := self.knight()):
            self.lines.append(line)
        elif self.may_play("monopoly"):
            unseen = [self.bank[resource] + self.cards[resource] for resource in RESOURCES]
            if self.rules.bank_size(self.table.board.large) - min(unseen) >= 4:
                resource = self.rules.resources[unseen.index(min(unseen))]
                self.lines.append(f"play monopoly {resource}")
        return bool(self.lines)

    def knight(self) -> str:
        """Return a line that plays a knight, if the robber is in the way or the army in reach."""
        table = self.table
        knights = table.played[self.seat].count(KNIGHT)
        rival = max(table.played[other].count(KNIGHT) for other in table.rivals(self.seat))
        army = knights <= max(rival, 2) < knights + self.view.hand.face_down.count(KNIGHT)
        if not army and table.robber not in self.rules.hexes_of(table, self.seat):
            return ""
        name = robber.default_hex(self.rules, self.view)
        return f"play knight {name}" if name and self.can_rob(name) else ""

    def play_card(self) -> None:
        names = self.rules.names(self.table)
        if self.may_play("roads"):
            edges: list[str] = []
            while len(edges) < 2 and (edge := self.next_road(anywhere=True)) is not None:
                edges.append(names.edge(edge))
                self.table = building.with_road(self.table, self.seat, edge)
            if edges:
                self.lines.append(f"play roads {' '.join(edges)}")
                return
        if self.may_play("plenty"):
            cost = self.rules.costs[CITY if self.site(CITY) else SETTLEMENT]
            short = lacking(self.cards, cost)
            wanted = [r for r in RESOURCES for _ in range(short[r])] + [GRAIN, ORE]
            if covers(self.bank, cards := counted(wanted[:2])):
                self.lines.append(f"play plenty {names.spell(cards)}")
                self.exchange((), cards)

    # Building

    def exchange(self, give: Sequence[int], take: Sequence[int]) -> None:
        change = minus(take, give)
        self.cards, self.bank = plus(self.cards, change), minus(self.bank, change)

    def swap(self, give: Sequence[int], take: Sequence[int]) -> None:
        """Write a trade with the bank."""
        spell = self.rules.names(self.table).spell
        self.lines.append(f"bank {spell(give)} for {spell(take)}")
        self.exchange(give, take)

    def rates(self) -> list[int]:
        self._rates = self._rates or self.rules.rates(self.table, self.seat)
        return self._rates

    def can_pay(self, cost: Sequence[int], trading: bool = True) -> bool:
        """Return whether the hand covers a cost, with `trading` by way of the bank."""
        if sum(self.cards) < sum(cost):
            return False
        rates, need, lots = self.rates(), 0, 0
        for resource, spare in enumerate(minus(self.cards, cost)):
            if spare > 1:
                lots += spare // rates[resource]
            elif spare < 0:
                if not trading or self.bank[resource] < -spare:
                    return False
                need -= spare
        return lots >= need

    def pay(self, cost: Sequence[int], line: str) -> None:
        """Write a line that `can_pay` allows, after the bank trade that it needs."""
        if not covers(self.cards, cost):
            take, give = lacking(self.cards, cost), list[int]()
            need = sum(take)
            for spare, rate in zip(minus(self.cards, cost), self.rates(), strict=True):
                lots = min(need, max(spare, 0) // rate)
                give.append(lots * rate)
                need -= lots
            self.swap(give, take)
        self.cards, self.bank = minus(self.cards, cost), plus(self.bank, cost)
        self.lines.append(line)

    def site(self, piece: str) -> int:
        """Return the best corner for a building now; 0 if there is none."""
        spots = self.rules.city_spots if piece == CITY else self.rules.settlement_spots
        return max(spots(self.table, self.seat), key=self.worth, default=0)

    def worth(self, corner: int) -> int:
        return self.table.board.corner_pips[corner]

    def build(self) -> bool:
        """Write the best purchase that can be paid for. False if there is none."""
        costs, held = self.rules.costs, sum(self.cards)
        if held < 2:
            return False
        for piece, verb in ((CITY, "city"), (SETTLEMENT, "settle")):
            if self.can_pay(costs[piece]) and (corner := self.site(piece)):
                self.pay(costs[piece], f"{verb} {corner}")
                pieces = self.table.pieces.building(piece, self.seat, corner)
                self.table, self._rates = replace(self.table, pieces=pieces), []
                return True
        rich = held > self.rules.hand_limit(self.table, self.seat)
        if self.can_pay(costs[ROAD], held > 5) and (rich or not self.site(SETTLEMENT)):
            edge = self.next_road(anywhere=rich or covers(self.cards, costs[ROAD]))
            if edge is not None:
                self.pay(costs[ROAD], f"road {self.table.board.frame.edge_names[edge]}")
                self.table = building.with_road(self.table, self.seat, edge)
                return True
        return self.shop(rich)

    def nearly_affords(self, piece: str) -> bool:
        return sum(lacking(self.cards, self.rules.costs[piece])) < 2 and bool(self.site(piece))

    def shop(self, rich: bool) -> bool:
        """Write a purchase for when nothing can be built. Return False if there is none."""
        if not self.deck_size or not self.can_pay(cost := self.rules.costs[CARD], rich):
            return False
        if not rich and self.nearly_affords(CITY):
            return False
        self.pay(cost, "buy")
        self.deck_size -= 1
        return True

    def next_road(self, anywhere: bool) -> int | None:
        """Choose an edge toward the best of the nearest sites; with `anywhere`, else any."""
        rules, table = self.rules, self.table
        if not rules.spare(table, self.seat, ROAD):
            return None
        onward = None
        routes: Iterator[dict[int, int]] = islice(rules.routes(table, self.seat), FURTHEST_SITE)
        for reached in routes:
            if sites := sorted(at for at in reached if not rules.site_fault(table, at)):
                return reached[max(sites, key=self.worth)]
            onward = reached[min(reached)]
        return onward if anywhere else None

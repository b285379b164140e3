"""Salvage: captains make sealed bids for three wrecks, and the most cargo wins."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, to_builtins
from msgspec.structs import replace

from gm.games import api
from gm.games.dice import Dice

WRECKS, PURSE = 3, 10
Count = Annotated[int, Meta(ge=0, le=99)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):  # all of it is public
    coins: dict[str, Count]
    cargo: dict[str, Count]
    wreck: Count  # the one on sale, counted from 1
    worth: Count  # its cargo


class State(Struct, frozen=True):
    table: Table
    bids: dict[str, int]  # secret


class View(Struct, frozen=True):
    table: Table
    viewer: str
    bid: int | None


class Sale(Struct, frozen=True):  # the only kind of fact
    wreck: int
    buyer: str | None
    price: int
    next_worth: int


Step = api.Step[State, Sale]


class Salvage(api.Ruleset[State, View, str, Sale]):
    title = "Salvage"
    seats = ("Gull", "Tern", "Skua")
    order_help = "bid 3   offers 3 coins for this wreck; only the buyer's bid is ever shown"
    state_type, view_type, order_type, fact_type = State, View, str, Sale

    def start(
        self,
        seats: Sequence[str],
        options: Mapping[str, api.Setting],
        dice: Dice,
        position: Mapping[str, Any] | None = None,
    ) -> Step:
        table = Table(dict.fromkeys(seats, PURSE), dict.fromkeys(seats, 0), 1, dice.roll("wreck 1"))
        try:
            table = table if position is None else convert(position, Table)
        except ValidationError as error:
            raise api.SetupError(f"the position cannot be read: {error}") from error
        if not set(seats) == set(table.coins) == set(table.cargo) == set(self.seats):
            raise api.SetupError(f"Salvage is for {', '.join(self.seats)}")
        return Step(State(table, {}))

    def prompts(self, state: State) -> Sequence[api.Prompt]:
        wreck, seats = state.table.wreck, self.seats
        prompt = api.Prompt(
            id=f"W{wreck}",
            title=f"wreck {wreck}",
            asked=seats,
            notified=seats,
            needed=seats,
            awaited=seats,
            done=tuple(seat for seat in seats if seat in state.bids),
        )
        return [prompt] if wreck <= WRECKS else []

    def submit(self, state: State, seat: str, orders: Sequence[str], dice: Dice) -> Step:
        bid = {seat: int(orders[-1].removeprefix("bid "))} if orders else {}  # the last counts
        return Step(replace(state, bids=state.bids | bid))

    def close(self, state: State, prompt: str, dice: Dice) -> Step:
        table, bids = state.table, {seat: state.bids.get(seat, 0) for seat in self.seats}
        buyer, price = None, max(bids.values())
        if price:
            buyer = dice.choose(f"tie {prompt}", [seat for seat in bids if bids[seat] == price])
            table = replace(
                table,
                coins=table.coins | {buyer: table.coins[buyer] - price},
                cargo=table.cargo | {buyer: table.cargo[buyer] + table.worth},
            )
        sale = Sale(table.wreck, buyer, price, dice.roll(f"wreck {table.wreck + 1}"))
        table = replace(table, wreck=table.wreck + 1, worth=sale.next_worth)
        return Step(State(table, {}), (api.Event((*self.seats, api.PUBLIC, api.GM), (sale,)),))

    def leave(self, state: State, seat: str) -> Step:
        return Step(state)  # silence is a bid of 0 anyway

    def view(self, state: State, viewer: str) -> View:
        return View(state.table, viewer, state.bids.get(viewer))

    def is_order(self, line: str) -> bool:
        return line.lower().split()[:1] == ["bid"]

    def legal(self, view: View) -> Sequence[str]:
        if self.ending(view) or view.viewer not in self.seats:
            return []
        return [f"bid {coins}" for coins in range(view.table.coins[view.viewer] + 1)]

    def check(self, view: View, lines: Sequence[str]) -> api.Receipt[str]:
        accepted, refused = [], []
        for line in lines:
            if not (match := re.fullmatch(r"bid +([0-9]{1,2})", line.strip().lower())):
                refused.append(api.Refusal(line, "unreadable", 'write a bid such as "bid 3"'))
            elif (order := f"bid {int(match[1])}") in self.legal(view):
                accepted.append(order)
            else:
                why = "the game is over" if self.ending(view) else "you have too few coins"
                refused.append(api.Refusal(line, "not allowed", why))
        standing = accepted[-1:] or ([] if view.bid is None else [f"bid {view.bid}"])
        return api.Receipt(tuple(accepted), tuple(refused), tuple(standing))

    def bot(self, view: View, dice: Dice) -> Sequence[str]:
        return self.legal(view)[: view.table.worth + dice.draw(f"W{view.table.wreck}", 3)][-1:]

    def report(self, view: View, facts: Sequence[Sale]) -> api.Report:
        table, ending = view.table, self.ending(view)
        news = [
            f"{sale.buyer} bought wreck {sale.wreck} for {sale.price}."
            if sale.buyer
            else f"Nobody bid for wreck {sale.wreck}."
            for sale in facts
        ]
        if ending:
            news.append(f"Most cargo: {' and '.join(ending.winners)}.")
        task = f'Wreck {table.wreck} holds {table.worth} cargo. Reply with a bid, as in "bid 3".'
        fleet = (f"{s}: {table.cargo[s]} cargo, {table.coins[s]} coins" for s in self.seats)
        return api.Report(
            headlines=tuple(map(api.Line, news)),
            task=(task,) if self.legal(view) else (),
            board=(api.Section("Captains", tuple(map(api.Line, fleet))),),
        )

    def position(self, view: View) -> dict[str, Any]:
        return dict(to_builtins(view.table))

    def ending(self, view: View) -> api.Ending | None:
        cargo = view.table.cargo
        best = tuple(seat for seat in self.seats if cargo[seat] == max(cargo.values()))
        return api.Ending("most cargo", best) if view.table.wreck > WRECKS else None

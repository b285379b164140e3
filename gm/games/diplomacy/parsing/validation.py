"""Turns a parsed line into an order that the sender's view allows, or says why not."""

from collections.abc import Sequence
from typing import Any, Generic, Literal

from gm.games.diplomacy.engine import adding
from gm.games.diplomacy.engine.filing import Filing, file
from gm.games.diplomacy.engine.paths import Paths
from gm.games.diplomacy.model import phases, phrases
from gm.games.diplomacy.model.board import Board, space_of, space_of_unit
from gm.games.diplomacy.model.orders import (
    Adjustment,
    Build,
    Cancel,
    Convoy,
    Disband,
    Hold,
    Move,
    Order,
    Remove,
    Retreat,
    Support,
    UnitOrder,
    Waive,
)
from gm.games.diplomacy.model.state import Unit, ViewT
from gm.games.diplomacy.parsing.grammar import ParsedOrder
from gm.games.diplomacy.parsing.words import PLACE, Token

LONGEST_LIST = 60
# For each symbol that can say which order to cancel, its word in that order's canonical line.
CANONICAL_WORDS = {
    "B": "Build",
    "D": "Disband",
    "W": "Waive",
    "N": "Nuke",
    "K": "Scud",
    "F": "fires",
    "E": "Recall",
    "Z": "Disarm",
}


class Refused(Exception):
    def __init__(
        self,
        why: str,
        suggestions: Sequence[object] = (),
        kind: Literal["unreadable", "not allowed", "ambiguous"] = "not allowed",
    ) -> None:
        self.why = why
        self.suggestions = tuple(map(str, suggestions))
        self.kind = kind


class Validator(Generic[ViewT]):
    """Checks one submission. Each verb of grammar.SHAPES is a method, which may raise Refused."""

    def __init__(self, view: ViewT) -> None:
        self.view = view
        self.board = view.board
        self._impassable = view.impassable
        self.paths = Paths(view)
        self.filing: Filing[Any] = Filing(view.orders)
        self._kind = view.phase[-1]
        self._why_no_orders = (
            "" if view.viewer in self.board.powers else "you have no power in play"
        )
        if view.ending:
            self._why_no_orders = "the game is over"
        self.remarks: list[str] = []  # on how lines were read

    def order(self, parsed: ParsedOrder) -> Order:
        if self._why_no_orders:
            raise Refused(self._why_no_orders)
        if parsed.power and parsed.power != self.view.viewer:
            raise Refused(f"you play {self.view.viewer}, not {parsed.power}")
        order: Order = getattr(self, parsed.verb)(parsed)
        if self._kind == "A" and isinstance(order, Adjustment):
            longest = max(LONGEST_LIST, len(self.board.centers))
            if len(self.filing.written(order.slot)) >= longest:
                raise Refused(f"a winter list holds at most {longest} lines")
        return order

    def accept(self, parsed: ParsedOrder, order: Order) -> None:
        for earlier in self.filing.add(order):
            if isinstance(order, UnitOrder) and earlier != order:
                self.remarks.append(f"A unit has one order, so {order} replaced {earlier}.")

    def standing(self) -> tuple[Order, ...]:
        return self.filing.standing()

    def add_to_lists(self, accepted: Sequence[Order]) -> list[Order]:
        """Return the accepted orders, with the earlier lines of each list that they only add to.

        Those are repeated because filing replaces a list whole, as every stored journal relies on.
        """
        orders = list(accepted)
        if not self.view.orders:
            return orders
        for slot in dict.fromkeys(order.slot for order in accepted if order.adds_up):
            earlier = [order for order in self._uncancelled(accepted) if order.slot == slot]
            if kept := adding.kept(earlier, self.filing.written(slot), self.fits):
                first = next(at for at, o in enumerate(orders) if o.adds_up and o.slot == slot)
                cancels = [at + 1 for at, order in enumerate(orders) if isinstance(order, Cancel)]
                at = max([first, *cancels])
                orders[at:at] = kept
                self.remarks.append(
                    f"What you sent earlier still stands: {_joined(kept)}."
                    f' To take a line back, send "Cancel {kept[0]}".'
                )
        if len(orders) > len(accepted):
            self.filing = Filing(file(self.view.orders, orders))
        return orders

    def _uncancelled(self, accepted: Sequence[Order]) -> Sequence[Order]:
        """Return the orders of earlier messages that this one does not cancel."""
        return file(self.view.orders, [order for order in accepted if isinstance(order, Cancel)])

    def fits(self, lines: Sequence[Order]) -> bool:
        """Whether every line of one list could be carried out, but for fallbacks in one centre."""
        allowance = self.view.allowance(self.view.viewer)
        builds = len({line.site for line in lines if line.site}) + lines.count(Waive())
        removals = len({line for line in lines if isinstance(line, Remove)})
        return builds <= max(allowance, 0) and removals <= max(-allowance, 0)

    def _replacements(self, accepted: Sequence[Order]) -> list[str]:
        """Warn of the lines of lists that this message has replaced."""
        warnings, standing = [], self.standing()
        lost = [o for o in adding.without(self._uncancelled(accepted), standing) if o.adds_up]
        for slot in dict.fromkeys(order.slot for order in lost):
            gone = [order for order in lost if order.slot == slot]
            both = [*gone, *(order for order in standing if order.slot == slot)]
            sites = [order.site for order in both if order.site]
            if self.fits(both) and len(sites) == len(set(sites)):
                how = f'To keep both, send them in one message: "{_joined(both)}".'
            else:
                how = "There is no room for both. Send all that you want to keep in one message."
            warnings.append(f"This replaced what you sent earlier: {_joined(gone)}. {how}")
        return warnings

    def advice(self, accepted: Sequence[Order]) -> tuple[list[str], list[str]]:
        """Warnings of costly slips, and lesser notes, about all that now stands."""
        view, standing = self.view, self.standing()
        warnings = self._replacements(accepted) if view.orders else []
        if view.phase[-1] != "A":
            return warnings, self._notes_on_moves(standing)
        return warnings, self.notes_on_winter([o for o in standing if isinstance(o, Adjustment)])

    def notes_on_winter(self, lines: Sequence[Adjustment]) -> list[str]:
        allowance = self.view.allowance(self.view.viewer)
        removals = sum(isinstance(line, Remove) for line in lines)
        return list_notes(allowance, len(lines) - removals, removals, -allowance)

    def _notes_on_moves(self, standing: Sequence[Order]) -> list[str]:
        notes = []
        moves = {order.unit: order for order in standing if isinstance(order, Move)}
        for order in standing:
            if not isinstance(order, (Support, Convoy)):
                continue
            aided = self.view.units.get(space_of_unit(order.aided))
            if aided and aided.power == self.view.viewer:
                move = moves.get(order.aided)
                if order.to not in ((move.to, space_of(move.to)) if move else (None,)):
                    does = move or f"{order.aided} staying where it is"
                    notes.append(f"{order} does not match {does}, so it will do nothing.")
        return notes

    # The parts of an order

    def during(self, kinds: str, what: str) -> None:
        """Refuse the order unless the phase is of one of these kinds."""
        if self._kind not in kinds:
            when = " or ".join(phases.KINDS[kind] for kind in kinds)
            raise Refused(f"{what} belongs in {when}, and this is {phases.title(self.view.phase)}")

    def space(self, token: Token) -> str:
        if not token.means:
            raise Refused(f"{token.text} is impassable")
        if (space := token.means[0]) in self._impassable:
            raise Refused(f"{self.board.name_of(space)} is destroyed")
        return space

    def place(self, token: Token) -> str:
        return self.board.with_coast(self.space(token), token.coast)

    def own_unit(self, parsed: ParsedOrder) -> Unit:
        space = self.space(parsed.token("at"))
        retreating = self._kind == "R"
        unit = (self.view.dislodged if retreating else self.view.units).get(space)
        if unit is None or unit.power != self.view.viewer:
            what = "dislodged unit" if retreating else "unit"
            raise Refused(f"you have no {what} in {self.board.name_of(space)}")
        return unit

    def _aided(self, parsed: ParsedOrder, unit: Unit) -> tuple[str, list[tuple[str, str]]]:
        """The other unit as the order will name it, and what it could be."""
        token = parsed.token("aided")
        space = self.space(token)
        candidates = self.paths.candidates(space)
        if space == space_of(unit.place):
            raise Refused("a unit cannot support or convoy itself")
        if not candidates:
            raise Refused(f"there is no unit in {self.board.name_of(space)}")
        if space in self.view.units:
            return str(self.view.units[space]), candidates
        return f"{_letter(parsed, 'aided_kind') or candidates[0][0]} {space}", candidates

    def _landing(self, unit: Unit, token: Token, make: type[Move | Retreat]) -> str:
        """The place that one step into a space ends on."""
        wanted = self.place(token) if unit.kind == "F" else self.space(token)
        if wanted in self.board.steps[unit.kind][unit.place]:
            return wanted
        steps = [
            to for to in self.board.steps[unit.kind][unit.place] if space_of(to) == space_of(wanted)
        ]
        offers = [make(str(unit), to) for to in steps]
        if not steps:
            raise Refused(_out_of_reach(self.board, unit.kind, unit.place, space_of(wanted)))
        if "/" in wanted:
            raise Refused(f"{unit} cannot reach {wanted}", offers)
        if len(steps) > 1:
            raise Refused(
                f"{unit} can reach two coasts of {self.board.name_of(wanted)}", offers, "ambiguous"
            )
        return steps[0]

    def _seas_named(self, parsed: ParsedOrder) -> bool:
        """Whether a move is written as a convoy. Refuse a route over land."""
        named = parsed.parts.get("route", ()) + parsed.parts.get("via", ())
        for token in named:
            if token.symbol == PLACE and self.space(token) not in self.board.carriers:
                raise Refused("a unit moves one space; only the seas of a convoy may lie between")
        return bool(named)

    # The verbs

    def hold(self, parsed: ParsedOrder) -> Order:
        self.during("M", "a hold")
        return Hold(str(self.own_unit(parsed)))

    def move(self, parsed: ParsedOrder) -> Order:
        if self._kind == "R":
            return self.retreat(parsed)
        self.during("M", "a move")
        unit = self.own_unit(parsed)
        target = self.space(parsed.token("to"))
        by_sea = ("route" in parsed.parts or "via" in parsed.parts) and self._seas_named(parsed)
        if not by_sea and target in self.board.steps[unit.kind][unit.place]:
            return Move(str(unit), target)
        walks = target in self.board.reach[unit.kind][unit.place]
        if unit.kind == "F" and "route" in parsed.parts:
            raise Refused("a fleet moves one space, and cannot be convoyed")
        if unit.kind == "A" and (by_sea or not walks):
            if self.paths.routes(unit.place, target):
                return Move(str(unit), target, via_convoy=walks)
            if walks:
                raise Refused(f"no fleets could convoy {unit} there", [Move(str(unit), target)])
        return Move(str(unit), self._landing(unit, parsed.token("to"), Move))

    def support(self, parsed: ParsedOrder) -> Order:
        self.during("M", "a support")
        unit = self.own_unit(parsed)
        aided, candidates = self._aided(parsed, unit)
        to = self.place(parsed.token("to")) if "to" in parsed.parts else None
        target = space_of(to) if to else space_of_unit(aided)
        if target not in self.board.reach[unit.kind][unit.place]:
            why = _out_of_reach(self.board, unit.kind, unit.place, target, convoy=False)
            raise Refused(f"a unit supports only where it could move, and {why}")
        if to is None:
            return Support(str(unit), aided)
        able = [(k, place) for k, place in candidates if self.paths.can_go(k, place, target)]
        if not able:
            raise Refused(_out_of_reach(self.board, *candidates[0], target))
        if to != target and not any(
            k == "F" and to in self.board.steps[k][place] for k, place in able
        ):
            if all(kind == "F" for kind, _ in able):
                raise Refused(f"{aided} cannot reach {to}", [Support(str(unit), aided, target)])
            to = target
        return Support(str(unit), aided, to)

    def convoy(self, parsed: ParsedOrder) -> Order:
        self.during("M", "a convoy")
        unit = self.own_unit(parsed)
        if unit.kind != "F" or unit.place not in self.board.carriers:
            raise Refused("only a fleet at sea can convoy")
        aided, candidates = self._aided(parsed, unit)
        target = self.space(parsed.token("to"))
        if candidates[0][0] != "A":
            raise Refused("only an army can be convoyed")
        if not any(
            unit.place in route for route in self.paths.routes(space_of_unit(aided), target)
        ):
            raise Refused(
                f"no chain of fleets from {space_of_unit(aided)} to {target} needs {unit}"
            )
        return Convoy(str(unit), aided, target)

    def retreat(self, parsed: ParsedOrder) -> Order:
        self.during("R", "a retreat")
        unit = self.own_unit(parsed)
        if self._seas_named(parsed):
            raise Refused("a retreat is one step, never by convoy")
        to = self._landing(unit, parsed.token("to"), Retreat)
        offered = self.view.retreats[space_of(unit.place)]
        if to not in offered:
            offers = [Retreat(str(unit), place) for place in offered]
            why = f"{self.board.name_of(to)} is closed to this retreat"
            raise Refused(why, offers or [Disband(str(unit))])
        return Retreat(str(unit), to)

    def disband(self, parsed: ParsedOrder) -> Order:
        self.during("RA", "disbanding")
        unit = str(self.own_unit(parsed))
        return Disband(unit) if self._kind == "R" else Remove(unit)

    def remove(self, parsed: ParsedOrder) -> Order:
        self.during("A", "a removal")
        return Remove(str(self.own_unit(parsed)))

    def home_center(self, token: Token) -> str:
        space = self.space(token)
        if self.board.build_anywhere and space not in self.board.centers:
            raise Refused(f"{self.board.name_of(space)} is not a supply centre")
        if not self.board.build_anywhere and space not in self.board.homes[self.view.viewer]:
            raise Refused(f"{self.board.name_of(space)} is not one of your home centres")
        if self.view.centers.get(space) != self.view.viewer:
            raise Refused(f"you do not own {self.board.name_of(space)}")
        return space

    def build(self, parsed: ParsedOrder) -> Order:
        self.during("A", "a build")
        token = parsed.token("at")
        space = self.home_center(token)
        if space in self.view.units:
            raise Refused(f"{self.board.name_of(space)} already holds a unit")
        army, fleets = (
            Build(f"A {space}"),
            [Build(f"F {p}") for p in self.board.spaces[space].fleet],
        )
        letter = _letter(parsed, "kind")
        if space in self.board.seas:
            if letter == "A":
                raise Refused(
                    f"an army cannot be built in {self.board.name_of(space)}, a sea", fleets
                )
            return fleets[0]
        if letter == "A" or (not letter and not fleets):
            return army
        if not letter:
            raise Refused("say whether it is an army or a fleet", [army, *fleets], "ambiguous")
        if not fleets:
            raise Refused(f"{self.board.name_of(space)} has no coast for a fleet", [army])
        if (fleet := Build(f"F {self.place(token)}")) not in fleets:
            raise Refused(f"say which coast of {self.board.name_of(space)}", fleets, "ambiguous")
        return fleet

    def waive(self, parsed: ParsedOrder) -> Order:
        self.during("A", "waiving a build")
        return Waive()

    def cancel(self, parsed: ParsedOrder) -> Order:
        return Cancel(self.space(parsed.token("at")) if "at" in parsed.parts else None)

    def cancel_one(self, parsed: ParsedOrder) -> Order:
        """Take back the one launch, build or the like that the words describe."""
        listed = [o for o in dict.fromkeys((*self.view.orders, *self.standing())) if o.adds_up]
        meant = [order for order in listed if _describes(parsed.tokens, order)]
        places = tuple(token.means[0] for token in parsed.tokens if token.means)
        spelt = [order for order in meant if parsed.text == f"Cancel {order}"]
        meant = spelt or [order for order in meant if order.spaces == places] or meant
        offers = [Cancel(only=str(order)) for order in meant or listed]
        if not meant:
            raise Refused("you have no such order on file", offers)
        if len(meant) > 1:
            raise Refused("several of your orders are like that", offers, "ambiguous")
        return offers[0]

    def half_cancel(self, parsed: ParsedOrder) -> Order:
        why = "Cancel takes a launch, a build, or a space, and then drops all ordered from there"
        raise Refused(why, [self.cancel(parsed)], "unreadable")

    def bare(self, parsed: ParsedOrder) -> Order:
        """Read a unit with no verb, in winter, as the build or the removal that is due."""
        if self._kind != "A" or "kind" not in parsed.parts:
            raise Refused("it names a space, but not what to do", kind="unreadable")
        owes = self.view.allowance(self.view.viewer) < 0
        return self.remove(parsed) if owes else self.build(parsed)


def list_notes(allowance: int, builds: int, removals: int, owed: int) -> list[str]:
    notes = []
    if builds > max(allowance, 0):
        fate = f"the first {allowance} that succeed count" if allowance > 0 else "none will be made"
        notes.append(f"You wrote more builds than you are due: {fate}.")
    if removals > max(owed, 0):
        fate = f"the first {owed} count" if owed > 0 else "none will be made"
        notes.append(f"You wrote more removals than you owe: {fate}.")
    return notes


def _joined(orders: Sequence[Order]) -> str:
    return "; ".join(map(str, orders))


def _describes(tokens: Sequence[Token], order: Order) -> bool:
    """Whether an order has every space and every telling word of these."""
    words = {CANONICAL_WORDS[t.symbol] for t in tokens if t.symbol in CANONICAL_WORDS}
    if isinstance(order, Build):
        words |= {token.letter for token in tokens if token.symbol == "U"}
    places = [token for token in tokens if token.symbol == PLACE]
    named = all(set(token.means).intersection(order.spaces) for token in places)
    return named and words.issubset(str(order).split())


def _letter(parsed: ParsedOrder, part: str) -> str:
    return parsed.token(part).letter if part in parsed.parts else ""


def _out_of_reach(board: Board, kind: str, place: str, target: str, convoy: bool = True) -> str:
    if target == space_of(place):
        return f"{kind} {place} is in {board.name_of(target)} already"
    if kind == "A" and target in board.seas:
        return f"an army cannot enter {board.name_of(target)}, a sea"
    if kind == "F" and not board.spaces[target].fleet:
        return f"a fleet cannot enter {board.name_of(target)}, which is inland"
    shores = kind == "A" and convoy and board.spaces[place].fleet and board.spaces[target].fleet
    nor = ", and no fleets could convoy it" if shores else ""
    here, there = board.name_of(place), board.name_of(target)
    return f"the {phrases.KIND_NAMES[kind]} in {here} cannot reach {there}{nor}"

"""A GM's edits: hands, cards, pieces, hexes, harbours, awards and a variant's registers."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from gm.games.api import Edit, EditError, Tap
from gm.games.catan.awards import road_length
from gm.games.catan.board import ANY, CITY, EMPTY, ROAD, SETTLEMENT, WATER, Board, Harbour
from gm.games.catan.cards import covers, put, without
from gm.games.catan.game import Game
from gm.games.catan.parser import LONGEST_LINE, split
from gm.games.catan.parts import Mark
from gm.games.catan.state import NOBODY, NOWHERE, Table, View
from gm.games.catan.words import Refused, Words, listed, tokens

if TYPE_CHECKING:
    from gm.games.catan.rules import Rules

EDITED = "edited"
NUMBERS = (2, 3, 4, 5, 6, 8, 9, 10, 11, 12)


class Editor:
    """One kind of edit. It need not see that the result is possible: `Rules.flaws` does."""

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    samples: ClassVar[tuple[str, ...]]

    def __init__(self, rules: "Rules") -> None:
        self.rules = rules

    def help(self) -> Sequence[str]:
        return self.samples

    def apply(self, game: Game, words: Words) -> None:
        raise NotImplementedError

    def offer(self, view: View) -> Iterator[Edit]:
        """For tapping."""
        return iter(())


def read_harbour(board: Board, edge: int, words: Words) -> Harbour:
    """Reads its kind. It lies on the water beside the edge."""
    resource = ANY if words.accept("3:1") else words.resource()
    sides = board.frame.sides[edge]
    return Harbour(max(sides, key=lambda hex: (board.terrain[hex] == WATER, hex)), edge, resource)


def read_terrain(rules: "Rules", words: Words) -> tuple[str, int]:
    """A resource stands for the terrain that yields it."""
    if words.at_resource():
        resource = words.resource()
        kind = next(kind for kind in rules.yields if rules.yields[kind] == resource)
    else:
        kind = words.one_of(*rules.yields, *rules.barren, *rules.other_terrain)
    return kind, words.number() if words.left else 0


def _spot(name: object) -> Tap:
    return Tap(str(name), str(name))


def _piece_at(table: Table, words: Words) -> tuple[str, int, int]:
    """The piece, its owner and its place. A colour and a kind may be written too, if they fit."""
    seat = words.seat() if words.at_seat() else None
    kind = words.one_of(ROAD, SETTLEMENT, CITY) if words.next.isalpha() else None
    pieces = table.pieces
    if words.at_path():
        place = words.edge()
        piece, owner = ROAD, pieces.road_owner.get(place)
    else:
        place = words.corner()
        owner, size = pieces.buildings.get(place, (None, 1))
        piece = CITY if size == 2 else SETTLEMENT
    if owner is None:
        raise Refused(f"nothing is on {words.said[-1]}")
    if seat not in (None, owner) or kind not in (None, piece):
        raise Refused(f"what is on {words.said[-1]} is {table.seats[owner]}'s {piece}")
    return piece, owner, place


class Give(Editor):
    name = "give"
    samples = ("give Red 2 wool grain", "give Red knight", "give Red played knight")

    def apply(self, game: Game, words: Words) -> None:
        seat, table = words.seat(), game.table
        played = words.accept("played")
        if played or words.next in self.rules.all_cards(table):
            self.card(game, seat, words.one_of(*self.rules.all_cards(table)), played)
        else:
            self.cards(game, seat, words.cards())

    def cards(self, game: Game, seat: int, cards: Sequence[int]) -> None:
        if not covers(game.table.bank, cards):
            raise Refused(
                f"the bank has only {self.rules.names(game.table).cards(game.table.bank)}"
            )
        game.give(seat, cards)

    def card(self, game: Game, seat: int, card: str, played: bool) -> None:
        table, hand = game.table, game.hands[seat]
        if card not in game.deck:
            raise Refused(f"the deck has no {card} card")
        game.set_deck(without(game.deck, card))
        if played:
            table.played = put(table.played, seat, tuple(sorted((*table.played[seat], card))))
        else:
            game.set_face_down(seat, (*hand.face_down, card), hand.new)

    def offer(self, view: View) -> Iterator[Edit]:
        things = (
            *(f"1 {name}" for name in self.rules.resources),
            *self.rules.all_cards(view.table),
        )
        does = Tap(f"{self.name.title()} a card", asks="Whose hand?")
        for seat in view.table.order_from(0):
            name = view.table.seats[seat]
            for thing in things:
                taps = (does, Tap(name, asks="Which card?"), Tap(thing.removeprefix("1 ")))
                yield Edit(f"{self.name} {name} {thing}", taps)


class Take(Give):
    name = "take"
    samples = ("take Red 1 brick", "take Red knight", "take Red played knight")

    def cards(self, game: Game, seat: int, cards: Sequence[int]) -> None:
        if not covers(game.hands[seat].cards, cards):
            raise Refused(f"{game.table.seats[seat]} does not hold all of those")
        game.take(seat, cards)

    def card(self, game: Game, seat: int, card: str, played: bool) -> None:
        table = game.table
        if card not in (table.played[seat] if played else game.hands[seat].face_down):
            raise Refused(f"{table.seats[seat]} has no {'played ' * played}{card} card")
        if played:
            table.played = put(table.played, seat, without(table.played[seat], card))
        else:
            game.lose_card(seat, card)
        game.set_deck((*game.deck, card))


class Add(Editor):
    name = "add"
    samples = ("add Red road 21-22", "add Red settlement 21", "add Red city 21")

    def apply(self, game: Game, words: Words) -> None:
        seat, piece, table = words.seat(), words.one_of(ROAD, SETTLEMENT, CITY), game.table
        for place in words.edges() if piece == ROAD else (words.corner(),):
            if piece == CITY and place in table.pieces.settlements[seat]:
                table.pieces = table.pieces.removing(SETTLEMENT, seat, place)
            table.pieces = table.pieces.adding(piece, seat, place)

    def offer(self, view: View) -> Iterator[Edit]:
        table, board, pieces = view.table, view.table.board, view.table.pieces
        edges = [board.frame.edge_names[e] for e in sorted(board.land_edges - {*pieces.road_owner})]
        corners = sorted(board.land_corners - {*pieces.buildings})
        for piece, places in ((ROAD, edges), (SETTLEMENT, corners), (CITY, corners)):
            does = Tap(f"Add {piece}", asks=f"Whose {piece}?")
            for place in places:
                for name in (table.seats[seat] for seat in table.order_from(0)):
                    yield Edit(f"add {name} {piece} {place}", (_spot(place), does, Tap(name)))
        for name, homes in zip(table.seats, pieces.settlements, strict=True):
            for corner in homes:
                yield Edit(f"add {name} city {corner}", (_spot(corner), Tap("Make it a city")))


class Remove(Editor):
    name = "remove"
    samples = ("remove 21-22", "remove 21")

    def apply(self, game: Game, words: Words) -> None:
        game.table.pieces = game.table.pieces.removing(*_piece_at(game.table, words))

    def offer(self, view: View) -> Iterator[Edit]:
        names = self.rules.names(view.table)
        for piece in self.rules.supply:
            for places in view.table.pieces.of(piece):
                for place in (names.place(piece, place) for place in places):
                    yield Edit(f"remove {place}", (_spot(place), Tap(f"Remove {piece}")))


class Move(Editor):
    name = "move"
    samples = ("move 21 to 23", "move 21-22 to 21-32")

    def apply(self, game: Game, words: Words) -> None:
        piece, seat, origin = _piece_at(game.table, words)
        words.one_of("to")
        place = words.edge() if piece == ROAD else words.corner()
        pieces = game.table.pieces.removing(piece, seat, origin)
        game.table.pieces = pieces.adding(piece, seat, place)


class Hex(Editor):
    name = "hex"
    samples = ("hex E hills 6", "hex E 9", "hex E desert")

    def apply(self, game: Game, words: Words) -> None:
        hex, board = words.hex(), game.table.board
        if words.at_number():
            kind, token = board.terrain[hex], words.number()
        else:
            kind, token = read_terrain(self.rules, words)
            token = token or (0 if kind in self.rules.barren else board.tokens[hex])
        game.table.board = board.with_hex(hex, kind, token)

    def offer(self, view: View) -> Iterator[Edit]:
        board, rules = view.table.board, self.rules
        terrain = Tap("Change terrain", asks="To what?")
        number = Tap("Change number", asks="To what?")
        for hex in sorted({*board.frame.island, *board.land}):
            name = board.frame.hex_names[hex]
            for kind in (*rules.yields, *rules.barren, *rules.other_terrain):
                if kind not in (EMPTY, board.terrain[hex]):
                    yield Edit(f"hex {name} {kind}", (_spot(name), terrain, Tap(kind)))
            for token in NUMBERS:
                if board.terrain[hex] not in rules.barren and token != board.tokens[hex]:
                    yield Edit(f"hex {name} {token}", (_spot(name), number, Tap(str(token))))


class SetHarbour(Editor):
    name = "harbour"
    aliases = ("harbor", "port")
    samples = ("harbour 1-2 wool", "harbour 1-2 3:1", "harbour 1-2 none")

    def apply(self, game: Game, words: Words) -> None:
        edge, board = words.edge(), game.table.board
        harbours = [harbour for harbour in board.harbours if harbour.edge != edge]
        if not words.accept("none"):
            harbours.append(read_harbour(board, edge, words))
        harbours.sort(key=lambda harbour: (harbour.hex, harbour.edge))
        game.table.board = replace(board, harbours=tuple(harbours))

    def offer(self, view: View) -> Iterator[Edit]:
        frame, does = view.table.board.frame, Tap("Change harbour", asks="To what?")
        for edge in sorted({*frame.harbour_edges, *(h.edge for h in view.table.board.harbours)}):
            name = frame.edge_names[edge]
            for kind in ("3:1", *self.rules.resources, "none"):
                yield Edit(f"harbour {name} {kind}", (_spot(name), does, Tap(kind)))


class SetRobber(Editor):
    name = "robber"
    samples = ("robber E", "robber off")

    def help(self) -> Sequence[str]:
        return self.samples if self.rules.robber else ()

    def apply(self, game: Game, words: Words) -> None:
        game.table.robber = NOWHERE if words.accept("off", "none") else words.hex()

    def offer(self, view: View) -> Iterator[Edit]:
        for hex in view.table.board.land if self.rules.robber else ():
            if hex != view.table.robber:
                name = view.table.board.frame.hex_names[hex]
                yield Edit(
                    f"robber {name}", (_spot(name), Tap(f"Put the {self.rules.robber} here"))
                )


class SetAward(Editor):
    name = "award"
    samples = ("award Longest Road Blue", "award Largest Army nobody")

    def help(self) -> Sequence[str]:
        return self.samples if self.rules.awards else ()

    def apply(self, game: Game, words: Words) -> None:
        at = read_name(words, [award.name for award in self.rules.awards], "an award")
        words.skip("to")
        seat = NOBODY if words.accept("nobody", "none") else words.seat()
        table, award = game.table, self.rules.awards[at]
        _measure(table)
        if not award.may_hold(table, seat):
            raise Refused(f"{award.name} cannot be with {words.said[-1]}")
        table.holders = put(table.holders, at, seat)


class SetRegister(Editor):
    name = "set"

    def help(self) -> Sequence[str]:
        return [f"set {register.name} {register.sample}" for register in self.rules.registers]

    def apply(self, game: Game, words: Words) -> None:
        registers, table = self.rules.registers, game.table
        register = registers[read_name(words, [r.name for r in registers], "a marker of this game")]
        at = read_name(words, register.keys(table), f"a place for {register.name}")
        if words.accept("none", "off"):
            value = 0
        elif isinstance(register, Mark) and register.owned:
            value = 1 << words.seat()
            while words.left:
                value |= 1 << words.seat()
        else:
            value = 1 if words.accept("on") else words.number()
        register.set(table, at, value)

    def offer(self, view: View) -> Iterator[Edit]:
        table = view.table
        for register in self.rules.registers:
            does, row = Tap(f"Set {register.name}"), register.of(table)
            for at, key in enumerate(register.keys(table)):
                values = [str(n) for n in (row[at] - 1, row[at] + 1) if 0 <= n <= register.most]
                taps = (does, Tap(key))
                if isinstance(register, Mark):
                    if table.board.terrain[at] == EMPTY or not register.fits(table, at):
                        continue
                    taps = (_spot(key), does)
                    if register.owned:
                        owners = {*register.owners(table, at)}
                        sets = (sorted(owners ^ {seat}) for seat in table.order_from(0))
                        values = [" ".join(table.seats[s] for s in some) or "none" for some in sets]
                yield from (Edit(f"set {register.name} {key} {v}", (*taps, Tap(v))) for v in values)


def read_name(words: Words, names: Sequence[str], what: str) -> int:
    """Which of these names, of one word or several, comes next."""
    spelt = [tokens(name) for name in names]
    fitting = [at for at, name in enumerate(spelt) if words.left[: len(name)] == name]
    if not fitting:
        words.fail(what)
    at = max(fitting, key=lambda at: len(spelt[at]))
    del words.left[: len(spelt[at])]
    return at


def _measure(table: Table) -> None:
    table.lengths = tuple(road_length(table, seat) for seat in range(len(table.seats)))


def edit(game: Game, lines: Sequence[str]) -> None:
    """All of them, or EditError. Only the final board has to be possible."""
    rules, table = game.rules, game.table
    editors = {name: e for e in rules.editors.values() for name in (e.name, *e.aliases)}
    if rules.robber:
        editors.setdefault(rules.robber, editors["robber"])
    if not (lines := split(lines)):
        raise EditError("There is no edit.")
    for line in lines:
        before = replace(table), game.hands[:], game.deck
        words = Words(rules.names(table), tokens(line[:LONGEST_LINE]))
        try:
            if words.next not in editors:
                words.fail(f"an edit; they begin with {listed(rules.editors, 'or')}")
            editor = editors[words.one_of(words.next)]
            words.usage = listed((f'"{sample}"' for sample in editor.help()), "or")
            editor.apply(game, words)
            words.done()
            if (table, game.hands, game.deck) == before:
                raise Refused("it changes nothing")
        except Refused as refusal:
            raise EditError(f'"{line[:80]}": {refusal.why}.') from refusal
    if flaw := next(rules.flaws(game), ""):
        raise EditError(f"That would leave an impossible board: {flaw}.")
    game.stir(EDITED)
    _measure(table)
    game.checkpoint()


EDITORS = (Give, Take, Add, Remove, Move, Hex, SetHarbour, SetRobber, SetAward, SetRegister)

"""Sets up a new game, at the opening or from a position."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from gm.games.api import Setting, SetupError
from gm.games.catan.actions import trading
from gm.games.catan.edits.editing import read_harbour, read_terrain
from gm.games.catan.engine.base_classes import Mark, Register, Standing
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model import facts, state
from gm.games.catan.model.board import CITY, HIDDEN, ROAD, SETTLEMENT, Pieces
from gm.games.catan.model.cards import counted, minus, put
from gm.games.catan.model.layout import fixed_board, random_board, shuffled
from gm.games.catan.model.words import Refused, Words, listed, tokens
from gm.games.catan.play.script import Runner
from gm.games.dice import Dice

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0, le=999)]
DERIVED = ("points", "awaiting", "ending", "winners")  # output only


class Position(Struct, forbid_unknown_fields=True):
    """A position as JSON gives it, but for the keys that the rules name. See docs/judge.md."""

    seats: list[str] | None = None
    stage: Literal["set-up", "before the roll", "after the roll", "between turns"] | None = None
    turn: Annotated[int, Meta(ge=0, le=99999)] = 0
    round: Annotated[int, Meta(ge=0, le=9999)] = 0
    first: str | None = None
    on_turn: str | None = None
    roll: Annotated[int, Meta(ge=0, le=12)] = 0
    card_played: bool = False
    hexes: dict[str, str] = {}
    harbours: dict[str, str] | None = None
    robber: str | UnsetType | None = UNSET
    hands: dict[str, dict[str, Count] | str | Count] = {}
    cards: dict[str, list[str] | Count] = {}
    new_cards: dict[str, list[str]] = {}
    played: dict[str, list[str]] = {}
    bank: dict[str, Count] = {}
    deck: dict[str, Count] | Count | None = None
    decks: dict[str, list[str] | Count] = {}
    awards: dict[str, str | None] = {}
    standing: dict[str, list[str]] = {}
    out: list[str] = []


def new_game(
    rules: Rules,
    seats: Sequence[str],
    options: Mapping[str, Setting],
    dice: Dice,
    fixed: bool,
    expansions: tuple[str, ...],
) -> Runner:
    count, large = len(seats), len(seats) > 4
    deck = tuple(sorted(Counter(rules.deck(large)).elements()))
    nothing: tuple[tuple[Any, ...], ...] = ((),) * count
    others = [kind for kind in rules.supply if kind not in (ROAD, SETTLEMENT, CITY)]
    table = state.Table(
        seats=tuple(seats),
        rounds=int(options["rounds"]),
        board=fixed_board(rules.rings) if fixed else random_board(large, dice, rules.rings),
        pieces=Pieces(nothing, nothing, nothing, tuple((kind, nothing) for kind in others)),
        bank=rules.full_bank(large),
        deck_size=len(deck),
        held=(0,) * count,
        face_down=(0,) * count,
        played=nothing,
        lengths=(0,) * count,
        holders=(state.NOBODY,) * len(rules.awards),
        expansions=expansions,
    )
    for register in rules.registers:
        register.clear(table)
    hands = [state.Hand(rules.no_cards)] * count
    game = Runner(rules, state.State(table, hands, [state.SeatOrders()] * count, deck), dice)
    for name, cards in rules.decks.items():
        game.set_named_deck(name, shuffled(dice, f"deck {name}", [*Counter(cards).elements()]))
    rules.prepare_table(game, options)
    return game


def respelled(value: Any, seats: Sequence[str]) -> Any:
    """Return a position, or a part of one, with all but the seats' names in lower case."""
    if isinstance(value, dict):
        return {respelled(key, seats): respelled(item, seats) for key, item in value.items()}
    if isinstance(value, list):
        return [respelled(item, seats) for item in value]
    if isinstance(value, str):
        return next((seat for seat in seats if seat.lower() == value.lower()), value.lower())
    return value


@contextmanager
def _reading(key: str) -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise SetupError(f"the position cannot be read: {key}: {error}") from error


class PositionLoader:
    """Loads a position into a new game, or raises SetupError."""

    def __init__(self, game: Runner, given: Mapping[str, Any]) -> None:
        self.game, self.rules, self.table = game, game.rules, game.table
        self.keys = frozenset(given)
        own = {register.name for register in self.rules.registers}
        own.update(self.rules.position_keys, (kind.plural for kind in self.rules.piece_kinds))
        self.own = {key: value for key, value in given.items() if key in own}
        try:
            usual = {k: v for k, v in given.items() if k not in own and k not in DERIVED}
            self.given = msgspec.convert(usual, Position)
        except msgspec.ValidationError as error:
            raise SetupError(f"the position cannot be read: {error}") from error

    def load(self) -> None:
        game, table, given = self.game, self.table, self.given
        if given.seats is not None and tuple(given.seats) != table.seats:
            raise SetupError(
                f"the position is for {listed(given.seats)}, not {listed(table.seats)}"
            )
        try:
            self._board()
            self._pieces()
            self._hands()
            self._cards()
            for register in self.rules.registers:
                if register.name in self.own:
                    self._register(register, self.own[register.name])
            self._turn()
            for name, key in self.rules.position_keys.items():
                if name in self.own:
                    with _reading(name):
                        key.load(game, self.own[name])
            self.rules.complete_position(game, self.keys)
            if flaw := next(self.rules.flaws(game), ""):
                raise Refused(flaw)
            self._awards()
            self._standing()
        except Refused as refusal:
            raise SetupError(f"the position is impossible: {refusal.why}") from refusal

    def _read(self, text: object, reader: Callable[[Words], T]) -> T:
        words = Words(self.rules.names(self.table), tokens(str(text)))
        value = reader(words)
        words.done()
        return value

    def _seat(self, name: str) -> int:
        return self._read(name, Words.seat)

    def _by_seat(self, values: Mapping[str, T]) -> dict[int, T]:
        by_seat = {self._seat(name): value for name, value in values.items()}
        if len(by_seat) < len(values):
            raise Refused(f"a player is named twice among {listed(values)}")
        return dict(sorted(by_seat.items()))

    def _board(self) -> None:
        table, given = self.table, self.given
        on_board = table.robber != state.NOWHERE
        for name, text in given.hexes.items():
            hex = self._read(name, Words.hex)
            terrain, token = self._read(text, partial(read_terrain, self.rules))
            if hex in self.game.hidden and terrain != HIDDEN:
                self.game.reveal(hex)
            table.board = table.board.with_hex(hex, terrain, token)
        if given.harbours is not None:
            harbours = (
                self._read(f"{edge} {kind}", lambda w: read_harbour(table.board, w.edge(), w))
                for edge, kind in given.harbours.items()
            )
            table.board = table.board.with_harbours(harbours)
        if given.robber is not UNSET:
            is_off = given.robber is None
            table.robber = state.NOWHERE if is_off else self._read(given.robber, Words.hex)
        elif on_board:
            table.robber = self.rules.robber_start(self.game)

    def _pieces(self) -> None:
        table = self.table
        for kind in self.rules.piece_kinds:
            with _reading(kind.plural):
                given = msgspec.convert(self.own.get(kind.plural, {}), dict[str, list[int | str]])
            for seat, names in self._by_seat(given).items():
                for name in names:
                    if kind.on_edge:
                        places = self._read(name, Words.edges)
                    else:
                        places = (self._read(name, Words.corner),)
                    for place in places:
                        table.pieces = table.pieces.adding(kind.name, seat, place)

    def _deal(self, pool: list[T], count: int, what: str) -> list[T]:
        """Deal from a pool at random, where a position gives only a count, as a view does."""
        if count > len(pool):
            raise Refused(f"there are not enough {what} to deal")
        draw = self.game.dice.draw
        return [pool.pop(draw(f"deal {what} {len(pool)}", len(pool))) for _ in range(count)]

    def _hands(self) -> None:
        game, table = self.game, self.table
        hands = self._by_seat(self.given.hands)
        for seat, hand in hands.items():
            if isinstance(hand, dict):
                hand = " ".join(f"{count} {name}" for name, count in hand.items() if count)
            if isinstance(hand, str):
                game.give(seat, self._read(hand, Words.cards) if hand.strip() else ())
        stated = {self._read(name, Words.kind): n for name, n in self.given.bank.items()}
        loose = minus(table.bank, [stated.get(kind, 0) for kind in range(len(table.bank))])
        pool = [kind for kind, count in enumerate(loose) for _ in range(count)]
        for seat, hand in hands.items():
            if isinstance(hand, int):
                game.give(seat, counted(self._deal(pool, hand, "resource cards")))
        for resource, count in stated.items():
            table.bank = put(table.bank, resource, count)

    def _cards(self) -> None:
        game, table, given = self.game, self.table, self.given
        for seat, played in self._by_seat(given.played).items():
            table.played = put(table.played, seat, tuple(sorted(played)))
        cards, new = self._by_seat(given.cards), self._by_seat(given.new_cards)
        seen = [*table.played, *(held for held in cards.values() if isinstance(held, list))]
        left = Counter(self.rules.all_cards(table)) - Counter(c for some in seen for c in some)
        stated = Counter(given.deck) if isinstance(given.deck, dict) else None
        if self.rules.decks and isinstance(given.deck, int):
            # Set the deck aside first, or the hands could be dealt cards that it needs.
            own = sorted(card for card in left.elements() if not self.rules.deck_of(card))
            stated = Counter(self._deal(own, given.deck, "cards of the deck"))
        left -= stated or Counter()
        tops = self._deck_tops(left)
        pool = sorted((left - Counter(card for top in tops.values() for card in top)).elements())
        for seat in range(len(table.seats)):
            held = cards.get(seat, [])
            held = self._deal(pool, held, "development cards") if isinstance(held, int) else held
            game.set_face_down(seat, held, new.get(seat, ()))
        for name, cards_of_deck in self.rules.decks.items():
            rest = [card for card in pool if card in cards_of_deck]
            pool = [card for card in pool if card not in cards_of_deck]
            below = self._deal(rest, len(rest), f"{name} cards")
            game.set_named_deck(name, (*tops.get(name, ()), *below))
        if stated is None and isinstance(given.deck, int):
            game.set_deck(self._deal(pool, given.deck, "development cards"))
        else:
            game.set_deck(pool if stated is None else stated.elements())
        game.gone = () if given.deck is None else tuple(pool)

    def _deck_tops(self, left: Counter[str]) -> dict[str, list[str]]:
        """Return the cards that the position puts on top of each named deck, by name or count."""
        tops = {}
        for name, top in self.given.decks.items():
            if name not in self.rules.decks:
                raise Refused(f'there is no deck "{name[:30]}"')
            pool = sorted(card for card in left.elements() if card in self.rules.decks[name])
            tops[name] = self._deal(pool, top, f"{name} cards") if isinstance(top, int) else top
        return tops

    def _register(self, register: Register, value: object) -> None:
        keys = {key.lower(): at for at, key in enumerate(register.keys(self.table))}
        owned = isinstance(register, Mark) and register.owned
        try:
            entries: dict[str, Any] = msgspec.convert(
                value, dict[str, list[str]] if owned else dict[str, int] | list[str]
            )
        except msgspec.ValidationError as error:
            raise Refused(f"{register.name} cannot be read: {error}") from error
        register.clear(self.table)
        for key, count in (Counter(entries) if isinstance(entries, list) else entries).items():
            if key.lower() not in keys:
                raise Refused(f'{register.name} has no place for "{key[:20]}"')
            count = sum({1 << self._seat(name) for name in count}) if owned else count
            register.set(self.table, keys[key.lower()], count)

    def _turn(self) -> None:
        game, table, given = self.game, self.table, self.given
        table.out = tuple(sorted(set(map(self._seat, given.out))))
        table.first = self._seat(given.first) if given.first else 0
        table.stage = given.stage or (state.UNROLLED if table.pieces.buildings else state.SETUP)
        if table.stage == state.SETUP:
            game.next(state.Effect("set_up"))
            return
        seat = table.on_turn = self._seat(given.on_turn) if given.on_turn else table.first
        if seat in table.out:
            raise Refused(f"{table.seats[seat]} is out of the game, and cannot be on turn")
        table.turn, table.round = given.turn or 1, given.round or 1
        table.roll, table.card_played = given.roll, given.card_played
        game.tell(facts.TurnBegan(seat, table.turn))
        if table.stage == state.ROLLED:
            game.passing = -1
        else:
            step = "next_turn" if table.stage == state.BETWEEN else "before_roll"
            game.next(state.Effect(step, seat))

    def _awards(self) -> None:
        game, table, awards = self.game, self.table, self.rules.awards
        table.lengths = self.rules.route_lengths(table)
        named = {award.name.lower(): at for at, award in enumerate(awards)}
        table.holders = tuple(award.rightful(table) for award in awards)
        for name, holder in self.given.awards.items():
            if name.lower() not in named:
                raise Refused(f'there is no award "{name[:30]}"')
            at, seat = named[name.lower()], state.NOBODY if holder is None else self._seat(holder)
            if seat in table.out or not awards[at].may_hold(table, seat):
                raise Refused(f"{awards[at].name} cannot be with {holder or 'nobody'}")
            table.holders = put(table.holders, at, seat)
        game.change = None

    def _standing(self) -> None:
        game = self.game
        for seat, lines in self._by_seat(self.given.standing).items():
            # Offers come first, since "if accepted" needs one.
            for line in sorted(lines, key=lambda line: not line.startswith("offer")):
                order = self.rules.read(self.table, line)
                if not isinstance(order.verb, Standing) and order.verb.name != "offer":
                    raise Refused(f'"{order}" is neither a standing order nor an offer')
                self.rules.check(game.view(seat), order)
                if order.verb.name == "offer":
                    trading.post(game, seat, order.args[0])
                else:
                    self.rules.carry_out(game, game.view(seat), order)

"""Base classes of what rules are made of: verbs, questions, editors, registers and wares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gm.games.api import Edit
from gm.games.catan.model.cards import Cards, put
from gm.games.catan.model.state import Choice, Table, View
from gm.games.catan.model.words import Words

if TYPE_CHECKING:
    from gm.games.catan.engine.game import Game
    from gm.games.catan.engine.rules import Rules

Args = tuple[Any, ...]
# A verb that takes just one of these needs no `read` of its own.
READERS: dict[str, Callable[[Words], object]] = {
    "CARDS": Words.cards,
    "CORNER": Words.corner,
    "EDGE": Words.edge,
    "HEX": Words.hex,
    "PLAYER": Words.seat,
    "RESOURCE": Words.resource,
}


class Timing(Enum):
    ANY_TIME = auto()  # by anyone; it neither answers a choice nor ends a turn
    OWN_TURN = auto()  # before or after the roll
    AFTER_ROLL = auto()
    TRADING = auto()  # after the roll, in anyone's turn
    ANSWER = auto()  # to a Question, which checks and applies it


class Order(NamedTuple):
    """A line as read. What is stored is its canonical spelling, `str(order)`."""

    verb: "Verb"
    args: Args
    text: str
    tried: bool = False

    def __str__(self) -> str:
        return f"try {self.text}" if self.tried else self.text


class RulePart:
    """A verb, question, editor or position key. The rules make one of each kind."""

    def __init__(self, rules: "Rules") -> None:
        self.rules = rules


class Verb(RulePart):
    """One kind of order: how it is read, checked, paid for and carried out."""

    name: ClassVar[str]  # one word or several; the longest match wins
    aliases: ClassVar[tuple[str, ...]] = ()
    takes: ClassVar[str] = ""  # for help, such as "CARDS for CARDS"
    skips: ClassVar[tuple[str, ...]] = ()  # one of these may come before what it takes
    keywords: ClassVar[tuple[str, ...]] = ()  # its own words, by which a slip is told from chat
    timing: ClassVar[Timing] = Timing.AFTER_ROLL
    plannable: ClassVar[bool] = False
    joins_lines: ClassVar[bool] = False  # several such lines in a row are one list
    goes_with: ClassVar[tuple[str, ...]] = ()  # other verbs that give part of the same answer
    is_action: ClassVar[bool] = True  # being able to do it keeps a turn from passing (B38)
    buys: ClassVar[str] = ""  # the key of its price in `Rules.costs`

    @property
    def usage(self) -> str:
        return f"{self.name} {self.takes}".strip()

    def read(self, words: Words) -> Args:
        """Read the words after the name, and no more. The result is cached, so use no state."""
        words.skip(*self.skips)
        return (READERS[self.takes](words),) if self.takes else ()

    def check(self, view: View, args: Args) -> None:
        """Raise Refused if it may not be done, timing and price apart."""

    def price(self, view: View, args: Args) -> Cards:
        return self.rules.costs[self.buys] if self.buys else ()

    def pay(self, game: "Game", seat: int, price: Cards) -> None:
        game.take(seat, price)

    def apply(self, game: "Game", seat: int, args: Args) -> None:
        """Carry the order out. Its price has been paid."""

    def candidates(self, view: View) -> Iterable[str]:
        """Return what could follow the name. `legal` keeps those that would be accepted."""
        return () if self.takes else ("",)


class Answer(Verb):
    """An order that answers a Question."""

    timing = Timing.ANSWER


class AnyTime(Verb):
    """An order that any player may give at any time."""

    timing = Timing.ANY_TIME
    is_action = False


class Standing(AnyTime):
    """An order that stays on file until it is replaced, or cleared by "default"."""

    settings: ClassVar[tuple[str, ...]] = ()
    bare_clears: ClassVar[bool] = False  # its name alone clears it too

    @property
    def usage(self) -> str:
        return f"{self.name} {'|'.join(filter(None, (self.takes, *self.settings)))}"

    def read(self, words: Words) -> Args:
        clears = (self.bare_clears and not words.left) or words.accept("default")
        return () if clears else self.read_value(words)

    def read_value(self, words: Words) -> Args:
        return (words.one_of(*self.settings),)

    def candidates(self, view: View) -> Iterable[str]:
        return (*self.settings, "default") if self.name in view.orders.filed else self.settings


class Question(RulePart):
    """A kind of choice (B26, B27). `Game.ask` opens one."""

    kind: ClassVar[str]
    title: ClassVar[str]
    auto: ClassVar[bool] = False  # a script that does not answer it takes the default
    scripted: ClassVar[bool] = True  # the player on turn answers in the script, not by `asks`
    mistaken: ClassVar[dict[str, str]] = {}  # verbs that people answer with, and the one meant
    in_order: ClassVar[bool] = True  # even those who are not asked wait for their place
    share: ClassVar[float] = 1 / 3  # of a turn's time, for those who are asked

    @property
    def verbs(self) -> tuple[str, ...]:
        """The verbs that answer it. Usually there is one, named like the kind."""
        return (self.kind,)

    def asks(self, view: View, choice: Choice) -> bool:
        """Return whether to wait for this seat, by public facts and its standing orders (B37)."""
        return False

    def risks_building(self, view: View, choice: Choice) -> bool:
        """Return whether the default may cost a building unbidden, by what `asks` may read."""
        return False

    def is_moot(self, view: View, choice: Choice) -> bool:
        """Return whether, by public facts, nothing is left to decide, as after an edit."""
        return False

    def answered_by(self, choice: Choice, order: Order) -> bool:
        return order.verb.name in self.verbs

    def default(self, view: View, choice: Choice) -> str:
        """Return the line that the standing order or the default stands for; "" does nothing."""
        return ""

    def on_silence(self, view: View, choice: Choice) -> str:
        """Return the line for a seat that gave no answer. Version 1 always took `default`."""
        return self.default(view, choice)

    def check(self, view: View, choice: Choice, order: Order) -> None:
        """Raise Refused if this is no legal answer."""

    def check_whole(self, view: View, choice: Choice, order: Order) -> None:
        """Raise Refused if a legal answer is only half of one, whose rest would be lost."""

    def apply(self, game: "Game", seat: int, choice: Choice, order: Order) -> None:
        raise NotImplementedError

    def candidates(self, view: View, choice: Choice) -> Iterable[str]:
        """Return possible answers, as whole lines. `legal` keeps those that would be accepted."""
        return filter(None, [self.default(view, choice)])

    def task(self, view: View, choice: Choice) -> str:
        """Say what the seat has to do, as the start of a sentence: "discard 4 cards"."""
        raise NotImplementedError


class Editor(RulePart):
    """One kind of GM's edit. `Rules.flaws` checks afterwards that the result is possible."""

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    samples: ClassVar[tuple[str, ...]]

    def help(self) -> Sequence[str]:
        return self.samples

    def apply(self, game: "Game", words: Words) -> None:
        raise NotImplementedError

    def offer(self, view: View) -> Iterator[Edit]:
        """Yield the edits that the GM can make by tapping on the site."""
        return iter(())


class PositionKey(RulePart):
    """A key of a position, for what is neither a piece nor a register."""

    name: ClassVar[str]

    def write(self, view: View) -> object:
        """Return the key's value as plain JSON, as far as the viewer knows it."""
        raise NotImplementedError

    def load(self, game: "Game", value: object) -> None:
        """Lay a value over the game, or raise Refused or msgspec's ValidationError."""
        raise NotImplementedError

    def read_text(self, items: list[list[str]]) -> object:
        """Return the value of a line of a position in plain text, from its words between commas."""
        return {name: " ".join(rest) for name, *rest in items}

    def changes(self, then: Any, now: Any) -> Iterator[str]:
        """Say how two values differ, for the news of an edit."""
        raise NotImplementedError


class Register:
    """A row of public numbers that a variant keeps on the table, all 0 at first.

    Positions, edits and the news of edits cover every register by its name.
    """

    sample = "Red 1"  # a key and a value, for the GM's help

    def __init__(self, name: str, most: int = 999) -> None:
        self.name, self.most = name, most

    def keys(self, table: Table) -> Sequence[str]:
        raise NotImplementedError

    def of(self, table: Table) -> tuple[int, ...]:
        return table.registers[self.name]

    def fill(self, table: Table, row: Iterable[int]) -> None:
        table.registers = table.registers | {self.name: tuple(row)}

    def set(self, table: Table, at: int, value: int) -> None:
        self.fill(table, put(self.of(table), at, value))

    def add(self, table: Table, at: int, more: int = 1) -> None:
        self.set(table, at, self.of(table)[at] + more)

    def clear(self, table: Table) -> None:
        self.fill(table, (0,) * len(self.keys(table)))


class HexRegister(Register):
    """A number for each hex that, unlike a Mark, is not drawn on the map."""

    sample = "E 1"

    def keys(self, table: Table) -> Sequence[str]:
        return table.board.frame.hex_names


class Mark(HexRegister):
    """A number for each hex, which maps show. If `owned`, it has a bit for each seat there.
    If `numbered`, it can lie only on a hex that bears a number."""

    def __init__(
        self, name: str, most: int = 1, owned: bool = False, numbered: bool = False
    ) -> None:
        super().__init__(name, 63 if owned else most)
        self.numbered = numbered
        self.owned, self.sample = owned, "E Red Blue" if owned else "E 1"

    def fits(self, table: Table, hex: int) -> bool:
        return not self.numbered or table.board.tokens[hex] > 0

    def owners(self, table: Table, hex: int) -> list[int]:
        return [seat for seat in range(len(table.seats)) if self.of(table)[hex] >> seat & 1]


class Tally(Register):
    """A number for each of `keys`, or for each seat if there are none."""

    def __init__(self, name: str, most: int = 999, keys: Sequence[str] = ()) -> None:
        super().__init__(name, most)
        self._keys, self.sample = keys, f"{keys[0]} 1" if keys else self.sample

    def keys(self, table: Table) -> Sequence[str]:
        return self._keys or table.seats


class Ware:
    """A public good that players may trade as they do resources."""

    name: ClassVar[str]

    def count(self, table: Table, seat: int) -> int:
        raise NotImplementedError

    def check(self, table: Table, receiver: int, count: int) -> None:
        """Raise Refused if the receiver may not have so many more."""

    def move(self, game: "Game", giver: int, receiver: int, count: int) -> None:
        raise NotImplementedError

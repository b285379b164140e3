"""The ruleset interface. Public: docs/rulesets.md explains how to write one.

A method added in a later release always has a default, so a ruleset written today keeps working.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Struct

from gm.games.dice import Dice

StateT = TypeVar("StateT")
ViewT = TypeVar("ViewT")
OrderT = TypeVar("OrderT")
FactT = TypeVar("FactT")

# A viewer is a seat or one of these.
PUBLIC = "public"
GM = "gm"
GMS_RULING = "the GM's ruling"  # the `how` of an ending that the GM has declared
# Where a ruleset has `boards`, this option holds any but the usual one. It is too long to show.
BOARD_OPTION = "board"

Setting = bool | int | str
Role = Literal["", "usual", "detail", "main", "urgent", "minor"]


class SetupError(ValueError):
    """Seats, options or a position that no game can start from. The text is for the user."""


class EditError(ValueError):
    """An edit that cannot be read, or would leave an impossible board. The text is for the GM."""


class Option(Struct, frozen=True):
    """A setting that the GM chooses when creating a game."""

    name: str
    choices: tuple[Setting, ...]  # the first is the default
    help: str
    span: tuple[int, int] | None = None  # any whole number from the one to the other will do too
    quiet: bool = False  # its default changes nothing, so a game's rules list only another value
    label: str = ""  # on forms and in a game's rules, where the name alone would say little
    words: tuple[str, ...] = ()  # the same for each of the choices

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    def in_words(self, value: Setting) -> str:
        if self.words and value in self.choices:
            return self.words[self.choices.index(value)]
        return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


class BoardInfo(Struct, frozen=True, kw_only=True):
    """A board, as it is shown to somebody who chooses or checks one."""

    name: str  # empty unless it is built in
    title: str
    seats: tuple[str, ...]
    summary: str
    credit: str = ""


class Event(Struct, Generic[FactT], frozen=True):
    """Facts, and the only viewers who may learn them."""

    audience: tuple[str, ...]
    facts: tuple[FactT, ...]
    urgent: bool = False  # mailed at once, not with the next result


class Step(Struct, Generic[StateT, FactT], frozen=True):
    """A new state, and the events that led to it."""

    state: StateT
    events: tuple[Event[FactT], ...] = ()
    # From `submit`, where only carrying orders out shows what becomes of them. For their sender.
    receipt: "Receipt[Any] | None" = None
    renewed: tuple[str, ...] = ()  # prompts that stay open, and are to be put again


class Prompt(Struct, frozen=True, kw_only=True):
    """Something that the game waits for. Its id is never used twice in one game."""

    id: str
    title: str
    asked: tuple[str, ...]  # who has something to answer: each seat learns only of itself
    notified: tuple[str, ...]  # who is mailed when it opens
    needed: tuple[str, ...]  # who must be ready for it to close early
    done: tuple[str, ...] = ()  # who is ready without saying so
    awaited: tuple[str, ...] = ()  # who may be named to others while not ready
    clock: str = "turn"  # the kind of deadline that it runs on
    stops: str | None = None  # another prompt, whose clock stands still meanwhile
    counts_silence: bool = True  # whether missing it brings civil disorder nearer
    share: float = 1  # of its clock's length
    renewal: float = 0  # the share of its clock's length that is left, at least, when it is renewed
    lapses: float = 0  # secret: after this share of its clock it closes, as if it were answered
    invited: tuple[str, ...] = ()  # who may answer, though nothing waits for them
    setup: bool = False  # it comes before the first turn
    lapses_in_hours: int = 0  # secret: like `lapses`, in hours
    lapses_in_evenings: int = 0  # secret: like `lapses`; 1 is that evening, in the game's time zone
    never_done: tuple[str, ...] = ()  # who must say ready, even with complete orders


class Ending(Struct, frozen=True):
    how: str
    winners: tuple[str, ...]  # several share a draw


class Refusal(Struct, frozen=True):
    line: str
    kind: Literal["unreadable", "not allowed", "ambiguous"]
    why: str
    suggestions: tuple[str, ...] = ()


class Receipt(Struct, Generic[OrderT], frozen=True):
    """What became of each line of one submission."""

    accepted: tuple[OrderT, ...] = ()
    refused: tuple[Refusal, ...] = ()
    standing: tuple[OrderT, ...] = ()  # all that is on file once `accepted` is submitted
    warnings: tuple[str, ...] = ()  # costly slips
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()  # lines that were not tried, such as those after a refusal
    waiting: tuple[str, ...] = ()  # lines that will be carried out once others have answered
    repeated: tuple[OrderT, ...] = ()  # those of `accepted` that came from the file, not the lines


class Line(Struct, frozen=True):
    text: str
    note: str = ""
    tone: Literal["", "good", "bad"] = ""


class Section(Struct, frozen=True):
    title: str
    lines: tuple[Line, ...]


BLANK = "___"  # where a space goes, in a line of a template that does nothing until it is filled in
NO_ORDER = "no order given"  # the note on a report's line for a piece that took its default


class Report(Struct, frozen=True, kw_only=True):
    """A view and its facts in words, for any medium to lay out."""

    headlines: tuple[Line, ...] = ()  # what matters to this viewer, worst first
    task: tuple[str, ...] = ()  # what this viewer has to do now
    previous: tuple[Line, ...] = ()  # this viewer's last orders and their fates
    own: tuple[Line, ...] = ()  # this viewer's position
    news: tuple[Section, ...] = ()
    board: tuple[Section, ...] = ()
    template: tuple[str, ...] = ()  # the orders that silence stands for
    blanks: tuple[str, ...] = ()  # more orders that this viewer could give, with BLANK to fill in
    summary: str = ""  # what matters most, in a few words that hold no order: for a subject
    primer: tuple[str, ...] = ()  # sentences that teach this viewer the main orders
    essential: tuple[str, ...] = ()  # titles of the board's sections that a short mail keeps


class Tap(Struct, frozen=True, omit_defaults=True):
    """One step in giving an order on the site: a button and, with `space`, a spot on the map."""

    label: str
    space: str = ""
    # The steps after a "usual" one are on offer without it. A "detail" with no rival is skipped.
    # A "main" button stands out. An "urgent" one goes before the rest, and a "minor" one after.
    role: Role = ""
    asks: str = ""  # the question that the next step answers


class Gesture(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How an order is tapped out, and drawn while it is on file."""

    # No legal order's taps may begin with all of another's. There are none if a Form gives it.
    taps: tuple[Tap, ...]
    slot: str = ""  # a submission replaces all that is on file in each slot that it fills
    # What a tapped order does to its slot. "extends" adds its last word to the line there.
    joins: Literal["replaces", "adds", "extends"] = "adds"
    mark: str = ""  # arrow, aid, ferry, arc, strike, ring, plus or cross
    places: tuple[str, ...] = ()  # where the mark goes
    caution: str = ""  # what it does, if the site is to ask once more before filing it


class Entry(Struct, frozen=True):
    """Words that can go into a blank, and how they are tapped out."""

    words: str
    taps: tuple[Tap, ...]
    most: int = 1  # times in one blank
    worth: int = 1  # toward the blank's `least`


class Blank(Struct, frozen=True):
    asks: str
    entries: tuple[Entry, ...]
    least: int = 1  # in worth
    most: int = 1  # entries
    lead: str = ""  # written before them, if there are any


class Form(Struct, frozen=True):
    """Orders too many to list, such as offers: the line is `head`, and then each blank."""

    taps: tuple[Tap, ...]
    head: str
    blanks: tuple[Blank, ...]


class Glance(Struct, frozen=True, kw_only=True):
    """What the site keeps in view while a player taps."""

    task: str = ""  # what the game waits for from this viewer
    counters: tuple[Line, ...] = ()  # above the map: each a number, and its name as the note
    notices: tuple[Line, ...] = ()  # above the map
    sections: tuple[Section, ...] = ()  # below it
    personal: tuple[Line, ...] = ()  # on My games


class Edit(Struct, frozen=True):
    """A line for `override`, and how the GM taps it out."""

    line: str
    taps: tuple[Tap, ...]


class Score(Struct, frozen=True):
    seat: str
    points: int
    at_least: bool = False  # more may be hidden


class Standings(Struct, frozen=True):
    title: str
    period: str  # a chart shows the last standings of each period
    scores: tuple[Score, ...]


class Ruleset(ABC, Generic[StateT, ViewT, OrderT, FactT]):
    """The rules of one game: pure, and with no state of their own.

    States, views, orders and facts are whatever msgspec can turn into JSON and back by the
    four `*_type` attributes. `str(order)` is the canonical spelling, which `check` accepts.
    """

    title: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when the same orders would give another state
    options: ClassVar[tuple[Option, ...]] = ()
    seats: ClassVar[tuple[str, ...]]  # on the usual board; see `for_options`
    order_help: ClassVar[str] = ""
    edit_help: ClassVar[str] = ""
    position_help: ClassVar[str] = ""  # a sample of what `read_position` takes
    # Orders are carried out as they come, so a rollback cannot keep them, and draws fresh dice.
    acts_at_once: ClassVar[bool] = False
    keeps_turn: ClassVar[str] = ""  # a last line that keeps a submission from ending the turn
    usual_size: ClassVar[int] = 0  # seats in a game that people join, if their number can vary
    seats_by_lot: ClassVar[bool] = False  # those who join cannot ask for one
    cooperative: ClassVar[bool] = False  # all win or lose together, so there are no draws
    clocks: ClassVar[tuple[str, ...]] = ("turn",)  # a GM may give each its own length
    quick_clocks: ClassVar[tuple[str, ...]] = ()  # by default these run 24 hours at most
    settled_clocks: ClassVar[tuple[str, ...]] = ()  # with quick seasons, these wait for nobody
    usual_delay: ClassVar[int] = 0  # seconds that an early run waits, where people play people

    state_type: ClassVar[Any]
    view_type: ClassVar[Any]
    order_type: ClassVar[Any]
    fact_type: ClassVar[Any]

    # Each docstring ends with what the method sees: the truth (a state, which it never changes),
    # a view (which is the truth only where the GM asks), or neither.

    # Required

    @abstractmethod
    def start(
        self,
        seats: Sequence[str],
        options: Mapping[str, Setting],
        dice: Dice,
        position: Mapping[str, Any] | None = None,
    ) -> Step[StateT, FactT]:
        """Set up a game, or raise SetupError. Every option has a valid value. Sees the truth."""

    @abstractmethod
    def prompts(self, state: StateT) -> Sequence[Prompt]:
        """Return what the game waits for; nothing once it is over. Sees the truth."""

    @abstractmethod
    def submit(
        self, state: StateT, seat: str, orders: Sequence[OrderT], dice: Dice
    ) -> Step[StateT, FactT]:
        """File or carry out orders that `check` accepted. Sees the truth."""

    @abstractmethod
    def close(self, state: StateT, prompt: str, dice: Dice) -> Step[StateT, FactT]:
        """Resolve an open prompt, at its deadline or once everyone is ready. Sees the truth."""

    @abstractmethod
    def leave(self, state: StateT, seat: str) -> Step[StateT, FactT]:
        """Record that nobody plays this seat any more. Sees the truth."""

    @abstractmethod
    def view(self, state: StateT, viewer: str) -> ViewT:
        """Build up what one viewer may see; for the GM, the whole board. Sees the truth."""

    @abstractmethod
    def check(self, view: ViewT, lines: Sequence[str]) -> Receipt[OrderT]:
        """Read one submission into accepted orders and refused lines. Sees a view."""

    @abstractmethod
    def legal(self, view: ViewT) -> Sequence[OrderT]:
        """List the orders that the viewer may give now. Sees a view."""

    @abstractmethod
    def bot(self, view: ViewT, dice: Dice) -> Sequence[str]:
        """Write a computer player's submission. Sees a view."""

    @abstractmethod
    def report(self, view: ViewT, facts: Sequence[FactT]) -> Report:
        """Put a view and its viewer's facts into words. Sees a view."""

    @abstractmethod
    def position(self, view: ViewT) -> dict[str, Any]:
        """Return the view as plain JSON, in the form that `start` takes. Sees a view."""

    @abstractmethod
    def ending(self, view: ViewT) -> Ending | None:
        """Return how the game ended and who won, if it is over. Sees a view."""

    @abstractmethod
    def is_order(self, line: str) -> bool:
        """Return whether a line is an attempt at an order, and not chat. Sees neither."""

    # Boards

    def for_options(self, options: Mapping[str, Setting]) -> Self:
        """Return the ruleset as it is on the board of these settled options. Sees neither."""
        return self

    def seats_for(self, options: Mapping[str, Setting]) -> Sequence[str]:
        """Return the seats of a game with these settled options. Sees neither."""
        return self.for_options(options).seats

    def boards(self) -> Sequence[BoardInfo]:
        """List the built-in boards, the usual one first, if there is a choice. Sees neither."""
        return ()

    def board_info(self, options: Mapping[str, Setting]) -> BoardInfo | None:
        """Describe the board of these settled options, if there is a choice. Sees neither."""
        return None

    def board_options(self, name: str) -> dict[str, Setting]:
        """Return the options for a named or stored board, or raise SetupError. Sees neither."""
        raise SetupError(f"{self.title} has no choice of boards")

    def read_board(self, data: bytes, title: str) -> dict[str, Setting]:
        """Do the same for an upload, with one fault to a line. It opens no file. Sees neither."""
        raise SetupError(f"{self.title} has no choice of boards")

    def read_board_file(self, path: Path) -> dict[str, Setting]:
        """Do the same for a path, which only the host's command line may give. Sees neither."""
        raise SetupError(f"{self.title} has no choice of boards")

    # Lifecycle

    def open_prompts(self, state: StateT) -> Sequence[str]:
        """Return the ids of `prompts`, for a game that can give them faster. Sees the truth."""
        return [prompt.id for prompt in self.prompts(state)]

    def rejoin(self, state: StateT, seat: str) -> Step[StateT, FactT]:
        """Record that somebody plays a seat again after `leave`. Sees the truth."""
        return Step(state)

    def finish(self, state: StateT, ending: Ending) -> Step[StateT, FactT]:
        """End the game as the players agreed, and lift what was hidden. Sees the truth."""
        return Step(state)

    def seating(self, taken: Sequence[str]) -> Sequence[str]:
        """Return the seats to start with; `taken` if their number can vary. Sees neither."""
        return self.seats

    def in_play(self, view: ViewT) -> Sequence[str]:
        """Return the seats that still need a player. Sees a view."""
        return self.seats

    def turns_played(self, view: ViewT) -> int | None:
        """Count the turns begun, in a game where not every prompt is a turn. Sees a view."""
        return None

    # Reading orders

    def batches(self, lines: Sequence[str]) -> Sequence[Sequence[str]]:
        """Split a submission into parts that each need a fresh view. Sees neither."""
        return [lines]

    def unordered(self, view: ViewT) -> Sequence[str]:
        """List what still lacks orders, such as "A PAR" or "2 builds". Sees a view."""
        return ()

    def rank(self, prompt: str) -> int | None:
        """Return a prompt's place in time, if prompts can be named beforehand. Sees neither."""
        return None

    def prompt_named(self, view: ViewT, words: str) -> str | None:
        """Return the id of the prompt named by words such as "Fall 1905". Sees a view."""
        return None

    def prompt_title(self, prompt: str) -> str:
        """Return the title that a prompt will have, such as "Fall 1905 moves". Sees neither."""
        return prompt

    def same_board(self, then: ViewT, now: ViewT) -> bool:
        """Return whether orders written for an older view still mean the same. Sees a view."""
        return False

    def timeless(self, order: OrderT) -> bool:
        """Return whether an order, like a vote, holds whichever mail it answers. Sees neither."""
        return False

    def answers_invitation(self, order: OrderT) -> bool:
        """Return whether an order answers whatever was last put to its seat. Sees neither."""
        return False

    def orders_own_piece(self, view: ViewT, line: str) -> bool:
        """Return whether an attempt at an order may be for the viewer's own piece. Sees a view."""
        return True

    def owns(self, line: str) -> bool:
        """Return whether a line is an order, though spelt like a mail command. Sees neither."""
        return False

    def check_prose(self, view: ViewT, lines: Sequence[str]) -> Receipt[str]:
        """Read a mail's orders and chat together, where orders act at once.

        Accept the lines of chat that are orders after all. Refuse those that put the orders in
        doubt, and then no order is carried out. Sees a view."""
        return Receipt(())

    def for_version(self, version: int) -> Self:
        """Return the ruleset as an earlier `version` judged, to replay a record. Sees neither."""
        return self

    def final(self, view: ViewT, order: OrderT) -> str:
        """Say what a grave order does, if its mail must be confirmed first. Sees a view."""
        return ""

    # Orders for later prompts

    def unconditional(self, lines: Sequence[str]) -> tuple[Sequence[str], Sequence[Refusal]]:
        """Keep the open prompt's plain lines, and refuse those under a condition. Sees neither."""
        return lines, ()

    def later_prompt(self, view: ViewT, line: str, quick_seasons: bool) -> str | None:
        """Return the later prompt that a line is plainly for, though it names none. Sees a view."""
        return None

    def check_ahead(self, view: ViewT, prompt: str, lines: Sequence[str]) -> Receipt[str]:
        """Accept the lines to keep for a later prompt, and refuse the senseless. Sees a view."""
        return Receipt(tuple(lines))

    def choose(self, view: ViewT, lines: Sequence[str]) -> Receipt[str]:
        """Accept the kept lines that apply as their prompt opens, and note why. Sees a view."""
        return Receipt(tuple(lines))

    def default_orders(self, view: ViewT) -> Sequence[str]:
        """Return lines for what is still unordered in one of `settled_clocks`. Sees a view."""
        return ()

    # The GM's edits

    def override(self, state: StateT, edits: Sequence[str], dice: Dice) -> Step[StateT, FactT]:
        """Make all of a GM's edits, or raise EditError. Sees the truth."""
        raise EditError(f"{self.title} has no edits")

    def edits(self, view: ViewT) -> Sequence[Edit]:
        """List the edits to offer for tapping. They need not all be possible. Sees a view."""
        return ()

    def changes(self, then: ViewT, now: ViewT) -> Sequence[str]:
        """Say how one viewer's two views differ, to tell it of an edit. Sees a view."""
        before, after = self.position(then), self.position(now)
        return [
            f"{key}: was {json.dumps(before.get(key))}, is {json.dumps(after.get(key))}."
            for key in before | after
            if before.get(key) != after.get(key)
        ]

    def read_position(self, text: str) -> Mapping[str, Any]:
        """Read a GM's text into a position for `start`, or raise SetupError. Sees neither."""
        raise SetupError(f"{self.title} takes a position only as JSON")

    def respell_position(self, position: Mapping[str, Any]) -> Mapping[str, Any]:
        """Put a GM's JSON position in the letter case that `start` takes. Sees neither."""
        return position

    # The site

    def gesture(self, view: ViewT, order: OrderT) -> Gesture:
        """Return how an order is tapped out; by default, as one button. Sees a view."""
        return Gesture(taps=(Tap(str(order)),))

    def describe(self, view: ViewT, order: OrderT) -> str:
        """Say what a tapped order does and costs, where it acts at once. Sees a view."""
        return ""

    def turn_begun(self, view: ViewT, fact: FactT) -> tuple[str, str] | None:
        """Return the prompt's id and title, if this fact begins a turn. Sees a view."""
        return None

    def stopping_before(self, turn: str) -> Self:
        """Return a ruleset whose steps stop just before this turn would begin. Sees neither."""
        return self

    def forms(self, view: ViewT) -> Sequence[Form]:
        """List the lists and amounts to tap out now. They need not all be legal. Sees a view."""
        return ()

    def glance(self, view: ViewT) -> Glance:
        """Return what the site shows beside the map. Sees a view."""
        return Glance()

    def withdrawal(self, view: ViewT, order: OrderT) -> Sequence[str]:
        """Return lines that take this order off the file and leave the rest. Sees a view."""
        return ()

    def make_room(self, view: ViewT, others: Sequence[OrderT], order: OrderT) -> Sequence[OrderT]:
        """Return what stands of a seat's other orders once this one is tapped. Sees a view."""
        return others

    def shortfalls(self, view: ViewT, orders: Sequence[OrderT]) -> Sequence[tuple[OrderT, str]]:
        """Return those of a seat's orders that the rest would spoil, and why. Sees a view."""
        return ()

    def orders_told(self, facts: Sequence[FactT]) -> Sequence[tuple[str, OrderT]]:
        """Return the orders that a phase's facts tell of, each with its seat. Sees a view."""
        return ()

    def standings(self, view: ViewT) -> Standings | None:
        """Return the scores that the viewer can see, for a chart. Sees a view."""
        return None

    def revealed(self, prompt: str, later: Sequence[FactT]) -> Sequence[FactT]:
        """Pick the facts about a prompt from those told after it closed. Sees a view."""
        return ()

    def explained(self, facts: Sequence[FactT], later: Iterable[FactT]) -> Sequence[FactT]:
        """Return facts with the reasons for them that later ones give. Sees a view."""
        return facts

    def settled(self, then: StateT, state: StateT) -> bool:
        """Whether nothing after `state` adds to the history up to `then`. Sees the truth."""
        return False

    def hides(self, before: ViewT, after: ViewT) -> bool:
        """Whether a step between two public views may hide a thing from anybody. Sees a view."""
        return True

    def with_memory(self, view: ViewT, past: Iterable[tuple[ViewT, Iterable[FactT]]]) -> ViewT:
        """Add what the viewer last saw of the hidden parts, for showing. Sees a view."""
        return view

    def chart(self, views: Sequence[ViewT], facts: Iterable[FactT]) -> Sequence[Standings]:
        """Return each period's scores, from a viewer's views and facts so far. Sees a view."""
        counts = filter(None, map(self.standings, views))
        return list({count.period: count for count in counts}.values())

    def supposed(self, words: str) -> Sequence[str]:
        """Return the edits for what a player supposes in the sandbox. Sees neither."""
        return ()

    def implied(self, view: ViewT, seat: str, line: str) -> Sequence[str]:
        """Return edits that add the hidden pieces which a sandbox's line orders. Sees a view."""
        return ()

    def imagine(self, view: ViewT, options: Mapping[str, Setting], dice: Dice) -> StateT:
        """Make a state for the sandbox from the view alone, or raise SetupError. Sees a view."""
        return self.start(self.in_play(view), options, dice, self.position(view)).state


AnyRuleset = Ruleset[Any, Any, Any, Any]


def facts_for(events: Iterable[Event[FactT]], viewer: str) -> list[FactT]:
    return [fact for event in events if viewer in event.audience for fact in event.facts]

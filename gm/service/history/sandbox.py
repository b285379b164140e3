"""The sandbox: a game made of one viewer's view, in which that viewer orders for every seat."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from gm.games.api import GM, AnyRuleset, EditError, Prompt, Refusal, Setting, SetupError, facts_for
from gm.games.dice import Dice
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import timeline
from gm.store.tables import Clock

MOST_TURNS = 20
MOST_EMPTY_PHASES = 5
# Anyone may use a sandbox, and a bad line is tried for every seat.
LONGEST_TURN = 4000

_SUPPOSE = re.compile(r"(?:suppose|assume|guess)\b:? ?(.+)", re.I)


class Sandbox:
    def __init__(self, rules: AnyRuleset, view: Any, options: Mapping[str, Setting]) -> None:
        """Make a game of the view. Raises SetupError if none can be made."""
        self.rules = rules
        self.dice = Dice("sandbox")  # never the game's own, which would foretell its draws
        self.state = rules.imagine(view, options, self.dice)
        self.facts: list[Any] = []  # of the last turn
        self._start = view
        self._own = ""  # the seat that gets the lines which name none and fit no other

    @property
    def is_script(self) -> bool:
        """Whether lines are carried out one after another, so that none replaces another."""
        return self.rules.acts_at_once

    def take_over(self, seat: str) -> None:
        """Start from what the viewer, who plays this seat, has on file."""
        if seat not in self.views():
            return
        self._own = seat
        if not self.rules.acts_at_once and (filed := self.rules.check(self._start, ()).standing):
            self.state = self.rules.submit(self.state, seat, filed, self.dice).state

    def reads(self, line: str) -> bool:
        """Return whether a line is an order or a guess, and not chat."""
        return bool(self._split(line)[0] or _SUPPOSE.match(line) or self.rules.is_order(line))

    def _split(self, line: str) -> tuple[str, str]:
        """Split "Seat: order" into the two. Any other line has no seat."""
        name, colon, rest = line.partition(":")
        seats = self.rules.in_play(self._start)
        seat = next((seat for seat in seats if seat.lower() == name.strip().lower()), "")
        return (seat, rest.strip()) if colon and seat else ("", line)

    def _under_headings(self, lines: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """Yield each line's own seat, that of any bare "Seat:" above it, and its order."""
        heading = ""
        for line in lines:
            seat, order = self._split(line)
            heading = heading if order else seat
            yield seat, heading, order

    def suppose(self, lines: Sequence[str]) -> dict[str, Refusal | None]:
        """Put on the board the pieces that lines suppose, or order from where the viewer is blind.

        Return the lines that need no more reading, each with its fault if it has one.
        """
        check_length(lines)
        done: dict[str, Refusal | None] = {}
        for line in lines:
            if guess := _SUPPOSE.match(line):
                done[line] = self._edit(line, self.rules.supposed(guess[1]))
        for line, (seat, heading, order) in zip(lines, self._under_headings(lines), strict=True):
            # The viewer sees all its own pieces.
            if line not in done and not (self._own and self._own == (seat or heading)):
                edits = self.rules.implied(self.rules.view(self.state, GM), seat or heading, order)
                if edits and (refusal := self._edit(line, edits)):
                    done[line] = refusal
        return done

    def _edit(self, line: str, edits: Sequence[str]) -> Refusal | None:
        if not edits:
            return Refusal(line, "not allowed", "this game's sandbox takes no guesses")
        try:
            self.state = self.rules.override(self.state, edits, self.dice).state
        except EditError as error:
            return Refusal(line, "not allowed", str(error))
        return None

    def views(self) -> dict[str, Any]:
        seats = self.rules.in_play(self.rules.view(self.state, GM))
        return {seat: self.rules.view(self.state, seat) for seat in seats}

    def by_seat(self, lines: Sequence[str]) -> list[tuple[str, str]]:
        """Pair each line with its seat. A line with no "Seat:" goes to whoever could give it."""
        check_length(lines)
        views = self.views()
        found = []
        for named, heading, line in self._under_headings(lines):
            if named in views:
                found.append((named, line))
            elif named or not self.rules.is_order(line):
                found.append(("", line))
            else:
                able = [s for s, view in views.items() if self.rules.check(view, [line]).accepted]
                if self.rules.acts_at_once:  # anyone could give a standing order, say
                    able = [seat for seat in able if seat in self._awaited()] or able
                found.append((able[0] if len(able) == 1 else heading or self._own, line))
        return found

    def without_seat(self, line: str) -> Refusal:
        """Say why `by_seat` found no seat for a line: it fits several, or is wrong for all."""
        rules, views = self.rules, self.views()
        receipts = {seat: rules.check(view, [line]) for seat, view in views.items()}
        able = [seat for seat, receipt in receipts.items() if receipt.accepted]
        refusals = {seat: each.refused[0] for seat, each in receipts.items() if each.refused}
        if able or not refusals:
            why = "write whose order it is, then a colon, then the order"
            return Refusal(line, "ambiguous", why, tuple(f"{seat}: {line}" for seat in able))
        if rules.acts_at_once:
            likely = [seat for seat in refusals if seat in self._awaited()]
        else:
            likely = [seat for seat in refusals if rules.orders_own_piece(views[seat], line)]
        # All but the seat that it is meant for have one reason: it is not theirs.
        reasons = Counter(refusal.why for refusal in refusals.values())
        seat = min(likely or refusals, key=lambda seat: reasons[refusals[seat].why])
        return replace(refusals[seat], line=line)

    def _running(self) -> Prompt | None:
        prompts = self.rules.prompts(self.state)
        stopped = {prompt.stops for prompt in prompts}
        return next((prompt for prompt in prompts if prompt.id not in stopped), None)

    def title(self) -> str:
        """Return the title of what is to be played next, or "" once the game is over."""
        return prompt.title if (prompt := self._running()) else ""

    def _awaited(self) -> Sequence[str]:
        return prompt.asked if (prompt := self._running()) else ()

    def play(self, lines: Sequence[str]) -> list[Refusal]:
        """Play the open phase, unless a line is refused."""
        before = self.state
        if not self.rules.open_prompts(before):
            raise Declined("This trial game is over. Go back a phase, or start again.")
        done = self.suppose(lines)
        refused = [refusal for refusal in done.values() if refusal]
        refused = refused or self._order([line for line in lines if line not in done])
        if refused:
            self.state = before
        return refused

    def _order(self, lines: Sequence[str]) -> list[Refusal]:
        rules, state = self.rules, self.state
        given = [(seat, line) for seat, line in self.by_seat(lines) if line]
        refused = [self.without_seat(line) for seat, line in given if not seat]
        if rules.acts_at_once:
            return refused or self._act(given)
        for seat in self.views():
            for batch in rules.batches([line for owner, line in given if owner == seat]):
                receipt = rules.check(rules.view(state, seat), batch)
                refused += receipt.refused
                if receipt.accepted:
                    state = rules.submit(state, seat, receipt.accepted, self.dice).state
        if not refused:
            self._close(state)
        return refused

    def _act(self, given: Sequence[tuple[str, str]]) -> list[Refusal]:
        """Carry out lines in the order written, keeping the turn. With none, close the prompt."""
        rules, state, steps = self.rules, self.state, []
        for seat, own in groupby(given, key=lambda line: line[0]):
            lines = [*(line for _, line in own), *filter(None, [rules.keeps_turn])]
            receipt = rules.check(rules.view(state, seat), lines)
            if not receipt.refused:
                steps.append(rules.submit(state, seat, receipt.accepted, self.dice))
                state, receipt = steps[-1].state, steps[-1].receipt or receipt
            if refused := [no for no in receipt.refused if no.line != rules.keeps_turn]:
                return refused
        if not given and (prompt := self._running()):
            steps.append(rules.close(state, prompt.id, self.dice))
        if steps:
            self.state = steps[-1].state
        self.facts = [fact for step in steps for fact in facts_for(step.events, GM)]
        return []

    def _close(self, state: Any) -> None:
        """Close the phase, and any after it with nothing to order, which only keep secrets."""
        self.facts = []
        for count in range(MOST_EMPTY_PHASES):
            prompts = self.rules.prompts(state)
            if not prompts or (count and prompts[0].asked):
                break
            step = self.rules.close(state, prompts[0].id, self.dice)
            state = step.state
            self.facts += facts_for(step.events, GM)
        self.state = state


def begin(game: LoadedGame, viewer: str, clocks: Iterable[Clock]) -> tuple[Clock, Sandbox]:
    """Start a sandbox at the first of these phases, given newest first, at which one can start."""
    for clock in clocks if game.started else ():
        if game.rules.acts_at_once:
            view = timeline.to_order_from(game, clock, viewer)
        else:
            view = _last_view(game, viewer, clock)
        try:
            return clock, Sandbox(game.rules, view, game.row.options)
        except SetupError:
            continue
    raise Declined("There is no such position to try orders on.")


def orders_given(game: LoadedGame, viewer: str, clock: Clock) -> list[str]:
    """Return a phase's orders as far as the viewer knows them, each behind its seat."""
    rules = game.rules
    if rules.acts_at_once:
        return []
    view = _last_view(game, viewer, clock)
    given = [(viewer, order) for order in rules.check(view, ()).standing]
    if clock.closed_position:
        facts = game.facts(viewer, clock.closed_position - 1, clock.closed_position)
        given += [(seat, order) for seat, order in rules.orders_told(facts) if seat != viewer]
    return [f"{seat}: {order}" for seat, order in given]


def _last_view(game: LoadedGame, viewer: str, clock: Clock) -> Any:
    """Return the view just before a phase ran: with the viewer's orders, and the GM's edits."""
    last = clock.closed_position - 1 if clock.closed_position else game.row.head
    return game.rules.view(game.state_at(last), viewer)


def check_length(lines: Sequence[str]) -> None:
    if sum(map(len, lines)) > LONGEST_TURN:
        raise Declined(f"One phase of a trial may have {LONGEST_TURN} characters of orders.")

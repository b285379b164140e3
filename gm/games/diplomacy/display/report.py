"""Writes one viewer's report, from its view and the facts that it was told."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Generic, TypeVar

from gm.games.api import Glance, Line, Report, Section
from gm.games.diplomacy.display import hindsight, wording
from gm.games.diplomacy.engine.legal import unit_builds
from gm.games.diplomacy.engine.winter import default_removals
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.facts import (
    CenterTaken,
    Dislodged,
    Disorder,
    Eliminated,
    Fact,
    Outcome,
    Trapped,
)
from gm.games.diplomacy.model.orders import Disband, Hold, Remove, Retreat, UnitOrder, Waive
from gm.games.diplomacy.model.phrases import count, listed
from gm.games.diplomacy.model.state import ViewT
from gm.games.diplomacy.play import waiting

FactT = TypeVar("FactT", bound=Fact)


def of_type(facts: Iterable[Fact], kind: type[FactT]) -> list[FactT]:
    return [fact for fact in facts if isinstance(fact, kind)]


class Reporter(Generic[ViewT]):
    def __init__(self, view: ViewT, facts: Sequence[Fact]) -> None:
        self.view = view
        self.board = view.board
        self.me = view.viewer
        dated = sorted(hindsight.explained(facts, ()), key=lambda fact: phases.rank(fact.phase))
        self.fresh = [fact for fact in dated if not fact.late]
        self.late = [fact for fact in dated if fact.late]

    @property
    def build_site(self) -> str:
        return "centre" if self.board.build_anywhere else "home centre"

    def report(self) -> Report:
        playing = self.me in self.board.powers and not self.view.ending
        previous = [line for facts in _by_phase(self.fresh) for line in self.orders(facts, self.me)]
        return Report(
            headlines=tuple(self.headlines()),
            task=tuple(self.task()) if playing else (),
            previous=tuple(previous),
            own=tuple(self.holdings(self.me)) if self.me in self.board.powers else (),
            news=tuple(section for section in self._news() if section.lines),
            board=tuple(section for section in self.situation() if section.lines),
            template=tuple(map(str, self.template())) if playing else (),
            blanks=tuple(self.blanks()) if playing else (),
            summary=next(self.summaries(), ""),
            primer=tuple(self.primer()) if playing else (),
        )

    # What happened

    def headlines(self) -> Iterator[Line]:
        if ending := self.view.ending:
            yield Line(wording.ended(ending), tone="good" if self.me in ending.winners else "")
        yield from self.own_headlines()
        own = [outcome for outcome in of_type(self.fresh, Outcome) if outcome.power == self.me]
        yield from (Line(text, tone="bad") for text in self._setbacks(own))
        taken = of_type(self.fresh, CenterTaken)
        lost = [fact for fact in taken if fact.was == self.me]
        for taker in dict.fromkeys(fact.by for fact in lost):
            centers = listed([self.board.name_of(f.space) for f in lost if f.by == taker])
            yield Line(f"You lost {centers}{f' to {taker}' if taker else ''}.", tone="bad")
        if won := [self.board.name_of(fact.space) for fact in taken if fact.by == self.me]:
            yield Line(f"You took {listed(won)}.", tone="good")
        if failed := sum(outcome.success is False for outcome in own):
            yield Line(f"{failed} of your orders failed.")
        idle = [o.order.unit for o in own if isinstance(o.order, Hold) and not o.given]
        if own and not any(outcome.given for outcome in own):
            # Not "you", since a replacement reads this of the player before.
            yield Line(f"{self.me} had no orders on file, so the defaults applied.", tone="bad")
        elif idle:
            yield Line(f"{listed(sorted(idle))} had no order, and held.")
        yield from self.variant_headlines()
        yield from (Line(f"{f.power} is eliminated.") for f in of_type(self.fresh, Eliminated))
        for fact in of_type(self.fresh, Disorder):
            yield Line(wording.disorder(fact.power, fact.over))

    def _setbacks(self, own: Sequence[Outcome[Any]]) -> Iterator[str]:
        for dislodged in of_type(self.fresh, Dislodged):
            if dislodged.power == self.me:
                attacker = self._attacker(dislodged)
                blame = f" The attack was {attacker}'s." if attacker else ""
                yield f"Your {dislodged.unit} was {wording.dislodgement(dislodged)}.{blame}"
        for trapped in of_type(self.fresh, Trapped):
            if trapped.power == self.me:
                yield f"Your {trapped.unit} had nowhere to go, and disbanded."
        for outcome in own:
            if isinstance(outcome.order, Retreat) and not outcome.success:
                yield f"Your {outcome.order.unit} failed to retreat, and disbanded."
            elif isinstance(outcome.order, Disband | Remove) and not outcome.given:
                yield f"Your {outcome.order.unit} was disbanded by default."

    def _attacker(self, dislodged: Dislodged) -> str:
        """Return the power that dislodged a unit, if the viewer was shown its order."""
        unit = " ".join(dislodged.why.rival.split()[:2]) if dislodged.why else ""
        for outcome in of_type(self.fresh, Outcome):
            is_its = isinstance(outcome.order, UnitOrder) and outcome.order.unit == unit
            if is_its and outcome.phase == dislodged.phase:
                return outcome.power
        return ""

    def own_headlines(self) -> Iterable[Line]:
        """A variant's headlines on what befell the viewer, which come first."""
        return ()

    def variant_headlines(self) -> Iterable[Line]:
        """A variant's headlines on the rest of the world."""
        return ()

    def summaries(self) -> Iterator[str]:
        """Yield what befell the viewer in a few words, the gravest first."""
        if ending := self.view.ending:
            winners = ending.winners
            if len(winners) == 1:
                yield f"game over, {'you win' if self.me in winners else f'{winners[0]} wins'}"
            yield "game over, in a draw" if winners else "game over"
        if any(fact.power == self.me for fact in of_type(self.fresh, Eliminated)):
            yield "you are eliminated"
        yield from self.own_summaries()
        taken = of_type(self.fresh, CenterTaken)
        if lost := [fact.space for fact in taken if fact.was == self.me]:
            yield f"you lost {self.centers_in_brief(lost)}"
        for dislodged in of_type(self.fresh, Dislodged):
            if dislodged.power == self.me:
                yield f"you were dislodged from {self.board.name_of(dislodged.unit[2:5])}"
        yield from self.attack_summaries()
        if won := [fact.space for fact in taken if fact.by == self.me]:
            yield f"you took {self.centers_in_brief(won)}"
        own = [outcome for outcome in of_type(self.fresh, Outcome) if outcome.power == self.me]
        if own and not any(outcome.given for outcome in own):
            yield "you had no orders"
        if failed := sum(outcome.success is False for outcome in own):
            yield f"{failed} of your orders failed"
        if own:
            yield "none of your orders failed"

    def own_summaries(self) -> Iterable[str]:
        """A variant's few words on what befell the viewer."""
        return ()

    def attack_summaries(self) -> Iterable[str]:
        """A variant's few words on what the viewer's weapons did."""
        return ()

    def centers_in_brief(self, spaces: Sequence[str]) -> str:
        return self.board.name_of(spaces[0]) if len(spaces) == 1 else f"{len(spaces)} centres"

    def orders(self, facts: Sequence[Fact], power: str) -> list[Line]:
        dislodged = {fact.unit: fact for fact in of_type(facts, Dislodged) if fact.power == power}
        outcomes = [outcome for outcome in of_type(facts, Outcome) if outcome.power == power]
        lines, over = [], self.view.ending is not None
        for outcome in sorted(outcomes, key=_reading_order):
            unit = outcome.order.unit if isinstance(outcome.order, UnitOrder) else ""
            lines.append(wording.order_line(outcome, dislodged.pop(unit, None), over))
        return lines + self.hidden_orders(facts, power, dislodged)

    def hidden_orders(
        self, facts: Sequence[Fact], power: str, dislodged: dict[str, Dislodged]
    ) -> list[Line]:
        """Lines for units whose orders are not shown."""
        return [Line(unit, wording.dislodgement(fact), "bad") for unit, fact in dislodged.items()]

    def events(self, facts: Sequence[Fact]) -> Iterator[Line]:
        for fact in of_type(facts, Trapped):
            if fact.power != self.me:
                yield Line(f"{fact.power}'s {fact.unit} had nowhere to go, and disbanded.")
        yield from (
            Line(wording.center_taken(self.board, fact)) for fact in of_type(facts, CenterTaken)
        )

    def _news(self) -> Iterator[Section]:
        batches = _by_phase(self.fresh)
        for facts in batches:
            when = f", {phases.title(facts[0].phase)}" if len(batches) > 1 else ""
            yield Section(f"Events{when}", tuple(self.events(facts)))
            for power in self.board.powers:
                if power != self.me:
                    yield Section(f"{power}'s orders{when}", tuple(self.orders(facts, power)))
        for facts in _by_phase(self.late):
            lines = [
                Line(f"{power}: {line.text}", line.note, line.tone)
                for power in self.board.powers
                for line in self.orders(facts, power)
            ]
            title = f"Now revealed, from {phases.title(facts[0].phase)} ({facts[0].phase})"
            yield Section(title, (*lines, *self.events(facts)))

    # How things stand

    def goal(self) -> str:
        goal = self.winning_count()
        return f"Take supply centres, and hold them through a Fall: {goal} centres win."

    def winning_count(self) -> int:
        return self.board.centers_to_win

    def glance(self) -> Glance:
        """Show the goal above the map as the game opens, and below it from then on."""
        if self.view.ending:
            return Glance()
        goal = (Line(self.goal()),)
        if self.view.phase == self.board.first_phase:
            return Glance(notices=goal)
        return Glance(sections=(Section("The goal", goal),))

    def holdings(self, power: str) -> Iterator[Line]:
        view = self.view
        if units := view.units_of(power):
            yield Line(f"Units: {', '.join(sorted(map(str, units)))}")
        if dislodged := [str(unit) for unit in view.dislodged.values() if unit.power == power]:
            yield Line(f"Dislodged: {', '.join(dislodged)}", tone="bad")
        seen = " in the light" if view.dark and power != self.me else ""
        if centers := view.centers_of(power):
            yield Line(f"{count(len(centers), 'centre')}{seen}: {', '.join(centers)}")

    def situation(self) -> Iterator[Section]:
        for power in self.board.powers:
            if power != self.me:
                title = f"{power} (civil disorder)" if power in self.view.disorder else power
                unseen = () if power in self.view.out else (Line("Nothing in the light"),)
                yield Section(title, tuple(self.holdings(power)) or unseen)
        if not self.view.ending:
            yield Section("The goal", (Line(self.goal()),))

    # What comes next

    def task(self) -> Iterator[str]:
        view, kind = self.view, self.view.phase[-1]
        if kind == "M" and view.units_of(self.me):
            units = len(view.units_of(self.me))
            yield f"Order your {units} units." if units > 1 else "Order your unit."
        if kind == "R":
            for space, unit in view.dislodged.items():
                if unit.power == self.me and view.retreats[space]:
                    yield f"Retreat {unit} to {listed(view.retreats[space], 'or')}, or disband it."
                elif unit.power == self.me:
                    yield f"{unit} has nowhere to go, and will disband."
        if kind == "A":
            yield from self.winter_task()

    def winter_task(self) -> Iterator[str]:
        allowance = self.view.allowance(self.me)
        free = sorted({build.spaces[0] for build in unit_builds(self.view, self.me)})
        if allowance < 0:
            yield f"Disband {count(-allowance, 'unit')}."
        elif allowance and free:
            units = count(min(allowance, len(free)), "unit")
            yield f"Build up to {units}, in {listed(free, 'or')}."
        elif allowance:
            yield f"You cannot build: you own no empty {self.build_site}."

    def template(self) -> Sequence[object]:
        view, kind = self.view, self.view.phase[-1]
        if kind == "M":
            return sorted(str(Hold(str(unit))) for unit in view.units_of(self.me))
        if kind == "R":
            return [Disband(str(u)) for u in view.dislodged.values() if u.power == self.me]
        return self.winter_template() if kind == "A" else ()

    def blanks(self) -> Iterable[str]:
        """A variant's further orders that the viewer could give, for the template."""
        return ()

    def primer(self) -> Iterator[str]:
        yield self.goal()
        for unit in sorted(map(str, self.view.units_of(self.me))):
            if steps := self.board.steps[unit[0]].get(unit[2:]):
                yield f'To move, write "{unit} - {steps[0]}". A unit with no order holds.'
                return

    def winter_template(self) -> Sequence[object]:
        owed = max(-self.view.allowance(self.me), 0)
        removals = default_removals(self.view, self.me)[:owed]
        return removals or [Waive()] * waiting.winter_due(self.view, self.me)


def _reading_order(outcome: Outcome[Any]) -> tuple[bool, str]:
    return not isinstance(outcome.order, UnitOrder), str(outcome.order)


def _by_phase(facts: Sequence[Fact]) -> list[list[Fact]]:
    return [list(batch) for _, batch in groupby(facts, key=lambda fact: fact.phase)]

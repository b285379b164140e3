"""What a thermonuclear report adds: missiles, fallout, and who is about to win."""

from collections.abc import Iterator
from itertools import groupby

from gm.games.api import Line, Section
from gm.games.catan.display.report import Reporter
from gm.games.catan.model.facts import Fact
from gm.games.catan.model.state import SETUP, Choice
from gm.games.catan.model.words import listed, plural
from gm.games.catan.thermonuclear import arsenal, exchange, facts, nature, terrorist
from gm.games.catan.thermonuclear.arsenal import CHAMPION, DECLARED, FIRED, MISSILE, MISSILES
from gm.games.catan.thermonuclear.rules import margin


class WarReporter(Reporter):
    endings = Reporter.endings | {
        "lead": "{winners} declared, kept the lead, and won.",
        nature.DOLPHINS: "The sea has taken everything. Everyone loses, and the dolphins win.",
        nature.ALIENS: "The last building has fallen. Everyone loses, and aliens clear the planet.",
        nature.NATURE: "The last building has fallen. Everyone loses, and Mother Nature wins.",
        nature.TERRORISTS: "The last building has fallen. Everyone loses, and the terrorists win.",
    }

    def goal(self) -> str:
        return (
            f"Win by ending a turn {margin(self.table)} points ahead of everyone,"
            " and still being so when your next turn comes."
        )

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        choice = self.table.choice
        defences = (exchange.Retaliation.kind, terrorist.Rerolling.kind)
        if choice and self.seat in choice.pending and choice.kind in defences:
            yield f"If you do not answer by the deadline, {self.silence(choice)}."

    def silence(self, choice: Choice) -> str:
        """Say what is done for the viewer, if a retaliation or a re-roll gets no answer."""
        line = self.rules.questions[choice.kind].on_silence(self.view, choice)
        args = self.rules.read(self.table, line).args
        if choice.kind == exchange.Retaliation.kind:
            return f"you fire {facts.salvo_words(self.names, args) or 'nothing'}"
        if not args:
            return "the terrorist's success stands"
        if args == (1,):
            return "your knight is spent on a new die"
        return "your knights are spent on new dice, until he fails"

    def own_attacks(self) -> Iterator[Line]:
        """Yield what came of the viewer's shots and attempts."""
        kinds = (facts.Struck, facts.Splashed, facts.Attempted)
        for fact in self.facts:
            if isinstance(fact, kinds) and fact.seat == self.seat:
                missed = isinstance(fact, facts.Struck) and not fact.dice
                yield Line(fact.tell(self.names) + (" No building stood there." if missed else ""))

    def headlines(self) -> Iterator[Line]:
        table = self.table
        for shot, words in self.flying():
            if self.playing and exchange.threatens(self.rules, table, shot, self.seat):
                yield Line(words, tone="bad")
        choice = table.choice
        if choice and choice.kind == terrorist.Rerolling.kind and self.seat in choice.pending:
            yield Line(self.threat(terrorist.Attempt(*choice.args)), tone="bad")
        yield from super().headlines()
        yield from self.own_attacks()
        if table.ending:
            if not any(FIRED.of(table)):
                yield Line("No missile was ever fired. Congratulations to you all!", tone="good")
            return
        for seat, declared in enumerate(DECLARED.of(table)):
            if declared:
                told = facts.Declared(seat, margin(table)).tell(self.names)
                yield Line(told, tone="good" if seat == self.seat else "bad")
        if nature.is_wrathful(table):
            yield Line(
                "Half the island is irradiated. A clean hex that is rolled pays triple and then"
                " loses all that is on it. One more irradiated hex raises the sea.",
                tone="bad",
            )

    def threat(self, attempt: terrorist.Attempt) -> str:
        """Say what a success does to the viewer, unless a re-roll undoes it."""
        kind, whose = terrorist.KINDS[attempt.kind], self.table.seats[attempt.seat]
        if kind == MISSILE:
            deed = f"fire one of your missiles at {self.names.hex(attempt.place)}"
        else:
            deed = f"wreck your {kind} on {self.names.place(kind, attempt.place)}"
        return f"{whose}'s terrorist is about to {deed}."

    def flying(self) -> Iterator[tuple[exchange.Shot, str]]:
        for shot, alike in groupby([] if self.table.ending else exchange.shots(self.table)):
            count, weapon = len(list(alike)), "thermonuclear bomb" if shot.thermo else MISSILE
            what = f"{weapon} is" if count == 1 else f"{plural(count, weapon)} are"
            whose = self.table.seats[shot.seat]
            yield shot, f"{whose}'s {what} flying at {self.names.hex(shot.hex)}."

    def robber_follows(self) -> bool:
        return True  # even from off the board (T25)

    def is_bad_news(self, fact: Fact) -> bool:
        if isinstance(fact, facts.Scrapped):
            return fact.seat == self.seat
        return isinstance(fact, facts.SeaRose) or super().is_bad_news(fact)

    def score(self) -> Iterator[Line]:
        table, seat = self.table, self.seat
        if table.stage == SETUP:
            return
        count, ready = MISSILES.of(table)[seat], arsenal.ready(table, seat)
        note = f"{ready} ready" if ready < count else ""
        yield Line(f"Missiles: {count}, and you may have {arsenal.limit(table, seat)}", note)
        yield Line(f"Points: {self.rules.points(table, seat)}", f"a lead of {margin(table)} wins")
        if count and exchange.AlwaysRetaliate.name not in self.view.orders.filed:
            yield Line(
                "If attacked, you are asked", '"always retaliate match" or "none" answers for you'
            )

    def details(self, seat: int) -> Iterator[str]:
        yield from super().details(seat)
        if count := MISSILES.of(self.table)[seat]:
            yield plural(count, MISSILE)

    def titles(self, seat: int) -> Iterator[str]:
        yield from super().titles(seat)
        if DECLARED.of(self.table)[seat]:
            yield "declared"

    def board(self) -> Iterator[Section]:
        yield Section("In the air", tuple(Line(words) for _, words in self.flying()))
        yield from super().board()

    def stocks(self) -> Iterator[Line]:
        yield from super().stocks()
        irradiated, numbered = nature.fallout(self.table)
        if irradiated:
            note = f"the sea rises at {numbered // 2 + 1}"
            yield Line(f"Irradiated: {irradiated} of {numbered}", note)
        champions = zip(self.table.seats, CHAMPION.of(self.table), strict=True)
        if names := [name for name, won in champions if won]:
            yield Line(f"{listed(names)} won the base game")

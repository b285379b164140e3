"""What a nuclear report adds: strikes, clouds, weapons, votes and the edge of the dark."""

from collections.abc import Iterator, Sequence

from gm.games.api import BLANK, Line, Section
from gm.games.diplomacy.display.report import Reporter, of_type
from gm.games.diplomacy.engine.legal import build_sites
from gm.games.diplomacy.engine.winter import default_removals
from gm.games.diplomacy.model import phases
from gm.games.diplomacy.model.facts import Dislodged, Fact, Outcome
from gm.games.diplomacy.model.orders import Waive
from gm.games.diplomacy.model.phrases import count, listed
from gm.games.diplomacy.nuclear.display import wording
from gm.games.diplomacy.nuclear.engine.endings import SUPERPOWER_NUKES, centers_to_win
from gm.games.diplomacy.nuclear.engine.interception import cover, ranked
from gm.games.diplomacy.nuclear.model.facts import (
    Arrived,
    CenterRazed,
    Cloud,
    Killed,
    Lifted,
    OrderHidden,
    ScudSpent,
    Strike,
    VoteCalled,
    VoteClosed,
    WeaponsLost,
)
from gm.games.diplomacy.nuclear.model.orders import KINDS, Launch
from gm.games.diplomacy.nuclear.model.state import NuclearView, Weapon


class NuclearReporter(Reporter[NuclearView]):
    def _own_facts(self) -> list[Fact]:
        return [fact for fact in self.fresh if getattr(fact, "power", None) == self.me]

    def own_headlines(self) -> Iterator[Line]:
        own = self._own_facts()
        yield from (Line(text, tone="bad") for text in self._losses(own))
        for strike in self._strikes_on_me():
            yield Line(wording.strike(self.board, strike))
            if powers := self._fired_at(strike.target):
                yield Line(f"{listed(powers)} fired at {self.board.name_of(strike.target)}.")

    def _strikes_on_me(self) -> list[Strike]:
        own = self._own_facts()
        hit = {fact.space for fact in of_type(own, CenterRazed)}
        hit |= {fact.unit[2:5] for fact in of_type(own, Killed)}
        hit |= set(self.view.centers_of(self.me))
        return [fact for fact in of_type(self.fresh, Strike) if hit & {fact.target, fact.chain}]

    def _fired_at(self, target: str) -> list[str]:
        """List the powers that the viewer was shown launching at a space."""
        outcomes = of_type(self.fresh, Outcome)
        launches = [o for o in outcomes if isinstance(o.order, Launch) and o.success is not False]
        return sorted({launch.power for launch in launches if launch.order.target == target})

    def own_summaries(self) -> Iterator[str]:
        own = self._own_facts()
        if razed := [fact.space for fact in of_type(own, CenterRazed)]:
            yield f"you lost {self.centers_in_brief(razed)} in a blast"
        if killed := of_type(own, Killed):
            yield f"you lost {count(len(killed), 'unit')} in a blast"
        if self.view.incoming:
            yield "nukes are in the air"

    def attack_summaries(self) -> Iterator[str]:
        strikes = of_type(self.fresh, Strike)
        mine = [strike for strike in strikes if self.me in self._fired_at(strike.target)]
        hit = [strike.target for strike in mine if strike.struck]
        if len(hit) > 1:
            yield f"you hit {len(hit)} targets"
        elif hit:
            yield f"you hit {self.board.name_of(hit[0])}"
        elif mine:
            yield "your strike was stopped"

    def variant_headlines(self) -> Iterator[Line]:
        facts = self.fresh
        for target, nukes in self.view.incoming.items():
            yield Line(
                f"In the air: {count(nukes, 'nuke')}, aimed at {self.board.name_of(target)}."
            )
        told = self._strikes_on_me()
        elsewhere = [fact for fact in of_type(facts, Strike) if fact not in told]
        yield from (Line(wording.strike(self.board, fact)) for fact in elsewhere)
        for spent in of_type(self._own_facts(), ScudSpent):
            yield Line(wording.scud_spent(self.board, spent, self.me), tone="good")
        for called in of_type(facts, VoteCalled):
            year = phases.year(called.phase)
            yield Line(f"{called.power} has called a disarmament vote. It closes in Winter {year}.")
        yield from (Line(wording.vote_closed(fact)) for fact in of_type(facts, VoteClosed))

    def _losses(self, facts: Sequence[Fact]) -> Iterator[str]:
        for razed in of_type(facts, CenterRazed):
            whose = wording.whose(razed.power, self.me)
            yield f"{whose} centre {self.board.name_of(razed.space)} was destroyed."
        for killed in of_type(facts, Killed):
            yield f"{wording.whose(killed.power, self.me)} {killed.unit} died in the blast."
        yield from (
            wording.weapons_lost(self.board, fact, self.me) for fact in of_type(facts, WeaponsLost)
        )

    def hidden_orders(
        self, facts: Sequence[Fact], power: str, dislodged: dict[str, Dislodged]
    ) -> list[Line]:
        lines = []
        for hidden in of_type(facts, OrderHidden):
            if hidden.power == power:
                stays = "dislodged" if dislodged.pop(hidden.unit, None) else "stayed"
                lines.append(Line(hidden.unit, f"order hidden; {'gone' if hidden.gone else stays}"))
        for arrived in of_type(facts, Arrived):
            if arrived.power == power:
                marks = listed(f"{kind}s" for kind in arrived.marks)
                note = f"arrived from the dark{f', with {marks}' if arrived.marks else ''}"
                lines.append(Line(arrived.unit, note))
        return lines + super().hidden_orders(facts, power, dislodged)

    def events(self, facts: Sequence[Fact]) -> Iterator[Line]:
        others = [fact for fact in facts if getattr(fact, "power", None) != self.me]
        yield from (
            Line(wording.scud_spent(self.board, f, self.me)) for f in of_type(others, ScudSpent)
        )
        yield from map(Line, self._losses(others))
        for cloud in of_type(facts, Cloud):
            yield Line(f"Fallout hides {', '.join(cloud.spaces)} {wording.lifting(cloud.until)}.")
        for lifted in of_type(facts, Lifted):
            yield Line(f"The fallout lifts from {', '.join(lifted.spaces)}.")
        yield from super().events(facts)

    def goal(self) -> str:
        return (
            f"{super().goal()} So does ending a winter as the only power"
            f" with {SUPERPOWER_NUKES} or more nukes."
        )

    def winning_count(self) -> int:
        return centers_to_win(self.view)

    def _weapons(self, power: str) -> Iterator[Line]:
        held = [weapon for weapon in self.view.weapons if weapon.power == power]
        for label in ("Nukes", "Scuds", "Fired scuds"):
            if stock := wording.stocks(weapon for weapon in held if _heading(weapon) == label):
                marks = power != self.me and not self.view.whole
                yield Line(f"{label}: {stock}", "number not shown" if marks else "")

    def holdings(self, power: str) -> Iterator[Line]:
        yield from super().holdings(power)
        yield from self._weapons(power)
        if power != self.me or self.view.ending:
            return
        if self.view.ranking:
            yield Line(f"Your scuds save first: {', '.join(self.view.ranking)}")
        if self.view.ballot is not None:
            yield Line(f"Your disarmament ballot: {'yes' if self.view.ballot else 'no'}")

    def _sightings(self) -> Iterator[Line]:
        alike: dict[tuple[str, str], list[str]] = {}
        for space, seen in self.view.sightings.items():
            what = wording.sighting(self.board, space, seen)
            alike.setdefault((phases.season(seen.phase), what), []).append(space)
        for (when, what), spaces in alike.items():
            yield Line(f"{', '.join(spaces)}, {when}: {what}")

    def situation(self) -> Iterator[Section]:
        view = self.view
        damage = [Line(f"Destroyed: {', '.join(view.destroyed)}")] if view.destroyed else []
        dates = set() if view.ending else set(view.fallout.values())
        for until in sorted(dates, key=phases.rank):
            dark = [space for space, date in view.fallout.items() if date == until]
            damage.append(Line(f"Dark {wording.lifting(until)}: {', '.join(dark)}"))
        yield Section("Craters and fallout", tuple(damage))
        yield Section("Last seen in the dark spaces", tuple(self._sightings()))
        yield Section("Abandoned weapons", tuple(self._weapons("")))
        yield from super().situation()

    def task(self) -> Iterator[str]:
        view = self.view
        yield from super().task()
        if view.phase[-1] == "M":
            held = [count(len(view.own(kind)), kind) for kind in KINDS if view.own(kind)]
            if held:
                yield f"You have {listed(held)}. A unit carries only the weapons its move names."
        dislodged = [space for space, unit in view.dislodged.items() if unit.power == self.me]
        if view.phase[-1] == "R" and dislodged:
            if view.dark:
                yield "In fog a space on offer may prove closed, and the unit then disbands."
            if any(view.stock(kind, space) for kind in KINDS for space in dislodged):
                yield "A unit takes its weapons when it retreats, and loses them if it disbands."
        if view.asked:
            yield from self._choices()
        if view.caller and view.ballot is None:
            silence = " Silence is no." if view.own("nuke") else " Only nuke holders' votes count."
            yield f'A disarmament vote is open: answer "Vote yes" or "Vote no".{silence}'

    def _choices(self) -> Iterator[str]:
        view = self.view
        ignored = {} if view.options.scuds_stop_own_nukes else view.own_incoming
        live = {target for target, n in view.incoming.items() if n > ignored.get(target, 0)}
        yield "Choose what your scuds defend. Each stops one nuke."
        for scud in sorted(set(view.own("scud"))):
            if len(targets := live.intersection(cover(self.board, scud))) > 1:
                order = ", then ".join(ranked(view, scud, targets, view.ranking))
                yield f"If you do not, from {self.board.name_of(scud.space)} they defend {order}."
        yield 'To choose, write "Intercept" and the spaces to save, the most important first.'

    def winter_task(self) -> Iterator[str]:
        allowance, homes = self.view.allowance(self.me), build_sites(self.view, self.me)
        armed = self.view.own("nuke") or self.view.own("scud")
        if allowance < 0:
            what = "units or scuds" if self.view.options.weapon_upkeep else "units"
            yield f"Disband {-allowance} of your {what}."
            if self.view.options.weapon_upkeep and armed:
                yield "Each weapon needs a centre, as a unit does. A nuke cannot be disbanded."
        elif allowance and homes:
            yield (
                f"Build up to {min(allowance, len(homes))}: army, fleet, nuke or scud, one to a"
                f" centre, in {listed(homes, 'or')}. A weapon does not need the centre empty."
            )
        elif allowance:
            yield f"You cannot build: you own no {self.build_site}."
        elif self.view.options.weapon_upkeep and armed:
            yield "You have no builds: your units and weapons use all your centres."
        if self.view.caller and self.view.own("nuke"):
            first = self.board.name_of(self.view.own("nuke")[0].space)
            yield (
                'If the vote passes you give up at least one nuke. Name each with "Disarm Nuke"'
                f" and its space, or you lose one in {first}."
            )

    def blanks(self) -> Iterator[str]:
        view = self.view
        if view.phase[-1] == "M":
            yield from dict.fromkeys(self._weapon_blanks())
        if view.asked:
            yield f"Intercept {BLANK}"
        if view.phase[-1] == "A" and view.allowance(self.me) > 0 and build_sites(view, self.me):
            yield from (f"Build {kind.title()} {BLANK}" for kind in KINDS)
        if view.phase[-1] == "A" and view.caller and view.own("nuke"):
            yield f"Disarm Nuke {BLANK}"

    def _weapon_blanks(self) -> Iterator[str]:
        for kind in KINDS:
            for weapon in self.view.own(kind):
                unit = self.view.units.get(weapon.space)
                if weapon.over:
                    yield f"Recall Scud {BLANK} to {weapon.space}"
                    continue
                yield f"{kind.title()} {weapon.space} fires at {BLANK}"
                if unit and unit.power == self.me:
                    yield f"{unit} - {BLANK} with 1 {kind}"

    def primer(self) -> Iterator[str]:
        yield from super().primer()
        homes = self.board.homes
        base = next(iter([*homes[self.me], *sorted(self.board.centers)]))
        foreign = [home for power in homes if power != self.me for home in homes[power]]
        target = next(iter(foreign), base)
        yield (
            f'To arm, write "Build Nuke {base}" or "Build Scud {base}" in winter. A scud stops'
            f' one nuke. To fire, write "Nuke {base} fires at {target}" with your moves.'
        )

    def winter_template(self) -> Sequence[object]:
        view = self.view
        allowance = view.allowance(self.me)
        if allowance >= 0:
            return [Waive()] * min(allowance, len(build_sites(view, self.me)))
        scuds = view.own("scud") if view.options.weapon_upkeep else []
        scuds.sort(key=lambda scud: bool(scud.over))
        return [*map(Weapon.disband, scuds), *default_removals(view, self.me)][:-allowance]


def _heading(weapon: Weapon) -> str:
    return "Fired scuds" if weapon.over else f"{weapon.kind.title()}s"

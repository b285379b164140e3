"""Nuclear Diplomacy, after Stephen Lytton and Felix Kamchung (docs/rules/nuclear-diplomacy.md)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from gm.games import api
from gm.games.dice import Dice
from gm.games.diplomacy.display.help_text import EDITS, ORDERS, POSITION
from gm.games.diplomacy.engine.filing import file
from gm.games.diplomacy.engine.positions import read
from gm.games.diplomacy.nuclear.display import center_chart, gestures, help_text, sightings
from gm.games.diplomacy.nuclear.engine import adjudication, positions
from gm.games.diplomacy.nuclear.engine.legal import legal
from gm.games.diplomacy.nuclear.fog import views
from gm.games.diplomacy.nuclear.fog.audience import Audience
from gm.games.diplomacy.nuclear.model.facts import NuclearFact, VoteCalled
from gm.games.diplomacy.nuclear.model.orders import Ballot, CallVote, Intercept, NuclearOrder
from gm.games.diplomacy.nuclear.model.state import NuclearState, NuclearView, Options
from gm.games.diplomacy.nuclear.parsing.grammar import KEYWORDS, SHAPES
from gm.games.diplomacy.nuclear.parsing.validation import NuclearValidator
from gm.games.diplomacy.nuclear.play import conflicts, sandbox, waiting
from gm.games.diplomacy.ruleset import DiplomacyFamily, check_open, seated_board, urgent

NuclearStep = api.Step[NuclearState, NuclearFact]


class NuclearDiplomacy(DiplomacyFamily[NuclearState, NuclearView]):
    title = "Nuclear Diplomacy"
    version = 2  # version 1 ruled alike, but its states kept no reasons that fallout hid
    clocks = ("moves", "interception", "retreats", "adjustments")
    quick_clocks = ("interception", "retreats")
    order_help = ORDERS + help_text.ORDERS
    edit_help = EDITS + help_text.EDITS
    position_help = POSITION + help_text.POSITION
    options = (
        api.Option("weapon_upkeep", (True, False), "each weapon needs a centre, as a unit does"),
        api.Option(
            "capture",
            ("entry", "autumn"),
            "when a foreign unit destroys unguarded weapons",
            label="Unguarded weapons fall",
            words=("as soon as a foreign unit enters", "only at the autumn count"),
        ),
        api.Option("scuds_stop_own_nukes", (True, False), "a scud stops its owner's nukes too"),
    )
    keywords, shapes, validator = KEYWORDS, SHAPES, NuclearValidator
    state_type = NuclearState
    view_type = NuclearView
    order_type = NuclearOrder
    fact_type = NuclearFact

    def start(
        self,
        seats: Sequence[str],
        options: Mapping[str, api.Setting],
        dice: Dice,
        position: Mapping[str, Any] | None = None,
    ) -> NuclearStep:
        board = seated_board(seats, options)
        given = read(board, position, positions.NuclearPosition)
        return api.Step(positions.set_up(board, given, msgspec.convert(options, Options)))

    def prompts(self, state: NuclearState) -> Sequence[api.Prompt]:
        return () if state.ending else (waiting.prompt(state),)

    def submit(
        self, state: NuclearState, seat: str, orders: Sequence[NuclearOrder], dice: Dice
    ) -> NuclearStep:
        back = self.rejoin(state, seat) if orders else api.Step(state)
        state = back.state.fork()
        events: list[api.Event[NuclearFact]] = list(back.events)
        for order in orders:
            if isinstance(order, Ballot):
                state.ballots[seat] = order.yes
            elif isinstance(order, CallVote) and not state.caller:
                state.caller = seat
                events.append(urgent(state.board, VoteCalled(phase=state.phase, power=seat)))
        if for_phase := [order for order in orders if not isinstance(order, Ballot | CallVote)]:
            state.orders[seat] = file(state.orders.get(seat, ()), for_phase)
        return api.Step(state, tuple(events))

    def close(self, state: NuclearState, prompt: str, dice: Dice) -> NuclearStep:
        check_open(state, prompt)
        state = state.fork()
        return api.Step(state, adjudication.play(state, dice))

    def finish(self, state: NuclearState, ending: api.Ending) -> NuclearStep:
        audience = Audience(super().finish(state, ending).state)
        audience.publish()  # N49
        return api.Step(audience.state, audience.events())

    def override(self, state: NuclearState, edits: Sequence[str], dice: Dice) -> NuclearStep:
        from gm.games.diplomacy.nuclear.edits.editor import NuclearEditor

        edited = NuclearEditor(state).apply(edits)
        self._recheck(state, edited)
        return api.Step(edited)

    def changes(self, then: NuclearView, now: NuclearView) -> Sequence[str]:
        from gm.games.diplomacy.nuclear.display.changes import NuclearComparison

        return list(NuclearComparison(then, now).sentences())

    def edits(self, view: NuclearView) -> Sequence[api.Edit]:
        from gm.games.diplomacy.nuclear.display.edit_menu import offer

        return () if view.ending else list(offer(view))

    def read_position(self, text: str) -> Mapping[str, Any]:
        from gm.games.diplomacy.nuclear.edits.pasted import NuclearReader

        return NuclearReader(self.board).read(text)

    def view(self, state: NuclearState, viewer: str) -> NuclearView:
        return views.view(state, viewer)

    def legal(self, view: NuclearView) -> Sequence[NuclearOrder]:
        return list(legal(view))

    def bot(self, view: NuclearView, dice: Dice) -> Sequence[str]:
        from gm.games.diplomacy.nuclear.play.bot import NuclearBot

        return [str(order) for order in NuclearBot(view, dice).choose_orders()]

    def report(self, view: NuclearView, facts: Sequence[NuclearFact]) -> api.Report:
        from gm.games.diplomacy.nuclear.display.report import NuclearReporter

        return NuclearReporter(view, facts).report()

    def glance(self, view: NuclearView) -> api.Glance:
        from gm.games.diplomacy.nuclear.display.report import NuclearReporter

        return NuclearReporter(view, ()).glance()

    def position(self, view: NuclearView) -> dict[str, Any]:
        return positions.write(view)

    def gesture(self, view: NuclearView, order: NuclearOrder) -> api.Gesture:
        return gestures.gesture(view.board, order)

    def make_room(self, view: NuclearView, others: Sequence[Any], order: Any) -> Sequence[Any]:
        return conflicts.make_room(view, super().make_room(view, others, order), order)

    def shortfalls(self, view: NuclearView, orders: Sequence[Any]) -> Sequence[tuple[Any, str]]:
        return list(conflicts.shortfalls(view, orders))

    def imagine(
        self, view: NuclearView, options: Mapping[str, api.Setting], dice: Dice
    ) -> NuclearState:
        return sandbox.imagine(view)

    def hides(self, before: NuclearView, after: NuclearView) -> bool:
        return any(space not in before.fallout for space in after.fallout)

    def with_memory(
        self, view: NuclearView, past: Iterable[tuple[NuclearView, Iterable[NuclearFact]]]
    ) -> NuclearView:
        return msgspec.structs.replace(view, sightings=sightings.last_seen(view, past))

    def settled(self, then: NuclearState, state: NuclearState) -> bool:
        lifted = then.fallout.keys().isdisjoint(state.fallout)
        return lifted and then.untold_phases().isdisjoint(state.untold_phases())

    def chart(
        self, views: Sequence[NuclearView], facts: Iterable[NuclearFact]
    ) -> Sequence[api.Standings]:
        return center_chart.chart(views, facts)

    def timeless(self, order: NuclearOrder) -> bool:
        return isinstance(order, Ballot | CallVote | Intercept)

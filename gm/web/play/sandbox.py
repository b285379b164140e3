"""The sandbox page, for trying any seat's orders. Its form holds all of its state."""

from collections.abc import Container

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from msgspec.structs import replace
from werkzeug.exceptions import NotFound

from gm.games.api import GM, Refusal
from gm.service.core.context import Declined
from gm.service.history import past_clocks, sandbox
from gm.service.history.sandbox import Sandbox
from gm.service.play import orders, tapping
from gm.store.tables import Clock
from gm.web.common import drafts, forms, layout, visits
from gm.web.common.visits import Visit

routes = Blueprint("sandbox", __name__, url_prefix="/games/<slug>/<name>/sandbox")


class SandboxForm(forms.Form):
    orders = forms.text()
    turn = forms.several()  # the orders of each phase tried so far
    tap = forms.several()


def _begin(visit: Visit) -> tuple[Clock, Sandbox]:
    """Start a sandbox at the named phase or, if none can start there, the nearest before it."""
    game, given = visit.game, request.values
    clocks = past_clocks.newest_first(game)
    if "phase" in given:
        replay = given.get("replay", 0, int)
        same = game.clocks(Clock.prompt == given["phase"])
        named = next((clock for clock in same if clock.replay == replay), None)
        clocks = past_clocks.back_from(game, named) if named else iter(())
    try:
        return sandbox.begin(game, visit.viewer, clocks)
    except Declined as no:
        raise NotFound(str(no)) from no


def _replay(trial: Sandbox, turns: list[str]) -> None:
    if len(turns) > sandbox.MOST_TURNS or any(trial.play(orders.lines_of(t)) for t in turns):
        abort(400, "The earlier phases of this trial cannot be played. Open the sandbox again.")


@routes.route("", methods=["GET", "POST"])
def show(slug: str, name: str) -> ResponseReturnValue:
    with visits.reading(slug, name) as visit:
        info, (clock, trial) = layout.game_info(visit), _begin(visit)
        form = SandboxForm()
        turns, text = form.turn.data, form.orders.data
        if request.method != "POST":
            text = "\n".join(sandbox.orders_given(visit.game, visit.viewer, clock))
    if form.do.data == "back" and turns:
        text = turns.pop()
    _replay(trial, turns)
    refused: list[Refusal] = []
    problem = ""
    if request.method == "POST" and form.do.data not in ("back", "stay"):
        try:
            if len(turns) == sandbox.MOST_TURNS:
                raise Declined(f"A trial may run for {sandbox.MOST_TURNS} phases.")
            if not (refused := trial.play(orders.lines_of(text))):
                turns, text = [*turns, text], ""
        except Declined as no:
            problem = str(no)
    view = trial.rules.view(trial.state, GM)
    page = render_template(
        "sandbox.html",
        info=info,
        start={"phase": clock.prompt, "replay": clock.replay},
        start_title=clock.title,
        title=trial.title(),
        turns=turns,
        text=text,
        refused=refused,
        problem=problem,
        report=trial.rules.report(view, trial.facts),
        glance=trial.rules.glance(view),
        map=layout.drawn(info.ruleset, view, trial.facts),
        order_help=trial.rules.order_help,
    )
    return page, 400 if refused or problem else 200


def _add_tap(
    trial: Sandbox, lines: list[str], guesses: Container[str], tapped: str
) -> tuple[list[str], str]:
    """Return the lines after a tap, which may take the place of some of its seat's."""
    [(seat, order)] = trial.by_seat([tapped])
    if not seat or trial.is_script:
        return [*lines, tapped], f"Added {tapped}."
    places = [at for at, line in enumerate(lines) if line not in guesses]
    given = zip(places, trial.by_seat([lines[at] for at in places]), strict=True)
    own = {at: line for at, (owner, line) in given if owner == seat and line}
    change = tapping.add(trial.rules, trial.views()[seat], list(own.values()), order)
    lines = lines.copy()
    for (at, old), new in zip(own.items(), change.lines, strict=True):
        if new != old:
            lines[at] = new and f"{seat}: {new}"
    return [*filter(None, lines), *(f"{seat}: {line}" for line in change.last)], change.said


@routes.post("/check")
def check(slug: str, name: str) -> Response:
    with visits.reading(slug, name) as visit:
        _, trial = _begin(visit)
    form = SandboxForm()
    _replay(trial, form.turn.data)
    lines = orders.lines_of(form.orders.data)
    guesses = trial.suppose(lines)
    said = []
    for tapped in drafts.taps(form.tap.data):
        lines, words = _add_tap(trial, lines, guesses.keys(), tapped)
        said.append(words)
    given = trial.by_seat([line for line in lines if line not in guesses])
    views, draft = trial.views(), drafts.Draft()
    draft.note_taps(lines, said)
    verdicts = {
        seat: drafts.check(
            draft, trial.rules, view, [o for s, o in given if s == seat], f"{seat}: "
        )
        for seat, view in views.items()
    }
    seats = (seat for seat, _ in given)
    for line in lines:
        if line in guesses:
            fault = guesses[line]
            found = drafts.refused(line, [fault]) if fault else drafts.CheckedLine(line, [])
        elif seat := next(seats):
            found = verdicts[seat].pop(0)
        else:
            found = drafts.refused(line, [trial.without_seat(line)])
        draft.lines.append(replace(found, text=line))
    if "menu" in request.form:
        draft.menu = drafts.menu(trial.rules, {f"{seat}: ": view for seat, view in views.items()})
    return layout.as_json(draft)

"""Pages of past phases as the viewer saw them, the chart of scores, and map downloads."""

from typing import Any

from flask import Blueprint, Response, abort, render_template, request

from gm.render import maps, scores
from gm.service.history import past_clocks, score_chart, timeline
from gm.store.tables import Clock
from gm.web.common import layout, visits

routes = Blueprint("history", __name__, url_prefix="/games/<slug>/<name>")

ON_A_PAGE = 16  # phases or turns
IN_A_LONG_CHART = 200
NOT_PLAYED = "No such phase has been played."


def played(visit: visits.Visit, phase: str) -> Clock:
    """Find a phase that has been played, or answer 404."""
    found = timeline.find(visit.game, phase, request.args.get("replay", type=int))
    return found or abort(404, NOT_PLAYED)


def shown(visit: visits.Visit) -> tuple[Any, list[Any]]:
    """Return the view and facts of the phase that the query names, or else the latest."""
    if "phase" in request.args:
        return timeline.picture(visit.game, played(visit, request.args["phase"]), visit.viewer)
    return timeline.latest(visit.game, visit.viewer)


def picture(ruleset: str, view: object, facts: list[Any], kind: str) -> Response:
    drawn = (maps.png if kind == "png" else maps.svg)(ruleset, view, facts)
    if drawn is None:
        abort(404, "This game has no map.")
    return Response(drawn, mimetype="image/png" if kind == "png" else "image/svg+xml")


def _link(info: layout.GameInfo, entry: timeline.Entry) -> dict[str, Any]:
    near = None if entry.waited else entry.clock.prompt
    return {
        "url": info.url("history.phase", phase=entry.prompt, replay=entry.replay, near=near),
        "title": f"{entry.title} (replayed)" if entry.replay else entry.title,
        "at": entry.clock.closed_at or entry.clock.opened_at,
    }


def _chart(visit: visits.Visit, stretch: past_clocks.Stretch) -> dict[str, Any]:
    counts = score_chart.standings(visit.game, visit.viewer, stretch)
    size = {"width": scores.WIDTH, "height": scores.HEIGHT}
    return {"counts": counts, "panels": scores.panels(counts), **size}


@routes.get("/history")
def index(slug: str, name: str) -> str:
    with visits.reading(slug, name) as visit:
        info = layout.game_info(visit)
        stretch, page = past_clocks.page(visit.game, ON_A_PAGE, request.args.get("page", 1, int))
        entries = [_link(info, one) for one in timeline.entries(visit.game, visit.viewer, stretch)]
        chart = _chart(visit, stretch)
    return render_template("history.html", info=info, entries=entries, page=page, **chart)


@routes.get("/chart")
def long_chart(slug: str, name: str) -> str:
    with visits.reading(slug, name) as visit:
        asked = request.args.get("page", 1, int)
        stretch, page = past_clocks.page(visit.game, IN_A_LONG_CHART, asked)
        info, chart = layout.game_info(visit), _chart(visit, stretch)
    return render_template("long_chart.html", info=info, page=page, **chart)


@routes.get("/history/<phase>")
def phase(slug: str, name: str, phase: str) -> str:
    with visits.reading(slug, name) as visit:
        info, rules = layout.game_info(visit), visit.game.rules
        replay, near = request.args.get("replay", type=int), request.args.get("near", "")
        found = timeline.with_neighbours(visit.game, visit.viewer, phase, replay, near)
        if found is None:
            abort(404, NOT_PLAYED)
        clock, waited = found[1].clock, found[1].waited
        past = timeline.past_phase(visit.game, clock, visit.viewer, phase)
    earlier, this, later = (entry and _link(info, entry) for entry in found)
    return render_template(
        "phase.html",
        info=info,
        this=this,
        earlier=earlier,
        later=later,
        named={"phase": clock.prompt, "replay": clock.replay} if waited else None,
        report=rules.report(past.view, past.facts),
        since=past.since,
        map=layout.drawn(info.ruleset, past.view, past.facts),
    )


@routes.get("/map.<any(svg, png):kind>")
def map_file(slug: str, name: str, kind: str) -> Response:
    with visits.reading(slug, name) as visit:
        ruleset, (view, facts) = visit.game.row.ruleset, shown(visit)
    return picture(ruleset, view, facts, kind)

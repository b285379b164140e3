"""Each phase's results for a GM who does not play, as they truly were or as any seat saw them."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from gm.games.api import GM
from gm.service.admin import dashboard
from gm.service.history import past_clocks, past_phases, timeline
from gm.service.notify import watching
from gm.web.common import forms, layout, visits
from gm.web.console import access

routes = Blueprint("console_results", __name__, url_prefix=f"{access.PREFIX}/results")


@routes.get("")
def show(slug: str, name: str) -> str:
    with access.viewing_secrets(slug, name) as visit:
        game, asked = visit.game, request.args
        info, viewer = layout.game_info(visit), dashboard.viewer_named(game, asked.get("as", ""))
        by_mail = watching.gets_true_results(game, access.gm_of(visit))
        last = [clock.prompt for clock in past_clocks.newest(game, 1, past_phases.CLOSED)]
        prompt = asked.get("phase") or "".join(last)
        if not prompt:
            return render_template("console/no_results.html", info=info, by_mail=by_mail)
        replay, near = asked.get("replay", type=int), asked.get("near", "")
        found = timeline.with_neighbours(game, viewer, prompt, replay, near)
        earlier, this, later = found or abort(404, "No such phase has been played.")
        past = timeline.past_phase(game, this.clock, viewer, prompt)
        report = game.rules.report(past.view, past.facts)
        viewers = layout.viewer_titles(seat for seat in game.seats if seat != GM)

    def link(entry: timeline.Entry, seen_by: str) -> str:
        query = {"phase": entry.prompt, "replay": entry.replay, "as": seen_by}
        return info.url(".show", near=None if entry.waited else entry.clock.prompt, **query)

    return render_template(
        "console/results.html",
        info=info,
        by_mail=by_mail,
        title=this.title,
        earlier=earlier and link(earlier, viewer),
        later=later and link(later, viewer),
        viewers=[(label, link(this, key), key == viewer) for key, label in viewers.items()],
        report=report,
        map=layout.drawn(info.ruleset, past.view, past.facts),
    )


@routes.post("")
def by_mail(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        wanted = forms.Form().do.data == "start"
        said = watching.set_true_results(visit.game, access.gm_of(visit), wanted)
        return forms.done(said, layout.game_info(visit).url(".show"))

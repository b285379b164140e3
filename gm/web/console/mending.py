"""The console's forms. Each carries a stamp of the game as it was shown, and a reason."""

from typing import Any

from flask import Blueprint, Response, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.games.api import GM, PUBLIC
from gm.service import exports, history, house_rules, masters, oversight, plans
from gm.service.judge import Declined
from gm.service.overrides import acts, clock, kinds, table
from gm.service.overrides.kinds import Override
from gm.service.sitting import Sitting
from gm.web import drafts, forms, layout, status, visits
from gm.web.console import access
from gm.web.console.tools import TOOLS
from gm.web.visits import Visit

routes = Blueprint("console_forms", __name__, url_prefix=access.PREFIX)


def _viewer(visit: Visit) -> str:
    """Whose board a GM edits on: the true one, or else that of their own seat."""
    if not access.is_blind(visit):
        return GM
    own = [s for s in visit.sitting.players() if s.player_id == access.gm_of(visit).player_id]
    return own[0].name if own else PUBLIC


@routes.get("/do/<tool>")
def form(slug: str, name: str, tool: str) -> str:
    return _page(slug, name, tool)


def _page(slug: str, name: str, tool: str, problem: str = "") -> str:
    with visits.reading(slug, name) as visit:
        blind = access.is_blind(visit)
    if tool not in TOOLS:
        abort(404, "The console has no such form.")
    sighted_only = tool in ("orders", "export") or (tool == "edit" and not blind)
    with (access.looking if sighted_only else visits.reading)(slug, name) as visit:
        sitting, rules = visit.sitting, visit.sitting.rules
        board = sitting.view(_viewer(visit)) if tool == "edit" else None
        return render_template(
            "console/edit.html" if tool == "edit" else "console/tool.html",
            place=layout.place(visit),
            phase=status.phase(visit),
            key=tool,
            tool=TOOLS[tool],
            blind=blind,
            problem=problem,
            form=request.form or _defaults(sitting, tool) | request.args.to_dict(),
            stamp=acts.stamp(sitting),
            seats=[seat.name for seat in sitting.in_play()],
            people=[seat.name for seat in sitting.players()],
            phases=[(c.prompt, c.title) for c in reversed(sitting.clocks())],
            at_once=rules.acts_at_once,
            zone=sitting.terms.zone,
            settings=plans.spelled_out(sitting.game, rules),
            meanings={key: meaning for key, (_, _, meaning) in plans.SETTINGS.items()},
            gms=[house_rules.known_as(p) for gm in sitting.gms if (p := sitting.player(gm))],
            filed=oversight.all_orders(sitting) if tool == "orders" else [],
            crib=rules.edit_help if tool == "edit" else rules.order_help,
            map=layout.drawn(sitting.game.ruleset, board, []) if tool == "edit" else "",
        )


def _defaults(sitting: Sitting, tool: str) -> dict[str, str]:
    at_once = sitting.rules.acts_at_once
    if tool == "rollback":
        last = history.played(sitting)[-1:]
        return {
            "phase": last[0].prompt if last else "",
            "orders": "clear" if at_once else "keep",
            "dice": "fresh" if at_once else "same",
        }
    return plans.spelled_out(sitting.game, sitting.rules) if tool == "settings" else {}


@routes.get("/edits")
def edits(slug: str, name: str) -> Response:
    with visits.reading(slug, name) as visit:
        blind = access.is_blind(visit)
    with (visits.reading if blind else access.looking)(slug, name) as visit:
        rules, view = visit.sitting.rules, visit.sitting.view(_viewer(visit))
    return layout.as_json(drafts.tree((e.taps, drafts.Piece(e.line)) for e in rules.edits(view)))


@routes.post("/do/<tool>")
def act(slug: str, name: str, tool: str) -> ResponseReturnValue:
    try:
        with visits.writing(slug, name) as visit:
            sitting, gm = visit.sitting, access.gm_of(visit)
            if tool not in TOOLS:
                abort(404, "The console has no such form.")
            acts.must_be_fresh(sitting, forms.field("stamp"))
            if (build := TOOLS[tool].override) is None:
                return _download(sitting, exports.for_gm(sitting, gm, forms.field("reason")))
            override = build(sitting)
            if forms.field("sure") == "no":
                raise Declined("")  # back to the form, as it was filled in
            if forms.unsure() and (question := _ask_first(visit, tool, override)):
                return question
            said = acts.make(sitting, gm, override, forms.field("reason"))
            stays = sitting.is_gm(visits.visitor(sitting.desk))
            then = layout.place(visit).url("console.index") if stays else url_for("home.games")
            return forms.done(said, then)
    except acts.Stale as stale:
        return _page(slug, name, tool, str(stale)), 409
    except Declined as no:
        return _page(slug, name, tool, str(no)), 400


def _download(sitting: Sitting, text: str) -> Response:
    name = f'attachment; filename="{sitting.game.slug}-export.json"'
    return Response(text, mimetype="application/json", headers={"Content-Disposition": name})


def _ask_first(visit: Visit, tool: str, override: Override) -> str:
    """A page that shows what is about to happen, for what is hard to take back."""
    sitting, place = visit.sitting, layout.place(visit)
    back = place.url("console_forms.form", tool=tool)
    if isinstance(override, acts.PREVIEWED) and not access.is_blind(visit):
        seen = acts.preview(sitting, access.gm_of(visit), override)
        words: dict[str, Any] = {"sections": seen.sections, "tool": TOOLS[tool]}
        fields = [pair for pair in request.form.items() if pair[0] not in ("csrf_token", "sure")]
        drawn = layout.drawn(place.ruleset, seen.view, [])
        return render_template(
            "console/preview.html", place=place, fields=fields, map=drawn, **words
        )
    if isinstance(override, kinds.End):
        what = "Everyone gets the final results and the record, which hides nothing."
        question = f"End {place.game}, with {table.result(sitting, override)[1]}?"
        return forms.once_more(question, what, "Yes, end it", back)
    if isinstance(override, kinds.Eject) or override == kinds.Replace(forms.field("seat")):
        what = "Whoever plays it now loses the seat at once, and everyone is told."
        return forms.once_more(f"Take {forms.field('seat')} away?", what, "Yes, take it", back)
    return ""


@routes.post("/release")
def release(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        masters.must_be_sighted(visit.sitting, access.gm_of(visit))
        acts.must_be_fresh(visit.sitting, forms.field("stamp"))
        return forms.done(clock.release(visit.sitting), layout.place(visit).url("console.index"))

"""Shows the console's forms, and makes the overrides that they ask for."""

from flask import Blueprint, Response, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.games.api import GM, PUBLIC
from gm.mail.inbound import process_inbox
from gm.service.accounts import gms
from gm.service.admin import dashboard
from gm.service.admin.overrides import acts, clock, kinds, proposals, rollback, staleness, table
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_phases
from gm.service.lobby import invitations
from gm.service.notify import house_rules
from gm.service.ops import exports
from gm.web.common import drafts, forms, layout, settings_form, status, visits
from gm.web.console import access
from gm.web.console.tools import EXTENSION, TOOLS, SeatsForm, ToolForm, warning

routes = Blueprint("console_actions", __name__, url_prefix=access.PREFIX)


def _viewer(visit: visits.Visit) -> str:
    """Return whose board a GM edits: the true one or, if they also play, their own seat's."""
    if not access.also_plays(visit):
        return GM
    own = [s for s in visit.game.players() if s.player_id == access.gm_of(visit).player_id]
    return own[0].name if own else PUBLIC


@routes.get("/do/<tool>")
def form(slug: str, name: str, tool: str, problem: str = "") -> str:
    with visits.reading(slug, name) as visit:
        also_plays = access.also_plays(visit)
    if tool not in TOOLS:
        abort(404, "The console has no such form.")
    shows_secrets = tool in ("orders", "export") or (tool == "edit" and not also_plays)
    with (access.viewing_secrets if shows_secrets else visits.reading)(slug, name) as visit:
        game, rules = visit.game, visit.game.rules
        board = game.view(_viewer(visit)) if tool == "edit" else None
        return render_template(
            "console/edit.html" if tool == "edit" else "console/tool.html",
            info=layout.game_info(visit),
            phase=status.phase(visit),
            key=tool,
            tool=TOOLS[tool],
            also_plays=also_plays,
            proposes=proposals.has_rivals(game, access.gm_of(visit)),
            problem=problem,
            form=request.form or _defaults(game, tool) | request.args.to_dict(),
            stamp=staleness.stamp(game),
            seats=[seat.name for seat in game.in_play()],
            people=[seat.name for seat in game.players()],
            phases=[(c.prompt, c.title) for c in reversed(game.clocks())],
            zone=game.settings.zone,
            settings=settings_form.of_game(game) if tool == "settings" else {},
            paces=settings_form.paces(),
            pace_values=settings_form.pace_values(game),
            extension=settings_form.control(
                "by", EXTENSION, "", unset="Set a day and time instead"
            ),
            gms=[house_rules.known_as(p) for gm in game.gms if (p := game.player(gm))],
            filed=dashboard.all_orders(game) if tool == "orders" else [],
            help_text=rules.edit_help if tool == "edit" else rules.order_help,
            map=layout.drawn(game.row.ruleset, board, []) if tool == "edit" else "",
        )


def _defaults(game: LoadedGame, tool: str) -> dict[str, str]:
    if tool == "rollback":
        last = past_phases.played(game)[-1:]
        keep, fresh = rollback.defaults(game)
        return {
            "phase": last[0].prompt if last else "",
            "orders": "keep" if keep else "clear",
            "dice": "fresh" if fresh else "same",
        }
    return {}


@routes.get("/edits")
def edits(slug: str, name: str) -> Response:
    with visits.reading(slug, name) as visit:
        also_plays = access.also_plays(visit)
    with (visits.reading if also_plays else access.viewing_secrets)(slug, name) as visit:
        rules, view = visit.game.rules, visit.game.view(_viewer(visit))
    return layout.as_json(
        drafts.tree((e.taps, drafts.OrderInfo(e.line)) for e in rules.edits(view))
    )


@routes.post("/do/<tool>")
def act(slug: str, name: str, tool: str) -> ResponseReturnValue:
    if tool == "process":  # orders that are still in the mailbox count
        with visits.reading(slug, name) as visit:
            access.gm_of(visit)
        process_inbox.read_waiting_mail(visits.app_context())
    try:
        with visits.writing(slug, name) as visit:
            game, gm = visit.game, access.gm_of(visit)
            if tool not in TOOLS:
                abort(404, "The console has no such form.")
            posted = ToolForm()
            staleness.check(game, staleness.Seen(stamp=posted.stamp.data))
            if tool == "export":
                text = exports.for_gm(game, gm, posted.reason.data)
                return layout.download(text, f"{game.row.slug}-export.json")
            override = TOOLS[tool].override(game)
            if posted.sure.data == "no":
                raise Declined("")  # back to the form, as it was filled in
            if question := forms.needs_confirmation() and _confirmation(visit, tool, override):
                return question
            said = acts.make(game, gm, override, posted.reason.data)
            stays = game.is_gm(visits.current_player(game.tx))
            then = layout.game_info(visit).url("console.index") if stays else url_for("home.games")
            return forms.done(said, then)
    except staleness.Stale as stale:
        return form(slug, name, tool, str(stale)), 409
    except Declined as no:
        return form(slug, name, tool, str(no)), 400


def _confirmation(visit: visits.Visit, tool: str, override: kinds.Override) -> str:
    """Render a page that asks first, for an override that is hard to take back, or return ""."""
    game, info = visit.game, layout.game_info(visit)
    back = info.url("console_actions.form", tool=tool)
    if isinstance(override, acts.PREVIEWED) and not access.also_plays(visit):
        seen = acts.preview(game, access.gm_of(visit), override)
        return render_template(
            "console/preview.html",
            info=info,
            repeated=forms.repeated_fields(),
            map=layout.drawn(info.ruleset, seen.view, []),
            sections=seen.sections,
            tool=TOOLS[tool],
        )
    if isinstance(override, kinds.End):
        what = warning(game, access.gm_of(visit), override)
        question = f"End {info.game}, with {table.result(game, override)[1]}?"
        return forms.ask_to_confirm(question, what, "Yes, end it", back)
    if tool == "seats" and (seats := SeatsForm()).successor.data in ("nobody", "bot"):
        what = warning(game, access.gm_of(visit), override)
        return forms.ask_to_confirm(f"Take {seats.seat.data} away?", what, "Yes, take it", back)
    return ""


@routes.post("/release")
def release(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        gms.must_not_play(visit.game, access.gm_of(visit))
        staleness.check(visit.game, staleness.Seen(stamp=ToolForm().stamp.data))
        return forms.done(clock.release(visit.game), layout.game_info(visit).url("console.index"))


@routes.post("/uninvite")
def uninvite(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        said = invitations.cancel(visit.game, access.gm_of(visit), request.form.get("which", ""))
        return forms.done(said, layout.game_info(visit).url("console.index"))

"""Pages for checking the GM: the log of overrides, proposals, and the final record."""

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import IntegerField

from gm.service.accounts import gms
from gm.service.admin.overrides import acts
from gm.service.core import access
from gm.service.core.context import Declined
from gm.service.history import audit_log
from gm.web.common import forms, layout, visits

routes = Blueprint("audit", __name__, url_prefix="/games/<slug>/<name>")

ON_A_PAGE = 50


class ProposalForm(forms.Form):
    number = IntegerField(default=-1)


def _reads_reasons(visit: visits.Visit) -> bool:
    return access.reads_reasons(visit.game, visits.current_player(visit.game.tx))


@routes.get("/overrides")
def overrides(slug: str, name: str) -> str:
    with visits.reading(slug, name) as visit:
        game, asked = visit.game, request.args.get("page", 1, int)
        log, page = audit_log.page(game, _reads_reasons(visit), ON_A_PAGE, asked)
        return render_template(
            "overrides.html",
            info=layout.game_info(visit),
            log=log,
            page=page,
            declared=gms.disclosure(game),
        )


@routes.post("/proposal")
def answer(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        form = ProposalForm.read()
        approves = form.do.data == "approve"
        said = acts.answer(visit.game, visit.own_seat(), form.number.data, approves)
        return forms.done(said, layout.game_info(visit).url("game.board"))


@routes.get("/record.json")
def record(slug: str, name: str) -> Response:
    with visits.reading(slug, name) as visit:
        game = visit.game.row
        if game.status != "finished":
            abort(404, "The record is open to all once the game is over.")
        try:
            text = audit_log.record_for(visit.game, reasons=_reads_reasons(visit))
        except Declined as no:
            abort(403, str(no))
        return layout.download(text, f"{game.slug}-record.json")

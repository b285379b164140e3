"""The page of a mailed invitation. Only a POST accepts it, since mail scanners follow links."""

from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue

from gm.service.accounts import accounts
from gm.service.core import access
from gm.service.core.context import Transaction
from gm.service.lobby import invitations, joining, request_types, requests
from gm.service.notify import house_rules
from gm.service.running.sent_invitations import INVITED
from gm.store.tables import Confirmation
from gm.web.common import forms, once, visits
from gm.web.lobby.forming import JoinForm

routes = Blueprint("invitations", __name__, url_prefix="/invitations/<code>")


Invited = (
    request_types.Join | request_types.TakeOver | request_types.Readdress | request_types.Assist
)


def _invitation(tx: Transaction, code: str) -> tuple[Confirmation, Invited]:
    pending = accounts.pending(tx, code)
    if pending is None or pending.purpose != INVITED:
        abort(404, "This invitation is used, withdrawn or too old. If you accepted it, sign in.")
    (asked,) = requests.waiting(pending)
    assert isinstance(asked, Invited)
    return pending, asked


@routes.get("")
def show(code: str, problem: str = "") -> str:
    with visits.app_context().reading() as tx:
        if accepted := once.take_result(tx, dict[str, str]):
            return render_template("accepted.html", **accepted)
        pending, asked = _invitation(tx, code)
        game = access.live(tx, asked.game)
        visits.keep_key(game.row)
        ranks_seats = not game.started and invitations.may_choose(game, asked)
        return render_template(
            "invitation.html",
            problem=problem,
            game=game.row.name,
            slug=game.row.slug,
            rules_title=game.title,
            rules=house_rules.table_rules(game).lines,
            address=pending.address,
            role=request_types.described(asked),
            lapsed=invitations.why_lapsed(game, asked),
            seats=[s.name for s in joining.open_seats(game)] if ranks_seats else [],
            wishes=JoinForm().wish.data,
        )


@routes.post("")
@forms.refused_on(show)
def accept(code: str) -> ResponseReturnValue:
    with visits.app_context().reading() as tx:
        _, asked = _invitation(tx, code)  # a stranger must not be able to take the lock
        game_id = access.live(tx, asked.game).row.id
    visits.catch_up(game_id)
    with once.writing(visits.app_context()) as tx:
        pending, asked = _invitation(tx, code)
        said = " ".join(requests.confirm(tx, pending, JoinForm().preferences()))
        address, visitor = pending.address, visits.current_player(tx)
        known = visitor is not None and visitor == accounts.find(tx, address)
    if known:
        return forms.done(said, url_for("home.enter", slug=asked.game.lower()))
    # An invitation lives for weeks and may be forwarded, so it signs nobody in.
    return once.redirect_with(
        {"said": said, "address": address, "then": f"/games/{asked.game.lower()}"}
    )

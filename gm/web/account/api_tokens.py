"""A seat's API tokens."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from gm.service.accounts import api_keys
from gm.web.common import forms, layout, once, visits

routes = Blueprint("tokens", __name__, url_prefix="/games/<slug>/<name>/tokens")


class TokenForm(forms.Form):
    label = forms.text()
    console = forms.flag()
    revoke = forms.text()  # a token's handle


@routes.get("")
def index(slug: str, name: str, problem: str = "") -> str:
    with visits.reading(slug, name) as visit:
        info, keys = layout.game_info(visit), api_keys.of_seat(visit.game.tx, visit.held_seat())
        token = once.take_result(visit.game.tx, str)
    listed = [(api_keys.handle(key), key.label, key.console, key.created_at) for key in keys]
    return render_template("tokens.html", info=info, keys=listed, token=token, problem=problem)


@routes.post("")
@forms.refused_on(index)
def change(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        tx, seat, form = visit.game.tx, visit.held_seat(), TokenForm()
        if form.revoke.raw_data:
            api_keys.revoke(tx, seat, form.revoke.data)
            here = layout.game_info(visit).url("tokens.index")
            return forms.done("That token no longer works.", here)
        return once.redirect_with(api_keys.create(tx, seat, form.label.data, form.console.data))

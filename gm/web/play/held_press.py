"""The page on which a player sends, files or drops press that was held."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from wtforms.validators import AnyOf

from gm.web.common import forms, held_press, layout, visits

routes = Blueprint("held_press", __name__, url_prefix="/games/<slug>/<name>/held-press")


class HeldPressForm(forms.Form):
    do = forms.line(AnyOf(("send", "file", "drop"), forms.UNKNOWN))
    stamp = forms.line()


@routes.get("")
def show(slug: str, name: str, problem: str = "") -> str:
    with visits.reading(slug, name) as visit:
        info, held = layout.game_info(visit), held_press.of(visit.playing_seat())
    return render_template("held_press.html", info=info, held=held, problem=problem)


@routes.post("")
@forms.refused_on(show)
def settle(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        seat, form = visit.playing_seat(), HeldPressForm.read()
        said = held_press.settle(visit.game, seat, form.do.data, form.stamp.data)
        return forms.done(said, layout.game_info(visit).url("press.index"))

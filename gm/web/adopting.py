"""The page on which a forming game's GM pastes a position, and sees it as each seat will."""

from typing import Any

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.games.api import GM, PUBLIC
from gm.service import adoption, lobby, oversight
from gm.service.judge import Declined, Desk
from gm.service.sitting import Sitting
from gm.web import forms, layout, visits

routes = Blueprint("adopting", __name__, url_prefix="/games/<slug>/adopt")


def _own_game(desk: Desk, slug: str) -> Sitting:
    player, sitting = visits.member(desk), visits.game_named(desk, slug)
    if not sitting.is_gm(player):
        abort(403, visits.ONLY_THE_GM)
    lobby.must_be_forming(sitting)
    return sitting


@routes.route("", methods=["GET", "POST"])
def page(slug: str) -> ResponseReturnValue:
    text, problem = request.form.get("text", ""), ""
    shown: dict[str, Any] = {"report": None, "map": ""}
    try:
        if forms.field("do") == "adopt":
            with visits.acting() as (desk, _):
                said = adoption.adopt(_own_game(desk, slug), text)
            return forms.done(said, url_for("home.enter", slug=slug))
        if request.method == "POST":
            with visits.judge().reading() as desk:
                shown = _preview(_own_game(desk, slug), text)
    except Declined as no:
        problem = str(no)
    with visits.judge().reading() as desk:
        sitting = _own_game(desk, slug)
    words = {"game": sitting.game.name, "crib": sitting.rules.position_help, "text": text}
    return render_template("adopt.html", problem=problem, **words, **shown), 400 if problem else 200


def _preview(sitting: Sitting, text: str) -> dict[str, Any]:
    rules = sitting.rules
    state = adoption.opening(sitting, adoption.read(rules, text))
    viewer = oversight.viewer_named(sitting, forms.field("as"))
    view, seats = rules.view(state, viewer), {s.name: s.name for s in sitting.in_play(state)}
    return {
        "title": ", ".join(prompt.title for prompt in rules.prompts(state)),
        "viewer": viewer,
        "viewers": {GM: "The truth", **seats, PUBLIC: "Spectators"},
        "report": rules.report(view, ()),
        "map": layout.drawn(sitting.game.ruleset, view, ()),
    }

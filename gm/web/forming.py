"""The page of a game that has not started, and what its GM can do there."""

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.service import asks, house_rules, joining, lobby, requests, watching
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from gm.store.tables import Player
from gm.web import forms, layout, visits

routes = Blueprint("forming", __name__)


def page(sitting: Sitting, player: Player | None, code: str = "", problem: str = "") -> str:
    game, is_gm = sitting.game, sitting.is_gm(player)
    entrant = joining.entrant(sitting, player) if player else None
    liked = [name for rank in entrant.preferences for name in rank] if entrant else []
    return render_template(
        "forming.html",
        game=game.name,
        slug=game.slug,
        rules_title=sitting.rules.title,
        listed=sitting.terms.listed,
        adopted=sitting.terms.adopted,
        problem=problem,
        code=code or None,
        admitted=is_gm or joining.admits(sitting, code),
        joined=entrant is not None,
        seated=[s.name for s in sitting.players() if player and s.player_id == player.id],
        watches=player is not None and watching.watcher(sitting, player) is not None,
        seats=[seat.name for seat in joining.open_seats(sitting)],
        by_lot=sitting.rules.seats_by_lot,
        wishes=request.form.getlist("wish") or liked,
        people=joining.lobby_section(sitting, for_gm=is_gm).lines,
        rules=house_rules.table_rules(sitting).lines,
        door=layout.door(sitting) if is_gm else None,
    )


@routes.post("/games/<slug>/forming")
def manage(slug: str) -> ResponseReturnValue:
    try:
        with visits.acting() as (desk, player):
            sitting = visits.game_named(desk, slug)
            if not sitting.is_gm(player):
                abort(403, visits.ONLY_THE_GM)
            lobby.must_be_forming(sitting)
            return _manage(sitting, player)
    except Declined as no:
        with visits.judge().reading() as desk:
            sitting = visits.game_named(desk, slug)
            if sitting.started:
                raise
            return page(sitting, visits.member(desk), problem=str(no)), 400


def _manage(sitting: Sitting, gm: Player) -> ResponseReturnValue:
    name, here = sitting.game.name, url_for("home.enter", slug=sitting.game.slug)
    match forms.field("do"):
        case "invite":
            asked = asks.Invite(name, forms.some_addresses("invite"), forms.field("as") or None)
            return forms.done(requests.carry_out(sitting.desk, gm, asked), here)
        case "fill" if forms.unsure():
            bots = len(joining.open_seats(sitting)) - len(joining.entrants(sitting))
            what = f"The first phase opens at once, with bots in {bots} of the seats."
            return forms.once_more(f"Start {name} now?", what, "Yes, start it", here)
        case "fill":
            joining.start(sitting)
            return forms.done(f"{name} has begun.", here)
        case "call off" if forms.unsure():
            what = "The game is deleted, and those who have joined are told."
            return forms.once_more(f"Call off {name}?", what, "Yes, call it off", here)
        case "call off":
            lobby.call_off(sitting)
            return forms.done(f"{name} is called off.", url_for("home.games"))
    raise Declined(forms.UNKNOWN)

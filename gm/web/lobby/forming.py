"""The page of a game that has not started, and what its GM can do there."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms.validators import DataRequired

from gm.render import maps
from gm.service.admin.overrides import acts, kinds
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.lobby import invitations, joining, lobby, request_types, requests
from gm.service.notify import house_rules, watching
from gm.store.tables import Player
from gm.web.common import forms, layout, settings_form, visits

routes = Blueprint("forming", __name__)


class JoinForm(forms.Form):
    seat = forms.line()  # one on offer, in a game that has started
    wish = forms.several()
    tie = forms.several()  # the places of the wishes that are as good as the one before

    def preferences(self) -> str:
        """Return the chosen seats as a mail would list them, best first."""
        ranks: list[list[str]] = []
        for at, seat in enumerate(self.wish.data):
            if seat and ranks and str(at) in self.tie.data:
                ranks[-1].append(seat)
            elif seat:
                ranks.append([seat])
        return ", ".join(f"[{' '.join(rank)}]" if rank[1:] else rank[0] for rank in ranks)


class InviteForm(forms.Form):
    invite = forms.addresses(DataRequired(forms.NO_ADDRESS))
    seat = forms.line(name="as")


def _board_map(game: LoadedGame) -> str:
    """Draw the board, if it is not the usual one, so that people can choose a seat on it."""
    row = game.row
    if game.board is None:
        return ""
    return layout.drawn(row.ruleset, maps.opening_view(row.ruleset, row.options), ())


def page(game: LoadedGame, player: Player | None, code: str = "", problem: str = "") -> str:
    row, is_gm = game.row, game.is_gm(player)
    gm = game.gm_seat(player)
    entrant = joining.entrant(game, player) if player else None
    ranks = entrant.preferences if entrant else []
    liked = [name for rank in ranks for name in rank]
    tied = [str(liked.index(name)) for rank in ranks for name in rank[1:]]
    return render_template(
        "forming.html",
        game=row.name,
        slug=row.slug,
        rules_title=game.title,
        map=_board_map(game),
        listed=game.settings.listed,
        adopted=game.settings.adopted,
        problem=problem,
        code=code or None,
        admitted=is_gm or joining.admits(game, code),
        joined=entrant is not None,
        seated=[s.name for s in game.players() if player and s.player_id == player.id],
        watches=player is not None and watching.watcher(game, player) is not None,
        seats=[seat.name for seat in joining.open_seats(game)],
        by_lot=joining.seats_by_lot(game),
        named=joining.named_seats(game, player.id) if player else [],
        wishes=JoinForm().wish.data or liked,
        ties=tied,
        people=joining.lobby_section(game, for_gm=is_gm).lines,
        rules=house_rules.table_rules(game).lines,
        settings=settings_form.of_game(game) if is_gm else {},
        paces=settings_form.paces(),
        pace_values=settings_form.pace_values(game),
        invite_code=row.invite_code if is_gm else "",
        invited=invitations.listed(game, gm) if gm else [],
        judge_address=game.tx.settings.address,
        join_link=layout.join_link(game) if is_gm else None,
    )


@routes.post("/games/<slug>/forming")
def manage(slug: str) -> ResponseReturnValue:
    try:
        with visits.writing_as_player() as (tx, player):
            return _manage(visits.own_forming_game(tx, slug), player)
    except Declined as no:
        with visits.app_context().reading() as tx:
            game = visits.game_named(tx, slug)
            if game.started:
                raise
            return page(game, visits.required_player(tx), problem=str(no)), 400


def _manage(game: LoadedGame, gm: Player) -> ResponseReturnValue:
    name, here = game.row.name, url_for("home.enter", slug=game.row.slug)
    match forms.Form().do.data:
        case "invite":
            form = InviteForm.read()
            asked = request_types.Invite(name, form.invite.data, form.seat.data or None)
            return forms.done(requests.carry_out(game.tx, gm, asked), here)
        case "uninvite" if seat := game.gm_seat(gm):
            return forms.done(invitations.cancel(game, seat, request.form.get("which", "")), here)
        case "settings":
            changed = kinds.Settings(settings_form.changes(game))
            return forms.done(acts.make(game, game.gm_seat(gm), changed, reason=""), here)
        case "fill" if forms.needs_confirmation():
            bots = len(joining.open_seats(game)) - len(joining.entrants(game))
            how = "It starts at once, paused" if game.settings.adopted else "It starts at once"
            what = f"{how}, with bots in {bots} of the seats. Open invitations lapse."
            return forms.ask_to_confirm(f"Start {name} now?", what, "Yes, start it", here)
        case "fill":
            joining.start(game)
            return forms.done(f"{name} has begun.", here)
        case "call off" if forms.needs_confirmation():
            what = "The game is deleted, and those who have joined are told."
            return forms.ask_to_confirm(f"Call off {name}?", what, "Yes, call it off", here)
        case "call off":
            lobby.cancel(game)
            return forms.done(f"{name} is called off.", url_for("home.games"))
    raise Declined(forms.UNKNOWN)

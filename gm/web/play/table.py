"""The Table page of a running game: votes, absences and resigning."""

import re
from dataclasses import dataclass
from datetime import date

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.games.api import GM
from gm.service.accounts import accounts
from gm.service.admin.overrides import acts, proposals
from gm.service.core import access
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import house_rules, watching
from gm.service.play import orders
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.service.running import absences, seating, votes
from gm.store.tables import Player, Seat
from gm.web.common import forms, layout, marks, status, visits
from gm.web.common.visits import Visit
from gm.web.console.tools import TOOLS, SeatsForm, warning

routes = Blueprint("table", __name__, url_prefix="/games/<slug>/<name>/table")


class TableForm(forms.Form):
    power = forms.several()
    first = forms.line()  # and last, the days of an absence
    last = forms.line()
    password = forms.line()


@dataclass(frozen=True)
class SeatDetails:
    """A seat's votes and absences, which only its own player may see."""

    votes: dict[str, str]  # by kind, in words
    proposals: list[str]  # of draws, by anyone
    absences: list[tuple[date, str]]  # each one's first day, and its days in words
    days_left: int
    ready_when_idle: bool


def _seat_details(game: LoadedGame, seat: Seat) -> SeatDetails:
    return SeatDetails(
        votes=dict(zip(seat.votes, votes.standing(seat), strict=True)),
        proposals=votes.proposals(game),
        absences=[
            (absences.days_of(game, seat, away)[0], absences.described(game, seat, away))
            for away in absences.pending(game, seat)
        ],
        days_left=absences.days_left(game, seat),
        ready_when_idle=seat.ready_when_idle,
    )


@routes.get("")
def show(slug: str, name: str, problem: str = "") -> str:
    with marks.reading_votes(slug, name) as visit:
        game, seat, form = visit.game, visit.seat, TableForm()
        player = visits.current_player(game.tx)
        return render_template(
            "table.html",
            info=layout.game_info(visit),
            phase=status.phase(visit),
            problem=problem,
            proposes=visit.name == GM and proposals.has_rivals(visit.game, visit.held_seat()),
            form=request.form,
            ticked=form.power.data if form.do.data == "draw" else None,
            own=_seat_details(game, seat) if seat and seating.in_play(game, seat) else None,
            cooperative=game.rules.cooperative,
            powers=[seat.name for seat in game.in_play()],
            people=house_rules.roster(game, addresses=seat is not None).lines,
            rules=house_rules.table_rules(game).lines,
            join_link=layout.join_link(game) if seat and seating.on_offer(game) else None,
            listed=game.settings.listed,
            key=access.link_key(game.row) or None,
            watches=player is not None and watching.watcher(game, player) is not None,
        )


@routes.post("")
@forms.refused_on(show)
def act(slug: str, name: str) -> ResponseReturnValue:
    with visits.writing(slug, name) as visit:
        here, seat = layout.game_info(visit).url("table.show"), visit.own_seat()
        if TableForm().do.data in ("renew", "password"):
            return forms.done(_secure_mail(visit.game, visit.held_seat()), here)
        if seat.name == GM:
            return _as_gm(visit, here)
        if TableForm().do.data == "resign":
            return _resign(visit.game, seat, here)
        return forms.done(_as_player(visit.game, seat), here)


def _secure_mail(game: LoadedGame, holder: Seat) -> str:
    """Void the seat's reply tokens or set its SIGNON password, as the commands of a mail do."""
    form = TableForm()
    if form.do.data == "renew":
        holder.token_round += 1
        lead = ("Older mails no longer act for you. Reply to this one, or a later one.",)
        notice = OutgoingMail(kind="notice", heading="A new mail to reply to", lead=lead)
        mail_queue.to_holder(game, holder, notice)
        return "Older mails no longer act for you. A new one is on its way."
    if not re.fullmatch(r"\S+", form.password.data):
        raise Declined("A password is one word, with no spaces.")
    player = game.db.get_one(Player, holder.player_id)
    accounts.ask_password(game.tx, player, holder, form.password.data, game.row.name)
    return "The password changes once you answer the mail that asks you to confirm."


def _as_player(game: LoadedGame, seat: Seat) -> str:
    form = TableForm()
    action, _, what = form.do.data.partition(" ")
    match action:
        case votes.DRAW | votes.CONCEDE | votes.PAUSE:
            powers = list(filter(None, form.power.data))
            if action != votes.PAUSE and not powers:
                raise Declined("No vote was cast: it names no power.")
            return votes.cast(game, seat, action, powers)
        case "propose":
            if not any(form.power.data):
                raise Declined("No draw was proposed: it names no power.")
            return votes.propose(game, seat, list(filter(None, form.power.data)))
        case "withdraw":
            return votes.withdraw(game, seat, what)
        case "resume":
            return votes.end_pause(game, seat)
        case "book":
            first, last = form.first.data, form.last.data
            return absences.book(game, seat, _day(first), _day(last or first))
        case "cancel":
            return absences.cancel(game, seat, _day(what))
        case "idle":
            return orders.set_ready_when_idle(game, seat, what == "on")
        case "replace":
            abort(403, visits.ONLY_THE_GM)
    raise Declined(forms.UNKNOWN)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Declined(f"{text[:20]!r} is not a day. Write it as in 2030-07-03.") from None


def _resign(game: LoadedGame, seat: Seat, here: str) -> ResponseReturnValue:
    name = game.row.name
    if forms.needs_confirmation():
        what = (
            "You lose the seat at once, with its press and API tokens, and it is offered to others."
            " Only the GM can seat you again. For a holiday, book an absence instead."
        )
        return forms.ask_to_confirm(f"Resign as {seat.name} in {name}?", what, "Yes, resign", here)
    seating.resign(game, seat)
    return forms.done(f"You have resigned from {name}.", url_for("home.games"))


def _as_gm(visit: Visit, here: str) -> ResponseReturnValue:
    """Pause, resume or replace a player, as the console does, with or without a reason."""
    game, form = visit.game, SeatsForm()
    tool = {"pause": "pause", "resume": "pause", "replace": "seats"}.get(form.do.data)
    if tool is None:
        raise Declined(forms.UNKNOWN)
    override = TOOLS[tool].override(game)
    if form.successor.data == "bot" and forms.needs_confirmation():
        question = f"Give {game.seat_named(form.seat.data).name} to a bot?"
        what = warning(game, visit.holder, override)
        return forms.ask_to_confirm(question, what, "Yes, replace", here)
    return forms.done(acts.make(game, visit.holder, override, form.reason.data), here)

"""Pages for reading and sending press, grouped into conversations."""

from flask import Blueprint, abort, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from gm.games.api import GM
from gm.service.core.context import Declined
from gm.service.press import conversation_keys, conversations, press
from gm.service.press.conversation_keys import EVERYONE, UNSIGNED
from gm.store.tables import Press
from gm.web.common import forms, layout, marks, visits

routes = Blueprint("press", __name__, url_prefix="/games/<slug>/<name>/press")

TITLES = {EVERYONE: "Everyone", UNSIGNED: "Unsigned"}
ON_A_PAGE = 50


class PressForm(forms.Form):
    text = forms.text()
    to = forms.several()
    answering = forms.text()  # the handle of an unsigned message
    grey = forms.flag()
    signed = forms.flag()


def _members(visit: visits.Visit, key: str) -> list[str]:
    found = conversations.members(visit.game, visit.own_seat(), key)
    return abort(404, "There is no such conversation.") if found is None else found


def _title(visit: visits.Visit, key: str) -> str:
    return TITLES.get(key) or ", ".join("GM" if n == GM else n for n in _members(visit, key))


def _end_of_next_page(visit: visits.Visit, key: str, first: Press) -> str | None:
    """Return the `before` of the page that begins with a message, or None if it is the newest."""
    rest = conversations.part(visit.game, visit.own_seat(), key, ON_A_PAGE, after=first).messages
    return rest[-1].handle if len(rest) == ON_A_PAGE else None


def _to_answer(visit: visits.Visit, shown: list[press.Message]) -> list[press.Message]:
    """List the unsigned messages on a page, and one that a refused form had chosen."""
    seat, handle = visit.own_seat(), request.form.get("answering", "")
    if handle and all(message.handle != handle for message in shown):
        chosen = conversations.find(visit.game, seat, handle)
        shown = [press.as_seen(chosen, seat.name), *shown] if chosen else shown
    return [message for message in shown if message.sender is None]


@routes.get("")
def index(slug: str, name: str, problem: str = "") -> str:
    with visits.reading(slug, name) as visit:
        game, seat = visit.game, visit.own_seat()
        by_key = conversations.latest(game, seat)
        others = [other for other in game.seats.values() if other is not seat]
        keys = [EVERYONE, *(other.name.lower() for other in others)]
        writable = [key for key in keys if press.may_write(game, seat, key == GM)]
        return render_template(
            "press.html",
            info=layout.game_info(visit),
            me=seat.name,
            conversations=[(key, _title(visit, key), last) for key, last in by_key.items()],
            unread=visit.held_seat().unread_press,
            fresh=[(key, _title(visit, key)) for key in writable if key not in by_key],
            others=[other.name for other in others if EVERYONE in writable],
            signing=game.row.press if seat.name != GM else "white",
            problem=problem,
            form=request.form,
        )


@routes.get("/<key>")
def conversation(slug: str, name: str, key: str, problem: str = "") -> str:
    handle = request.args.get("before", "")
    with visits.reading(slug, name) if handle else marks.reading_press(slug, name, key) as visit:
        game, seat = visit.game, visit.own_seat()
        members = _members(visit, key)
        signed = seat.name == GM or key == GM
        before = conversations.find(game, seat, handle) if handle else None
        if handle and before is None:
            abort(404, "There is no such message.")
        shown = conversations.part(game, seat, key, ON_A_PAGE, before=before)
        return render_template(
            "conversation.html",
            info=layout.game_info(visit),
            me=seat.name,
            key=key,
            title=_title(visit, key),
            messages=shown.messages,
            has_earlier=shown.more,
            before=handle or None,
            later=_end_of_next_page(visit, key, before) if before else None,
            unsigned=_to_answer(visit, shown.messages) if key == UNSIGNED else [],
            masked=conversations.is_masked(game, seat, key),
            bots=[member for member in members if game.seats[member].bot],
            may_write=press.may_write(game, seat, key == GM),
            signing="white" if signed else game.row.press,
            problem=problem,
            form=request.form,
        )


@routes.post("")
@routes.post("/<key>")
def send(slug: str, name: str, key: str | None = None) -> ResponseReturnValue:
    form = PressForm()
    try:
        with visits.writing(slug, name) as visit:
            game, seat, info = visit.game, visit.own_seat(), layout.game_info(visit)
            to = _members(visit, key) if key else form.to.data
            if not key and not to:
                raise Declined("This press was not sent: tick whom it is for.")
            handle = form.answering.data
            sent = press.send(
                game,
                seat,
                to,
                form.text.data.replace("\r\n", "\n"),
                broadcast=key == EVERYONE,
                grey=form.grey.data if form.grey.data or form.signed.data else None,
                answering=press.received(game, seat, handle) if key == UNSIGNED else None,
            )
            filed_under = conversation_keys.key(game, seat, sent)
    except Declined as no:
        return conversation(slug, name, key, str(no)) if key else index(slug, name, str(no)), 400
    if sent.cut:
        flash(press.describe_cuts(sent))
    return redirect(info.url("press.conversation", key=filed_under, _anchor="sent"), 303)

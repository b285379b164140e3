"""The account page: settings, addresses, signing out, deleting it, and unsubscribing."""

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from wtforms.validators import AnyOf, Length

from gm.service.accounts import accounts, seat_history, signing_in
from gm.service.core import wording
from gm.service.core.context import Declined, Transaction
from gm.service.lobby import delete_account, listings, request_types, requests
from gm.store.tables import Player
from gm.web.common import forms, layout, once, visits

routes = Blueprint("account", __name__)

LONGEST_NAME = 80
UNKNOWN_ZONE = "The judge does not know that time zone. Choose one from the list."


class SettingsForm(forms.Form):
    timezone = forms.text(AnyOf(layout.zones(), UNKNOWN_ZONE))
    name = forms.line(Length(max=LONGEST_NAME, message="A name may have %(max)d characters."))
    reminders = forms.text()
    site_receipts = forms.text()


class AddressForm(forms.Form):
    address = forms.line()
    code = forms.line()


def _saved(player: Player) -> dict[str, str]:
    return {
        "name": player.name,
        "timezone": player.timezone,
        "reminders": "on" if player.reminders else "off",
        "site_receipts": "on" if player.site_receipts else "off",
    }


@routes.get("/account")
def show(problem: str = "") -> str:
    with visits.app_context().reading() as tx:
        player = visits.required_player(tx)
        return render_template(
            "account.html",
            problem=problem,
            form=_saved(player) | request.form.to_dict(),
            address=player.address,
            failing=player.failing,
            lost_mailbox=wording.LOST_MAILBOX,
            aliases=accounts.aliases(tx, player),
            watched=[(game.name, game.slug) for game in listings.watched(tx, player)],
            record=str(seat_history.punctuality(tx, player)),
            feed=layout.public_url("feeds.of_player", code=player.calendar_code),
            zones=layout.zones(),
        )


@routes.post("/account")
@forms.refused_on(show)
def change() -> ResponseReturnValue:
    with visits.writing_as_player() as (_, player):
        # The saved values fill in for the offer of a time zone, which sends nothing else.
        form = SettingsForm.read(**_saved(player))
        player.name, player.timezone = form.name.data, form.timezone.data
        player.reminders = form.reminders.data == "on"
        player.site_receipts = form.site_receipts.data == "on"
    said = f"Saved. Times are in {form.timezone.data}, here and in your mail."
    return forms.done(said, request.script_root + (visits.next_page() or "/account"))


@routes.post("/account/addresses")
@forms.refused_on(show)
def addresses() -> ResponseReturnValue:
    with visits.writing_as_player() as (tx, player):
        said = _addresses(tx, player)
        if not player.sessions:  # a new address ends every sign-in, but this one has proved it
            visits.remember(tx, player)
    return forms.done(said, url_for(".show"))


def _addresses(tx: Transaction, player: Player) -> str:
    form = AddressForm()
    action, _, what = form.do.data.partition(" ")
    match action:
        case "add" | "move":
            said = accounts.ask_address(tx, player, form.address.data, only_alias=action == "add")
            return f"{said} Enter it under Addresses, or reply to it."
        case "drop":
            return accounts.drop_alias(tx, player, what)
        case "confirm":
            code = form.code.data.strip('"').rpartition(" ")[2]  # or the whole mailed line
            pending = accounts.pending(tx, code)
            steps = (*accounts.NEXT_STEP, *accounts.NEXT_STEP.values())
            if pending is None or pending.player_id != player.id or pending.purpose not in steps:
                raise Declined("That code is mistyped, used, too old, or not about an address.")
            said = accounts.confirm(tx, pending)
            has_next_step = pending.purpose in accounts.NEXT_STEP
            return f"{said} Or enter its code here." if has_next_step else said
    raise Declined(forms.UNKNOWN)


@routes.post("/account/delete")
@forms.refused_on(show)
def delete() -> ResponseReturnValue:
    with visits.writing_as_player() as (tx, player):
        if forms.needs_confirmation():
            delete_account.check(tx, player)
            what = (
                "You resign from every game, games that you are forming are called off, and"
                " your addresses and record are forgotten. This cannot be undone."
            )
            back = url_for(".show")
            return forms.ask_to_confirm("Delete your account?", what, "Yes, delete it", back)
        said = requests.carry_out(tx, player, request_types.DeleteAccount())
    response = _signed_out()
    flash(said)
    return response


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    with once.writing(visits.app_context()) as tx:
        if "everywhere" in request.form:
            signing_in.sign_out_everywhere(tx, visits.required_player(tx))
        visits.forget(tx)
    return _signed_out()


def _signed_out() -> Response:
    session.clear()
    response = redirect(url_for("home.games"), 303)
    response.headers["Clear-Site-Data"] = '"storage"'  # unsent drafts
    return response


@routes.route("/unsubscribe/<code>", methods=["GET", "POST"])
def unsubscribe(code: str) -> ResponseReturnValue:
    with visits.app_context().reading() as tx:
        game, stopped = listings.watched_under(tx, code), once.take_result(tx, str)
    watched = game.name if game else ""
    if request.method == "POST":
        with once.writing(visits.app_context()) as tx:
            if not accounts.unsubscribe(tx, code):
                abort(404, "This link is used or too old. Your account page lists optional mail.")
        if request.cookies:  # a mail program sends none, and must get no redirect (RFC 8058)
            return once.redirect_with(watched)
        stopped = watched
    return render_template("unsubscribe.html", done=stopped is not None, watched=stopped or watched)

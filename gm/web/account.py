"""A player's own settings, signing out, and the way out of reminders."""

from functools import cache
from zoneinfo import available_timezones

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from gm.service import accounts, signing_in
from gm.web import visits

routes = Blueprint("account", __name__)


@cache
def _zones() -> list[str]:
    return ["UTC", *sorted(available_timezones() - {"UTC", "localtime", "Factory"})]


@routes.get("/account")
def show() -> str:
    with visits.judge().reading() as desk:
        player = visits.member(desk)
    return render_template(
        "account.html", address=player.address, reminders=player.reminders, zones=_zones()
    )


@routes.post("/account")
def change() -> ResponseReturnValue:
    with visits.judge().writing() as desk:
        player = visits.member(desk)
        zone = request.form.get("timezone", player.timezone)
        if zone not in _zones():
            abort(400, "The judge does not know that time zone. Choose one in your account.")
        player.timezone = zone
        if "reminders" in request.form:
            player.reminders = request.form["reminders"] == "on"
    flash(f"Saved. Times are in {zone}, here and in your mail.")
    return redirect(request.script_root + (visits.then() or "/account"), 303)


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if "everywhere" in request.form:
        with visits.judge().writing() as desk:
            signing_in.sign_out_everywhere(desk, visits.member(desk))
    session.clear()
    response = redirect(url_for("home.games"), 303)
    response.headers["Clear-Site-Data"] = '"storage"'  # unsent drafts
    return response


@routes.route("/unsubscribe/<code>", methods=["GET", "POST"])
def unsubscribe(code: str) -> str:
    if request.method == "POST":
        with visits.judge().writing() as desk:
            if not accounts.unsubscribe(desk, code):
                abort(404, 'This link no longer works. Reply "stop reminders" to any game mail.')
    return render_template("unsubscribe.html", done=request.method == "POST")

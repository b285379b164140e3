"""Signing in. A link is opened by GET and spent by POST, since mail scanners follow links."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gm.service.accounts import signing_in
from gm.service.core import wording
from gm.web.common import forms, once, visits

routes = Blueprint("sign_in", __name__, url_prefix="/sign-in")


class SignInForm(forms.Form):
    address = forms.text()
    code = forms.text()


@routes.get("")
def form(problem: str = "") -> str:
    then, address = visits.next_page(), SignInForm().address.data
    return render_template("sign_in.html", then=then, address=address, problem=problem)


@routes.post("")
@forms.refused_on(form)
def ask() -> ResponseReturnValue:
    with once.writing(visits.app_context()) as tx:
        signing_in.ask(tx, SignInForm().address.data, visits.next_page())
    return redirect(url_for(".code_form", sent="yes"), 303)


@routes.get("/code")
def code_form(problem: str = "") -> str:
    links, code = bool(visits.app_context().settings.base_url), SignInForm().code.data
    return render_template(
        "sign_in_code.html",
        problem=problem,
        code=code,
        links=links,
        sent="sent" in request.args,
        lost_mailbox=wording.LOST_MAILBOX,
    )


@routes.get("/<code>")
def link(code: str) -> str:
    return render_template("sign_in_link.html", code=code)


@routes.post("/code")
@forms.refused_on(code_form)
def spend() -> ResponseReturnValue:
    with once.writing(visits.app_context()) as tx:
        player, then = signing_in.spend(tx, SignInForm().code.data)
        visits.forget(tx)
        visits.remember(tx, player)
    return redirect(request.script_root + (then or "/"), 303)

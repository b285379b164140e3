"""Builds the Flask application. docs/site.md lists its routes."""

from flask import Flask
from jinja2 import StrictUndefined

from gm.render.templates import folder
from gm.service.core.context import AppContext
from gm.service.uptime import heartbeats, outages
from gm.store.database import is_outage
from gm.web import errors, guards, manual
from gm.web.account import api_tokens, feeds, profile, sign_in
from gm.web.api import v1
from gm.web.common import layout, once, visits
from gm.web.console import actions, pages, results
from gm.web.lobby import adopting, boards, creating, forming, home, invitations, join
from gm.web.play import audit, game, held_press, history, press, sandbox, table

MODULES = (
    *(home, sign_in, profile, manual, feeds, v1),
    *(creating, boards, forming, adopting, join, invitations),
    *(game, table, press, held_press, history, sandbox, api_tokens),
    *(pages, actions, results, audit),
)


def create_app(context: AppContext) -> Flask:
    app = Flask(__name__, template_folder=folder() / "web")
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.url_map.strict_slashes = False
    app.extensions[visits.CONTEXT_KEY] = context
    cookieless = [profile.unsubscribe, v1.routes]
    once.install(app, context)  # first, so that the guards retry a conflict around it
    csrf = once.CsrfCheck(context)
    guards.install(app, context, csrf, limited=sign_in.routes, cookieless=cookieless)
    layout.install(app)
    errors.install(app)
    for module in MODULES:
        app.register_blueprint(module.routes)

    @app.get("/healthz")
    def healthz() -> tuple[str, int]:
        fault = _health_problem(context)
        return (f"{fault}\n", 503) if fault else ("ok\n", 200)

    return app


def _health_problem(context: AppContext) -> str:
    # The sweep passes from the beat through the broker to a worker, so its heartbeat covers all.
    try:
        with context.reading() as tx:
            if outages.is_sweeping(tx):
                return ""
            silent = heartbeats.silent(tx, tx.now)
    except Exception as error:
        if not is_outage(error):
            raise
        return "the database does not answer"
    return f"no recent sweep; silent: {', '.join(silent)}" if silent else "no recent sweep"

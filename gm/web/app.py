"""The site. docs/site.md lists its routes."""

from flask import Flask
from jinja2 import StrictUndefined

from gm.render.templates import folder
from gm.service import outages, stations
from gm.service.judge import Judge
from gm.store.database import is_outage
from gm.web import (
    account,
    adopting,
    creating,
    doors,
    errors,
    feeds,
    forming,
    game,
    guards,
    history,
    home,
    invitations,
    layout,
    manual,
    press,
    sandbox,
    sign_in,
    table,
    tokens,
    trust,
    visits,
)
from gm.web.api import v1
from gm.web.console import looking, mending

PARTS = (
    *(home, sign_in, account, manual, feeds, v1),
    *(creating, forming, adopting, doors, invitations),
    *(game, table, press, history, sandbox, tokens),
    *(looking, mending, trust),
)


def create_app(judge: Judge) -> Flask:
    app = Flask(__name__, template_folder=folder() / "web")
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.url_map.strict_slashes = False
    app.extensions[visits.JUDGE] = judge
    cookieless = [account.unsubscribe, v1.routes]
    guards.install(app, judge, limited=sign_in.routes, cookieless=cookieless)
    layout.install(app)
    errors.install(app)
    for part in PARTS:
        app.register_blueprint(part.routes)

    @app.get("/healthz")
    def healthz() -> tuple[str, int]:
        fault = _ailment(judge)
        return (f"{fault}\n", 503) if fault else ("ok\n", 200)

    return app


def _ailment(judge: Judge) -> str:
    # The sweep passes from the beat through the broker to a worker, so its pulse vouches for all.
    try:
        with judge.reading() as desk:
            if outages.is_sweeping(desk):
                return ""
            silent = stations.silent(desk, desk.now)
    except Exception as error:
        if not is_outage(error):
            raise
        return "the database does not answer"
    return "no recent sweep" + f"; silent: {', '.join(silent)}" * bool(silent)

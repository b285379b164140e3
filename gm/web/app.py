"""The site. docs/site.md lists its routes."""

from flask import Flask
from jinja2 import StrictUndefined

from gm.render.templates import folder
from gm.service import deadlines
from gm.service.judge import Judge
from gm.web import (
    account,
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
    visits,
)
from gm.web.api import v1

PARTS = (
    *(home, sign_in, account, manual, feeds, v1),
    *(creating, forming, doors, invitations),
    *(game, table, press, history, sandbox, tokens),
)


def create_app(judge: Judge) -> Flask:
    app = Flask(__name__, template_folder=folder() / "web")
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.url_map.strict_slashes = False
    app.extensions[visits.JUDGE] = judge
    cookieless = [account.unsubscribe, v1.routes]
    guards.install(app, judge.settings, limited=sign_in.routes, cookieless=cookieless)
    layout.install(app)
    errors.install(app)
    for part in PARTS:
        app.register_blueprint(part.routes)

    @app.get("/healthz")
    def healthz() -> tuple[str, int]:
        # The sweep runs in the worker, so its pulse vouches for both.
        with judge.reading() as desk:
            return ("ok\n", 200) if deadlines.is_sweeping(desk) else ("no recent sweep\n", 503)

    return app

"""The site."""

from flask import Flask

from gm.service import deadlines
from gm.service.judge import Judge


def create_app(judge: Judge) -> Flask:
    app = Flask(__name__)

    @app.get("/healthz")
    def healthz() -> tuple[str, int]:
        # The sweep runs in the worker, so its pulse vouches for both.
        with judge.reading() as desk:
            return ("ok\n", 200) if deadlines.is_sweeping(desk) else ("no recent sweep\n", 503)

    return app

"""Template filters and globals, and the facts that head each page of a game."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import msgspec
from flask import Flask, Response, g, request, url_for
from markupsafe import Markup

from gm.games.api import GM, PUBLIC
from gm.render import maps, times
from gm.render.text import refusal_reason
from gm.service.core.durations import in_words
from gm.service.core.loaded_game import LoadedGame
from gm.service.press import press
from gm.web.common import marks, visits

TITLES = {PUBLIC: "Spectator", visits.TRUTH: "The whole truth", GM: "GM"}


@dataclass(frozen=True)
class GameInfo:
    """A game and its viewer, as plain values that are safe to give to a template."""

    game: str
    slug: str
    ruleset: str
    rules_title: str
    status: str
    name: str
    title: str
    seated: bool
    plays: bool
    at_once: bool  # its orders are carried out as they come
    is_gm: bool
    marks: marks.Marks
    unread_as_gm: int

    def url(self, endpoint: str, **more: Any) -> str:
        parts: dict[str, Any] = {"slug": self.slug, "name": self.name} | more
        return url_for(endpoint, **parts)


def viewer_titles(seats: Iterable[str]) -> dict[str, str]:
    """Return the views that a GM can choose between, with their titles."""
    return {GM: "The truth", **{name: name for name in seats}, PUBLIC: "Spectators"}


def game_info(visit: visits.Visit) -> GameInfo:
    game = visit.game.row
    return GameInfo(
        game=game.name,
        slug=game.slug,
        ruleset=game.ruleset,
        rules_title=visit.game.title,
        status=game.status,
        name=visit.name,
        title=TITLES.get(visit.name, visit.viewer),
        seated=visit.seat is not None,
        at_once=visit.game.rules.acts_at_once,
        plays=visit.seat is not None and visit.seat.name != GM,
        is_gm=visit.holder is not None and visit.game.is_gm(visit.game.player(visit.holder)),
        marks=marks.of(visit),
        unread_as_gm=marks.unread_as_gm(visit),
    )


def join_link(game: LoadedGame) -> str:
    code = None if game.settings.listed else game.row.invite_code
    return public_url("join.show", slug=game.row.slug, code=code)


def public_url(endpoint: str, **parts: Any) -> str:
    """Return an absolute URL under the public host, which a proxy may hide from the request."""
    path = url_for(endpoint, **parts).removeprefix(request.script_root)
    return (visits.app_context().settings.base_url or request.url_root.rstrip("/")) + path


@cache
def zones() -> list[str]:
    return ["UTC", *sorted(available_timezones() - {"UTC", "localtime", "Factory"})]


def drawn(ruleset: str, view: object, facts: Sequence[object]) -> Markup:
    """Return the map as inline SVG, or nothing if the ruleset has no map."""
    return Markup(maps.kept_svg(ruleset, view, facts) or "")


def as_json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def download(json: str, filename: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return Response(json, mimetype="application/json", headers=headers)


def _local(moment: datetime) -> str:
    return times.local(moment, g.get("timezone", "UTC"))


def left(deadline: datetime) -> str:
    """Return the time until a deadline in words, such as "in 2 hours"."""
    seconds = (deadline - visits.app_context().now()).total_seconds()
    if seconds <= 0:
        return "passed"
    return f"in {in_words(seconds // 60 * 60)}" if seconds >= 60 else "in under a minute"


@cache
def _content_hash(name: str) -> str:
    content = (Path(__file__).parents[1] / "static" / name).read_bytes()
    return hashlib.sha256(content).hexdigest()[:10]


def _asset(name: str) -> str:
    return url_for("static", filename=name, v=_content_hash(name))


def _signed_in() -> bool:
    if "signed_in" not in g:
        g.signed_in = False  # stays so on the error page, if the database is what failed
        with visits.app_context().reading() as tx:
            visits.current_player(tx)
    return bool(g.signed_in)


def install(app: Flask) -> None:
    app.jinja_env.filters.update(local=_local, left=left, reason=refusal_reason, who=press.label)
    app.jinja_env.filters.update(addressees=press.addressees)
    app.jinja_env.globals.update(asset=_asset, signed_in=_signed_in, public_url=public_url)

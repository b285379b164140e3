"""The console's pages that change nothing: what needs the GM, any view, a dry run, the mail."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, abort, render_template, request

from gm.games.api import GM, PUBLIC
from gm.mail.handlers import gm_lookups
from gm.service.admin import concerns, dashboard, mail_log
from gm.service.admin.overrides import proposals, rollback, staleness
from gm.service.history import timeline
from gm.service.lobby import invitations
from gm.service.play import receipts
from gm.service.running import review
from gm.store.tables import Outbox
from gm.web.common import layout, status, visits
from gm.web.common.visits import Visit
from gm.web.console import access
from gm.web.console.tools import TOOLS

routes = Blueprint("console", __name__, url_prefix=access.PREFIX)

MAILS_ON_A_PAGE = 50
FURTHEST = 1_000_000  # so that the database takes any number that is typed


@routes.get("")
def index(slug: str, name: str) -> str:
    with visits.reading(slug, name) as visit:
        game, also_plays = visit.game, access.also_plays(visit)
        over = game.row.status == "finished"
        hidden = {"orders", "export"} if also_plays else set()
        if not rollback.last_rollback(game):
            hidden.add("undo")
        tools = {key: tool for key, tool in TOOLS.items() if tool.after_end or not over}
        return render_template(
            "console/index.html",
            info=layout.game_info(visit),
            phase=status.phase(visit),
            also_plays=also_plays,
            proposes=proposals.has_rivals(game, access.gm_of(visit)),
            has_not_looked=not also_plays and concerns.keeps_fog_from(game, access.gm_of(visit)),
            concerns=dashboard.needs_attention(game, access.gm_of(visit)),
            reviewing=not also_plays and review.held(game) is not None,
            invited=invitations.listed(game, access.gm_of(visit)),
            proposal=status.proposal(visit),
            tools={key: tool for key, tool in tools.items() if key not in hidden},
        )


def _board_page(visit: Visit, viewer: str, seen: object, facts: Sequence[Any], **more: Any) -> str:
    game = visit.game
    return render_template(
        "console/view.html",
        info=layout.game_info(visit),
        viewer=viewer,
        viewers=layout.viewer_titles(name for name in game.seats if name != GM),
        report=game.rules.report(seen, facts),
        map=layout.drawn(game.row.ruleset, seen, facts),
        **more,
    )


@routes.get("/view")
def view(slug: str, name: str) -> str:
    with access.viewing_secrets(slug, name) as visit:
        game, heading = visit.game, status.phase(visit).title
        viewer = dashboard.viewer_named(game, request.args.get("as", ""))
        seen, facts = timeline.latest(game, viewer)
        seat = game.seats[viewer] if viewer not in (GM, PUBLIC) else None
        all_orders = dashboard.all_orders(game) if viewer == GM else []
        filed = receipts.standing(game, seat) if seat else all_orders
        words = receipts.readiness_text(game, seat) if seat else ""
        return _board_page(visit, viewer, seen, facts, heading=heading, words=words, filed=filed)


@routes.get("/dry-run")
def dry_run(slug: str, name: str) -> str:
    with access.viewing_secrets(slug, name) as visit:
        game = visit.game
        viewer = dashboard.viewer_named(game, request.args.get("as", ""))
        seen, facts, words = dashboard.dry_run(game, viewer)
        stamp = staleness.stamp(game) if review.held(game) is not None else ""
        heading = "Results to review" if stamp else "Dry run"
        return _board_page(visit, viewer, seen, facts, heading=heading, words=words, stamp=stamp)


@routes.get("/mail")
def mails(slug: str, name: str) -> str:
    with access.viewing_secrets(slug, name) as visit:
        game, word = visit.game, request.args.get("seat", "")
        seat = game.seat_named(word) if word else None
        skip = min(max(request.args.get("skip", 0, int), 0), FURTHEST)
        items = mail_log.listed(game, seat, MAILS_ON_A_PAGE + 1, skip)
        return render_template(
            "console/mails.html",
            info=layout.game_info(visit),
            seats=[seat.name for seat in game.seats.values() if seat.name != GM and not seat.bot],
            chosen=seat.name if seat else None,
            items=items[:MAILS_ON_A_PAGE],
            newer=max(skip - MAILS_ON_A_PAGE, 0) if skip else None,
            older=skip + MAILS_ON_A_PAGE if items[MAILS_ON_A_PAGE:] else None,
        )


@routes.get("/mail/<handle>")
def mail(slug: str, name: str, handle: str) -> str:
    with access.viewing_secrets(slug, name) as visit:
        game = visit.game
        row = mail_log.find(game, handle) or abort(404, "There is no such mail.")
        return render_template(
            "console/mail.html",
            info=layout.game_info(visit),
            item=mail_log.item(game, row),
            text=gm_lookups.text_of(game, row),
            reading=() if isinstance(row, Outbox) else mail_log.shown(game, row),
        )

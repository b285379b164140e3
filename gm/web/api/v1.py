"""The API's routes for playing. A bearer token names the seat; cookies count for nothing here."""

from flask import Blueprint, Response, request

from gm.games.api import BOARD_OPTION
from gm.service.core.context import Declined
from gm.service.history import past_clocks, score_chart, timeline
from gm.service.play import ahead, orders, staleness, turn_orders
from gm.service.play import submit as submitting
from gm.service.play.submission import Request
from gm.service.press import conversations, press
from gm.service.press.press_limits import TooMuchPress
from gm.store.tables import Clock, Press
from gm.web.api import console, idempotency, openapi, routing, shapes, table
from gm.web.common import layout, status, visits
from gm.web.play import history as pages

PREFIX = "/api/v1"
routes = Blueprint("api", __name__, url_prefix=PREFIX)
api = routing.Operations()
MODULES = (api, table.api, console.api)


def _played(clock: Clock) -> shapes.Played:
    return shapes.Played(clock.prompt, clock.replay, clock.title, clock.closed_at)


@routes.get("/openapi.json")
def description() -> Response:
    server = visits.app_context().settings.base_url + PREFIX
    return layout.as_json(
        openapi.document([op for one in MODULES for op, _ in one.declared], server)
    )


@api.operation("GET /view", "The game as your seat sees it, and what it has on file", shapes.View)
def view() -> shapes.View:
    with routing.reading() as visit:
        game, rules = visit.game.row, visit.game.rules
        seen, facts = timeline.latest(visit.game, visit.viewer)
        file, board = status.file(visit), visit.game.board
        return shapes.View(
            game=game.name,
            ruleset=game.ruleset,
            options=game.options | ({BOARD_OPTION: board.name or board.title} if board else {}),
            seat=visit.own_seat().name,
            status=game.status,
            phase=status.phase(visit),
            position=rules.position(seen),
            report=rules.report(seen, facts),
            file=file,
            stamp=orders.kind(visit.game).stamp(visit.game, visit.own_seat()) if file else None,
        )


@api.operation("GET /legal-orders", "Every order that your view allows", shapes.Legal)
def legal_orders() -> shapes.Legal:
    with routing.reading() as visit:
        phase, legal = status.phase(visit), visit.game.rules.legal(visit.view())
    return shapes.Legal(phase.id, phase.replay, [str(order) for order in legal])


@api.operation(
    "POST /check",
    "The receipt that orders would get. Nothing is filed",
    shapes.Receipt,
    takes=shapes.Lines,
    refusals=("403",),
)
def check() -> shapes.Receipt:
    with routing.reading() as visit:
        seat, lines = (
            visit.playing_seat(),
            orders.lines_of("\n".join(routing.body(shapes.Lines).orders)),
        )
        rules, seen, by_phase = visit.game.rules, visit.view(), ahead.sort(visit.game, seat, lines)
    receipt = rules.check(seen, by_phase.now)
    return shapes.Receipt(
        accepted=[line for line in map(str, receipt.accepted) if line != rules.keeps_turn],
        refused=[*receipt.refused, *by_phase.result.refused],
        warnings=list(receipt.warnings),
        notes=[*receipt.notes, *by_phase.result.notes],
        standing=[str(order) for order in receipt.standing],
        dropped=list(receipt.dropped),
    )


@api.operation(
    "POST /orders",
    "File orders for the open phase or later ones, say whether you are ready, or both",
    shapes.Filed,
    takes=shapes.Orders,
    refusals=("403", "409", "422"),
)
def submit() -> Response:
    return routing.once(_submit)


def _submit(visit: visits.Visit) -> shapes.Filed:
    game, seat, sent = visit.game, visit.playing_seat(), routing.body(shapes.Orders)
    lines = orders.lines_of("\n".join(sent.orders))
    seen = staleness.Page(sent.phase, sent.replay, sent.stamp)
    # With neither, a retry can be told from a new request only by its orders.
    is_marked = sent.stamp is not None or idempotency.HEADER in request.headers

    def is_resent() -> bool:
        return not is_marked and turn_orders.repeats_last(game, seat, lines)

    asked = Request(lines, sent.ready, "api", seen, is_resent=is_resent)
    result = submitting.submit(game, seat, asked)
    file = status.file(visit)
    return shapes.Filed(
        accepted=result.accepted,
        refused=result.refused,
        warnings=result.warnings,
        notes=result.notes,
        standing=orders.on_file(game, seat),
        dropped=result.dropped,
        waiting=result.waiting,
        ready=bool(file and file.ready),
    )


@api.operation(
    "GET /press",
    "All that your seat sent or got, oldest first, or a part of it",
    shapes.Press,
    query=("after", "before", "limit"),
    refusals=("400",),
)
def read_press() -> shapes.Press:
    with routing.reading() as visit:
        before, after = _message(visit, "before"), _message(visit, "after")
        limit = routing.number("limit")
        found = conversations.part(visit.game, visit.own_seat(), None, limit, before, after)
    return shapes.Press(found.messages)


def _message(visit: visits.Visit, name: str) -> Press | None:
    """Return the message whose handle the query gives under this name, if it does."""
    if name not in request.args:
        return None
    found = conversations.find(visit.game, visit.own_seat(), request.args[name])
    if found is None:
        raise Declined(f'"{name}" is not the handle of a message that you sent or got.')
    return found


@api.operation(
    "POST /press", "Send press", press.Message, takes=shapes.Letter, refusals=("422", "429")
)
def send_press() -> Response:
    try:
        return routing.once(_send_press)
    except TooMuchPress as no:
        refusal = layout.as_json({"error": str(no)})
        refusal.status_code = 429
        refusal.headers["Retry-After"] = str(no.seconds)
        return refusal


def _send_press(visit: visits.Visit) -> press.Message:
    game, seat, message = visit.game, visit.own_seat(), routing.body(shapes.Letter)
    if sum(map(bool, (message.to, message.broadcast, message.answering))) != 1:
        raise Declined('This press was not sent: give one of "to", "broadcast", "answering".')
    answering = press.received(game, seat, message.answering) if message.answering else None
    return press.send(
        game, seat, message.to, message.text, message.broadcast, message.grey, answering
    )


@api.operation(
    "GET /history",
    "The phases played, and the scores as you saw them. With `page`, a part; 1 is the newest",
    shapes.History,
    query=("page",),
    refusals=("400",),
)
def list_history() -> shapes.History:
    with routing.reading() as visit:
        number = routing.number("page")
        if number is None:
            return _history(visit, past_clocks.whole(visit.game))
        stretch, page = past_clocks.page(visit.game, pages.ON_A_PAGE, number)
        return _history(visit, stretch) if number <= page.last else shapes.History([], [])


def _history(visit: visits.Visit, stretch: past_clocks.Stretch) -> shapes.History:
    played = [_played(clock) for clock in stretch.clocks if clock.closed_at]
    return shapes.History(played, score_chart.standings(visit.game, visit.viewer, stretch))


@api.operation(
    "GET /history/<phase>",
    "One phase as you saw it, and what has come to light since",
    shapes.Chapter,
    query=("replay",),
    refusals=("404",),
)
def read_history(phase: str) -> shapes.Chapter:
    with routing.reading() as visit:
        rules, clock = visit.game.rules, pages.played(visit, phase)
        past = timeline.past_phase(visit.game, clock, visit.viewer)
    report = rules.report(past.view, past.facts)
    return shapes.Chapter(_played(clock), rules.position(past.view), report, list(past.since))


def _map(kind: str) -> Response:
    with routing.reading() as visit:
        ruleset, (seen, facts) = visit.game.row.ruleset, pages.shown(visit)
    return pages.picture(ruleset, seen, facts, kind)


_OF_A_PHASE = {"query": ("phase", "replay"), "refusals": ("404",)}


@api.operation("GET /map.svg", "Your map, now or after a phase", "image/svg+xml", **_OF_A_PHASE)
def map_svg() -> Response:
    return _map("svg")


@api.operation("GET /map.png", "Your map, now or after a phase", "image/png", **_OF_A_PHASE)
def map_png() -> Response:
    return _map("png")


for module in MODULES:
    module.add_to(routes)

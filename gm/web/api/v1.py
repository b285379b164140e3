"""The API's routes. A bearer token names the seat; cookies count for nothing here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request

from gm.games.api import BOARD_OPTION
from gm.service.accounts import api_keys
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_clocks, score_chart, timeline
from gm.service.play import ahead, orders, staleness, turn_orders
from gm.service.play import submit as submitting
from gm.service.play.submission import Request
from gm.service.press import conversations, press
from gm.service.press.press_limits import TooMuchPress
from gm.service.queues import inbox
from gm.store.tables import Clock, Press, Seat
from gm.web.api import idempotency, openapi, shapes
from gm.web.common import layout, status, visits
from gm.web.play import history as pages

PREFIX = "/api/v1"
LARGEST_NUMBER = 1_000_000
routes = Blueprint("api", __name__, url_prefix=PREFIX)
OPERATIONS: list[openapi.Operation] = []

Handler = Callable[..., Any]


def _operation(line: str, summary: str, gives: Any, **more: Any) -> Callable[[Handler], Handler]:
    def declare(handler: Handler) -> Handler:
        method, path = line.split()
        op = openapi.Operation(handler.__name__, method, path, summary, gives, **more)

        def answer(**arguments: str) -> Response:
            result = handler(**arguments)
            return result if isinstance(result, Response) else layout.as_json(result)

        OPERATIONS.append(op)
        routes.add_url_rule(path, op.name, answer, methods=[method])
        return handler

    return declare


def _seat(tx: Transaction) -> Seat:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    found = api_keys.seat_for(tx, token.strip()) if scheme.lower() == "bearer" else None
    if found is None:
        abort(401, 'Send "Authorization: Bearer" and a token from your seat\'s page on the site.')
    return found


@contextmanager
def _reading() -> Iterator[visits.Visit]:
    with visits.app_context().reading() as tx:
        seat = _seat(tx)
        yield visits.at_seat(LoadedGame(tx, seat.game_id), seat)


def _once(act: Callable[[visits.Visit], object]) -> Response:
    """Run a request that changes the game, under its lock, and once for each Idempotency-Key."""
    with visits.app_context().reading() as tx:
        game_id = _seat(tx).game_id
        behind = inbox.is_behind(tx, game_id)
    request.get_data()  # a slow sender must not hold the lock
    if behind:
        visits.catch_up(game_id)
    with visits.app_context().writing() as tx:
        game = LoadedGame(tx, game_id)
        # Looked up again under the lock, since the seat may have changed hands.
        seat = _seat(tx)
        return idempotency.once(tx, seat, lambda: act(visits.at_seat(game, seat)))


def _body(shape: Any) -> Any:
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Declined(f"The request's JSON cannot be read: {error}.") from error


def _number(name: str) -> int | None:
    """Return a number from the query, if it is given."""
    if name not in request.args:
        return None
    number = request.args.get(name, 0, int)
    if not 0 < number <= LARGEST_NUMBER:
        raise Declined(f'"{name}" must be a whole number from 1 to {LARGEST_NUMBER}.')
    return number


def _played(clock: Clock) -> shapes.Played:
    return shapes.Played(clock.prompt, clock.replay, clock.title, clock.closed_at)


@routes.get("/openapi.json")
def description() -> Response:
    server = visits.app_context().settings.base_url + PREFIX
    return layout.as_json(openapi.document(OPERATIONS, server))


@_operation("GET /view", "The game as your seat sees it, and what it has on file", shapes.View)
def view() -> shapes.View:
    with _reading() as visit:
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


@_operation("GET /legal-orders", "Every order that your view allows", shapes.Legal)
def legal_orders() -> shapes.Legal:
    with _reading() as visit:
        phase, legal = status.phase(visit), visit.game.rules.legal(visit.view())
    return shapes.Legal(phase.id, phase.replay, [str(order) for order in legal])


@_operation(
    "POST /check",
    "The receipt that orders would get. Nothing is filed",
    shapes.Receipt,
    takes=shapes.Lines,
    refusals=("403",),
)
def check() -> shapes.Receipt:
    with _reading() as visit:
        seat, lines = visit.playing_seat(), orders.lines_of("\n".join(_body(shapes.Lines).orders))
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


@_operation(
    "POST /orders",
    "File orders for the open phase or later ones, say whether you are ready, or both",
    shapes.Filed,
    takes=shapes.Orders,
    refusals=("403", "409", "422"),
)
def submit() -> Response:
    return _once(_submit)


def _submit(visit: visits.Visit) -> shapes.Filed:
    game, seat, sent = visit.game, visit.playing_seat(), _body(shapes.Orders)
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


@_operation(
    "GET /press",
    "All that your seat sent or got, oldest first, or a part of it",
    shapes.Press,
    query=("after", "before", "limit"),
    refusals=("400",),
)
def read_press() -> shapes.Press:
    with _reading() as visit:
        before, after = _message(visit, "before"), _message(visit, "after")
        limit = _number("limit")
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


@_operation(
    "POST /press", "Send press", press.Message, takes=shapes.Letter, refusals=("422", "429")
)
def send_press() -> Response:
    try:
        return _once(_send_press)
    except TooMuchPress as no:
        refusal = layout.as_json({"error": str(no)})
        refusal.status_code = 429
        refusal.headers["Retry-After"] = str(no.seconds)
        return refusal


def _send_press(visit: visits.Visit) -> press.Message:
    game, seat, message = visit.game, visit.own_seat(), _body(shapes.Letter)
    if sum(map(bool, (message.to, message.broadcast, message.answering))) != 1:
        raise Declined('This press was not sent: give one of "to", "broadcast", "answering".')
    answering = press.received(game, seat, message.answering) if message.answering else None
    return press.send(
        game, seat, message.to, message.text, message.broadcast, message.grey, answering
    )


@_operation(
    "GET /history",
    "The phases played, and the scores as you saw them. With `page`, a part; 1 is the newest",
    shapes.History,
    query=("page",),
    refusals=("400",),
)
def list_history() -> shapes.History:
    with _reading() as visit:
        number = _number("page")
        if number is None:
            return _history(visit, past_clocks.whole(visit.game))
        stretch, page = past_clocks.page(visit.game, pages.ON_A_PAGE, number)
        return _history(visit, stretch) if number <= page.last else shapes.History([], [])


def _history(visit: visits.Visit, stretch: past_clocks.Stretch) -> shapes.History:
    played = [_played(clock) for clock in stretch.clocks if clock.closed_at]
    return shapes.History(played, score_chart.standings(visit.game, visit.viewer, stretch))


@_operation(
    "GET /history/<phase>",
    "One phase as you saw it, and what has come to light since",
    shapes.Chapter,
    query=("replay",),
    refusals=("404",),
)
def read_history(phase: str) -> shapes.Chapter:
    with _reading() as visit:
        rules, clock = visit.game.rules, pages.played(visit, phase)
        past = timeline.past_phase(visit.game, clock, visit.viewer)
    report = rules.report(past.view, past.facts)
    return shapes.Chapter(_played(clock), rules.position(past.view), report, list(past.since))


def _map(kind: str) -> Response:
    with _reading() as visit:
        ruleset, (seen, facts) = visit.game.row.ruleset, pages.shown(visit)
    return pages.picture(ruleset, seen, facts, kind)


_OF_A_PHASE = {"query": ("phase", "replay"), "refusals": ("404",)}


@_operation("GET /map.svg", "Your map, now or after a phase", "image/svg+xml", **_OF_A_PHASE)
def map_svg() -> Response:
    return _map("svg")


@_operation("GET /map.png", "Your map, now or after a phase", "image/png", **_OF_A_PHASE)
def map_png() -> Response:
    return _map("png")

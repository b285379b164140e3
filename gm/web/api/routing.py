"""Declares the API's routes, and finds the seat that a request's bearer token names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request

from gm.service.accounts import api_keys
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.queues import inbox
from gm.store.tables import Seat
from gm.web.api import idempotency, openapi
from gm.web.common import layout, visits
from gm.web.common.visits import Visit

LARGEST_NUMBER = 1_000_000

Handler = Callable[..., Any]


class Operations:
    """One module's routes, each with its description for the OpenAPI document."""

    def __init__(self) -> None:
        self.declared: list[tuple[openapi.Operation, Handler]] = []

    def operation(
        self, line: str, summary: str, gives: Any, **more: Any
    ) -> Callable[[Handler], Handler]:
        """Declare a route, as in "GET /view". Its handler returns a shape or a Response."""

        def declare(handler: Handler) -> Handler:
            method, path = line.split()
            described = openapi.Operation(handler.__name__, method, path, summary, gives, **more)
            self.declared.append((described, handler))
            return handler

        return declare

    def change(
        self, line: str, summary: str, gives: Any, **more: Any
    ) -> Callable[[Handler], Handler]:
        """Declare a route whose handler takes a visit, and is run by `once`."""

        def declare(act: Handler) -> Handler:
            def handler() -> Response:
                return once(act)

            handler.__name__ = act.__name__
            self.operation(line, summary, gives, **more)(handler)
            return act

        return declare

    def add_to(self, routes: Blueprint) -> None:
        for op, handler in self.declared:
            routes.add_url_rule(op.path, op.name, _answering(handler), methods=[op.method])


def _answering(handler: Handler) -> Handler:
    def answer(**arguments: str) -> Response:
        result = handler(**arguments)
        return result if isinstance(result, Response) else layout.as_json(result)

    return answer


def _token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _seat(tx: Transaction) -> Seat:
    found = api_keys.seat_for(tx, _token())
    if found is None:
        abort(401, 'Send "Authorization: Bearer" and a token from your seat\'s page on the site.')
    return found


def console_gm(visit: Visit) -> Seat:
    """Return the GM whose token opens the console, or refuse."""
    if not api_keys.opens_console(visit.game.tx, _token()):
        abort(403, "This takes a GM's token that was made to open the console.")
    return visit.held_seat()


@contextmanager
def reading() -> Iterator[Visit]:
    with visits.app_context().reading() as tx:
        seat = _seat(tx)
        yield visits.at_seat(LoadedGame(tx, seat.game_id), seat)


@contextmanager
def writing() -> Iterator[Visit]:
    """Open a write transaction under the game's lock, after any mail that came first."""
    with visits.app_context().reading() as tx:
        game_id = _seat(tx).game_id
        behind = inbox.is_behind(tx, game_id)
    request.get_data()  # a slow sender must not hold the lock
    if behind:
        visits.catch_up(game_id)
    with visits.app_context().writing() as tx:
        game = LoadedGame(tx, game_id)
        # Looked up again under the lock, since the seat may have changed hands.
        yield visits.at_seat(game, _seat(tx))


def once(act: Callable[[Visit], object]) -> Response:
    """Run a request that changes the game, once for each Idempotency-Key."""
    with writing() as visit:
        return idempotency.once(visit.game.tx, visit.held_seat(), lambda: act(visit))


def body(shape: Any) -> Any:
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Declined(f"The request's JSON cannot be read: {error}.") from error


def number(name: str) -> int | None:
    """Return a number from the query, if it is given."""
    if name not in request.args:
        return None
    given = request.args.get(name, 0, int)
    if not 0 < given <= LARGEST_NUMBER:
        raise Declined(f'"{name}" must be a whole number from 1 to {LARGEST_NUMBER}.')
    return given

"""The API's routes for a GM. They take a token that was made to open the console."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from operator import or_
from typing import Any, get_args

import msgspec
from flask import Response, abort, request
from msgspec import Struct
from msgspec.structs import astuple, replace

from gm.games.api import GM, Line, Report, Section
from gm.mail.handlers import gm_lookups
from gm.mail.inbound import process_inbox
from gm.service.accounts import gms
from gm.service.admin import dashboard, mail_log
from gm.service.admin.overrides import acts, board, clock, kinds, staleness
from gm.service.core import durations
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import timeline
from gm.service.lobby import invitations
from gm.service.ops import exports
from gm.service.play import orders
from gm.store.tables import Outbox, Seat
from gm.web.api import routing, shapes
from gm.web.common import visits
from gm.web.common.visits import Visit
from gm.web.play import history

api = routing.Operations()

MAILS_ON_A_PAGE = 100
_STAMPED = ("403", "409", "422")


def _strict(kind: type[Struct]) -> type[Struct]:
    """Copy a kind of override so that it refuses unknown fields, as stored ones must not."""
    name, tag = f"{kind.__name__}Override", kind.__name__
    return msgspec.defstruct(name, [], bases=(kind,), tag=tag, forbid_unknown_fields=True)


AnyOverride: Any = reduce(or_, map(_strict, get_args(kinds.Override)))


class Invitation(Struct):
    which: str
    words: str


class Console(Struct):
    """What needs the GM. `stamp` changes with each phase and each override."""

    concerns: list[Line]
    invitations: list[Invitation]
    stamp: str


class OverrideRequest(Struct, forbid_unknown_fields=True):
    override: AnyOverride
    stamp: str
    reason: str = ""


class Made(Struct):
    """With `partly`, a script that was entered for a seat stopped at a refused line."""

    said: str
    partly: bool


class PreviewRequest(Struct, forbid_unknown_fields=True):
    override: AnyOverride


class Stamped(Struct, forbid_unknown_fields=True):
    stamp: str


class InvitationChange(Struct, forbid_unknown_fields=True):
    cancel: str


class Reason(Struct, forbid_unknown_fields=True):
    reason: str = ""


class Board(Struct):
    """The truth, or one viewer's part of it. `sections` has orders on file, or a preview's news."""

    position: dict[str, Any]
    report: Report
    sections: list[Section] = []


class Mails(Struct):
    mails: list[mail_log.Item]
    more: bool


class OneMail(Struct):
    """A mail that the judge sent has `text`, and one that it got has `reading`."""

    mail: mail_log.Item
    text: str
    reading: list[Section]


def _non_playing_gm(visit: Visit) -> Seat:
    gm = routing.console_gm(visit)
    try:
        gms.must_not_play(visit.game, gm)
    except Declined as no:
        abort(403, str(no))
    return gm


@contextmanager
def _viewing_secrets() -> Iterator[Visit]:
    """Open a visit for a GM who does not play, and record their first look at what is hidden."""
    with routing.reading() as visit:
        if _non_playing_gm(visit).looked:
            yield visit
            return
    with routing.writing() as visit:
        gms.record_look(visit.game, _non_playing_gm(visit))
        yield visit


def _checked(game: LoadedGame, sent: Struct) -> kinds.Override:
    """Hold an override to the limits that a mail's parser and the console's forms set."""
    override: kinds.Override = msgspec.convert(msgspec.to_builtins(sent), kinds.Override)
    if not all(text.isprintable() for text in astuple(override) if isinstance(text, str)):
        raise Declined("A name or an address is one line of text.")
    match override:
        case kinds.Edit() | kinds.Orders():
            return replace(override, lines=tuple(orders.lines_of("\n".join(override.lines))))
        case kinds.Extend() if not 0 < override.seconds <= durations.LONGEST:
            raise Declined("An extension is from a second to a year.")
        case kinds.SetTime(moment=moment):
            if moment.tzinfo is None or abs(moment.year - game.tx.now.year) > 1:
                raise Declined('Give a time within a year, with its zone: "2030-07-03T18:00:00Z".')
    return override


def _check_stamp(game: LoadedGame, stamp: str) -> None:
    if stamp != staleness.stamp(game):
        abort(409, "Nothing was done: the game has changed since that stamp. Look again.")


def _board(game: LoadedGame, view: Any, facts: list[Any], sections: list[Section]) -> Board:
    return Board(game.rules.position(view), game.rules.report(view, facts), sections)


@api.operation("GET /console", "What needs you, and open invitations", Console, refusals=("403",))
def read_console() -> Console:
    with routing.reading() as visit:
        game, gm = visit.game, routing.console_gm(visit)
        invited = [Invitation(*one) for one in invitations.listed(game, gm)]
        return Console(dashboard.needs_attention(game, gm), invited, staleness.stamp(game))


@api.operation(
    "GET /console/view",
    "The truth or a seat's view, now with the orders on file, or after a phase",
    Board,
    query=("as", "phase", "replay"),
    refusals=("400", "403", "404"),
)
def view_as() -> Board:
    with _viewing_secrets() as visit:
        game = visit.game
        viewer = dashboard.viewer_named(game, request.args.get("as", ""))
        if "phase" in request.args:
            past = timeline.past_phase(game, history.played(visit, request.args["phase"]), viewer)
            return _board(game, past.view, past.facts, [])
        filed = dashboard.all_orders(game) if viewer == GM else []
        return _board(game, *timeline.latest(game, viewer), filed)


@api.operation(
    "GET /console/dry-run",
    "The results if the phase ran now, or those that wait for your review",
    Board,
    query=("as",),
    refusals=("400", "403"),
)
def dry_run() -> Board:
    with _viewing_secrets() as visit:
        viewer = dashboard.viewer_named(visit.game, request.args.get("as", ""))
        view, facts, words = dashboard.dry_run(visit.game, viewer)
        return _board(visit.game, view, facts, [Section("The dice", (Line(words),))])


@api.operation(
    "GET /console/mail",
    "The players' mail in and out, newest first",
    Mails,
    query=("seat", "page"),
    refusals=("400", "403"),
)
def list_mail() -> Mails:
    with _viewing_secrets() as visit:
        word, skip = request.args.get("seat"), ((routing.number("page") or 1) - 1) * MAILS_ON_A_PAGE
        seat = visit.game.seat_named(word) if word else None
        items = mail_log.listed(visit.game, seat, MAILS_ON_A_PAGE + 1, skip)
    return Mails(items[:MAILS_ON_A_PAGE], more=len(items) > MAILS_ON_A_PAGE)


@api.operation("GET /console/mail/<handle>", "One mail", OneMail, refusals=("403", "404"))
def read_mail(handle: str) -> OneMail:
    with _viewing_secrets() as visit:
        game = visit.game
        row = mail_log.find(game, handle) or abort(404, "There is no such mail.")
        reading = [] if isinstance(row, Outbox) else list(mail_log.shown(game, row))
        return OneMail(mail_log.item(game, row), gm_lookups.text_of(game, row), reading)


@api.operation(
    "POST /console/overrides",
    "Make an override or, if you also play, propose it",
    Made,
    takes=OverrideRequest,
    refusals=_STAMPED,
)
def make_override() -> Response:
    with routing.reading() as visit:
        routing.console_gm(visit)
    if isinstance(routing.body(OverrideRequest).override, kinds.Process):
        process_inbox.read_waiting_mail(visits.app_context())  # orders in the mailbox count
    return routing.once(_make_override)


def _make_override(visit: Visit) -> Made:
    game, gm, sent = visit.game, routing.console_gm(visit), routing.body(OverrideRequest)
    _check_stamp(game, sent.stamp)
    said = acts.make(game, gm, _checked(game, sent.override), sent.reason)
    return Made(str(said), partly=isinstance(said, board.PartlyApplied))


@api.operation(
    "POST /console/preview",
    "What an edit or a rollback would do, and what each seat would be told",
    Board,
    takes=PreviewRequest,
    refusals=("403",),
)
def preview_override() -> Board:
    with routing.writing() as visit:
        game, gm = visit.game, _non_playing_gm(visit)
        seen = acts.preview(game, gm, _checked(game, routing.body(PreviewRequest).override))
        return _board(game, seen.view, [], seen.sections)


@api.change(
    "POST /console/release",
    "Send out the results under review",
    shapes.Done,
    takes=Stamped,
    refusals=_STAMPED,
)
def release(visit: Visit) -> shapes.Done:
    _non_playing_gm(visit)
    _check_stamp(visit.game, routing.body(Stamped).stamp)
    return shapes.Done(clock.release(visit.game))


@api.change(
    "POST /console/invitations",
    "Cancel an invitation",
    shapes.Done,
    takes=InvitationChange,
    refusals=("403", "422"),
)
def cancel_invitation(visit: Visit) -> shapes.Done:
    gm = routing.console_gm(visit)
    return shapes.Done(invitations.cancel(visit.game, gm, routing.body(InvitationChange).cancel))


@api.operation(
    "POST /console/export",
    "The whole game, with every secret. The players are told",
    "application/json",
    takes=Reason,
    refusals=("403",),
)
def export() -> Response:
    with routing.writing() as visit:
        gm = _non_playing_gm(visit)
        text = exports.for_gm(visit.game, gm, routing.body(Reason).reason)
    return Response(text, mimetype="application/json")

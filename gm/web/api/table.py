"""The API's routes for what a seat does besides orders and press: votes, absences and the like."""

from datetime import date
from typing import Any, Literal

from flask import Response, abort
from msgspec import Struct

from gm.games.api import GM, Line, Refusal, Report
from gm.service.admin.overrides import acts
from gm.service.core.context import Declined
from gm.service.history import audit_log, past_clocks, sandbox
from gm.service.notify import house_rules
from gm.service.play import orders, submission, submit
from gm.service.running import absences, seating, votes
from gm.web.api import routing, shapes
from gm.web.common import held_press, status
from gm.web.common.visits import Visit

api = routing.Operations()

OVERRIDES_ON_A_PAGE = 100
_OF_A_PLAYER = {"gives": shapes.Done, "refusals": ("403", "422")}


class Away(Struct):
    first: date
    last: date


class Table(Struct):
    """The house rules and the players, and your own votes and absences, which nobody else sees."""

    rules: list[Line]
    players: list[Line]
    votes: dict[str, list[str]]
    proposed_draws: list[str]
    proposal: status.Proposed | None
    absences: list[Away]
    absence_days_left: int
    ready_when_idle: bool
    held_press: held_press.HeldPress | None


class Vote(Struct, forbid_unknown_fields=True):
    """`seats` share a draw (with none, all in play), or name the winner of a concession."""

    kind: Literal["draw", "concede", "pause"]
    seats: list[str] = []
    do: Literal["cast", "propose", "withdraw"] = "cast"


class AbsenceChange(Struct, forbid_unknown_fields=True):
    """Books days in your time zone or, with `cancel`, cancels the absence that holds `first`."""

    first: date
    last: date | None = None
    cancel: bool = False


class Verdict(Struct, forbid_unknown_fields=True):
    number: int
    approve: bool


class Switch(Struct, forbid_unknown_fields=True):
    on: bool


class Resignation(Struct, forbid_unknown_fields=True):
    seat: str


class HeldOrders(Struct, forbid_unknown_fields=True):
    """`orders` repeats the view's `file.held`, so that nothing is filed unseen."""

    do: Literal["file", "drop"]
    orders: list[str]


class HeldPressAction(Struct, forbid_unknown_fields=True):
    do: held_press.Action
    stamp: str


class Trial(Struct):
    """What the lines would do. If any is refused, nothing was tried, and the rest is null."""

    refused: list[Refusal]
    position: dict[str, Any] | None = None
    report: Report | None = None


class Overrides(Struct):
    overrides: list[Line]
    more: bool


@api.operation("GET /table", "House rules, players, and your votes and absences", Table)
def read_table() -> Table:
    with routing.reading() as visit:
        game, seat = visit.game, visit.own_seat()
        away = absences.pending(game, seat)
        return Table(
            rules=list(house_rules.table_rules(game).lines),
            players=list(house_rules.roster(game, addresses=True).lines),
            votes=seat.votes,
            proposed_draws=votes.proposals(game),
            proposal=status.proposal(visit),
            absences=[Away(*absences.days_of(game, seat, one)) for one in away],
            absence_days_left=absences.days_left(game, seat) if seat.name != GM else 0,
            ready_when_idle=seat.ready_when_idle,
            held_press=held_press.of(seat),
        )


@api.change("POST /votes", "Cast or withdraw a vote, or propose a draw", takes=Vote, **_OF_A_PLAYER)
def vote(visit: Visit) -> shapes.Done:
    game, seat, sent = visit.game, visit.playing_seat(), routing.body(Vote)
    if sent.do == "withdraw" and sent.kind == votes.PAUSE:
        return shapes.Done(votes.end_pause(game, seat))
    if sent.do == "withdraw":
        return shapes.Done(votes.withdraw(game, seat, sent.kind))
    seats = [game.seat_named(word).name for word in sent.seats]
    if sent.do == "cast":
        return shapes.Done(votes.cast(game, seat, sent.kind, seats))
    if sent.kind != votes.DRAW:
        raise Declined("Only a draw can be proposed.")
    return shapes.Done(votes.propose(game, seat, seats))


@api.change("POST /absences", "Book or cancel an absence", takes=AbsenceChange, **_OF_A_PLAYER)
def change_absence(visit: Visit) -> shapes.Done:
    game, seat, sent = visit.game, visit.playing_seat(), routing.body(AbsenceChange)
    if sent.cancel:
        return shapes.Done(absences.cancel(game, seat, sent.first))
    return shapes.Done(absences.book(game, seat, sent.first, sent.last or sent.first))


@api.change("POST /proposal", "Approve or reject the GM's proposal", takes=Verdict, **_OF_A_PLAYER)
def answer_proposal(visit: Visit) -> shapes.Done:
    seat = routing.console_gm(visit) if visit.name == GM else visit.playing_seat()
    sent = routing.body(Verdict)
    return shapes.Done(acts.answer(visit.game, visit.game.role(seat), sent.number, sent.approve))


@api.change(
    "POST /ready-when-idle", "Count as ready with nothing to order", takes=Switch, **_OF_A_PLAYER
)
def set_ready_when_idle(visit: Visit) -> shapes.Done:
    seat = visit.playing_seat()
    return shapes.Done(orders.set_ready_when_idle(visit.game, seat, routing.body(Switch).on))


@api.change("POST /resign", "Give up the seat, and its tokens", takes=Resignation, **_OF_A_PLAYER)
def resign(visit: Visit) -> shapes.Done:
    game, seat = visit.game, visit.playing_seat()
    if routing.body(Resignation).seat.lower() != seat.name.lower():
        raise Declined(f"Nothing was done: this token is for {seat.name}.")
    seating.resign(game, seat)
    return shapes.Done(f"You have resigned from {game.row.name}.")


@api.change(
    "POST /held-orders",
    "File or drop the mailed orders that are held",
    shapes.Receipt,
    takes=HeldOrders,
    refusals=("403", "422"),
)
def settle_held_orders(visit: Visit) -> shapes.Receipt:
    game, seat, sent = visit.game, visit.playing_seat(), routing.body(HeldOrders)
    if sent.orders != submission.held_lines(seat):
        raise Declined("Nothing was done: those are not the held orders. Fetch the view again.")
    if sent.do == "drop":
        result = submission.Submission(dropped=submission.drop_held(seat))
    else:
        result = submit.confirm(game, seat)
    return shapes.Receipt(
        accepted=result.accepted,
        refused=result.refused,
        warnings=result.warnings,
        notes=result.notes,
        standing=orders.on_file(game, seat),
        dropped=result.dropped,
        waiting=result.waiting,
    )


@api.change(
    "POST /held-press", "Send, file or drop held press", takes=HeldPressAction, **_OF_A_PLAYER
)
def settle_held_press(visit: Visit) -> shapes.Done:
    seat, sent = visit.playing_seat(), routing.body(HeldPressAction)
    return shapes.Done(held_press.settle(visit.game, seat, sent.do, sent.stamp))


@api.operation(
    "POST /sandbox", "Try any seats' orders on the board as you see it", Trial, takes=shapes.Lines
)
def try_orders() -> Trial:
    with routing.reading() as visit:
        _, trial = sandbox.begin(visit.game, visit.viewer, past_clocks.newest_first(visit.game))
    trial.take_over(visit.viewer)
    if refused := trial.play(orders.lines_of("\n".join(routing.body(shapes.Lines).orders))):
        return Trial(refused)
    view = trial.rules.view(trial.state, GM)
    return Trial([], trial.rules.position(view), trial.rules.report(view, trial.facts))


@api.operation(
    "GET /overrides",
    "What the GM has overridden, newest first",
    Overrides,
    query=("page",),
    refusals=("400",),
)
def list_overrides() -> Overrides:
    with routing.reading() as visit:
        number = routing.number("page") or 1
        lines, page = audit_log.page(visit.game, True, OVERRIDES_ON_A_PAGE, number)
    return Overrides(lines if number <= page.last else [], more=number < page.last)


@api.operation(
    "GET /record.json", "The record of a finished game", "application/json", refusals=("404",)
)
def read_record() -> Response:
    with routing.reading() as visit:
        if visit.game.row.status != "finished":
            abort(404, "The record is open to all once the game is over.")
        return Response(audit_log.record_for(visit.game, reasons=True), mimetype="application/json")

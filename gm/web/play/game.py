"""The game page and its order form. One form holds every button, so that none drops the text."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Any

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import IntegerField, StringField

from gm.render import manual
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame, as_json
from gm.service.history import timeline
from gm.service.notify import house_rules
from gm.service.play import ahead, forecast, orders, receipts, staleness, submit, tapping
from gm.service.play.submission import Request, Submission, drop_held, held_lines
from gm.store.tables import Seat
from gm.web.common import drafts, forms, layout, once, status, visits

routes = Blueprint("game", __name__, url_prefix="/games/<slug>/<name>")

NOTHING_TYPED = "There was nothing to send. Tap the map, or type one order on each line."


class OrderForm(forms.Form):
    do = StringField(default="send")
    orders = forms.text()
    phase = forms.text()
    replay = IntegerField(default=-1)
    stamp = StringField()
    sure = forms.several()  # the cautions that the player has agreed to
    tap = forms.several()  # tapped lines that the script has yet to see placed among the orders
    menu = forms.flag()  # the script asks for the menu of taps too


@dataclass
class Outcome:
    """What to show after a form post."""

    text: str = ""  # what goes back into the form
    result: Submission | None = None
    said: list[str] = field(default_factory=list)
    problem: str = ""
    phase: str = ""  # its title; it may have run by the time that the answer is drawn
    page: staleness.Page | None = None  # the phase that took the post


@routes.get("")
def board(slug: str, name: str, outcome: Outcome | None = None) -> str:
    with visits.reading(slug, name) as visit:
        game, rules = visit.game, visit.game.rules
        view, facts = timeline.latest(game, visit.viewer)
        info, phase, file = layout.game_info(visit), status.phase(visit), status.file(visit)
        proposal = status.proposal(visit)
        stamp = orders.kind(game).stamp(game, visit.playing_seat()) if file else None
        about = [house_rules.table_rules(game), house_rules.roster(game, addresses=info.seated)]
        outcome = outcome or once.take_result(game.tx, Outcome)
        has_run = bool(outcome and outcome.page and not _is_open(outcome.page, phase))
        will, readiness, by_sending = forecast.Forecast(), "", False
        if file:
            by_sending = forecast.sending_can_make_ready(game, visit.playing_seat())
            will = forecast.of_draft(game, visit.playing_seat(), ahead.Sorted())
            readiness = forecast.of_file(game, visit.playing_seat()) if outcome else ""
    filed = rules.check(view, ()) if file else None
    return render_template(
        "game.html",
        info=info,
        phase=phase,
        file=file,
        seen=_seen(info, phase, file, view),
        stamp=stamp or "",
        glance=rules.glance(view),
        warnings=filed.warnings if filed else (),
        removable=[str(o) for o in filed.standing if rules.withdrawal(view, o)] if filed else [],
        outcome=outcome,
        has_run=has_run and not info.at_once,
        will=will,
        readiness=readiness,
        sending_can_make_ready=by_sending,
        report=rules.report(view, facts),
        map=layout.drawn(info.ruleset, view, facts),
        order_help=rules.order_help,
        orders_ahead=rules.rank(phase.id) is not None,
        prompt_title=rules.prompt_title,
        about=about,
        proposal=proposal,
        has_rules=info.ruleset in manual.pages(),
    )


def _is_open(page: staleness.Page, phase: status.Phase) -> bool:
    return (page.prompt, page.replay) == (phase.id, phase.replay) and not phase.ending


def _seen(info: layout.GameInfo, phase: status.Phase, file: status.File | None, view: Any) -> str:
    """Return a checksum of what the page shows, so that it can notice when it is out of date."""
    shown = as_json((phase.deadline, phase.review_until, file, view if info.at_once else 0))
    return f"{phase.id} {phase.replay} {zlib.crc32(shown.encode())}"


@routes.post("/check")
def check(slug: str, name: str) -> Response:
    with visits.reading(slug, name) as visit:
        seat, form = visit.playing_seat(), OrderForm()
        rules, view, lines = visit.game.rules, visit.view(), orders.lines_of(form.orders.data)
        said = []
        for tapped in drafts.taps(form.tap.data):
            lines, words = tapping.add_to_draft(visit.game, seat, lines, tapped)
            said.append(words)
        by_phase = _by_phase(visit.game, seat, lines)
        will = forecast.of_draft(visit.game, seat, by_phase)
        info, phase, file = layout.game_info(visit), status.phase(visit), status.file(visit)
    left = layout.left(phase.deadline) if phase.deadline else ""
    draft = drafts.Draft(seen=_seen(info, phase, file, view), left=left, will=will)
    draft.note_taps(lines, said)
    verdicts = drafts.check(draft, rules, view, by_phase.now)
    for line in lines:
        if verdicts and verdicts[0].text == line:
            draft.lines.append(verdicts.pop(0))
        else:
            faults = [no for no in by_phase.result.refused if no.line == line]
            draft.lines.append(drafts.refused(line, faults[:1]))
    draft.headings = by_phase.headings
    draft.warnings += by_phase.result.warnings
    draft.notes += by_phase.result.notes
    if form.menu.data:
        draft.menu = drafts.menu(rules, {"": view})
    return layout.as_json(draft)


def _by_phase(game: LoadedGame, seat: Seat, lines: list[str]) -> ahead.Sorted:
    try:
        return ahead.sort(game, seat, lines)
    except Declined as no:  # as while a phase's name is half typed
        return ahead.Sorted(result=Submission(warnings=[str(no)], incomplete=True))


@routes.post("")
def hand_in(slug: str, name: str) -> ResponseReturnValue:
    text = OrderForm().orders.data
    try:
        with visits.writing(slug, name) as visit:
            info, phase = layout.game_info(visit), status.phase(visit)
            seat, form = visit.playing_seat(), OrderForm.read()
            action, _, what = form.do.data.partition(" ")
            page = staleness.Page(form.phase.data, form.replay.data, form.stamp.data)
            sent = Request(via="site", seen=page, confirmed=form.sure.data)
            act = _act_in_turn if info.at_once else _act_in_phase
            before = _own_part(visit)
            outcome = act(visit.game, seat, sent, text, action, what)
            if not info.at_once:
                once.changed_state(before, _own_part(visit))
            outcome.phase, outcome.page = phase.title, staleness.Page(phase.id, phase.replay)
    except submit.NeedsConfirmation as ask:
        words = {"cautions": ask.cautions, "warnings": ask.warnings, "form": request.form}
        return render_template("confirm_orders.html", info=info, phase=phase, **words)
    except staleness.TooLate as late:
        kept = " What you typed is still below: check it against the new board." if text else ""
        return board(slug, name, Outcome(text, problem=f"{late}{kept}")), 409
    except Declined as no:
        return board(slug, name, Outcome(text, problem=str(no))), 400
    return once.redirect_with(outcome)


def _own_part(visit: visits.Visit) -> object:
    """Return what the seat has on file and has said, which a mail or another device may undo."""
    game, seat = visit.game, visit.playing_seat()
    said = game.clock_for(seat).said.get(seat.name)
    return orders.on_file(game, seat), seat.ahead, said


def _act_in_phase(
    game: LoadedGame, seat: Seat, sent: Request, text: str, action: str, what: str
) -> Outcome:
    if action in ("send", "ready", "wait"):
        ready = None if action == "send" else action == "ready"
        return _send(game, seat, replace(sent, lines=orders.lines_of(text), ready=ready))
    staleness.check_page(game, seat, sent.seen)
    match action:
        case "withdraw":
            result = submit.withdraw(game, seat, what)
            result.notes.insert(0, f"{what} is withdrawn.")
            receipts.send(game, seat, result)
            return Outcome(text, said=result.notes)
        case "confirm":
            if seat.held and what != "; ".join(held_lines(seat)):
                raise Declined(
                    "Nothing was filed: the held orders have changed. Look at them again."
                )
            result = submit.confirm(game, seat, sent.confirmed)
            receipts.send(game, seat, result)
            return Outcome(text, result)
        case "drop":
            drop_held(seat)
            return Outcome(text, said=["The held orders are dropped."])
        case "clear":
            title = game.rules.prompt_title(what) if what in seat.ahead else "that phase"
            orders.clear_ahead(seat, what)
            return Outcome(text, said=[f"Nothing is kept for {title} any more."])
        case "edit":
            return Outcome(text, said=["Nothing was filed. Your orders are below, still unsent."])
    raise Declined(forms.UNKNOWN)


def _act_in_turn(
    game: LoadedGame, seat: Seat, sent: Request, text: str, action: str, what: str
) -> Outcome:
    """Submit a script. No receipt is mailed, since one turn can be a dozen of these."""
    if action == "edit":
        return Outcome(text, said=["Nothing was done. Your orders are below, still unsent."])
    if action == "send":
        sent = replace(sent, lines=orders.lines_of(text))
    elif action == "tap":  # agreed to on the page already
        sent = replace(sent, lines=orders.lines_of(what), confirmed=None)
    elif action == "withdraw":
        sent = replace(sent, lines=orders.withdrawal(game, seat, what), confirmed=None)
    else:
        raise Declined(forms.UNKNOWN)
    if not sent.lines:
        raise Declined(NOTHING_TYPED)
    result = submit.submit(game, seat, sent)
    if action == "send":
        text = "\n".join([*(refusal.line for refusal in result.refused), *result.dropped])
    return Outcome(text, result)


def _send(game: LoadedGame, seat: Seat, sent: Request) -> Outcome:
    result = submit.submit(game, seat, sent)
    if sent.lines:
        receipts.send(game, seat, result)
        return Outcome("\n".join(orders.lines_to_correct(game, seat, result)), result)
    if sent.ready is None:
        raise Declined(NOTHING_TYPED)
    return Outcome(result=result)

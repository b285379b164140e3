"""Overrides of play: editing the board, and giving orders for a seat."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from gm.games.api import GM, PUBLIC, EditError, Line, Section
from gm.render.text import refusal_text
from gm.service import (
    deadlines,
    logbook,
    orders,
    pace,
    phases,
    posts,
    readiness,
    receipts,
    reports,
    results,
    seating,
    steps,
    watching,
)
from gm.service.judge import Declined
from gm.service.logbook import Warrant
from gm.service.overrides import kinds
from gm.service.posts import Post
from gm.service.sitting import Sitting, viewer_of
from gm.store.tables import Seat

NOTHING_SEEN = "Nothing that you can see has changed."


class InPart(str):
    """What to tell a GM whose script was carried out only as far as a refused line."""


def must_be_running(sitting: Sitting) -> None:
    if sitting.game.status == "finished":
        raise Declined(f"{sitting.game.name} is over. A rollback reopens it.")


def changes(sitting: Sitting, before: Any, viewer: str) -> Section:
    """Made of that viewer's two views alone."""
    rules = sitting.rules
    seen = rules.changes(rules.view(before, viewer), sitting.view(viewer))
    return Section("What has changed", tuple(map(Line, seen or [NOTHING_SEEN])))


def _dropped(sitting: Sitting, before: Any, seat: Seat) -> tuple[str, ...]:
    rules = sitting.rules
    had = map(str, rules.check(rules.view(before, seat.name), ()).standing)
    lost = "; ".join((Counter(had) - Counter(orders.on_file(sitting, seat))).elements())
    return (f"These orders of yours no longer stand: {lost}.",) * bool(lost)


def send_notices(sitting: Sitting, before: Any, heading: str, *lead: str) -> None:
    """One mail to each, with the board as it now is."""
    news = sitting.take_news()

    def notice(viewer: str, words: Sequence[str], *sections: Section, **more: Any) -> Post:
        shown = (changes(sitting, before, viewer), *sections)
        said = tuple(dict.fromkeys([*lead, *words]))
        return Post(kind="notice", heading=heading, lead=said, top=shown, **more)

    for seat in sitting.seats.values():
        viewer, words = viewer_of(seat), news.words_for(seat.name)
        if seat.name == GM:
            seat.reported = sitting.game.head  # a GM gets no results, and wants no backlog of them
            reports.send(sitting, seat, notice(viewer, words))
        elif seat.player_id:
            words += tuple(filter(None, [receipts.readiness_words(sitting, seat)]))
            filed, lost = receipts.standing(sitting, seat), _dropped(sitting, before, seat)
            warnings = (*news.warnings.get(seat.name, ()), *lost)
            reports.send(sitting, seat, notice(viewer, words, *filed, warnings=warnings))
    watching.send(sitting, notice(PUBLIC, ()))


def edit(sitting: Sitting, lines: Sequence[str], warrant: Warrant) -> str:
    must_be_running(sitting)
    if not 0 < len(lines) <= orders.MOST_LINES:
        raise Declined(f"Give 1 to {orders.MOST_LINES} edits, one on each line.")
    before, what = sitting.state, "edited the board"
    try:
        step = sitting.rules.override(before, lines, sitting.dice)
    except EditError as error:
        raise Declined(f"Nothing was edited: {str(error).removesuffix('.')}.") from error
    told = warrant.told(what)
    sitting.news.tell(told)
    steps.take(sitting, step, kind="edit", edits=lines, **warrant.entry(what))
    if sitting.game.status == "finished":
        return told
    for seat in sitting.in_play():  # an edit can bring back a power whose player has gone
        if not seat.player_id and not seat.bot:
            seating.offer(sitting, seat)
    for clock in sitting.open_clocks():
        length, now = pace.length(sitting, clock), sitting.game.paused_at or sitting.desk.now
        clock.tended = False  # so that bots think again
        if clock.review_until or clock.deadline < now + length / 4:
            later = pace.settle(sitting, now + length / 4, length)
            what = "think again" if sitting.rules.acts_at_once else "change your orders"
            concerned = deadlines.concerned(sitting, clock)
            deadlines.postpone(sitting, clock, later, f"You have time to {what}.", concerned)
    readiness.ask_again(sitting)
    send_notices(sitting, before, "The board has been edited", told)
    return told


def stand_in(sitting: Sitting, asked: kinds.Orders, warrant: Warrant) -> str:
    must_be_running(sitting)
    seat = sitting.seat_named(asked.seat)
    clock, rules = sitting.clock_for(seat), sitting.rules
    if not asked.lines and not asked.ready:
        raise Declined(f"No order for {seat.name} was given.")
    if not clock.tended and not rules.acts_at_once:
        phases.open_up(sitting, clock)  # or a bot, or orders sent ahead, would overrule these
    # That a seat has anything to order may be a secret.
    named = seat.name in sitting.prompts()[clock.prompt].awaited
    what = f"entered orders for {seat.name if named else 'a player'} in {clock.title}"
    typed = [logbook.without_addresses(line) for line in asked.lines]
    told = logbook.enter(sitting, warrant, what, seat.name, *typed, *["ready"] * asked.ready)
    logbook.tell_later(sitting, told, but=seat.name)
    offered, away = seat.offered, seat.disorder
    seating.bring_back(sitting, seat)  # its units act again, though its player is not back
    done = orders.take(sitting, seat, asked.lines, by_gm=True)
    refused = " ".join(map(refusal_text, done.refused))
    # What has been carried out stays, or a bad last line would be a free look at the dice.
    if refused and not (rules.acts_at_once and done.accepted):
        raise Declined(f"No order for {seat.name} was filed. {refused}")
    if clock.closed_at is None and not clock.review_until and not seat.bot:
        if asked.ready:
            orders.set_ready(sitting, seat, True)
        else:
            orders.unsure(sitting, seat)  # the player gets to read the receipt first
    seat.offered = offered
    if rules.acts_at_once:
        if away and seating.in_play(sitting, seat):  # or the table would wait for nobody
            seating.into_disorder(sitting, seat)
        with receipts.to_come(sitting, seat):
            phases.play_on(sitting)
    answer = receipts.Answer(warnings=[warrant.told("entered orders for you")])
    answer.add(done)
    posts.to_seat(sitting, seat, receipts.post_for(sitting, seat, answer))
    if sitting.game.status == "finished":
        return told
    results.send_news(sitting)
    if rules.acts_at_once:
        said = f"Done for {seat.name}: {'; '.join(done.accepted) or 'nothing'}."
        return InPart(f"{said} The rest was not done. {refused}") if refused else said
    filed = "; ".join(orders.on_file(sitting, seat))
    return f"Entered for {seat.name}, who now has: {filed or 'nothing'}."

"""The one way in for an override: who may make it, whether it is still timely, and a preview."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, func, select

from gm.games.api import GM, PUBLIC, Line, Section
from gm.service import correspondence, logbook, masters, posts
from gm.service.judge import Declined
from gm.service.logbook import Warrant
from gm.service.overrides import board, clock, kinds, proposals, rollback, table
from gm.service.overrides.kinds import Override
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Outbox, Seat

# Programs and mails that give no reason for these must keep working.
REASON_OPTIONAL = (kinds.Pause, kinds.Resume, kinds.Replace)
PREVIEWED = (kinds.Edit, kinds.Rollback, kinds.UndoRollback)


class Stale(Declined):
    """The game has moved on from what the GM had in front of them."""


def stamp(sitting: Sitting) -> str:
    """Changes with each phase and each override. Made of what everyone may know."""
    rules, open_now = sitting.rules, [(c.prompt, c.replay) for c in sitting.open_clocks()]
    held = [bool(c.review_until) for c in sitting.open_clocks()]
    seen = rules.position(sitting.view(PUBLIC)) if rules.acts_at_once else None
    made = len(logbook.overrides(sitting))
    return posts.code(sitting.game.mail_key, "stamp", open_now, held, made, seen)


def must_be_fresh(sitting: Sitting, shown: str) -> None:
    if shown != stamp(sitting):
        now = sitting.clock_for(None)
        state = "it is over" if now.closed_at else f"it is now {now.title}"
        raise Stale(
            f"Nothing was done: the game has changed since that page was loaded, and {state}."
            " Look again, and repeat it if you still mean it."
        )


def make(sitting: Sitting, gm: Seat | None, override: Override, reason: str) -> str:
    """With no `gm`, it is the host's. Returns what to tell its maker. A refusal changes nothing."""
    if not sitting.started and isinstance(override, kinds.Settings):
        return table.settle_forming(sitting, override.changes)
    if not sitting.started:
        raise Declined(f"{sitting.game.name} has not started.")
    if not reason.strip() and isinstance(override, REASON_OPTIONAL):
        reason = logbook.NO_REASON
    warrant = Warrant.given(logbook.BY_GM if gm else logbook.HOST, reason)
    blind = gm is not None and masters.is_blind(sitting, gm)
    if gm and isinstance(override, kinds.Orders) and blind:
        raise Declined("You play in this game, so you cannot give orders for another seat.")
    if gm and blind and proposals.is_needed(sitting, gm, override):
        return proposals.put(sitting, gm, override, warrant)
    if gm and not blind and isinstance(override, kinds.Orders | kinds.Edit):
        masters.look(sitting, gm)  # even a refusal tells what is there
    return _whole_or_nothing(sitting, override, warrant, blind)


def answer(sitting: Sitting, seat: Seat, number: int | None, approves: bool) -> str:
    """A player's word on a proposal. The last approval carries it out."""
    proposal = proposals.answer(sitting, seat, number, approves)
    if proposal is None:
        return "Your approval is noted." if approves else "The proposal is dropped."
    warrant = Warrant(logbook.BY_GM, proposal.reason, approved=True)
    try:
        _whole_or_nothing(sitting, proposal.override, warrant, blind=True)
    except Declined:  # the cause may be hidden from all who would read it
        proposals.drop(sitting, "The GM's proposal was approved, but cannot be carried out.")
        return "Everyone has approved, but it cannot be carried out."
    return "Everyone has approved, so it is done."


def _whole_or_nothing(sitting: Sitting, override: Override, warrant: Warrant, blind: bool) -> str:
    try:
        with sitting.db.begin_nested():
            return _carry_out(sitting, override, warrant, blind)
    except Declined:
        sitting.take_news()
        sitting.reload()
        raise


def _carry_out(sitting: Sitting, override: Override, warrant: Warrant, blind: bool) -> str:
    match override:
        case kinds.Extend():
            return clock.extend(sitting, override.seconds, warrant)
        case kinds.SetTime():
            return clock.set_time(sitting, override, warrant)
        case kinds.Pause():
            return clock.pause(sitting, warrant)
        case kinds.Resume():
            return clock.resume(sitting, warrant)
        case kinds.Process():
            return clock.process(sitting, override.phase, warrant)
        case kinds.Settings():
            return table.settle(sitting, override.changes, warrant)
        case kinds.Eject():
            return table.eject(sitting, override.who, warrant, blind)
        case kinds.Replace():
            return table.replace(sitting, override, warrant)
        case kinds.Promote():
            return table.promote(sitting, override.address, warrant)
        case kinds.Demote():
            return table.demote(sitting, override.address, warrant)
        case kinds.Resend():
            return correspondence.resend(sitting, override.what, warrant, blind)
        case kinds.End():
            return table.end(sitting, override, warrant)
        case kinds.Orders():
            return board.stand_in(sitting, override, warrant)
        case kinds.Edit():
            return board.edit(sitting, override.lines, warrant)
        case kinds.Rollback():
            return rollback.roll_back(sitting, override, warrant)
        case kinds.UndoRollback():
            return rollback.undo(sitting, warrant)


@dataclass(frozen=True)
class Preview:
    view: object  # the whole truth afterwards
    sections: list[Section]  # the change, and then what each reader would be told


def preview(
    sitting: Sitting, gm: Seat | None, override: Override, after: Sequence[Override] = ()
) -> Preview:
    """It is really made, `after` those that it builds on and with other dice, and taken back."""
    if not isinstance(override, PREVIEWED):
        raise Declined("Only an edit or a rollback has a preview.")
    if gm:
        masters.look(sitting, gm)
    db, warrant = sitting.db, Warrant(logbook.BY_GM if gm else logbook.HOST, "…")
    trial, sitting.rehearsing = db.begin_nested(), True
    try:
        sitting.reload()
        for earlier in after:
            _carry_out(sitting, earlier, warrant, blind=False)
        before, last = sitting.state, db.exec(select(func.max(Outbox.id))).one() or 0
        _carry_out(sitting, override, warrant, blind=False)
        told: dict[tuple[Line, ...], list[str]] = {}
        written = select(Outbox.post).where(Outbox.game_id == sitting.game.id, Outbox.id > last)
        for frozen in db.exec(written.order_by(col(Outbox.id))):
            post = posts.thawed(frozen)
            if post.seat not in ("", GM):
                told.setdefault(_gist(post), []).append(post.seat)
        told.setdefault(board.changes(sitting, before, PUBLIC).lines, []).append("spectators")
        change = Section("The change", board.changes(sitting, before, GM).lines)
        notices = [Section(f"Told to {', '.join(who)}", lines) for lines, who in told.items()]
        return Preview(sitting.view(GM), [change, *notices])
    finally:
        trial.rollback()
        sitting.rehearsing = False
        sitting.take_news()
        sitting.reload()


def _gist(post: Post) -> tuple[Line, ...]:
    warnings = (Line(text, tone="bad") for text in post.warnings)
    return (*(post.top[0].lines if post.top else [Line(post.heading)]), *warnings)

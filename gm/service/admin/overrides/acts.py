"""The one way in for an override: who may make it, whether it is still timely, and a preview."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, func, select

from gm.games.api import GM, PUBLIC, Line, Section
from gm.service.accounts import gms
from gm.service.admin import mail_log
from gm.service.admin.overrides import board, clock, kinds, proposals, rollback, staleness, table
from gm.service.admin.overrides.kinds import Override
from gm.service.admin.overrides.staleness import Seen
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log
from gm.service.history.audit_log import Attribution
from gm.service.queues import mail_queue
from gm.store.tables import Outbox, Seat

# Programs and mails that give no reason for these must keep working.
REASON_OPTIONAL = (kinds.Pause, kinds.Resume, kinds.Replace)
PREVIEWED = (kinds.Edit, kinds.Rollback, kinds.UndoRollback)
# Even a refusal of an order or an edit tells what is there, and a new address may be the GM's own.
_REVEALING = (kinds.Orders, kinds.Edit, kinds.Readdress)


def make(
    game: LoadedGame, gm: Seat | None, override: Override, reason: str, seen: Seen | None = None
) -> str:
    """Make an override, as the host if `gm` is None, and return what to tell its maker."""
    if seen:
        staleness.check(game, seen)
    if not game.started and isinstance(override, kinds.Settings):
        return table.change_forming_settings(game, override.changes)
    if not game.started:
        raise Declined(f"{game.row.name} has not started.")
    if not reason.strip() and isinstance(override, REASON_OPTIONAL):
        reason = audit_log.NO_REASON
    attribution = Attribution.given(audit_log.BY_GM if gm else audit_log.HOST, reason)
    blind = gm is not None and gms.is_also_player(game, gm)
    if gm and isinstance(override, kinds.Orders) and blind:
        raise Declined("You play in this game, so you cannot give orders for another seat.")
    if gm and blind and proposals.is_needed(game, gm, override):
        return proposals.put(game, gm, override, attribution)
    if gm and not blind and isinstance(override, _REVEALING):
        gms.record_look(game, gm)
    return _carry_out_atomically(game, override, attribution, blind)


def answer(game: LoadedGame, seat: Seat, number: int | None, approves: bool) -> str:
    """Record a player's answer to a proposal. The last approval carries it out."""
    answers_proposal = number is not None and proposals.current(game) is not None
    if not approves and not answers_proposal and table.refuse_readdressing(game, seat):
        return "Your mail stays where it is."
    proposal = proposals.answer(game, seat, number, approves)
    if proposal is None:
        return "Your approval is noted." if approves else "The proposal is dropped."
    attribution = Attribution(audit_log.BY_GM, proposal.reason, approved=True)
    try:
        _carry_out_atomically(game, proposal.override, attribution, blind=True)
    except Declined:  # the cause may be hidden from all who would read it
        proposals.drop(game, "The GM's proposal was approved, but cannot be carried out.")
        return "Everyone has approved, but it cannot be carried out."
    return "Everyone has approved, so it is done."


def _carry_out_atomically(
    game: LoadedGame, override: Override, attribution: Attribution, blind: bool
) -> str:
    try:
        with game.db.begin_nested():
            return _carry_out(game, override, attribution, blind)
    except Declined:
        game.take_news()
        game.reload()
        raise


def _carry_out(game: LoadedGame, override: Override, attribution: Attribution, blind: bool) -> str:
    match override:
        case kinds.Extend():
            return clock.extend(game, override.seconds, attribution)
        case kinds.SetTime():
            return clock.set_time(game, override, attribution)
        case kinds.Pause():
            return clock.pause(game, attribution)
        case kinds.Resume():
            return clock.resume(game, attribution)
        case kinds.Process():
            return clock.process(game, override.phase, attribution)
        case kinds.Settings():
            return table.change_settings(game, override.changes, attribution)
        case kinds.Eject():
            return table.eject(game, override.who, attribution, blind)
        case kinds.Replace():
            return table.replace(game, override, attribution)
        case kinds.Readdress():
            return table.readdress(game, override, attribution, blind)
        case kinds.Promote():
            return table.promote(game, override.address, attribution)
        case kinds.Demote():
            return table.demote(game, override.address, attribution)
        case kinds.Resend():
            return mail_log.resend(game, override.what, attribution, blind)
        case kinds.End():
            return table.end(game, override, attribution)
        case kinds.Orders():
            return board.stand_in(game, override, attribution)
        case kinds.Edit():
            return board.edit(game, override.lines, attribution)
        case kinds.Rollback():
            return rollback.roll_back(game, override, attribution)
        case kinds.UndoRollback():
            return rollback.undo(game, attribution)


@dataclass(frozen=True)
class Preview:
    view: object  # the whole truth afterwards
    sections: list[Section]  # the change, and then what each reader would be told


def preview(
    game: LoadedGame, gm: Seat | None, override: Override, after: Sequence[Override] = ()
) -> Preview:
    """Make an override with other dice, `after` those it builds on, describe it, and undo it."""
    if not isinstance(override, PREVIEWED):
        raise Declined("Only an edit or a rollback has a preview.")
    if gm:
        gms.record_look(game, gm)
    db, attribution = game.db, Attribution(audit_log.BY_GM if gm else audit_log.HOST, "…")
    trial, game.is_preview = db.begin_nested(), True
    try:
        game.reload()
        for earlier in after:
            _carry_out(game, earlier, attribution, blind=False)
        before, last = game.state, db.exec(select(func.max(Outbox.id))).one() or 0
        _carry_out(game, override, attribution, blind=False)
        told: dict[tuple[Line, ...], list[str]] = {}
        written = select(Outbox.post).where(Outbox.game_id == game.row.id, Outbox.id > last)
        for stored in db.exec(written.order_by(col(Outbox.id))):
            mail = mail_queue.decode(stored)
            if mail.seat not in ("", GM):
                told.setdefault(_gist(mail), []).append(mail.seat)
        told.setdefault(board.changes(game, before, PUBLIC).lines, []).append("spectators")
        change = Section("The change", board.changes(game, before, GM).lines)
        notices = [Section(f"Told to {', '.join(who)}", lines) for lines, who in told.items()]
        return Preview(game.view(GM), [change, *notices])
    finally:
        trial.rollback()
        game.is_preview = False
        game.take_news()
        game.reload()


def _gist(mail: mail_queue.OutgoingMail) -> tuple[Line, ...]:
    warnings = (Line(text, tone="bad") for text in mail.warnings)
    return (*(mail.top[0].lines if mail.top else [Line(mail.heading)]), *warnings)

"""What a GM who plays may do only once every other player has approved."""

import secrets
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gm.games.api import GM, PUBLIC, EditError, SetupError
from gm.games.dice import Dice
from gm.render import times
from gm.service import (
    accounts,
    durations,
    logbook,
    orders,
    pace,
    readiness,
    results,
    seating,
)
from gm.service.judge import Declined
from gm.service.logbook import Warrant
from gm.service.overrides import board, clock, kinds, rollback, table
from gm.service.overrides.kinds import Override
from gm.service.sitting import Sitting
from gm.store.tables import Seat


class Proposal(Struct, frozen=True):
    number: int
    override: Override
    words: str
    reason: str
    own_seats: list[str]  # the proposer's
    made_at: datetime
    approved_by: list[str] = []
    against: str = ""  # the seat that it would take away


def current(sitting: Sitting) -> Proposal | None:
    """Where turns pass quickly, it lasts a turn's length. Elsewhere the phase's close ends it."""
    game = sitting.game
    if not game.proposal:
        return None
    proposal = msgspec.convert(game.proposal, Proposal)
    old = sitting.desk.now > proposal.made_at + timedelta(seconds=game.phase_seconds)
    return None if old and sitting.rules.acts_at_once and game.status == "playing" else proposal


def _own_seats(sitting: Sitting, gm: Seat) -> list[str]:
    return [seat.name for seat in sitting.players() if seat.player_id == gm.player_id]


def voters(sitting: Sitting, own_seats: list[str], against: str = "") -> list[Seat]:
    """Reopening a finished game concerns its losers too. A vanished player cannot agree to go."""
    seats = sitting.players() if sitting.game.status == "finished" else sitting.in_play()
    found = [s for s in seats if s.player_id and not s.disorder and s.name not in own_seats]
    return [seat for seat in found if seat.name != against] or found


def _taken_away(sitting: Sitting, override: Override) -> Seat | None:
    if isinstance(override, kinds.Eject):
        return table.ejected(sitting, override.who, blind=True)
    if isinstance(override, kinds.Replace):
        return sitting.seat_named(override.seat)
    return None


def _is_harmless(sitting: Sitting, override: Override) -> bool:
    """Whether it can gain the GM nothing."""
    if isinstance(override, kinds.Extend):  # more than this would be a pause by another name
        open_now = sitting.clock_for(None)
        since = [x for x in logbook.overrides(sitting) if x.position > open_now.opened_position]
        first = not any(one.entry.what.startswith(clock.EXTENDED) for one in since)
        return first and override.seconds <= pace.length(sitting, open_now).total_seconds()
    seat = _taken_away(sitting, override)
    return seat.offered if seat else isinstance(override, kinds.Resume | kinds.Resend)


def is_needed(sitting: Sitting, gm: Seat, override: Override) -> bool:
    own = _own_seats(sitting, gm)
    empty = [seat for seat in sitting.in_play() if not seat.player_id and not seat.bot]
    others = [seat for seat in (*sitting.players(), *empty) if seat.name not in own]
    return bool(others) and not _is_harmless(sitting, override)


def _worded(sitting: Sitting, override: Override) -> tuple[Override, str]:
    """Checked against public facts alone, and pinned so that it cannot come to mean more."""
    if not isinstance(override, kinds.Rollback | kinds.UndoRollback):
        board.must_be_running(sitting)
    match override:
        case kinds.Edit() if 0 < len(override.lines) <= orders.MOST_LINES:
            return override, f"edit the board: {'; '.join(override.lines)}"
        case kinds.Rollback():
            phase, keep, fresh = rollback.choices(sitting, override)
            words = f"roll the game back to {rollback.described(sitting, override)}"
            return kinds.Rollback(phase.prompt, keep, fresh), words
        case kinds.UndoRollback():
            return override, f"undo the last rollback, {rollback.undoing(sitting)[1]}"
        case kinds.Extend():
            return override, f"extend the deadline by {durations.spoken(override.seconds)}"
        case kinds.Eject():
            name = table.ejected(sitting, override.who, blind=True).name
            return kinds.Eject(name), f"eject the player of {name}"
        case kinds.Replace():
            seat = sitting.seat_named(override.seat)
            who = override.address and accounts.valid_address(sitting.desk, override.address)
            if who and not sitting.game.anonymous:  # there, a refusal would tell who plays
                seating.check_newcomer(sitting, seat, accounts.find(sitting.desk, who), by_gm=True)
            shown = "a new player" if who and sitting.game.anonymous else who or "a bot"
            return override, f"give {seat.name} to {shown}"
        case kinds.Pause() if sitting.game.paused_by != GM:
            return override, "pause the game, until the GM resumes it"
        case kinds.Process():
            open_now = clock.must_be_open(sitting, override.phase)
            return kinds.Process(open_now.prompt), f"run {open_now.title} now"
        case kinds.SetTime():
            when = times.local(override.moment, sitting.terms.zone)
            return override, f"set this phase's {override.which} to {when}"
        case kinds.Settings():
            table.resettled(sitting, override.changes)
            return override, f"change the settings ({table.spelled(override.changes)})"
        case kinds.End():
            return override, f"end the game, with {table.result(sitting, override)[1]}"
        case kinds.Promote():
            address = accounts.valid_address(sitting.desk, override.address)
            return override, f"make {address} a GM, who sees everything unless they play"
        case kinds.Demote():
            return (
                override,
                f"remove {accounts.valid_address(sitting.desk, override.address)} as GM",
            )
    raise Declined("Nothing was proposed: as the game stands, there is nothing of that kind to do.")


def _doubt(sitting: Sitting, override: Override, viewer: str) -> str:
    """What is wrong with an edit, on the board as its proposer sees it."""
    if not isinstance(override, kinds.Edit):
        return ""
    rules, dice = sitting.rules, Dice(secrets.token_hex(32))
    try:
        seen = rules.imagine(sitting.view(viewer), sitting.game.options, dice)
        rules.override(seen, override.lines, dice)
    except SetupError:
        return ""
    except EditError as error:
        return f" It may fail, since on the board as you see it: {str(error).removesuffix('.')}."
    return ""


def put(sitting: Sitting, gm: Seat, override: Override, warrant: Warrant) -> str:
    """It takes the place of any earlier one."""
    game, own = sitting.game, _own_seats(sitting, gm)
    override, words = _worded(sitting, override)
    target = _taken_away(sitting, override)
    against = target.name if target else ""
    asked = voters(sitting, own, against)
    if not asked:
        raise Declined("No other player is there to approve it. Fill their seats, or ask the host.")
    game.proposals += 1
    number = game.proposals
    made = Proposal(number, override, words, warrant.reason, own, sitting.desk.now, against=against)
    game.proposal = msgspec.to_builtins(made)
    readiness.schedule(sitting)
    sitting.news.heading = "The GM asks for your approval"
    for seat in asked:
        sitting.news.tell(f"The GM proposes to {words}. The reason: {warrant.reason}", seat.name)
        sitting.news.tell(
            f'Reply "approve {number}" or "reject {number}". The GM also plays, so it is done'
            " only once every other player has approved.",
            seat.name,
        )
    if target and target not in asked:
        told = f"The GM proposes to {words}, if the others approve. The reason: {warrant.reason}"
        sitting.news.tell(told, against)
        sitting.news.tell(f'To keep your seat, reply "reject {number}".', against)
    results.send_notices(sitting)
    doubt = _doubt(sitting, override, own[0] if own else PUBLIC)
    return f"You play in this game, so the others are asked to approve: {words}.{doubt}"


def answer(sitting: Sitting, seat: Seat, number: int | None, approves: bool) -> Proposal | None:
    """Returns the proposal if this was the last approval that it needed."""
    proposal = current(sitting)
    if proposal is None:
        raise Declined("The GM has no proposal open.")
    # The first is the only one that a bare "approve" cannot mistake.
    if (number or 1) != proposal.number:
        raise Declined(
            f"The open proposal is to {proposal.words}."
            f' To answer it, send "approve {proposal.number}" or "reject {proposal.number}".'
        )
    asked = [voter.name for voter in voters(sitting, proposal.own_seats, proposal.against)]
    own = seat.name in (*proposal.own_seats, GM)
    if not approves and (own or seat.name in (*asked, proposal.against)):
        how = "The GM has withdrawn" if own else "A player has rejected"
        drop(sitting, f"{how} the proposal to {proposal.words}.")
        return None
    if seat.name not in asked:
        raise Declined("The proposal does not wait for your approval.")
    proposal = replace(proposal, approved_by=sorted({*proposal.approved_by, seat.name}))
    passed = set(asked) <= set(proposal.approved_by)
    sitting.game.proposal = None if passed else msgspec.to_builtins(proposal)
    readiness.schedule(sitting)
    return proposal if passed else None


def drop(sitting: Sitting, why: str) -> None:
    sitting.game.proposal = None
    readiness.schedule(sitting)
    sitting.news.heading = "The proposal is dropped"
    sitting.news.tell(why)
    results.send_notices(sitting)

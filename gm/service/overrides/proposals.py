"""What a GM who plays may do only once every other player has approved."""

import secrets
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gm.games.api import GM, PUBLIC, EditError, SetupError
from gm.games.dice import Dice
from gm.render import times
from gm.service import accounts, orders, readiness, results
from gm.service.judge import Declined
from gm.service.logbook import Warrant
from gm.service.overrides import board, clock, kinds, rollback, table
from gm.service.overrides.kinds import Override
from gm.service.sitting import Sitting
from gm.store.tables import Seat

# These cost nobody time or secrets, or mend only a seat.
FREE = (kinds.Extend, kinds.Resume, kinds.Resend, kinds.Replace, kinds.Eject)


class Proposal(Struct, frozen=True):
    number: int
    override: Override
    words: str
    reason: str
    own_seats: list[str]  # the proposer's
    made_at: datetime
    approved_by: list[str] = []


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


def voters(sitting: Sitting, own_seats: list[str]) -> list[Seat]:
    """Reopening a finished game concerns those who lost it too."""
    seats = sitting.players() if sitting.game.status == "finished" else sitting.in_play()
    return [s for s in seats if s.player_id and not s.disorder and s.name not in own_seats]


def is_needed(sitting: Sitting, gm: Seat, override: Override) -> bool:
    own = _own_seats(sitting, gm)
    others = [seat for seat in sitting.players() if seat.name not in own]
    return not isinstance(override, FREE) and bool(others)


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
        case kinds.UndoRollback() if rollback.last_rollback(sitting):
            return override, "undo the last rollback"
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
    asked = voters(sitting, own)
    if not asked:
        raise Declined("No other player is there to approve it. Ask the host.")
    game.proposals += 1
    number = game.proposals
    made = Proposal(number, override, words, warrant.reason, own, sitting.desk.now)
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
    asked = [voter.name for voter in voters(sitting, proposal.own_seats)]
    if not approves and seat.name in (*asked, *proposal.own_seats, GM):
        how = "A player has rejected" if seat.name in asked else "The GM has withdrawn"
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

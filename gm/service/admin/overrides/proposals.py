"""What a GM who plays may do only once every other player has approved."""

import secrets
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gm.games.api import GM, PUBLIC, EditError, SetupError
from gm.games.dice import Dice
from gm.render import times
from gm.service.accounts import accounts, gms, seat_history
from gm.service.admin.overrides import board, clock, kinds, rollback, staleness, table
from gm.service.clocks import readiness, timing
from gm.service.core import durations
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log
from gm.service.history.audit_log import Attribution
from gm.service.notify import results
from gm.service.play import orders
from gm.service.running import seating
from gm.store.tables import Player, Seat


class Proposal(Struct, frozen=True):
    number: int
    override: kinds.Override
    words: str
    reason: str
    own_seats: list[str]  # the proposer's
    made_at: datetime
    approved_by: list[str] = []
    against: str = ""  # the seat that it would take away


def current(game: LoadedGame) -> Proposal | None:
    """Return the open proposal. It lasts until the phase runs, or for one turn's length."""
    row = game.row
    if not row.proposal:
        return None
    proposal = msgspec.convert(row.proposal, Proposal)
    return None if timing.proposal_has_expired(game, proposal.made_at) else proposal


def _own_seats(game: LoadedGame, gm: Seat) -> list[str]:
    return [seat.name for seat in game.players() if seat.player_id == gm.player_id]


def voters(game: LoadedGame, own_seats: list[str], against: str = "") -> list[Seat]:
    """Return who must approve: not the seat to be taken, but a finished game's losers too."""
    seats = game.players() if game.row.status == "finished" else game.in_play()
    found = [s for s in seats if s.player_id and not s.disorder and s.name not in own_seats]
    return [seat for seat in found if seat.name != against] or found


def waits_for(game: LoadedGame, seat: Seat) -> bool:
    """Whether the open proposal needs this seat's approval, or would take the seat away."""
    proposal = current(game)
    if proposal is None or seat.name in (*proposal.approved_by, *proposal.own_seats):
        return False
    return seat.name == proposal.against or seat in voters(game, proposal.own_seats)


def _taken_away(game: LoadedGame, override: kinds.Override) -> Seat | None:
    if isinstance(override, kinds.Eject):
        return table.ejected(game, override.who, blind=True)
    if isinstance(override, kinds.Replace | kinds.Readdress):
        return game.seat_named(override.seat)
    return None


def _is_harmless(game: LoadedGame, override: kinds.Override) -> bool:
    """Whether it can gain the GM nothing."""
    if isinstance(override, kinds.Extend):  # more than this would be a pause by another name
        open_now = game.clock_for(None)
        since = [x for x in audit_log.overrides(game) if x.position > open_now.opened_position]
        first = not any(one.entry.what.startswith(clock.EXTENDED) for one in since)
        return first and override.seconds <= timing.length(game, open_now).total_seconds()
    if isinstance(override, kinds.Readdress):  # it would hand over the secrets of any seat
        return False
    seat = _taken_away(game, override)
    if seat and isinstance(override, kinds.Replace) and override.address:
        return seat.offered and _is_newcomer(game, seat, override.address)
    return seat.offered if seat else isinstance(override, kinds.Resume | kinds.Resend)


def _is_newcomer(game: LoadedGame, seat: Seat, address: str) -> bool:
    """Whether an address has had no other seat, which this one's secrets would serve."""
    if game.row.anonymous:  # the answer would tell who plays
        return False
    address = accounts.valid_address(game.tx, address)
    player = accounts.find(game.tx, address) or Player(address=address, key="")  # never stored
    return not seat_history.seats_seen(game, player) - {seat.name}


def has_rivals(game: LoadedGame, gm: Seat) -> bool:
    """Whether a GM plays, and against more than bots, so that most overrides are proposals."""
    own = _own_seats(game, gm)
    empty = [seat for seat in game.in_play() if not seat.player_id and not seat.bot]
    others = [seat for seat in (*game.players(), *empty) if seat.name not in own]
    return bool(others) and gms.is_also_player(game, gm)


def is_needed(game: LoadedGame, gm: Seat | None, override: kinds.Override) -> bool:
    return gm is not None and has_rivals(game, gm) and not _is_harmless(game, override)


def _worded(game: LoadedGame, override: kinds.Override) -> tuple[kinds.Override, str]:
    """Check an override on public facts, fix its open choices, and describe it in words."""
    if not isinstance(override, kinds.Rollback | kinds.UndoRollback):
        board.must_be_running(game)
    match override:
        case kinds.Edit() if 0 < len(override.lines) <= orders.MOST_LINES:
            return override, f"edit the board: {'; '.join(override.lines)}"
        case kinds.Rollback():
            phase, keep, fresh = rollback.choices(game, override)
            words = f"roll the game back to {rollback.described(game, override)}"
            return kinds.Rollback(phase.prompt, keep, fresh), words
        case kinds.UndoRollback():
            return override, f"undo the last rollback, {rollback.undoing(game)[1]}"
        case kinds.Extend():
            return override, f"extend the deadline by {durations.in_words(override.seconds)}"
        case kinds.Eject():
            name = table.ejected(game, override.who, blind=True).name
            return kinds.Eject(name), f"eject the player of {name}"
        case kinds.Replace():
            seat = game.seat_named(override.seat)
            who = override.address and accounts.valid_address(game.tx, override.address)
            if who and not game.row.anonymous:  # there, a refusal would tell who plays
                seating.check_newcomer(game, seat, accounts.find(game.tx, who), by_gm=True)
            shown = "a new player" if who and game.row.anonymous else who or "a bot"
            return override, f"give {seat.name} to {shown}"
        case kinds.Readdress():
            name = table.readdressed(game, override).name
            shown = "a new address" if game.row.anonymous else override.address
            return override, f"send {name}'s mail, with all its secrets, to {shown}"
        case kinds.Pause() if game.row.paused_by != GM:
            return override, "pause the game, until the GM resumes it"
        case kinds.Process():
            open_now = staleness.check(game, staleness.Seen(phase=override.phase))
            return kinds.Process(open_now.prompt), f"run {open_now.title} now"
        case kinds.SetTime():
            when = times.local(override.moment, game.settings.zone)
            return override, f"set this phase's {override.which} to {when}"
        case kinds.Settings():
            table.with_new_settings(game, override.changes)
            return override, f"change the settings ({table.settings_text(game, override.changes)})"
        case kinds.End():
            return override, f"end the game, with {table.result(game, override)[1]}"
        case kinds.Promote():
            address = accounts.valid_address(game.tx, override.address)
            return override, f"make {address} a GM, who sees everything unless they play"
        case kinds.Demote():
            return (
                override,
                f"remove {accounts.valid_address(game.tx, override.address)} as GM",
            )
    raise Declined("Nothing was proposed: as the game stands, there is nothing of that kind to do.")


def _doubt(game: LoadedGame, override: kinds.Override, viewer: str) -> str:
    """Say what is wrong with an edit, on the board as its proposer sees it."""
    if not isinstance(override, kinds.Edit):
        return ""
    rules, dice = game.rules, Dice(secrets.token_hex(32))
    try:
        seen = rules.imagine(game.view(viewer), game.row.options, dice)
        rules.override(seen, override.lines, dice)
    except SetupError:
        return ""
    except EditError as error:
        return f" It may fail, since on the board as you see it: {str(error).removesuffix('.')}."
    return ""


def put(game: LoadedGame, gm: Seat, override: kinds.Override, attribution: Attribution) -> str:
    """Put a proposal to the players, in place of any earlier one."""
    row, own = game.row, _own_seats(game, gm)
    override, words = _worded(game, override)
    target = _taken_away(game, override)
    against = target.name if target else ""
    asked = voters(game, own, against)
    if not asked:
        raise Declined("No other player is there to approve it. Fill their seats, or ask the host.")
    row.proposals += 1
    number = row.proposals
    made = Proposal(number, override, words, attribution.reason, own, game.tx.now, against=against)
    row.proposal = msgspec.to_builtins(made)
    readiness.schedule(game)
    game.news.heading = "The GM asks for your approval"
    for seat in asked:
        game.news.tell(f"The GM proposes to {words}. The reason: {attribution.reason}", seat.name)
        game.news.tell(
            f'Reply "approve {number}" or "reject {number}". The GM also plays, so it is done'
            " only once every other player has approved.",
            seat.name,
        )
    if target and target not in asked:
        told = (
            f"The GM proposes to {words}, if the others approve. The reason: {attribution.reason}"
        )
        game.news.tell(told, against)
        game.news.tell(f'To keep your seat, reply "reject {number}".', against)
    results.send_notices(game)
    doubt = _doubt(game, override, own[0] if own else PUBLIC)
    return f"You play in this game, so the others are asked to approve: {words}.{doubt}"


def answer(game: LoadedGame, seat: Seat, number: int | None, approves: bool) -> Proposal | None:
    """Record an answer, and return the proposal if this was the last approval it needed."""
    proposal = current(game)
    if proposal is None:
        raise Declined("The GM has no proposal open.")
    # The first is the only one that a bare "approve" cannot mistake.
    if (number or 1) != proposal.number:
        raise Declined(
            f"The open proposal is to {proposal.words}."
            f' To answer it, send "approve {proposal.number}" or "reject {proposal.number}".'
        )
    asked = [voter.name for voter in voters(game, proposal.own_seats, proposal.against)]
    own = seat.name in (*proposal.own_seats, GM)
    if not approves and (own or seat.name in (*asked, proposal.against)):
        how = "The GM has withdrawn" if own else "A player has rejected"
        drop(game, f"{how} the proposal to {proposal.words}.")
        return None
    if seat.name not in asked:
        raise Declined("The proposal does not wait for your approval.")
    proposal = replace(proposal, approved_by=sorted({*proposal.approved_by, seat.name}))
    passed = set(asked) <= set(proposal.approved_by)
    game.row.proposal = None if passed else msgspec.to_builtins(proposal)
    readiness.schedule(game)
    return proposal if passed else None


def drop(game: LoadedGame, why: str) -> None:
    game.row.proposal = None
    readiness.schedule(game)
    game.news.heading = "The proposal is dropped"
    game.news.tell(why)
    results.send_notices(game)

"""Missed deadlines: who has missed one, what the game does about it, and coming back."""

from gm.games.api import GM
from gm.service.accounts import seat_history
from gm.service.clocks import readiness, timing
from gm.service.core import wording
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import results
from gm.service.running import deadlines, mail_delays, pauses, seating, sent_invitations
from gm.store.tables import Clock, Seat


def mark_present(game: LoadedGame, clock: Clock, seat: Seat) -> None:
    """Record that a seat has ordered, or said that it is ready."""
    if seat.name not in clock.heard and clock.deadline < game.tx.now:  # late, but no miss yet
        sent_invitations.lapse(game, seat)
    clock.heard = sorted({*clock.heard, seat.name})
    reclaim_seat(game, seat)
    seat.misses = 0


def reclaim_seat(game: LoadedGame, seat: Seat) -> None:
    if seat.offered or seat.misses:
        sent_invitations.lapse(game, seat)
    if seat.offered:
        seating.bring_back(game, seat)
        game.news.tell(f"{seat.name}'s player is back, so the seat is no longer on offer.")
        pauses.resume_if_deserted(game)


def _misses_left(clock: Clock, left: int) -> str:
    more = "1 more miss" if left == 1 else f"{left} more misses"
    return f"You missed {clock.title}. After {more} in a row, the game stops waiting for you."


def record_misses(game: LoadedGame, clock: Clock) -> bool:
    """Count the misses of a prompt about to close. False if it stays open for a replacement."""
    prompt, settings = game.prompts()[clock.prompt], game.settings
    asked = [game.seats[name] for name in prompt.asked if name in prompt.needed]
    asked = [seat for seat in asked if not seat.bot and not seat.disorder]
    silent = [seat for seat in asked if seat.name not in readiness.answered(game, clock)]
    if silent:
        excused = [seat for seat in mail_delays.unprompted(game, clock) if seat in silent]
        asked = [seat for seat in asked if seat not in excused]
        silent = [seat for seat in silent if seat not in excused]
    if not prompt.counts_silence:
        # With nothing to decide, or where silence is an answer, a player has missed nothing.
        asked = [s for s in asked if s not in silent or game.rules.unordered(game.view(s.name))]
        seat_history.note(game, [seat for seat in asked if seat in silent], missed=True)
        seat_history.note(game, [seat for seat in asked if seat not in silent], missed=False)
        return True
    awaited = []
    for seat in silent:
        seat_history.note(game, [seat], missed=True)
        seat.misses += 1
        if seat.misses >= settings.misses:
            seating.into_disorder(game, seat)
            results.kind(game).tell_away(game, seat)
            continue
        seat.untold = [*seat.untold, _misses_left(clock, settings.misses - seat.misses)]
        # Where nobody may learn who is late, only a seat known to be empty holds the phase.
        if settings.miss == "wait" and (seat.name in prompt.awaited or seat.offered):
            seating.offer(game, seat)
            awaited.append(seat.name)
    if awaited:
        game.news.heading = "A new deadline"
        why = f"{clock.title} waits for another term, for a player of {', '.join(awaited)}."
        later = timing.deadline(game, clock.kind, clock.share)
        deadlines.postpone(game, clock, later, why)
        for name in awaited:
            game.news.warn("You missed the deadline. Send orders to keep your seat.", name)
        game.news.tell(wording.how_to_replace(game.seats[awaited[-1]]), GM)
        return False
    seat_history.note(game, [seat for seat in asked if seat not in silent], missed=False)
    return True

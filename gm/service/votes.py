"""Secret votes of the whole table: to draw, to concede, and to pause."""

from collections.abc import Sequence

import msgspec

from gm.games.api import GM, PUBLIC, Ending, Prompt
from gm.service import pauses, steps, wording
from gm.service.judge import Declined
from gm.service.sitting import Sitting
from gm.store.tables import Seat

DRAW, CONCEDE, PAUSE = "draw", "concede", pauses.PAUSE


def _survivors(sitting: Sitting) -> list[str]:
    return [seat.name for seat in sitting.in_play()]


def _may_vote(sitting: Sitting, seat: Seat) -> None:
    if sitting.game.status == "finished" or seat.name not in _survivors(sitting):
        raise Declined(f"Only a {wording.side(sitting)} that is in play has a vote.")


def cast(sitting: Sitting, seat: Seat, kind: str, powers: Sequence[str] = ()) -> None:
    """A draw with no powers named is among all who are in play. A concession names one."""
    _may_vote(sitting, seat)
    if kind != PAUSE and sitting.rules.cooperative:
        raise Declined("No vote was cast: you win or lose this game together. The GM can end it.")
    survivors, side = _survivors(sitting), wording.side(sitting)
    if gone := [power for power in powers if power not in survivors]:
        raise Declined(f"No vote was cast: {gone[0]} is not in play.")
    named = [power for power in survivors if power in powers]
    if kind == CONCEDE and len(named) != 1:
        raise Declined(f"No vote was cast: a concession names one {side}.")
    if kind == CONCEDE and named == [seat.name]:
        raise Declined("No vote was cast: only the others can concede to you.")
    if kind == DRAW and len(named) == 1:
        raise Declined(
            f"No vote was cast: a draw needs two {side}s. To give one the game, concede."
        )
    left_out = [name for name in survivors if named and name not in named]
    if kind == DRAW and left_out and sitting.terms.dias:
        raise Declined("No vote was cast: in this game a draw includes everyone in play.")
    if any(sitting.seats[name].bot for name in left_out):
        raise Declined("No vote was cast: a bot agrees to no ending that leaves it out.")
    seat.votes = seat.votes | {kind: (named or survivors) if kind != PAUSE else []}
    count(sitting)


def withdraw(sitting: Sitting, seat: Seat, kind: str) -> None:
    _may_vote(sitting, seat)
    seat.votes = {other: powers for other, powers in seat.votes.items() if other != kind}
    if kind == PAUSE and sitting.game.paused_by == pauses.BY_VOTE:
        pauses.resume(sitting, "A player has ended the pause.")


def end_pause(sitting: Sitting, seat: Seat) -> None:
    """Or take back a vote for one."""
    if sitting.game.paused_by == GM:
        raise Declined("The GM paused this game, so only the GM can resume it.")
    withdraw(sitting, seat, PAUSE)


def standing(seat: Seat) -> list[str]:
    words = {DRAW: "Draw among {}", CONCEDE: "Concede to {}", PAUSE: "Pause"}
    return [words[kind].format(", ".join(powers)) for kind, powers in seat.votes.items()]


def lapse_on_turn(sitting: Sitting, prompt: Prompt) -> None:
    """In a game of turns a vote lasts until its voter's next turn, so that all can add theirs."""
    if prompt.counts_silence and not prompt.setup:
        lapse(sitting, [sitting.seats[name] for name in prompt.needed])


def lapse(sitting: Sitting, seats: Sequence[Seat] | None = None) -> None:
    """A vote cast for one board must not end the game on another."""
    for seat in sitting.seats.values() if seats is None else seats:
        if seat.votes and not sitting.game.paused_by:
            sitting.news.tell(f"Your vote has lapsed: {'; '.join(standing(seat))}.", seat.name)
            seat.votes = {}
        elif seat.votes:
            seat.votes = {kind: powers for kind, powers in seat.votes.items() if kind == PAUSE}


def count(sitting: Sitting) -> None:
    """Only people who are playing can block a vote. Nobody learns of one until it passes."""
    voters = [seat for seat in sitting.in_play() if seat.player_id and not seat.disorder]
    for kind, how in ((DRAW, "agreed draw"), (CONCEDE, "concession")):
        for powers in [seat.votes[kind] for seat in voters if kind in seat.votes][:1]:
            winner = powers if kind == CONCEDE else []
            if all(seat.votes.get(kind) == powers or [seat.name] == winner for seat in voters):
                return finish(sitting, Ending(how, tuple(powers)))
    if voters and sitting.game.status == "playing" and all(PAUSE in s.votes for s in voters):
        pauses.pause(sitting, pauses.BY_VOTE)
    return None


def finish(sitting: Sitting, ending: Ending) -> None:
    sitting.game.agreed, sitting.game.paused_by = msgspec.to_builtins(ending), ""
    step = sitting.rules.finish(sitting.state, ending)
    if sitting.rules.ending(sitting.rules.view(step.state, PUBLIC)) is None:
        winners = ", ".join(ending.winners) or "nobody wins"
        sitting.news.tell(f"The game ends by {ending.how}: {winners}.")
    steps.take(sitting, step, kind="finish", ending=ending)

"""Secret votes of the whole table to draw, concede or pause, and open proposals of a draw."""

from collections.abc import Sequence
from datetime import timedelta

import msgspec

from gm.games.api import GM, PUBLIC, Ending
from gm.service.clocks import readiness
from gm.service.core import durations, wording
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import results
from gm.service.running import pauses, steps
from gm.store.tables import Seat

DRAW, CONCEDE, PAUSE = "draw", "concede", pauses.PAUSE
TIME_TO_VOTE = timedelta(days=1)
_HELD = (
    "To leave time for votes, this phase does not run early for"
    f" {durations.in_words(TIME_TO_VOTE.total_seconds())}."
)


def _survivors(game: LoadedGame) -> list[str]:
    return [seat.name for seat in game.in_play()]


def _may_vote(game: LoadedGame, seat: Seat) -> None:
    if game.row.status == "finished" or seat.name not in _survivors(game):
        raise Declined(f"Only a {wording.side(game)} that is in play has a vote.")


def cast(game: LoadedGame, seat: Seat, kind: str, powers: Sequence[str] = ()) -> str:
    """Cast a vote, and return what to tell the voter. A draw that names nobody is among all."""
    _may_vote(game, seat)
    if kind != PAUSE and game.rules.cooperative:
        raise Declined("No vote was cast: you win or lose this game together. The GM can end it.")
    survivors, side = _survivors(game), wording.side(game)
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
    if kind == DRAW and left_out and game.settings.dias:
        raise Declined("No vote was cast: in this game a draw includes everyone in play.")
    if any(game.seats[name].bot for name in left_out):
        raise Declined("No vote was cast: a bot agrees to no ending that leaves it out.")
    seat.votes = seat.votes | {kind: (named or survivors) if kind != PAUSE else []}
    seat.unseen_draw = seat.unseen_draw and kind != DRAW
    before = game.row.status
    count(game)
    if game.row.status != before:
        return f"Everyone agrees, so the game is {game.row.status}."
    return f"Your vote to {kind} is cast. Nobody learns of it unless it passes."


def propose(game: LoadedGame, seat: Seat, powers: Sequence[str] = ()) -> str:
    """Vote for a draw, and tell everyone that it is proposed. Return what to tell the proposer."""
    if seat.proposed_draw:
        raise Declined(
            'Your proposal stands until the votes lapse. You can still "vote draw" in secret.'
        )
    said = cast(game, seat, DRAW, powers)
    if game.row.status == "finished":
        return said
    seat.proposed_draw = seat.votes[DRAW]
    game.news.heading = "A draw is proposed"
    for name in game.seats.keys() - {seat.name}:
        game.news.tell(_proposal(game, seat), name)
        game.seats[name].unseen_draw = game.seats[name].votes.get(DRAW) != seat.proposed_draw
    said = "Everyone is told of your proposal, and your vote is cast. The others' stay secret."
    if _hold_early_run(game, seat):
        said += f" {_HELD}"
        for name in game.seats.keys() - {seat.name}:
            game.news.tell(_HELD, name)
    results.send_news(game)
    return said


def _hold_early_run(game: LoadedGame, proposer: Seat) -> bool:
    """Keep an early run from ending the votes before a proposal is read. Return whether it did.

    Nobody's readiness changes, since that could name an unnamed proposer.
    """
    clock = game.clock_for(proposer)
    prompt = game.prompts().get(clock.prompt)
    ends_votes = prompt and prompt.counts_silence and readiness.can_take_back(game, prompt)
    if not ends_votes or not readiness.delay(game):  # a game with no delay wants speed
        return False
    until = game.tx.now + TIME_TO_VOTE
    clock.not_before = max(until, clock.not_before or until)
    readiness.schedule(game)
    return True


def proposals(game: LoadedGame) -> list[str]:
    """Describe the draws that stand proposed. They say nothing of who has voted."""
    proposers = [seat for seat in game.seats.values() if seat.proposed_draw]
    texts = {_proposal(game, seat) for seat in proposers if game.row.status != "finished"}
    return sorted(texts)  # the order of seats would tell of unnamed proposers


def has_unseen_proposal(game: LoadedGame, seat: Seat) -> bool:
    """Whether a draw stands proposed that this seat may vote on, and has not looked at."""
    return seat.unseen_draw and bool(proposals(game)) and seat.name in _survivors(game)


def _proposal(game: LoadedGame, seat: Seat) -> str:
    # Where press is never signed, a name here would be a way round that.
    who = seat.name if game.row.press in ("white", "both") else "A player"
    names = ", ".join(seat.proposed_draw)
    is_all = seat.proposed_draw == _survivors(game)
    vote = "vote draw" if is_all else f"vote draw {names}"
    among = "everyone in play" if is_all else names
    return f'{who} proposes a draw among {among}. To agree in secret, send "{vote}".'


def withdraw(game: LoadedGame, seat: Seat, kind: str) -> str:
    """Withdraw a vote, which ends a voted pause, and return what to tell the voter."""
    _may_vote(game, seat)
    had_voted = kind in seat.votes
    seat.votes = {other: powers for other, powers in seat.votes.items() if other != kind}
    if kind == PAUSE and game.row.paused_by == pauses.BY_VOTE:
        pauses.resume(game, "A player has ended the pause.")
        return "The game goes on."
    said = (
        f"Your vote to {kind} is withdrawn." if had_voted else f"You have no vote to {kind[:20]}."
    )
    still_stopped = kind == PAUSE and game.row.status != "playing"
    return f"{said} The game is still {game.row.status}." if still_stopped else said


def end_pause(game: LoadedGame, seat: Seat) -> str:
    """End a voted pause, or withdraw this seat's pause vote. Return what to tell the seat."""
    if game.row.paused_by == GM:
        raise Declined("The GM paused this game, so only the GM can resume it.")
    return withdraw(game, seat, PAUSE)


def standing(seat: Seat) -> list[str]:
    words = {DRAW: "Draw among {}", CONCEDE: "Concede to {}", PAUSE: "Pause"}
    return [words[kind].format(", ".join(powers)) for kind, powers in seat.votes.items()]


def lapse(game: LoadedGame, seats: Sequence[Seat] | None = None) -> None:
    """Drop votes, so that one cast for this board cannot end the game on another."""
    for seat in game.seats.values() if seats is None else seats:
        seat.proposed_draw = []
        if seat.votes and not game.row.paused_by:
            game.news.tell(f"Your vote has lapsed: {'; '.join(standing(seat))}.", seat.name)
            seat.votes = {}
        elif seat.votes:
            seat.votes = {kind: powers for kind, powers in seat.votes.items() if kind == PAUSE}


def count(game: LoadedGame) -> None:
    """Carry out any vote that has passed. Only people who are playing can block one."""
    voters = [seat for seat in game.in_play() if seat.player_id and not seat.disorder]
    for kind, how in ((DRAW, "agreed draw"), (CONCEDE, "concession")):
        for powers in [seat.votes[kind] for seat in voters if kind in seat.votes][:1]:
            winner = powers if kind == CONCEDE else []
            if all(seat.votes.get(kind) == powers or [seat.name] == winner for seat in voters):
                return finish(game, Ending(how, tuple(powers)))
    if voters and game.row.status == "playing" and all(PAUSE in s.votes for s in voters):
        pauses.pause(game, pauses.BY_VOTE)
    return None


def finish(game: LoadedGame, ending: Ending) -> None:
    game.row.agreed, game.row.paused_by = msgspec.to_builtins(ending), ""
    step = game.rules.finish(game.state, ending)
    if game.rules.ending(game.rules.view(step.state, PUBLIC)) is None:
        winners = ", ".join(ending.winners) or "nobody wins"
        game.news.tell(f"The game ends by {ending.how}: {winners}.")
    steps.apply(game, step, kind="finish", ending=ending)

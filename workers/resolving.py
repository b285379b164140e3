"""A worker's round of the games that are due."""

import time
from collections.abc import Callable

from gm.mail import polling, sorting
from gm.service import phases, polls
from gm.service.judge import Judge
from workers.shifts import surviving

# A game with more unread mail than this waits for the next round, so that the others need not.
MOST_MAILS = 20
RUSH = 20  # games


class Resolver:
    def __init__(self, judge: Judge, stopping: Callable[[], bool]) -> None:
        self._judge, self._stopping = judge, stopping
        self._rush_until = 0.0

    def round(self) -> None:
        with self._judge.reading() as desk:
            due = phases.due_games(desk)
        for done, game_id in enumerate(due):
            if self._stopping():
                return
            with surviving(f"Game {game_id}"):  # the others must not wait for it
                if self.resolve(game_id) and len(due) - done > RUSH:
                    self._rush_until = time.monotonic() + 0.5

    def resolve(self, game_id: int) -> bool:
        """Whether the game is no longer due, thanks to this worker."""
        judge = self._judge
        with judge.turn(f"game {game_id}") as mine:
            if not mine:
                return False
            with judge.reading() as desk:
                if not phases.due_games(desk, game_id):
                    return False
                stale = polls.is_stale(desk, game_id)
            # If a poll is under way, its end wakes the worker for this game again.
            if stale and (self._stopping() or not polling.poll(judge)):
                return False
            sorting.drain(judge, game_id, MOST_MAILS)
            phases.tend(judge, game_id)
        with judge.reading() as desk:
            return not phases.due_games(desk, game_id)

    def give_way(self) -> None:
        """For the mail's threads, which share one core with this. They wait 3 seconds at most."""
        end = time.monotonic() + 3
        while time.monotonic() < min(self._rush_until, end):
            time.sleep(0.05)

"""Takes a step of the rules, and keeps the clocks in line with it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import select

from gm.games.api import PUBLIC, Prompt, Step
from gm.service.clocks import readiness, timing
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import results
from gm.store.queries import Query
from gm.store.tables import Clock

# A phase shorter than this is being played live, and a reminder would only be noise.
SHORTEST_REMINDED = timedelta(minutes=10)
LONGEST_NOTICE = timedelta(hours=12)

_OPENINGS = Query(
    select(Clock.id).where(Clock.game_id == bindparam("game"), Clock.prompt == bindparam("prompt"))
)


def apply(game: LoadedGame, step: Step[Any, Any], **entry: object) -> None:
    """Record a step and update the clocks. Results go out once a worker has tended the next one."""
    was_open = list(game.open_clocks())
    invited = game.invited() if was_open else set()
    for clock in was_open:
        clock.hid_nothing = clock.hid_nothing and not _hides(game, step)
    game.record(step, **entry)
    sync_clocks(game)
    urgent, prompts = [event for event in step.events if event.urgent], game.prompts()
    game.news.urgent += urgent
    told = {name for event in urgent for name in event.audience}
    for clock in game.open_clocks():
        prompt = prompts[clock.prompt]
        if prompt.id in step.renewed and clock in was_open:
            _renew(game, clock, prompt)
        if anew := [name for name in prompt.invited if name in told or name not in invited]:
            counts = {name: clock.invitations.get(name, 0) + 1 for name in anew}
            clock.invitations, clock.tended = clock.invitations | counts, False
    if not prompts:
        game.row.status, game.row.proposal = "finished", None
        results.send_news(game)
    readiness.schedule(game)


def _hides(game: LoadedGame, step: Step[Any, Any]) -> bool:
    # By public views, so that which phases a player's memory reads can give nothing away.
    return game.rules.hides(game.view(PUBLIC), game.rules.view(step.state, PUBLIC))


def _clock_time(game: LoadedGame, clock: Clock) -> datetime:
    """Return the time by a clock, which stands still in a pause although play goes on."""
    paused = game.row.paused_at if game.row.status == "paused" else None
    return max(paused, clock.opened_at) if paused else game.tx.now


def _renew(game: LoadedGame, clock: Clock, prompt: Prompt) -> None:
    now, least = game.tx.now, timing.length(game, clock) * prompt.renewal
    clock.renewed_at, clock.renewed_position, clock.tended = now, game.row.head, False
    clock.said, clock.ready_at = {}, None  # it was said of something else
    if clock.deadline < (soonest := _clock_time(game, clock) + least):
        clock.deadline = timing.next_allowed_time(game, soonest, least)
        clock.remind_at = reminder_time(soonest - least, clock.deadline)


def sync_clocks(game: LoadedGame) -> None:
    """Close and open clocks, so that each prompt of the state has one."""
    row, now, prompts = game.row, game.tx.now, game.prompts()
    running = game.open_clocks()
    for clock in running:
        if clock.prompt not in prompts:
            clock.closed_at, clock.closed_position, clock.due_at = now, row.head, None
    for prompt in prompts.values():
        if prompt.id not in [clock.prompt for clock in running]:
            game.db.add(_clock(game, prompt))
    _stop_and_restart(game, list(prompts.values()))


def reminder_time(now: datetime, deadline: datetime) -> datetime | None:
    length = deadline - now
    return deadline - min(length / 4, LONGEST_NOTICE) if length >= SHORTEST_REMINDED else None


def _clock(game: LoadedGame, prompt: Prompt) -> Clock:
    row, now = game.row, game.tx.now
    deadline = timing.deadline(game, prompt.clock, prompt.share)
    return Clock(
        game_id=row.id,
        prompt=prompt.id,
        title=prompt.title,
        kind=prompt.clock,
        share=prompt.share,
        replay=len(_OPENINGS.all(game.db, game=row.id, prompt=prompt.id)),
        opened_at=now,
        opened_position=row.head,
        deadline=deadline,
        remind_at=reminder_time(now, deadline),
        hid_nothing=len(game.prompts()) == 1,  # of several, a newer one is always read first
    )


def _stop_and_restart(game: LoadedGame, prompts: Sequence[Prompt]) -> None:
    now, stopped = game.tx.now, {prompt.stops for prompt in prompts}
    for clock in game.open_clocks():
        if clock.prompt in stopped:
            clock.stopped_at = clock.stopped_at or now
        elif clock.stopped_at:
            read = _clock_time(game, clock)
            later = clock.deadline + max(read - clock.stopped_at, timedelta())
            clock.deadline = timing.next_allowed_time(game, later, timing.length(game, clock))
            clock.remind_at = clock.remind_at and reminder_time(read, clock.deadline)
            clock.stopped_at = None

"""Who is ready, and so when a prompt closes."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import func, select

from gm.games.api import Prompt
from gm.service.clocks import timing
from gm.service.core import second_thoughts
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Clock, Seat

READY = "ready"
WAIT = "wait"
# The last submission needs a second look, so complete orders do not count as ready.
UNSURE = "unsure"

EVENING = time(22)
SHORTEST_EVENING = timedelta(
    hours=2
)  # so that "by tonight", sent late, still leaves time to answer

# Bots can reach a stalemate. Past this, a game of bots alone goes at its deadlines' pace.
MOST_UNATTENDED_PROMPTS = 1000


def record(game: LoadedGame, clock: Clock, seat: Seat, word: str | None) -> None:
    """Record what a seat said of its readiness, and reschedule. None clears it."""
    if word == UNSURE and game.rules.acts_at_once:
        word = None  # nothing is on file to look at again, and an empty seat would be waited for
    others = {name: said for name, said in clock.said.items() if name != seat.name}
    clock.second_thoughts |= word in (WAIT, UNSURE) and game.tx.now > clock.deadline
    clock.said = others | ({seat.name: word} if word else {})
    schedule(game)


def ask_again(game: LoadedGame) -> None:
    """Make every seat unready after an edit. All alike, or the clock would tell who saw it."""
    for clock in game.open_clocks():
        waiting = {name: said for name, said in clock.said.items() if said == WAIT}
        people = [seat.name for seat in game.players() if not seat.disorder]
        unsure = {} if game.rules.acts_at_once else clock.said | dict.fromkeys(people, UNSURE)
        clock.said, clock.ready_at = unsure | waiting, None
        restart_lapse(game, clock)
    schedule(game)


def restart_lapse(game: LoadedGame, clock: Clock) -> None:
    """Begin a secret delay anew. To close in the instant of a resumption or an edit would tell."""
    if game.prompts()[clock.prompt].lapses:
        clock.renewed_at = game.tx.now


def _has_answered(prompt: Prompt, clock: Clock, seat: Seat) -> bool:
    idle = seat.ready_when_idle and seat.name not in prompt.asked
    said_ready = clock.said.get(seat.name) == READY
    return seat.bot or seat.disorder or said_ready or idle or seat.name in prompt.done


def is_ready(prompt: Prompt, clock: Clock, seat: Seat) -> bool:
    return _has_answered(prompt, clock, seat) and clock.said.get(seat.name) not in (WAIT, UNSURE)


def phase_needing(game: LoadedGame, seat: Seat) -> Prompt | None:
    """Return the open phase if it needs the seat to be ready. A turn is ended by an order."""
    prompt = game.prompts().get(game.clock_for(seat).prompt)
    if game.rules.acts_at_once or prompt is None or seat.name not in prompt.needed:
        return None
    return prompt


def awaited(game: LoadedGame, clock: Clock) -> list[str]:
    """List the unready seats that anyone may be told of: in fog, none."""
    prompt = game.prompts().get(clock.prompt)
    if prompt is None:
        return []
    return [name for name in prompt.awaited if not is_ready(prompt, clock, game.seats[name])]


def delay(game: LoadedGame) -> timedelta:
    """Return how long an early run waits. A turn, which cannot be taken back, has no usual wait."""
    if game.rules.acts_at_once:
        return timedelta(seconds=game.settings.delay or 0)
    return second_thoughts.delay(game)


def last_moment(game: LoadedGame, prompt: Prompt, clock: Clock) -> datetime:
    """Return the deadline, plus the grace while somebody has not answered."""
    settled = is_ready if clock.second_thoughts else _has_answered
    late = not all(settled(prompt, clock, game.seats[name]) for name in prompt.needed)
    end_of_grace = clock.deadline + timing.grace(game, clock)
    if late:
        return end_of_grace
    if clock.ready_at and clock.ready_at > clock.deadline:  # the late get second thoughts too
        return min(end_of_grace, clock.ready_at + delay(game))
    return clock.deadline


def runs_early(game: LoadedGame, prompt: Prompt, clock: Clock) -> bool:
    needed = [game.seats[name] for name in prompt.needed]
    if not all(is_ready(prompt, clock, seat) for seat in needed):
        return False
    if game.row.proposal and not game.rules.acts_at_once:
        return False
    if clock.origin is not None and all(seat.bot or seat.disorder for seat in needed):
        return False  # it would run again before the GM had mended anything
    in_play = game.in_play()
    if not all(seat.bot for seat in in_play):
        # With every person in civil disorder, haste would leave them nothing to come back to.
        return not all(seat.bot or seat.disorder for seat in in_play)
    so_far = select(func.count()).select_from(Clock).where(Clock.game_id == clock.game_id)
    return game.db.exec(so_far).one() < MOST_UNATTENDED_PROMPTS


def early_moment(game: LoadedGame, prompt: Prompt, clock: Clock) -> datetime | None:
    """Update `ready_at`, and return when the prompt closes if everyone stays ready."""
    now = game.tx.now
    clock.ready_at = (clock.ready_at or now) if runs_early(game, prompt, clock) else None
    return moment_once_ready(game, prompt, clock)


def moment_once_ready(game: LoadedGame, prompt: Prompt, clock: Clock) -> datetime | None:
    """Return when the prompt closes if everyone stays ready, or None while somebody is not."""
    if clock.ready_at is None:
        return None
    soonest = max(clock.ready_at, clock.not_before or clock.ready_at)
    needed = [game.seats[name] for name in prompt.needed]
    # There is nothing to think again about in a phase that no person has answered.
    if all(seat.bot or seat.disorder for seat in needed) or not (clock.heard or clock.said):
        return soonest
    return max(
        soonest,
        clock.ready_at + delay(game),
        clock.opened_at + timedelta(seconds=game.settings.shortest),
    )


def announced_moment(game: LoadedGame, clock: Clock) -> datetime | None:
    """Return when the phase runs, if everyone is ready and that is no secret, as it is in fog."""
    prompt = game.prompts().get(clock.prompt)
    running = game.row.status == "playing" and not (clock.stopped_at or clock.review_until)
    if not (prompt and prompt.awaited and running) or game.rules.acts_at_once:
        return None
    early = moment_once_ready(game, prompt, clock)
    return early and min(early, last_moment(game, prompt, clock))


def lapse_moment(game: LoadedGame, prompt: Prompt, clock: Clock) -> datetime | None:
    """Return when the prompt closes as if it were answered. Nobody may be shown this."""
    if WAIT in clock.said.values():
        return None
    since = clock.renewed_at or clock.opened_at
    if prompt.lapses_in_hours:
        return since + timedelta(hours=prompt.lapses_in_hours)
    if prompt.lapses_in_evenings:
        zone = ZoneInfo(game.settings.zone)
        day = since.astimezone(zone).date() + timedelta(days=prompt.lapses_in_evenings - 1)
        return max(datetime.combine(day, EVENING, zone).astimezone(UTC), since + SHORTEST_EVENING)
    return since + timing.length(game, clock) * prompt.lapses if prompt.lapses else None


def schedule(game: LoadedGame) -> None:
    """Note on each open clock when a worker must next look at it."""
    tx, prompts = game.tx, game.prompts()
    for clock in game.open_clocks():
        prompt = prompts[clock.prompt]
        if clock.stopped_at or game.row.status != "playing" or game.row.dormant_since:
            clock.due_at = None
        elif not clock.tended:
            clock.due_at = tx.now
        elif clock.review_until:
            clock.due_at = clock.review_until
        else:
            lapse = lapse_moment(game, prompt, clock)
            moments = (early_moment(game, prompt, clock), lapse, clock.remind_at)
            clock.due_at = min([last_moment(game, prompt, clock), *filter(None, moments)])
        tx.has_work |= clock.due_at is not None and clock.due_at <= tx.now


def mark_unsure(game: LoadedGame, seat: Seat) -> None:
    """Mark a seat not ready, so that a slip cannot run the phase before its receipt is read."""
    if not game.started or game.rules.acts_at_once:
        return
    clock = game.clock_for(seat)
    if clock.closed_at is None and clock.said.get(seat.name) != WAIT:
        record(game, clock, seat, UNSURE)


def to_ask_again(game: LoadedGame, sender: Seat) -> list[Seat]:
    """List the people who have answered, and may think again after the sender's announcement.

    All alike, or the clock would tell whose orders it bears on. One made with the moves leaves
    them a later phase to answer in.
    """
    if game.rules.acts_at_once:
        return []
    clock = game.clock_for(sender)
    if clock.closed_at or game.prompts()[clock.prompt].counts_silence:
        return []
    others = [seat for seat in game.in_play() if seat.name != sender.name and not seat.bot]
    return [seat for seat in others if seat.name in clock.heard]


def answered(game: LoadedGame, clock: Clock) -> Sequence[str]:
    """List the seats that have not missed a prompt. In a turn a standing order answers too."""
    done = game.prompts()[clock.prompt].done if game.rules.acts_at_once else ()
    return (*clock.heard, *done)


def can_take_back(game: LoadedGame, prompt: Prompt) -> bool:
    """Whether a later mail could take back an answer to the prompt."""
    return not game.rules.acts_at_once or any(
        (prompt.lapses, prompt.lapses_in_hours, prompt.lapses_in_evenings)
    )


def can_correct(game: LoadedGame, prompt: Prompt, seat: Seat) -> bool:
    """Whether a seat could still put a refused order right."""
    return not game.rules.acts_at_once or seat.name not in prompt.done


def is_deserted(game: LoadedGame) -> bool:
    """Whether every person is away from a game of turns, which would then end in moments."""
    people = [seat for seat in game.in_play() if not seat.bot] if game.rules.acts_at_once else []
    return bool(people) and all(seat.disorder for seat in people)

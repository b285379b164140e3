"""Says what the order form's buttons will do to a seat's readiness, and so to its phase."""

from dataclasses import dataclass

from gm.games.api import Prompt
from gm.games.dice import Dice
from gm.service.clocks import readiness
from gm.service.core import durations
from gm.service.core.loaded_game import LoadedGame
from gm.service.notify import early_run
from gm.service.play import ahead, phase_orders
from gm.service.play.submission import Submission
from gm.store.tables import Clock, Seat


@dataclass(frozen=True)
class Forecast:
    """A sentence or two for each button. Both are empty if the phase does not wait for the seat."""

    send: str = ""
    ready: str = ""


def of_draft(game: LoadedGame, seat: Seat, by_phase: ahead.Sorted) -> Forecast:
    """File the lines in a copy of the game, as `submit` would, and say what follows."""
    rules, clock = game.rules, game.clock_for(seat)
    prompt = readiness.phase_needing(game, seat)
    if clock.review_until or not prompt:
        return Forecast()
    state, result, said = game.state, Submission(), dict(clock.said)
    view = before = game.view(seat.name)
    for batch in rules.batches(by_phase.now):
        receipt = rules.check(view, batch)
        result.add(game, receipt)
        if receipt.accepted:
            step = rules.submit(state, seat.name, receipt.accepted, Dice("forecast"))
            state, view = step.state, rules.view(step.state, seat.name)
            prompt = next((p for p in rules.prompts(state) if p.id == clock.prompt), prompt)
            if any(event.urgent for event in step.events):
                asked = [other.name for other in readiness.to_ask_again(game, seat)]
                said |= dict.fromkeys(asked, readiness.UNSURE)
    result.incomplete = bool(result.refused or by_phase.result.incomplete)
    cancelled = len(rules.unordered(view)) > len(rules.unordered(before))
    word = said.get(seat.name, "")
    if word != readiness.WAIT and phase_orders.needs_second_look(result, cancelled):
        word = readiness.UNSURE
    elif word == readiness.UNSURE and result.for_open_phase:
        word = ""
    sent = _copy(clock, seat, said | {seat.name: word})
    back = Seat(**seat.model_dump())
    back.disorder = seat.disorder and not result.accepted  # any order brings it back
    was_ready = readiness.is_ready(game.prompts()[clock.prompt], clock, seat)
    if readiness.is_ready(prompt, sent, back):
        verb = "leaves" if was_ready else "makes"
        send = f"Sending {verb} you ready. {_when(game, seat, prompt, sent)}"
    else:
        send = (
            "Sending takes back your “ready”." if was_ready else "Sending does not make you ready."
        )
    if result.incomplete:
        return Forecast(send, "You cannot be ready while a line is wrong.")
    if seat.held and not result.for_open_phase:
        return Forecast(send, "Your held orders do not count unless you file them.")
    ready = _copy(clock, seat, said | {seat.name: readiness.READY})
    return Forecast(send, _when(game, seat, prompt, ready))


def sending_can_make_ready(game: LoadedGame, seat: Seat) -> bool:
    """Whether complete orders would count as ready, for a page that cannot ask about a draft."""
    prompt = readiness.phase_needing(game, seat)
    return prompt is not None and seat.name not in prompt.never_done


def of_file(game: LoadedGame, seat: Seat) -> str:
    """Say whether the seat is ready now, and what follows, or return "" if nothing waits for it."""
    clock = game.clock_for(seat)
    prompt = readiness.phase_needing(game, seat)
    if not prompt:
        return ""
    if clock.said.get(seat.name) == readiness.WAIT:
        return "The phase will wait for you."
    if not readiness.is_ready(prompt, clock, seat):
        return "You are not marked ready."
    runs_at = readiness.announced_moment(game, clock)
    if runs_at and runs_at <= game.tx.now:
        return "You are ready. So is everyone, and the phase runs now."
    return f"You are ready. {early_run.sentence(game, seat, clock)}"


def _copy(clock: Clock, seat: Seat, said: dict[str, str]) -> Clock:
    """Return the clock as it would be once the seat has been heard. It is never stored."""
    copy = Clock(**clock.model_dump())
    copy.said, copy.heard = said, [*clock.heard, seat.name]
    return copy


def _when(game: LoadedGame, seat: Seat, prompt: Prompt, clock: Clock) -> str:
    """Say when the phase would run by this copy of its clock. In fog that is kept secret."""
    readiness.early_moment(game, prompt, clock)
    if (runs_at := readiness.announced_moment(game, clock)) is None:
        return early_run.sentence(game, seat, clock)
    wait = (runs_at - game.tx.now).total_seconds()
    when = f"in {durations.in_words(wait)}" if wait >= 1 else "at once"
    return f"You are the last, so the phase would run {when}."

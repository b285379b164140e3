"""Orders that stay on file until their phase runs, as in Diplomacy."""

from collections.abc import Sequence

from gm.games.api import Refusal
from gm.service.clocks import readiness
from gm.service.core.loaded_game import LoadedGame
from gm.service.play.staleness import Reply, why_phase_is_stale
from gm.service.play.submission import Request, Submission, drop_held, file
from gm.service.running import attendance, votes
from gm.store.tables import Clock, Seat

MOST_PROMPTS_AT_ONCE = 12
REPEATS_ACT_AGAIN = False
MAILS_SITE_RECEIPTS = True


def take(game: LoadedGame, seat: Seat, request: Request) -> Submission:
    """File the valid orders. If they answer a stale mail, hold those that depend on the board."""
    rules, result, clock = game.rules, Submission(), game.clock_for(seat)
    seen = request.seen
    stale = why_phase_is_stale(game, seat, seen) if isinstance(seen, Reply) else ""
    unordered = len(rules.unordered(game.view(seat.name)))
    for batch in rules.batches(request.lines):
        receipt = rules.check(game.view(seat.name), batch)
        result.refused += receipt.refused
        taken = [order for order in receipt.accepted if not stale or rules.timeless(order)]
        result.held += [str(order) for order in receipt.accepted if order not in taken]
        if taken:
            attendance.mark_present(game, clock, seat)
            result.add(game, file(game, seat, taken))
            result.repeated += sum(order in taken for order in receipt.repeated)
        if not stale:
            result.warnings += receipt.warnings
            result.notes += receipt.notes
    result.incomplete = bool(result.held) or any(rules.is_order(no.line) for no in result.refused)
    if stale and result.incomplete:
        _hold(game, seat, result, stale)
    if result.for_open_phase:
        _after_filing(seat, clock, request, result)
    if clock.closed_at is None:
        cancelled = len(rules.unordered(game.view(seat.name))) > unordered  # more are coming
        if needs_second_look(result, cancelled):
            readiness.mark_unsure(game, seat)
        elif result.for_open_phase and clock.said.get(seat.name) == readiness.UNSURE:
            readiness.record(game, clock, seat, None)
        idle = seat.name not in game.prompts()[clock.prompt].asked
        if idle and result.incomplete and not stale and rules.rank(clock.prompt) is not None:
            result.notes.append(
                f"You have nothing to order in {clock.title}. Orders for a later phase go"
                ' below a line such as "PHASE moves".'
            )
    return result


def needs_second_look(result: Submission, cancelled: bool) -> bool:
    """Whether a submission leaves its sender not ready, however complete the orders are."""
    return cancelled or result.incomplete or (bool(result.warnings) and result.for_open_phase)


def _after_filing(seat: Seat, clock: Clock, request: Request, result: Submission) -> None:
    answered = request.seen.clock if isinstance(request.seen, Reply) else None
    if answered and answered.closed_at and answered.prompt != clock.prompt:
        result.warnings.append(
            f"You answered a mail about {answered.title}. The board is as it was,"
            f" so these orders stand for {clock.title}."
        )
    if seat.name in clock.ahead:  # a rollback gives back their corrections too
        clock.ahead = clock.ahead | {seat.name: [*clock.ahead[seat.name], [*result.accepted]]}
    if dropped := "; ".join(drop_held(seat)):
        result.notes.append(f"These new orders take the place of those that were held: {dropped}.")


def _hold(game: LoadedGame, seat: Seat, result: Submission, why: str) -> None:
    # Where turns cannot be named beforehand, a late answer has no other turn to belong to.
    if game.rules.rank(game.clock_for(seat).prompt) is None:
        result.refused += [Refusal(x, "not allowed", "that turn is over") for x in result.held]
        result.held = []
    if result.held:
        seat.held = [*seat.held, result.held]
        why += ' Your orders are held, not filed. Reply "confirm" to file them, or send new ones.'
    result.warnings.append(why)


def stamp(game: LoadedGame, seat: Seat) -> None:
    """Return no stamp for a page, since the board stays as it is while a phase is open."""


def on_open(game: LoadedGame, clock: Clock) -> None:
    """Do nothing: what lapses with a phase does so as it closes."""


def on_close(game: LoadedGame, clock: Clock) -> None:
    """Drop what lasts for one phase: held orders, votes and the GM's proposal."""
    for seat in game.players():
        if lines := "; ".join(drop_held(seat)):
            why = f"These orders were held and never confirmed, so they did not count: {lines}."
            game.news.warn(why, seat.name)
    if (prompt := game.prompts().get(clock.prompt)) and prompt.counts_silence:
        votes.lapse(game)
    if game.row.proposal:
        game.row.proposal = None
        game.news.tell("The GM's proposal has lapsed, since the phase has run.")


def bot_lines(game: LoadedGame, seat: Seat, clock: Clock) -> Sequence[str]:
    """Return the bot's lines that disturb no order which a GM entered or a rollback kept."""
    rules, view = game.rules, game.view(seat.name)
    lines = rules.bot(view, game.dice.derive(f"bot {seat.name}"))
    if seat.name not in clock.heard or not (filed := rules.check(view, ()).standing):
        return lines
    if clock.kind not in rules.settled_clocks:  # there, a standing order is the answer itself
        filed = tuple(one for one in filed if not rules.timeless(one))  # a bot casts its own vote
    added: list[str] = []
    for line in lines:
        standing = rules.check(view, [*added, line]).standing
        if all(order in standing for order in filed):
            added.append(line)
    return added

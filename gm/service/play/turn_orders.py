"""Orders that act at once, as in Catan. The lines of one request are a script."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlmodel import col, select

from gm.games.api import AnyRuleset, Receipt, Refusal
from gm.games.replay import Entry
from gm.service.core.loaded_game import LoadedGame
from gm.service.play.staleness import OLDER, Reply, checksum, why_turn_is_stale
from gm.service.play.submission import Request, Submission, file
from gm.service.running import attendance, votes
from gm.store.tables import Clock, Journal, Seat

MOST_PROMPTS_AT_ONCE = 60  # enough for a round of bots, each asked several times
REPEATS_ACT_AGAIN = True
MAILS_SITE_RECEIPTS = False
NOT_AGAIN = (
    "This mail repeats your last one, so its orders were not carried out again."
    " If you mean them twice, send them in reply to this receipt."
)
NOT_AGAIN_BY_API = (
    "This request repeats your last one, so its orders were not carried out again."
    " If you mean them twice, send them with the view's stamp or a new Idempotency-Key."
)


def take(game: LoadedGame, seat: Seat, request: Request) -> Submission:
    """Carry out a script. A mail's final order, such as resigning, is held for "confirm"."""
    rules, lines, result = game.rules, request.lines, Submission()
    seen = request.seen
    stale = why_turn_is_stale(game, seat, seen) if isinstance(seen, Reply) else ""
    if stale == OLDER and not _answers_invitation(game, seat, lines):
        stale = ""  # an offer that came meanwhile must not cost a player their turn's orders
    if not stale and request.is_resent():
        dropped = [line for line in lines if line != rules.keeps_turn]
        why = NOT_AGAIN if request.via == "mail" else NOT_AGAIN_BY_API
        return Submission(warnings=[why], dropped=dropped, incomplete=True)
    seat.held = []
    attendance.reclaim_seat(game, seat)
    for batch in [lines] if stale else rules.batches(lines):
        if seat.held or game.row.status == "finished":
            result.dropped += [line for line in batch if line != rules.keeps_turn]
            continue
        view, final = game.view(seat.name), None
        receipt = _timeless_part(rules, view, batch) if stale else rules.check(view, batch)
        if request.via == "mail":
            receipt, final = _until_final(rules, view, receipt)
        if receipt.accepted:
            for clock in game.open_clocks():
                attendance.mark_present(game, clock, seat)
            result.add(game, file(game, seat, receipt.accepted))
        result.add(game, replace(receipt, accepted=()))
        if final is not None and game.row.status != "finished":
            result.held, seat.held = [str(final)], [[str(final)]]
            result.warnings.append(
                f'"{final}" is not done yet. {rules.final(view, final)} If you mean it, reply'
                ' "confirm". To leave your seat to another player, reply "leave game".'
            )
    result.incomplete = bool(result.refused or result.held)
    if stale and result.refused:
        result.warnings.append(stale)
    return result


def repeats_last(game: LoadedGame, seat: Seat, lines: Sequence[str]) -> bool:
    """Return whether this script is the seat's last for the open prompt."""
    orders = game.rules.check(game.view(seat.name), lines).accepted
    if not orders:
        return False
    since = Journal.position > game.clock_for(seat).opened_position
    entries = select(Journal.entry).where(Journal.game_id == game.row.id, since)
    for text in game.db.exec(entries.order_by(col(Journal.position).desc())).all():
        entry = msgspec.json.decode(text, type=Entry)
        if entry.kind == "orders" and entry.seat == seat.name:
            return bool(entry.orders == msgspec.to_builtins(list(orders)))
    return False


def _answers_invitation(game: LoadedGame, seat: Seat, lines: Sequence[str]) -> bool:
    read = game.rules.check(game.view(seat.name), lines)
    return any(map(game.rules.answers_invitation, read.accepted))


def is_timeless(game: LoadedGame, seat: Seat, lines: Sequence[str]) -> bool:
    """Return whether every line holds in any turn, as a standing order does."""
    rules = game.rules
    read = rules.check(game.view(seat.name), lines)
    return bool(read.accepted) and not read.refused and all(map(rules.timeless, read.accepted))


def _timeless_part(rules: AnyRuleset, view: Any, lines: Sequence[str]) -> Receipt[Any]:
    """Check a stale script, keeping the orders that hold in any turn. Each is judged alone."""
    kept, refused, notes = list[Any](), list[Refusal](), list[str]()
    while lines:
        read = rules.check(view, lines)  # together, since one order may run over several
        for order in read.accepted:
            if not rules.timeless(order):
                refused.append(Refusal(str(order), "not allowed", "it answers an older mail"))
            elif str(order) != rules.keeps_turn:
                alone = rules.check(view, [str(order)])
                kept += alone.accepted
                refused += alone.refused
                notes += alone.notes
        refused += read.refused
        notes += read.notes
        lines = read.dropped
    notes = list(dict.fromkeys(notes))
    return Receipt(_keeping_turn(rules, view, kept), tuple(refused), notes=tuple(notes))


def _keeping_turn(rules: AnyRuleset, view: Any, orders: Sequence[Any]) -> tuple[Any, ...]:
    """Add the order that keeps the turn open, since part of a script must not end it."""
    keeps = rules.check(view, [rules.keeps_turn]).accepted if orders and rules.keeps_turn else ()
    return (*orders, *keeps)


def _until_final(rules: AnyRuleset, view: Any, receipt: Receipt[Any]) -> tuple[Receipt[Any], Any]:
    """Cut a receipt at the first order that has to be confirmed. Return that too, or None."""
    for at, order in enumerate(receipt.accepted):
        if rules.final(view, order):
            rest = (*map(str, receipt.accepted[at + 1 :]), *receipt.dropped)
            before = _keeping_turn(rules, view, receipt.accepted[:at])
            return replace(receipt, accepted=before, dropped=rest), order
    return receipt, None


def stamp(game: LoadedGame, seat: Seat) -> str:
    """Return a stamp for a page, since the position changes while a turn is open."""
    return checksum(game, seat)


def on_open(game: LoadedGame, clock: Clock) -> None:
    """Drop the votes of those whose turn begins. The others have had a round to add theirs."""
    prompt = game.prompts()[clock.prompt]
    under_way = clock.heard or clock.renewed_at or clock.invitations
    if prompt.counts_silence and not prompt.setup and not under_way:
        votes.lapse(game, [game.seats[name] for name in prompt.needed])


def on_close(game: LoadedGame, clock: Clock) -> None:
    """Do nothing: a turn that runs out ends no differently than by an order."""


def bot_lines(game: LoadedGame, seat: Seat, clock: Clock) -> Sequence[str]:
    return game.rules.bot(game.view(seat.name), game.dice.derive(f"bot {seat.name}"))

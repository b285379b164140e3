"""What needs a GM, in one game or in many. A GM who may not see the truth gets what is public."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, String, cast
from sqlalchemy.orm import aliased
from sqlmodel import and_, col, or_, select

from gm.games.api import Line
from gm.service.accounts import gms
from gm.service.admin.overrides import proposals
from gm.service.clocks import readiness
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.queues import server_errors
from gm.service.running import review, seating
from gm.service.uptime import provider_refusals
from gm.store.tables import Clock, Game, Inbox, Outbox, Player, Seat

MAIL_REFUSED = Line(f"{provider_refusals.HEADING}. Ask the host to run: fogpost doctor", tone="bad")


@dataclass(frozen=True)
class _MailTrouble:
    not_done: dict[int, datetime]  # by seat id: when its last mail came, if some was not done
    stuck: set[int]  # the ids of seats whose mail has failed, and waits
    some_refused: bool
    all_refused: bool


def of_games(games: Sequence[tuple[LoadedGame, Seat | None]]) -> list[list[Line]]:
    """List what needs each game's GM, worst first. With no GM's seat, the host is asking."""
    running = {game.row.id for game, _ in games if game.row.status in ("playing", "paused")}
    mail = (
        _mail_trouble(games[0][0].tx, running) if running else _MailTrouble({}, set(), False, False)
    )
    return [_concerns(game, gm, mail) for game, gm in games]


def may_have_any(tx: Transaction) -> ColumnElement[bool]:
    """Return a condition that holds of every game with a concern, other than MAIL_REFUSED.

    It spares loading the others. It sees hidden facts, so nothing shown may depend on it.
    """
    seat = aliased(Seat)
    its_open = (Clock.game_id == Game.id, ~col(Clock.undone), col(Clock.closed_at).is_(None))
    open_clocks = select(Clock.id).where(*its_open).correlate_except(Clock)
    troubled = select(seat.id).where(
        seat.game_id == Game.id,
        or_(
            col(seat.offered),
            seat.misses > 0,
            cast(seat.held, String) != "[]",
            select(Player.id).where(Player.id == seat.player_id, Player.failing != "").exists(),
            _has_stuck_mail(seat),
            open_clocks.where(Clock.opened_at <= _last_mail_not_done(seat)).exists(),
        ),
    )
    late = or_(Clock.deadline <= tx.now, col(Clock.review_until).is_not(None))
    in_play = or_(
        cast(Game.proposal, String).startswith("{"),
        open_clocks.where(late).exists(),
        troubled.exists(),
    )
    return or_(col(Game.status).in_(("paused", "parked")), and_(Game.status == "playing", in_play))


def urgency(status: str, concerns: Sequence[Line]) -> tuple[bool, int, int, bool]:
    grave = sum(line.tone == "bad" for line in concerns)
    return status != "parked", -grave, -len(concerns), status == "finished"


def _has_stuck_mail(seat: type[Seat]) -> ColumnElement[bool]:
    stuck = (col(Outbox.due_at).is_not(None), Outbox.failure != "")
    return select(Outbox.id).where(Outbox.seat_id == seat.id, *stuck).exists()


def _last_mail_not_done(seat: type[Seat]) -> Any:
    """Select when a seat's last mail came, or null if all of it was done."""
    mail = aliased(Inbox)
    logged = select(mail.id).where(mail.seat_id == seat.id, mail.reading != "")
    # By id alone, PostgreSQL may walk the whole inbox for a seat that has never written.
    newest = logged.order_by(col(mail.received_at).desc(), col(mail.id).desc())
    last = newest.limit(1).correlate(seat).scalar_subquery()
    # In anything that a person typed, JSON has escaped the quotes.
    not_done = col(Inbox.reading).contains('"trouble":true')
    return select(Inbox.received_at).where(Inbox.id == last, not_done).scalar_subquery()


def _mail_trouble(tx: Transaction, game_ids: set[int]) -> _MailTrouble:
    query = select(Seat.id, _last_mail_not_done(Seat), _has_stuck_mail(Seat))
    seats = tx.db.exec(query.where(col(Seat.game_id).in_(game_ids))).all()
    return _MailTrouble(
        not_done={seat_id: came for seat_id, came, _ in seats if came},
        stuck={seat_id for seat_id, _, is_stuck in seats if is_stuck},
        some_refused=bool(provider_refusals.latest(tx)),
        all_refused=server_errors.current(tx, server_errors.REFUSING) is not None,
    )


def _concerns(game: LoadedGame, gm: Seat | None, mail: _MailTrouble) -> list[Line]:
    """List one game's concerns. A new kind needs its counterpart in `may_have_any`."""
    row = game.row
    if row.status in ("forming", "finished") or row.dormant_since:
        return []
    if row.status == "parked":  # its state may be what is broken
        return [Line(f"The game is parked after a fault ({row.trouble}).", tone="bad")]
    gm_plays = gm is not None and gms.is_also_player(game, gm)
    fogged = gm_plays or (gm is not None and keeps_fog_from(game, gm))
    urgent = []
    if not gm_plays:
        if clock := review.held(game):
            urgent.append(f"{clock.title} waits for your review.")
        urgent += _failing(game)
    # A refusal of some mail only may be about one player's, which a GM who plays must not learn.
    if mail.all_refused or (mail.some_refused and not gm_plays):
        urgent.append(MAIL_REFUSED.text)
    urgent += _late(game, fogged)
    urgent += [f"{seat.name} is on offer." for seat in seating.on_offer(game)]
    minor = [] if fogged else _held_mail(game, mail)
    if proposal := proposals.current(game):
        minor.append(f"A proposal waits for approval: to {proposal.words}.")
    if row.status == "paused":
        minor.append("The game is paused.")
    return [*(Line(text, tone="bad") for text in urgent), *map(Line, minor)]


def keeps_fog_from(game: LoadedGame, gm: Seat) -> bool:
    """Whether who is late is hidden, and this GM has never looked, so may yet take a seat."""
    prompts = game.prompts().values()
    return not gm.looked and any(set(one.needed) - set(one.awaited) for one in prompts)


def _failing(game: LoadedGame) -> list[str]:
    people = [(seat, game.player(seat)) for seat in game.players()]
    advice = 'If its player gives you a new address, use "readdress" or the console.'
    return [f"Mail to {s.name} is not arriving. {advice}" for s, p in people if p and p.failing]


def _late(game: LoadedGame, fogged: bool) -> list[str]:
    clock = game.clock_for(None)
    prompt, late = game.prompts()[clock.prompt], []
    overdue = game.row.status == "playing" and clock.deadline <= game.tx.now
    for seat in game.players():
        owes = seat.name in prompt.needed and not readiness.is_ready(prompt, clock, seat)
        may_be_named = seat.name in prompt.awaited or not fogged
        if overdue and owes and not clock.review_until and may_be_named:
            late.append(f"{seat.name} is late.")
        elif seat.misses and not seat.offered and not fogged:
            late.append(f"{seat.name} has missed {seat.misses} in a row.")
    return late


def _held_mail(game: LoadedGame, mail: _MailTrouble) -> list[str]:
    found = []
    for seat in game.players():
        came = mail.not_done.get(seat.id)
        if seat.held:
            found.append(f"{seat.name} has held orders that are not confirmed.")
        elif came and came >= game.clock_for(seat).opened_at:
            found.append(f"Some of {seat.name}'s last mail was not done.")
        if seat.id in mail.stuck:
            found.append(f"Mail to {seat.name} is waiting to be sent.")
    return found

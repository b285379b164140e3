"""Going back to an earlier phase. Nothing is deleted: the journal goes on from an older state."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from itertools import product

import msgspec
from sqlmodel import col, select, update

from gm.games.api import Step
from gm.games.replay import fresh_salt, sha256
from gm.service import (
    history,
    logbook,
    orders,
    phases,
    posts,
    readiness,
    results,
    seating,
    steps,
    tenures,
)
from gm.service.judge import Declined
from gm.service.logbook import Logged, Warrant
from gm.service.overrides import board, kinds
from gm.service.overrides.clock import prompt_id
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Outbox, Seat, Snapshot

VOID = "The results that you have had since then no longer count."
STANDS_AGAIN = "The results from before that rollback count again, and any since do not."


def target(sitting: Sitting, words: str) -> Clock:
    """A phase by its name or, as in njudge, by its number from 1."""
    clocks = sitting.clocks()
    if not words:
        found = history.played(sitting)[-1:]
    elif words.isdecimal() and len(words) < 7:
        found = clocks[int(words) - 1 : int(words)]
    else:
        named = prompt_id(sitting, words)
        found = [clock for clock in clocks if clock.prompt.lower() == named]
    if not found:
        latest = ", ".join(clock.prompt for clock in history.played(sitting)[-6:]) or "none"
        which = words[:40] or "No phase"
        raise Declined(f"{which} has{' not' * bool(words)} been played. The latest: {latest}.")
    return found[-1]


def choices(sitting: Sitting, asked: kinds.Rollback) -> tuple[Clock, bool, bool]:
    """The phase, whether its orders are kept, and whether its dice are fresh."""
    clock, at_once = target(sitting, asked.phase), sitting.rules.acts_at_once
    if at_once and asked.keep_orders:
        raise Declined("In this game orders act at once, so a rollback cannot keep them.")
    keep = not at_once and asked.keep_orders is not False
    if keep and clock.closed_at is None:
        raise Declined(f"{clock.title} is open. To begin it again, roll back and clear its orders.")
    fresh = at_once if asked.fresh_dice is None else asked.fresh_dice
    return clock, keep, fresh or sitting.game.status == "finished"


def described(sitting: Sitting, asked: kinds.Rollback) -> str:
    clock, keep, fresh = choices(sitting, asked)
    filed = "its orders kept" if keep else "its orders cleared"
    return f"{clock.title}, with {filed} and {'fresh' if fresh else 'the same'} dice"


def roll_back(sitting: Sitting, asked: kinds.Rollback, warrant: Warrant) -> str:
    clock, keep, fresh = choices(sitting, asked)
    opened = clock.origin or clock.opened_position
    to = (clock.closed_position or 0) - 1 if keep else opened
    what = f"rolled the game back to {described(sitting, asked)}"
    return _Restoring(sitting, to, opened, keep).run(warrant, what, fresh)


def last_rollback(sitting: Sitting) -> Logged | None:
    """The one that can be undone: no phase has run since that had not run before it."""
    last = next(reversed(logbook.of_kinds(sitting, "rollback")), None)
    if last is None:
        return None
    before = {c.prompt for c in sitting.clocks_ever(col(Clock.closed_position) < last.position)}
    since = {c.prompt for c in sitting.clocks(col(Clock.closed_position) > last.position)}
    return last if since <= before else None


def undoing(sitting: Sitting) -> tuple[int, str]:
    """The journal position that an undo would restore, and that in words."""
    last = last_rollback(sitting)
    if last is None:
        raise Declined("No rollback is recent enough to undo. Roll back to a phase by its name.")
    cut_short = sitting.clocks_ever(Clock.opened_position < last.position)[-1]
    return last.position - 1, f"going back to {cut_short.title}"


def undo(sitting: Sitting, warrant: Warrant) -> str:
    """Back to the moment before it. That is a rollback too, so it can be undone in turn."""
    to, words = undoing(sitting)
    restoring = _Restoring(sitting, to, to, keep=True, undoes=True)
    return restoring.run(warrant, f"undone the last rollback, {words}", fresh=False)


def _line(rollbacks: Sequence[Logged], end: int) -> set[int]:
    """The journal positions that led to one."""
    back_to = {one.position: one.entry.to for one in rollbacks}
    line = set()
    while end:
        line.add(end)
        end = back_to.get(end, end - 1)
    return line


class _Restoring:
    def __init__(
        self, sitting: Sitting, to: int, opened: int, keep: bool, undoes: bool = False
    ) -> None:
        self.sitting, self.game, self.db = sitting, sitting.game, sitting.db
        self.to, self.opened, self.keep, self.undoes = to, opened, keep, undoes
        self.earlier = logbook.of_kinds(sitting, "rollback")
        self.line = _line(self.earlier, to)

    def run(self, warrant: Warrant, what: str, fresh: bool) -> str:
        sitting, game = self.sitting, self.game
        before, was_over = sitting.state, game.status == "finished"
        salts = [one.entry.salt for one in self.earlier if one.position in self.line]
        game.salt = fresh_salt(len(self.earlier)) if fresh else ["", *salts][-1]
        seed = secrets.token_hex(32) if was_over else ""  # the old one has been mailed
        game.reseed = seed or game.reseed
        sitting.reload()
        self._set_aside()
        self._withdraw_mail()
        step: Step[object, object] = Step(sitting.state_at(self.to))
        dice = {"salt": game.salt, "seed": seed}
        sitting.record(step, kind="rollback", to=self.to, **dice, **warrant.entry(what))
        told = warrant.told(what)
        if not self._reopen():
            sitting.news.tell(told)
            results.send_news(sitting)
            return told
        self._reseat()
        for clock in sitting.open_clocks():
            if any(clock.prompt in seat.ahead for seat in sitting.players()):
                phases.open_up(sitting, clock)  # now, or after a pause they would beat newer ones
        readiness.ask_again(sitting)
        sitting.news.urgent.clear()
        commitment = f"The dice now come from a new secret seed, whose SHA-256 is {sha256(seed)}."
        lead = [told, STANDS_AGAIN if self.undoes else VOID, *[commitment] * was_over]
        board.send_notices(sitting, before, f"Back to {sitting.clock_for(None).title}", *lead)
        return told

    def _set_aside(self) -> None:
        """Mark all that is not on the line to the restored state."""
        db, game, line = self.db, self.game, self.line
        for clock in self.sitting.clocks_ever():
            was_live, clock.undone = not clock.undone, clock.closed_position not in line
            if was_live and clock.undone and clock.opened_position not in line:
                self._give_back_ahead(clock)
            clock.closed_at, clock.due_at = clock.closed_at or self.sitting.desk.now, None
        marks = select(Snapshot.position, Snapshot.undone).where(Snapshot.game_id == game.id)
        for position, undone in db.exec(marks).all():
            if undone == (position in line):
                one = (col(Snapshot.game_id) == game.id, col(Snapshot.position) == position)
                db.exec(update(Snapshot).where(*one).values(undone=not undone))

    def _give_back_ahead(self, clock: Clock) -> None:
        """Whoever orders ahead is usually away, and could not send them again."""
        for name, batches in clock.ahead.items():
            seat = self.sitting.seats[name]
            if seat.player_id and not self._changed_hands(seat, clock.opened_at):
                seat.ahead = {clock.prompt: batches} | seat.ahead

    def _changed_hands(self, seat: Seat, since: datetime) -> bool:
        held = tenures.of_game(self.sitting)
        return seat.bot or any(t.seat == seat.name and t.began_at > since for t in held)

    def _heard_since(self, seat: Seat, left: Logged) -> bool:
        given = logbook.of_kinds(self.sitting, "orders")
        ordered = any(x.entry.seat == seat.name and x.position > left.position for x in given)
        return ordered or self._changed_hands(seat, left.at)

    def _withdraw_mail(self) -> None:
        """Results that stand, but never went out, go with the notice."""
        sitting = self.sitting
        played = {clock.prompt: clock for clock in history.played(sitting)}
        seats = {seat.id: seat for seat in sitting.players()}
        unsent = col(Outbox.due_at).is_not(None) | (col(Outbox.withdrawn) & self.undoes)
        rows = select(Outbox).where(Outbox.game_id == self.game.id, unsent)
        for row in self.db.exec(rows.with_for_update()).all():
            post = posts.thawed(row.post)
            of_play = post.kind in ("results", "reminder") or post.shows not in ("", "map")
            undone = row.position is not None and row.position not in self.line
            stopped = bool(row.due_at) and of_play and post.kind != "start" and undone
            if stopped:
                row.due_at, row.withdrawn = None, True
            missed = stopped or (row.withdrawn and not undone)
            if missed and post.kind == "results" and post.phase in played and row.seat_id in seats:
                seat = seats[row.seat_id or 0]
                seat.reported = min(seat.reported, played[post.phase].opened_position)

    def _reopen(self) -> bool:
        """False if the restored game is over."""
        sitting, game = self.sitting, self.game
        agreed = [x for x in logbook.of_kinds(sitting, "finish") if x.position in self.line]
        game.agreed = msgspec.to_builtins(agreed[-1].entry.ending) if agreed else None
        game.trouble, game.proposal = "", None
        paused = game.status == "paused" and bool(sitting.prompts())
        game.status = "paused" if paused else "playing" if sitting.prompts() else "finished"
        game.paused_by, game.paused_at = (
            (game.paused_by, sitting.desk.now) if paused else ("", None)
        )
        steps.follow(sitting)
        for clock in sitting.open_clocks():
            same = sitting.clocks_ever(Clock.prompt == clock.prompt, Clock.id != clock.id)
            first = [c for c in same if c.opened_position in self.line][-1]
            clock.origin = first.origin or first.opened_position
            if self.keep:
                bots = [s for s in sitting.prompts()[clock.prompt].asked if sitting.seats[s].bot]
                ordered = [bot for bot in bots if orders.on_file(sitting, sitting.seats[bot])]
                clock.tended = ordered == bots
                clock.heard, clock.ahead = sorted({*first.heard, *ordered}), first.ahead
        for seat, clock in product(sitting.players(), sitting.clocks()):
            self._settle_ahead(seat, clock)
        return game.status != "finished"

    def _settle_ahead(self, seat: Seat, clock: Clock) -> None:
        """After an undo, a phase that orders were sent ahead for may be open, or over."""
        filed = clock.ahead.get(seat.name, [])
        new = seat.ahead.get(clock.prompt, [])
        new = new[len(filed) :] if new[: len(filed)] == filed else new
        orders.clear_ahead(seat, clock.prompt)
        if new and clock.closed_at is None:
            seat.ahead, clock.tended = seat.ahead | {clock.prompt: new}, False
        elif new:
            lines = "; ".join(line for lines in new for line in lines)
            why = f"{clock.title} stands as it was played, so these were not filed: {lines}."
            self.sitting.news.warn(why, seat.name)

    def _reseat(self) -> None:
        """Who holds each seat is not undone, but civil disorder for undone misses is."""
        sitting = self.sitting
        moves = [x for x in logbook.of_kinds(sitting, "leave", "rejoin") if x.position in self.line]
        left = {x.entry.seat: x for x in moves}
        for seat in sitting.in_play():
            last = left.get(seat.name)
            away = last is not None and last.entry.kind == "leave"
            empty = not seat.player_id and not seat.bot
            was_away = last is not None and away and last.position <= self.opened
            still = seat.disorder or (self.undoes and last and not self._heard_since(seat, last))
            stays_away = (empty and seat.disorder) or (was_away and still)
            seat.disorder, seat.votes = away, {}
            if stays_away:
                seating.into_disorder(sitting, seat)
            else:
                seating.bring_back(sitting, seat)
            if empty:
                seating.offer(sitting, seat)

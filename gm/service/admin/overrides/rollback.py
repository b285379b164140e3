"""Going back to an earlier phase. Nothing is deleted: the journal goes on from an older state."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from itertools import product

import msgspec
from sqlmodel import col, select, update

from gm.games.api import Step
from gm.games.replay import fresh_salt, sha256
from gm.service.accounts import seat_history
from gm.service.admin.overrides import board, kinds, staleness
from gm.service.clocks import readiness
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import audit_log, past_clocks, past_phases
from gm.service.notify import results
from gm.service.play import orders, phases
from gm.service.queues import mail_queue
from gm.service.running import seating, steps
from gm.store.tables import Clock, Outbox, Seat, Snapshot

VOID = "The results that you have had since then no longer count."
STANDS_AGAIN = "The results from before that rollback count again, and any since do not."


def target(game: LoadedGame, words: str) -> Clock:
    """Find a phase by its name or, as in njudge, by its number from 1."""
    clocks = game.clocks()
    if not words:
        found = past_phases.played(game)[-1:]
    elif words.isdecimal() and len(words) < 7:
        found = clocks[int(words) - 1 : int(words)]
    else:
        named = staleness.prompt_id(game, words)
        found = [clock for clock in clocks if clock.prompt.lower() == named]
    if not found:
        latest = ", ".join(clock.prompt for clock in past_phases.played(game)[-6:]) or "none"
        which = f"{words[:40]} has not" if words else "No phase has"
        raise Declined(f"{which} been played. The latest: {latest}.")
    return found[-1]


def defaults(game: LoadedGame) -> tuple[bool, bool]:
    """Return whether a rollback keeps the orders and draws fresh dice, unless the GM chooses."""
    return (False, True) if game.rules.acts_at_once else (True, False)


def choices(game: LoadedGame, asked: kinds.Rollback) -> tuple[Clock, bool, bool]:
    """Return the phase, whether its orders are kept, and whether its dice are fresh."""
    clock, (can_keep, usually_fresh) = target(game, asked.phase), defaults(game)
    if asked.keep_orders and not can_keep:
        raise Declined("In this game orders act at once, so a rollback cannot keep them.")
    keep = can_keep and asked.keep_orders is not False
    if keep and clock.closed_at is None:
        raise Declined(f"{clock.title} is open. To begin it again, roll back and clear its orders.")
    fresh = usually_fresh if asked.fresh_dice is None else asked.fresh_dice
    return clock, keep, fresh or game.row.status == "finished"


def described(game: LoadedGame, asked: kinds.Rollback) -> str:
    clock, keep, fresh = choices(game, asked)
    filed = "its orders kept" if keep else "its orders cleared"
    return f"{clock.title}, with {filed} and {'fresh' if fresh else 'the same'} dice"


def roll_back(game: LoadedGame, asked: kinds.Rollback, attribution: audit_log.Attribution) -> str:
    clock, keep, fresh = choices(game, asked)
    opened = clock.origin or clock.opened_position
    to = (clock.closed_position or 0) - 1 if keep else opened
    what = f"rolled the game back to {described(game, asked)}"
    return _Restoring(game, to, opened, keep).run(attribution, what, fresh)


def last_rollback(game: LoadedGame) -> audit_log.Logged | None:
    """Find the rollback that can be undone: no new phase has run since it."""
    last = next(reversed(audit_log.rollbacks(game)), None)
    if last is None:
        return None
    before = {c.prompt for c in game.all_clocks(col(Clock.closed_position) < last.position)}
    since = {c.prompt for c in game.clocks(col(Clock.closed_position) > last.position)}
    return last if since <= before else None


def undoing(game: LoadedGame) -> tuple[int, str]:
    """Return the journal position that an undo would restore, and its description."""
    last = last_rollback(game)
    if last is None:
        raise Declined("No rollback is recent enough to undo. Roll back to a phase by its name.")
    cut_short = game.all_clocks(Clock.opened_position < last.position)[-1]
    return last.position - 1, f"going back to {cut_short.title}"


def undo(game: LoadedGame, attribution: audit_log.Attribution) -> str:
    """Undo the last rollback. That is a rollback too, so it can be undone in turn."""
    to, words = undoing(game)
    restoring = _Restoring(game, to, to, keep=True, undoes=True)
    return restoring.run(attribution, f"undone the last rollback, {words}", fresh=False)


def _line(rollbacks: Sequence[audit_log.Logged], end: int) -> set[int]:
    """Return the journal positions that led to a given one."""
    back_to = {one.position: one.entry.to for one in rollbacks}
    line = set()
    while end:
        line.add(end)
        end = back_to.get(end, end - 1)
    return line


class _Restoring:
    def __init__(
        self, game: LoadedGame, to: int, opened: int, keep: bool, undoes: bool = False
    ) -> None:
        self.game, self.row, self.db = game, game.row, game.db
        self.to, self.opened, self.keep, self.undoes = to, opened, keep, undoes
        self.earlier = audit_log.of_kinds(game, "rollback")
        self.line = _line(self.earlier, to)

    def run(self, attribution: audit_log.Attribution, what: str, fresh: bool) -> str:
        loaded, game = self.game, self.row
        before, was_over = loaded.state, game.status == "finished"
        salts = [one.entry.salt for one in self.earlier if one.position in self.line]
        game.salt = fresh_salt(len(self.earlier)) if fresh else ["", *salts][-1]
        seed = secrets.token_hex(32) if was_over else ""  # the old one has been mailed
        game.reseed = seed or game.reseed
        loaded.reload()
        self._set_aside()
        self._withdraw_mail()
        step: Step[object, object] = Step(loaded.state_at(self.to))
        dice = {"salt": game.salt, "seed": seed}
        loaded.record(step, kind="rollback", to=self.to, **dice, **attribution.entry(what))
        told = attribution.told(what)
        if not self._reopen():
            loaded.news.tell(told)
            results.send_news(loaded)
            return told
        self._reseat()
        for clock in loaded.open_clocks():
            if any(clock.prompt in seat.ahead for seat in loaded.players()):
                phases.open_prompt(loaded, clock)  # or after a pause they would beat newer ones
        readiness.ask_again(loaded)
        loaded.news.urgent.clear()
        commitment = f"The dice now come from a new secret seed, whose SHA-256 is {sha256(seed)}."
        lead = [told, STANDS_AGAIN if self.undoes else VOID, *([commitment] if was_over else [])]
        board.send_notices(loaded, before, f"Back to {loaded.clock_for(None).title}", *lead)
        return told

    def _set_aside(self) -> None:
        """Mark all that is not on the line to the restored state."""
        db, game, line = self.db, self.row, self.line
        for clock in self.game.all_clocks():
            was_live, clock.undone = not clock.undone, clock.closed_position not in line
            if was_live and clock.undone and clock.opened_position not in line:
                self._give_back_ahead(clock)
            clock.closed_at, clock.due_at = clock.closed_at or self.game.tx.now, None
        marks = select(Snapshot.position, Snapshot.undone).where(Snapshot.game_id == game.id)
        for position, undone in db.exec(marks).all():
            if undone == (position in line):
                one = (col(Snapshot.game_id) == game.id, col(Snapshot.position) == position)
                db.exec(update(Snapshot).where(*one).values(undone=not undone))

    def _give_back_ahead(self, clock: Clock) -> None:
        """Give back orders that were sent ahead, since their senders are usually away."""
        for name, batches in clock.ahead.items():
            seat = self.game.seats[name]
            if seat.player_id and not self._changed_hands(seat, clock.opened_at):
                seat.ahead = {clock.prompt: batches} | seat.ahead

    def _changed_hands(self, seat: Seat, since: datetime) -> bool:
        held = seat_history.of_game(self.game)
        return seat.bot or any(t.seat == seat.name and t.began_at > since for t in held)

    def _active_since(self, seat: Seat, left: audit_log.Logged) -> bool:
        given = audit_log.of_kinds(self.game, "orders")
        ordered = any(x.entry.seat == seat.name and x.position > left.position for x in given)
        return ordered or self._changed_hands(seat, left.at)

    def _withdraw_mail(self) -> None:
        """Arrange for results that stand, but never went out, to go with the notice."""
        game = self.game
        played = {clock.prompt: clock for clock in past_phases.played(game)}
        seats = {seat.id: seat for seat in game.players()}
        unsent = col(Outbox.due_at).is_not(None) | (col(Outbox.withdrawn) & self.undoes)
        rows = select(Outbox).where(Outbox.game_id == self.row.id, unsent)
        for row in self.db.exec(rows.with_for_update()).all():
            mail = mail_queue.decode(row.post)
            of_play = mail.kind in ("results", "reminder") or mail.shows not in ("", "map")
            undone = row.position is not None and row.position not in self.line
            stopped = bool(row.due_at) and of_play and mail.kind != "start" and undone
            if stopped:
                row.due_at, row.withdrawn = None, True
            missed = stopped or (row.withdrawn and not undone)
            if missed and mail.kind == "results" and mail.phase in played and row.seat_id in seats:
                seat = seats[row.seat_id or 0]
                seat.reported = min(seat.reported, played[mail.phase].opened_position)

    def _reopen(self) -> bool:
        """Reopen the restored game's clocks. Return False if that game is over."""
        loaded, game = self.game, self.row
        agreed = [x for x in audit_log.of_kinds(loaded, "finish") if x.position in self.line]
        game.agreed = msgspec.to_builtins(agreed[-1].entry.ending) if agreed else None
        game.trouble, game.proposal = "", None
        paused = game.status == "paused" and bool(loaded.prompts())
        game.status = "paused" if paused else "playing" if loaded.prompts() else "finished"
        game.paused_by, game.paused_at = (game.paused_by, loaded.tx.now) if paused else ("", None)
        # The restored phase may begin with more hidden than the one before it left.
        for last in past_clocks.newest(loaded, 1):
            last.hid_nothing = False
        steps.sync_clocks(loaded)
        for clock in loaded.open_clocks():
            same = loaded.all_clocks(Clock.prompt == clock.prompt, Clock.id != clock.id)
            first = [c for c in same if c.opened_position in self.line][-1]
            clock.origin = first.origin or first.opened_position
            if self.keep:
                bots = [s for s in loaded.prompts()[clock.prompt].asked if loaded.seats[s].bot]
                ordered = [bot for bot in bots if orders.on_file(loaded, loaded.seats[bot])]
                clock.tended = ordered == bots
                clock.heard, clock.ahead = sorted({*first.heard, *ordered}), first.ahead
        for seat, clock in product(loaded.players(), loaded.clocks()):
            self._settle_ahead(seat, clock)
        return game.status != "finished"

    def _settle_ahead(self, seat: Seat, clock: Clock) -> None:
        """Settle orders sent ahead for a phase that, after an undo, is open or over."""
        filed = clock.ahead.get(seat.name, [])
        new = seat.ahead.get(clock.prompt, [])
        new = new[len(filed) :] if new[: len(filed)] == filed else new
        orders.clear_ahead(seat, clock.prompt)
        if new and clock.closed_at is None:
            seat.ahead, clock.tended = seat.ahead | {clock.prompt: new}, False
        elif new:
            lines = "; ".join(line for lines in new for line in lines)
            why = f"{clock.title} stands as it was played, so these were not filed: {lines}."
            self.game.news.warn(why, seat.name)

    def _reseat(self) -> None:
        """Undo civil disorder that came of undone misses. Who holds each seat stays."""
        game = self.game
        moves = [x for x in audit_log.of_kinds(game, "leave", "rejoin") if x.position in self.line]
        left = {x.entry.seat: x for x in moves}
        for seat in game.in_play():
            last = left.get(seat.name)
            away = last is not None and last.entry.kind == "leave"
            empty = not seat.player_id and not seat.bot
            was_away = last is not None and away and last.position <= self.opened
            still = seat.disorder or (self.undoes and last and not self._active_since(seat, last))
            stays_away = (empty and seat.disorder) or (was_away and still)
            seat.disorder, seat.votes = away, {}
            if stays_away:
                seating.into_disorder(game, seat)
            else:
                seating.bring_back(game, seat)
            if empty:
                seating.offer(game, seat)

"""Going back to an earlier phase. Nothing is deleted: the journal goes on from an older state."""

import secrets
from collections.abc import Sequence

import msgspec
from sqlmodel import col, select, update

from gm.games.api import Step
from gm.games.replay import fresh_salt, sha256
from gm.service import history, logbook, orders, readiness, results, seating, steps
from gm.service.judge import Declined
from gm.service.logbook import Logged, Warrant
from gm.service.overrides import board, kinds
from gm.service.overrides.clock import prompt_id
from gm.service.posts import Post
from gm.service.sitting import Sitting
from gm.store.tables import Clock, Outbox, Snapshot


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
    return next(reversed(logbook.of_kinds(sitting, "rollback")), None)


def undo(sitting: Sitting, warrant: Warrant) -> str:
    """Back to the moment before it. That is a rollback too, so it can be undone in turn."""
    last = last_rollback(sitting)
    if last is None:
        raise Declined("There has been no rollback to undo.")
    to = last.position - 1
    return _Restoring(sitting, to, to, keep=True).run(warrant, "undone the last rollback", False)


def _line(rollbacks: Sequence[Logged], end: int) -> set[int]:
    """The journal positions that led to one."""
    back_to = {one.position: one.entry.to for one in rollbacks}
    line = set()
    while end:
        line.add(end)
        end = back_to.get(end, end - 1)
    return line


class _Restoring:
    def __init__(self, sitting: Sitting, to: int, opened: int, keep: bool) -> None:
        self.sitting, self.game, self.db = sitting, sitting.game, sitting.db
        self.to, self.opened, self.keep = to, opened, keep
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
        step: Step[object, object] = Step(sitting.state_at(self.to))
        dice = {"salt": game.salt, "seed": seed}
        sitting.record(step, kind="rollback", to=self.to, **dice, **warrant.entry(what))
        told = warrant.told(what)
        if not self._reopen():
            sitting.news.tell(told)
            results.send_news(sitting)
            return told
        self._reseat()
        readiness.ask_again(sitting)
        sitting.news.urgent.clear()
        commitment = f"The dice now come from a new secret seed, whose SHA-256 is {sha256(seed)}."
        lead = [told, "Disregard the mails about what is undone.", *[commitment] * was_over]
        board.send_notices(sitting, before, f"Back to {sitting.clock_for(None).title}", *lead)
        return told

    def _set_aside(self) -> None:
        """Mark all that is not on the line to the restored state, and stop its unsent mail."""
        db, game, line = self.db, self.game, self.line
        for clock in self.sitting.clocks_ever():
            clock.undone = clock.closed_position not in line
            clock.closed_at, clock.due_at = clock.closed_at or self.sitting.desk.now, None
        marks = select(Snapshot.position, Snapshot.undone).where(Snapshot.game_id == game.id)
        for position, undone in db.exec(marks).all():
            if undone == (position in line):
                one = (col(Snapshot.game_id) == game.id, col(Snapshot.position) == position)
                db.exec(update(Snapshot).where(*one).values(undone=not undone))
        unsent = select(Outbox).where(Outbox.game_id == game.id, col(Outbox.due_at).is_not(None))
        for row in db.exec(unsent.with_for_update()).all():
            post = msgspec.json.decode(row.post, type=Post)
            of_play = post.kind in ("results", "reminder") or post.shows in ("report", "news")
            if of_play and post.kind != "start" and row.position and row.position not in line:
                row.due_at, row.withdrawn = None, True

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
                clock.tended = all(orders.on_file(sitting, sitting.seats[bot]) for bot in bots)
                clock.heard = first.heard
        return game.status != "finished"

    def _reseat(self) -> None:
        """Who holds each seat is not undone, but civil disorder for undone misses is."""
        sitting = self.sitting
        moves = [x for x in logbook.of_kinds(sitting, "leave", "rejoin") if x.position in self.line]
        left = {x.entry.seat: x for x in moves}
        for seat in sitting.in_play():
            last = left.get(seat.name)
            away = last is not None and last.entry.kind == "leave"
            empty = not seat.player_id and not seat.bot
            stays_away = seat.disorder and (
                empty or (last and away and last.position <= self.opened)
            )
            seat.disorder, seat.votes = away, {}
            if stays_away:
                seating.into_disorder(sitting, seat)
            else:
                seating.bring_back(sitting, seat)
            if empty:
                seating.offer(sitting, seat)

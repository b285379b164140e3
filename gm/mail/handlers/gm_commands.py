"""Carries out the commands of a mail that acts for a GM. docs/gm.md describes them."""

from collections.abc import Sequence
from dataclasses import replace

from gm.games.api import GM
from gm.mail.commands import types
from gm.mail.handlers import gm_lookups
from gm.mail.handlers.seat_commands import SeatHandler
from gm.mail.identity.identity import Identity
from gm.mail.reading import IncomingMail
from gm.service.accounts import gms
from gm.service.admin.overrides import acts, board, clock, staleness
from gm.service.admin.overrides import kinds as overrides
from gm.service.core.context import Declined, Transaction
from gm.service.lobby import adoption, invitations, joining, lobby
from gm.service.notify import watching
from gm.service.ops import exports

# These are about the open phase, and do not say which that is.
_ABOUT_THE_OPEN_PHASE = (
    overrides.Extend,
    overrides.SetTime,
    overrides.Edit,
    overrides.Orders,
    overrides.End,
    overrides.UndoRollback,
)
_OVERRIDING = (types.Override, types.SetTime, types.Pause, types.Replace, types.Release)

_IN_A_PREVIEW = (types.Adopt, types.Lookup, types.SignOn, types.Status, types.Map, types.Help)


class GmHandler(SeatHandler):
    def __init__(self, tx: Transaction, message: IncomingMail, who: Identity) -> None:
        super().__init__(tx, message, who)
        self._reason = ""
        self._previewing = self._halted = self._failed = False
        self._previewed: list[overrides.Override] = []
        is_reply = not who.by_password or bool(message.references)
        self._stale = staleness.why_mail_is_stale(self.game, self._answering, is_reply)

    def run(self, parsed: types.Parsed) -> bool:
        commands = parsed.commands
        self._reason = "; ".join(c.text for c in commands if isinstance(c, types.Reason))
        self._previewing = types.Preview() in commands
        # An unread line may be the correction that a PROCESS below it counts on.
        self._halted = any(problem.line for problem in parsed.problems)
        super().run(replace(parsed, commands=_gathered(commands)))
        return bool(commands)

    def carry_out(self, command: types.Command) -> None:
        if self._called_off:
            return
        game, said = self.game, self.answer.said
        match command:
            case types.Override(overrides.Settings(changes)) if self.requests.is_creating:
                self.requests.settle(changes)
            case types.ForPhase():
                halted, self._halted = self._halted, True
                staleness.check(game, staleness.Seen(phase=command.words))
                self._halted, self._stale = halted, ""
            case _ if isinstance(command, _OVERRIDING):
                self._override_in_order(command)
            case _ if self._previewing and not isinstance(command, _IN_A_PREVIEW):
                raise Declined("This mail asks for a preview, so the rest of it was not done.")
            case types.Fill() | types.Press() if self._failed:
                raise Declined("The rest of this mail was not done, since an override failed.")
            case types.Fill():
                joining.start(game)
                said.append(f"{game.row.name} has begun.")
            case types.CallOff():
                lobby.cancel(game)
                self._called_off = True
                said.append(f"{game.row.name} is called off.")
            case types.ListInvitations():
                lines = [f"{line}." for _, line in invitations.listed(game, self.holder)]
                said.extend(["Open invitations:", *lines] if lines else ["No invitation is open."])
            case types.CancelInvitation():
                said.append(invitations.cancel(game, self.holder, command.words))
            case types.TrueResults():
                said.append(watching.set_true_results(game, self.holder, command.on))
            case types.Adopt():
                self._adopt(command.text)
            case types.Lookup():
                self.count_lookup()
                self._look_up(command)
            case types.Orders():
                self._halted = True
                raise Declined("You have no units. To order for a seat, put BECOME and it above.")
            case _:
                super().carry_out(command)

    def _override_in_order(self, command: types.Command) -> None:
        """Make one override. Each may count on those above it, so a failure stops the rest."""
        self._failed = True
        if self._halted:
            raise Declined("An override was not made, since another line of this mail failed.")
        self._halted = True
        if isinstance(command, types.Release):
            staleness.check(self.game, staleness.Seen(stale_mail=self._stale))
            gms.must_not_play(self.game, self.holder)
            if self._previewing:
                raise Declined("Nothing was released, since this mail asks for a preview.")
            self.answer.said.append(clock.release(self.game))
        else:
            self._make(self._override(command))
        self._halted = self._failed = False

    def _override(self, command: types.Command) -> overrides.Override:
        game = self.game
        match command:
            case types.Pause():
                return overrides.Pause() if command.on else overrides.Resume()
            case types.Replace():
                return overrides.Replace(command.seat, command.address)
            case types.SetTime():
                return overrides.SetTime(command.which, clock.moment(game, command.words))
        assert isinstance(command, types.Override)
        return command.override

    def _make(self, override: overrides.Override) -> None:
        game = self.game
        if self._previewing:
            return self._preview(override)
        named = isinstance(override, overrides.Rollback | overrides.Process)
        undone = self._answering is not None and self._answering.undone
        bare = isinstance(override, overrides.Rollback) and not override.phase
        seen = None
        if isinstance(override, _ABOUT_THE_OPEN_PHASE) or bare or (named and undone):
            seen = staleness.Seen(stale_mail=self._stale)
        if not self._reason and game.started and not isinstance(override, acts.REASON_OPTIONAL):
            raise Declined('Nothing was done. Add a line such as "reason: the order was misread".')
        said = acts.make(game, self.holder, override, self._reason, seen)
        if isinstance(said, board.PartlyApplied):
            raise Declined(said)
        self.answer.said.append(said)
        if named:
            self._stale = ""
        return None

    def _preview(self, override: overrides.Override) -> None:
        self.count_lookup()
        seen = acts.preview(self.game, self.holder, override, self._previewed)
        how = 'This is a preview. To do it, put a reason in place of "preview".'
        if not self._previewed:
            self.answer.said.append(how)
        self._previewed.append(override)
        self.answer.sections += seen.sections
        self.show_map(self.game, seen.view, [])

    def _adopt(self, text: str) -> None:
        game, failed, self._failed = self.game, self._failed, True
        state = adoption.opening(game, adoption.read(game.rules, text))
        self._failed = failed
        said = "This is a preview." if self._previewing else adoption.adopt(game, text)
        self.answer.said.append(said)
        self.answer.files["views.txt"] = gm_lookups.opening_views(game, state)
        self.show_map(game, game.rules.view(state, GM), [])

    def _look_up(self, asked: types.Lookup) -> None:
        game, answer = self.game, self.answer
        if asked.at == "games":
            answer.sections += gm_lookups.games(self.tx, self.player)
            return
        gms.record_look(game, self.holder)
        if asked.at == "mails":
            answer.sections += gm_lookups.mails(game, asked.seat, self.player.timezone)
            answer.appendix += gm_lookups.sent_text(game, asked.seat)
        elif asked.at == "export" and self._previewing:
            raise Declined("An export has no preview.")
        elif asked.at == "export":
            name = f"{game.row.slug}-export.json"
            answer.files[name] = exports.for_gm(game, self.holder, self._reason)
            answer.said.append("The export is attached. It holds every secret of the game.")
        else:
            words, view, facts, sections = gm_lookups.board(game, asked)
            answer.said.append(words)
            answer.sections += sections
            self.show_map(game, view, facts)


def _gathered(commands: Sequence[types.Command]) -> tuple[types.Command, ...]:
    """Merge edits in a row into one, and give the orders below a BECOME to that seat."""
    gathered: list[types.Command] = []
    for command in commands:
        match gathered[-1] if gathered else None, command:
            case types.Override(overrides.Edit(above)), types.Override(overrides.Edit(lines)):
                gathered[-1] = types.Override(overrides.Edit(above + lines))
            case types.Override(overrides.Orders(seat, above, ready)), types.Orders(_, lines):
                gathered[-1] = types.Override(overrides.Orders(seat, above + lines, ready))
            case types.Override(overrides.Orders(seat, above, _)), types.Ready():
                gathered[-1] = types.Override(overrides.Orders(seat, above, ready=True))
            case types.Override(overrides.Orders()), types.ForPhase():
                gathered.insert(-1, command)
            case _, types.Become(seat):
                gathered.append(types.Override(overrides.Orders(seat, ())))
            case _, types.Reason() | types.Preview():
                pass
            case _:
                gathered.append(command)
    return tuple(gathered)

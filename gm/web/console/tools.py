"""The console's forms, and the override that each one makes. Each has a part of tool.html."""

from dataclasses import dataclass

from wtforms.validators import DataRequired

from gm.service.admin.overrides import clock, kinds, proposals
from gm.service.admin.overrides.kinds import Override
from gm.service.core import durations
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.setting_kinds import Length
from gm.service.core.setting_table import TIME, HouseRule
from gm.service.play import orders
from gm.store.tables import Seat
from gm.web.common import forms, settings_form

EXTENSION = HouseRule("", Length("15m 1h 6h 12h 1d 2d 3d 7d"), TIME, "Extend it by")
NO_SEAT = "Choose a seat."
LOSES_SEAT = "Whoever plays it now loses the seat at once, and everyone is told."
ENDS_GAME = "Everyone gets the final results and the record, which hides nothing."


def warning(game: LoadedGame, gm: Seat | None, override: Override) -> str:
    """Say what will happen if this GM confirms ending the game, or taking a seat away."""
    if proposals.is_needed(game, gm, override):
        return "You play too, so this is a proposal. It is done only if the other players approve."
    return ENDS_GAME if isinstance(override, kinds.End) else LOSES_SEAT


class ToolForm(forms.Form):
    """The fields of every console form."""

    stamp = forms.line()  # of the game as the page showed it
    reason = forms.line()
    sure = forms.line()


class OrdersForm(ToolForm):
    seat = forms.line(DataRequired(NO_SEAT))
    text = forms.text()
    ready = forms.flag()

    def override(self, game: LoadedGame) -> Override:
        lines = tuple(orders.lines_of(self.text.data))
        return kinds.Orders(self.seat.data, lines, self.ready.data)


class RollbackForm(ToolForm):
    phase = forms.line(DataRequired("Choose a phase."))
    orders = forms.line()
    dice = forms.line()

    def override(self, game: LoadedGame) -> Override:
        keep, fresh = self.orders.data == "keep", self.dice.data == "fresh"
        return kinds.Rollback(self.phase.data, keep, fresh)


class UndoForm(ToolForm):
    def override(self, game: LoadedGame) -> Override:
        return kinds.UndoRollback()


class EditForm(ToolForm):
    text = forms.text()

    def override(self, game: LoadedGame) -> Override:
        return kinds.Edit(tuple(orders.lines_of(self.text.data)))


class ProcessForm(ToolForm):
    phase = forms.line()

    def override(self, game: LoadedGame) -> Override:
        return kinds.Process(self.phase.data)


class DeadlineForm(ToolForm):
    which = forms.line()
    moment = forms.line()

    def override(self, game: LoadedGame) -> Override:
        by = settings_form.posted("by")
        if bool(by) == bool(self.moment.data):
            raise Declined("Give either a length to extend by, or a day and time.")
        if by:
            return kinds.Extend(durations.seconds(by))
        which: kinds.Time = self.which.data if self.which.data in ("grace", "start") else "deadline"
        return kinds.SetTime(which, clock.moment(game, self.moment.data))


class PauseForm(ToolForm):
    def override(self, game: LoadedGame) -> Override:
        return kinds.Resume() if self.do.data == "resume" else kinds.Pause()


class SeatsForm(ToolForm):
    seat = forms.line(DataRequired(NO_SEAT))
    successor = forms.line(name="with")
    address = forms.addresses()

    def override(self, game: LoadedGame) -> Override:
        if self.successor.data == "nobody":
            return kinds.Eject(self.seat.data)
        if self.successor.data == "bot":
            return kinds.Replace(self.seat.data)
        if not self.address.data:
            raise Declined(forms.NO_ADDRESS)
        return kinds.Replace(self.seat.data, self.address.data[0])


class ReaddressForm(ToolForm):
    seat = forms.line(DataRequired(NO_SEAT))
    address = forms.addresses(DataRequired(forms.NO_ADDRESS))

    def override(self, game: LoadedGame) -> Override:
        return kinds.Readdress(self.seat.data, self.address.data[0])


class ResendForm(ToolForm):
    what = forms.line(DataRequired(NO_SEAT))

    def override(self, game: LoadedGame) -> Override:
        return kinds.Resend(self.what.data)


class SettingsForm(ToolForm):
    def override(self, game: LoadedGame) -> Override:
        return kinds.Settings(settings_form.changes(game))


class GmsForm(ToolForm):
    address = forms.addresses(DataRequired(forms.NO_ADDRESS))

    def override(self, game: LoadedGame) -> Override:
        kind = kinds.Demote if self.do.data == "remove" else kinds.Promote
        return kind(self.address.data[0])


class EndForm(ToolForm):
    winner = forms.several()

    def override(self, game: LoadedGame) -> Override:
        return kinds.End(tuple(self.winner.data))


@dataclass(frozen=True)
class Tool:
    title: str
    hint: str
    form: type[ToolForm]
    after_end: bool = False  # it is offered in a finished game too

    def override(self, game: LoadedGame) -> Override:
        """Return the override that the posted form asks for."""
        override: Override = self.form.read().override(game)
        return override


TOOLS = {
    "orders": Tool("Enter orders", "for a player who is stranded or misread", OrdersForm),
    "rollback": Tool("Roll back", "reopen an earlier phase", RollbackForm, after_end=True),
    "undo": Tool("Undo the rollback", "as it was just before", UndoForm, after_end=True),
    "edit": Tool("Edit the board", "by tapping or typing", EditForm),
    "process": Tool("Resolve now", "with the orders on file", ProcessForm),
    "deadline": Tool("Move the deadline", "extend it, or set it", DeadlineForm),
    "pause": Tool("Pause or resume", "orders and press go on", PauseForm),
    "seats": Tool("Replace or eject", "a person, or a bot", SeatsForm),
    "readdress": Tool("Change a seat's address", "for a player who lost a mailbox", ReaddressForm),
    "resend": Tool("Send a mail again", "a seat's latest results", ResendForm, after_end=True),
    "settings": Tool("Change settings", "pace, press and misses", SettingsForm),
    "gms": Tool("Add or remove a GM", "with the same powers", GmsForm),
    "export": Tool("Export the game", "to move it to another host", ToolForm, after_end=True),
    "end": Tool("End the game", "with a win, a draw or no result", EndForm),
}

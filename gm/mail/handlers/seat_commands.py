"""Carries out the commands of a mail that acts for a seat."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import msgspec

from gm.mail.commands import types
from gm.mail.commands.types import Parsed
from gm.mail.handlers import duplicates, press_commands, scripts, table_commands
from gm.mail.handlers.general_commands import CommandHandler
from gm.mail.handlers.request_commands import RequestHandler
from gm.mail.identity.identity import Identity
from gm.mail.reading import IncomingMail
from gm.service.accounts import accounts
from gm.service.clocks import readiness
from gm.service.core import addresses
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat, viewer_of
from gm.service.play import ahead, orders, receipts, staleness, submit
from gm.service.play.submission import Request, Submission
from gm.service.queues import mail_queue
from gm.store.tables import Player, Seat

_WAIT = re.compile(r"(?i)(please )?(wait|hold on)\b")
_MORE_TO_COME = re.compile(
    r"(?i)\b(?:(?:don.?t|not) end|keep \w+ turn|not (?:yet )?(?:done|finished)|more to come)"
)


class SeatHandler(CommandHandler):
    def __init__(self, tx: Transaction, message: IncomingMail, who: Identity) -> None:
        super().__init__(tx, message, who)
        assert who.seat is not None
        self.own = self.game = LoadedGame(tx, who.seat.game_id)
        self.holder = tx.db.get_one(Seat, who.seat.id)
        self.seat = self.game.role(self.holder)  # the same, but for a second GM
        self.viewer = viewer_of(self.seat)
        self.player = tx.db.get_one(Player, self.holder.player_id)
        self._seat_id, self._player_id = self.holder.id, self.player.id
        self._answering = self.game.clock(who.clock_id) if who.clock_id else None
        self._submitted = Submission()  # by the commands so far
        self._unread = self._called_off = False
        self.requests = RequestHandler(tx, self.player.address, self.game.row.name, self.seat.name)
        self._wants_ready: bool | None = None

    def run(self, parsed: Parsed) -> bool:
        if addresses.same_account(self.message.sender, self.player.address):
            self.player.failing = ""
        press_commands.learn_ending(self.player, self.message, parsed)
        parsed = scripts.checked(self.game, self.seat, self.message, parsed, self.answer)
        # Orders that the reader had to leave out are as good as refused.
        # Those in held press are not: press never changes readiness.
        held = "\n".join(press.text for press in parsed.of(types.Press) if press.held)
        self._unread = any(
            p.about_orders or (self.game.rules.is_order(p.line) and p.line not in held)
            for p in parsed.problems
        )
        # "Wait for me please" is no command, but it must not leave its writer ready.
        self._unread |= any(_WAIT.match(line) for line in parsed.chat)
        game, commands = self.game, parsed.commands
        asks_for = {type(command) for command in commands}
        if parsed.aside and not (self._unread or asks_for & {types.Ready, types.Wait}):
            self._unread = True
            self.answer.warnings.append(
                f'"{parsed.aside}" names a place, but changed no order. If your orders are'
                ' as you want them, reply "ready".'
            )
        # A script that runs out may end the turn, which its writer may not have meant.
        unfinished = self._unread or bool(held) or types.Wait in asks_for
        unfinished |= any(map(_MORE_TO_COME.search, parsed.chat))
        blocks = [command for command in commands if isinstance(command, types.Orders)]
        if blocks and unfinished and game.rules.keeps_turn:
            commands = (*commands, types.Orders(blocks[-1].phase, (game.rules.keeps_turn,)))
        with receipts.pending(game, self.seat):
            if commands:
                confirms, leaves = types.Confirm in asks_for, types.Leave in asks_for
                for line in submit.begin_mail(game, self.seat, confirms, leaves):
                    self.answer.said.append(f'"{line}" is taken back.')
            acted = super().run(replace(parsed, commands=_merged(commands)))
        self.answer.shows_orders |= not acted
        return acted

    def conclude(self) -> None:
        if self._called_off:
            return
        if self._unread:
            self._mark_incomplete()
        if self._wants_ready is not None:
            self._submit_readiness()

    def carry_out(self, command: types.Command) -> None:
        game, seat, said = self.game, self.seat, self.answer.said
        match command:
            case _ if isinstance(command, table_commands.TableCommand):
                said.append(table_commands.carry_out(game, seat, command))
                self.answer.shows_orders |= isinstance(command, types.Vote | types.Absence)
            case types.SiteReceipts():
                self.player.site_receipts = command.on
                said.append(f"Mailed receipts for the site are {'on' if command.on else 'off'}.")
            case types.ForgetAddress():
                said.append(accounts.drop_alias(self.tx, self.player, command.address))
            case types.Orders():
                self._orders(command.phase, command.lines)
            case types.Ready() | types.Wait():
                self._wants_ready = isinstance(command, types.Ready)
            case types.ShowOrders() | types.SignOn():
                self.answer.shows_orders = True
            case types.Confirm(code=""):
                self._add(submit.confirm(game, seat))
            case types.Clear():
                named = command.phase and orders.prompt_named(game, seat, command.phase)
                orders.clear_ahead(seat, named or None)
                said.append(ahead.cleared_text(game, named))
                self.answer.shows_orders = True
            case types.Press():
                press_commands.send(game, seat, self.who, self.message, command, self.answer)
            case types.PastPress():
                self.count_lookup()
                press_commands.past(game, seat, command, self.answer)
            case types.ReadyWhenIdle():
                said.append(orders.set_ready_when_idle(game, seat, command.on))
            case types.Reminders():
                self.player.reminders = command.on
                said.append(f"Reminders are {'on' if command.on else 'off'}, in all your games.")
            case types.RenewToken():
                self.holder.token_round += 1
                said.append("Older mails no longer act for you. Reply to this one, or a later one.")
            case types.SetPassword():
                accounts.ask_password(
                    self.tx, self.player, self.holder, command.password, game.row.name
                )
                said.append(
                    "The password changes once you answer the mail that asks you to confirm."
                )
            case _:
                super().carry_out(command)

    def _orders(self, phase: str | None, lines: Sequence[str]) -> None:
        game, seat = self.game, self.seat
        try:
            prompt = None if phase is None else orders.prompt_named(game, seat, phase)
            is_resent = partial(duplicates.is_repeat, game, seat, self.message, lines)
            seen = None if prompt else self._seen()
            named = [ahead.heading(prompt)] if prompt and game.rules.rank(prompt) else []
            request = Request([*named, *lines], via="mail", seen=seen, is_resent=is_resent)
            result = submit.submit(game, seat, request)
            self._unread |= bool(result.to_correct)  # whatever the mail's other orders come to
            self._add(result)
        except Declined as no:
            self._mark_incomplete()
            for line in lines[:20]:
                self.answer.problem(line, str(no))

    def _seen(self) -> staleness.Reply | None:
        token = mail_queue.find_token(self.tx, self.who.code)
        invitation = token.invitation if token and token.seat_id == self.seat.id else None
        return staleness.Reply(self._answering, invitation) if self._answering else None

    def _add(self, result: Submission) -> None:
        self.answer.add(result)
        self._submitted.merge(result)

    def _mark_incomplete(self) -> None:
        self._submitted.incomplete = self.answer.shows_orders = True
        readiness.mark_unsure(self.game, self.seat)

    def _submit_readiness(self) -> None:
        self.answer.shows_orders = True
        request = Request(
            ready=self._wants_ready,
            via="mail",
            seen=self._seen(),
            earlier=self._submitted,
            doubt=self._doubt_about_ready(),
        )
        result = submit.submit(self.game, self.seat, request)
        if why := result.why_not_ready:
            raise Declined(f'"ready" was not taken: {why} Send it again if you mean it.')
        self._add(result)

    def _doubt_about_ready(self) -> str:
        """Return why the word "ready" may have been chat, or ""."""
        game = self.game
        if not game.started or game.row.status == "finished":
            return ""
        if game.prompts()[game.clock_for(self.seat).prompt].setup:
            return "it would leave your choice to the default."
        silent = self.seat.name not in game.clock_for(self.seat).heard
        sentences = any(len(line.split()) > 2 for line in self.answer.passed_over)
        if silent and sentences and game.rules.unordered(game.view(self.viewer)):
            return "you have given no order, and some lines were passed over as chat."
        return ""

    def is_gone(self) -> bool:
        """Whether the mail has ended its writer's time in the seat, or the game itself."""
        seat = self.tx.db.get(Seat, self._seat_id)
        return seat is None or seat.player_id != self._player_id

    def reply(self) -> None:
        if self.who.by_password and not accounts.has_address(
            self.tx, self.player, self.message.sender
        ):
            self.answer.said.append(
                f"This answers a SIGNON from {self.message.sender}, not registered to you."
            )
        if is_gm_seat(self.holder) and (gm := self.game.gm_seat(self.player)):
            self._seat_id = gm.id  # a second GM who removes the first takes that seat
        if self.is_gone():
            mail = self.answer.to_mail(in_reply_to=self.message.message_id)
            mail_queue.to_address(self.tx, self.requests.address, mail)
            return
        # Loaded afresh, since a confirmed request may have changed the game.
        seat = self.tx.db.get_one(Seat, self._seat_id)
        game = LoadedGame(self.tx, seat.game_id)
        # In a thread of press, a reply to this receipt would be taken for more press.
        answered = "" if self.who.press_id else self.message.message_id
        mail = receipts.mail_for(game, game.role(seat), self.answer, answered)
        if mail.shows == "brief" and self._map:
            mail = msgspec.structs.replace(mail, shows="report")
        mail_queue.to_holder(game, seat, mail if mail.shows else self.with_map(mail))


def _merged(commands: Sequence[types.Command]) -> tuple[types.Command, ...]:
    """Merge all of a mail's orders for one phase into one command, wherever they stand."""
    merged: list[types.Command] = []
    blocks: dict[str | None, tuple[int, tuple[str, ...]]] = {}
    for command in commands:
        if isinstance(command, types.Clear):
            blocks = {phase: block for phase, block in blocks.items() if phase is None}
        if not isinstance(command, types.Orders):
            merged.append(command)
            continue
        at, earlier = blocks.get(command.phase, (len(merged), ()))
        blocks[command.phase] = at, earlier + command.lines
        merged[at : at + 1] = [types.Orders(command.phase, earlier + command.lines)]
    return tuple(merged)

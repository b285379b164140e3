"""Carries out the commands that anyone may send, and gathers the one reply."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from gm.games.api import PUBLIC, Line, Section
from gm.mail.commands import types
from gm.mail.commands.entry import Permission
from gm.mail.commands.not_offered import ONLY_THE_GM
from gm.mail.commands.table import permission
from gm.mail.commands.types import Parsed
from gm.mail.handlers import help_pages, lookups, sandbox_command
from gm.mail.handlers.request_commands import ONE_STEP_LEFT, RequestCommand, RequestHandler
from gm.mail.identity.identity import Identity
from gm.mail.parser.transcript import is_personal
from gm.mail.reading import IncomingMail
from gm.render import manual
from gm.service.accounts import accounts, seat_history
from gm.service.admin.overrides.kinds import Settings
from gm.service.core import access, wording
from gm.service.core.context import Declined, Transaction
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.core.settings import ADDRESS
from gm.service.history import audit_log, past_phases
from gm.service.lobby import listings, lobby, requests
from gm.service.notify import house_rules
from gm.service.play.receipts import Answer
from gm.service.press import press
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Player, Seat

# Each can be long, and one mail gets one reply.
MOST_LOOKUPS = 5
NO_RECORD = "This address is not registered, so it has no record."
NOT_SIGNED_ON = (
    "This mail is tied to no seat, so no order was filed and no press was sent."
    " Reply to a mail of your game, or begin with a SIGNON line."
)


class CommandHandler:
    def __init__(self, tx: Transaction, message: IncomingMail, who: Identity) -> None:
        self.tx = tx
        self.message = message
        self.who = who
        self.answer = Answer()
        self.own: LoadedGame | None = None
        self.viewer = PUBLIC
        self._map: tuple[str, Any, list[Any]] | None = None
        self._lookups = 0
        self._wants_seat = False
        self.requests = RequestHandler(tx, message.sender)
        self._codes: list[str] = []
        self._held_before: set[int] = set()

    def run(self, parsed: Parsed) -> bool:
        """Carry out a mail's commands, and return whether it had any."""
        if self.own is None:
            self._held_before = {seat.id for seat in self._held()}
        for problem in parsed.problems:
            self.answer.problem(problem.line, problem.why)
        self.answer.passed_over += parsed.chat
        self.answer.personal = self.own is None or any(map(is_personal, parsed.commands))
        for command in parsed.commands:
            with self.declining():
                self.carry_out(command)
        with self.declining():
            self.conclude()
        # Last, since these may take the seat from under the mail.
        for code in self._codes:
            with self.declining():
                self._confirm(code)
        with self.declining():
            self.answer.said += self.requests.send(proven=self.own is not None)
        return bool(parsed.commands)

    @contextmanager
    def declining(self) -> Iterator[None]:
        try:
            yield
        except Declined as no:
            for why in str(no).splitlines():
                self.answer.problem("", why)

    def conclude(self) -> None:
        """Do what has to wait until all of a seat's commands are done."""

    def _confirm(self, code: str) -> None:
        pending = accounts.pending(self.tx, code)
        if pending is None:
            raise Declined("Nothing was confirmed: the code is wrong, spent or too old.")
        if requests.waiting(pending):
            wishes, self.requests.wishes = self.requests.wishes, None
            self.answer.said += requests.confirm(self.tx, pending, wishes)
        else:
            self.answer.said.append(accounts.confirm(self.tx, pending))

    def carry_out(self, command: types.Command) -> None:
        said = self.answer.said
        match command:
            case types.Help():
                self.count_lookup()
                seat = self.seat_in(self.own) if self.own else ""
                self.answer.appendix += help_pages.page(self.own, seat, command.topic)
            case types.Get():
                self._get(command.file)
            case types.Map():
                game, viewer = self._game(command.game)
                self.show_map(game, *past_phases.latest(game, viewer))
                said.append(f"The map of {game.row.name} is with this mail.")
            case types.Status():
                self.answer.sections += lookups.status(*self._game(command.game))
            case types.History():
                if self.own and command.game in (c.prompt.lower() for c in self.own.clocks()):
                    command = dataclasses.replace(command, game="", phase=command.game)
                self.answer.sections += lookups.past(*self._game(command.game), command)
            case types.Chart():
                self.answer.sections.append(lookups.chart(*self._game(command.game)))
            case types.Sandbox() if self.own:
                game, viewer = self._game("")
                tried = sandbox_command.answer(game, viewer, command.lines)
                self.answer.sections += tried.sections
                if tried.view is not None:
                    self.show_map(game, tried.view, tried.facts)
            case types.ShowOverrides():
                game = self._game(command.game)[0]
                reasons = access.reads_reasons(game, self._asker())
                log = audit_log.section(game, reasons=reasons)
                self.answer.sections.append(replace(log, lines=log.lines or (Line("none"),)))
            case types.Override(Settings(changes)) if self.requests.is_creating:
                self.requests.settle(changes)
            case types.ListGames():
                self._list(command)
            case types.Register():
                accounts.register(self.tx, self.message.sender, command.name)
                said.append("To finish registering, answer the mail that asks you to confirm.")
            case types.IAmAlso():
                self._also(command.address)
            case types.Confirm():
                self._codes.append(command.code or self.who.code)
            case types.SetAddress():
                self._move(command.addresses or [self.message.sender])
            case types.Record():
                player = accounts.find(self.tx, self.requests.address)
                said.append(str(seat_history.punctuality(self.tx, player)) if player else NO_RECORD)
            case _ if isinstance(command, RequestCommand):
                self.requests.add(command)
            case _ if permission(command) is Permission.GM and self.own:
                raise Declined(ONLY_THE_GM)
            case _ if permission(command) is not Permission.ANYONE and not self._wants_seat:
                self._wants_seat = True
                raise Declined(NOT_SIGNED_ON)

    def count_lookup(self) -> None:
        self._lookups += 1
        if self._lookups > MOST_LOOKUPS:
            raise Declined(f"One mail may look up {MOST_LOOKUPS} things; the rest were left out.")

    def show_map(self, game: LoadedGame, view: Any, facts: list[Any]) -> None:
        self._map = (game.row.ruleset, view, facts)

    def _game(self, name: str) -> tuple[LoadedGame, str]:
        """Return a game and its viewer. In any game but its seat's, a mail is a spectator."""
        self.count_lookup()
        if self.own and name in ("", self.own.row.slug):
            return self.own, self.viewer
        if not name:
            raise Declined("Name the game too, as in: STATUS lantern. LIST names yours.")
        # Not locked: two mails that each looked at the other's game would wait for ever.
        return access.game(self.tx.without_lock(), name, self._asker()), PUBLIC

    def _asker(self) -> Player | None:
        """Return who gets the answer. A forged From shows its forger nothing."""
        return accounts.find(self.tx, self.requests.address)

    def seat_in(self, game: LoadedGame) -> str:
        return game.role(self.who.seat).name if self.who.seat and game is self.own else ""

    def _get(self, name: str) -> None:
        if name == "record" and self.own:
            self.answer.files[f"{self.own.row.slug}-record.json"] = self.own.final_record()
            self.answer.said.append("The game's record is attached.")
            return
        page = self.own.row.ruleset if name == "rules" and self.own else name.removesuffix(".md")
        text = manual.markdown(page)
        if text is None:
            raise Declined(f"There is no page {name}. GET sends: {', '.join(manual.pages())}.")
        if name == "rules" and self.own:
            self.answer.sections.append(house_rules.table_rules(self.own))
        self.answer.files[f"{page}.txt"] = text
        self.answer.said.append(f"The page {page} is attached.")

    def _list(self, command: types.ListGames) -> None:
        if command.game:
            loaded, viewer = self._game(command.game)
            self.answer.sections += lookups.description(loaded, self.seat_in(loaded))
            self.answer.sections += lookups.status(loaded, viewer) if loaded.started else ()
            return
        tx = self.tx.without_lock()
        self.answer.personal = True  # it names the writer's unlisted games
        ids = [game.id for game in listings.newest(tx, self._asker())]
        games = sorted(listings.loaded(tx, ids).values(), key=lambda game: game.row.slug)
        lines = tuple(Line(lookups.one_line(loaded)) for loaded in games)
        self.answer.sections.append(Section("Games", lines or (Line("none"),)))
        if len(games) == listings.MOST_LISTED:
            self.answer.said.append("Only the newest games are listed. LIST and a name finds any.")
        for loaded in games if command.full else ():
            self.answer.sections += lookups.description(loaded, "")

    def _move(self, addresses: Sequence[str]) -> None:
        player = accounts.find(self.tx, self.requests.address)
        if player is None:
            raise Declined(
                "This address is not registered. Write from the one that is."
                f" {wording.LOST_MAILBOX}"
            )
        if len(addresses) > 1:
            raise Declined("Mail goes to one address. Name one; I AM ALSO adds senders.")
        sent = accounts.ask_address(self.tx, player, addresses[0], only_alias=False)
        if player.failing or self.message.sender != player.address:
            self.answer.said += [sent, wording.LOST_MAILBOX]
        else:
            self.answer.said.append(ONE_STEP_LEFT)

    def _also(self, named: str) -> None:
        """Ask to link two addresses. The reply never says whether either is registered."""
        sender = self.message.sender
        for known, new in ((named, sender), (sender, named)):
            if player := accounts.find(self.tx, known):
                accounts.ask_address(self.tx, player, new, only_alias=True)
                break
        self.answer.said.append("If either address is registered, it has been asked to confirm.")
        self.answer.said.append(wording.LOST_MAILBOX)

    def with_map(self, mail: OutgoingMail) -> OutgoingMail:
        if self._map is None:
            return mail
        ruleset, view, facts = self._map
        return replace(mail_queue.with_view(mail, "map", view, facts), map_ruleset=ruleset)

    def _held(self) -> list[Seat]:
        player = accounts.find(self.tx, self.message.sender)
        seats = lobby.seats_of(self.tx, player) if player else ()
        return [seat for game, seat in seats if game.status != "finished"]

    def reply(self) -> None:
        mail = self.with_map(self.answer.to_mail(in_reply_to=self.message.message_id))
        if mail.lead == (ONE_STEP_LEFT,) and not (mail.sections or mail.appendix):
            return  # the question is the mail to answer, so it should be the newest
        held = self._held()
        playing = [seat for seat in held if seat.id not in self._held_before]
        playing = [seat for seat in playing if not is_gm_seat(seat)] or playing
        if self._wants_seat and not playing:
            playing = [seat for seat in held if not is_gm_seat(seat)]
        if len(playing) == 1:
            # It goes to the registered address with that seat's token, so a reply will do.
            game = LoadedGame(self.tx, playing[0].game_id)
            role = press.label(game.role(playing[0]).name)
            hint = f"You can reply to this mail: it acts for {role} in {game.row.name}."
            mail_queue.to_holder(game, playing[0], replace(mail, lead=(*mail.lead, hint)))
        elif ADDRESS.fullmatch(self.message.sender):
            mail_queue.to_address(self.tx, self.message.sender, mail)

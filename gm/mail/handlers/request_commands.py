"""The commands of one mail that reach outside any seat, gathered into requests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from gm.mail.commands import types
from gm.service.accounts import accounts
from gm.service.core import plans
from gm.service.core.context import Declined, Transaction
from gm.service.core.setting_kinds import Zone
from gm.service.lobby import listings, request_types, requests

ONE_STEP_LEFT = "One step is left: answer the mail that asks you to confirm."

RequestCommand = (
    types.Create
    | types.BecomeMaster
    | types.Invite
    | types.Join
    | types.Prefer
    | types.Leave
    | types.TakeOver
    | types.Watch
    | types.SetZone
    | types.DeleteAccount
)


@dataclass
class RequestHandler:
    tx: Transaction
    address: str
    own_game: str = ""
    own_seat: str = ""
    asked: list[request_types.AnyRequest] = field(default_factory=list)
    wishes: str | None = None
    _created: str = ""
    _failed: bool = False

    def add(self, command: RequestCommand) -> None:
        asked = self.asked
        match command:
            case types.Create():
                self._failed = True  # so that the lines below it do not go astray
                plan = plans.from_words(command.name, self.address, [*command.words])
                asked.append(request_types.Create(plan))
                self._created, self._failed = command.name, False
                if command.password:
                    self.add(types.Join(command.name, password=command.password))
            case _ if self._failed:
                pass
            case types.BecomeMaster():
                joins = [
                    r
                    for r in asked
                    if isinstance(r, request_types.Join) and r.game == self._created
                ]
                asked[:] = [request for request in asked if request not in joins]
                password = "".join(join.password for join in joins[:1])
                self._amend(lambda made: replace(made, password=password))
            case types.Invite():
                if not (self._created or self.own_game):
                    raise Declined("To invite people, reply to a mail of the game that you run.")
                game = self._created or self.own_game
                asked.append(request_types.Invite(game, command.addresses, command.seat))
            case types.Join():
                game = command.game or self._next_game()
                asked.append(
                    request_types.Join(game, command.code, None, _hashed(command.password))
                )
            case types.Prefer():
                self.wishes = command.words
            case types.Leave():
                if not (command.game or self.own_game):
                    raise Declined('Name the game, as in "leave game lantern".')
                seat = "" if command.game else self.own_seat
                asked.append(request_types.Leave(command.game or self.own_game, seat))
            case types.TakeOver():
                password = _hashed(command.password)
                asked.append(
                    request_types.TakeOver(command.game, command.seat, command.code, password)
                )
            case types.Watch():
                asked.append(request_types.Watch(command.game, command.on, command.password))
            case types.SetZone():
                asked.append(request_types.SetZone(Zone().read(command.words)))
            case types.DeleteAccount():
                asked.append(request_types.DeleteAccount())

    @property
    def is_creating(self) -> bool:
        return bool(self._created) or self._failed

    def settle(self, changes: Mapping[str, str]) -> None:
        """Set house rules for the game that this mail creates."""
        self._amend(lambda made: replace(made, plan=plans.with_settings(made.plan, changes)))

    def _amend(self, change: Callable[[request_types.Create], request_types.Create]) -> None:
        for at, request in enumerate(self.asked):
            if isinstance(request, request_types.Create) and request.plan.name == self._created:
                self.asked[at] = change(request)

    def _next_game(self) -> str:
        games, _ = listings.open_games(self.tx, listings.FORMING, size=1)
        if not games:
            raise Declined("No listed game is forming.")
        return games[0].row.name

    def send(self, proven: bool) -> list[str]:
        """Make the requests, or ask to confirm them. `proven`: the mail acted for a seat."""
        joins = [r for r in self.asked if isinstance(r, request_types.Join)]
        if self.wishes is not None and not joins:
            raise Declined(
                "Preferences go in the same mail as JOIN, or as the CONFIRM of an invitation."
            )
        if not self.asked:
            return []
        asked = [
            replace(r, wishes=self.wishes) if isinstance(r, request_types.Join) else r
            for r in self.asked
        ]
        player = accounts.find(self.tx, self.address)
        final = any(isinstance(r, request_types.Leave | request_types.DeleteAccount) for r in asked)
        harmless = all(isinstance(r, request_types.Watch) and not r.on for r in asked)
        if player and not final and (proven or harmless):
            return requests.run_all(self.tx, player, asked)
        requests.ask(self.tx, self.address, asked)
        return [ONE_STEP_LEFT]


def _hashed(password: str) -> str:
    return password and accounts.hashed_password(password)

"""The desert's powers, and the 7 and the knight while the robber is removed (G16 to G18)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from gm.games.catan import development, robber
from gm.games.catan.game import Game
from gm.games.catan.gods import facts
from gm.games.catan.gods.power import DECLINE, Answer, Power
from gm.games.catan.gods.state import BANISHED, banished
from gm.games.catan.parts import Args, Order
from gm.games.catan.state import NOBODY, NOWHERE, Choice, Table, View
from gm.games.catan.words import Refused, Words, listed, some

if TYPE_CHECKING:
    from gm.games.catan.rules import Rules

MOST_STOLEN = 3


def _vet_victim(view: View, victim: int) -> None:
    if victim == view.seat:
        raise Refused("you cannot rob yourself")
    if victim in view.table.out:
        raise Refused(f"{view.table.seats[victim]} has left the game")


class Steal(Answer):
    name = "steal"
    takes = "PLAYER [PLAYER [PLAYER]]"
    keywords = ("cards", "from")
    runs_on = True

    def read(self, words: Words) -> Args:
        """Also as "2 cards from Blue and 1 from White"."""
        victims: list[int] = []
        while words.left or not victims:
            count = int(words.left.pop(0)) if words.at_number() else 1
            if not 0 < count <= MOST_STOLEN:
                raise Refused(f"a prayer steals 1 to {MOST_STOLEN} cards")
            words.skip("a")
            words.skip("card", "cards")
            words.skip("from")
            victims += [words.seat()] * count
            words.said += words.said[-1:] * (count - 1)
        return tuple(victims)


class Stealing(Power):
    kind = "steal"
    title = "stealing"
    verbs = (Steal.name,)
    mistaken = {"steal card": Steal.name}
    what = "resource card"

    def piles(self, table: Table) -> tuple[int, ...]:
        return table.held

    def wording(self, view: View, choice: Choice) -> str:
        count = choice.args[0]
        return f"steal {some(count, self.what)}" + ", naming a player for each" * (count > 1)

    def _line(self, table: Table, victims: Iterable[int]) -> str:
        return " ".join([self.kind, *(table.seats[seat] for seat in victims)])

    def uses(self, view: View, choice: Choice) -> Iterator[str]:
        """Every split of as many cards as can be had."""
        piles, rivals = self.piles(view.table), view.table.rivals(view.seat)
        count = min(choice.args[0], sum(piles[seat] for seat in rivals))
        for victims in combinations_with_replacement(rivals, count):
            if victims and all(victims.count(seat) <= piles[seat] for seat in victims):
                yield self._line(view.table, victims)

    def default(self, view: View, choice: Choice) -> str:
        """G27."""
        piles = self.piles(view.table)
        left, victims = {seat: piles[seat] for seat in view.table.rivals(view.seat)}, []
        for _ in range(min(choice.args[0], sum(left.values()))):
            victims.append(max(left, key=left.__getitem__))
            left[victims[-1]] -= 1
        return self._line(view.table, victims) if victims else DECLINE

    def example(self, view: View, choice: Choice) -> str:
        return self.default(view, choice)

    def vet_use(self, view: View, choice: Choice, order: Order) -> None:
        if len(order.args) > choice.args[0]:
            raise Refused(f"you may steal only {some(choice.args[0], 'card')}")
        for victim, count in Counter(order.args).items():
            _vet_victim(view, victim)
            if count > (held := self.piles(view.table)[victim]):
                pile = f"only {some(held, self.what)}" if held else f"no {self.what}"
                raise Refused(f"{view.table.seats[victim]} holds {pile}")

    def use(self, game: Game, seat: int, choice: Choice, args: Args) -> None:
        for victim in args:
            game.steal(seat, victim)


class StealCard(Answer):
    name = "steal card"
    aliases = (
        "steal development card",
        "steal a development card",
        "steal dev card",
        "steal a dev card",
    )
    takes = "PLAYER"

    def read(self, words: Words) -> Args:
        words.skip("from")
        return (words.seat(),)


class StealingCard(Stealing):
    kind = "steal card"
    title = "stealing a development card"
    verbs = (StealCard.name,)
    mistaken = {Steal.name: StealCard.name}
    what = "face-down development card"

    def piles(self, table: Table) -> tuple[int, ...]:
        return table.face_down

    def use(self, game: Game, seat: int, choice: Choice, args: Args) -> None:
        (victim,) = args
        cards = game.hands[victim].face_down
        card = cards[game.draw(len(cards))]
        game.lose_card(victim, card)
        game.informed = True
        seen = facts.CardStolen(seat, victim, card)
        game.whisper((seat, victim), seen, facts.CardStolen(seat, victim))
        self.rules.gain_card(game, seat, card)


class Banish(Answer):
    name = "banish"
    aliases = ("banish robber", "remove robber")


class Restore(Answer):
    name = "restore"
    aliases = ("restore robber",)
    takes = "HEX"

    def read(self, words: Words) -> Args:
        words.skip("to", "on", "at")
        return (words.hex(),)


class Banishing(Power):
    kind = "banish"
    title = "removing or restoring the robber"
    verbs = (Banish.name, Restore.name)

    def wording(self, view: View, choice: Choice) -> str:
        return "put the robber back on land" if banished(view.table) else "remove the robber"

    def uses(self, view: View, choice: Choice) -> Iterator[str]:
        board = view.table.board
        if banished(view.table):
            yield from (f"restore {board.frame.hex_names[hex]}" for hex in board.land)
        else:
            yield "banish"

    def example(self, view: View, choice: Choice) -> str:
        return f"restore {robber.usual_hex(self.rules, view)}" if banished(view.table) else "banish"

    def vet_use(self, view: View, choice: Choice, order: Order) -> None:
        if banished(view.table) and not order.args:
            raise Refused("the robber has been removed already")
        if order.args:
            if not banished(view.table):
                raise Refused("the robber has not been removed")
            robber.vet_hideout(self.rules, view.table, order.args[0])

    def use(self, game: Game, seat: int, choice: Choice, args: Args) -> None:
        BANISHED.set(game.table, 0, int(not args))
        if args:
            game.move_robber(seat, args[0])
        else:
            game.table.robber = NOWHERE
            game.tell(facts.RobberBanished(seat))


# A raid is a hex and a victim, as in the base game. Without the robber it has no hex.


def holders(table: Table, seat: int) -> list[int]:
    return [rival for rival in table.rivals(seat) if table.held[rival]]


def _read_raid(words: Words) -> Args:
    for fillers in (("on", "steal", "rob"), ("from",)):
        words.skip(*fillers)
    if words.at_seat() or not words.left:
        return NOWHERE, words.seat() if words.left else NOBODY
    return robber.read_raid(words)


def _vet_raid(rules: "Rules", view: View, verb: str, hex: int, victim: int) -> None:
    table = view.table
    name = "" if victim == NOBODY else table.seats[victim]
    if not banished(table):
        if hex == NOWHERE:
            raise Refused(f"the robber is in play, so write {verb} HEX [PLAYER]")
        robber.vet_raid(rules, view, hex, victim)
    elif hex != NOWHERE:
        why = "the robber has been removed, so name only a player to rob"
        raise Refused(why, suggestions=[f"{verb} {name}".strip()])
    elif name:
        _vet_victim(view, victim)
        if not table.held[victim] and (others := holders(table, view.seat)):
            better = listed((table.seats[seat] for seat in others), "or")
            raise Refused(f"{name} holds no card, so rob {better}")


def _usual_victim(rules: "Rules", table: Table, seat: int) -> int:
    """G30."""
    return robber.usual_victim(rules, table, holders(table, seat))


def _raid(game: Game, seat: int, hex: int, victim: int) -> None:
    if hex != NOWHERE:
        robber.raid(game, seat, hex, victim)
    elif holders(game.table, seat):
        game.steal(
            seat, _usual_victim(game.rules, game.table, seat) if victim == NOBODY else victim
        )


def _raids(rules: "Rules", view: View) -> Iterable[str]:
    if not banished(view.table):
        return robber.raids(rules, view)
    return [view.table.seats[seat] for seat in holders(view.table, view.seat)] or [""]


class Robber(robber.Robber):
    def read(self, words: Words) -> Args:
        return _read_raid(words)


class Robbery(robber.Robbery):
    def is_moot(self, view: View, choice: Choice) -> bool:
        if banished(view.table):
            return not holders(view.table, view.seat)
        return super().is_moot(view, choice)

    def default(self, view: View, choice: Choice) -> str:
        if not banished(view.table):
            return super().default(view, choice)
        victim = _usual_victim(self.rules, view.table, view.seat)
        return "robber" if victim == NOBODY else f"robber {view.table.seats[victim]}"

    def vet(self, view: View, choice: Choice, order: Order) -> None:
        _vet_raid(self.rules, view, order.verb.name, *order.args)

    def apply(self, game: Game, seat: int, choice: Choice, order: Order) -> None:
        _raid(game, seat, *order.args)

    def candidates(self, view: View, choice: Choice) -> Iterable[str]:
        return (f"robber {rest}".strip() for rest in _raids(self.rules, view))

    def task(self, view: View, choice: Choice) -> str:
        if banished(view.table):
            return f'rob any player, as in "{self.default(view, choice)}"'
        return super().task(view, choice)


class PlayKnight(development.PlayKnight):
    def read(self, words: Words) -> Args:
        return _read_raid(words)

    def vet_effect(self, view: View, args: Args) -> None:
        _vet_raid(self.rules, view, self.name, *args)

    def take_effect(self, game: Game, seat: int, args: Args) -> None:
        _raid(game, seat, *args)

    def uses(self, view: View) -> Iterable[str]:
        return _raids(self.rules, view)


VERBS = (Steal, StealCard, Banish, Restore, Robber, PlayKnight)
POWERS = (Stealing, StealingCard, Banishing)

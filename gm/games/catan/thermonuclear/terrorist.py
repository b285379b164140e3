"""The terrorist, re-rolls and clean-up (T21, T25 to T27, T34, T36)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gm.games.catan.actions import robber
from gm.games.catan.actions.development import Play, PlayKnight
from gm.games.catan.engine.base_classes import Answer, Args, Order, Question, Standing
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.board import CITY, ROAD, SETTLEMENT
from gm.games.catan.model.cards import Cards, only
from gm.games.catan.model.state import KNIGHT, NOBODY, Choice, Table, View
from gm.games.catan.model.words import Refused, Words
from gm.games.catan.thermonuclear import arsenal, exchange, facts, nature
from gm.games.catan.thermonuclear.arsenal import FIRED, MISSILE, MISSILES, RADIATION

SUCCEEDS_UP_TO = {ROAD: 5, SETTLEMENT: 3, CITY: 3, MISSILE: 2}
KINDS = tuple(SUCCEEDS_UP_TO)
BUILDING = "building"
TAKES = "HEX [EDGE | CORNER | steal PLAYER at HEX]"


class Attempt(NamedTuple):
    seat: int
    victim: int
    kind: int  # in KINDS
    place: int  # for a missile, the hex that it is to strike


def planned(rules: Rules, table: Table, seat: int, args: Args) -> Attempt | None:
    """Return the attempt that a move makes, if any, or raise Refused."""
    (hex, kind, place, victim), frame, pieces = args, table.board.frame, table.pieces
    robber.check_robber_hex(rules, table, hex)
    name = frame.hex_names[hex]
    if kind == ROAD:
        if place not in frame.edges_of[hex] or place not in pieces.road_owner:
            raise Refused(f"{name} has no road on {frame.edge_names[place]}")
        victim = pieces.road_owner[place]
    elif kind == BUILDING:
        if place not in frame.corners_of[hex] or place not in pieces.buildings:
            raise Refused(f"{name} has no building on {place}")
        victim, size = pieces.buildings[place]
        kind = CITY if size == 2 else SETTLEMENT
    elif kind == MISSILE:
        if not rules.building_points(table, hex)[victim]:
            raise Refused(f"{table.seats[victim]} has no building on {name}")
        if not MISSILES.of(table)[victim]:
            raise Refused(f"{table.seats[victim]} has no missile")
        if place not in exchange.blast(table, hex, True):
            raise Refused(f"a stolen missile can strike only {name} or the land next to it")
    else:
        return None
    if victim == seat:
        raise Refused("the victim must be an opponent")
    return Attempt(seat, victim, KINDS.index(kind), place)


def _succeeds(game: Game, attempt: Attempt) -> bool:
    kind, die = KINDS[attempt.kind], game.die()
    success = die <= SUCCEEDS_UP_TO[kind]
    fact = facts.Attempted(attempt.seat, attempt.victim, kind, attempt.place, die, success)
    nature.announce(game, [attempt.victim], fact)
    return success


def _sabotage(game: Game, attempt: Attempt) -> None:
    """Apply a successful attempt, unless a GM's edit has taken its target away."""
    (seat, victim, _, place), kind, table = attempt, KINDS[attempt.kind], game.table
    if kind == MISSILE:
        if MISSILES.of(table)[victim] and place in table.board.land:
            arsenal.take_missiles(game, victim, 1)
            FIRED.add(table, seat)
            nature.strike(game, seat, place)
            nature.check_sea(game)
    elif place not in table.pieces.of(kind)[victim]:
        return
    elif kind == ROAD:
        game.remove(ROAD, victim, place, "terrorist")
    else:
        game.reduce(place, "terrorist")
        nature.end_if_no_buildings(game, nature.TERRORISTS)


class TerroristMoves(robber.RobberMoves):
    """Moving the terrorist. A move is his hex, and the kind, place and victim of an attempt."""

    def read(self, words: Words) -> Args:
        words.skip("to", "on", "at")
        hex = words.hex()
        if words.accept("steal"):
            for word in ("a", MISSILE, "from"):
                words.skip(word)
            victim = words.seat()
            words.one_of("at")
            return hex, MISSILE, words.hex(), victim
        if any(word[0].isdigit() for word in words.left):  # "attack the road on 21-22"
            for padding in (("attack",), (ROAD, SETTLEMENT, CITY), ("on", "at")):
                words.skip(*padding)
        if words.at_path():
            return hex, ROAD, words.edge(), NOBODY
        if words.at_number():
            return hex, BUILDING, words.corner(), NOBODY
        return hex, "", 0, NOBODY

    def check(self, rules: Rules, view: View, verb: str, args: Args) -> None:
        planned(rules, view.table, view.seat, args)

    def apply(self, game: Game, seat: int, args: Args) -> None:
        attempt = planned(game.rules, game.table, seat, args)
        game.move_robber(seat, args[0])
        if attempt and _succeeds(game, attempt):
            game.ask(Rerolling.kind, [attempt.victim], *attempt)

    def candidates(self, rules: Rules, view: View) -> Iterator[str]:
        table, frame = view.table, view.table.board.frame
        pieces, seat = table.pieces, view.seat
        for hex in robber.default_first(rules, view, robber.robber_hexes(table)):
            name, stakes = frame.hex_names[hex], rules.building_points(table, hex)
            for corner in sorted(frame.corners_of[hex]):
                if pieces.buildings.get(corner, (seat,))[0] != seat:
                    yield f"{name} {corner}"
            for edge in sorted(frame.edges_of[hex]):
                if pieces.road_owner.get(edge, seat) != seat:
                    yield f"{name} {frame.edge_names[edge]}"
            for rival in table.rivals(seat):
                if stakes[rival] and MISSILES.of(table)[rival]:
                    for target in exchange.blast(table, hex, True):
                        yield f"{name} steal {table.seats[rival]} at {frame.hex_names[target]}"
            yield name


class Terrorist(robber.Robber):
    name = "terrorist"
    aliases = ("move terrorist", "robber")
    takes = TAKES
    moves = TerroristMoves()


class MovingTerrorist(robber.Robbery):
    title = "the terrorist"
    verbs = ("terrorist",)
    moves = TerroristMoves()

    def task(self, view: View, choice: Choice) -> str:
        line = next(iter(self.candidates(view, choice)), "end")
        return f'move the terrorist, and name a target on his hex if you wish, as in "{line}"'


class AlwaysTerrorist(robber.AlwaysRobber):
    aliases = ("always terrorist",)


class KnightMovesTerrorist(PlayKnight):
    takes = TAKES
    moves = TerroristMoves()


class KnightCleans(Play):
    name = "play knight clean"
    aliases = ("clean",)
    takes = "HEX"
    card = KNIGHT

    def check_effect(self, view: View, args: Args) -> None:
        name = view.table.board.frame.hex_names[args[0]]
        if not RADIATION.of(view.table)[args[0]]:
            raise Refused(f"{name} is not irradiated")
        if view.table.robber == args[0]:
            raise Refused(f"the terrorist is on {name}")

    def price(self, view: View, args: Args) -> Cards:
        resource = self.rules.yields.get(view.table.board.terrain[args[0]])
        return () if resource is None else only(resource)

    def take_effect(self, game: Game, seat: int, args: Args) -> None:
        RADIATION.set(game.table, args[0], 0)
        game.tell(facts.Cleaned(seat, args[0]))

    def uses(self, view: View) -> Iterable[str]:
        names = view.table.board.frame.hex_names
        return (names[hex] for hex, hot in enumerate(RADIATION.of(view.table)) if hot)


class Reroll(Answer):
    name = "reroll"
    aliases = ("re-roll",)
    takes = "N"

    def read(self, words: Words) -> Args:
        return (words.number() if words.left else 1,)


class AlwaysReroll(Standing):
    name = "always reroll"
    aliases = ("always re-roll",)
    takes = "KIND... [N]"
    settings = ("ask", "never")

    def read_value(self, words: Words) -> Args:
        if words.accept("ask"):
            return ("ask",)
        if words.accept("never", "none", "no", "off"):
            return ("never",)
        kinds = [words.one_of(*KINDS)]
        while words.left and not words.at_number():
            kinds.append(words.one_of(*KINDS))
        return tuple(kinds), words.number() if words.left else 1


class Rerolling(Question):
    """Asks the victim of each success for knights, and applies it unless one undoes it."""

    kind = "reroll"
    title = "a re-roll"
    verbs = ("reroll", "hold")
    scripted = False
    share = 1

    def asks(self, view: View, choice: Choice) -> bool:
        asking = self.rules.standing(view, AlwaysReroll.name) == ("ask",)
        return asking and view.table.face_down[view.seat] > 0

    def risks_building(self, view: View, choice: Choice) -> bool:
        attempt, table = Attempt(*choice.args), view.table
        kind = KINDS[attempt.kind]
        never = self.rules.standing(view, AlwaysReroll.name) == ("never",)
        has_decided = never or self.default(view, choice) != "hold"
        if kind == ROAD or has_decided or not table.face_down[view.seat]:
            return False
        return kind != MISSILE or attempt.place in self.rules.hexes_of(table, view.seat)

    def default(self, view: View, choice: Choice) -> str:
        match self.rules.standing(view, AlwaysReroll.name):
            case (kinds, count) if KINDS[Attempt(*choice.args).kind] in kinds:
                return f"reroll {count}"
        return "hold"

    def on_silence(self, view: View, choice: Choice) -> str:
        knights = view.hand.face_down.count(KNIGHT)
        if knights and self.risks_building(view, choice):
            return f"reroll {knights}"
        return self.default(view, choice)

    def apply(self, game: Game, seat: int, choice: Choice, order: Order) -> None:
        attempt, most = Attempt(*choice.args), order.args[0] if order.args else 0
        for _ in range(min(most, game.hands[seat].face_down.count(KNIGHT))):
            game.turn_up(seat, KNIGHT)
            if not _succeeds(game, attempt):
                return
        _sabotage(game, attempt)

    def candidates(self, view: View, choice: Choice) -> Iterable[str]:
        return (*(f"reroll {n + 1}" for n in range(view.hand.face_down.count(KNIGHT))), "hold")

    def task(self, view: View, choice: Choice) -> str:
        kind, knights = KINDS[Attempt(*choice.args).kind], view.hand.face_down.count(KNIGHT)
        if not knights:
            return f'reply "hold", since you have no knight to save your {kind}'
        return f'spend knights on new dice for your {kind}, as in "reroll {knights}", or "hold"'


VERBS = (Terrorist, AlwaysTerrorist, KnightMovesTerrorist, KnightCleans, Reroll, AlwaysReroll)

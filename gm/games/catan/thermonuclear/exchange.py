"""Launches, and retaliation in waves (T15 to T17, T19, T20, T35, T37, T38, T40)."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gm.games.catan.actions.development import Play
from gm.games.catan.engine.base_classes import Answer, Args, Order, Question, Standing, Timing, Verb
from gm.games.catan.engine.game import Game
from gm.games.catan.engine.rules import Rules
from gm.games.catan.model.state import Choice, Effect, Table, View
from gm.games.catan.model.words import Refused, Words, listed, plural
from gm.games.catan.thermonuclear import facts, nature
from gm.games.catan.thermonuclear.arsenal import (
    FIRED,
    MISSILES,
    MOST_MISSILES,
    RADIATION,
    THERMO,
    ready,
)

IN_THE_AIR = "in the air"  # a key of the table's registers while an exchange lasts

Aim = tuple[int, bool]  # a hex, and whether it is the thermonuclear card that is aimed at it


class Shot(NamedTuple):
    wave: int
    seat: int
    hex: int
    thermo: int


def shots(table: Table) -> list[Shot]:
    """Return the shots in the air, in launch order."""
    row, size = table.registers.get(IN_THE_AIR, ()), len(Shot._fields)
    return [Shot(*row[at : at + size]) for at in range(0, len(row), size)]


def _keep(table: Table, flying: Iterable[Shot]) -> None:
    others = {name: row for name, row in table.registers.items() if name != IN_THE_AIR}
    row = tuple(number for shot in flying for number in shot)
    table.registers = others | ({IN_THE_AIR: row} if row else {})


def blast(table: Table, hex: int, thermo: int) -> list[int]:
    """Return the hexes that a shot strikes, in order."""
    around = table.board.frame.neighbours[hex] if thermo else ()
    return [hex, *(near for near in around if near in table.board.land)]


def threatens(rules: Rules, table: Table, shot: Shot, seat: int) -> bool:
    struck = blast(table, shot.hex, shot.thermo)
    return shot.seat != seat and not rules.hexes_of(table, seat).isdisjoint(struck)


def attackers(rules: Rules, table: Table, seat: int, wave: int) -> list[int]:
    """Return whom a seat may answer in this wave, in turn order from the player on turn."""
    last = [shot for shot in shots(table) if shot.wave == wave - 1]
    firers = {shot.seat for shot in last if threatens(rules, table, shot, seat)}
    return [other for other in table.order_from(table.on_turn) if other in firers]


def targets(rules: Rules, table: Table, seat: int, enemy: int) -> list[int]:
    """Return the land at an enemy's buildings, best first and one's own last (T38)."""
    own, pips = rules.hexes_of(table, seat), table.board.hex_pips
    hexes = rules.hexes_of(table, enemy).intersection(table.board.land)
    return sorted(
        hexes, key=lambda h: (h in own, -rules.building_points(table, h)[enemy], -pips[h], h)
    )


def may_be_armed(table: Table, seat: int) -> bool:
    """Return whether a seat may have something to fire, for all that others can see."""
    unused = not any(THERMO in cards for cards in table.played)
    return ready(table, seat) > 0 or (unused and table.face_down[seat] > 0)


def risky_hexes(
    rules: Rules, table: Table, seat: int, enemy: int, hot: Collection[int]
) -> set[int]:
    """Return the hexes where a shot at an enemy could rebound on the seat (T40).

    `hot` holds the hexes that will be irradiated without it.
    """
    tokens, (_, numbered) = table.board.tokens, nature.fallout(table)
    risky = {
        hex for hex in table.board.land if 2 * sum(tokens[h] > 0 for h in {*hot, hex}) >= numbered
    }
    for bystander in table.rivals(seat):
        if bystander != enemy and may_be_armed(table, bystander):
            risky.update(rules.hexes_of(table, bystander))
    return risky


def hot_hexes(table: Table, flying: Iterable[Shot]) -> set[int]:
    """Return the hexes that are irradiated, or that these shots will strike."""
    struck = {hex for shot in flying for hex in blast(table, shot.hex, shot.thermo)}
    return struck | {hex for hex, hot in enumerate(RADIATION.of(table)) if hot}


def by_harm(rules: Rules, table: Table, seat: int) -> list[str]:
    """Name the land hexes, first those that would hurt others most and this seat least."""

    def harm(hex: int) -> tuple[int, int]:
        stakes = rules.building_points(table, hex)
        return stakes[seat], -sum(stakes) * table.board.hex_pips[hex]

    return [table.board.frame.hex_names[hex] for hex in sorted(table.board.land, key=harm)]


def fire(game: Game, seat: int, wave: int, aims: Sequence[Aim]) -> None:
    table = game.table
    hexes = tuple(hex for hex, thermo in aims if not thermo)
    MISSILES.add(table, seat, -len(hexes))
    FIRED.add(table, seat, len(aims))
    _keep(table, [*shots(table), *(Shot(wave, seat, hex, int(thermo)) for hex, thermo in aims)])
    game.note_change("launch", seat)
    game.tell(facts.Launched(seat, hexes, tuple(hex for hex, thermo in aims if thermo), wave))
    if not wave:
        game.next(Effect("wave", args=(1,)))


def next_wave(game: Game, effect: Effect) -> None:
    rules, table, wave = game.rules, game.table, effect.args[0]
    last = [shot for shot in shots(table) if shot.wave == wave - 1]
    seats = table.order_from(0) if last else []
    if threatened := [s for s in seats if any(threatens(rules, table, shot, s) for shot in last)]:
        game.next(Effect("wave", args=(wave + 1,)))
        game.ask(Retaliation.kind, threatened, wave)
    else:
        game.next(Effect("land"))


def land(game: Game, effect: Effect) -> None:
    """Bring down the first shot in the air."""
    table = game.table
    shot, *rest = shots(table)
    _keep(table, rest)
    if rest:
        game.next(Effect("land"))
    game.note_change("strike", shot.seat)
    if shot.hex not in table.board.land:
        game.tell(facts.Splashed(shot.seat, shot.hex))
        return
    for hex in blast(table, shot.hex, shot.thermo):
        if not table.ending:
            nature.strike(game, shot.seat, hex)
    nature.check_sea(game)


def check_salvo(view: View, aims: Sequence[Aim]) -> None:
    table = view.table
    for hex, _ in aims:
        if hex not in table.board.land:
            raise Refused(f"{table.board.frame.hex_names[hex]} is not land")
    count = ready(table, view.seat)
    if sum(not thermo for _, thermo in aims) > count:
        wait = (
            "; one that came this turn must wait" if MISSILES.of(table)[view.seat] > count else ""
        )
        raise Refused(f"you have {plural(count, 'missile')} ready{wait}")


def has_thermo(view: View) -> bool:
    return THERMO in view.hand.face_down and THERMO not in view.hand.new


def read_volley(words: Words) -> list[Aim]:
    """Read missiles at one hex: "E", or "2 missiles at E"."""
    count = 1
    if words.at_number() and 0 < int(words.next) <= MOST_MISSILES:
        count = int(words.left.pop(0))
    elif words.left[:2] == ["a", "missile"]:  # and not hex A
        words.skip("a")
    words.skip("missile", "missiles")
    words.skip("at", "on")
    hex = words.hex()
    words.said += words.said[-1:] * (count - 1)
    return [(hex, False)] * count


class Launch(Verb):
    name = "launch"
    aliases = ("fire", "nuke")
    takes = "HEX..."
    timing = Timing.OWN_TURN

    def read(self, words: Words) -> Args:
        aims = read_volley(words)
        while words.at_hex() or words.at_number():
            aims += read_volley(words)
        return tuple(aims)

    def check(self, view: View, args: Args) -> None:
        check_salvo(view, args)

    def apply(self, game: Game, seat: int, args: Args) -> None:
        fire(game, seat, 0, args)

    def candidates(self, view: View) -> Iterable[str]:
        return by_harm(self.rules, view.table, view.seat) if ready(view.table, view.seat) else ()


class PlayThermo(Play):
    name = "play thermo"
    aliases = ("play thermonuclear", "launch thermo")
    takes = "HEX"
    card = THERMO

    def read(self, words: Words) -> Args:
        words.skip("at", "on")
        return ((words.hex(), True),)

    def check_effect(self, view: View, args: Args) -> None:
        check_salvo(view, args)

    def take_effect(self, game: Game, seat: int, args: Args) -> None:
        fire(game, seat, 0, args)

    def uses(self, view: View) -> Iterable[str]:
        return by_harm(self.rules, view.table, view.seat)


class Retaliate(Answer):
    name = "retaliate"
    takes = "[HEX...] [thermo HEX]"
    joins_lines = True

    def read(self, words: Words) -> Args:
        words.skip("with")
        aims: list[Aim] = []
        while words.left or not aims:
            if words.accept(THERMO, "thermonuclear"):
                words.skip("at", "on")
                aims.append((words.hex(), True))
            else:
                aims += read_volley(words)
        return tuple(aims)


class Hold(Answer):
    name = "hold"
    aliases = ("hold fire",)


class AlwaysRetaliate(Standing):
    name = "always retaliate"
    settings = ("none", "match", "all", "ask", "none thermo", "match thermo", "all thermo")

    @property
    def usage(self) -> str:
        return f"{self.name} ask, or none|match|all [thermo]"

    def read_value(self, words: Words) -> Args:
        policy = words.one_of("none", "match", "all", "ask")
        return policy, policy != "ask" and words.accept(THERMO)


class Retaliation(Question):
    kind = "retaliation"
    title = "retaliation"
    verbs = ("retaliate", "hold")
    scripted = False
    share = 1
    mistaken = {Launch.name: "retaliate", PlayThermo.name: f"retaliate {THERMO}"}

    def policy(self, view: View) -> Args:
        return self.rules.standing(view, AlwaysRetaliate.name) or ("ask", False)

    def asks(self, view: View, choice: Choice) -> bool:
        return may_be_armed(view.table, view.seat) and self.policy(view)[0] == "ask"

    def is_moot(self, view: View, choice: Choice) -> bool:
        return not attackers(self.rules, view.table, view.seat, choice.args[0])

    def default(self, view: View, choice: Choice) -> str:
        return self.automatic(view, choice.args[0], *self.policy(view))

    def on_silence(self, view: View, choice: Choice) -> str:
        if self.policy(view)[0] != "ask":
            return self.default(view, choice)
        return self.automatic(view, choice.args[0], "match", with_thermo=False, careful=True)

    def automatic(
        self, view: View, wave: int, policy: str, with_thermo: bool, careful: bool = False
    ) -> str:
        """Return the answer that a standing policy gives (T37, T38), or silence (T40)."""
        rules, table, seat = self.rules, view.table, view.seat
        left, thermo = ready(table, seat), with_thermo and has_thermo(view)
        mine = [shot for shot in shots(table) if shot.seat == seat]
        already, own = len(mine), rules.hexes_of(table, seat)
        for enemy in attackers(rules, table, seat, wave):
            spared = set(own)
            if careful:
                hot = hot_hexes(table, [*shots(table), *mine])
                spared |= risky_hexes(rules, table, seat, enemy, hot)
            hex = next((h for h in targets(rules, table, seat, enemy) if h not in spared), None)
            if hex is None:
                continue
            theirs = (shot for shot in shots(table) if shot.seat == enemy and shot.wave < wave)
            owed = sum(threatens(rules, table, shot, seat) for shot in theirs)
            owed -= sum(threatens(rules, table, shot, enemy) for shot in mine)
            if thermo and (policy != "match" or owed > 0):
                mine.append(Shot(wave, seat, hex, True))
                thermo, owed = False, owed - 1
            count = {"all": left, "match": min(left, max(owed, 0))}.get(policy, 0)
            mine += [Shot(wave, seat, hex, False)] * count
            left -= count
        name = rules.names(table).hex
        aims = [f"{THERMO} {name(s.hex)}" if s.thermo else name(s.hex) for s in mine[already:]]
        return f"retaliate {' '.join(aims)}" if aims else "hold"

    def open_hexes(self, view: View, choice: Choice) -> list[int]:
        rules, table = self.rules, view.table
        enemies = attackers(rules, table, view.seat, choice.args[0])
        return list(dict.fromkeys(h for e in enemies for h in targets(rules, table, view.seat, e)))

    def check(self, view: View, choice: Choice, order: Order) -> None:
        check_salvo(view, order.args)
        name, allowed = self.rules.names(view.table).hex, self.open_hexes(view, choice)
        for hex, _ in order.args:
            if hex not in allowed:
                why = f"{name(hex)} touches no building of your attacker"
                others = listed(map(name, sorted(allowed)), "or")
                raise Refused(f"{why}; you may aim at {others}" if allowed else why)
        bombs = sum(thermo for _, thermo in order.args)
        if bombs > 1 or (bombs and not has_thermo(view)):
            raise Refused("you have no thermonuclear card ready for that")

    def apply(self, game: Game, seat: int, choice: Choice, order: Order) -> None:
        if any(thermo for _, thermo in order.args):
            game.turn_up(seat, THERMO)
        if order.args:
            fire(game, seat, choice.args[0], order.args)

    def candidates(self, view: View, choice: Choice) -> Iterable[str]:
        names = list(map(self.rules.names(view.table).hex, self.open_hexes(view, choice)))
        ways = ("retaliate", f"retaliate {THERMO}")
        return (*(f"{way} {name}" for way in ways for name in names), "hold")

    def task(self, view: View, choice: Choice) -> str:
        names, table = self.rules.names(view.table), view.table
        seats = attackers(self.rules, table, view.seat, *choice.args)
        enemies = listed(table.seats[seat] for seat in seats)
        lines = (line for line in self.candidates(view, choice) if self.rules.allows(view, line))
        if (line := next(lines, "hold")) == "hold":
            return f'answer {enemies}: you have nothing to fire back with, so reply "hold"'
        hexes = listed(map(names.hex, sorted(self.open_hexes(view, choice))), "or")
        return f'answer {enemies}: retaliate at {hexes}, as in "{line}", or reply "hold"'


VERBS = (Launch, PlayThermo, Retaliate, Hold, AlwaysRetaliate)

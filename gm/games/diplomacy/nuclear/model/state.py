"""The true state of a nuclear game, and a viewer's view of it."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from gm.games.diplomacy.model.board import Board
from gm.games.diplomacy.model.facts import Dislodged, Outcome
from gm.games.diplomacy.model.state import State, Unit, View
from gm.games.diplomacy.nuclear.model.facts import NuclearFact
from gm.games.diplomacy.nuclear.model.orders import DisbandScud, Kind, NuclearOrder


class Weapon(Struct, frozen=True, order=True, array_like=True):
    power: str  # "" once abandoned
    kind: Kind
    space: str  # for a fired scud, its base
    over: str = ""  # the space that a fired scud guards

    def disband(self) -> DisbandScud:
        """Return the order that disbands this scud."""
        return DisbandScud(self.space, self.over or None)

    def described(self, board: Board, several: bool = False) -> str:
        """Return it in words, as "French nuke in PAR"."""
        what = (
            f"{board.adjectives.get(self.power, 'abandoned')} {self.kind}{'s' if several else ''}"
        )
        where = f"fired from {self.space} over {self.over}" if self.over else f"in {self.space}"
        return f"{what} {where}"


class Options(Struct, frozen=True):
    weapon_upkeep: bool = True
    capture: Literal["entry", "autumn"] = "entry"
    scuds_stop_own_nukes: bool = True


class Withheld(Struct, frozen=True):
    """A fact that is published once its spaces are lit (N48)."""

    fact: NuclearFact
    spaces: tuple[str, ...]
    owner: str  # who was told at the time


class Unexplained(Struct, frozen=True):
    """One phase's results, in full, whose reasons wait for the light (N55)."""

    results: tuple[Outcome[NuclearOrder] | Dislodged, ...]
    seas: tuple[str, ...]  # from which a fleet could have convoyed, for all that the public knew


class Sighting(Struct, frozen=True, kw_only=True):
    """A dark space as a viewer last saw it (N54)."""

    phase: str
    unit: Unit | None = None
    dislodged: Unit | None = None
    owner: str = ""  # of its centre
    weapons: tuple[Weapon, ...] = ()  # others' marks
    doubtful: tuple[Weapon, ...] = ()  # marks whose last weapon may have gone just then


class Guesswork(Struct, frozen=True):
    """What the player who made a sandbox could not see. The sandbox concludes nothing from it."""

    viewer: str
    dark: tuple[str, ...]
    stocks: bool  # whether a rival's mark stands for a number that is not known


class RetreatLimits(Struct, frozen=True):
    """What closes spaces to one dislodged unit, and how much of it its owner saw (N23, N43)."""

    origin: str  # of the attack
    by_convoy: bool
    # The seas that the attack could have been convoyed through, by route.
    routes: tuple[tuple[str, ...], ...]
    standoffs: tuple[str, ...]
    named_standoffs: tuple[str, ...]

    @classmethod
    def barring(cls, closed: Collection[str], known: Collection[str]) -> "RetreatLimits":
        """Make one from the closed spaces alone, with the attack's origin among them."""
        return cls("", True, (), tuple(sorted(closed)), tuple(sorted(known)))

    @property
    def barred(self) -> set[str]:
        return set(self.standoffs) if self.by_convoy else {*self.standoffs, self.origin}


def upkeep(weapons: list[Weapon], power: str, options: Options) -> int:
    return sum(weapon.power == power for weapon in weapons) if options.weapon_upkeep else 0


class NuclearState(State[NuclearOrder], kw_only=True):
    options: Options = Options()
    weapons: list[Weapon] = []  # one entry each
    destroyed: tuple[str, ...] = ()
    fallout: dict[str, str] = {}  # the last moves phase that is played in the dark there
    rankings: dict[str, tuple[str, ...]] = {}  # the standing Intercept lists
    caller: str | None = None  # of this year's vote
    ballots: dict[str, bool] = {}
    withheld: list[Withheld] = []
    unexplained: list[Unexplained] = []
    guesswork: Guesswork | None = None  # only in a sandbox
    # From the moves until the nuclear step is over:
    flying: dict[str, tuple[str, ...]] = {}  # by target, the power behind each nuke
    asked: tuple[str, ...] = ()
    routs: dict[str, RetreatLimits] = {}  # and on through phase R, in case the GM edits the board
    # In phase R, the offered retreats that are really open.
    open_retreats: dict[str, tuple[str, ...]] = {}

    @property
    def impassable(self) -> Collection[str]:
        return self.destroyed

    def allowance(self, power: str) -> int:
        return super().allowance(power) - upkeep(self.weapons, power, self.options)

    def untold_phases(self) -> set[str]:
        """Return the phases of which a fact or a reason has yet to be published."""
        reasons = (result.phase for held in self.unexplained for result in held.results)
        return {*reasons, *(line.fact.phase for line in self.withheld)}

    def guessed_centers(self) -> frozenset[str]:
        """Return the centres that, in a sandbox, may belong to any rival."""
        dark = self.guesswork.dark if self.guesswork else ()
        return self.board.centers.intersection(dark).difference(self.centers, self.destroyed)

    def is_guessed(self, power: str) -> bool:
        """Return whether a power may have more than a sandbox shows on the board."""
        return bool(self.guesswork and self.guesswork.dark and power != self.guesswork.viewer)

    def really_open(self, space: str) -> tuple[str, ...]:
        """Return where the unit dislodged from a space can retreat, whatever it was offered."""
        if space not in self.routs:  # an older release kept none in phase R, nor does the sandbox
            return self.open_retreats[space]
        closed = {*self.units, *self.destroyed, *self.routs[space].barred}
        return self.dislodged[space].steps(self.board, closed)


class NuclearView(View[NuclearOrder], kw_only=True):
    options: Options = Options()
    weapons: list[Weapon] = []  # the viewer's own have an entry each, others one per mark (N38)
    destroyed: tuple[str, ...] = ()
    fallout: dict[str, str] = {}
    whole: bool = False  # nothing is hidden: the GM's view, or the game is over
    ranking: tuple[str, ...] = ()  # the viewer's standing Intercept list
    caller: str | None = None
    ballot: bool | None = None
    incoming: dict[str, int] = {}  # in phase I, the nukes in the air by target
    own_incoming: dict[str, int] = {}  # those of them that the viewer fired
    flying: dict[str, tuple[str, ...]] = {}  # for the GM alone, the power behind each of them
    asked: bool = False
    sightings: dict[str, Sighting] = {}  # only in a view that is to be shown
    unseen: tuple[str, ...] = ()  # in a sandbox's whole view, what was dark to its player

    @property
    def impassable(self) -> Collection[str]:
        return self.destroyed

    @property
    def dark(self) -> Collection[str]:
        return self.unseen if self.whole else self.fallout

    def allowance(self, power: str) -> int:
        return super().allowance(power) - upkeep(self.weapons, power, self.options)

    def knows_count(self, weapon: Weapon) -> bool:
        """Whether the view has the number of these weapons, and not just a mark (N38)."""
        return self.whole or weapon.power == self.viewer

    def own(self, kind: Kind) -> list[Weapon]:
        return [w for w in self.weapons if w.power == self.viewer and w.kind == kind]

    def stock(self, kind: Kind, space: str, over: str = "") -> int:
        return self.weapons.count(Weapon(self.viewer, kind, space, over))

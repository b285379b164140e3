"""The expansion that joins Gods of Catan to either scenario of Seafarers."""

from collections.abc import Iterator

from gm.games.api import Line
from gm.games.catan.display.gestures import TapPath
from gm.games.catan.engine.base_classes import Verb
from gm.games.catan.expansions import Expansion
from gm.games.catan.gods.gestures import WHERE, GodsGestures, power
from gm.games.catan.gods.report import GodsReporter
from gm.games.catan.gods.sea.rules import GodsSeaRules
from gm.games.catan.gods.state import banished
from gm.games.catan.model.facts import Fact, Moved
from gm.games.catan.model.state import NOWHERE
from gm.games.catan.seafarers.actions.ships import OWN_MOVE
from gm.games.catan.seafarers.expansion import SCENARIOS, SEA_HELP
from gm.games.catan.seafarers.gestures import SeaGestures
from gm.games.catan.seafarers.report import SeaReporter
from gm.games.catan.seafarers.state import PIRATE, pirate

GODS_SEA_HELP = f"""\
With the option sea, all that follows
{SEA_HELP}
Powers at sea (water 5 moves a ship, and makes no bridge)
  move ship 59-60 to 3-4
  banish pirate
  restore pirate S3"""


class GodsSeaReporter(GodsReporter, SeaReporter):
    def marks(self) -> Iterator[Line]:
        yield from super().marks()
        if pirate(self.table) != NOWHERE:
            yield Line(f"Pirate: {self.names.hex(pirate(self.table))}")

    def is_bad_news(self, fact: Fact) -> bool:
        is_own_move = isinstance(fact, Moved) and fact.cause == OWN_MOVE
        return not is_own_move and super().is_bad_news(fact)

    def absent_pirate(self) -> Line:
        if banished(self.table, PIRATE):
            return Line("Pirate: removed", "a 7 or a knight may rob any player instead")
        return super().absent_pirate()


class GodsSeaGestures(GodsGestures, SeaGestures):
    tap_paths = {
        **GodsGestures.tap_paths,
        "move ship": power("Move a ship", "Tap the ship.", WHERE),
        "banish pirate": TapPath("Remove the pirate"),
        "restore pirate": TapPath("Restore the pirate", ("Tap his sea hex.",)),
    }
    sentences = {
        **GodsGestures.sentences,
        "move ship": "Move the ship from {}",
        "banish pirate": "Remove the pirate from the board",
        "restore pirate": "Put the pirate back, on {}",
    }

    def tap_path(self, verb: Verb) -> TapPath:
        path = super().tap_path(verb)
        is_one_removed = banished(self.table) != banished(self.table, PIRATE)
        if is_one_removed and verb.name == "play knight":
            return path._replace(
                asks=("Tap a hex for the piece in play, or rob whom?", "Rob whom?")
            )
        if banished(self.table, PIRATE) and not banished(self.table) and verb.name == "robber":
            return path._replace(
                label="Rob", asks=("Tap the robber's hex, or rob whom?", "Rob whom?")
            )
        return path


GODS_AT_SEA = Expansion(
    "gods at sea",
    {"sea": SCENARIOS},
    GodsSeaRules,
    reporter=GodsSeaReporter,
    gestures=GodsSeaGestures,
)

"""The expansions that join Gods of Catan to Cities & Knights, with the sea or without."""

from collections.abc import Iterator

from gm.games.api import Line, Option
from gm.games.catan.display.gestures import TapPath
from gm.games.catan.expansions import Expansion
from gm.games.catan.gods.bot import GodsBot
from gm.games.catan.gods.gestures import GodsGestures
from gm.games.catan.gods.knights.powers import BARBARIANS, MERCHANT, Drawing
from gm.games.catan.gods.knights.rules import GodsKnightsAtSeaRules, GodsKnightsRules
from gm.games.catan.gods.report import GodsReporter
from gm.games.catan.gods.state import banished
from gm.games.catan.knights import expansion as knights
from gm.games.catan.knights import state
from gm.games.catan.knights.bot import KnightsBot
from gm.games.catan.knights.gestures import KnightsGestures
from gm.games.catan.knights.report import KnightsReporter
from gm.games.catan.model.state import NOBODY, Choice
from gm.games.catan.seafarers.expansion import SCENARIOS

KNIGHTS_OPTION = Option(
    "knights",
    ("off", "on"),
    "Adds Cities & Knights, and its barbarians.",
    label="Cities & Knights",
    words=("no", "yes"),
)
WHEN = {"knights": ("on",)}
GODS_KNIGHTS_HELP = f"""\
With the option knights, all that follows, and no development cards
{knights.KNIGHTS_HELP}
Powers with knights (water 3 draws a progress card, and desert 5 steals one)
  deck politics
  banish barbarians
  restore barbarians
  banish merchant
  restore merchant E
  banish knight 22"""


class GodsKnightsBot(GodsBot, KnightsBot):
    def answer(self, choice: Choice) -> list[str]:
        if choice.kind == Drawing.kind:  # the card has to be read before going on
            return [self.rules.questions[choice.kind].default(self.view, choice)]
        return super().answer(choice)


class GodsKnightsReporter(GodsReporter, KnightsReporter):
    def barbarians(self) -> Line:
        if banished(self.table, BARBARIANS):
            return Line("Barbarians: removed", "a ship on the event die does nothing")
        return super().barbarians()

    def marks(self) -> Iterator[Line]:
        yield from super().marks()
        holder, hex = state.merchant(self.table)
        if holder != NOBODY:
            yield Line(f"Merchant: {self.names.hex(hex)} ({self.table.seats[holder]})")
        elif banished(self.table, MERCHANT):
            yield Line("Merchant: removed", "no Merchant card can be played")


class GodsKnightsGestures(GodsGestures, KnightsGestures):
    tap_paths = {
        **GodsGestures.tap_paths,
        "steal card": TapPath("Steal a progress card", ("From whom?",)),
        "banish barbarians": TapPath("Remove the barbarians"),
        "restore barbarians": TapPath("Restore the barbarians"),
        "banish merchant": TapPath("Remove the merchant"),
        "restore merchant": TapPath("Restore the merchant", ("Tap his hex.",)),
        "banish knight": TapPath("Remove a knight", ("Tap the knight.",)),
    }
    sentences = {
        **GodsGestures.sentences,
        "banish barbarians": "Remove the barbarians",
        "restore barbarians": "Bring the barbarians back",
        "banish merchant": "Remove the merchant from the board",
        "restore merchant": "Put the merchant back, on {}",
        "banish knight": "Remove the knight on {}",
    }


EXPANSIONS = (
    *knights.expansions(WHEN),
    Expansion(
        "gods with knights",
        WHEN,
        GodsKnightsRules,
        GodsKnightsBot,
        GodsKnightsReporter,
        GodsKnightsGestures,
    ),
    Expansion("gods with knights at sea", {**WHEN, "sea": SCENARIOS}, GodsKnightsAtSeaRules),
)

"""Thermonuclear Catan behind the ruleset interface."""

from collections.abc import Mapping
from typing import Any

from gm.games.api import Option, Setting
from gm.games.catan.display.gestures import Gestures
from gm.games.catan.display.report import Reporter
from gm.games.catan.play.bot import Bot
from gm.games.catan.ruleset import ORDER_HELP, Catan, fact_type
from gm.games.catan.thermonuclear import arsenal, facts
from gm.games.catan.thermonuclear.bot import WarBot
from gm.games.catan.thermonuclear.gestures import WarGestures
from gm.games.catan.thermonuclear.report import WarReporter
from gm.games.catan.thermonuclear.rules import FirstGameRules, WarRules

WAR_HELP = """
Civilization
  expand 23 34 45
  pick wool grain
  always expand ask
Missiles
  buy missile
  launch E E T
  play thermo K
  retaliate T T [thermo K]
  hold
  always retaliate none | match | all [thermo] | ask
The terrorist (after "play knight" too)
  terrorist E 21-22
  terrorist E 21
  terrorist E steal Blue at F
  play knight clean E
  reroll 2
  always reroll road city 2 | ask | never"""


class ThermonuclearCatan(Catan):
    title = "Thermonuclear Catan"
    options = (
        *Catan.options,
        Option(
            "start",
            ("fresh", "continue"),
            "To continue, a whole base game is played first.",
            label="The war begins",
            words=("on a fresh island", "after a base game"),
        ),
    )
    order_help = ORDER_HELP.replace("robber E [Blue]", "terrorist E").replace(" E [Blue]", " E")
    order_help = order_help.replace(" ore", " uranium") + WAR_HELP
    fact_type = fact_type(facts)
    chapters = ((WarRules(), WarBot, WarReporter), (FirstGameRules(), Bot, Reporter))
    gestures = (WarGestures, Gestures)

    def first_chapter(self, options: Mapping[str, Setting], position: Mapping[str, Any]) -> int:
        return 1 if options["start"] == "continue" and arsenal.MISSILES.name not in position else 0

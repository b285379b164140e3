"""What a ruleset lists to offer Seafarers."""

from gm.games.api import Option
from gm.games.catan.expansions import Expansion
from gm.games.catan.seafarers.bot import SeaBot
from gm.games.catan.seafarers.gestures import SeaGestures
from gm.games.catan.seafarers.report import SeaReporter
from gm.games.catan.seafarers.scenarios import FogRules, IslandRules

SCENARIOS = ("islands", "fog")
SCENARIO_WORDS = ("outer islands", "fog")
SEA_OPTION = Option(
    "sea",
    ("none", *SCENARIOS),
    "Adds Seafarers: outer islands to settle, or hidden hexes to explore.",
    label="Seafarers",
    words=("no", *SCENARIO_WORDS),
)
EXPANSIONS = tuple(
    Expansion(name, {"sea": (name,)}, rules, SeaBot, SeaReporter, SeaGestures)
    for name, rules in zip(SCENARIOS, (IslandRules, FogRules), strict=True)
)
SEA_HELP = """\
Ships (1 lumber and 1 wool each)
  ship 4-59-60
  sail 59-60 to 58-59 (free, once a turn)
  prefer 4-5 ship (in set-up)
  play roads ship 4-5 ship 5-6
  play roads ship 4-59 more (to see what it finds first)
The pirate, in place of the robber
  pirate S3 [Blue]
  play knight S3 [Blue]
Gold fields
  gold wool ore
  always gold ore grain | ask"""

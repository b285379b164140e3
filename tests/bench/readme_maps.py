"""Redraws the README's pictures: `python -m tests.bench.readme_maps`."""

import json
from pathlib import Path

import msgspec

from gm.cli.demo import OPENINGS
from gm.games.api import facts_for
from gm.games.cases import Case, Sandbox
from gm.render import maps

RULESET = "nuclear-diplomacy"
SPRING = {"France": ["Nuke PAR fires at MUN"], "Russia": ["Scud MOS fires at WAR"]}
FALL = {
    "Austria": ["A VIE - TYR", "A SER - BUD"],
    "England": ["F NTH - HEL", "A BEL H"],
    "France": ["A BUR - RUH", "A SPA - GAS", "F POR - MAO"],
    "Germany": ["A RUH - KIE", "F KIE - BER", "A HOL - BEL"],
    "Russia": ["A WAR - SIL", "A UKR - GAL"],
    "Turkey": ["A ARM - SEV", "F BLA S A ARM - SEV"],
}

if __name__ == "__main__":
    case = {
        "ruleset": RULESET,
        "position": json.loads(OPENINGS.read_bytes())[RULESET]["position"],
        "turns": [{"phase": "S1902M", "orders": SPRING}, {"phase": "F1902M", "orders": FALL}],
    }
    game = Sandbox(msgspec.convert(case, Case))
    *_, (_, events) = game.play()
    for power in ("France", "Germany"):
        picture = maps.png(RULESET, game.rules.view(game.state, power), facts_for(events, power))
        Path(f"docs/images/{power.lower()}.png").write_bytes(picture)

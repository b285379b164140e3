"""Seafarers behind the ruleset interface."""

from gm.games.api import Option
from gm.games.catan.ruleset import ORDER_HELP, Catan, fact_type
from gm.games.catan.seafarers import facts
from gm.games.catan.seafarers.expansion import EXPANSIONS, SCENARIO_WORDS, SCENARIOS, SEA_HELP


class Seafarers(Catan):
    title = "Seafarers"
    options = (
        *Catan.options,
        Option(
            "sea",
            SCENARIOS,
            "Settle outer islands for 14 points, or explore the fog for 12.",
            label="Scenario",
            words=SCENARIO_WORDS,
        ),
    )
    order_help = f"{ORDER_HELP}\n{SEA_HELP}"
    fact_type = fact_type(facts)
    expansions = EXPANSIONS

"""The names in stored Catan games. Old snapshots, journals and records need each one as it is.

A new fact, step or field (with a default) is added to these lists. Nothing in them is ever changed.
"""

import pytest
from msgspec import inspect

from gm.games import registry
from gm.games.api import GM
from tests.games.catan.audit import Noted
from tests.games.catan.match import Match

SEA_FACTS = {
    "PirateMoved": "seat hex",
    "Discovered": "seat hex terrain token",
    "IslandSettled": "seat hex",
}
KNIGHTS_FACTS = {
    "Activated": "seat corners",
    "BarbariansAttacked": "strength defence",
    "BarbariansSailed": "step",
    "Challenged": "seat victim corner",
    "Chased": "seat corner",
    "ChosenByDefault": "answer usage",
    "Defended": "seat",
    "FleetHired": "seat kind",
    "Forwent": "seat what",
    "GateRolled": "track red",
    "HandedUnseen": "giver seat count",
    "Improved": "seat track level",
    "Looked": "seat victim cards progress",
    "MerchantMoved": "seat hex loser",
    "MetropolisMoved": "track seat corner loser",
    "Pillaged": "seat corner",
    "ProgressDrawn": "seat deck card",
    "ProgressDropped": "seat deck card",
    "ProgressPlayed": "seat card",
    "ProgressTaken": "seat victim deck card",
    "Promoted": "seat corner strength",
    "SwapDemanded": "seat victim resource",
    "Swapped": "seat victim cards",
    "TokensSwapped": "hexes tokens",
}
# By tag, the fields of each fact. A variant also has those of the base game.
FACTS = {
    "catan": {
        "TurnBegan": "seat turn",
        "Rolled": "seat dice",
        "Got": "seat cards cause",
        "RanShort": "resource",
        "Discarded": "seat cards",
        "Placed": "seat piece place cause",
        "Removed": "seat piece place cause",
        "Reduced": "seat place cause",
        "Moved": "seat piece origin place cause",
        "Drew": "seat card",
        "Played": "seat card",
        "RobberMoved": "seat hex",
        "Stole": "seat victim resource",
        "Handed": "giver seat cards",
        "Traded": "seat partner give take",
        "Offered": "offer",
        "Haggled": "seat",
        "Declined": "",
        "SaidNo": "seat",
        "TradedForYou": "",
        "OfferClosed": "why",
        "Withdrew": "seat",
        "Awarded": "award seat",
        "Left": "seat cause",
        "Undid": "seat lines",
        "NotDone": "lines why",
        "Overdue": "",
    },
    "thermonuclear-catan": {
        "Armed": "seat",
        "Scrapped": "seat count",
        "Launched": "seat hexes thermo wave",
        "Struck": "seat hex dice",
        "Splashed": "seat hex",
        "Cleaned": "seat hex",
        "SeaRose": "hexes",
        "Wrath": "hex",
        "Attempted": "seat victim kind place die success",
        "Declared": "seat margin",
        "Armageddon": "champions",
    },
    "gods-of-catan": {
        "TempleBuilt": "seat hex",
        "TempleLost": "seat hex cause",
        "TempleMoved": "seat origin hex cause",
        "Prayed": "seat hex terrain cards die",
        "PowerUnused": "seat lapsed begun",
        "HexChanged": "hex was had terrain token",
        "HarbourLost": "edge",
        "Erupted": "hex die corner hit",
        "RobberBanished": "seat",
        "CardStolen": "seat victim card",
        "Favoured": "seat resource",
        "Smitten": "by",
        "Eliminated": "seat",
        "Returned": "seat",
        "LeadDenied": "seat by",
        "PrayedFor": "seat hex terrain cards die words",
        "PirateBanished": "seat",
        "PieceBanished": "seat piece removed",
        **SEA_FACTS,
        **KNIGHTS_FACTS,
    },
    "zombie-catan": {
        "SevenIgnored": "",
        "ZombieRose": "seat hex count",
        "ZombiesSpread": "seat hex hexes",
        "NoRoom": "",
        "ZombiesAttacked": "damage",
        "Paid": "seat cards roads reduced razed ruined",
        "Spent": "seat cards",
        "Cleared": "seat hex count",
    },
    "escape-from-catan": {
        "HorsemanRode": "hex step end hurried",
        "HarboursFailed": "",
        "Collapsed": "rolls hexes",
        "DisasterStruck": "disaster",
        "HarvestFailed": "disaster hexes",
        "Connected": "seats",
        "Gave": "seat receiver cards",
        "Stocked": "seat resource count",
        "Found": "seat card",
        "Resigned": "seat",
    },
}
# The fields of each struct in a state or a view. One in brackets is stored as an array.
STRUCTS = {
    "[hex edge resource]",
    "cards face_down new",
    "filed sealed shown undoable",
    "how winners",
    "kind args seats pending asked prompt",
    "large terrain tokens harbours rings",
    "lines cards holdings",
    "lines informed stays built offered",
    "pieces bank held lengths holders registers",
    "roads settlements cities others",
    "options any",
    "turn seat partner give take",
    "seat give take to fresh awaited among sides declined haggle counters",
    (
        "seats rounds chapter board pieces robber bank deck_size held face_down played "
        "lengths holders offers registers out away stage turn round first on_turn roll "
        "card_played overdue choice dice_cast draws asks ending expansions deck_sizes deals"
    ),
    "step seat args words",
    "table hands papers deck gone stack script passing decks hidden",
    "table seat hand papers script hands all_papers deck decks hidden",
}
STEPS = {
    "catan": (
        "set_up place after_set_up begin_turn before_roll roll discards call_robber end_turn "
        "next_turn obey answer follow_plan"
    ),
    "thermonuclear-catan": "civilize expand armageddon enrich wave land",
    "gods-of-catan": "eruptions recount",
    "zombie-catan": "call_zombie payments",
    "escape-from-catan": "strike",
}
CHOICES = {
    "catan": "discard, place, robber",
    "thermonuclear-catan": ("civilization, discard, expansion, place, reroll, retaliation, robber"),
    "gods-of-catan": (
        "banish, bridge, change, create, destroy road, destroy temple, discard, gold, "
        "harbour, move road, move settlement, move temple, place, raze, robber, steal, steal "
        "card, volcano"
    ),
    "zombie-catan": "discard, pay, place, robber, zombie",
    "escape-from-catan": "discard, place",
}
REGISTERS = {
    "catan": "",
    "thermonuclear-catan": "radiation missiles unready declared fired champion",
    "gods-of-catan": "temples reserve tokens banished prayed traded favours",
    "zombie-catan": "zombies option",
    "escape-from-catan": "horseman disaster collapsed stocked given resigned",
}
POSITION = (
    "seats stage turn round first on_turn roll card_played hexes harbours robber roads "
    "settlements cities hands cards new_cards played bank deck awards standing out points"
)


def structs(kind):
    """Every struct that can be reached from a type."""
    if isinstance(kind, inspect.StructType):
        yield kind
        parts = [field.type for field in kind.fields]
    else:
        parts = [getattr(kind, name, None) for name in ("item_type", "value_type")]
        parts += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
    for part in filter(None, parts):
        yield from structs(part)


def fields(struct):
    return " ".join(field.encode_name for field in struct.fields)


def stored_facts(name):
    facts = inspect.type_info(registry.load(name).fact_type).types
    assert {(fact.tag_field, fact.array_like) for fact in facts} == {("type", False)}
    return {fact.tag: fields(fact) for fact in facts}


def stored_structs(name):
    ruleset = registry.load(name)
    kinds = map(inspect.type_info, (ruleset.state_type, ruleset.view_type))
    found = [struct for kind in kinds for struct in structs(kind)]
    assert not any(struct.tag for struct in found)
    return {f"[{fields(s)}]" if s.array_like else fields(s) for s in found}


def rules_of(name):
    return registry.load(name).chapters[0][0]


@pytest.mark.parametrize("name", FACTS)
def test_facts_keep_their_tags_and_fields(name):
    assert stored_facts(name) == FACTS["catan"] | FACTS[name]


@pytest.mark.parametrize("name", FACTS)
def test_states_and_views_keep_their_fields(name):
    assert stored_structs(name) == STRUCTS


@pytest.mark.parametrize("name", FACTS)
def test_steps_keep_their_names(name):
    assert set(rules_of(name).steps) == {*STEPS["catan"].split(), *STEPS[name].split()}


@pytest.mark.parametrize("name", FACTS)
def test_choices_keep_their_kinds(name):
    assert ", ".join(sorted(rules_of(name).questions)) == CHOICES[name]


@pytest.mark.parametrize("name", FACTS)
def test_positions_and_registers_keep_their_keys(name):
    game = Match(name, settlements={"Red": [10], "Blue": [14], "White": [30]})
    common = set(POSITION.split()) - ({"points"} if name == "escape-from-catan" else set())
    assert set(game.position(GM)) == common | set(REGISTERS[name].split())
    assert " ".join(game.state.table.registers) == REGISTERS[name]


KNIGHTS = {
    "steps": "event drop_progress pay_roll aqueducts advance look_away judge_routes",
    "choices": (
        "aqueduct deck dismiss drop enlist harbor master pillage retreat sabotage spy wedding"
    ),
    "keys": (
        "walls knights decks science trade politics defender barbarians merchant fleet harbored "
        "strength active activated promoted pillaged metropolis"
    ),
    "registers": (
        "science, trade, politics, defender, barbarians, merchant, fleet, harbored, promotions, "
        "active, activated, promoted, pillaged, metropolis, metropolis holder, science cards, "
        "trade cards, politics cards, dice"
    ),
}


def test_the_expansions_keep_their_facts():
    assert stored_facts("seafarers") == FACTS["catan"] | SEA_FACTS
    assert stored_facts("cities-and-knights") == FACTS["catan"] | SEA_FACTS | KNIGHTS_FACTS


def test_cities_and_knights_keeps_its_names():
    game = Match("cities-and-knights", settlements={"Red": [10]})
    rules, base = game.rules.rules(game.state.table), rules_of("catan")
    assert rules.steps.keys() - base.steps.keys() == {*KNIGHTS["steps"].split()}
    assert rules.questions.keys() - base.questions.keys() == {*KNIGHTS["choices"].split()}
    assert game.position(GM).keys() - {*POSITION.split()} == {*KNIGHTS["keys"].split()}
    assert ", ".join(game.state.table.registers) == KNIGHTS["registers"]


def test_seafarers_keeps_its_steps_and_choices():
    game = Match("seafarers", settlements={"Red": [10]})
    rules, base = game.rules.rules(game.state.table), rules_of("catan")
    assert rules.steps.keys() - base.steps.keys() == {"found_gold"}
    assert rules.questions.keys() - base.questions.keys() == {"free piece", "gold"}


def test_combinations_keep_their_names():
    game = Match("gods-of-catan", options={"sea": "fog", "knights": "on"}, cities={"Red": [10]})
    assert ", ".join(game.state.table.expansions) == (
        "fog, gods at sea, knights, knights at sea, gods with knights, gods with knights at sea"
    )
    assert "draw progress" in game.rules.rules(game.state.table).questions


def test_an_open_choice_and_an_ending_keep_their_position_keys():
    game = Match(roll=7, settlements={"Red": [10]})
    assert game["awaiting"] == {"robber": ["Red"]}
    game.do("Blue", "resign")
    game.do("White", "resign")
    assert (game["ending"], game["winners"]) == ("last player", ["Red"])


def test_dice_keep_their_labels():
    ruleset, dice = registry.load("catan"), Noted("labels")
    options, seats = registry.settle(ruleset, {}), ruleset.seats[:3]
    ruleset.start(seats, options, dice)
    assert list(dice.labels)[:3] == ["terrain", "harbours", "tokens 1"]

    dice = Noted("labels")
    position = {
        "stage": "before the roll",
        "hands": {"Red": "wool grain ore", "Blue": 1},
        "cards": {"Blue": ["point"], "White": 1},
        "standing": {"Blue": ["always pass on"]},
    }
    state = ruleset.start(seats, options, dice, position).state
    ruleset.submit(state, "Red", ["buy", "end"], dice)
    assert list(dice.labels) == [
        "deal resource cards 92",
        "deal development cards 24",
        "T1 die 1",
        "T1 die 2",
        "T1 draw 1",
        "T2 die 1",
        "T2 die 2",
        "T2 pass 2 0 0",
    ]

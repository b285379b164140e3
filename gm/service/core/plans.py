"""What a new game is to be, and reading that from words: presets, and settings as key=value."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gm.games import registry
from gm.games.api import BOARD_OPTION, AnyRuleset, SetupError
from gm.service.core import setting_table
from gm.service.core.context import Declined
from gm.service.core.game_settings import GameSettings
from gm.service.core.setting_table import SETTINGS

BOT = "bot"
PRESS_RULES = {
    "white": "press is signed",
    "grey": "all press is grey (unsigned)",
    "both": "press is signed unless you send it grey",
    "none": "there is no press, except to the GM",
}

PACES = {
    "live": {"deadline": "15m", "grace": "2m", "delay": "1m"},
    "daily": {"deadline": "24h", "grace": "2h"},
    "steady": {"deadline": "48h", "grace": "6h"},
    "weekly": {"deadline": "7d", "grace": "24h", "delay": "30m", "absence": "35"},
}
PRESSES = {
    "white": {"press": "white"},
    "grey": {"press": "both"},
    "anonymous": {"press": "white", "anonymous": "yes"},
    "gunboat": {"press": "none", "anonymous": "yes"},
}


class Plan(Struct, frozen=True, kw_only=True):
    name: str
    ruleset: str
    gm: str
    players: Mapping[str, str] = {}  # seat to address, or to BOT
    recruiting: bool = False  # seats that `players` leaves out wait for people to join
    size: int | None = None  # for a ruleset that seats a varying number
    phase_seconds: int = 48 * 3600
    grace_seconds: int = 0
    options: Mapping[str, Any] = {}
    position: Mapping[str, Any] | None = None
    press: str = "white"
    anonymous: bool = False
    terms: GameSettings = GameSettings()


def with_settings(plan: Plan, settings: Mapping[str, str]) -> Plan:
    """Apply typed settings. A key is in SETTINGS, a kind of phase, or an option of the ruleset."""
    try:
        rules = registry.load(plan.ruleset)
    except SetupError as error:
        raise Declined(f"{plan.name} was not created: {error}.") from error
    options = fixed_options(rules)
    for typed, text in settings.items():
        key = typed.lower()
        if key not in (*SETTINGS, *rules.clocks, *options):
            known = ", ".join([*SETTINGS, *rules.clocks, *options])
            raise Declined(f"There is no setting {typed[:40]!r}. They are: {known}.")
        try:
            if key == BOARD_OPTION and rules.boards():
                plan = replace(plan, options={**plan.options, key: _built_in_board(rules, text)})
                continue
            plan = _with_setting(plan, rules, key, text.strip())
        except Declined as no:
            raise Declined(f"The setting {key} cannot be used. {no}") from no
    return plan


def fixed_options(rules: AnyRuleset) -> list[str]:
    """Return the keys of a ruleset's options, with that of its board if there is a choice."""
    names = [option.name for option in rules.options]
    return [*names, BOARD_OPTION] if rules.boards() else names


def _built_in_board(rules: AnyRuleset, text: str) -> str:
    """Return the name of the board that is meant. Nobody types a path, or a stored board."""
    if re.fullmatch(r"[\w -]{1,60}", text.strip()):
        with suppress(SetupError):
            if board := rules.board_info(rules.board_options(text)):
                return board.name
    raise Declined(f"It is one of {', '.join(board.name for board in rules.boards())}.")


def check_lengths(plan: Plan) -> None:
    if min([plan.phase_seconds, *plan.terms.lengths.values()]) < 1:
        raise Declined("A phase must last at least a second.")


def _with_setting(plan: Plan, rules: AnyRuleset, key: str, text: str) -> Plan:
    rule = setting_table.for_ruleset(rules).get(key)
    if rule is None:
        return replace(plan, options={**plan.options, key: text})
    value = rule.kind.read(text)
    if key in rules.clocks:
        lengths = plan.terms.lengths | {key: value}
        value = {clock: length for clock, length in lengths.items() if length is not None}
    if rule.field in GameSettings.__struct_fields__:
        return replace(plan, terms=replace(plan.terms, **{rule.field: value}))
    return replace(plan, **{rule.field: value})


def from_words(name: str, gm: str, words: list[str]) -> Plan:
    """Plan a game that people join, from words such as: standard daily listed hour=18:00."""
    rulesets = registry.SHORT_NAMES | {known: known for known in registry.names()}
    presets = PACES | PRESSES | {"listed": {"listed": "yes"}, "quick": {"quick": "yes"}}
    ruleset = registry.USUAL
    chosen: dict[str, str] = {}
    typed: dict[str, str] = {}
    boards = [board.name for board in registry.load(registry.USUAL).boards()[1:]]
    for word in words:
        key, equals, value = word.partition("=")
        if equals:
            typed[key] = value
        elif word.lower() in rulesets:
            ruleset = rulesets[word.lower()]
        elif word.lower() in presets:
            chosen |= presets[word.lower()]
        elif word.lower() in boards:
            chosen[BOARD_OPTION] = word
        else:
            known = ", ".join([*rulesets, *boards, *presets])
            raise Declined(f"{name} was not created: a word after its name is none of {known}.")
    pace = {} if "deadline" in chosen | typed else PACES["steady"]
    plan = Plan(name=name, ruleset=ruleset, gm=gm, recruiting=True)
    return with_settings(plan, pace | chosen | typed)

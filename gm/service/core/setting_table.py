"""Every house rule: its key in a mail, its label on a form, and the values that it takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gm.games.api import AnyRuleset
from gm.service.core.game_settings import GameSettings, settings_of
from gm.service.core.setting_kinds import (
    Choice,
    Comment,
    Days,
    Hour,
    Kind,
    Length,
    Number,
    Switch,
    Zone,
)
from gm.store.tables import Game

TIME, CALENDAR, MISSES, TALK, TABLE = GROUPS = (
    "Time to play",
    "The calendar",
    "Missed deadlines",
    "Press and draws",
    "The table",
)
PHASE_LENGTHS = "5m 15m 30m 1h 6h 12h 1d 36h 2d 3d 4d 5d 7d 14d"

# Players joined under these settings, or the seats were laid out by them.
FIXED = ("anonymous", "size", "bots")


@dataclass(frozen=True)
class HouseRule:
    field: str  # of a Plan, or of its GameSettings
    kind: Kind
    group: str
    label: str
    hint: str = ""
    matters_in: Callable[[AnyRuleset], bool] = lambda _: True  # forms leave it out elsewhere


def _has_phases(rules: AnyRuleset) -> bool:
    return not rules.acts_at_once


SETTINGS = {
    "deadline": HouseRule("phase_seconds", Length(PHASE_LENGTHS), TIME, "Time for a phase or turn"),
    "grace": HouseRule(
        "grace_seconds",
        Length("2m 15m 1h 2h 6h 12h 1d 2d", zero="none"),
        TIME,
        "Grace for the late",
        "Extra time while somebody has not answered.",
    ),
    "delay": HouseRule(
        "delay",
        Length("1m 5m 10m 30m 1h", zero="none", usual="as is usual in these rules"),
        TIME,
        "Time for second thoughts",
        "From everyone being ready to an early run.",
        _has_phases,
    ),
    "shortest": HouseRule(
        "shortest",
        Length("5m 1h 6h 12h 1d 2d", zero="no limit"),
        TIME,
        "Shortest phase",
        "None runs sooner, even if all are ready.",
        _has_phases,
    ),
    "quick": HouseRule(
        "quick_seasons",
        Switch(yes="are settled with the moves", no="get a phase of their own"),
        TIME,
        "Retreats and interceptions",
        matters_in=lambda rules: bool(rules.settled_clocks),
    ),
    "hour": HouseRule(
        "hour", Hour(), CALENDAR, "Time of day for deadlines", "Leave it empty for any time."
    ),
    "zone": HouseRule("zone", Zone(), CALENDAR, "The game's time zone"),
    "skip": HouseRule("skip", Days(), CALENDAR, "Days with no deadline"),
    "absence": HouseRule(
        "absence_days",
        Number(0, 365),
        CALENDAR,
        "Days of absence",
        "Each player may book so many in the whole game.",
    ),
    "miss": HouseRule(
        "miss",
        Choice({"run": "play on with what is on file", "wait": "wait for a replacement"}),
        MISSES,
        "After a missed deadline",
    ),
    "misses": HouseRule(
        "misses",
        Number(1, 99),
        MISSES,
        "Misses in a row",
        "After so many, a seat is no longer waited for.",
    ),
    "quiet": HouseRule(
        "quiet",
        Switch(yes="only the GM", no="everyone"),
        MISSES,
        "Who hears of empty seats and newcomers",
    ),
    "press": HouseRule(
        "press",
        Choice(
            {
                "white": "always signed",
                "grey": "never signed",
                "both": "signed or not, as the writer likes",
                "none": "none, except to the GM",
            }
        ),
        TALK,
        "Messages between players",
    ),
    "partial": HouseRule(
        "partial",
        Switch(yes="allowed", no="only to the GM"),
        TALK,
        "Private messages",
    ),
    "dias": HouseRule(
        "dias",
        Switch(yes="must include everyone in play", no="may leave out those who agree"),
        TALK,
        "A draw",
        matters_in=lambda rules: not rules.cooperative,
    ),
    "anonymous": HouseRule("anonymous", Switch(yes="hidden", no="shown"), TALK, "Who plays"),
    "listed": HouseRule(
        "listed", Switch(yes="anyone", no="only those with its link"), TABLE, "Who may see and join"
    ),
    "bots": HouseRule("bots", Number(0, 99), TABLE, "Seats for bots"),
    "size": HouseRule("size", Number(1, 99), TABLE, "Seats"),
    "review": HouseRule(
        "review",
        Length("15m 1h 6h 12h 1d", zero="not at all"),
        TABLE,
        "Results wait for the GM",
        "A GM who does not play sees them first, for up to this long.",
    ),
    "comment": HouseRule(
        "comment", Comment(), TABLE, "A note to the players", "It is shown with the house rules."
    ),
}


def of_clock(rules: AnyRuleset, clock: str) -> HouseRule:
    """Return the rule that gives one kind of phase a length of its own."""
    usual = "as for a phase, up to 1 day" if clock in rules.quick_clocks else "as for a phase"
    return HouseRule(
        "lengths",
        Length(PHASE_LENGTHS, usual=usual),
        TIME,
        f"Time for {clock}",
        matters_in=lambda rules: len(rules.clocks) > 1,
    )


def for_ruleset(rules: AnyRuleset) -> dict[str, HouseRule]:
    return SETTINGS | {clock: of_clock(rules, clock) for clock in rules.clocks}


def spelled_out(row: Game, rules: AnyRuleset) -> dict[str, str]:
    """Write the settings that a GM may still change, as they are typed."""
    settings, spelled = settings_of(row), {}
    for key, rule in for_ruleset(rules).items():
        holder = settings if rule.field in GameSettings.__struct_fields__ else row
        if key in rules.clocks:
            spelled[key] = rule.kind.typed(settings.lengths.get(key))
        elif key not in FIXED:
            spelled[key] = rule.kind.typed(getattr(holder, rule.field))
    return spelled


def in_words(rules: AnyRuleset, changes: Mapping[str, str]) -> str:
    """Describe valid changes as players read them: "Grace for the late: 1 day"."""
    table = for_ruleset(rules)
    changed = [(table[key.lower()], text.strip()) for key, text in changes.items()]
    return "; ".join(
        f"{rule.label}: {rule.kind.in_words(rule.kind.read(text))}" for rule, text in changed
    )

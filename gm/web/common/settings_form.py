"""The controls for a game's house rules, shared by the new-game form and the GM's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from flask import request

from gm.games.api import AnyRuleset, Option
from gm.service.core import durations, plans, setting_table
from gm.service.core.context import Declined
from gm.service.core.loaded_game import LoadedGame
from gm.service.core.setting_kinds import USUAL, Days, Kind, Length, Number, Zone
from gm.service.core.setting_table import HouseRule
from gm.web.common import layout

OTHER = "other"  # chosen in a list of lengths, to type one instead
REFUSED = "The setting"  # how the refusal of one begins


@dataclass(frozen=True)
class Control:
    name: str
    type: str  # the `control` of a kind of setting
    label: str
    hint: str = ""
    value: str = ""
    options: list[tuple[str, str]] = field(default_factory=list)  # values, and their words
    span: tuple[int, int] | None = None
    placeholder: str = ""
    rulesets: str = ""  # on the new-game form: the only ones for which it is shown


def posted(name: str) -> str:
    """Return what a control sent, as a GM would type it in a mail."""
    chosen = ",".join(filter(None, request.form.getlist(name)))
    text = request.form.get(f"{name}.{OTHER}", "") if chosen == OTHER else chosen
    return " ".join(text.split())


def control(name: str, rule: HouseRule, value: str, unset: str = "", rulesets: str = "") -> Control:
    """Build a rule's control. `unset` is the words for choosing no value, where one may."""
    kind = rule.kind
    if isinstance(kind, Zone):
        options = [(zone, zone) for zone in layout.zones()]
    else:
        options = [(typed, _words(kind, typed)) for typed in _offered(kind, value)]
    if unset and options:
        options.insert(0, ("", unset))
    if kind.control in ("text", "time") and value == kind.when_empty():
        value = ""
    if name in request.form:  # the form comes back as it was filled in
        value = ",".join(filter(None, request.form.getlist(name)))
        if isinstance(kind, Length) and value not in (OTHER, *dict(options)):
            options.append((value, value))
    span = (kind.least, kind.most) if isinstance(kind, Number) else None
    return Control(name, kind.control, rule.label, rule.hint, value, options, span, unset, rulesets)


def _offered(kind: Kind, value: str) -> list[str]:
    offered = kind.offered()
    if isinstance(kind, Length) and value and value not in offered:
        return sorted([*offered, value], key=lambda typed: kind.read(typed) or 0)
    return offered


def _words(kind: Kind, typed: str) -> str:
    words = kind.in_words(kind.read(typed))
    return words[:3] if isinstance(kind, Days) else words[0].upper() + words[1:]


def option_control(name: str, option: Option, rulesets: str) -> Control:
    """Build the control for one of a ruleset's own options."""
    options = [(str(one).lower(), option.in_words(one)) for one in option.choices]
    return Control(
        name=name,
        type="number" if option.span else "choice",
        label=option.title,
        hint=option.help and f"{option.help[0].upper()}{option.help[1:].rstrip('.')}.",
        value=request.form.get(name, options[0][0]),
        options=[(typed, words[0].upper() + words[1:]) for typed, words in options],
        span=option.span,
        placeholder=options[0][1],
        rulesets=rulesets,
    )


def checked(name: str, rule: HouseRule) -> str:
    """Return a posted setting in its one spelling, or refuse it by its label."""
    text = posted(name)
    if not text and request.form.get(name) != OTHER:
        text = rule.kind.when_empty()
    try:
        if not text:
            raise Declined("It cannot be left empty.")
        return rule.kind.typed(rule.kind.read(text))
    except Declined as no:
        raise Declined(f'{REFUSED} "{rule.label}" cannot be used. {no}') from no


def paces() -> dict[str, str]:
    """Describe the presets for time, by name."""
    words = {}
    for name, pace in plans.PACES.items():
        length, grace = (durations.seconds(pace[key]) for key in ("deadline", "grace"))
        words[name] = f"{durations.in_words(length)} a phase, {durations.in_words(grace)} of grace."
    return words


def of_game(game: LoadedGame) -> dict[str, list[Control]]:
    """Build the controls for what a GM may still change, by group, with the game's values."""
    groups: dict[str, list[Control]] = {group: [] for group in setting_table.GROUPS}
    now, table = _now(game), setting_table.for_ruleset(game.rules)
    for key, value in now.items():
        if _is_shown(table[key], game.rules, value):
            groups[table[key].group].append(control(key, table[key], value))
    return groups


def _is_shown(rule: HouseRule, rules: AnyRuleset, value: str) -> bool:
    """Whether a rule matters in this game, or was given a length by mail all the same."""
    is_set = isinstance(rule.kind, Length) and value not in (USUAL, "0")
    return rule.matters_in(rules) or is_set


def _now(game: LoadedGame) -> dict[str, str]:
    return setting_table.spelled_out(game.row, game.rules)


def changes(game: LoadedGame) -> dict[str, str]:
    """Return the settings that the posted form changes. A changed field wins over a preset."""
    now, table = _now(game), setting_table.for_ruleset(game.rules)
    sent = {key: checked(key, table[key]) for key in now if key in request.form}
    preset = pace_values(game).get(request.form.get("pace", ""), {})
    return _differing(preset, now) | _differing(sent, now)


def pace_values(game: LoadedGame) -> dict[str, dict[str, str]]:
    """Return the settings that each pace makes, as the controls spell them."""
    table = setting_table.for_ruleset(game.rules)
    # A pace sets all the lengths, so none is left over from the pace before it.
    lengths = dict.fromkeys(("delay", *game.rules.clocks), USUAL)
    return {
        name: {
            key: table[key].kind.typed(table[key].kind.read(text))
            for key, text in (lengths | pace).items()
        }
        for name, pace in plans.PACES.items()
    }


def _differing(settings: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    return {key: typed for key, typed in settings.items() if typed != now[key]}

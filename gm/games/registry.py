"""Finds rulesets by name, and settles their options."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from gm.games.api import AnyRuleset, Setting, SetupError

GROUP = "fogpost.rulesets"


def names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load(name: str) -> AnyRuleset:
    for entry in entry_points(group=GROUP, name=name):
        ruleset: AnyRuleset = entry.load()()
        return ruleset
    raise SetupError(f"there is no ruleset {name!r}; choose from {', '.join(names())}")


def settle(ruleset: AnyRuleset, given: Mapping[str, object]) -> dict[str, Setting]:
    """A value for every option. Values may come as text, as they do from a command line."""
    known = {option.name: option for option in ruleset.options}
    settled = {name: option.choices[0] for name, option in known.items()}
    for name, value in given.items():
        if name not in known:
            offer = f"its options are {', '.join(known)}" if known else "it has none"
            raise SetupError(f"{ruleset.title} has no option {name!r}; {offer}")
        choices = {str(choice).lower(): choice for choice in known[name].choices}
        if str(value).lower() not in choices:
            raise SetupError(f"option {name} must be {' or '.join(choices)}, not {value!r}")
        settled[name] = choices[str(value).lower()]
    return settled

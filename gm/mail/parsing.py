"""A letter's commands, read with the seats and orders of the rulesets that it may be about."""

from collections.abc import Iterable

from gm.games import registry
from gm.mail.commands.parse import Parsed, parse
from gm.mail.reading import Letter


def parse_for(ruleset_names: Iterable[str], letter: Letter, answering: str | None = None) -> Parsed:
    rulesets = [registry.load(name) for name in ruleset_names]
    seats = list(dict.fromkeys(seat for rules in rulesets for seat in rules.seats))
    return parse(letter, seats, lambda line: any(r.is_order(line) for r in rulesets), answering)

"""A letter's commands, read with the seats and orders of the rulesets that it may be about."""

from collections.abc import Iterable

from gm.games import registry
from gm.mail.commands.kinds import Create
from gm.mail.commands.parse import Parsed, parse
from gm.mail.reading import Letter


def parse_for(
    ruleset_names: Iterable[str], letter: Letter, answering: str | None = None, for_gm: bool = False
) -> Parsed:
    rulesets = [registry.load(name) for name in ruleset_names]
    seats = list(dict.fromkeys(seat for rules in rulesets for seat in rules.seats))

    def is_order(line: str) -> bool:
        return any(rules.is_order(line) for rules in rulesets)

    parsed = parse(letter, seats, is_order, answering, for_gm)
    # Whoever creates a game is its GM from the next line on.
    if not for_gm and any(isinstance(command, Create) for command in parsed.commands):
        return parse(letter, seats, is_order, answering, for_gm=True)
    return parsed

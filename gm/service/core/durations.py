"""Lengths of time, as a host types them and as a mail says them."""

import re
from itertools import pairwise

from gm.service.core.context import Declined

UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
LONGEST = 366 * UNITS["day"]
_PART = r"([0-9]{1,9})\s*(weeks?|days?|hours?|hrs?|min(?:ute)?s?|sec(?:ond)?s?|[wdhms])"


def seconds(text: str) -> int:
    """Parse a length of time such as "48h" or "1 day 12 hours" into seconds."""
    if not re.fullmatch(rf"0|(?:[\s,]*(?:and )?{_PART})+\s*", text.lower()):
        raise Declined(f"{text[:60]!r} is not a length of time such as 2 days, 36h or 90m.")
    by_letter = {unit[0]: length for unit, length in UNITS.items()}
    parts = re.findall(_PART, text.lower())
    total = sum(int(number) * by_letter[unit[0]] for number, unit in parts)
    if total > LONGEST:
        raise Declined(f"{text} is more than a year.")
    return total


def typed(length: int) -> str:
    """Write a length of time in the form that `seconds` reads."""
    if not length:
        return "0"
    unit = next(unit for unit, size in UNITS.items() if length % size == 0 and unit != "week")
    return f"{length // UNITS[unit]}{unit[0]}"


def days(number: int) -> str:
    """Write a count of whole days, such as a player's allowance of absence."""
    return "1 day" if number == 1 else f"{number} days"


def in_words(length: float) -> str:
    """Write a length of time in its two largest units, as in "1 day 12 hours"."""
    # To the nearest of the smaller unit, or two days less a moment would be "1 day 23 hours".
    step = next((small for large, small in pairwise(UNITS.values()) if length >= large), 1)
    parts, left = [], round(length / step) * step
    for unit, size in UNITS.items():
        number, left = divmod(left, size)
        if number:
            parts.append(f"1 {unit}" if number == 1 else f"{number} {unit}s")
    return " ".join(parts[:2]) or "0 seconds"

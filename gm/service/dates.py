"""Days as players type them."""

import re
from datetime import UTC, date, datetime

_FORMS = ("%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def day_named(words: str, near: date, ahead: bool) -> date | None:
    """Without a year, the first such day from `near`, looking ahead or back."""
    text = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|[,.]", " ", words.lower()).split())
    years = [f" {near.year + step * (1 if ahead else -1)}" for step in (0, 1)]
    for form in _FORMS:
        for year in ("", *years):
            try:
                found = datetime.strptime(text + year, form).replace(tzinfo=UTC).date()
            except ValueError:
                continue
            if not year or found == near or (found > near) == ahead:
                return found
    return None

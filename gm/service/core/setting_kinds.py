"""The kinds of value that a house rule takes: how each is read, typed, and said in words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar
from zoneinfo import available_timezones

from gm.service.core import dates, durations
from gm.service.core.context import Declined

USUAL = "usual"  # in place of a length, where the game can work one out


class Kind(ABC):
    control: ClassVar[str]  # what a form shows for it

    @abstractmethod
    def read(self, text: str) -> Any:
        """Return the value that a GM's text stands for, or raise Declined."""

    def typed(self, value: Any) -> str:
        """Write a value as `read` reads it."""
        return str(value)

    def in_words(self, value: Any) -> str:
        return self.typed(value)

    def offered(self) -> list[str]:
        """List the values that a form offers, as they are typed."""
        return []

    def when_empty(self) -> str:
        """Return what an emptied field stands for, or "" if it must be filled in."""
        return ""


@dataclass(frozen=True)
class Length(Kind):
    control = "length"
    lengths: str  # those that a form offers
    zero: str = ""  # the words for no time at all, if a form offers that
    usual: str = ""  # the words for USUAL, if it is allowed

    def read(self, text: str) -> int | None:
        if self.usual and text.lower() == USUAL:
            return None
        return 0 if self.zero and text.lower() == "none" else durations.seconds(text)

    def typed(self, value: int | None) -> str:
        return USUAL if value is None else durations.typed(value)

    def in_words(self, value: int | None) -> str:
        if value is None:
            return self.usual
        return self.zero if self.zero and not value else durations.in_words(value)

    def offered(self) -> list[str]:
        special = [typed for typed, words in ((USUAL, self.usual), ("0", self.zero)) if words]
        return [*special, *self.lengths.split()]

    def when_empty(self) -> str:
        return USUAL if self.usual else "0" if self.zero else ""


@dataclass(frozen=True)
class Choice(Kind):
    control = "choice"
    words: Mapping[str, str]  # by value

    def read(self, text: str) -> str:
        return _one_of(text, *self.words)

    def in_words(self, value: str) -> str:
        return self.words[value]

    def offered(self) -> list[str]:
        return list(self.words)


@dataclass(frozen=True)
class Switch(Kind):
    control = "choice"
    yes: str
    no: str

    def read(self, text: str) -> bool:
        return _one_of(text, "yes", "no", "on", "off", "true", "false") in ("yes", "on", "true")

    def typed(self, value: bool) -> str:
        return "yes" if value else "no"

    def in_words(self, value: bool) -> str:
        return self.yes if value else self.no

    def offered(self) -> list[str]:
        return ["no", "yes"]


@dataclass(frozen=True)
class Number(Kind):
    control = "number"
    least: int
    most: int

    def read(self, text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,4}", text) or not self.least <= int(text) <= self.most:
            raise Declined(f"It is a number from {self.least} to {self.most}, not {text!r}.")
        return int(text)

    def when_empty(self) -> str:
        return "0" if self.least == 0 else ""


class Comment(Kind):
    control = "text"

    def read(self, text: str) -> str:
        if len(text) > 200 or not text.isprintable():
            raise Declined("It is one line of up to 200 characters.")
        return "" if text.lower() == "none" else text

    def typed(self, value: str) -> str:
        return value or "none"

    def when_empty(self) -> str:
        return "none"


class Hour(Kind):
    control = "time"

    def read(self, text: str) -> int | None:
        if text.lower() == "any":
            return None
        found = re.fullmatch(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?", text)
        if not found:
            raise Declined(f"It is a time of day such as 18:00, not {text!r}.")
        return int(found[1]) * 60 + int(found[2] or 0)

    def typed(self, value: int | None) -> str:
        return "any" if value is None else "{:02}:{:02}".format(*divmod(value, 60))

    def when_empty(self) -> str:
        return "any"


class Days(Kind):
    control = "days"

    def read(self, text: str) -> tuple[int, ...]:
        if text.lower() == "none":
            return ()
        days = set()
        for word in re.findall(r"[^\s,]+", text.lower().replace("weekends", "sat,sun")):
            named = [at for at, day in enumerate(dates.DAYS) if word[1:] and day.startswith(word)]
            if not named:
                raise Declined(f"{word!r} is not a day. Write days as in sat,sun.")
            days.add(named[0])
        if len(days) == len(dates.DAYS):
            raise Declined("One day must be left for deadlines.")
        return tuple(sorted(days))

    def typed(self, value: tuple[int, ...]) -> str:
        return ",".join(dates.DAYS[day] for day in value) or "none"

    def in_words(self, value: tuple[int, ...]) -> str:
        return ", ".join(dates.DAYS[day].title() for day in value) or "none"

    def offered(self) -> list[str]:
        return list(dates.DAYS)

    def when_empty(self) -> str:
        return "none"


class Zone(Kind):
    control = "zone"

    def read(self, text: str) -> str:
        """Find a time zone from "Europe/Paris", in any case, or "new york"."""
        wanted = "_".join(text.lower().split())
        zones = sorted(available_timezones() | {"UTC"})
        found = [zone for zone in zones if zone.lower() == wanted]
        found += [zone for zone in zones if zone.lower().rpartition("/")[2] == wanted]
        if not found:
            raise Declined(f"{text[:60]!r} is not a time zone such as Europe/Paris or UTC.")
        return found[0]


def _one_of(text: str, *choices: str) -> str:
    if text.lower() not in choices:
        raise Declined(f"It is {' or '.join(choices)}, not {text!r}.")
    return text.lower()

"""Builds the commands whose arguments need more than a pattern. None means "this is chat"."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gm.games.api import GM
from gm.mail.commands import types
from gm.mail.commands.recipients import UnknownRecipient, recipients, seat_named
from gm.mail.commands.words import CHAT_WORDS

_SEASON = r"spring|summer|fall|autumn|winter|movements?|moves|retreats?|builds?|adjustments?"
_PHASE = re.compile(rf"\b(?:{_SEASON}|[a-z]?\d{{4}}[a-z]?|[sfw]\d\d[mrab]?)\b", re.I)
_RANGE = re.compile(r"(?:^| )(from|to|lines) ", re.I)
ADDRESS = re.compile(r"[\w.+='-]+@[\w-]+(?:\.[\w-]+)+")
_SENTENCE = re.compile(r"\b(?:is|was|has|had|went|seems|follows?|come|continue)\b", re.I)
_BAD_SIGNON = types.Refused(
    "SIGNON needs your power, the game and your password. "
    "Write SIGNON Fgame password, or signon game France password.",
    "SIGNON",
)
_NOT_SENT = "This press was not sent: "


class Found(NamedTuple):
    """A line that fits a spelling."""

    line: str
    values: Mapping[str, str]
    seats: Sequence[str]

    def get(self, name: str) -> str:
        return self.values.get(name, "")

    @property
    def game(self) -> str:
        return self.get("game").lower()


def not_offered(what: str, keyword: str = "") -> types.Refused:
    return types.Refused(f"This judge does not offer {what}, so this line did nothing.", keyword)


def _with_whole_seat(words: list[str], seats: Sequence[str]) -> list[str]:
    """Make one item of a seat of several words, as in "lantern New York secret"."""
    if not 4 <= len(words) <= 7 or words[0].startswith("?") or words[0].lower() in CHAT_WORDS:
        return words
    after_game = " ".join(words[2:-1] if words[1].lower() == "as" else words[1:-1])
    if not seats or seat_named(after_game, seats):
        return [words[0], after_game, words[-1]]
    before_game = " ".join(words[:-2])
    return [words[-2], before_game, words[-1]] if seat_named(before_game, seats) else words


def sign_on(found: Found) -> types.Meaning | None:
    words = _with_whole_seat(found.get("words").split(), found.seats)
    if found.line[4:5] == " " and (len(words) > 4 or (words and words[0].lower() in CHAT_WORDS)):
        return None
    if words and words[0].startswith("?"):
        return types.Join(words[0][1:].lower(), password=words[1]) if words[1:] else _BAD_SIGNON
    if len(words) == 4 and words[1].lower() == "as":
        del words[1]
    if len(words) == 2 and len(words[0]) > 1:
        seat, game = words[0][0].upper(), words[0][1:]
    elif len(words) == 3:
        game, seat = words[:2]
        if seat_named(game, found.seats) and not seat_named(seat, found.seats):
            game, seat = seat, game
    else:
        return _BAD_SIGNON
    named = seat_named(seat, found.seats)
    if not named and seat.lower() in ("m", "gm", "master"):
        named = GM
    if not named and seat.lower() in ("o", "observer"):
        return types.Refused("A spectator needs no password. Write WATCH and the game.", "SIGNON")
    # With a word too many, what stands in the power's place is the password.
    if not named and found.seats and len(seat) > 1:
        return _BAD_SIGNON
    return types.SignOn(game.lower(), named or seat, words[-1])


def history(found: Found) -> types.Meaning | None:
    head, *rest = _RANGE.split(found.get("words").removesuffix("."))
    ranges = {key.lower(): value.strip() for key, value in zip(rest[::2], rest[1::2], strict=True)}
    words = [word for word in head.split() if word.lower() not in ("of", "for")]
    game = words.pop(0).lower() if words and not _PHASE.fullmatch(words[0]) else ""
    if game in CHAT_WORDS or not re.fullmatch(r"[\w-]*", game):
        return None
    if not all(_PHASE.fullmatch(word) or word.isdecimal() for word in words):
        return None
    count = ranges.get("lines")
    if count is not None and not re.fullmatch(r"[1-9][0-9]{0,8}", count):
        return types.Refused("LINES needs a number, as in HISTORY lantern LINES 200.")
    since, until = ranges.get("from", ""), ranges.get("to", "")
    return types.History(game, " ".join(words), since, until, int(count) if count else None)


def phase(found: Found) -> types.Meaning | None:
    """Build a PHASE, even a senseless one: the orders below it are not for the open phase."""
    typed, _, rest = found.get("phase").strip(" .:").partition(": ")
    words = typed.lower().split()
    named = _PHASE.search(typed) or re.search(r"\d\d|next|^[TtPp]\d(\.\d)?$", typed) or not words
    prose = len(words) > 4 or _SENTENCE.search(typed)
    if found.line.startswith("PHASE") or (named and not prose):
        return types.Phase(typed, rest)
    return None


def set_address(found: Found) -> types.Meaning:
    typed = found.get("addresses")
    words = re.findall(r"[\w-]+", ADDRESS.sub("", typed.lower()))
    if "<" not in typed and {*words} & {seat.lower() for seat in found.seats}:
        return types.Refused(
            "SET ADDRESS moves your own mail, so name no seat. A GM moves a seat's with READDRESS."
        )
    addresses = tuple(dict.fromkeys(ADDRESS.findall(typed.lower())))
    if typed and not addresses:
        return types.Refused("That is not a mail address. Write SET ADDRESS you@example.com.")
    return types.SetAddress(addresses)


def also(found: Found) -> types.Meaning | None:
    address = ADDRESS.match(found.get("address").lower().lstrip("<"))
    return types.IAmAlso(address[0]) if address else None


def set_password(found: Found) -> types.Meaning:
    words = found.get("password").split()
    if len(words) != 1:
        return types.Refused("The password was not changed: it must be one word.", "SET PASSWORD")
    return types.SetPassword(words[0])


def press(found: Found) -> types.Meaning | None:
    powers = found.get("powers")
    if not found.get("text") and not found.line.endswith(":") and _SENTENCE.search(powers):
        return None
    return _press(found, powers)


def broadcast(found: Found) -> types.Meaning | None:
    return _press(found, "all")


def _press(found: Found, powers: str) -> types.PressStart:
    colours = set(found.get("colour").lower().split())
    last = re.search(r" (white|gr[ae]y|anonymous(?:ly)?)$", powers, re.I)
    if last and not seat_named(last[1], found.seats):
        colours.add(last[1].lower())
        powers = powers[: last.start()]
    grey = colours != {"white"} if colours else None
    to: tuple[str, ...] = ()
    everyone, fault = False, ""
    try:
        to, everyone = recipients(powers, found.seats)
    except UnknownRecipient as unknown:
        fault = f"{_NOT_SENT}{unknown}{'' if str(unknown).endswith('?') else '.'}"
    if re.search(r"\bfake\b", powers, re.I):
        fault = f"{_NOT_SENT}this judge does not offer FAKE press."
    elif grey and "white" in colours:
        fault = f"{_NOT_SENT}it cannot be both white and grey."
    return types.PressStart(types.Press(to, found.get("text"), everyone, grey), fault)


def press_not_offered(what: str) -> types.PressStart:
    """Refuse a kind of press. Its text is still skipped, so that no order in it is filed."""
    return types.PressStart(types.Press((), ""), f"{_NOT_SENT}this judge does not offer {what}.")

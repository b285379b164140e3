"""Lines to orders (B22). What a line means rests on the seats and the rules, never on a state."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from gm.games.catan.parts import Order, Verb
from gm.games.catan.words import Names, Refused, Words, listed, tokens

LONGEST_LINE = 2000
LONGEST_NAME = 4  # words
LINKS = frozenset(("for", "to", "with", "at", "on", "off", "ask", "default"))


def split(lines: Iterable[str]) -> list[str]:
    return [part for line in lines for piece in line.split(";") if (part := piece.strip())]


class Parser:
    def __init__(self, names: Names, verbs: Mapping[str, Verb], barred: Mapping[str, str]) -> None:
        self.names, self.barred = names, barred
        self.verbs = {alias: verb for verb in verbs.values() for alias in verb.aliases} | dict(
            verbs
        )
        self.vocabulary = {word for name in (*self.verbs, *barred) for word in name.split()}
        self.openers = sorted({name.split()[0] for name in (*self.verbs, *barred)})
        self.read = lru_cache(maxsize=8192)(self._read)

    def _read(self, line: str) -> Order:
        if len(line) > LONGEST_LINE:
            raise Refused("the line is too long", "unreadable")
        words = Words(self.names, tokens(line))
        tried = words.next == "try"
        words.skip("try")
        try:
            order = self.take(words)
            words.done()
            if len(order.text) + len("try ") > LONGEST_LINE:
                raise Refused("the line is too long", "unreadable")
        except Refused as refusal:
            mended = filter(None, map(self._spelling, refusal.suggestions))
            refusal.suggestions = tuple(f"{'try ' * tried}{text}" for text in mended)
            raise
        return order._replace(tried=tried)

    def _spelling(self, line: str) -> str:
        """Of a suggestion; "" if it could not be read either."""
        words = Words(self.names, tokens(line))
        try:
            order = self.take(words)
            words.done()
        except Refused:
            return ""
        return order.text

    def take(self, words: Words) -> Order:
        """The order that the words begin with."""
        for length in range(min(LONGEST_NAME, len(words.left)), 0, -1):
            name = " ".join(words.left[:length])
            if name in self.verbs:
                verb, start = self.verbs[name], len(words.said)
                del words.left[:length]
                words.said.append(verb.name)
                words.usage = verb.usage
                args = verb.read(words)
                return Order(verb, args, " ".join(words.said[start:]))
            if name in self.barred:
                raise Refused(self.barred[name])
        raise self._unknown(words)

    def _unknown(self, words: Words) -> Refused:
        if words.at_path():
            guesses = [" ".join([*words.said, verb, *words.left]) for verb in ("prefer", "road")]
            return Refused(f"say what is to go on {words.next[:20]}", "ambiguous", guesses)
        first, names = words.next[:20], [name for name, v in self.verbs.items() if name == v.name]
        meant = [name for name in names if name.split()[1:2] == [first]]  # "knight E"
        guesses = [" ".join([*words.said, name, *words.left[1:]]) for name in meant]
        for length in (2, 1):
            alike = [name for name in self.verbs if name.count(" ") == length - 1]
            for name in get_close_matches(" ".join(words.left[:length])[:40], alike, 1, 0.66):
                guesses.append(" ".join([*words.said, name, *words.left[length:]]))
        guesses = [guess for guess in guesses if self._spelling(guess)][:1]
        if family := [name.split()[1] for name in names if name.startswith(f"{first} ")]:
            why = f'"{first}" goes on with {listed(dict.fromkeys(family), "or")}'
            return (
                Refused(why, "unreadable", guesses) if words.left[1:] else Refused(why, "ambiguous")
            )
        why = f'"{first}" begins no order' if first else "the order is missing"
        return Refused(why, "unreadable", guesses)

    def looks_like_order(self, line: str) -> bool:
        """A slip must count, or the script would run on without it; chat must not."""
        words = tokens(line[:LONGEST_LINE].split(";")[0])
        first, *rest = words[words[:1] == ["try"] :] or [""]
        known = sum(map(self._is_known, rest))
        if first in ("yes", "no") and rest:
            return " ".join(words) in self.verbs
        if first in self.openers or (first in self.names.frame.edge_named and known == len(rest)):
            return len(rest) <= 2 or 2 * known >= len(rest)
        if not first.isalpha() or len(first) < 3:
            return False
        if first in self.vocabulary and rest:
            return known == len(rest)
        near = get_close_matches(first[:20], self.openers, 1, 0.74 if rest else 0.8)
        scrambled = any(sorted(first) == sorted(opener) for opener in self.openers)
        return bool(near or scrambled) and known == len(rest)

    def _is_known(self, word: str) -> bool:
        names = self.names
        return (
            word[0].isdigit()
            or word in LINKS
            or word in self.vocabulary
            or word.upper() in names.frame.hex_named
            or word in names.seat_named
            or bool(get_close_matches(word[:20], names.good_named, 1, 0.75))
        )

"""Parses lines into orders (B22). A line's meaning rests on the seats and rules, not on a state."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from itertools import dropwhile, islice, pairwise

from gm.games.catan.engine import everyday
from gm.games.catan.engine.base_classes import Order, Standing, Timing, Verb
from gm.games.catan.model.words import Names, Refused, Words, listed, tokens

LONGEST_LINE = 2000
MOST_JOINTS = 12  # in a sentence of orders
LONGEST_NAME = 4  # words
LINKS = frozenset(("for", "to", "with", "at", "on", "off", "ask", "default"))


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


# How people put an order into words of their own.
LEAD_INS = _set_of(
    "i i'll i'd i'm we let's lets let me will would like want going to ok okay so now first next"
    " finally also just order orders"
)
DOING = _set_of(
    "use place put lay make purchase swap exchange convert sell give take accept decline rob steal"
    " attack bomb shoot dev"
)
FIRST_ONLY = _set_of("draw get add remove drop extend choose pick send")
PADDING = _set_of("a an my another new of from into it corner hex edge")
NO_SLIPS = _set_of("tel thank thanks over")  # though "steal", "bank" and "offer" are near
CONDITIONS = _set_of("if unless when only not but after before")

_PIECE = re.compile(r"(?:\([^()]*\)|[^;])+")  # a semicolon in brackets parts nothing
_JOINT = re.compile(
    r"((?:[,.!]+ |(?<=buy),| ?[&+] ?| (?=(?:and|then) ))(?:(?:and|then) )*)", re.IGNORECASE
)
_ASIDE = re.compile(r"([^()]+)\(([^()]*)\)[. ]*")
_REMARK = re.compile(r"(?: [-‐-―]+ |[.!,] | # ?| ?// ?)(?=[0-9]?[^\W\d]{2})")


def split(lines: Iterable[str]) -> list[str]:
    pieces = (piece.strip() for line in lines for piece in _PIECE.findall(line))
    return list(filter(None, pieces))


def _may_precede(first: Order, second: Order) -> bool:
    """Return whether two orders in one sentence are sure to mean one, and then the other."""
    names = first.verb.name, second.verb.name
    if not {"yes", "no", "undo"}.isdisjoint(names) or names == ("play roads", "road"):
        return False
    return first.verb.timing is not Timing.ANY_TIME and first.verb.name not in ("wait", "end")


class Parser:
    """Reads orders, suggests corrections, and tells a mistyped order from chat."""

    def __init__(self, names: Names, verbs: Mapping[str, Verb], barred: Mapping[str, str]) -> None:
        self.names, self.barred = names, barred
        self.verbs = {alias: verb for verb in verbs.values() for alias in verb.aliases}
        self.verbs.update(verbs)
        self._main_verbs = tuple(verbs.values())
        self.vocabulary = {word for name in (*self.verbs, *barred) for word in name.split()}
        self.openers = sorted({name.split()[0] for name in (*self.verbs, *barred)})
        self._kinds = {name.split()[1] for name in verbs if name.startswith(("play ", "buy "))}
        self._keywords = {word for verb in verbs.values() for word in verb.keywords}.union(
            *(verb.settings for verb in verbs.values() if isinstance(verb, Standing))
        )
        self.read = lru_cache(maxsize=2048)(self._read)

    def _read(self, line: str) -> Order:
        if len(line) > LONGEST_LINE:
            raise Refused("the line is too long", "unreadable")
        words = Words(self.names, tokens(line))
        tried = words.next == "try"
        words.skip("try")
        try:
            order = self.take(words)
            if words.next in self.openers:
                why = f'"{words.next}" begins another order; give each a line of its own'
                raise Refused(why, "unreadable")
            words.done()
            if len(order.text) + len("try ") > LONGEST_LINE:
                raise Refused("the line is too long", "unreadable")
        except Refused as refusal:
            if plain := self._in_plain_words(tokens(line)[1:] if tried else tokens(line)):
                return self._read(plain)._replace(tried=tried)
            mended = filter(None, map(self._spelling, refusal.suggestions))
            best = islice(mended, 1 if refusal.kind == "unreadable" else None)
            refusal.suggestions = tuple(f"try {text}" if tried else text for text in best)
            if not refusal.suggestions and (bare := self._without_aside(line)):
                return self._read(bare)
            if not refusal.suggestions and (head := self._before_remark(line)):
                refusal.suggestions = (head,)
            raise
        return order._replace(tried=tried)

    def orders_in(self, line: str) -> list[str]:
        """Return the orders in "Road 12-13, then end. Thanks!"; else the line, as it is."""
        pieces = _JOINT.split(everyday.unasked(line[:LONGEST_LINE]))  # with the joints between them
        if not 1 < len(pieces) <= 2 * MOST_JOINTS + 1 or "(" in line or len(line) > LONGEST_LINE:
            return [line]
        found: list[str] = []
        while pieces:
            # In "buy, city 21" the comma makes two orders of what would be one.
            ends = range(len(pieces), 0, -2)
            if pieces[0].lower().endswith("buy") and self._order_for("".join(pieces[2:3])):
                ends = range(1, 2)
            end = next((end for end in ends if self._order_for("".join(pieces[:end]))), 0)
            if end:
                found.append("".join(pieces[:end]))
            elif not everyday.is_courtesy(pieces[0]):
                return [line]
            pieces = pieces[(end or 1) + 1 :]
        orders = [self.read(self._order_for(part)) for part in found]
        return found if found and all(map(_may_precede, orders, orders[1:])) else [line]

    def _order_for(self, text: str) -> str:
        """Return the order that some words are, or stand for; "" if none."""
        words = tokens(text)
        for line in dict.fromkeys((" ".join(words), everyday.plainly(words))):
            if order := self._spelling(line):
                return order if len(order) + len("try ") <= LONGEST_LINE else ""
        return ""

    def _in_plain_words(self, words: list[str]) -> str:
        """Return the order that "I'd like to buy a card" stands for; "" if there is none."""
        order = self._spelling(everyday.plainly(words))
        return order if len(order) + len("try ") <= LONGEST_LINE else ""

    def _without_aside(self, line: str) -> str:
        """Return a line without the bracketed note that a report gave it; "" if it has none."""
        if not (found := _ASIDE.fullmatch(line)):
            return ""
        aside = found[2]
        meant = not CONDITIONS.isdisjoint(tokens(aside)[:1]) or self._seems_meant(aside)
        return "" if meant else found[1]

    def _spelling(self, line: str) -> str:
        """Return a line's canonical spelling; "" if it cannot be read."""
        words = Words(self.names, tokens(line))
        starts = (" ".join(words.left[: length + 1]) for length in range(LONGEST_NAME))
        if self.verbs.keys().isdisjoint(starts):
            return ""  # which spares the search for suggestions
        try:
            order = self.take(words)
            words.done()
        except Refused:
            return ""
        return order.text

    def take(self, words: Words, in_list: bool = False) -> Order:
        """Read the order that the words begin with.

        With `in_list`, other orders may follow it, so "buy city 21" is two.
        """
        for length in range(min(LONGEST_NAME, len(words.left)), 0, -1):
            name = " ".join(words.left[:length])
            if in_list and self._is_two_verbs(name):
                continue
            if name in self.verbs:
                verb, start = self.verbs[name], len(words.said)
                del words.left[:length]
                words.said.append(verb.name)
                words.usage = self._usage(verb)
                args = verb.read(words)
                return Order(verb, args, " ".join(words.said[start:]))
            if name in self.barred:
                raise Refused(self.barred[name])
        raise self._unknown(words)

    def _usage(self, verb: Verb) -> str:
        """Say how to write a verb. What follows a bare one may be meant as a longer verb."""
        if verb.takes or isinstance(verb, Standing):
            return verb.usage
        longer = [v.usage for v in self._main_verbs if v.name.startswith(f"{verb.name} ")]
        return listed([*longer, verb.usage], "or")

    def _is_two_verbs(self, name: str) -> bool:
        parts = name.split(" ", 1)
        return len(parts) == 2 and all(p in self.verbs and self.verbs[p].name == p for p in parts)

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
        if not words.said:
            guesses += self._rewordings(words.left)
        if family := [name.split()[1] for name in names if name.startswith(f"{first} ")]:
            why = f'"{first}" goes on with {listed(dict.fromkeys(family), "or")}'
            if words.left[1:]:
                return Refused(why, "unreadable", guesses)
            return Refused(why, "ambiguous")
        why = f'"{first}" begins no order' if first else "the order is missing"
        return Refused(why, "unreadable", guesses)

    def _rewordings(self, words: list[str]) -> list[str]:
        """Return the orders that a sentence may hold after its first few words."""
        tails = [" ".join(words[at:]) for at in range(min(len(words), 8))]
        tails.append(" ".join(w for w in words[:40] if w not in PADDING and self.is_known(w)))
        return [f"{verb}{tail}" for tail in tails for verb in ("", "play ", "bank ")]

    def looks_like_order(self, line: str) -> bool:
        """Tell an order, even a mistyped one, from chat. A script must not run on past a slip."""
        if self._seems_meant(line) or self.orders_in(line) != [line]:
            return True
        head = line[:LONGEST_LINE]
        return "?" not in head and bool(self._before_remark(head) or self._is_goods(tokens(head)))

    def _before_remark(self, line: str) -> str:
        """Return the order in "settle 12 - at last", to suggest: the remark may qualify it."""
        head, *remark = _REMARK.split(line, 1)
        order = self._spelling(head) if remark else ""
        return order if " " in order or (remark and re.search("#|//", line)) else ""

    def _seems_meant(self, line: str) -> bool:
        head, *others = split([line[:LONGEST_LINE]])[:8] or [""]
        if any(self._spelling(part) for part in others):
            return True
        words = tokens(head.partition("(")[0] or head)
        if words[:1] == ["try"]:
            del words[0]
        if self._spelling(" ".join(words)) or self._in_plain_words(words):
            return True
        if self._opens_order(words):
            return True
        return "?" not in head and self._is_reworded(words)

    def _is_goods(self, words: list[str]) -> bool:
        """Return whether the words only name goods, as the answer "2 lumber to Blue" does."""
        names = self.names
        if len(words) == 1:  # "Clay" or "Woods" may be a signature
            return words[0] in names.goods
        goods = [word for word in words if word in names.good_named]
        others = (word for word in words if word not in goods and word not in names.seat_named)
        return bool(goods) and all(word.isdigit() or word in LINKS for word in others)

    def _opens_order(self, words: list[str]) -> bool:
        first, *rest = words or [""]
        known = sum(map(self.is_known, rest))
        if first in ("yes", "no") and rest:
            return " ".join(words) in self.verbs
        if first in self.openers or (self._is_path(first) and known == len(rest)):
            return len(rest) <= 2 or 2 * known >= len(rest)
        if not first.isalpha() or len(first) < 3 or first in NO_SLIPS:
            return False
        if first in self.vocabulary and rest:
            return known == len(rest)
        near = get_close_matches(first[:20], self.openers, 1, 0.74 if rest else 0.8)
        scrambled = any(sorted(first) == sorted(opener) for opener in self.openers)
        return bool(near or scrambled) and known == len(rest)

    def _is_path(self, word: str) -> bool:
        edges = ["-".join(pair) for pair in pairwise(word.split("-"))]
        return bool(edges) and all(edge in self.names.frame.edge_named for edge in edges)

    def _is_reworded(self, words: list[str]) -> bool:
        """Return whether this is an order in other words, such as "I'll put a city on 21"."""
        words = list(dropwhile(LEAD_INS.__contains__, words))
        first, *rest = [word for word in words if word not in PADDING] or [""]
        if not all(word in DOING or self.is_known(word) for word in rest):
            return False
        if first in DOING or first in FIRST_ONLY:
            return bool(rest) or first in ("accept", "decline")  # "Rob" may be a signature
        if first in self._kinds or first in self.openers:
            return first not in ("yes", "no") or not rest
        # "4 wool for ore", "2 roads 12-13-14"
        counted = first.isdigit() or first in self.names.good_named
        return counted and any(word == "for" or word in self.openers for word in rest)

    def is_known(self, word: str) -> bool:
        names = self.names
        return (
            word[0].isdigit()
            or word in LINKS
            or word in self.vocabulary
            or word in self._keywords
            or word.upper() in names.frame.hex_named
            or word in names.seat_named
            or bool(get_close_matches(word[:20], names.good_named, 1, 0.75))
        )

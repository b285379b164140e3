"""Reads the terms of an offer, with their alternatives, and those to whom it is made (B30)."""

from gm.games.catan.model.cards import Cards
from gm.games.catan.model.state import NOBODY, Offer, Side
from gm.games.catan.model.words import Refused, Words

MOST_ALTERNATIVES = 5
MOST_OF_ANY = 4
EVERYONE = ("all", "anyone", "anybody", "everyone", "everybody")


def check_sides(words: Words, give: Cards, take: Cards) -> None:
    for good, name in enumerate(words.names.goods[: len(give)]):
        if give[good] and take[good]:
            raise Refused(f"{name} is on both sides")


def _side(words: Words) -> Side:
    if words.accept("any"):
        count = words.number() if words.at_number() else 1
        if not 1 <= count <= MOST_OF_ANY:
            raise Refused(f'"any" stands for 1 to {MOST_OF_ANY} cards')
        words.skip("card", "cards", "resource", "resources")
        return Side(any=count)
    counted, options = [words.at_number()], [words.cards(wares=True)]
    while words.accept("or"):
        counted.append(words.at_number() or words.next in ("a", "an"))
        options.append(words.cards(wares=True))
    if len(options) > MOST_ALTERNATIVES:
        raise Refused(f"a side has {MOST_ALTERNATIVES} alternatives at most")
    if not all(counted[1:]) and any(sum(option) > 1 for option in options):
        raise Refused('give each alternative its count, as in "2 brick or 2 lumber"', "ambiguous")
    return Side(tuple(options))


def _addressees(words: Words) -> tuple[int, ...]:
    if words.left[1:2] and words.left[1] in EVERYONE and words.next in ("to", "with"):
        del words.left[:2]
        return ()
    if not words.accept("to", "with"):
        return ()
    seats = [words.seat()]
    while words.at_seat() or words.next in ("or", "to"):
        words.skip("or")
        words.skip("to")
        seats.append(words.seat())
    return tuple(sorted(set(seats)))


def read_offer(words: Words) -> Offer:
    """Read an offer. It has no maker yet."""
    first = []
    while words.at_seat() or words.next in EVERYONE:  # "offer Blue wool for ore"
        first.append(words.left.pop(0))
        words.skip("or")
    if first:
        words.left += ["to", *first]
    gives = _side(words)
    words.one_of("for")
    takes = _side(words)
    if gives.any and takes.any:
        raise Refused('only one side can be "any"')
    for give in gives.options:
        for take in takes.options:
            check_sides(words, give, take)
    named, nothing = _addressees(words), (0,) * len(words.names.goods)
    is_plain = len(gives.options) == len(takes.options) == 1
    return Offer(
        NOBODY,
        (*gives.options, nothing)[0],
        (*takes.options, nothing)[0],
        named[0] if len(named) == 1 else NOBODY,
        among=named if len(named) > 1 else (),
        sides=() if is_plain else (gives, takes),
    )

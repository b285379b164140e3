"""Reads lines into a receipt. It suggests what a player may have meant, and never guesses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any

from msgspec.structs import replace

from gm.games.api import Receipt, Refusal
from gm.games.diplomacy.engine import adding
from gm.games.diplomacy.model.board import Board
from gm.games.diplomacy.model.orders import Cancel, Order
from gm.games.diplomacy.model.phrases import listed
from gm.games.diplomacy.parsing.grammar import LONGEST_LINE, MOST_MISSPELT, Grammar, ParsedOrder
from gm.games.diplomacy.parsing.validation import Refused, Validator
from gm.games.diplomacy.parsing.words import NUMBER, PLACE, UNKNOWN, Token

MOST_SUGGESTIONS = 5
MOST_READINGS = 200
# Looking for likely words is slow, so a pasted novel gets plain refusals after these.
MOST_REPAIRS = 40
# A repair that dropped one of these would suggest the opposite of what was written.
NEGATION = re.compile(r"\b(?:not|don['’]?t|never|without|with no)\b", re.IGNORECASE)
PROHIBITION = re.compile(r"\b(?:do not|don['’]?t|never)\b", re.IGNORECASE)
# Words that players leave out; a ruleset need not know them all.
OFTEN_MISSING = ("-", "with", "at", "nuke", "scud")


def check(grammar: Grammar, validator: Validator[Any], lines: Sequence[str]) -> Receipt[Any]:
    accepted: list[Order] = []
    refused: list[Refusal] = []
    for line in lines:
        for parsed in grammar.read(line):
            try:
                order = _order(grammar, validator, parsed, repair=len(refused) < MOST_REPAIRS)
            except Refused as no:
                refused.append(Refusal(parsed.text, no.kind, no.why, no.suggestions))
            else:
                accepted.append(order)
                validator.accept(parsed, order)
    written, accepted = accepted, validator.add_to_lists(accepted)
    repeated = tuple(adding.without(accepted, written)) if accepted != written else ()
    warnings, notes = validator.advice(accepted)
    notes = [*dict.fromkeys(validator.remarks), *notes]
    standing = validator.standing()
    return Receipt(
        tuple(accepted), tuple(refused), standing, tuple(warnings), tuple(notes), repeated=repeated
    )


def _order(grammar: Grammar, validator: Validator[Any], parsed: ParsedOrder, repair: bool) -> Order:
    if not parsed.verb and grammar.attempt(parsed) and PROHIBITION.search(parsed.text):
        why = "an order says what to do. To take one back, write Cancel and its space"
        raise Refused(why, _cancellations(validator, parsed)[:MOST_SUGGESTIONS], "unreadable")
    if not parsed.verb:
        repair = repair and grammar.attempt(parsed) and not NEGATION.search(parsed.text)
        offers = _allowed(grammar, validator, _repairs(grammar, parsed.tokens) if repair else ())
        raise Refused(_unreadable(grammar, parsed), offers[:MOST_SUGGESTIONS], "unreadable")
    if parsed.ambiguous:
        return _resolve_ambiguous(grammar, validator, parsed)
    try:
        return validator.order(parsed)
    except Refused as no:
        if not no.suggestions and repair:
            offers = _allowed(grammar, validator, _readings(_widened(grammar.board, parsed.tokens)))
            no.suggestions = tuple(map(str, offers[:MOST_SUGGESTIONS]))
        raise


def _cancellations(validator: Validator[Any], parsed: ParsedOrder) -> list[Order]:
    """Return a Cancel for each launch, build or the like on file that has the line's spaces."""
    named = {token.means[0] for token in parsed.tokens if token.symbol == PLACE and token.means}
    lines = [order for order in dict.fromkeys(validator.standing()) if order.adds_up]
    return [Cancel(only=str(order)) for order in lines if named <= set(order.spaces)]


def _resolve_ambiguous(grammar: Grammar, validator: Validator[Any], parsed: ParsedOrder) -> Order:
    """Resolve an ambiguous name if only one of its meanings is legal, or refuse it."""
    offers = _allowed(grammar, validator, _readings(parsed.tokens))
    # What the sender has settles where an order is given from. Elsewhere a name with a usual
    # meaning may be a slip, and so may the target of a weapon, which can reach any space.
    doubtful = [t for t in parsed.tokens if len(t.means) > 1 and (t,) != parsed.parts.get("at")]
    usual = [_usual_meaning(grammar.board, t) if t in doubtful else t for t in parsed.tokens]
    is_aimed = parsed.verb == "fire" and bool(doubtful)
    if len(offers) == 1 and not is_aimed and _allowed(grammar, validator, _readings(usual)):
        return offers[0]
    ambiguous = next(token for token in (*doubtful, *parsed.tokens) if len(token.means) > 1)
    names = listed([f"{grammar.board.name_of(code)} ({code})" for code in ambiguous.means], "or")
    raise Refused(f'"{ambiguous.text}" could be {names}', offers[:MOST_SUGGESTIONS], "ambiguous")


def _usual_meaning(board: Board, token: Token) -> Token:
    meant = board.definition.usually.get(token.text.upper())
    return replace(token, means=(meant,)) if meant else token


def _allowed(
    grammar: Grammar, validator: Validator[Any], lines: Iterable[Sequence[Token]]
) -> list[Order]:
    """Return the distinct legal orders among these readings of a line."""
    found: list[Order] = []
    for tokens in lines:
        parsed = grammar.parse("", tokens)
        if not parsed.verb or parsed.ambiguous:
            continue
        try:
            order = validator.order(parsed)
        except Refused:
            continue
        if order not in found:
            found.append(order)
    return found


def _widened(board: Board, tokens: Sequence[Token]) -> list[Token]:
    """Give each abbreviation all of its meanings: a fleet's TYR is probably the sea."""
    return [
        replace(t, means=board.definition.ambiguous.get(t.text.upper(), t.means))
        if t.symbol == PLACE
        else t
        for t in tokens
    ]


def _readings(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    choices = [[replace(t, means=(one,)) for one in t.means] or [t] for t in tokens]
    return islice(product(*choices), MOST_READINGS)


def _repairs(grammar: Grammar, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The line with likely words for unknown ones, without them, cut short, or filled out."""
    if sum(token.symbol == UNKNOWN for token in tokens) <= MOST_MISSPELT:
        choices = [
            grammar.vocabulary.likely(t.text) if t.symbol == UNKNOWN else [t] for t in tokens
        ]
        yield from islice(product(*choices), MOST_READINGS)
    known = [token for token in tokens if token.symbol != UNKNOWN]
    yield from _readings(known)
    for at, token in enumerate(tokens[:20]):
        if token.symbol == UNKNOWN:
            yield tokens[:at]
            break
    yield _uncounted(known)
    words = grammar.vocabulary.known
    missing = [words[word] for word in OFTEN_MISSING if word in words]
    for at in range(1, min(len(known), 12)):
        # "Par Bur" lacks a dash, and is no call to nuke Burgundy.
        between_places = known[at - 1].symbol == known[at].symbol == PLACE
        fitting = [token for token in missing if not (between_places and token.text == "nuke")]
        yield from ([*known[:at], token, *known[at:]] for token in fitting)


def _uncounted(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.symbol != NUMBER]


def _unreadable(grammar: Grammar, parsed: ParsedOrder) -> str:
    if len(parsed.text) > LONGEST_LINE:
        return f"a line may have at most {LONGEST_LINE} characters"
    unknown = [token.text for token in parsed.tokens if token.symbol == UNKNOWN]
    if unknown and grammar.attempt(parsed):
        return f'"{unknown[0]}" is not a space or a word of an order'
    tokens = parsed.tokens
    if _whole(grammar, _uncounted(tokens)):
        return "a line orders one thing, so leave out the number and repeat the line for more"
    cuts = range(2, min(len(tokens), 12))
    if any(_whole(grammar, tokens[:at]) and _whole(grammar, tokens[at:]) for at in cuts):
        return "put each order on a line of its own, or a semicolon between them"
    return "it does not have the form of an order"


def _whole(grammar: Grammar, tokens: Sequence[Token]) -> bool:
    parsed = grammar.parse("", tokens)
    return parsed.complete and parsed.verb != "bare"

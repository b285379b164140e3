"""Recognises greetings, signatures and table talk, the only chat that is passed over (B41).

People have endless ways to ask for a move, so a clause must show that it is harmless: it speaks
of the writer's life or the dice, shows a feeling, or tells how things are with somebody else.
"""

import re
import unicodedata

from gm.games.catan.play import clauses, cues
from gm.games.catan.play.clauses import COLOUR, any_of
from gm.games.catan.play.talk_words import (
    BLAME,
    COMPANY,
    CRY,
    DICE,
    FEELING,
    FILLERS,
    GREETING,
    OWN_LIFE,
    PRAISE,
    SAYING,
)

_KNOWN = FEELING | FILLERS
_REQUEST_OPENERS = {"as", "like", "get", "keep", "move", "turn", "do", "going", "will"}
_OPENING = re.compile(
    rf"(?:\W|{GREETING}(?: (?:there|again|a lot|a million|a bunch|so much|very much)\b)?"
    rf"|{CRY}|{COMPANY}(?=\W*$|,| sorry)|{COLOUR}(?=,| i\b| you|\W*$)"
    r"|(?:and|but|so(?! m| l| c)|just|still|finally(?! some))\b)*"
)
_GREETED = re.compile(rf"((?i:{GREETING})),? ([A-Z][^\W\d]+)(?=\W*$|,)")
# Whatever else it holds, a clause with one of these may ask for something, or take it back.
_HINT = re.compile(
    any_of(
        r"""another, same, (?<!as )usual, twice, double, both, second, other, extra, spares?,
        plus, ditto, also, as well, (?<!this )(?<!good )(?<!quick )(?<!no )ones?, two, three,
        four, more(?! \w+ than), please(?! no), pls, plz, (?<!quick )for me, too(?=\W*$),
        first(?! time), next(?! week), want, wanna, fancy(?! the pub), rather, prefer, cho+se,
        pick\w*, decided, suggest\w*, time (?:to|for), (?:go|going|went|gone) (?:for|with),
        (?:how|what) about, why not, let's, let me, send, sent, typed?, wrong, mistake, idea,
        yours, cheap, answer\w*, agree\w*, yet, welcome to my, keyboard, (?:being|getting) \w+ed"""
    )
)
_INTENT = re.compile(any_of(r"(?:i|we)(?:'ll|'d| will| would| shall), gonna, going to"))
_TO_COME = re.compile(
    any_of(
        r"""\w+'(?:ll|d), will, would, shall, should, must, can(?!'t), could, may, might, gonna,
        going to, needs? to, ha(?:s|ve) to, (?:is|are) (?:to|for), it is(?=\W*$), goes, gets"""
    )
)
_UNDER_WAY = re.compile(r"(?:'m|'re|'s|\bim|\bam|\bis|\bare)(?: \w+)?? (\w+(?<!th)ing)\b")
_CANNOT = re.compile(
    r"(?:i )?(?:\w+ )?(?:can'?t|cannot) (?:afford|build|buy|do|believe|catch a|win)[^?]*"
)
_BOAST_OR_MOAN = re.compile(r"(?:an? \d\d?|i have \d+ cards|longest road here i come)\W*")
_ABOUT_OTHERS = re.compile(rf"{COLOUR}|(?:you|your|they|who|everyone|nobody)\b")
_REMARK_ON_A_THING = re.compile(
    any_of(
        rf"""(?:nice|good|great|lovely|what an?)(?= \w+\W*$), so (?:many|much|little),
        finally some, not a single, (?!no {cues.PIECES.pattern})no(?= \w+(?: again)?\W*$),
        (?:for|on) (?:the|your), i (?:\w+ly |still |just )?(?:need|hate|love), i've been waiting"""
    )
)
_FRIENDLY_SIGN = re.compile(
    "FACE|SMIL|HEART|THUMBS UP|HANDS|WAVING|FINGERS|PARTY|CONFETTI|FIREWORKS|SPARKLE|DIE$|CLOVER"
    "|BEER|CLINKING|BEVERAGE|SHRUG|SKULL|COLLISION|EYES|STAR|MALE SIGN|BOX DRAWINGS|TRADE MARK"
)
_LAST_NAME = re.compile(r", [A-Z][a-z]+\W*$|(?<=[a-z]) [A-Z][a-z]+[?!]$")
_CONTACT = re.compile(r"\w@\w|www\.|https?:|\d{3}[ .-]?\d{3}")
_LINKS = frozenset(("of", "and", "for", "the", "in", "de", "van", "von", "der", "la", "x", "xx"))


def is_greeting(text: str) -> bool:
    """Return whether a clause is only a greeting, thanks or a cry, with any name."""
    return not _core(text)


def is_small_talk(text: str, names_goods: bool) -> bool:
    """Return whether a clause is known to ask for nothing."""
    if any(unicodedata.category(x) == "So" and not _is_friendly(x) for x in text):
        return False
    core = _core(text)
    words = re.findall(r"[^\W\d][\w']*", core)
    if not core or _BOAST_OR_MOAN.fullmatch(core):
        return True
    names_thing = names_goods or cues.PIECES.search(core) or cues.BOARD.search(core)
    if SAYING.fullmatch(core) and not names_thing:
        return True
    if not words or _HINT.search(core):
        return False
    if _CANNOT.fullmatch(core):
        return True
    if cues.DEEDS.search(re.sub(r"\b(?:that|the|your) (?:trade|offer)\b", "", core)):
        return False
    if names_thing:
        return _is_remark_on_the_game(core, words)
    is_excuse = re.search(rf"{GREETING} (?:for|from|about|on the|to the)\b", text.lower())
    of_dice = DICE.search(core) and not re.match(r"(?:with|on) ", core)
    if OWN_LIFE.search(core) or is_excuse or of_dice:
        # An unknown word may be the verb of a request: "Expanding before bed".
        if _INTENT.search(core):
            return bool(re.search(r"(?:'ll|will) (?:\w+ly )?be (?!\w+ing)", core))
        is_no_verb = (
            words[0] in _KNOWN - _REQUEST_OPENERS or OWN_LIFE.match(core) or DICE.match(core)
        )
        if is_no_verb or clauses.is_statement(core):
            return True
    if "?" in core:
        return False
    if _KNOWN.issuperset(words) and not FEELING.isdisjoint(words):
        return True
    return _is_harmless_fact(core, words)


def may_be_regret(text: str) -> bool:
    """Return whether a clause may find fault with the orders above it: "That's silly"."""
    core = _core(text)
    words = re.findall(r"[\w']+", core)
    if SAYING.fullmatch(core) or DICE.search(core):
        return False
    if not core:
        return "?" in text  # "Right?"
    if not BLAME.isdisjoint(words):
        return not OWN_LIFE.search(core)
    return bool(re.match(r"(?:that|this|it)(?:'s| is| was)", core)) and PRAISE.isdisjoint(words)


def is_signature(text: str) -> bool:
    """Return whether a line looks like a name, a title or an address."""
    if _is_game_word(text.lower()):
        return False
    words = [word for word in re.findall(r"[^\W\d]+", text) if word not in _LINKS]
    is_named = all(word[0].isupper() and (len(word) < 4 or not word.isupper()) for word in words)
    is_plain = FILLERS.issuperset(map(str.lower, words))
    return bool(_CONTACT.search(text)) or (is_named and not is_plain)


def without_name(sentence: str) -> str:
    """Return a sentence without the name that ends it, as in "Lots of love, Mum"."""
    name = _LAST_NAME.search(sentence)
    is_name = name and is_signature(name[0]) and not OWN_LIFE.search(name[0].lower())
    return sentence[: name.start()] if name and is_name else sentence


def _core(text: str) -> str:
    """Return a clause in lower case, without the greetings, names and cries that open it."""
    text = _GREETED.sub(lambda x: x[0] if _is_game_word(x[2].lower()) else x[1], text)
    said = cues.without_idioms(text)
    opening = _OPENING.match(said)
    return said[opening.end() :] if opening else said


def _is_game_word(said: str) -> bool:
    return said != "rob" and any(words.search(said) for words in (cues.PIECES, cues.DEEDS, _HINT))


def _is_friendly(sign: str) -> bool:
    return bool(_FRIENDLY_SIGN.search(unicodedata.name(sign, "")))


def _is_harmless_fact(core: str, words: list[str]) -> bool:
    """Return whether a clause says, with feeling or of others, how things are or were."""
    is_deed = not _KNOWN.issuperset(_UNDER_WAY.findall(core))
    if is_deed or _TO_COME.search(core) or "?" in core or not clauses.is_statement(core):
        return False
    return bool(_ABOUT_OTHERS.match(core)) or not FEELING.isdisjoint(words)


def _is_remark_on_the_game(core: str, words: list[str]) -> bool:
    if _REMARK_ON_A_THING.match(core) and not re.search(r"[?\d]", core):
        is_wanted = cues.WANTED_PIECE.search(core) and not re.match("what|not|i hate", core)
        return not (is_wanted or _TO_COME.search(core))
    is_wanted = cues.WANTED_PIECE.search(core) and not cues.DESCRIBED_PIECE.search(core)
    return not is_wanted and _is_harmless_fact(core, words)

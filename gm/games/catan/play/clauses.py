"""Tells from its grammar what a clause of chat does: it asks for something, or only tells (B41).

People have endless verbs for a move, but few pronouns, articles and auxiliaries. So those are
what is listed, with the words of small talk, and a verb that is not known counts as a request.
"""

import re


def any_of(words: str) -> str:
    """Return a pattern for alternatives that are parted by a comma and a space."""
    alternatives = re.sub(r",\s+", "|", words)
    return rf"\b(?:{alternatives})\b"


COLOUR = any_of("red, blue, white, orange, green, brown")
INTERJECTION = any_of(
    r"""a+h+, o+h+, oo+f, ugh+, a+r+gh+, a+w+, (?:ha+|he)+h?, lol, lmao, omg, wow, yay, hooray,
    phew, ouch, yikes, damn, dang, gah, meh, boo+, woo+(?:hoo+)?, yes+, ok, okay, alright,
    right, well, hi, hiya, hello, hey, yo, ahoy, howdy, dear, morning, afternoon, evening,
    sorry, thanks, ta, cheers, all, everyone, everybody, folks, guys, friends, team, mate,
    there(?!'s| is| are)"""
)
_ADVERB = any_of(
    r"""just, now, then, also, so, and, but, first, still, even, only, too, please, pls, kindly,
    anyway, already, always, maybe, perhaps, for now, at last, (?!app|supp|f|ral)\w+ly,
    finally"""
)
_OPENING = re.compile(rf"(?:(?:{INTERJECTION}|{_ADVERB}|p\.?s\b|{COLOUR}(?=,| i\b))(?!'s)\W*)*")
_BREAK = re.compile(r"(?<=[.!?;:,]) | [-–—] | (?=(?:and|but|so) )")
_DETERMINER = any_of(
    r"an?, the, my, our, his, her, their, some, another, all, both, every, these, those, \w+'s"
)
_OBJECT = rf"(?:{_DETERMINER}|{COLOUR}|\d\d?\b(?! \d)|(?:that|this)[.!]*$)|" + any_of(
    """me, myself, him, them, 'em, it, one, two, three, four, everything, whatever, what, rid,
    up, down, out, off, away, along, towards?, north, south, east, west"""
)
_AUXILIARY = any_of(
    r"""am, is, are, was, were, has, have, had, does, did, will, would, can, cannot, could,
    should, must, may, might, \w+n't, (?:do|did|does|ca|wo|is)nt"""
)
_PRONOUN = any_of(
    r"""i, we, you, he, she, they, it, that, this, there, who,
    (?:some|any|every|no)(?:one|body), nothing, everything"""
)
_SUBJECT = rf"(?:{COLOUR}|{_PRONOUN})"
_OTHER_OPENER = any_of(
    """your, no, not, never, what, how, why, where, when, while, as, if, or, nor, such, quite,
    half, in, on, at, to, of, for, from, with, without, by, about, over, off, up, down, out,
    into, like, after, before, since, because, though, than, way, here, today, yesterday,
    tonight, tomorrow, got, been, went, came, saw, took, gave, made, lost, won, left, sent,
    spent, bought, thought, knew, felt, found, forgot, caught, woke, slept, stuck, glad, shame,
    pity, good, nice, great, lovely, tough, bad, poor, quick, lucky, silly, typical, happy,
    busy, long, last, next, third, second, back, home, day, night, time, game, one, two, three,
    more, much, many"""
)
# No imperative begins with one of these.
_NO_VERB = (
    rf"(?:{_SUBJECT}|{_DETERMINER}|{_AUXILIARY}|{_OTHER_OPENER}|\d+|\w+(?:[^e]ed|ing|[^s]s)\b)"
)
# What people do besides playing, and the ways of saying that they do nothing.
_SOCIAL = any_of(
    r"""be, been, being, see(?:ing)?, hop(?:e|ing), wish, know, think, guess, bet, reckon,
    suspect, believe, tell, say(?= hi| hello| that| no), ask, hear, thank, apologi[sz]e,
    forgive, excuse, pardon, blame, enjoy(?:ing)?, lov(?:e|ing), hat(?:e|ing), miss(?:ing)?,
    feel(?:ing)?, watch(?:ing)?, look(?:ing)?, mind, beware, remember, fear, worry(?:ing)?,
    cry(?:ing)?, live, writ(?:e|ing), typ(?:e|ing), repl(?:y|ying), read(?:ing)?, check(?:ing)?,
    catch(?:ing)?, win(?:ning)?, losing, suffer(?:ing)?, struggling, starving, drowning,
    falling, wait(?:ing)?, work(?:ing)?, travell?ing, running, com(?:e|ing), getting, having,
    starting, beginning, stop, sleep(?:ing)?, rain(?:ing)?, curse, bless, bring it on, cross,
    call it, keep (?:it|this|up), have (?:an? (?:good|great|nice|lovely|happy|safe)|fun|mercy),
    take care, give me a break, go easy, leave me, let(?! me| us|'s| \w+ have), roll on, hurry,
    try (?:to be|to keep|harder), do (?:my best|better), not, never, no, you,
    \w+ (?:you|your)"""
)
_IMPERATIVE = re.compile(rf"(?!{_NO_VERB}|{_SOCIAL})[a-z]+ (?:{_OBJECT})")
_INTENT = re.compile(
    any_of(
        r"""(?:i|we)(?:'ll| will| shall), (?:keep|continue|carry on)(?= \w+ing\b),
        (?:i|we)(?: also| just| \w+ly)? (?:want|wanna|fancy|choose|pick|intend),
        (?:i|we)(?:'d| would) (?:like|love|rather), ill, let'?s, let me, gonna, gimme, time to,
        (?:might|may) as well, (?:how|what) about, wouldn't mind, decided (?:to|on),
        (?:can|could|would|will|may) (?:you|i|we)(?= \w), please(?= \w), pls(?= \w),
        (?:i'?m|i am|we're|we are)(?: \w+)? going to,
        (?:i'?m|i am|we're|we are)(?= (?:\w+ly |just |now |also )?(?!going to|\w*thing)\w+ing\b)"""
    )
    + rf"(?> (?:{_ADVERB}|to\b))*+ (?!{_SOCIAL})\w"
)
_POLITE = re.compile(
    r"^(?!no more|not|don't|stop).*\w,? (?:please|pls|plz)\W*$"
    r"|.*\b(?:bitte|por favor|per favore|s'il (?:te|vous) pla[iî]t|svp|alsjeblieft)\b"
)
_ADDING = re.compile(
    r"(?:plus|ditto|likewise|in fact|same (?:again|for|on|as)|twice|x ?\d|(?:two|three|[23]) of th"
    r"|(?:and )?(?:another(?: one)?\W*$|one more\b)"
    r"|(?=.*\b(?:him|he|it|them)\b).* (?:too|as well)\W*$"
    r"|(?:and|also) (?:one|an?|the|another)\b"
    r"|then (?!again)\w|(?:an?|the|one|two) .*\b(?:for me|first|too|as well)\W*$)"
)
_OWN_LIFE = re.compile(
    any_of(
        r"""tomorrow, tonight, later, soon, shortly, (?:mon|tues|wednes|thurs|fri|satur|sun)days?,
        weekend, weeks?, month, year, holidays?, vacation, work, office, bed, dinner, lunch, home,
        coffee, tea, beer, drink, kids, family, phone, weather, game"""
    )
)
_STATEMENT = re.compile(
    rf"{_AUXILIARY}|{_SUBJECT}(?<!one)(?<!body)'s|\w'(?:m|re|ve|d|ll)\b"
    rf"|^{_SUBJECT} \w"
    rf"|^(?:{_DETERMINER}|your) \w+ \w+(?:s|ed)\b"
    r"|^(?:the|my) \w+ \w+ (?:me|us)\b"
)
_OBLIGATION = re.compile(
    any_of(
        r"""should, must, shall, needs? to, ha(?:s|ve) to, ought, (?:can|may|will) (?:go|become),
        needs \w+ing, can have, you (?:can|could|may),
        why not, goes, gets, becomes?, becoming, moves, (?:is|are) (?:going|moving|to), it is\W*$"""
    )
)
_THIS = r"(?:this|that|these|those)"
_POINTING = re.compile(
    rf"\b{_THIS}(?:'s|\W*$|[,.;:!?]| (?:{_AUXILIARY}|{_ADVERB}|ones?\b|turn\b|one\b"
    r"|(?:for|in|on|after|before|until|till|when|once|later|tomorrow|soon|next)\b))"
    rf"|{_AUXILIARY} {_THIS}\b|\b{_THIS} (?:up|off|back|over)\b|\w (?:it|them)\b(?!')|"
    + any_of("above, below, following, orders?, moves?, lines?")
)


def split(line: str) -> list[str]:
    return [clause for clause in _BREAK.split(line) if clause]


def _core(clause: str) -> str:
    """Return a clause without the greetings, names and adverbs that open it."""
    opening = _OPENING.match(clause)
    return clause[opening.end() :] if opening else clause


def asks_for_something(clause: str) -> bool:
    """Return whether a clause is a request or says what its writer will do, outside small talk."""
    core = _core(clause)
    if _ADDING.match(clause) or _ADDING.match(core):
        return True
    asks = _IMPERATIVE.match(core) or _INTENT.search(clause) or _POLITE.match(clause)
    return bool(asks) and not _OWN_LIFE.search(clause)


def is_statement(clause: str) -> bool:
    """Return whether a clause has a subject and a verb."""
    return bool(_STATEMENT.search(_core(clause)))


def tells_how_things_are(clause: str) -> bool:
    """Return whether a clause is a statement, and not one of what is to happen."""
    is_own_deed = re.search(
        r"\b(?:i|we)(?:'ll|'m|'re|'d| am| are| will| would| can)\b(?!')", clause
    )
    return is_statement(clause) and not (is_own_deed or says_what_must_be(clause))


def is_negative(clause: str) -> bool:
    return bool(re.search(r"\b(?:no|not|never|nothing|cannot|without|out of)\b|n't\b", clause))


def is_about_others(clause: str) -> bool:
    """Return whether a clause's subject is somebody else, or something of theirs."""
    return bool(re.match(rf"{COLOUR}|(?:you|your|they|she|who|everyone)\b", _core(clause)))


def is_label(clause: str) -> bool:
    """Return whether a clause only names something, as "My first instinct" does."""
    return bool(re.match(r"(?:my|our|the|plan) ", clause)) and not is_statement(clause)


def says_what_must_be(clause: str) -> bool:
    return bool(_OBLIGATION.search(clause))


def points_at_something(clause: str) -> bool:
    """Return whether a clause has a "this" or an "it" that may stand for the mail's orders."""
    return bool(_POINTING.search(clause))


def lacks_its_object(clause: str) -> bool:
    """Return whether a clause stops at its verb, as "Blue recommends" does."""
    return bool(re.search(rf"(?:\b(?:i|we|he|she|they)|^{COLOUR})(?: {_ADVERB})* [a-z]+$", clause))

"""The words by which chat shows that it bears on the orders beside it, or does not (B41)."""

import re

from gm.games.catan.play import clauses


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(clauses.any_of(words))


CONDITION = _any_of(
    """if, unless, provided, providing, assuming, suppos(?:e|ing), (?:as|so) long as, in case,
    on condition, depend(?:s|ing), subject to, in the event, as soon as, otherwise, whether,
    else, either, only (?:when|once|after), for when, hypothetical(?:ly)?, in theory, pending,
    whenever, only with, not (?:before|until|till|without),
    (?:^|(?<=but )|(?<=please ))wait (?:for|until), alternatively, failing that, what would,
    is (?:this|that|it) (?:legal|allowed|possible|ok|okay), contingent, conditional, given that,
    permitting, when (?:i|we) (?:have|get|can), sh(?:all|ould) (?:i|we),
    (?:^|(?<=[,.;(] )|(?<=but ))(?:should|once|when|after|until)"""
)
LATER = _any_of(
    r"""(?:is|was|be) this(?=\W*$),
    (?:next|following|coming|future|another|last|previous) (?:turn|round|time|go|move)s?,
    (?:turn|round|one|go) after, (?:was|were) (?:going|about) to, would have, had planned,
    in (?:\w+ ){1,3}(?:turns|rounds), eventually, some ?day, afterwards, save (?:th\w+|it),
    future, not (?:yet|now), note, reminder, remind, to-?do, plans?, planning, ideas?, draft,
    options?, thinking, wondering, considering, tempted, example, test(?:ing)?, suggest(?:s|ed),
    advice, ought, i sent, ^(?:on|for|next) (?:mon|tues|wednes|thurs|fri|satur|sun)day\W*$"""
)
# These are as often about the writer's own life.
MAYBE_LATER = _any_of(
    """later, tomorrow, soon, remember, maybe, perhaps, might, hop(?:e|ing) to, said, says,
    wrote, told, thinks"""
)
# Said of "this" or "that", each of these puts it in doubt.
CASTS_DOUBT = re.compile(
    r"\?|n't\b|"
    + clauses.any_of(
        """no, not, never, [dw]ont, didnt, isnt, would, should, could, only, were, until, till,
        after, before, when, once, wrong, old, mistake, typo, error, accident"""
    )
)
HELLO = re.compile(
    r"(?:hi|hiya|hello|hey|dear|(?:good )?(?:morning|afternoon|evening))(?: \w+)?\W*"
    r"|(?:sorry|apologies) for the (?:delay|wait)\W*"
)
SECOND_THOUGHT = re.compile(
    r"(?:or|only|just(?= \w+ing\W*$)|except|whoops|oops|hm+|erm?|u[mh]+|but)\b"
)
# Below the orders, a clause that is no more than this takes them back or corrects them.
CORRECTION = re.compile(
    r"(?:(?:oh )?no+|nope|non|nein|nee|nej|nie|não|stopp?|halt|abort|wait|undo(?: undo)*"
    r"|revert|retract|void|wrong \w+|the other \w+)(?: sorry)?\W*"
)
NUMBERED = re.compile(r"^(?:(?:my )?orders )?(?:for |in |on )?(turn |round |t)(\d{1,4})\W*$")
RETRACTS = _any_of(
    r"""scratch, scrap, ignore, disregard, cancel, forget, never ?mind, nvm, kidding, joking,
    jk, instead, ^(?:\w+\W+)?actually, meant, second thoughts?, changed my mind, hold off, oops,
    skip, no\W+wait, wait\W+no, (?:don'?t|do not)(?: (?:do|run|play|act|carry)|(?=\W*$)),
    make (?:that|it), take (?:that|it) back,
    (?:strike|delete|drop|leave) (?:that|this|it)(?=\W*$), on reflection, (?:better|rather) not,
    hang on, not sure, i mean, correction, my mistake, one (?:sec|second|moment), brb,
    back in a, wrong (?:game|mail|thread|order|one), ^(?:no|nope|nah)(?=\W*(?:sorry)?\W*$)"""
)
UNDECIDED = _any_of(
    r"""but, think(?:ing)?, let me, get back to, not sure, (?:hang|hold) on, one (?:sec|moment),
    hm+, ^right(?=\W*$)"""
)
KEEPS_TURN = _any_of(
    """(?:don'?t|do not|not) (?:end|finish)(?:ing)? (?:my |the )?(?:turn|go|yet),
    not (?:quite |yet )?(?:done|finished|ready), haven'?t finished,
    more (?:to (?:come|follow|do)|coming),
    (?:keep|leave|hold) (?:it|(?:my|the) (?:turn|go)) open, still my (?:turn|go),
    hold on a (?:moment|minute)"""
)
ENDS_TURN = re.compile(
    r"(?:(?:and|ok|so|right),? )?(?:(?:i'?m|i am|that's me|all) done"
    r"|that's my (?:turn|go)(?: done| over)?|(?:my )?(?:turn|go)(?: is)? (?:over|done)"
    r"|nothing(?: else| more)? (?:from me|to do) this turn)(?: now| here)?[.! ]*"
)
PIECES = _any_of(
    """roads?, settlements?, city, cities, cards?, knights?, robber, ships?, missiles?, nukes?,
    warheads?, temples?, walls?, zombies?, pirate, monopoly, plenty, dev, house, town, harbou?r,
    devcard, yop, village, soldier, thief, bandit, boats?, science, politics, metropolis,
    ones"""
)
BOARD = _any_of(
    """gods, starship, deck, port, coast, island, corner, hex, junction, crossroads, desert,
    hills, forest, pasture, mountains, (?:north|south|east|west)(?:wards?|ern)?, the bank"""
)
# Nobody says this of a piece but to get one, or to move their own.
WANTED_PIECE = re.compile(rf"\b(?:an?|another|my|this) (?:\w+ )?{PIECES.pattern}")
DESCRIBED_PIECE = re.compile(r"\bwhat an? |^my \w+ (?:is|are|was|were|looks?)\b")
DEEDS = _any_of(
    r"""pay, build(?:ing)?, buy(?:ing)?, purchase, put(?:ting)?, plac(?:e|ing), lay, settle,
    upgrad(?:e|ing), extend, swap(?:ping)?, exchange, convert, sell, trad(?:e|ing), offer, bank,
    discard(?:ing)?, steal, rob, fire, launch, retaliate, pray, recruit, activate, promote,
    improve, undo, draw an?, cash in, wake (?:up my|my|him), flip"""
)
PRAISE = re.compile(
    r"(?:nice|good|great|lovely|(?:congrat\w+|well done) on (?:the|your)) \w+ (?:on|at) [\d-]+\W*"
)
PLEASANTRY = re.compile(
    r"(?:hi|hello|hey|dear|howdy|greetings|morning|afternoon|evening|good|thanks?|many thanks"
    r"|cheers|best|(?:kind|warm) regards|regards|yours|love|sorry|(?:my )?apologies"
    r"|hope|have a|happy"
    r"|back (?:from|home)|here goes|quick one|nice|great|well|what an?|see you|talk|bye"
    r"|take care|all the best|sent from|over to)\b"
)
# These hold the words of a plan or a condition, and are none.
IDIOMS = re.compile(
    r"\b(?:(?:see|talk to|catch) (?:you|ya)(?: all)?|talk|speak|until|till|(?:better|good) luck)"
    r" (?:later|soon|tomorrow|next \w+)|\blet me know if\b.*|\bif you please\b"
    r"|\bonly (?=just s(?:aw|een))|\btake care\b|^(?:later|laters)!*$"
    r"|(?<=sorry) if\b[^,.]*|(?<=apologies) if\b[^,.]*"
    r"|(?<=thanks) for the \w+|\b(?:don't|do not) forget (?=it's|that|we|i\b)"
    r"|\b(?:did|has) \w+ (?:reach|arrive|get|receive|go through|come through)\w*(?: \w+){0,3}\?"
    r"|\b(?:even|as|see|wonder) if(?= \w)|(?:(?<=thing)|(?<=one)|(?<=body)|(?<=much)) else\b"
)
DANGLING = re.compile(
    r"(?:\b(?:to|and|or|but|not|never|the|an?|of|for|with|than|then|that|i|we|is|was|be|just|can"
    r"|will|would|could|should|shall|may|must|cannot|\w+n't|dont|\w+'(?:ll|d)|it's|say|type|write|about"
    r"|probably|rather|better|like|my|want|prefer|fancy|try|build|order|maybe|perhaps)|\.\.\.|…)[,:]?$"
)
GOES_ON = re.compile(
    r"(?:is|was|would|will|could|might|seems?|sounds?|looks?|or|but|not|only|because|though|than"
    r"|to|for|with|from|on|at|in|and|which|before|except|twice|again|x ?[0-9])\b"
)
HEADING = frozenset(
    """hi hello hey all everyone there ok okay right so well then now here here's goes go we are is
    it my the this these turn turn's round orders order moves move script for please do following
    as follows i i'll i'd will would like to want what could can you kindly carry out play go
    judge fogpost gm thanks and today anyway let's me doing i'm""".split()  # noqa: SIM905
)
# A long line that ends so is whole, though it has no full stop.
LAST_WORD = re.compile(
    r"(?:\b(?:again|today|tonight|yesterday|lately|here|there|though|too|me|us|all|everyone|folks"
    r"|guys|lol|haha|sorry|(?:this|last|all|the|at|from) (?:week|weekend|morning|afternoon|evening"
    r"|night|day|work|home|delay|wait)))$"
)
EDGE = re.compile(r"(?<![\d-])\d{1,3} ?(?:-|to) ?\d{1,3}\b")
HEX = re.compile(r"\b(?:on|at|to|hex) [A-HJ-Z]{1,2}\b")
# A number is a corner, unless it is a roll, a count, a time or a part of an address.
NO_CORNER = re.compile(
    r"(?i:\b(?:the|an?|another|no|rolled|rolling|rolls?|that|turn|round|for|of|my|with|only|got"
    r"|ha[sd]|have|\d+s?,? (?:and|or))) \d+"
    r"|[+(]?\d[\d ()./:-]{3,}\d|\d+ ?[%°]|\d+ [A-Z][a-z]|(?<=[a-z] )[A-Z]\w+ \d+"
    r"|\d+ (?!(?:gets|goes|becomes|pls|is|thanks)\b)(?:more |victory )?"
    r"(?:[a-z]+s|[ap]m|o'clock|vp|min|in a row|of|more)\b"
)
NUMBER = re.compile(r"(?<![\w'£$€#])\d{1,3}(?![\w'])|^(?![tT]\d)[a-zA-Z]{1,2}\d{1,3}$")


def without_idioms(text: str) -> str:
    """Return text in lower case, without the phrases that only look like plans or conditions."""
    return IDIOMS.sub("", text.lower()).strip()

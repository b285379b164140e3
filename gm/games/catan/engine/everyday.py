"""Everyday wordings that have one meaning, and the orders that they stand for (B22)."""

import re
from functools import lru_cache

_ASKING = re.compile(
    r"(?:(?:could|would|will|can) you(?: kindly| just| also)?(?: mind| be so kind as to)?"
    r"|(?:could|can|may) i (?:have|get)(?= an? | 1 | another )) "
)
_STATING = re.compile(
    r"(?:(?:ok|okay|right|so|now|first|also|finally|just|kindly|pls|plz) )*"
    r"(?:(?:i'?d (?:like|love)|i would (?:like|love)|i want|i wish) to "
    r"|(?:i'?d like|i would like|i want|i'll have|i'll take)(?= an? | 1 | another ) "
    r"|(?:i'll|i will|let's|lets|let me|go ahead|i(?= buy | build | end | pass$| discard )) )?"
    r"(?:(?:just|also|now) )?"
)
_THANKING = re.compile(r"(?: (?:for me|now|this turn|thanks|thank you|pls|plz|cheers)){1,3}$")
_GERUNDS = {
    **{f"{verb}ing": verb for verb in ("build", "buy", "end", "play", "lay", "discard", "offer")},
    **{f"{verb[:-1]}ing": verb for verb in ("place", "move", "upgrade", "trade", "settle", "use")},
    "putting": "put",
}
_ONE = r"(?:(?:me|down|a|an|1|another|my|new) )"
_REWRITES = tuple(
    (re.compile(pattern), order)
    for pattern, order in (
        (
            rf"(?:(?:put|place|lay|build|buy|make) )?{_ONE}*(road|ship|settlement|city)"
            r"(?: down)?(?: on| at| from)?(?: corner| edge)? ([0-9].*)",
            r"\1 \2",
        ),
        (
            r"upgrade (?:my )?(?:settlement )?(?:on |at )?([0-9]+)(?: (?:to|into)(?: a)? city)?",
            r"city \1",
        ),
        (rf"(?:buy|purchase) {_ONE}*(?:dev |development )?card", "buy"),
        (rf"(?:buy|build|purchase) {_ONE}*(?:nuclear )?(?:missile|nuke|warhead)", "buy missile"),
        (r"(?:put|place|move) robber (.+)", r"robber \1"),
        (rf"(?:use|play) {_ONE}*knight(?: card)? (.+)", r"play knight \1"),
        (r"(?:trade|swap|exchange) (.+ for .+) (?:with|at) bank", r"bank \1"),
        (r"undo (?:that|it|(?:my )?last(?: move| orders?)?)", "undo"),
        (r"(?:throw away|get rid of) (.+)", r"discard \1"),
        (r"(?:fire|shoot|strike|hit) back (.+)", r"retaliate \1"),
    )
)
# Inside a sentence these words are seldom the orders that they are alone.
_ONLY_BARE = frozenset(("yes", "no", "plan", "stay", "withdraw"))

_THANKS = r"thanks|thank you|cheers|please|then|mate|sorry|red|blue|white|orange|green|brown"
_YES = (
    r"yes|yeah|yep|yup|aye|sure(?: thing)?|ok(?:ay)?|alright|all right|agreed?|done deal|gladly"
    r"|(?:it's a |you've got a |you have a )?deal|(?:i )?accept(?:ed)?(?: it| that| your offer)?"
    r"|(?:that )?sounds (?:good|great|fine|fair)(?: to me)?|(?:that )?works for me|that works"
    r"|fine(?: by me| with me)?|let's do (?:it|that)|i'll take (?:it|that)|go for it|you're on"
    r"|of course|absolutely|happy to|why not"
)
_NO = (
    r"no(?: deal| way| can do)?|nope|nah|(?:i'll |i will |i )?pass(?: on (?:that|this)(?: one)?)?"
    r"|(?:i )?declined?|reject(?:ed)?|not (?:interested|this time|now|today|for me)"
    r"|i'd rather not|i can't|(?:thanks )?but no"
)
_ANSWERS = {
    answer: re.compile(rf"(?:(?:{_THANKS}) )*(?:(?:{words}) )(?:(?:{words}|{_THANKS}) )*")
    for answer, words in (("yes", _YES), ("no", _NO))
}
_LONGEST_ANSWER = 60


def plainly(words: list[str]) -> str:
    """Return a line without its courtesies, and in the game's words; "" if it asks something."""
    text = " ".join(words)
    if asking := _ASKING.match(text):
        text = text[asking.end() :].rstrip("? ")
    elif stating := _STATING.match(text):
        text = text[stating.end() :]
    first, _, rest = _THANKING.sub("", text).partition(" ")
    text = f"{_GERUNDS.get(first, first)} {rest}".strip()
    if "?" in text or text in _ONLY_BARE:
        return ""
    for pattern, order in _REWRITES:
        if found := pattern.fullmatch(text):
            return found.expand(order)
    return text


def answer_in(line: str) -> str:
    """Return "yes" or "no" if the line says that to an offer, and nothing more; else ""."""
    return _answer_in(line) if len(line) <= _LONGEST_ANSWER else ""


@lru_cache(maxsize=1024)
def _answer_in(line: str) -> str:
    words = re.findall(r"[\w'?]+", line.lower().replace("’", "'"))
    text = "".join(f"{word} " for word in words)
    return next((answer for answer, said in _ANSWERS.items() if said.fullmatch(text)), "")

"""Everyday wordings that have one meaning, and the orders that they stand for (B22)."""

import re
from collections.abc import Collection

_ASKING = re.compile(
    r"(?:(?:could|would|will|can) you(?: kindly| just| also)?(?: mind| be so kind as to)?"
    r"|(?:could|can|may) i (?:have|get)(?= an? | 1 | another )) "
)
_STATING = re.compile(
    r"(?:(?:ok|okay|right|so|now|first|also|finally|just|kindly|pls|plz) )*"
    r"(?:(?:i'?d (?:like|love)|i would (?:like|love)|i want|i wish) to "
    r"|(?:i'?d like|i would like|i want|i'll have|i'll take)(?= an? | 1 | another ) "
    r"|(?:i'll|i will|let's|lets|let me|go ahead|(?:i'?m |i am )?(?:going to|gonna)"
    r"|i(?= (?:buy|build|end|discard|offer|play) | pass$)) )?"
    r"(?:(?:just|also|now) )?"
)
_THANKING = re.compile(r"(?: (?:for me|now|this turn|thanks|thank you|pls|plz|cheers)){1,3}$")
_GERUNDS = {
    **{f"{verb}ing": verb for verb in ("build", "buy", "end", "play", "lay", "discard", "offer")},
    **{f"{verb[:-1]}ing": verb for verb in ("place", "move", "upgrade", "trade", "settle", "use")},
    "putting": "put",
}
_ONE = r"(?:(?:me|down|a|an|1|another|my|new) )"
_SOMEBODY = r"(?:any|some)(?:one|body)"
_ACCEPTS = r"(?:accepts|agrees|says yes|takes (?:it|that)|bites)"
_EDGE_APART = re.compile(r"\bbetween ([0-9]{1,3}) ([0-9]{1,3})$")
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
        (r"(?:(?:put|place|move) )?robber (?:(?:to|on|onto) )?(?:hex )?(.+)", r"robber \1"),
        (r"end of (?:my )?(?:turn|go)|(?:end|finish) (?:my )?(?:go|turn)", "end"),
        (
            rf"(?:use|play) {_ONE}*(?:year of )?plenty(?: card)?(?: for| take)? (.+)",
            r"play plenty \1",
        ),
        (rf"(?:use|play) {_ONE}*monopoly(?: card)?(?: on| for)? (.+)", r"play monopoly \1"),
        (rf"if (?:{_SOMEBODY} {_ACCEPTS}|(?:it's|it is|that's) accepted) (.+)", r"if accepted \1"),
        (rf"if (?:nobody|no[ -]1) (?:does|{_ACCEPTS}) (.+)", r"otherwise \1"),
        (rf"(?:use|play) {_ONE}*knight(?: card)? (.+)", r"play knight \1"),
        (r"(?:(?:trade|swap|exchange) )?(.+ for .+) (?:with|at) bank", r"bank \1"),
        (r"undo (?:that|it|(?:my )?last(?: move| orders?)?)", "undo"),
        (r"(?:throw away|get rid of) (.+)", r"discard \1"),
        (r"(?:fire|shoot|strike|hit) back (.+)", r"retaliate \1"),
    )
)
# Inside a sentence these words are seldom the orders that they are alone.
_ONLY_BARE = frozenset(("yes", "no", "plan", "stay", "withdraw"))

_THANKS = r"thanks|thank you|cheers|ta|please|then|mate|sorry|red|blue|white|orange|green|brown"
_YES = (
    r"yes|yeah|yep|yup|aye|sure(?: thing)?|ok(?:ay)?|alright|all right|agreed?|done deal|gladly"
    r"|(?:it's a |you(?:'ve got| have| got)(?: yourself)? a )?deal"
    r"|(?:i )?accept(?:ed)?(?: it| that| your offer)?"
    r"|(?:that )?sounds (?:good|great|fine|fair)(?: to me)?|(?:that )?works for me|that works"
    r"|fine(?: by me| with me)?|let's do (?:it|that)|i'll take (?:it|that)|go for it|you're on"
    r"|go on|of course|absolutely|happy to|why not"
)
_NO = (
    r"no(?: deal| way| can do)?|nope|nah|(?:i'll |i will |i )?pass(?: on (?:that|this)(?: one)?)?"
    r"|(?:i )?declined?|reject(?:ed)?|not (?:interested|this time|now|today|for me)"
    r"|i'd rather not|(?<=nah )i'm good|i can't|(?:thanks )?but no"
)
_ANSWERS = {
    answer: re.compile(rf"(?:(?:{_THANKS}) )*(?:(?:{words}) )(?:(?:{words}|{_THANKS}) )*")
    for answer, words in (("yes", _YES), ("no", _NO))
}
_CHOICE = re.compile(
    rf"(?:(?:{_THANKS}) )*(?P<yes>(?:(?:{_YES}) (?:(?:{_THANKS}) )*)*)"
    r"(?:(?P<take>i'll take|i'll have|i'd like|i take) |(?P<give>i'll give you|you can have) )?"
    rf"(?:the |my |your )?(?P<cards>.+? )(?:(?:{_THANKS}|is fine|it is) )*"
)
_COURTESY = re.compile(
    r"(?:(?:hi|hello|hey|morning|evening|thanks|thank you|cheers|please|ok|okay|right|all|everyone"
    r"|folks)\W*)+",
    re.IGNORECASE,
)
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
    text = _EDGE_APART.sub(r"\1-\2", text)
    if "?" in text or text in _ONLY_BARE:
        return ""
    for pattern, order in _REWRITES:
        if found := pattern.fullmatch(text):
            return found.expand(order)
    return text


def unasked(line: str) -> str:
    """Return a polite request, such as "Could you end my turn?", without its question mark."""
    return line.rstrip("? ") if _ASKING.match(line.lower()) else line


def is_courtesy(text: str) -> bool:
    return bool(_COURTESY.fullmatch(text))


def _spaced(line: str) -> str:
    """Return a short line's words, each with a space after it; "" for a long line."""
    words = re.findall(r"[\w'?]+", line.lower().replace("’", "'"))
    return "".join(f"{word} " for word in words) if len(line) <= _LONGEST_ANSWER else ""


def answer_in(line: str) -> str:
    """Return "yes" or "no" if the line says that to an offer, and nothing more; else ""."""
    text = _spaced(line)
    return next((answer for answer, said in _ANSWERS.items() if said.fullmatch(text)), "")


def choice_in(line: str, goods: Collection[str], may_be_bare: bool) -> str:
    """Return the `yes` for "OK, I'll take the brick" or, if it may be bare, for "brick please"."""
    found = _CHOICE.fullmatch(_spaced(line))
    if not found or not (found["yes"] or may_be_bare):
        return ""
    cards = found["cards"].split()
    is_name = line.istitle() and len(line.split()) == 1  # "Clay" may be a signature
    if is_name or not all(word in goods or word.isdigit() for word in cards):
        return ""
    side = [name for name in ("take", "give") if found[name]]
    return " ".join(["yes", *side, *cards])

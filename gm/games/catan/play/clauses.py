"""The little grammar that reading chat needs: clauses, their subjects and their verbs (B41)."""

import re


def any_of(words: str) -> str:
    """Return a pattern for alternatives that are parted by a comma and a space."""
    alternatives = re.sub(r",\s+", "|", words)
    return rf"\b(?:{alternatives})\b"


COLOUR = any_of("red, blue, white, orange, green, brown")
_ADVERB = any_of(
    r"""just, now, then, also, so, and, but, first, still, even, only, too, please, pls, kindly,
    anyway, already, always, never, ever, maybe, perhaps, all, \w+ly"""
)
_BREAK = re.compile(
    r"(?<=[.!?;:,]) | [-–—|] | (?=\(|(?:and|but|then) )"
    r"|(?<!\bam)(?<!\bis)(?<!\bare)(?<!\bwas)(?<!'[ms])(?<!'re) (?=so (?!far|much|badly))"
)
_AUXILIARY = any_of(
    r"""am, is, are, was, were, has, have, had, does, did, will, would, can, cannot, could,
    should, must, may, might, \w+n't, (?:do|did|does|ca|wo|is)nt"""
)
_PRONOUN = any_of(
    "i, we, you, he, she, they, it, that, this, there, who, (?:some|every|no)(?:one|body|thing)"
)
_SUBJECT = rf"(?:{COLOUR}|{_PRONOUN})"
_PAST = any_of(
    r"""\w+[^e]ed, got, took, stole, lost, won, kept, knew, felt, forgot, thought, came, saw,
    woke, slept, broke, fell, ate, hit, beat, cut"""
)
_STATEMENT = re.compile(
    rf"(?!{_AUXILIARY}|do\b|and\b)\w.* {_AUXILIARY}|{_PRONOUN}'(?:s|m|re|ve|d|ll)\b|im\b"
    rf"|{COLOUR}'s (?:\w+ing|got|too|so|in|way)\b"
    rf"|(?:{_SUBJECT}|(?:the|my|your|our|that|those|these) \w+)(?: {_ADVERB})* {_PAST}"
)
_THIS = r"(?:this|that|these|those)"
_POINTING = re.compile(
    rf"\b{_THIS}(?:'s|\W*$|[,.;:!?]| (?:{_AUXILIARY}|{_ADVERB}|ones?\b|turn\b"
    r"|(?:for|in|on|after|before|until|till|when|once|later|tomorrow|soon|next)\b))"
    rf"|{_AUXILIARY} {_THIS}\b|\b{_THIS} (?:up|off|back|over)\b|\w (?:it|them)\b(?!')|"
    + any_of("above, below, following, orders?, moves?, lines?")
)


def split(line: str) -> list[str]:
    return [clause for clause in _BREAK.split(line) if clause]


def is_statement(clause: str) -> bool:
    """Return whether a clause has a subject, and an auxiliary or a verb in the past."""
    return bool(_STATEMENT.match(clause))


def points_at_something(clause: str) -> bool:
    """Return whether a clause has a "this" or an "it" that may stand for the mail's orders."""
    return bool(_POINTING.search(clause))


def lacks_its_object(clause: str) -> bool:
    """Return whether a clause stops at its verb, as "Blue recommends" does."""
    return bool(re.search(rf"(?:\b(?:i|we|he|she|they)|^{COLOUR})(?: {_ADVERB})* [a-z]+$", clause))

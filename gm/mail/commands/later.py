"""Commands of other judges that this one does not offer. They are named, never passed over."""

import re

from gm.mail.commands import kinds
from gm.mail.commands.arguments import not_offered, press_not_offered

_GM_SETTINGS = (
    r"(?:move|retreat|adjust) (?:next|grace|clock|delay|min|days)|deadline|grace|start"
    r"|(?:no ?)?(?:nmr|cd|partial|dias|list|quiet|press)|white|gr[ae]y|comment|all ?press"
    r"|manual|max ?absence|cent(?:er|re)s|allow|deny|dedication|variant|level|access"
)
_LATER = [
    (what, re.compile(rf"(?:{pattern})[.!]?", re.I))
    for what, pattern in (
        ("preference lists", r"set ?pref(?:erences?)?\b.*"),
        (
            "draw votes by this command",
            r"set ?(?:no ?)?draw\b.*"
            r"|(?:i )?(?:vote|propose|offer) (?:for )?(?:a |no )?draw|(?:no ?)?draw",
        ),
        ("concessions", r"set ?(?:no ?)?conc(?:ede)?\b.*|(?:i )?concede(?: to \w+)?"),
        (
            "absences (ask the GM for more time)",
            r"set ?(?:no ?)?(?:abs(?:ence)?|holiday|vacation)\b.*",
        ),
        ("resigning by mail (tell the GM with PRESS TO GM)", r"(?:i )?resign|withdraw"),
        (
            "observing by mail",
            r"(?-i:OBSERVE|WATCH)\b.*|(?-i:observe|watch) (?!out|the|your|my)\w+ \S+",
        ),
        (
            "WHOGAME, WHOIS or VERSION",
            r"who ?game(?: \S+){0,2}|whois(?: \S+)?|version",
        ),
        (
            "the GM's commands by mail",
            rf"set ?(?:{_GM_SETTINGS})\b.*|create \?.*|(?:(?-i:BECOME|become)|eject) \S+"
            r"|become master|promote \S+@\S+"
            r"|pause|resume|terminate|predict|unstart|force ?begin|roll ?back(?: \S+)?"
            r"|process(?: (?:\w+ )?\w?\d{4}\w?(?: \w+)?)?",
        ),
        ("that setting", r"(?-i:SET) \w+(?: \S+){0,3}"),
    )
]
_OTHER_PRESS = re.compile(
    r"(postal ?press|diary)(?: (?:record|to \w+))?:?|(?:press|broadcast) (?:\w+ )?(fake)\b.*", re.I
)


def later_command(line: str) -> kinds.Meaning | None:
    if other := _OTHER_PRESS.fullmatch(line):
        return press_not_offered(other[1].upper() if other[1] else "FAKE press")
    word = line.partition(" ")[0].upper()
    keyword = word if word in ("CREATE", "OBSERVE", "WATCH") else ""
    return next(
        (not_offered(what, keyword) for what, pattern in _LATER if pattern.fullmatch(line)), None
    )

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
        (
            "WHOGAME, WHOIS or VERSION",
            r"who ?game(?: \S+){0,2}|whois(?: \S+)?|version",
        ),
        (
            "this GM's command by mail",
            rf"set ?(?:{_GM_SETTINGS})\b.*|(?:(?-i:BECOME|become)|eject) \S+"
            r"|promote \S+@\S+"
            r"|terminate|predict|unstart|roll ?back(?: \S+)?"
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
    if re.fullmatch(r"(?i)(?:i )?(?:propose |offer )?(?:a |no ?)?(?:draw|concede)[.!]?", line):
        return kinds.Refused('This cast no vote. Write "vote draw", or "concede to" and a power.')
    return next((not_offered(what) for what, pattern in _LATER if pattern.fullmatch(line)), None)

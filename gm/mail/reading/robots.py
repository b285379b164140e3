"""Mail that no person wrote: absence notices, read receipts and reactions."""

import re
from collections.abc import Sequence

from gm.mail.reading import shapes
from gm.mail.reading.mime import Part

_FLAGS = ("x-autoreply", "x-autorespond", "x-autoresponder", "x-vacation", "x-autoreply-from")
_TYPES = ("multipart/report", "message/disposition-notification")
_AUTOMATIC = (
    r"auto(?:matic|mated)?[ -]?(?:reply|response|answer)|automatische antwort|automatisch antwoord"
    r"|r[ée]ponse automatique|respuesta autom[áa]tica|resposta autom[áa]tica|risposta automatica"
    r"|automatiskt? svar|autosvar|automaattinen vastaus|odpowiedź automatyczna|otomatik yanıt"
    r"|automatyczna odpowiedź|automatická odpověď|automatikus válasz|răspuns automat"
    r"|автоматический ответ|автоответ|αυτόματη απάντηση|自动回复|自动答复|自動回覆"
    r"|自動応答|自動返信|자동 ?회신|abwesenheitsnotiz|out of (?:the )?office auto ?reply"
)
_AWAY = (
    r"out[ -]of[ -](?:the[ -])?office(?: reply)?|ooo|away(?: from (?:my mail|the office))?|auto"
    r"|(?:on )?(?:vacation|holiday|leave)(?: reply| notice)?|abwesend|absen(?:t|te|ce)|afwezig"
    r"|fuera de la oficina|fuori sede|(?:not )?read|gelesen|lu|leído|letto|gelezen|delivered"
    r"|(?:return|read) receipt(?: \(\w{1,20}\))?"
)
_SUBJECT = re.compile(
    rf"\W{{0,3}}(?:{_AUTOMATIC}|(?:{_AWAY})(?: ?[:：\])(]| - | re:|$))"
    rf"|.{{0,300}}[\[(](?:{_AUTOMATIC})",
    re.I,
)
_CONFESSION = re.compile(
    r"\W{0,3}this is an? (?:auto(?:matic|mated)?(?:ally generated)?)[ -]?(?:reply|response|message)"
    r"|\W{0,3}i am (?:currently )?out of (?:the )?office.{0,200}(?:access to|on my return|urgent)",
    re.I,
)


def declares_itself(top: Part) -> bool:
    """X-Auto-Response-Suppress is no sign: Exchange puts it on people's mail too."""
    headers = top.headers
    return (
        headers.keyword("auto-submitted") not in ("", "no")
        or headers.get("return-path") == "<>"
        or headers.keyword("precedence") in ("auto_reply", "auto-reply")
        or headers.keyword("x-precedence") == "auto_reply"
        or any(flag in headers and headers.keyword(flag) not in ("no", "false") for flag in _FLAGS)
        or any(part.type in _TYPES or "email-reaction" in part.type for part in top.walk())
    )


def sounds_automatic(top: Part, subject: str, lines: Sequence[str]) -> bool:
    """Weaker signs. An auto-reply is never answered, so they give way to any hint of orders."""
    if any(shapes.ORDER.match(line) or shapes.PRESS_START.match(line) for line in lines):
        return False
    return bool(
        top.headers.keyword("precedence") in ("bulk", "junk")
        or _SUBJECT.match(subject)
        or any(_CONFESSION.match(line) for line in lines[:3])
    )

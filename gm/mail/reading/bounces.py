"""Reports that a mail of ours did not arrive."""

import re

from gm.mail.reading.charsets import clean
from gm.mail.reading.headers import addresses, message_ids, text_of
from gm.mail.reading.letter import Bounce
from gm.mail.reading.mime import Part

_STATUS_TYPES = ("message/delivery-status", "message/global-delivery-status")
_DAEMON = re.compile(r"(?:mailer[-_.]?daemon|mail[-_.]?daemon|microsoftexchange\w{32})\b", re.I)
_SUBJECT = re.compile(
    r"undeliver|returned mail|failure notice|delivery (?:status|fail|has failed|delay|incomplete)"
    r"|mail delivery|not delivered|delayed mail|warning: message|unzustellbar|non remis"
    r"|no se puede entregar|non recapitabile|onbestelbaar|не доставлено|не удается доставить|退信",
    re.I,
)
_DELAY = re.compile(
    r"delay|will (?:be )?retr|still being retried|not yet been delivered|will (?:keep|continue) "
    r"(?:to )?try|warning only|only a warning",
    re.I,
)
_RETURNED = re.compile(
    r"^(?:received|return-path|from|message-id|dkim-signature):|^## ?Write your", re.I | re.M
)
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]{1,128}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}")
_FIELD = re.compile(r"^([\w-]{1,40}):(.{0,400})", re.M)
_MESSAGE_ID = re.compile(r"^[> ]{0,9}message-id:\s{0,20}(<[^<>\s]{1,900}>)", re.I | re.M)
_READ_BYTES = 32 * 1024


def find_bounce(top: Part, sender: str) -> Bounce | None:
    """A successful delivery report is no bounce."""
    status = next((part for part in top.children if part.type in _STATUS_TYPES), None)
    if status:
        outcomes = _outcomes(_text(status))
        for action in ("failed", "delayed"):
            if action in outcomes:
                return Bounce(tuple(outcomes[action]), action == "failed", _returned_id(top))
        if outcomes:
            return None
    if not status and not _looks_returned(top, sender):
        return None
    notice = next((_text(part) for part in top.walk() if part.type.startswith("text/")), "")
    notice = _RETURNED.split(notice, maxsplit=1)[0]
    failed = addresses(top.headers.get("x-failed-recipients"))
    if not failed:
        ours = {sender, *addresses(top.headers.get("to"))}
        named = [address.lower() for address in _ADDRESS.findall(notice)]
        failed = [one for one in named if one not in ours and not one.startswith("postmaster@")][:1]
    delayed = _DELAY.search(text_of(top.headers.get("subject")) + notice)
    return Bounce(tuple(failed), not delayed, _returned_id(top))


def _looks_returned(top: Part, sender: str) -> bool:
    headers = top.headers
    if headers.parameter("content-type", "report-type").lower() == "delivery-status":
        return True
    if "x-failed-recipients" in headers or _DAEMON.match(sender):
        return True
    # A person may well be postmaster of their own domain.
    robot = (
        sender.startswith("postmaster@")
        or headers.get("return-path") == "<>"
        or headers.keyword("auto-submitted") not in ("", "no")
    )
    return robot and bool(_SUBJECT.search(text_of(headers.get("subject"))))


def _outcomes(report: str) -> dict[str, list[str]]:
    """Addresses by what became of them, from the fields of RFC 3464."""
    outcomes: dict[str, list[str]] = {}
    for block in report.split("\n\n"):
        fields = {name.lower(): value.strip().lower() for name, value in _FIELD.findall(block)}
        # After forwarding, only the original recipient is an address that we know.
        recipient = fields.get("original-recipient") or fields.get("final-recipient")
        if recipient:
            by_status = {"5": "failed", "4": "delayed"}.get(fields.get("status", "")[:1], "")
            action = fields.get("action", by_status).partition(" ")[0]
            outcomes.setdefault(action, []).extend(addresses(recipient))
    return outcomes


def _returned_id(top: Part) -> str:
    for part in top.walk():
        if not part.children and (found := _MESSAGE_ID.search(_text(part))):
            return found[1]
    replied = message_ids(top.headers.get("in-reply-to"))
    return (replied or message_ids(top.headers.get("references")) or [""])[-1]


def _text(part: Part) -> str:
    if not part.type.startswith(("text/", "message/")):
        return ""
    return clean(part.text(part.content(_READ_BYTES)))

"""Turns an outbox row into a finished mail: text, HTML and the reader's own map."""

import hashlib
import logging
import re
from email.headerregistry import Address
from email.utils import format_datetime

import msgspec
from msgspec.structs import replace

from gm.games import registry
from gm.games.api import GM, Line, Report
from gm.mail.identity import tokens
from gm.mail.outbound import mime
from gm.mail.outbound.subjects import subject
from gm.render import maps, templates, times
from gm.service.core.durations import in_words
from gm.service.core.settings import Settings
from gm.service.queues import mail_queue
from gm.service.queues.mail_queue import OutgoingMail
from gm.store.tables import Outbox

log = logging.getLogger(__name__)

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


def compose(settings: Settings, row: Outbox) -> bytes:
    """Return the mail for an outbox row. The same row always gives the same bytes."""
    mail = mail_queue.decode(row.post)
    report, picture = _report_and_map(mail)
    mark = hashlib.sha256(row.message_id.encode()).hexdigest()[:24]
    map_id = f"map.{mark}@{settings.domain}" if picture else ""
    text, html = (_render(settings, row, mail, report, form, map_id) for form in ("txt", "html"))
    page = mime.text(html, "html")
    if picture:
        name = f"{mail.game or 'map'}-{mail.phase or 'now'}.png"
        page = mime.multipart("related", mark, page, mime.inline_png(picture, map_id, name))
    body = mime.multipart("alternative", mark, mime.text(text), page)
    if mail.files:
        files = (mime.text(content, filename=name) for name, content in mail.files.items())
        body = mime.multipart("mixed", mark, body, *files)
    return mime.mail(_headers(settings, row, mail, report), body)


def text_of(settings: Settings, row: Outbox) -> str:
    """Return a mail's text as its reader got it, without the headers and their reply token."""
    mail = mail_queue.decode(row.post)
    return _render(settings, row, mail, _report_and_map(mail, drawn=False)[0], "txt")


def _render(
    settings: Settings, row: Outbox, mail: OutgoingMail, report: Report, form: str, map_id: str = ""
) -> str:
    base_url = settings.base_url
    query = f"?key={mail.key}" if mail.key else ""
    return (
        templates.environment()
        .get_template(f"mail/message.{form}")
        .render(
            mail=mail,
            report=report,
            who="GM" if mail.seat == GM else mail.seat,
            next=_deadline_line(row, mail),
            link=base_url + mail.link if base_url and mail.link else "",
            calendar=f"{base_url}/games/{mail.game.lower()}/deadlines.ics{query}"
            if base_url and mail.calendar
            else "",
            map_id=map_id,
        )
    )


def _report_and_map(mail: OutgoingMail, drawn: bool = True) -> tuple[Report, bytes | None]:
    if not mail.shows:
        return Report(), None
    ruleset = mail.map_ruleset or mail.ruleset
    rules = registry.load(ruleset)
    view = msgspec.json.decode(mail.view, type=rules.view_type)
    facts = msgspec.json.decode(mail.facts, type=list[rules.fact_type])  # type: ignore[name-defined]
    report = Report() if mail.shows == "map" else rules.report(view, facts)
    if mail.kind == "results" and report.previous and report.summary and not report.headlines:
        all_well = Line(f"{report.summary[0].upper()}{report.summary[1:]}.")
        report = replace(report, headlines=(all_well,))
    if mail.shows == "brief":
        kept = tuple(section for section in report.board if section.title in report.essential)
        return replace(report, board=kept), None
    if mail.shows == "news":
        return Report(headlines=report.headlines, task=report.task), None
    try:
        return report, maps.png(ruleset, view, facts) if drawn else None
    except Exception:
        log.exception("A map could not be drawn, so its mail goes without it")
        return report, None


def _deadline_line(row: Outbox, mail: OutgoingMail) -> str:
    if mail.deadline is None:
        return mail.next_title and f"The game stands still in {mail.next_title}, with no deadline."
    if mail.review_until:
        when = times.local(mail.review_until, mail.timezone)
        return f"The results of {mail.next_title} wait for the GM, until {when} at the latest."
    left = (mail.deadline - row.created_at).total_seconds()
    when = times.local(mail.deadline, mail.timezone, seconds=abs(left) < 600)
    within = f"in {in_words(left)}" if left > 0 else "passed"
    return f"Deadline for {mail.next_title}: {when} ({within})."


def _headers(settings: Settings, row: Outbox, mail: OutgoingMail, report: Report) -> dict[str, str]:
    speaker = mail.speaker[:1].upper() + mail.speaker[1:]
    sender = f"{speaker} via Fogpost" if speaker else "Fogpost"
    # The id that we answer is a stranger's text.
    answered = mail.in_reply_to if _MESSAGE_ID.fullmatch(mail.in_reply_to) else ""
    thread = [earlier for earlier in (mail.thread, answered) if earlier not in ("", row.message_id)]
    one_click = mail.unsubscribe and settings.base_url.startswith("https://")
    unsubscribe = f"{settings.base_url}/unsubscribe/{mail.unsubscribe}"
    return {
        "From": str(Address(sender, addr_spec=settings.address)),
        "To": row.address,
        "Reply-To": tokens.reply_address(settings, mail.token),
        "Subject": subject(mail, report) + tokens.subject_tag(settings, mail.token),
        "Date": format_datetime(row.created_at),
        "Message-ID": row.message_id,
        "In-Reply-To": answered,
        "References": " ".join(thread),
        "Auto-Submitted": "auto-replied" if mail.kind == "receipt" else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "List-Id": mail.game and f"<{mail.game.lower()}.{settings.domain}>",
        "List-Unsubscribe": f"<{unsubscribe}>" if one_click else "",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" if one_click else "",
    }

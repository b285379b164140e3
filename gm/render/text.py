"""Reports and refusals as plain text, outside any mail."""

from gm.games.api import Refusal, Report
from gm.render.templates import environment

OPENINGS = {"unreadable": "Cannot read it", "not allowed": "Not allowed", "ambiguous": "Unclear"}


def report_text(title: str, report: Report, upcoming: str = "") -> str:
    template = environment().get_template("mail/report.txt")
    return template.render(title=title, report=report, upcoming=upcoming)


def refusal_reason(refusal: Refusal) -> str:
    offer = f" Did you mean {' or '.join(refusal.suggestions)}?" if refusal.suggestions else ""
    return f"{OPENINGS[refusal.kind]}: {refusal.why}.{offer}"


def refusal_text(refusal: Refusal) -> str:
    return f'"{refusal.line}". {refusal_reason(refusal)}'

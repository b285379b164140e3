"""What a GM asks to see, in words. The caller has made sure that this GM may."""

from typing import Any

from gm.games.api import GM, Line, Section
from gm.mail.commands.types import Lookup
from gm.mail.handlers.lookups import one_line
from gm.mail.outbound import compose
from gm.render.text import report_text
from gm.service.admin import dashboard, mail_log
from gm.service.core.context import Transaction
from gm.service.core.loaded_game import LoadedGame
from gm.service.history import past_phases
from gm.store.tables import Inbox, Outbox, Player

MOST_MAILS = 40
SECRET = "Do not forward this mail."
PERSONAL = "It is not shown, since it may tell of the player's account or of another game."


def headline(game: LoadedGame, timezone: str = "UTC") -> str:
    """Describe a game in one line. A parked game's state is not read: it may be broken."""
    row = game.row
    return f"{row.name}: parked" if row.status == "parked" else one_line(game, timezone)


def games(tx: Transaction, player: Player) -> list[Section]:
    return [
        Section(headline(game, player.timezone), tuple(found) or (Line("Nothing needs you."),))
        for game, found in dashboard.games_of(tx, player)
    ]


def board(game: LoadedGame, asked: Lookup) -> tuple[str, Any, list[Any], list[Section]]:
    """Return a caption, view, facts and sections for the board that a GM asks to see."""
    viewer = dashboard.viewer_named(game, asked.seat)
    whose = "This is the whole truth" if viewer == GM else f"This is what {viewer} sees"
    if asked.at == "dry run":
        view, facts, words = dashboard.dry_run(game, viewer)
        filed = []
    else:
        (view, facts), words = past_phases.latest(game, viewer), ""
        everyone = dashboard.all_orders(game)
        filed = [part for part in everyone if viewer in (GM, part.title.partition(",")[0])]
    report = game.rules.report(view, facts)
    sections = [
        *(Section(f"On file: {part.title}", part.lines) for part in filed),
        Section("In short", (*report.headlines, *map(Line, report.task))),
        Section("Its last orders", report.previous),
        Section("Its position", report.own),
        *report.news,
        *report.board,
    ]
    return f"{words} {whose}. {SECRET}".strip(), view, facts, sections


def mails(game: LoadedGame, which: str, timezone: str) -> list[Section]:
    """List a game's mail. `which` is a seat, the number of one mail, or nothing."""
    if row := mail_log.find(game, which):
        heading = Section("The mail", (mail_log.item(game, row).line(timezone),))
        return [heading, *(mail_log.shown(game, row) if isinstance(row, Inbox) else ())]
    seat = game.seat_named(which) if which else None
    lines = [item.line(timezone) for item in mail_log.listed(game, seat, MOST_MAILS)]
    if older := mail_log.count(game, seat) - len(lines):
        lines.append(Line(f"and {older} older ones"))
    return [Section("Mail, newest first", tuple(lines) or (Line("none"),))]


def text_of(game: LoadedGame, row: Inbox | Outbox | None) -> str:
    """Return the text of a mail that the judge sent."""
    if not isinstance(row, Outbox):
        return ""
    post = mail_log.outgoing_of(row)
    if post.personal or mail_log.private_chat(game, row, (*post.top, *post.sections)):
        return PERSONAL
    return mail_log.without_codes(compose.text_of(game.tx.settings, row))


def sent_text(game: LoadedGame, handle: str) -> str:
    """Return one sent mail, indented so that its markers do not read as the answer's own."""
    text = text_of(game, mail_log.find(game, handle))
    return "".join(f"| {line}\n" for line in text.splitlines() if not line.startswith("## "))


def opening_views(game: LoadedGame, state: Any) -> str:
    rules, viewers = game.rules, [GM, *(seat.name for seat in game.in_play(state))]
    titles = ["The whole truth", *(f"What {seat} will see" for seat in viewers[1:])]
    reports = (rules.report(rules.view(state, viewer), ()) for viewer in viewers)
    return "\n".join(map(report_text, titles, reports))

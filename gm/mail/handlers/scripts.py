"""Holds back a mail's script when the chat around it leaves a doubt about what was meant."""

import re
import unicodedata
from dataclasses import replace

from gm.games.api import Line
from gm.mail.commands import types
from gm.mail.commands.types import Parsed
from gm.mail.commands.words import plain
from gm.mail.parser import conditions, corrections
from gm.mail.reading import IncomingMail, Problem
from gm.render.text import refusal_reason
from gm.service.core.loaded_game import LoadedGame, is_gm_seat
from gm.service.play.receipts import LONGEST_ECHO, Answer
from gm.store.tables import Seat

HELD = (
    "None of your orders was carried out, since part of your mail is unclear. Send those that you"
    " mean now, one on a line, with nothing else."
)
NO_CONDITIONS = "Orders act at once here, so nothing under this condition was done."
_COMPARED = 100  # characters of a line, since the parser cuts its echoes short


def checked(
    game: LoadedGame, seat: Seat, message: IncomingMail, parsed: Parsed, answer: Answer
) -> Parsed:
    """Return the mail with the orders that its chat holds, or with none if they are in doubt."""
    if not game.started or game.row.status == "finished" or is_gm_seat(seat):
        return parsed
    if game.rules.acts_at_once:
        problems = (
            replace(one, why=NO_CONDITIONS) if one.why == conditions.WHY else one
            for one in parsed.problems
        )
        parsed = replace(parsed, problems=tuple(problems))
    read = game.rules.check_prose(game.view(seat.name), _script_and_chat(message, parsed))
    settled = {line[:_COMPARED] for line in (*read.accepted, *(no.line for no in read.refused))}
    chat = tuple(line for line in parsed.chat if plain(line)[:_COMPARED] not in settled)
    is_corrected = any(one.why == corrections.WHY for one in parsed.problems)
    if not (read.refused or (is_corrected and game.rules.acts_at_once)):
        found = [types.Orders(None, read.accepted)] if read.accepted else []
        return replace(parsed, commands=(*parsed.commands, *found), chat=chat)
    reported = {plain(problem.line)[:_COMPARED] for problem in parsed.problems}
    doubts = [
        Problem(no.line, refusal_reason(no), about_orders=True)
        for no in read.refused
        if no.line[:_COMPARED] not in reported
    ]
    if orders := [*read.accepted, *parsed.order_lines()]:
        answer.warnings.append(HELD)
        answer.dropped += [Line(x[:LONGEST_ECHO]) for x in orders if x[:_COMPARED] not in settled]
    return replace(
        parsed,
        commands=tuple(one for one in parsed.commands if not isinstance(one, types.Orders)),
        problems=(*(replace(one, about_orders=True) for one in parsed.problems), *doubts),
        chat=chat,
    )


def _script_and_chat(message: IncomingMail, parsed: Parsed) -> list[str]:
    """Return a mail's lines in order, with a blank for each line of press and each command."""
    typed = [*message.lines, *(line for file in message.attachments for line in file.lines or ())]
    others = (*parsed.chat, *(problem.line for problem in parsed.problems))
    known = {line.strip()[:_COMPARED] for line in others}
    orders = parsed.order_lines()
    # An order that the parser joined from two lines, or cut from a command, begins as it was typed.
    starts = {order[:8] for order in set(orders).difference(map(plain, typed))}
    ordered = set(orders)

    def kept(line: str) -> str:
        tidy = plain(line)
        if tidy not in ordered and _is_own_name(line, message):
            return ""
        if tidy in ordered or line.strip()[:_COMPARED] in known:
            return tidy
        if not any(map(str.isalnum, line)) and "So" in map(unicodedata.category, line):
            return line.strip()  # a picture may take an order back, or be one
        return tidy.partition(";")[0] if tidy[:8] in starts else ""

    return list(map(kept, typed))


def _is_own_name(line: str, message: IncomingMail) -> bool:
    words = re.findall(r"\w+", line.lower())
    return bool(words) and set(words) <= set(re.findall(r"\w+", message.sender_name.lower()))

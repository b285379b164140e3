"""Takes out of a line of a pasted position what zines and judges print beside the pieces."""

import re

from gm.games.api import SetupError
from gm.games.diplomacy.edits import naming
from gm.games.diplomacy.model.board import Board
from gm.games.diplomacy.parsing.words import PLACE, POWER, UNKNOWN, symbols_of

# What is due follows from the board.
_DUE = re.compile(
    r"\b(?:builds?|removes?|disbands?) \d+(?: units?)?"
    r"|\b\d+ (?:builds?|removals?|disbands?)\b(?! \d)"
    r"|\b(?:\d+|no) units? (?:may|must|to) (?:be )?(?:buil[dt]|removed?)(?: or remove)?"
    r"|(?<=[(\[,/]) ?[-+\u2212\u2013]\d+(?=[)\]])|(?<=\d) total\b",
    re.IGNORECASE,
)
_SIGN = re.compile(
    r"(?<=[\d)])[ ,:]*(?:[-+\u2212\u2013][-+\u2212\u2013 ]*\d{0,2}|even|no change)\.?$",
    re.IGNORECASE,
)
_PLAYER = re.compile(r"(?P<power>[\w -]+?) ?[(\[](?P<note>[^()\[\]]*)[)\]](?= ?:|$)")
_HAS = re.compile(r"(?<=:) ?has (?=(?:a|f|army|fleet)\b)", re.IGNORECASE)
_HUNGARY = re.compile(r"(?<=\baustria)[- ]hungary\b", re.IGNORECASE)
_NAME = r"(?:st\.? )?[^\W\d_]+"
_GAINED = re.compile(rf"(?<=[ ,:])\+(?P<name>{_NAME})", re.IGNORECASE)
_LOST = re.compile(
    rf"(?<=[^\W\d_]),? (?:[-\u2212\u2013](?P<name>{_NAME})|\((?P<bracketed>{_NAME})\))",
    re.IGNORECASE,
)


def without_notes(text: str, names: naming.Names) -> str:
    """Return a line without its player's name, the builds that are due, and marks of gains."""
    text = _HUNGARY.sub("", text)
    if (named := _PLAYER.match(text)) and symbols_of(names.tokens(named["power"])) == POWER:
        note = symbols_of(names.tokens(named["note"]))
        if "@" in named["note"] or (note.startswith(UNKNOWN) and "UP" not in note):
            text = named["power"] + text[named.end() :]

    def unmarked(gained: re.Match[str]) -> str:
        is_piece = symbols_of(names.tokens(gained["name"])) in (PLACE, "U")
        return gained["name"] if is_piece else gained[0]

    text = _GAINED.sub(unmarked, _HAS.sub(" ", text))
    return _DUE.sub("", _SIGN.sub("", text)).rstrip(" ,.:") + (":" if text.endswith(":") else "")


def without_losses(text: str, board: Board, names: naming.Names, is_counted: bool) -> str:
    """Return a list of centres without "-Bel" or "(Bel)", if a count shows that they are lost."""

    def dropped(lost: re.Match[str]) -> str:
        name = lost["name"] or lost["bracketed"]
        tokens, before = names.tokens(name), symbols_of(names.tokens(text[: lost.start()]))
        is_center = symbols_of(tokens) == PLACE and any(m in board.centers for m in tokens[0].means)
        if not is_center or not before.endswith(PLACE) or "U" in before:
            return lost[0]
        if not is_counted:
            raise SetupError(f"is {name} lost, or owned? Leave it out, or take away its mark")
        return ""

    return _LOST.sub(dropped, text)

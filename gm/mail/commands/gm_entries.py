"""The commands that are read only in a GM's mail. table.py has the notation."""

import re

from gm.mail.commands import njudge_settings, types
from gm.mail.commands.arguments import ADDRESS, Found
from gm.mail.commands.entry import Entry, Permission
from gm.mail.commands.recipients import UnknownRecipient, recipients, seat_named
from gm.service.admin.overrides import kinds as overrides
from gm.service.core import durations
from gm.service.core.context import Declined

GM = Permission.GM

_TIMES: dict[str, overrides.Time] = {"d": "deadline", "g": "grace", "s": "start"}
_WAYS = re.compile(
    r"(?i)\b(?:and |with )?(?:the |its )?(?:(keep|clear)(?:ing)?(?: the| its)? orders"
    r"|(same|fresh|new) dice)\b"
)
_UNITS = re.compile(r"(?i)\b(an?|one)\b|(?<=[wdhms])(?:eeks?|ays?|ours?|in(?:ute)?s?|econds?)\b")


def _words(found: Found) -> str:
    return found.get("words").strip(" .")


def _extend(found: Found) -> types.Meaning:
    length = _UNITS.sub(lambda word: "1" if word[1] else "", _words(found))
    try:
        return types.Override(overrides.Extend(durations.seconds(length)))
    except Declined:
        return types.Refused("EXTEND takes a length, such as 24h. For a day, use SET DEADLINE.")


def _set_time(found: Found) -> types.Meaning | None:
    if "=" in found.line:
        return None
    which = re.sub(r"(?i)^set ?(the ?)?", "", found.line)[0].lower()
    return types.SetTime(_TIMES[which], _words(found))


def _settings(found: Found) -> types.Meaning | None:
    try:
        changes = njudge_settings.settings(found.get("words"))
    except njudge_settings.Unreadable as error:
        return types.Refused(str(error))
    return types.Override(overrides.Settings(changes)) if changes else None


def _process(found: Found) -> types.Meaning:
    if not _words(found):
        return types.Refused("Name the phase, as in PROCESS S1901M, so that the next is not run.")
    return types.Override(overrides.Process(_words(found)))


def _rollback(found: Found) -> types.Meaning:
    ways = [(way[1] or way[2]).lower() for way in _WAYS.finditer(_words(found))]
    keep = {way == "keep" for way in ways if way in ("keep", "clear")}
    fresh = {way != "same" for way in ways if way not in ("keep", "clear")}
    if len(keep) > 1 or len(fresh) > 1:
        return types.Refused("Say once what becomes of the orders, and once of the dice.")
    phase = _WAYS.sub("", _words(found)).strip(" ,;")
    return types.Override(
        overrides.Rollback(phase, min(keep, default=None), min(fresh, default=None))
    )


def _address(found: Found, kind: type[overrides.Promote | overrides.Demote]) -> types.Meaning:
    address = ADDRESS.search(found.get("address").lower())
    return (
        types.Override(kind(address[0])) if address else types.Refused("It needs a mail address.")
    )


def _readdress(found: Found) -> types.Meaning | None:
    address, seat = ADDRESS.search(found.get("address").lower()), _seat(found)
    return types.Override(overrides.Readdress(seat, address[0])) if address and seat else None


def _end(found: Found) -> types.Meaning:
    how = re.fullmatch(
        r"(?i)(?:(?:with |in |as )?(?:an? )?(win|won|draw|drawn)(?: (?:for|by|of|among|between))?"
        r"(?: (.+))?)?",
        _words(found),
    )
    wrong = types.Refused('The game goes on. Add "win for France", "draw", or "draw of" powers.')
    if how is None:
        return wrong
    try:
        winners = recipients(how[2], found.seats)[0] if how[2] else ()
    except UnknownRecipient:
        return wrong
    draw = (how[1] or "").lower().startswith("draw")
    if how[1] and (len(winners) == 1) == draw:
        return wrong
    return types.Override(overrides.End(winners, among_all=draw and not winners))


def _edit(found: Found) -> types.Meaning:
    line = _words(found)
    return types.Override(overrides.Edit((line,))) if line else types.BlockStart("edit")


def _seat(found: Found) -> str | None:
    return seat_named(found.get("seat"), found.seats)


# fmt: off
GM_ENTRIES = (
    Entry(
        "REASON", (types.Reason,), GM, ("reason <words>",),
        "Says why. Every override needs one in the same mail, and all players read it, "
        "so keep secrets out of it.",
        ("extend 24h\nreason: a storm has cut the power",),
        lambda found: types.Reason(found.get("words")),
    ),
    Entry(
        "EXTEND", (types.Override,), GM, ("extend [the] [deadline] [by] <words>",),
        "Puts the open phase's deadline back.",
        ("extend by 2 days\nreason: Christmas",),
        _extend,
    ),
    Entry(
        "SET DEADLINE", (types.SetTime,), GM, ("set [the] deadline/grace/start [to] <words>",),
        "Sets the open phase's deadline, the end of its grace, or the soonest that it may run. "
        "Times are in the game's zone.",
        ("SET DEADLINE Tue 18:00\nreason: half term", "SET GRACE Jun 15 23:30\nreason: exams"),
        _set_time,
    ),
    Entry(
        "SET", (types.Override,), GM, ("set <words>",),
        "Changes house rules, given as key=value or in njudge's words. A new length counts from "
        "the next phase. Before the start, and below CREATE, it needs no reason.",
        (
            "set deadline=72h review=12h\nreason: we need more time",
            "SET MOVE NEXT 48 GRACE 24 CLOCK 1410 DAYS -MTWTF-\nSET NONMR\nSET DIAS\n"
            "reason: club rules",
        ),
        _settings,
    ),
    Entry(
        "PROCESS", (types.Override,), GM, ("process/resolve [now] [<words>]",),
        "Runs the open phase now, with the orders on file. You must name it.",
        ("PROCESS Spring 1901 Movement\nreason: we are all here",),
        _process,
    ),
    Entry(
        "UNDO ROLLBACK", (types.Override,), GM, ("undo [the] [last] roll back",),
        "Puts the game back as it was just before the last rollback.",
        ("rollback S1901M\nundo rollback\nreason: the result was right after all",),
        lambda found: types.Override(overrides.UndoRollback()),
    ),
    Entry(
        "ROLLBACK", (types.Override,), GM, ("roll back [to] <words>", "roll back"),
        "Reopens a phase: the one named or numbered, or else the last. Add CLEAR ORDERS to begin "
        "it afresh, and FRESH DICE or SAME DICE.",
        (
            "rollback S1901M\nreason: an order was misread",
            "ROLLBACK 1, clear orders, fresh dice\nreason: the wrong map went out",
        ),
        _rollback,
    ),
    Entry(
        "BECOME", (types.Become,), GM, ("become <seat>", "orders for <seat>"),
        "The orders below it, and READY, are entered for that seat, whose player gets the receipt.",
        ("BECOME France\nA PAR - BUR\nreason: her mail is down",),
        lambda found: types.Become(seat) if (seat := _seat(found)) else None,
    ),
    Entry(
        "EDIT", (types.Override,), GM, ("edit [the board] <words>", "edit [the board]"),
        "Edits the board: by the rest of the line, or by the lines below it as far as END. "
        "Edits in a row are made together, or none. HELP lists your game's edits.",
        (
            "edit add England F NTH\nreason: it was lost in the move here",
            "EDIT\nremove A PAR\ncenter BEL France\nEND\npreview",
        ),
        _edit,
    ),
    Entry(
        "PREVIEW", (types.Preview,), GM, ("preview",),
        "Shows what the mail's edit, rollback or position would change, and what each seat would "
        "be told. Nothing in the mail is done.",
        ("edit center BEL France\npreview",),
        lambda found: types.Preview(),
    ),
    Entry(
        "RELEASE", (types.Release,), GM, ("release [the] [results]",),
        "Sends out results that are held for your review.",
        ("release",),
        lambda found: types.Release(),
    ),
    Entry(
        "START RESULTS", (types.TrueResults,), GM, ("start/stop [the/my] results",),
        "Mails you each phase's results with the whole truth, if you do not play. STOP ends that.",
        ("start results", "stop results"),
        lambda found: types.TrueResults(found.line.lower().startswith("start")),
    ),
    Entry(
        "EJECT", (types.Override,), GM, ("eject <words>",),
        "Takes a seat from its player, named by seat or address, and puts it on offer.",
        ("EJECT Turkey\nreason: silent for a month",),
        lambda found: types.Override(overrides.Eject(_words(found).strip("<>"))),
    ),
    Entry(
        "READDRESS", (types.Override,), GM,
        ("readdress/move <seat> [to] <address>",),
        "Sends a seat's mail to a new address, once that accepts, for a player who has lost the "
        "old mailbox. The player's account and other games do not move.",
        ("readdress France to ann@example.org\nreason: her old mailbox is closed",),
        _readdress,
    ),
    Entry(
        "PROMOTE", (types.Override,), GM, ("promote <address>", "demote <address>"),
        "Invites another GM, with the same powers. DEMOTE removes one, and may name you.",
        ("PROMOTE ann@example.org\nreason: I am away in June",),
        lambda found: _address(
            found, overrides.Promote if found.line[0] in "pP" else overrides.Demote
        ),
    ),
    Entry(
        "RESEND", (types.Override,), GM, ("resend [to] <words>",),
        "Sends a seat its latest results again, or any mail that MAILS lists.",
        ("resend France\nreason: it went to spam",),
        lambda found: types.Override(overrides.Resend(_words(found))),
    ),
    Entry(
        "TERMINATE", (types.Override,), GM,
        ("terminate [the] [game] [<words>]", "end [the] game [<words>]"),
        "Ends the game: with no winner, a win, a draw of all in play, or a draw of those named.",
        (
            "TERMINATE\nreason: nobody is playing",
            "end the game with a win for France\nreason: the club closes",
            "end game draw of England, France\nreason: agreed at the table",
        ),
        _end,
    ),
    Entry(
        "TRUTH", (types.Lookup,), GM, ("[show] [the] truth", "view [as] <seat>"),
        "Sends the true board and everyone's orders. VIEW sends one seat's, as its player has it.",
        ("truth", "view France"),
        lambda found: types.Lookup("view", found.get("seat")),
    ),
    Entry(
        "PREDICT", (types.Lookup,), GM, ("predict [as/for] [<seat>]", "dry run [as/for] [<seat>]"),
        "Sends what would happen if the phase ran now, with dice that are not the game's.",
        ("PREDICT", "dry run for France"),
        lambda found: types.Lookup("dry run", found.get("seat")),
    ),
    Entry(
        "MAILS", (types.Lookup,), GM, ("[show] mails/mail [of/from/to] [<seat>]",),
        "Lists the players' mail in and out, each with a number. Add a seat for its mail alone, "
        "or a number to read that mail.",
        ("mails", "mails France"),
        lambda found: types.Lookup("mails", found.get("seat")),
    ),
    Entry(
        "MY GAMES", (types.Lookup,), GM, ("[show/list] my games",),
        "Lists the games that you run, with what needs you first.",
        ("my games",),
        lambda found: types.Lookup("games"),
    ),
    Entry(
        "EXPORT", (types.Lookup,), GM, ("export [the] [game]",),
        "Sends the whole game as a file for another host. It holds the seed, so players are told.",
        ("export\nreason: we are moving to a new host",),
        lambda found: types.Lookup("export"),
    ),
    Entry(
        "ADOPT", (types.Adopt,), GM, ("adopt [this] [position]",),
        "Before the start: the lines below it, as far as END, are the position of a game that was "
        "run elsewhere. The answer shows each seat's view, and the game will start paused.",
        (
            "ADOPT\nFall 1903 Movement\nEngland: F LON, A BEL\nEngland centers: LON, BEL\n"
            "France: A PAR, F BRE\nFrance centers: PAR, BRE\nEND",
        ),
        lambda found: types.BlockStart("adopt"),
    ),
)
# fmt: on

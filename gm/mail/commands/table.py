"""Every mail command: its spellings, who may use it, and its help.

In a spelling, `[x]` is optional, `a/b` is a choice and `<x>` is an argument. Case never matters,
and nor do the spaces between keywords.
"""

import re
from collections.abc import Sequence
from functools import cache

from gm.mail.commands import arguments, kinds
from gm.mail.commands.arguments import Found
from gm.mail.commands.entry import Entry, Permission
from gm.mail.commands.later import later_command
from gm.mail.commands.table_of_gm import MENDING
from gm.mail.commands.table_of_seats import SEATS
from gm.mail.commands.words import CHAT_WORDS, undecorated

ANYONE, PLAYER = Permission.ANYONE, Permission.PLAYER

# fmt: off
PLAY = (
    Entry(
        "READY", (kinds.Ready,), PLAYER,
        ("[I am/I'm] ready", "set no wait", "no wait", "set ready"),
        "Lets this phase run before its deadline, once everyone is ready.",
        ("A PAR - BUR\nready", "SET NOWAIT"),
        lambda found: kinds.Ready(),
    ),
    Entry(
        "WAIT", (kinds.Wait,), PLAYER,
        ("[please] wait", "set wait", "[I am/I'm] not ready"),
        "Keeps this phase open until its deadline, or until you send READY.",
        ("SET WAIT",),
        lambda found: kinds.Wait(),
    ),
    Entry(
        "ALWAYS READY WHEN IDLE", (kinds.ReadyWhenIdle,), PLAYER,
        ("[set] always ready when idle [<switch>]", "<stop> [always] ready when idle"),
        "Counts you as ready in every phase in which you have nothing to order.",
        ("always ready when idle", "always ready when idle off", "never ready when idle"),
        lambda found: kinds.ReadyWhenIdle(_is_on(found)),
    ),
    Entry(
        "ORDERS", (kinds.ShowOrders,), PLAYER,
        ("[show/list/get/send] [me] [my] orders",),
        "Shows the orders that you have on file.",
        ("orders", "show my orders"),
        lambda found: kinds.ShowOrders(),
    ),
    Entry(
        "PHASE", (kinds.Orders, kinds.ForPhase), PLAYER,
        ("phase [<phase>]",),
        "Files the orders below it, as far as the next PHASE, for the phase that it names. "
        "Orders with no PHASE above them are for the open phase. In a GM's mail, the overrides "
        "below it are made only if that phase is the open one.",
        ("A PAR - BUR\nPHASE Fall 1901 Movement\nA BUR - BEL",),
        arguments.phase,
    ),
    Entry(
        "CLEAR", (kinds.Clear,), PLAYER,
        ("clear",),
        "Drops the orders that you sent ahead: below a PHASE for that phase, otherwise for all. "
        "Orders for the open phase stay.",
        ("CLEAR", "PHASE Fall 1901 Movement\nCLEAR"),
        lambda found: kinds.Clear() if found.line.isalpha() else None,
    ),
    Entry(
        "CONFIRM", (kinds.Confirm,), ANYONE,
        ("confirm [<code>]", "yes/I confirm"),
        "Says yes to what the judge asked, such as held orders or a new address. "
        "Add the code if you were given one.",
        ("confirm", "confirm 7kq2m9"),
        lambda found: kinds.Confirm(found.get("code")),
    ),
    Entry(
        "PRESS", (kinds.Press,), PLAYER,
        (
            "[send] [<colour>] press [<colour>] to <powers>[: <text>]",
            "[send] [<colour>] press [<colour>] [<initials>][: <text>]",
        ),
        "Sends the lines below it, as far as ENDPRESS, or the text after a colon. Name powers in "
        "full or by their initials, or write ALL, ALL BUT some, or GM, which is the GM alone. "
        "Grey press hides your name, if the game allows it; white press shows it.",
        (
            "press to England and Germany\nShall we share Belgium?\nendpress",
            "PRESS GREY TO EG\nItaly is lying.\nENDPRESS",
            "press to all but Turkey: He must be stopped.",
            "press to GM: May I have one more day?",
        ),
        arguments.press,
    ),
    Entry(
        "BROADCAST", (kinds.Press,), PLAYER,
        ("[<colour>] broadcast [<colour>] [to all/everyone][: <text>]",),
        "Sends press to everyone.",
        ("BROADCAST\nPeace in our time.\nENDBROADCAST",),
        arguments.broadcast,
    ),
    Entry(
        "ENDPRESS", (), PLAYER,
        ("end [of] press/broadcast",),
        "Ends press, on a line of its own. Without it, press that holds anything like an order "
        "or a command is held back: it is not sent, and nothing in it is filed.",
        ("press to Italy\nI will not order\nA MAR - PIE\nendpress\nA MAR - SPA",),
        lambda found: kinds.PressEnd(),
    ),
    Entry(
        "MAP", (kinds.Map,), ANYONE,
        ("[get/send/show] [me] [the] map [<game>]",),
        "Sends the map, as you may see it.",
        ("map", "GET MAP"),
        lambda found: kinds.Map(found.game),
    ),
    Entry(
        "STATUS", (kinds.Status,), ANYONE,
        ("[get/send/show] status/summary [of] [<game>]",),
        "Shows the phase, the deadline and the position, as you may see them.",
        ("status", "SUMMARY lantern"),
        lambda found: kinds.Status(found.game),
    ),
    Entry(
        "HISTORY", (kinds.History,), ANYONE,
        ("[get/send/show] history [<words>]",),
        "Sends earlier results, as you may see them. Add a game, and then a phase or any of "
        "FROM, TO and LINES.",
        ("history", "history Spring 1901", "HISTORY lantern FROM S1901M TO F1902M LINES 200"),
        arguments.history,
    ),
    Entry(
        "LIST", (kinds.ListGames,), ANYONE,
        ("list [all] [games]", "list <game>"),
        "Lists the games. LIST with a name describes one, and LIST FULL describes them all.",
        ("LIST", "LIST lantern", "LIST FULL"),
        lambda found: kinds.ListGames(full=True) if found.game == "full"
        else kinds.ListGames(found.game),
    ),
    Entry(
        "HELP", (kinds.Help,), ANYONE,
        ("[get/send/please] help",),
        "Sends this list of commands.",
        ("help",),
        lambda found: kinds.Help(),
    ),
    Entry(
        "SIGNON", (kinds.SignOn,), ANYONE,
        ("sign on [<words>]",),
        "Says who you are, in a mail that is not a reply: your power's initial joined to the "
        "game's name, or the game and then the power, followed by your password. The GM's initial "
        "is M. One to a mail.",
        ("SIGNON Flantern secret", "signon lantern France secret"),
        arguments.sign_on,
    ),
    Entry(
        "SIGNOFF", (), ANYONE,
        ("sign off",),
        "Ends the mail. Nothing below it is read.",
        ("A PAR - BUR\nSIGNOFF",),
        lambda found: kinds.SignOff(),
    ),
    Entry(
        "REGISTER", (kinds.Register,), ANYONE,
        ("register [me]", "register [me] as <name>"),
        "Makes you known to the judge. Lines such as Name: may follow, as far as END.",
        ("REGISTER\nName: Ada Byron\nEND", "register as Ada Byron"),
        lambda found: kinds.Register(found.get("name")),
    ),
    Entry(
        "SET ADDRESS", (kinds.SetAddress,), ANYONE,
        ("set address [to] [<addresses>]", "change [my] address to <addresses>"),
        "Sends your mail to a new address: the one named, or else the one that you write from.",
        ("SET ADDRESS ada@example.org",),
        arguments.set_address,
    ),
    Entry(
        "I AM ALSO", (kinds.IAmAlso,), ANYONE,
        ("I am also <address>",),
        "Links the address that you write from to the one that the judge knows.",
        ("I AM ALSO ada@example.com",),
        arguments.also,
    ),
    Entry(
        "SET PASSWORD", (kinds.SetPassword,), PLAYER,
        ("set/change [my] password [to] [<password>]",),
        "Changes the password that SIGNON takes. It is one word, and its case counts.",
        ("SET PASSWORD n3w-secret",),
        arguments.set_password,
    ),
    Entry(
        "RENEW TOKEN", (kinds.RenewToken,), PLAYER,
        ("renew/reset [my] [reply] token",),
        "Gives you a new reply address. Use it if somebody else has seen the old one.",
        ("renew token",),
        lambda found: kinds.RenewToken(),
    ),
    Entry(
        "REMINDERS", (kinds.Reminders,), PLAYER,
        ("[please] <stop> [my/the] reminders", "start/resume [my/the] reminders",
         "[set] reminders <switch>"),
        "Stops or starts the reminders before a deadline. Results always come.",
        ("stop reminders", "start reminders"),
        lambda found: kinds.Reminders(_is_on(found)),
    ),
    Entry(
        "GET", (kinds.Get,), ANYONE,
        ("get/send [me] [the] <file>",),
        "Sends a page of the manual.",
        ("GET guide",),
        lambda found: kinds.Get(found.get("file").lower()),
    ),
)
# fmt: on
# GET, which takes any word, comes after GET DEDICATION.
TABLE = (*PLAY[:-1], *SEATS, *MENDING, PLAY[-1])

_WORD = rf"(?!(?:{'|'.join(sorted(CHAT_WORDS))})\.?$)\w(?:[\w.-]{{0,62}}\w)?(?!\w*!)"
# How each argument is shown, and what it matches.
_ARGUMENTS = {
    "address": ("<address>", r".+"),
    "addresses": ("<addresses>", r".+"),
    "code": ("<code>", _WORD),
    "colour": ("white/grey", r"(?:white|gr[ae]y|anonymous)\b"),
    "file": ("<file>", _WORD),
    "game": ("<game>", _WORD),
    "initials": ("+/-<initials>", r"[+-][a-z]+"),
    "invitation": ("<code>", r"[a-z2-7]{10}"),
    "seat": ("<power>", r"\w{1,30}"),
    "number": ("<number>", r"[0-9]{1,6}"),
    "name": ("<name>", r".{1,80}"),
    "password": ("<password>", r".+"),
    "phase": ("<phase>", r".+"),
    "powers": ("<powers>", r"[^:]{0,200}"),
    "stop": ("stop/no/never", r"(?:stop|no(?: more)?|never|not)"),
    "switch": ("on/off", r"(?:on|off|yes|no)"),
    "text": ("<text>", r".*"),
    "words": ("...", r".+"),
}
_BRACKETS = {"[": "(?:", "]": ")?", "[: ": "(?: ?[:：] ?"}
# What comes before an argument, where that is not simply a space.
_GAPS = {
    "initials": " ?",
    "phase": r"(?::? |:|(?=[sfw]\d{4}))",
    "powers": "(?::? |(?=:)|$)",
    "stop": " ?",
    "switch": ":? ?",
    "text": "",
}
_QUESTIONS = ((kinds.Help,), (kinds.Map,), (kinds.Status,))
_LONGEST = 400  # apart from the text of press


def _is_on(found: Found) -> bool:
    return not found.get("stop") and found.get("switch").lower() not in ("off", "no")


def _pattern(spelling: str, entry: Entry) -> re.Pattern[str]:
    pieces = []
    for number, token in enumerate(re.findall(r"\[: |[\[\]]|<\w+>|I am/I'm|[\w/]+", spelling)):
        name = token.strip("<>")
        if token in _BRACKETS:
            pieces.append(_BRACKETS[token])
        elif name != token:
            # A group's name may be used only once, and an argument may come twice.
            gap = _GAPS.get(name, "(?:^|:? )")
            pieces.append(f"{gap}(?P<{name}_{number}>{_ARGUMENTS[name][1]})")
        else:
            pieces.append(" ?(?:" + token.replace("/", "|").replace("'", "['’]") + ")")
            pieces.append(",?" * ("yes" in token))
    # "Status?" asks for it, but "Ready?" does not say so.
    ending = r"\.|!{1,3}|\?" if entry.gives in _QUESTIONS else r"\.|!{1,3}"
    manners = "" if kinds.Confirm in entry.gives else "(?:,? (?:please|thanks|thank you))?"
    colon = ":?" * (entry in MENDING)
    return re.compile(f"{''.join(pieces)}{manners}(?:{ending})?{colon}", re.I)


@cache
def _patterns(for_gm: bool) -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], Entry]]]:
    """A quick test of a line's first word, and then every spelling."""
    # A player's "Reason: ..." or "Edit: ..." is chat.
    entries = [entry for entry in TABLE if for_gm or entry not in MENDING]
    spellings = [(spelling, entry) for entry in entries for spelling in entry.spellings]
    first = {"white", "gr[ae]y", "anonymous", "stop", "no", "never", "I['’]m", "I ?am", "I "}
    for spelling, _ in spellings:
        opening = re.match(r"(?:\[[^\]]*\] )*[\w/]*", spelling)
        first.update(re.findall(r"(?<![<\w])\w{2,}", opening[0] if opening else ""))
    quick = re.compile("|".join(sorted(first)), re.I)
    return quick, [(_pattern(spelling, entry), entry) for spelling, entry in spellings]


def recognise(line: str, seats: Sequence[str], for_gm: bool = False) -> kinds.Meaning | None:
    """What one line means by itself. None for orders and chat."""
    line = undecorated(line)
    quick, patterns = _patterns(for_gm)
    for pattern, entry in patterns if quick.match(line) else ():
        if len(line) > _LONGEST and entry.gives not in ((kinds.Press,), (kinds.Reason,)):
            continue
        if match := pattern.fullmatch(line):
            values: dict[str, str] = {}
            for group, value in match.groupdict("").items():
                name = group.partition("_")[0].replace("initials", "powers")
                name = name.replace("invitation", "code")
                values[name] = f"{values.get(name, '')} {value}".strip()
            if meaning := entry.build(Found(line, values, seats)):
                return meaning
    return later_command(line, for_gm) if len(line) <= _LONGEST else None


def permission(command: kinds.Command) -> Permission:
    return next(entry.permission for entry in TABLE if type(command) in entry.gives)


def shown(spelling: str) -> str:
    """A spelling as the help gives it."""
    return re.sub(r"<(\w+)>", lambda argument: _ARGUMENTS[argument[1]][0], spelling)

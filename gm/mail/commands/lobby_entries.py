"""The commands for games, seats, votes and accounts. table.py has the notation."""

import re

from gm.games import registry
from gm.mail.commands import types
from gm.mail.commands.arguments import ADDRESS, Found
from gm.mail.commands.entry import Entry, Permission
from gm.mail.commands.recipients import UnknownRecipient, recipients, seat_named
from gm.service.core.loaded_game import hyphenated

ANYONE, PLAYER, GM = Permission.ANYONE, Permission.PLAYER, Permission.GM
_RULESETS = [
    *registry.SHORT_NAMES,
    *(name for name in registry.BUILT_IN if name not in registry.SHORT_NAMES.values()),
]


def _create(found: Found) -> types.Meaning | None:
    name, *words = found.get("words").split()
    if name.startswith("?"):  # njudge: a password follows, the game is listed, its maker plays
        if not words:
            return types.Refused("CREATE ?game needs a password after the name.", "CREATE")
        return types.Create(name[1:], ("listed", *words[1:]), words[0])
    said_game = re.match(r"(?i)create (a )?(new )?game ", found.line)
    return types.Create(name, tuple(words)) if said_game or found.line[:6].isupper() else None


def _join(found: Found) -> types.Meaning | None:
    # "Join France" is an ally's plea.
    if seat_named(found.game, found.seats):
        return None
    return types.Join(found.game, found.get("code"))


def _watch(found: Found) -> types.Meaning | None:
    keyword = found.line.split()[0]
    meant = keyword.isupper() or keyword.lower() != "watch" or " game " in found.line.lower()
    meant = meant and not seat_named(found.game, found.seats)
    on = not re.match(r"(?i)un|stop", keyword)
    return types.Watch(found.game, on, found.get("password")) if meant else None


def _invite(found: Found) -> types.Meaning | None:
    addresses = tuple(dict.fromkeys(ADDRESS.findall(found.get("addresses").lower())))
    seat = re.search(r"(?i) as ([\w-]+)\.?$", hyphenated(found.get("addresses"), found.seats))
    return types.Invite(addresses, seat[1] if seat else None) if addresses else None


def _prefer(found: Found) -> types.Meaning | None:
    words = re.findall(r"\w[\w-]*", hyphenated(found.get("words"), found.seats))
    named = [seat_named(w, found.seats) or w.isupper() or w in ("and", "or", "then") for w in words]
    meant = all(named) or not found.seats or found.line[:3].lower() == "set"
    return types.Prefer(found.get("words")) if meant else None


def _vote(kind: str, found: Found) -> types.Meaning:
    if re.search(r"(?i)no ?(draw|conc)|^withdraw", found.line):
        return types.Vote(kind, on=False)
    try:
        powers = recipients(found.get("words"), found.seats)[0] if found.get("words") else ()
    except UnknownRecipient:
        return types.Refused("No vote was cast: write the names of the powers in full.")
    return types.Vote(kind, powers if len(powers) < len(found.seats) else ())


def _replace(found: Found) -> types.Meaning | None:
    who = found.get("address").lower().strip(" .<>")
    if not seat_named(found.get("seat"), found.seats):
        return None
    return types.Replace(found.get("seat"), "" if who in ("bot", "a bot") else who)


# fmt: off
LOBBY_ENTRIES = (
    Entry(
        "CREATE", (types.Create,), ANYONE,
        ("create [a] [new] game <words>", "create <words>"),
        "Creates a game with you as its GM, if the host allows you to. After its name come any "
        f"of: a ruleset ({', '.join(_RULESETS)}), "
        "a board for Diplomacy (such as ancient-med or modern; GET boards lists them), "
        "a pace (live, daily, steady, weekly), a kind of press "
        "(white, grey, anonymous, gunboat), listed, and settings as key=value. To play too, add "
        "JOIN. With ?name and a password, it is listed and you play, unless BECOME MASTER follows.",
        (
            "create game harbour nuclear daily hour=18:00 skip=sat,sun bots=2\n"
            "join harbour\ninvite ann@example.org, ben@example.org",
            "CREATE ?harbour secret gunboat\nBECOME MASTER",
        ),
        _create,
    ),
    Entry(
        "BECOME MASTER", (types.BecomeMaster,), ANYONE, ("become master",),
        "Below CREATE ?name: you are its GM, and do not play.",
        ("CREATE ?harbour secret\nBECOME MASTER",),
        lambda found: types.BecomeMaster(),
    ),
    Entry(
        "INVITE", (types.Invite,), GM, ("invite <addresses>",),
        "Sends each address one invitation to your forming game. AS keeps a seat for them.",
        ("invite ann@example.org", "invite ben@example.org as France"),
        _invite,
    ),
    Entry(
        "INVITATIONS", (types.ListInvitations,), GM, ("[list] invitations",),
        "Lists your game's invitations that are still open.",
        ("invitations",),
        lambda found: types.ListInvitations(),
    ),
    Entry(
        "UNINVITE", (types.CancelInvitation,), GM,
        ("uninvite <words>", "cancel/withdraw [the] invitation [to/for/of] <words>"),
        "Cancels the open invitations of an address, or all those to a seat, as GM or as player.",
        ("uninvite ann@example.org",),
        lambda found: types.CancelInvitation(found.get("words")),
    ),
    Entry(
        "FILL WITH BOTS", (types.Fill,), GM, ("fill [up] with bots", "force begin"),
        "Starts your forming game now, with bots in the seats that nobody has taken.",
        ("fill with bots",),
        lambda found: types.Fill(),
    ),
    Entry(
        "CALL OFF", (types.CallOff,), GM, ("call off the game",),
        "Deletes your forming game, and tells those who had joined.",
        ("call off the game",),
        lambda found: types.CallOff(),
    ),
    Entry(
        "JOIN", (types.Join,), ANYONE, ("join [game] <game> [<invitation>]",),
        "Joins a forming game; one that is not listed takes its code. SIGNON ?game password does "
        "the same, and sets your password. Join again to change your preferences.",
        ("join beacon", "SIGNON ?beacon secret\nSET PREFERENCE E[FG]RTAI"),
        _join,
    ),
    Entry(
        "PREFER", (types.Prefer,), ANYONE,
        ("set preferences/preference/pref <words>", "[I] prefer <words>"),
        "Beside JOIN or CONFIRM: the seats that you would like, best first. Brackets tie. "
        "Seats are dealt so that the table as a whole does best.",
        ("join beacon\nprefer France, England",),
        _prefer,
    ),
    Entry(
        "RESIGN", (types.Leave,), ANYONE, ("[I] resign", "withdraw", "leave game [<game>]"),
        "Gives up your seat or, before the start, your place. You are asked to confirm. "
        "In a game that has RESIGN or WITHDRAW as an order of its own, write LEAVE GAME.",
        ("resign",),
        lambda found: types.Leave(found.game),
    ),
    Entry(
        "TAKE OVER", (types.TakeOver,), ANYONE,
        ("take over <seat> in <game> [<invitation>]",),
        "Takes a seat that is on offer; LIST shows them. So does SIGNON with a new password. "
        "If you have held a seat in that game, only its GM can seat you.",
        ("take over Turkey in cinder",),
        lambda found: types.TakeOver(found.game, found.get("seat"), found.get("code"))
        if seat_named(found.get("seat"), found.seats) or not found.seats else None,
    ),
    Entry(
        "REPLACE", (types.Replace,), GM, ("replace <seat> with <address>",),
        "Invites somebody to a seat, which is theirs once they accept, or gives it to a bot.",
        ("replace Turkey with ann@example.org", "replace Turkey with bot"),
        _replace,
    ),
    Entry(
        "WATCH", (types.Watch,), ANYONE,
        (
            "watch/unwatch [game] <game>", "stop watching <game>",
            "watch/observe [game] <game> [<password>]",
        ),
        "Starts or stops a game's public results by mail. An unlisted game takes its code, "
        "which any of its players can give you.",
        ("watch game beacon", "unwatch beacon"),
        _watch,
    ),
    Entry(
        "DRAW", (types.Vote,), PLAYER,
        (
            "set [no] draw [<words>]", "[I] vote [for] [a/no] draw [among/between] [<words>]",
            "withdraw [my] draw [vote]",
        ),
        "Votes in secret for a draw among all in play, or among those named. It takes everyone's "
        "vote. Votes lapse when a moves phase runs or, in a game of turns, at your next turn.",
        ("vote draw", "SET DRAW AEF", "SET NODRAW"),
        lambda found: _vote("draw", found),
    ),
    Entry(
        "CONCEDE", (types.Vote,), PLAYER,
        ("set [no] concede/conc [<words>]", "[I] [vote to] concede to <words>"),
        "Votes in secret to give one power the game. It takes all the others' votes, "
        "which lapse as draw votes do.",
        ("concede to Russia", "SET NOCONCEDE"),
        lambda found: _vote("concede", found),
    ),
    Entry(
        "PAUSE", (types.Pause,), PLAYER, ("[vote] [to/for] [a] pause", "resume", "unpause"),
        "From the GM, PAUSE stops the clock. From a player it is a secret vote, and it takes "
        "everyone's. RESUME takes the vote back, or ends the pause; only the GM ends the GM's.",
        ("vote pause", "resume"),
        lambda found: types.Pause(not re.match(r"(?i)resume|unpause", found.line)),
    ),
    Entry(
        "APPROVE", (types.Verdict,), PLAYER,
        ("[I] approve/reject [the] [proposal] [<number>]",),
        "Answers what a GM who also plays has proposed. One REJECT drops it.",
        ("approve 1", "reject 1"),
        lambda found: types.Verdict(
            "approve" in found.line.lower(), int(found.get("number") or 0) or None
        ),
    ),
    Entry(
        "OVERRIDES", (types.ShowOverrides,), ANYONE, ("[get/show] overrides [of] [<game>]",),
        "Lists all that the GM has overridden, and why. What fog hides is added at the end.",
        ("overrides",),
        lambda found: types.ShowOverrides(found.game),
    ),
    Entry(
        "SET ABSENCE", (types.Absence,), PLAYER,
        ("set [no] absence/abs/holiday/vacation [<words>]", "cancel [my] absence [<words>]"),
        "Books days, in your time zone, on which no later deadline falls. The present one stands.",
        ("SET ABSENCE 3 Jul TO 9 Jul", "set absence 3 Jul\nset noabsence 3 Jul"),
        lambda found: types.Absence(
            found.get("words"), not re.match(r"(?i)set ?no|cancel", found.line)
        ),
    ),
    Entry(
        "SET TIME ZONE", (types.SetZone,), ANYONE, ("set [my] time zone [to] <words>",),
        "Shows deadlines in your own time, in all your games.",
        ("set time zone Europe/Paris",),
        lambda found: types.SetZone(found.get("words").strip(" .")),
    ),
    Entry(
        "SITE RECEIPTS", (types.SiteReceipts,), PLAYER, ("stop/start site receipts",),
        "Stops or starts the mailed copy of the receipt for orders given on the site.",
        ("stop site receipts",),
        lambda found: types.SiteReceipts(found.line.lower().startswith("start")),
    ),
    Entry(
        "FORGET ADDRESS", (types.ForgetAddress,), PLAYER, ("forget address <address>",),
        "Undoes I AM ALSO.",
        ("forget address ada@example.com",),
        lambda found: types.ForgetAddress(found.get("address").strip(" .<>")),
    ),
    Entry(
        "RECORD", (types.Record,), ANYONE, ("[get/show] my record", "get dedication"),
        "Shows how punctual you have been, in finished games.",
        ("my record",),
        lambda found: types.Record(),
    ),
    Entry(
        "DELETE ACCOUNT", (types.DeleteAccount,), ANYONE, ("delete [my] account",),
        "Resigns you from every game and forgets your addresses. You are asked to confirm.",
        ("delete my account",),
        lambda found: types.DeleteAccount(),
    ),
)
# fmt: on

"""The commands of everyday play. table.py has the notation."""

from gm.mail.commands import arguments, types
from gm.mail.commands.arguments import Found
from gm.mail.commands.entry import Entry, Permission
from gm.mail.commands.recipients import UnknownRecipient, recipients
from gm.mail.commands.topics import TOPICS, topic_named

ANYONE, PLAYER = Permission.ANYONE, Permission.PLAYER


def _is_on(found: Found) -> bool:
    return not found.get("stop") and found.get("switch").lower() not in ("off", "no")


def _help(found: Found) -> types.Help | None:
    topic = topic_named(found.get("words").strip(" .!?"))
    return None if topic is None else types.Help(topic)


def _past_press(found: Found) -> types.Meaning:
    try:
        named = recipients(found.get("words"), found.seats) if found.get("words") else ((), True)
    except UnknownRecipient as unknown:
        return types.Refused(f"No press was looked up: {unknown}")
    return types.PastPress(() if named[1] else named[0])


def _proposal(found: Found) -> types.Meaning:
    try:
        powers = recipients(found.get("words"), found.seats)[0] if found.get("words") else ()
    except UnknownRecipient:
        return types.Refused("No draw was proposed: write the names of the powers in full.")
    return types.ProposeDraw(powers if len(powers) < len(found.seats) else ())


# fmt: off
PLAY_ENTRIES = (
    Entry(
        "READY", (types.Ready,), PLAYER,
        ("[I am/I'm] ready", "set no wait", "no wait", "set ready"),
        "Lets this phase run before its deadline, once everyone is ready.",
        ("A PAR - BUR\nready", "SET NOWAIT"),
        lambda found: types.Ready(),
    ),
    Entry(
        "WAIT", (types.Wait,), PLAYER,
        ("[please] wait", "set wait", "[I am/I'm] not ready"),
        "Keeps this phase open until its deadline, or until you send READY.",
        ("SET WAIT",),
        lambda found: types.Wait(),
    ),
    Entry(
        "ALWAYS READY WHEN IDLE", (types.ReadyWhenIdle,), PLAYER,
        ("[set] always ready when idle [<switch>]", "<stop> [always] ready when idle"),
        "Counts you as ready in every phase in which you have nothing to order.",
        ("always ready when idle", "always ready when idle off", "never ready when idle"),
        lambda found: types.ReadyWhenIdle(_is_on(found)),
    ),
    Entry(
        "ORDERS", (types.ShowOrders,), PLAYER,
        ("[show/list/get/send] [me] [my] orders",),
        "Shows the orders that you have on file.",
        ("orders", "show my orders"),
        lambda found: types.ShowOrders(),
    ),
    Entry(
        "PHASE", (types.Orders, types.ForPhase), PLAYER,
        ("phase [<phase>]",),
        "Files the orders below it, as far as the next PHASE, for the phase that it names. "
        "Orders with no PHASE above them are for the open phase. In Diplomacy, orders for a later "
        "phase may stand under IF, ELSE and ENDIF, which go by what you see when it opens. "
        "In a GM's mail, the overrides below it are made only if that phase is the open one.",
        (
            "A PAR - BUR\nPHASE Fall 1901 Movement\nA BUR - BEL",
            "PHASE Fall 1901 Movement\nIF French A BUR\nA BUR - BEL\nELSE\nA PAR - BUR\nENDIF",
        ),
        arguments.phase,
    ),
    Entry(
        "CLEAR", (types.Clear,), PLAYER,
        ("clear",),
        "Drops the orders that you sent ahead: below a PHASE for that phase, otherwise for all. "
        "Orders for the open phase stay.",
        ("CLEAR", "PHASE Fall 1901 Movement\nCLEAR"),
        lambda found: types.Clear() if found.line.isalpha() else None,
    ),
    Entry(
        "CONFIRM", (types.Confirm,), ANYONE,
        ("confirm [<code>]", "yes/I confirm"),
        "Says yes to what the judge asked, such as held orders or a new address. "
        "Add the code if you were given one.",
        ("confirm", "confirm 7kq2m9"),
        lambda found: types.Confirm(found.get("code")),
    ),
    Entry(
        "PRESS HISTORY", (types.PastPress,), PLAYER,
        (
            "press history/log [with <words>]", "history [of] press [with <words>]",
            "get/show [me] [my] [past] press [with/from <words>]",
        ),
        "Sends the press that you have sent and had, or only that with the powers named.",
        ("press history", "press history with England"),
        _past_press,
    ),
    Entry(
        "PRESS", (types.Press,), PLAYER,
        (
            "[send] [<colour>] press [<colour>] to <powers>[: <text>]",
            "[send] [<colour>] press [<colour>] [<initials>][: <text>]",
        ),
        "Sends the lines below it, as far as ENDPRESS, or the text after a colon. Name powers in "
        "full or by their initials, or write ALL, ALL BUT some, or GM, which is the GM alone. "
        "Grey press hides your name, if the game allows it; white press shows it. "
        "UNSIGNED 3 answers the grey press of that number.",
        (
            "press to England and Germany\nShall we share Belgium?\nendpress",
            "PRESS GREY TO EG\nItaly is lying.\nENDPRESS",
            "press to all but Turkey: He must be stopped.",
            "press to GM: May I have one more day?",
        ),
        arguments.press,
    ),
    Entry(
        "BROADCAST", (types.Press,), PLAYER,
        ("[<colour>] broadcast [<colour>] [to all/everyone][: <text>]",),
        "Sends press to everyone.",
        ("BROADCAST\nPeace in our time.\nENDBROADCAST",),
        arguments.broadcast,
    ),
    Entry(
        "ENDPRESS", (), PLAYER,
        ("end [of] press/broadcast",),
        "Ends press, on a line of its own. Without it, press that holds a command, or a bare "
        "order for a piece of yours, is held back: it is not sent, and nothing in it is filed.",
        ("press to Italy\nI will not order\nA MAR - PIE\nendpress\nA MAR - SPA",),
        lambda found: types.PressEnd(),
    ),
    Entry(
        "SEND", (types.SettlePress,), PLAYER,
        ("send [it]", "file [it/them]"),
        "Settles press that was held because it has orders in it. SEND passes all of it on as "
        "press. FILE files the orders, and passes nothing on.",
        ("send", "file"),
        lambda found: types.SettlePress(found.line.lower().startswith("send")),
    ),
    Entry(
        "PROPOSE DRAW", (types.ProposeDraw,), PLAYER,
        ("[I] propose/offer [a] draw [among/between <words>]",),
        "Tells everyone that you propose this draw, and casts your vote for it. The others' votes "
        "stay secret. It lapses with the votes, and until then you cannot propose another.",
        ("propose draw", "propose a draw between England and France"),
        _proposal,
    ),
    Entry(
        "RULES", (types.Get,), ANYONE,
        ("[show] [me] [the] rules",),
        "Sends your game's rules, and its house rules.",
        ("rules",),
        lambda found: types.Get("rules"),
    ),
    Entry(
        "MAP", (types.Map,), ANYONE,
        ("[get/send/show] [me] [the] map [<game>]",),
        "Sends the map, as you may see it.",
        ("map", "GET MAP"),
        lambda found: types.Map(found.game),
    ),
    Entry(
        "STATUS", (types.Status,), ANYONE,
        ("[get/send/show] status/summary [of] [<game>]",),
        "Shows the phase, the deadline and the position, as you may see them.",
        ("status", "SUMMARY lantern"),
        lambda found: types.Status(found.game),
    ),
    Entry(
        "HISTORY", (types.History,), ANYONE,
        ("[get/send/show] history [<words>]",),
        "Sends earlier results, as you may see them. Add a game, and then a phase or any of "
        "FROM, TO and LINES.",
        ("history", "history Spring 1901", "HISTORY lantern FROM S1901M TO F1902M LINES 200"),
        arguments.history,
    ),
    Entry(
        "CHART", (types.Chart,), ANYONE,
        ("[get/send/show] [me] [the] [centre/center/centres/centers/score] chart [<game>]",
         "[get/send/show] [me] [the] centres/centers"),
        "Sends each power's centres year by year, or the scores, as far as you have seen them.",
        ("chart", "centres", "centre chart lantern"),
        lambda found: types.Chart(found.game),
    ),
    Entry(
        "SANDBOX", (types.Sandbox,), PLAYER,
        ("sand box",),
        "Tries the lines below it, as far as END SANDBOX, and sends the result with a map. None "
        "is filed or sent as press. It starts from your board and your orders on file. Put a "
        "power and a colon before a rival's order; a unit that you order in the dark is taken to "
        "be there. SUPPOSE adds any other unit, weapon or centre.",
        ("sandbox\nA PAR - BUR\nGermany: A MUN - BUR\nsuppose Germany A RUH\nend sandbox",),
        lambda found: types.Sandbox(),
    ),
    Entry(
        "LIST", (types.ListGames,), ANYONE,
        ("list [all] [games]", "list <game>"),
        "Lists the games. LIST with a name describes one, and LIST FULL describes them all.",
        ("LIST", "LIST lantern", "LIST FULL"),
        lambda found: types.ListGames(full=True) if found.game == "full"
        else types.ListGames(found.game),
    ),
    Entry(
        "HELP", (types.Help,), ANYONE,
        ("[get/send/please] help", "help [on/with] <words>"),
        f"Sends one screen of help, or a topic: {', '.join(TOPICS)}.",
        ("help", "help press"),
        _help,
    ),
    Entry(
        "SIGNON", (types.SignOn,), ANYONE,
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
        lambda found: types.SignOff(),
    ),
    Entry(
        "REGISTER", (types.Register,), ANYONE,
        ("register [me]", "register [me] as <name>"),
        "Makes you known to the judge. Lines such as Name: may follow, as far as END.",
        ("REGISTER\nName: Ada Byron\nEND", "register as Ada Byron"),
        lambda found: types.Register(found.get("name")),
    ),
    Entry(
        "SET ADDRESS", (types.SetAddress,), ANYONE,
        ("set address [to] [<addresses>]", "change [my] address to <addresses>"),
        "Sends your mail to a new address: the one named, or else the one that you write from. "
        "The old address must agree. If you have lost it, ask your GM to use READDRESS.",
        ("SET ADDRESS ada@example.org",),
        arguments.set_address,
    ),
    Entry(
        "I AM ALSO", (types.IAmAlso,), ANYONE,
        ("I am also <address>",),
        "Links the address that you write from to the one that the judge knows.",
        ("I AM ALSO ada@example.com",),
        arguments.also,
    ),
    Entry(
        "SET PASSWORD", (types.SetPassword,), PLAYER,
        ("set/change [my] password [to] [<password>]",),
        "Changes the password that SIGNON takes. It is one word, and its case counts.",
        ("SET PASSWORD n3w-secret",),
        arguments.set_password,
    ),
    Entry(
        "RENEW TOKEN", (types.RenewToken,), PLAYER,
        ("renew/reset [my] [reply] token",),
        "Gives you a new reply address. Use it if somebody else has seen the old one.",
        ("renew token",),
        lambda found: types.RenewToken(),
    ),
    Entry(
        "REMINDERS", (types.Reminders,), PLAYER,
        ("[please] <stop> [my/the] reminders", "start/resume [my/the] reminders",
         "[set] reminders <switch>"),
        "Stops or starts the reminders before a deadline. Results always come.",
        ("stop reminders", "start reminders"),
        lambda found: types.Reminders(_is_on(found)),
    ),
    Entry(
        "GET", (types.Get,), ANYONE,
        ("get/send [me] [the] <file>",),
        "Sends a page of the manual.",
        ("GET guide",),
        lambda found: types.Get(found.get("file").lower()),
    ),
)
# fmt: on

"""Whatever mail can do, the site and the API can."""

from functools import partial
from typing import get_args, get_type_hints

import pytest
from sqlmodel import select

from gm.mail.commands import types
from gm.mail.commands.table import TABLE
from gm.service.admin.overrides import acts, kinds
from gm.service.core.loaded_game import LoadedGame
from gm.store.tables import Absence, Entrant, Press
from tests.support.club import JUDGE, Club, address, letter
from tests.web.api.clients import client_for
from tests.web.visitors import ARMED, FRANCE, Visitor, first_mail, play, site_of

# A token stands for one seat in a game that has started, and must never reach beyond it.
BEYOND_A_SEAT = None
DOORS = {
    "SignOn": ("sign_in.spend", "view"),
    "Help": ("manual.index", "description"),
    "Get": ("audit.record", "read_record"),
    "Map": ("history.map_file", "map_png"),
    "ListGames": ("table.show", "read_table"),
    "Status ShowOrders": ("game.board", "view"),
    "History": ("history.phase", "read_history"),
    "Chart": ("history.index", "list_history"),
    "Sandbox": ("sandbox.show", "try_orders"),
    "Orders Clear Ready Wait": ("game.hand_in", "submit"),
    "Confirm": ("game.hand_in", "settle_held_orders"),
    "ReadyWhenIdle": ("table.act", "set_ready_when_idle"),
    "Press": ("press.send", "send_press"),
    "PastPress": ("press.conversation", "read_press"),
    "SettlePress": ("held_press.settle", "settle_held_press"),
    "Vote ProposeDraw Pause": ("table.act", "vote"),
    "Absence": ("table.act", "change_absence"),
    "Leave": ("table.act", "resign"),
    "Verdict": ("audit.answer", "answer_proposal"),
    "ShowOverrides": ("audit.overrides", "list_overrides"),
    "Override Replace SetTime Become Reason ForPhase": ("console_actions.act", "make_override"),
    "Preview": ("console_actions.act", "preview_override"),
    "Release": ("console_actions.release", "release"),
    "Lookup": ("console.view", "view_as"),
    "TrueResults": ("console_results.by_mail", "view_as"),
    "ListInvitations": ("console.index", "read_console"),
    "CancelInvitation": ("console_actions.uninvite", "cancel_invitation"),
    "SetPassword RenewToken": ("table.act", BEYOND_A_SEAT),
    "Register": ("sign_in.ask", BEYOND_A_SEAT),
    "SetAddress IAmAlso ForgetAddress": ("account.addresses", BEYOND_A_SEAT),
    "Reminders SiteReceipts SetZone": ("account.change", BEYOND_A_SEAT),
    "Record": ("account.show", BEYOND_A_SEAT),
    "DeleteAccount": ("account.delete", BEYOND_A_SEAT),
    "Create BecomeMaster": ("creating.create", BEYOND_A_SEAT),
    "Invite Fill CallOff": ("forming.manage", BEYOND_A_SEAT),
    "Adopt": ("adopting.page", BEYOND_A_SEAT),
    "Join Prefer TakeOver": ("join.enter", BEYOND_A_SEAT),
    "Watch": ("join.watch", BEYOND_A_SEAT),
}
LOOKUPS = {
    "view": ("console.view", "view_as"),
    "dry run": ("console.dry_run", "dry_run"),
    "mails": ("console.mails", "list_mail"),
    "games": ("home.games", "read_console"),
    "export": ("console_actions.act", "export"),
}


def test_every_command_of_the_table_has_a_page_and_a_route(site):
    given = {kind for entry in TABLE for kind in entry.gives if issubclass(kind, types.Command)}
    mapped = {name for names in DOORS for name in names.split()}
    assert {kind.__name__ for kind in given} - mapped == set()
    assert set(get_args(get_type_hints(types.Lookup)["at"])) == set(LOOKUPS)
    for page, operation in [*DOORS.values(), *LOOKUPS.values()]:
        assert page in site.view_functions
        assert operation is BEYOND_A_SEAT or f"api.{operation}" in site.view_functions


def hold_press(club):
    club.say("France", "press to Italy\nWhat of this?\nA PAR - BUR")


def hold_orders(club):
    old = first_mail(club, "France")
    play(club, France="A PAR - BUR")
    club.say("France", "A MAR - GAS", to=old)


def propose_a_pause(club):
    with club.context.writing() as tx:
        game = LoadedGame.named(tx, "lantern")
        acts.make(game, game.gms[0], kinds.Pause(), "a wedding")
    club.work()


def say(words):
    return lambda club: club.say("France", words)


TABLE_PAGE, HELD_PAGE = f"{FRANCE}/table", f"{FRANCE}/held-press"
DRAW = ["France", "Italy"]
# What comes first, and then one deed as a mail, as a form and as a request.
DEEDS = {
    "vote": (
        None,
        "vote draw France, Italy",
        (TABLE_PAGE, {"do": "draw", "power": DRAW}),
        ("/votes", {"kind": "draw", "seats": ["italy", "France"]}),
    ),
    "propose": (
        None,
        "propose a draw between France and Italy",
        (TABLE_PAGE, {"do": "propose", "power": DRAW}),
        ("/votes", {"kind": "draw", "seats": DRAW, "do": "propose"}),
    ),
    "concede": (
        None,
        "concede to Italy",
        (TABLE_PAGE, {"do": "concede", "power": "Italy"}),
        ("/votes", {"kind": "concede", "seats": ["Italy"]}),
    ),
    "unpause": (
        say("vote pause"),
        "resume",
        (TABLE_PAGE, {"do": "resume"}),
        ("/votes", {"kind": "pause", "do": "withdraw"}),
    ),
    "book": (
        None,
        "set absence 3 Jul to 9 Jul",
        (TABLE_PAGE, {"do": "book", "first": "2030-07-03", "last": "2030-07-09"}),
        ("/absences", {"first": "2030-07-03", "last": "2030-07-09"}),
    ),
    "cancel": (
        say("set absence 3 Jul to 9 Jul"),
        "cancel absence 3 Jul",
        (TABLE_PAGE, {"do": "cancel 2030-07-03"}),
        ("/absences", {"first": "2030-07-03", "cancel": True}),
    ),
    "idle": (
        None,
        "always ready when idle",
        (TABLE_PAGE, {"do": "idle on"}),
        ("/ready-when-idle", {"on": True}),
    ),
    "approve": (
        propose_a_pause,
        "approve 1",
        (FRANCE, {"to": f"{FRANCE}/proposal", "do": "approve"}),
        ("/proposal", {"number": 1, "approve": True}),
    ),
    "confirm": (
        hold_orders,
        "confirm",
        (FRANCE, {"do": "confirm A MAR - GAS"}),
        ("/held-orders", {"do": "file", "orders": ["A MAR - GAS"]}),
    ),
    "send": (hold_press, "send", (HELD_PAGE, {"do": "send"}), ("/held-press", {"do": "send"})),
    "file": (hold_press, "file", (HELD_PAGE, {"do": "file"}), ("/held-press", {"do": "file"})),
}


def standing(club):
    with club.context.reading() as tx:
        game = LoadedGame.named(tx, "lantern")
        seat = game.seats["France"]
        return [
            (seat.votes, seat.proposed_draw, seat.ready_when_idle, seat.held, seat.held_press),
            (game.row.status, game.row.proposal, club.on_file("France")),
            [(away.starts_at, away.ends_at) for away in tx.db.exec(select(Absence))],
            [(press.recipients, press.text) for press in tx.db.exec(select(Press))],
        ]


def by_form(club, path, fields):
    page = Visitor(site_of(club), club, "France").post(path, **fields)
    assert page.status == 200, page.text


def by_request(club, path, body):
    api = client_for(site_of(club), club, "France")
    if held := api("/table").json["held_press"]:
        body = body | {"stamp": held["stamp"]}
    answer = api(path, body)
    assert answer.status_code == 200, answer.text


@pytest.mark.parametrize("deed", DEEDS)
def test_a_deed_leaves_the_same_game_at_each_door(tmp_path, deed):
    prepare, words, form, request = DEEDS[deed]
    doors = [say(words), partial(by_form, path=form[0], fields=form[1])]
    doors.append(partial(by_request, path=request[0], body=request[1]))
    outcomes = []
    for number, door in enumerate(doors):
        club = Club(tmp_path / str(number))
        club.create(position=ARMED, people=["France", "Italy", "Turkey"], gm=address("Turkey"))
        with club.context.writing() as tx:  # a bot would refuse an ending that leaves it out
            for seat in LoadedGame.named(tx, "lantern").seats.values():
                seat.bot = False
        if prepare:
            prepare(club)
        before = standing(club)
        door(club)
        outcomes.append(standing(club))
        assert outcomes[-1] != before
        club.context.engine.dispose()
    assert outcomes[1:] == [outcomes[0]] * 2


def test_held_press_is_marked_and_not_sent_unseen(club, france):
    club.say("France", "press to Italy\nWhat of this?\nA PAR - BUR", to=first_mail(club, "France"))
    assert "Press of yours is held" in france.get("/").text
    old = france.get(HELD_PAGE)
    club.say("France", "press to Germany\nOr this?\nA PAR - PIC")
    assert "the held press has changed" in france.submit(old, do="send").text
    assert "is dropped" in france.post(HELD_PAGE, do="drop").text
    assert standing(club)[-1] == []
    assert "is held" not in france.get("/").text


def test_the_site_voids_older_mails_and_sets_a_password(club, france):
    old = first_mail(club, "France")
    france.post(TABLE_PAGE, do="renew")
    club.work()
    new = club.last("France")
    club.say("France", "A PAR - PIC", to=old)
    assert club.on_file("France") == []
    club.say("France", "A PAR - BUR", to=new)
    assert club.on_file("France") == ["A PAR - BUR"]
    assert "one word" in france.post(TABLE_PAGE, do="password", password="two words").text
    france.post(TABLE_PAGE, do="password", password="Marianne-1789")
    club.work()
    club.agree("France")
    club.deliver(letter("cafe@else.example", JUDGE, "signon Flantern Marianne-1789\nA PAR - GAS"))
    assert club.on_file("France") == ["A PAR - GAS"]


def test_seats_can_be_ranked_as_equals_on_the_site(tmp_path):
    club = Club(tmp_path, creators=address("ann"))
    ann = Visitor(site_of(club), club, "ann")
    ann.post("/new-game", name="Harbour", ruleset="diplomacy", pace="daily", talk="white")
    wishes = {"wish": ["France", "Italy", "", "Turkey"], "tie": ["1", "2"]}
    page = ann.post("/games/harbour", to="/join/harbour", **wishes)
    with club.context.reading() as tx:
        assert tx.db.exec(select(Entrant)).one().preferences == [["France", "Italy"], ["Turkey"]]
    assert (page.html.count('value="1" checked'), page.html.count('value="2" checked')) == (1, 0)

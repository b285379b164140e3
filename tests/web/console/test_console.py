import json

import msgspec
import pytest
from playwright.sync_api import expect

from gm.games import replay
from gm.service.admin.overrides import kinds
from gm.web.console.tools import TOOLS
from tests.support.club import JUDGE, POWERS, Club, address, letter
from tests.support.positions import FOGGED, TWO
from tests.web.chromium import Player, chromium
from tests.web.visitors import Visitor, serving, site_of, typed

CONSOLE = "/games/lantern/gm/console"
PAGES = ["", "/view", "/view?as=Germany", "/dry-run", "/mail", "/edits"]
PAGES += [f"/do/{tool}" for tool in TOOLS]


@pytest.fixture
def gm(club, site):
    club.create(people=TWO, position=FOGGED)
    club.say("Germany", "A RUH - KIE")
    return Visitor(site, club, "gm")


def test_a_spoiled_game_is_mended_in_a_browser(club):
    club.create()
    club.say("France", "A PAR - BUR\nSorry, I meant Picardy")
    club.wait(hours=48)
    before = {seat: len(club.rows(seat)) for seat in POWERS}
    with chromium() as browser, serving(site_of(club)) as url:
        gm = Player(browser, url, club, 390)
        page = gm.page

        def follow(*names):
            for name in names:
                page.get_by_role("link", name=name).first.click()

        gm.sign_in("gm")
        follow("lantern", "Mail in and out", "From France")
        expect(page.locator("main")).to_contain_text("Sorry, I meant Picardy")

        follow("Console", "Roll back")
        page.get_by_label("Reason").fill("France's correction was passed over")
        gm.press("Preview")
        expect(page.locator("main")).to_contain_text("Told to Austria, England")
        gm.press("Roll back")

        follow("Enter orders")
        page.get_by_label("Seat", exact=True).select_option("France")
        page.get_by_label("Orders", exact=True).fill("A PAR - PIC")
        page.get_by_label("Reason").fill("it is what she wrote")
        gm.press("Enter the orders")

        follow("Resolve now")
        page.get_by_label("Reason").fill("all else stands")
        gm.press("Resolve Spring 1901 moves")
        expect(page.locator("main")).to_contain_text("Fall 1901 moves")
        club.work()
        for seat in POWERS:
            mails = [m for m in club.mails(seat)[before[seat] :] if "receipt" not in m.subject]
            assert [m.subject.partition(":")[0] for m in mails] == [
                f"[lantern] S1901M {k}" for k in ("notice", "results")
            ]
            assert "France's correction was passed over" in mails[0].text
            assert "A PAR - PIC" in mails[1].text

        follow("Edit the board")
        expect(page.locator(".picker")).to_be_visible()
        gm.tap("PIC", "Remove army")
        page.get_by_label("Reason").fill("a test of the taps")
        gm.press("Preview")
        gm.press("Edit the board")
        expect(page.get_by_role("status")).to_contain_text("edited the board")
    assert (club.position()["units"]["France"], gm.faults) == (["A MAR", "F BRE"], [])


def test_every_page_opens_and_shows_the_truth(gm):
    assert {gm.get(CONSOLE + page).status for page in PAGES} == {200}
    for page in ("/view", "/view?as=Germany", "/dry-run", "/mail", "/do/orders"):
        assert "A RUH - KIE" in gm.get(CONSOLE + page).text
    for page in ("/view?as=France", "/dry-run?as=France", "/view?as=public"):
        assert "A RUH" not in gm.get(CONSOLE + page).text


def test_a_seats_view_has_the_map_that_its_player_has(club, site, gm):
    theirs = Visitor(site, club, "France").get("/games/lantern/france/map.svg").html
    assert theirs in gm.get(f"{CONSOLE}/view?as=France").html


def test_a_playing_gms_console_is_the_same_whatever_is_in_the_dark(tmp_path):
    seen = []
    for army in ("RUH", "SIL"):
        club, units = Club(tmp_path / army), {"France": ["A PAR"], "Germany": [f"A {army}"]}
        club.create(people=TWO, position=FOGGED | {"units": units}, gm=address("France"))
        club.say("Germany", f"A {army} H\nA {army} - MOS" if army == "RUH" else "help")
        gm = Visitor(site_of(club), club, "France")
        seen.append(
            {page: (got.status, got.text) for page in PAGES if (got := gm.get(CONSOLE + page))}
        )
    assert seen[0] == seen[1]
    barred = [page for page, (status, _) in seen[0].items() if status == 403]
    assert barred == [*PAGES[1:5], "/do/orders", "/do/export"]
    gm.post(f"{CONSOLE}/do/pause", do="pause", reason="<b>holiday</b>")
    germany = Visitor(site_of(club), club, "Germany")
    board = germany.get("/games/lantern/germany")
    assert "&lt;b&gt;holiday" in board.html
    assert (
        "Paused by the GM"
        in germany.submit(board, "/games/lantern/germany/proposal", do="approve").text
    )


@pytest.mark.parametrize("meanwhile", ["deadline", "override", "deadline, not yet seen to"])
def test_a_stale_page_does_nothing_and_keeps_what_was_typed(club, gm, meanwhile):
    page = gm.get(f"{CONSOLE}/do/orders")
    if meanwhile == "override":
        club.override(kinds.Edit(("add France F ENG",)))
    elif meanwhile == "deadline":
        club.wait(hours=48)
    else:
        club.wait(hours=47, minutes=59, seconds=59)
        club.sleep(seconds=2)
    answer = gm.submit(page, seat="France", text="A PAR - PIC", reason="x")
    assert (answer.status, typed(answer), club.on_file("France")) == (409, "A PAR - PIC", [])


def test_the_other_forms(club, site, gm):
    def use(tool, **fields):
        answer = gm.post(f"{CONSOLE}/do/{tool}", reason="why", **fields)
        assert answer.status == 200, answer.text
        club.work()
        return answer

    assert "by 2 days" in use("deadline", by="2d").text
    assert "3 Apr 2030, 18:00" in use("deadline", moment="2030-04-03T18:00").text
    assert "(Results wait for the GM: 1 hour)" in use("settings", review="1h", deadline="2d").text
    assert "gone to France again" in use("resend", what="France").text
    assert "is invited" in use("gms", address=address("ann"), do="add").text
    club.agree("ann")
    assert Visitor(site, club, "ann").get(f"{CONSOLE}/view").status == 200
    assert json.loads(use("export").html)["fogpost_export"] == 1
    for seat in TWO:
        club.say(seat, "ready")
    assert "waits for your review" in gm.get("/").text
    gm.submit(gm.get(f"{CONSOLE}/dry-run"), f"{CONSOLE}/release")
    assert "rolled the game back" in use("rollback", phase="S1902M", orders="keep", sure="yes").text
    assert "undone the last" in use("undo", sure="yes").text
    assert (
        "Germany is on offer" in use("seats", seat="Germany", sure="yes", **{"with": "nobody"}).text
    )

    club.override(kinds.Settings({"listed": "yes"}))
    stranger = Visitor(site, club)
    assert stranger.get("/games/lantern/public/record.json").status == 404
    assert "Drawn by France, Germany" in gm.submit(use("end", winner=list(TWO))).text
    record = stranger.get("/games/lantern/public/record.json").html
    assert "@" not in record
    assert replay.verify(msgspec.json.decode(record, type=replay.Record))[-1].kind == "finish"


def test_a_position_is_adopted_after_a_look_at_each_view(tmp_path):
    club = Club(tmp_path, creators="anyone")
    club.deliver(letter(address("gm"), JUDGE, "create game lantern nuclear"))
    club.agree("gm")
    gm, page = Visitor(site_of(club), club, "gm"), "/games/lantern/adopt"
    text = "F1903M\nEngland: A Bur\nEngland SCs: Lon\nFrance: A Par\nFrance SCs: Par"
    text += "\nFallout: BUR S1905M"
    wrong = gm.post(page, text=f"{text}\n<b>")
    assert (wrong.status, typed(wrong)) == (400, f"{text}\n<b>")
    assert 'class="unit" data-in="BUR"' in gm.post(page, text=text, **{"as": "England"}).html
    assert 'class="unit" data-in="BUR"' not in gm.post(page, text=text, **{"as": "France"}).html
    assert "will start paused in Fall 1903" in gm.post(page, text=text, do="adopt").text

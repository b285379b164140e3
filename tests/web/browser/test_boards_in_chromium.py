"""A board is uploaded, and a year is played on it by tapping, on a phone."""

from playwright.sync_api import expect

from tests.support.club import Club, address
from tests.support.marches import MARCHES
from tests.web.chromium import Player, chromium
from tests.web.visitors import serving, site_of


def test_a_year_on_an_uploaded_board(tmp_path):
    club = Club(tmp_path, creators=address("ann"), base_url="http://club.example")
    file = tmp_path / "marches.map"
    file.write_text(
        MARCHES.replace("ESSEX (SAXON) SO2 LOW\nF SO2\nA LOW", "ESSEX (SAXON) SO2\nF SO2")
    )
    with chromium() as browser, serving(site_of(club)) as url:
        ann = Player(browser, url, club, 390)
        page = ann.page
        ann.sign_in("ann")
        page.goto("/new-game")
        page.get_by_label("Name").fill("Harbour")
        page.get_by_text("Choose another board").click()
        page.get_by_label("A .map file").set_input_files(file)
        expect(page.get_by_label("A board of my own")).to_be_checked()
        page.screenshot(path=tmp_path / "form.png", full_page=True)
        ann.press("Create the game")
        page.get_by_label("Choice 1").select_option("New-York")
        ann.press("Save my choices")
        page.screenshot(path=tmp_path / "forming.png", full_page=True)
        ann.press("Fill with bots and start")
        ann.press("Yes, start it")
        club.work()

        for taps in (("HIG", "MOO"), ("NO1", "SND"), ("HIG", "Build army")):
            ann.open("/games/harbour/new-york")
            ann.tap(*taps)
            page.screenshot(path=tmp_path / f"{taps[1]}.png")
            ann.press("Send, and I am ready")
            expect(page.locator("#file .filed")).to_contain_text(taps[0])
            ann.leave()
            club.wait(minutes=11)
    now = club.position(name="harbour")
    assert now["phase"] == "S0067M"
    assert {"A MOO", "A HIG"} <= set(now["units"]["New-York"])
    assert ann.faults == []

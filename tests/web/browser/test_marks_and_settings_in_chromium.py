"""On a phone: a mark leads to what waits, and a GM changes settings with real controls."""

from playwright.sync_api import expect

from tests.web.chromium import Player, chromium
from tests.web.visitors import serving, site_of


def test_a_mark_is_followed_and_a_setting_is_changed(club):
    club.create(people=["France", "Italy"], settings={"hour": "18:00", "skip": "sun"})
    club.say("France", "press to GM: Could we have longer?")
    with chromium() as browser, serving(site_of(club)) as url:
        gm = Player(browser, url, club, 390)
        page = gm.page
        gm.sign_in("gm")
        page.get_by_role("link", name="1 unread message").tap()
        tab = page.get_by_role("navigation", name="This game").get_by_label("1 unread")
        expect(tab).to_be_visible()
        page.get_by_role("link", name="Could we have longer?").tap()
        expect(page.get_by_role("heading", name="France")).to_be_visible()
        expect(tab).to_have_count(0)

        page.goto("/games/lantern/gm/console/do/settings")
        page.get_by_label("Live").tap()
        expect(page.locator("#delay option:checked")).to_have_text("1 minute")
        page.get_by_label("As set below").tap()
        expect(page.locator("#deadline option:checked")).to_have_text("2 days")
        page.get_by_label("Weekly").tap()
        expect(page.locator("#deadline option:checked")).to_have_text("1 week")
        expect(page.locator("#absence")).to_have_value("35")
        page.locator("#delay").select_option("0")  # as it is now, and not as the pace says
        expect(page.get_by_label("As set below")).to_be_checked()
        other = page.get_by_label("Another length: Grace for the late")
        expect(other).to_be_hidden()
        page.locator("#grace").select_option(label="Another length…")
        other.fill("1 day 8 hours")
        page.get_by_label("Time of day for deadlines").fill("")
        page.get_by_label("Sun", exact=True).tap()
        page.get_by_label("Reason").fill("exams")
        gm.press("Change them")
        told = page.get_by_role("status")
        for words in ("turn: 1 week", "late: 1 day 8 hours", "deadlines: any", "no deadline: none"):
            expect(told).to_contain_text(words)
        expect(told).not_to_contain_text("second thoughts")
    assert gm.faults == []

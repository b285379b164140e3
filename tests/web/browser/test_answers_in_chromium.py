"""What the game waits for is in sight on a phone, however many buttons there are."""

from playwright.sync_api import expect

from tests.web.browser.test_catan_in_chromium import Thumb
from tests.web.chromium import chromium
from tests.web.island import BLUE, RED, settle
from tests.web.visitors import Visitor, serving


def test_the_answers_to_a_counter_offer_come_before_a_rich_turns_builds(club, site):
    settle(club, cards={"Red": ["knight"]})
    Visitor(site, club, "Red").post(RED, orders="offer 2 wool for 1 ore to Blue")
    Visitor(site, club, "Blue").post(BLUE, orders="counter 1 ore for 3 wool")
    with chromium() as browser, serving(site) as url:
        red = Thumb(browser, url, club, 390)
        red.url = url
        red.become(site, "Red")
        red.page.set_viewport_size({"width": 390, "height": 664})
        red.open(RED)
        for label in ("Accept the offer", "Decline the offer", "Counter"):
            expect(red.page.get_by_role("button", name=label)).to_be_in_viewport(ratio=0.99)

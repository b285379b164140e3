"""Offers with alternatives, to several, and what follows them, by tapping on a phone."""

from playwright.sync_api import expect

from tests.support.island import HANDS, begin, calm
from tests.web.browser.test_catan_in_chromium import red, site  # noqa: F401
from tests.web.island import RED

SEATS = ("Red", "Blue", "White", "Orange")


def test_a_whole_turn_with_a_trade_is_tapped_ahead(club, site, red, monkeypatch):  # noqa: F811
    calm(monkeypatch)
    hands = HANDS | {"Red": "2 lumber 2 brick 5 wool 2 grain"}
    begin(club, people=SEATS, seats=SEATS, hands=hands)
    red.become(site, "Red")
    red.page.set_viewport_size({"width": 390, "height": 664})
    red.open(RED)

    red.tap("Offer a choice", "I give this or that", "1 lumber", "2 wool")
    red.tap("Next", "ore", "Next", "Blue")
    expect(red.page.get_by_role("button", name="Anyone")).to_be_disabled()
    red.do("White")
    expect(red.page.locator(".notices")).to_contain_text("Blue and White 1 lumber or 2 wool")

    red.tap("After my offer", "If it is accepted")
    red.tap("Settlement", "12", "Next", "Buy a card, and end")
    expect(red.question).to_have_text(
        "If your offer is accepted, build a settlement on 12, buy a development card"
        " and end your turn?"
    )
    red.do()
    red.tap("After my offer", "If it is not", "Until tonight", "Bank", "4 wool", "1 ore")
    red.tap("Road", "45-46", "Next", "End my turn")
    expect(red.question).to_contain_text("If nobody accepts by tonight, give the bank 4 wool")
    red.do()
    assert red.page.evaluate("document.documentElement.scrollWidth") <= 390

    red.leave()
    club.work()
    receipt = club.say("White", "yes lumber").text
    assert "1 order done" in receipt, receipt
    now = club.position()
    assert (now["turn"], 12 in now["settlements"]["Red"], len(now["cards"]["Red"])) == (8, True, 1)

    red.open(RED)
    red.do("Offer a choice", "I want any cards", "wool", "Next", "Any 2", "Anyone")
    red.do("Standing orders", "Offers", "Name my terms", "wool", "Next", "ore", "grain", "Done")
    assert {*club.position()["standing"]["Red"]} == {
        "offer 1 wool for any 2",
        "always trade wool for ore grain",
    }

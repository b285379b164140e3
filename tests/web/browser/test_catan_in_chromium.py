"""Catan on a phone, by tapping alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.club import address
from tests.web.chromium import AIM, Player, chromium
from tests.web.island import BLUE, RED, SEATS, position, settle
from tests.web.visitors import Visitor, serving, site_of


class Thumb(Player):
    def tap(self, *steps):
        """A hex, a corner or an edge is tapped on the map, and anything else is a button."""
        for step in steps:
            if re.fullmatch(r"[A-Z]|\d+|\d+-\d+", step):
                self.page.touchscreen.tap(*self.page.evaluate(AIM, step))
            else:
                self.press(step)

    def do(self, *steps):
        self.tap(*steps)
        expect(self.page.get_by_role("button", name="Yes, do it")).to_be_visible()
        with self.page.expect_navigation():
            self.press("Yes, do it")
        expect(self.page.locator(".picker")).to_be_visible()

    def box(self, selector):
        return self.page.locator(selector).bounding_box()

    @property
    def question(self):
        return self.page.locator("#question")


@pytest.fixture
def site(club):
    return site_of(club)


@pytest.fixture
def red(club, site):
    with chromium() as browser, serving(site) as url:
        made = Thumb(browser, url, club, 390)
        made.url = url
        yield made
    assert made.faults == []


def test_a_turn_is_played_by_tapping_and_ends_only_on_end_turn(club, site, red):
    settle(club, cards={"Red": ["knight"]})
    Visitor(site, club, "Blue").post(BLUE, orders="offer 2 ore for wool")
    red.become(site, "Red")
    red.page.set_viewport_size({"width": 390, "height": 664})
    red.open(RED)
    for part in (".counters", ".notices", "text=End turn", '.space[data-space="53"]'):
        expect(red.page.locator(part).first).to_be_in_viewport()
    dock, corner = map(red.box, (".picker", '.space[data-space="53"]'))
    assert dock["height"] < 0.28 * 664
    assert corner["y"] + corner["height"] < dock["y"]
    red.page.mouse.wheel(0, 900)
    expect(red.page.locator(".counters")).not_to_be_in_viewport()
    red.tap("Road")
    expect(red.page.locator(".viewport")).to_be_in_viewport(ratio=0.99)
    red.press("Cancel")
    assert red.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert {"21-22", "2-3"} <= red.offered()

    red.tap("21-22")
    expect(red.question).to_have_text("Build a road on 21-22 for 1 lumber and 1 brick?")
    red.press("Cancel")
    red.do("2-3")
    red.do("3")
    red.do("Take an offer", "My 1 wool for Blue's 2 ore")
    red.do("Play a card", "Knight", "F", "White")
    expect(red.page.locator("#receipt")).to_contain_text("Red stole 1 grain from White")
    red.do("21")
    red.tap("Make an offer", "lumber")
    red.do("Next", "ore", "ore", "Next", "Blue")
    now = position(club)
    assert (now["on_turn"], now["cities"]["Red"], now["robber"]) == ("Red", [21], "F")
    assert now["settlements"]["Red"] == [1, 3]
    expect(red.page.locator(".notices")).to_have_text("Red offers Blue 1 lumber for 2 ore")

    red.do("End turn")
    assert position(club)["on_turn"] != "Red"
    expect(red.page.get_by_role("button", name="End turn")).to_have_count(0)


def test_a_launch_and_a_standing_order(club, site, red):
    hands = {"Red": "3 uranium", "Blue": "1 wool", "White": "1 wool"}
    settle(club, "thermonuclear-catan", hands=hands, missiles={"Red": 2})
    red.become(site, "Red")
    red.open(RED)
    red.do("Standing orders", "Retaliation", "Match them")
    expect(red.page.locator("#file")).to_contain_text("always retaliate match")
    red.tap("Launch", "T")
    red.tap("E")
    expect(red.question).to_contain_text("1 missile at E. Your own buildings stand on E")
    assert not position(club).get("radiation")
    red.do()
    now = position(club)
    assert (sorted(now["radiation"]), now["on_turn"]) == (["E", "T"], "Red")
    assert now["standing"]["Red"] == ["always retaliate match"]
    expect(red.page.locator('.marker[data-kind="radiation"]')).to_have_count(2)


def test_placing_at_set_up_and_the_gms_edit(club, site, red):
    players = {seat: address(seat) for seat in SEATS}
    club.create(ruleset="catan", players=players, options={"board": "fixed"})
    red.become(site, "Red")
    red.open(RED)
    red.do("21", "21-32")
    assert position(club)["roads"] == {"Red": ["21-32"]}
    red.do("List places ahead", "44", "44-45", "36", "25-36", "Done")
    expect(red.page.locator("#file")).to_contain_text("prefer 44-45 36-25")

    red.become(site, "gm")
    red.open("/games/lantern/gm/console/do/edit")
    red.tap("E", "Put the robber here", "21-22", "Add road", "Red")
    expect(red.page.locator("#text")).to_have_value("robber E\nadd Red road 21-22\n")


def test_a_skipped_player_takes_its_question_along_and_a_large_set_up_is_marked(club, site, red):
    hands = {"Red": "1 wool", "Blue": "1 wool", "White": "1 wool"}
    cards, missiles = {"Red": ["knight"]}, {"Blue": 1}
    settle(club, "thermonuclear-catan", hands=hands, cards=cards, missiles=missiles)
    red.become(site, "Red")
    red.open(RED)
    red.tap("Play a card", "Knight", "F", "steal")
    expect(red.question).to_have_text("Tap its target.")

    six = (*SEATS, "Orange", "Green", "Brown")
    club.create("six", ruleset="catan", players={seat: address(seat) for seat in six})
    red.open("/games/six/red")
    assert len(red.offered()) == 80

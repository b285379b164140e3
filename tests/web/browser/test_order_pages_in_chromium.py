"""The order pages under a hasty thumb, by keyboard, and with large text."""

from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.web.chromium import Player, chromium
from tests.web.island import RED, position, settle
from tests.web.play.test_tapping import AT_BER, AT_MUN, HOLDS, ONE_NUKE, TWO_BUILDS
from tests.web.visitors import ARMED, FRANCE, serving

POLL = "document.dispatchEvent(new Event('visibilitychange'))"
# What is wrong with the element that has the focus, if anything.
FOCUS_FAULT = """() => {
  const at = document.activeElement, box = at.getBoundingClientRect();
  if (at === document.body) return "";
  const name = at.ariaLabel || at.labels?.[0]?.textContent || at.textContent.trim();
  const shows = (x, y) => at.contains(document.elementFromPoint(x, y));
  const seen = [box.top + 8, box.top + box.height / 2, box.bottom - 8, innerHeight / 2]
    .some((y) => shows(box.left + Math.min(box.width / 2, 20), y) || shows(box.right - 8, y));
  if (!name) return `${at.outerHTML} has no name`;
  if (getComputedStyle(at).outlineStyle === "none") return `${name} shows no focus`;
  return seen ? "" : `${name} is out of sight`;
}"""
# Pairs of tabs whose words touch, and whatever sticks out of the screen.
LAYOUT_FAULTS = """() => {
  const words = (link) => {
    const all = new Range();
    all.selectNodeContents(link);
    return all.getBoundingClientRect();
  };
  const links = [...document.querySelectorAll(".top nav a, .bar nav a")];
  const touching = links.slice(1).filter((link, at) => {
    const [a, b] = [words(links[at]), words(link)];
    return Math.abs(a.top - b.top) < 8 && b.left - a.right < 12;
  });
  const wide = [...document.querySelectorAll("a, button, textarea, p, h1, li")]
    .filter((each) => each.getBoundingClientRect().right > 391);
  return [...touching, ...wide].map((each) => each.textContent);
}"""


@pytest.fixture
def player(club, site):
    with chromium() as browser, serving(site) as url:
        made = Player(browser, url, club, 390)
        made.page.set_viewport_size({"width": 390, "height": 664})
        yield made
    assert made.faults == []


def begin(club, site, player, path=FRANCE, **plan):
    club.create(**plan)
    player.become(site, "France")
    player.open(path)
    return player.page


def test_a_second_build_for_a_centre_replaces_the_first(club, site, player):
    page = begin(club, site, player, position=TWO_BUILDS)
    player.tap("BRE", "Build army")
    expect(page.locator("#question")).to_have_text("Added Build A BRE.")
    player.tap("BRE", "Build fleet")
    expect(page.locator("#question")).to_have_text("Replaced Build A BRE with Build F BRE.")
    expect(page.locator("#checked .right code")).to_have_text(["Build F BRE"])
    page.get_by_label("New orders").fill("Build F BRE\nBuild A BRE")
    expect(page.locator("#checked .short")).to_contain_text("an earlier line builds in that centre")
    expect(page.locator("#checked .right code")).to_have_text(["Build F BRE"])


def test_an_only_nuke_is_aimed_anew_though_send_comes_before_the_judges_answer(club, site, player):
    page = begin(club, site, player, position=ONE_NUKE)
    player.tap("PAR", "Fire nuke", "MUN")
    expect(page.locator("#question")).to_have_text(f"Added {AT_MUN}.")
    held = []
    page.route("**/check", lambda route: held.append(route))
    player.tap("PAR", "Fire nuke", "BER")
    page.locator("#send").click()
    page.unroute("**/check")  # which lets them go
    player.press("Yes, file them")
    expect(page.locator("#filed")).to_contain_text("1 order filed")
    assert club.on_file("France") == [AT_BER]


def test_two_taps_on_send_run_the_phase_once_and_leave_no_draft(club, site, player):
    page = begin(club, site, player, people=["France"], ruleset="diplomacy")
    page.get_by_label("New orders").fill(HOLDS)
    expect(page.locator("#will-send")).to_contain_text("the phase would run at once")
    page.route(
        "**/france",
        lambda route: (route.fetch(max_redirects=0), route.fulfill(status=204)),
        times=1,
    )
    with page.expect_response(lambda answer: answer.status == 204):
        page.locator("#send").tap()
    club.work()
    page.locator("#send").tap()
    expect(page.locator("#receipt")).to_contain_text("3 orders filed for Spring 1901 moves")
    expect(page.locator("#receipt")).to_contain_text("Spring 1901 moves is over now")
    for move in (page.reload, page.go_back):
        move()
        expect(page.locator(".picker")).to_be_visible()
        expect(page.get_by_role("heading", level=1)).to_have_text("Fall 1901 moves")
        assert (player.draft(), page.locator("#alerts").inner_text()) == ([], "")
    assert (club.position()["phase"], club.on_file("France")) == ("F1901M", [])


def test_a_page_that_reloads_for_the_next_phase_says_what_was_filed(club, site, player):
    page = begin(club, site, player, people=["France"], ruleset="diplomacy")
    page.get_by_label("New orders").fill(HOLDS)
    page.clock.install()
    page.clock.pause_at("2100-01-01")  # so that the page looks again only once the phase has run
    player.send()
    expect(page.locator("#readiness")).to_contain_text("the phase runs now")
    club.work()
    page.clock.resume()
    expect(page.locator("#alerts")).to_contain_text("3 orders filed for Spring 1901 moves. Spring")


@pytest.mark.parametrize(
    ("target", "event"), [("body", "beforeunload"), ("body", "submit"), (".brand", "click")]
)
def test_a_page_that_is_being_left_puts_off_reloading_itself(club, site, player, target, event):
    page = begin(club, site, player, position=ARMED)
    page.clock.set_fixed_time("2030-03-01T12:00:00")
    # An event that is made by script leads nowhere, like a page that has yet to come.
    page.locator(target).evaluate(
        "(at, type) => at.dispatchEvent(new Event(type, {bubbles: true}))", event
    )
    club.say("France", "A MAR - PIE", to=club.mails("France")[0])
    page.evaluate(POLL)
    expect(page.locator("#outdated")).to_contain_text("What the judge has on file has changed.")
    page.clock.set_fixed_time("2030-03-01T12:00:31")
    page.evaluate(POLL)
    expect(page.locator("#file .filed")).to_contain_text("A MAR - PIE")


def test_a_page_out_of_the_browsers_cache_is_drawn_again(club, site, player):
    page = begin(club, site, player, position=ARMED)
    club.say("France", "A MAR - PIE", to=club.mails("France")[0])
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.locator("#file")).to_contain_text("A MAR - PIE")


def test_the_sandbox_keeps_a_half_tapped_order_and_outlives_reload_and_back(club, site, player):
    page = begin(club, site, player, f"{FRANCE}/sandbox", position=ARMED)
    title = page.get_by_role("heading", level=1)
    player.tap("PAR", "BUR", "Try them")
    expect(page.locator("#question")).to_contain_text("Finish this order")
    player.tap("Carry nothing", "Try them")
    expect(title).to_contain_text("Fall 1905")
    expect(page.locator(".picker")).to_be_visible()
    player.tap("BUR", "PIC")
    expect(page.locator("#checked .right")).to_contain_text("A BUR - PIC")
    page.reload()
    expect(page.get_by_text("succeeded").first).to_be_visible()
    expect(page.locator("#checked .right")).to_contain_text("A BUR - PIC")
    page.go_back()
    expect(title).to_contain_text("Spring 1905")
    expect(page.locator("#orders")).to_have_value("France: A PAR - BUR\n")


def test_the_second_of_two_taps_presses_nothing_on_the_next_page(club, site, player):
    hasty = Player(player.context.browser, player.url, club, 390, double_taps=True)
    page = begin(club, site, hasty, f"{FRANCE}/sandbox", position=ARMED)
    page.clock.set_fixed_time("2030-03-01")  # so that loading the next page takes no time
    tap = """(button) => button.dispatchEvent(new MouseEvent("click",
      {detail: 1, clientX: 90, clientY: 300, bubbles: true, cancelable: true}))"""
    button = page.get_by_role("button", name="Try them")
    with page.expect_navigation():
        assert button.evaluate(tap)
    assert not button.evaluate(tap)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Fall 1905")
    assert hasty.faults == []


def keys(page, *labels):
    """Tab to each control in turn and press it. Every stop on the way must be fit to use."""
    for label in labels:
        expect(page.get_by_role("button", name=label).first).to_be_visible()
        for _ in range(120):
            page.keyboard.press("Tab")
            assert page.evaluate(FOCUS_FAULT) == ""
            if page.evaluate("document.activeElement.closest('button')?.textContent") == label:
                break
        else:
            pytest.fail(f"Tab never reaches {label}")
        assert page.evaluate(LAYOUT_FAULTS) == []
        sends = label.startswith(("Send", "Yes, ", "I am ready"))
        with page.expect_event("load") if sends else nullcontext():
            page.keyboard.press("Enter")


@pytest.fixture(params=[16, 32], ids=["usual text", "double text"])
def text_size(request, player):
    sizes = {"fontSizes": {"standard": request.param, "fixed": request.param}}
    player.context.new_cdp_session(player.page).send("Page.setFontSizes", sizes)
    return f"{request.param}px"


@pytest.mark.parametrize(
    ("plan", "steps", "order"),
    [
        ({"ruleset": "diplomacy"}, ["Paris", "Move", "Picardy", "Send 1 order"], "A PAR - PIC"),
        (
            {"position": ARMED, "gm": "france@players.example"},
            ["Paris", "Fire nuke", "Berlin", "Send 1 order", "Yes, file them"],
            AT_BER,
        ),
    ],
    ids=["diplomacy", "nuclear"],
)
def test_an_order_is_filed_by_keyboard(club, site, player, text_size, plan, steps, order):
    page = begin(club, site, player, **plan)
    expect(page.locator("body")).to_have_css("font-size", text_size)
    keys(page, *steps, "I am ready")
    expect(page.locator("#readiness")).to_contain_text("You are ready")
    assert club.on_file("France") == [order]


def test_a_turn_of_catan_is_played_by_keyboard(club, site, player, text_size):
    settle(club)
    player.become(site, "Red")
    player.open(RED)
    page = player.page
    expect(page.locator("body")).to_have_css("font-size", text_size)
    keys(page, "Road", "2-3", "Yes, do it")
    expect(page.locator("#receipt")).to_contain_text("Done")
    assert "2-3" in position(club)["roads"]["Red"]
    keys(page, "End turn", "Yes, do it")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Blue")

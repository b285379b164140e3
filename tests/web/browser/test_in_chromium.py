import pytest
from playwright.sync_api import expect

from tests.support.club import Club, address
from tests.web.chromium import SCREENS, Player, chromium
from tests.web.visitors import ARMED, FRANCE, play, serving, site_of

both_widths = pytest.mark.parametrize("width", SCREENS)


@pytest.fixture
def browser():
    """One for each test: closing a context alone can hang, and closing the browser cannot."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def width():
    return 390


@pytest.fixture
def player(browser, club, width):
    with serving(site_of(club)) as url:
        made = Player(browser, url, club, width, timezone_id="Asia/Tokyo")
        yield made
    assert made.faults == []


def test_from_creating_a_game_to_its_first_result(browser, tmp_path):
    club = Club(tmp_path, creators=address("ann"), base_url="http://club.example")
    with serving(site_of(club)) as url:
        ann, ben = Player(browser, url, club, 1280), Player(browser, url, club, 390)
        ann.sign_in("ann")
        ann.page.get_by_role("link", name="Create a game").click()
        ann.page.get_by_label("Name").fill("Harbour")
        ann.page.get_by_label("Nuclear Diplomacy").check()
        ann.page.get_by_role("radio", name="Live").check()
        ann.page.get_by_text("Finer settings").click()
        ann.page.get_by_label("Bots").fill("5")
        ann.press("Create the game")
        ann.page.get_by_label("Choice 1").select_option("France")
        ann.press("Save my choices")
        expect(ann.page.get_by_role("status")).to_contain_text("preferences: France")
        link = ann.page.get_by_label("A link to pass on").input_value()

        ben.page.goto(link.removeprefix("http://club.example"))
        ben.page.get_by_role("link", name="Sign in to join").click()
        ben.finish_signing_in("ben")
        ben.page.get_by_label("Choice 1").select_option("Turkey")
        ben.press("Join the game")
        expect(ben.page.get_by_role("heading", level=1)).to_contain_text("Spring 1901")
        club.work()

        ann.open("/games/harbour")
        for player, move in ((ann, ("PAR", "PIC")), (ben, ("CON", "BUL"))):
            expect(player.page.locator(".picker")).to_be_visible()
            player.tap(*move)
            player.press("Send, and I am ready")
            expect(player.page.locator("#file")).to_contain_text(" - ".join(move))
        ben.leave()
        club.wait(minutes=1)
        ben.page.goto("/games/harbour/turkey/history/S1901M")
        expect(ben.page.locator("main")).to_contain_text("A PAR - PIC")
        assert "A BUL" in club.position(name="harbour")["units"]["Turkey"]
        assert club.last("ann").subject.partition(":")[0] == "[Harbour] S1901M results"
    assert ann.faults == ben.faults == []


def begin(club, player, position=ARMED):
    club.create(position=position)
    player.sign_in("France")
    player.open(FRANCE)


@both_widths
def test_a_season_is_tapped_out(club, player):
    begin(club, player)
    player.tap("PAR")
    assert player.offered() == {"BRE", "BUR", "GAS", "PIC"}
    player.tap("MUN")
    assert player.draft() == []
    player.tap("BUR", "Carry 1 nuke")
    expect(player.page.locator(".options .done")).to_have_text(["Paris"])
    player.tap("MAR", "Support", "PAR", "BUR")
    player.tap("ENG", "Convoy", "BRE", "WAL")
    player.tap("BRE", "WAL")
    player.tap("MAO", "POR", "MAO", "SPA", "South coast")
    player.tap("PAR", "Fire nuke", "BER")
    player.tap("BRE", "Recall scud", "SPA")
    player.tap("Intercept list", "PIE", "Intercept list", "GAS")
    player.tap("Disarmament", "Vote no")
    tapped = [
        "A PAR - BUR with 1 nuke",
        "A MAR S A PAR - BUR",
        "F ENG C A BRE - WAL",
        "A BRE - WAL",
        "F MAO - SPA/SC",
        "Nuke PAR fires at BER",
        "Recall Scud SPA to BRE",
        "Intercept PIE, GAS",
        "Vote disarmament no",
    ]
    assert player.draft() == tapped
    expect(player.page.locator(".marks .draft")).to_have_count(7)
    player.send()
    expect(player.page.get_by_text("Fire a nuke from Paris at Berlin")).to_be_visible()
    assert club.on_file("France") == []
    player.press("Yes, file them")
    expect(player.page.locator(".marks .sent")).to_have_count(7)
    assert club.on_file("France") == tapped
    assert player.draft() == []
    assert player.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    player.tap("PAR", "Fire nuke", "KIE")
    assert player.draft() == ["Nuke PAR fires at BER", "Nuke PAR fires at KIE"]


@both_widths
def test_a_retreat_and_then_builds_are_tapped_out(club, player):
    units = {"France": ["A BUR"], "Germany": ["A MUN", "A RUH"]}
    club.create(position={"phase": "F1905M", "units": units})
    play(club, Germany="A MUN - BUR;A RUH S A MUN - BUR")
    player.sign_in("France")
    player.open(FRANCE)
    player.tap("BUR")
    assert player.offered() == {"BEL", "GAS", "MAR", "PAR", "PIC"}
    player.tap("GAS")
    player.send()
    assert club.on_file("France") == ["A BUR R GAS"]

    player.leave()
    play(club)
    player.open(FRANCE)
    player.tap("BRE", "Build fleet")
    player.send()
    player.open(FRANCE)
    player.tap("PAR", "Build nuke")
    player.send()
    assert club.on_file("France") == ["Build F BRE", "Build Nuke PAR"]


def test_typed_lines_are_checked_and_outlive_the_page_and_the_phase(club, player):
    begin(club, player)
    page = player.page
    page.get_by_label("New orders").fill("paris to burgundy\nA MAR - Piedmnt\n<img src=x>")
    expect(page.locator("#checked .right")).to_contain_text("A PAR - BUR")
    expect(page.locator("#checked .wrong").last).to_contain_text("<img src=x>")
    player.press("A MAR - PIE")
    player.press("Remove <img src=x>")
    player.open(FRANCE)
    assert player.draft() == ["paris to burgundy", "A MAR - PIE"]

    play(club)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#outdated")).to_contain_text("is over")
    player.open(FRANCE)
    assert player.draft() == []
    player.press("Put them in the form")
    assert player.draft() == ["paris to burgundy", "A MAR - PIE"]
    assert club.on_file("France") == []


def test_an_open_page_shows_orders_that_came_by_mail(club, player):
    club.create(position=ARMED)
    start = club.last("France")
    player.sign_in("France")
    player.open(FRANCE)
    club.say("France", "A MAR - PIE", to=start)
    player.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(player.page.locator("#file")).to_contain_text("A MAR - PIE")


@pytest.mark.parametrize("width", [1280])
def test_an_order_is_given_by_keyboard_alone(club, player):
    begin(club, player)
    page = player.page
    for wanted in ("Paris", "Move", "Gascony", "Carry 2 nukes"):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == wanted:
                break
        page.keyboard.press("Enter")
    assert player.draft() == ["A PAR - GAS with 2 nukes"]


def test_the_sandbox_takes_taps_for_any_power(club, player):
    begin(club, player)
    player.open(f"{FRANCE}/sandbox")
    player.tap("MUN", "BUR", "PAR", "BUR", "Carry nothing")
    assert player.draft() == ["Germany: A MUN - BUR", "France: A PAR - BUR"]
    player.press("Try them")
    expect(player.page.get_by_text("bounced").first).to_be_visible()
    assert club.on_file("France") == []


def test_the_browsers_time_zone_is_offered(club, player):
    club.create()
    player.sign_in("France")
    player.press("Use Asia/Tokyo")
    expect(player.page.locator("time")).to_have_text("Sun 3 Mar 2030, 21:00 JST")
    expect(player.page.locator("#zone-offer")).to_be_hidden()


def test_unsent_press_is_kept_until_it_is_sent(club, player):
    begin(club, player)
    page = player.page
    page.goto(f"{FRANCE}/press/italy")
    page.get_by_label("To Italy").fill("Piedmont stays empty?")
    page.reload()
    player.press("Send")
    expect(page.locator(".said.mine")).to_contain_text("Piedmont stays empty?")
    expect(page).to_have_url(f"{page.url.partition('#')[0]}#last")
    expect(page.get_by_label("To Italy")).to_have_value("")


def test_a_half_tapped_order_is_not_left_behind(club, player):
    begin(club, player)
    player.tap("MAO", "POR", "PAR", "BUR", "Send, and I am ready")
    expect(player.page.locator("#question")).to_contain_text("Finish this order")
    player.tap("Carry nothing")
    player.send()
    assert club.on_file("France") == ["F MAO - POR", "A PAR - BUR"]


def test_a_tap_goes_above_the_lines_for_a_later_phase(club, player):
    begin(club, player)
    box = player.page.get_by_label("New orders")
    box.fill("Fall 1905:\nA BUR - BEL")
    expect(player.page.get_by_text("Your orders for Fall 1905 moves are kept")).to_be_visible()
    player.tap("BRE", "WAL")
    expect(box).to_have_value("A BRE - WAL\nFall 1905:\nA BUR - BEL\n")

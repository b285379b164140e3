"""A player at a real browser."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.browser import code_in
from tests.support.club import address
from tests.support.servers import program
from tests.web.visitors import Visitor

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SCREENS = {390: 844, 1280: 800}
# A point of a space's own, as a finger would find it, brought into view.
AIM = """(space) => {
  const spot = document.querySelector(`.space[data-space="${space}"]`);
  const viewport = spot.closest(".viewport");
  const point = new DOMPoint(spot.dataset.x, spot.dataset.y);
  const place = () => point.matrixTransform(spot.getScreenCTM());
  viewport.scrollIntoView({ block: "center" });
  const box = viewport.getBoundingClientRect();
  viewport.scrollBy(place().x - box.left - box.width / 2, place().y - box.top - box.height / 2);
  return [place().x, place().y];
}"""
# The site takes a tap on the same spot of the next page, within 400 ms, for half of a double tap.
# A test on a fast machine is that quick, and means each of its taps.
FORGET_LAST_TAP = 'if (location.host) localStorage.removeItem("fogpost tap")'

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    path = program("chromium")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


class Player:
    def __init__(self, browser, url, club, width, *, double_taps=False, **options):
        self.url, self.club, self.phone, self.faults = url, club, width < 600, []
        viewport = {"width": width, "height": SCREENS[width]}
        self.context = browser.new_context(
            base_url=url, viewport=viewport, has_touch=self.phone, is_mobile=self.phone, **options
        )
        if not double_taps:
            self.context.add_init_script(FORGET_LAST_TAP)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._heard)

    def _heard(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def sign_in(self, who):
        self.page.goto("/sign-in")
        self.finish_signing_in(who)
        expect(self.page.get_by_role("heading", name="My games")).to_be_visible()

    def finish_signing_in(self, who):
        self.page.get_by_label("The address").fill(address(who))
        self.press("Mail me a way in")
        expect(self.page.get_by_label("Code")).to_be_visible()
        self.club.work()
        self.page.goto(f"/sign-in/{code_in(self.club.last(who))}")
        self.press("Sign in")

    def open(self, path):
        self.page.goto(path)
        expect(self.page.locator(".picker")).to_be_visible()

    def leave(self):
        """Close the page before the game moves on. Else it may reload itself, and stall `goto`."""
        self.page.goto("about:blank")

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def tap(self, *steps):
        """A step in capitals is a space on the map, and any other is a button."""
        for step in steps:
            if step.isupper():
                point = self.page.evaluate(AIM, step)
                (self.page.touchscreen.tap if self.phone else self.page.mouse.click)(*point)
            else:
                self.press(step)

    def offered(self):
        offers = self.page.locator(".offers .open").all()
        return {offer.get_attribute("data-offer") for offer in offers}

    def draft(self):
        return self.page.locator("#orders").input_value().splitlines()

    def send(self):
        with self.page.expect_navigation():
            self.page.locator("#send").click()

    def become(self, site, who):
        """Sign in without the pages for it, which have their own tests."""
        name = site.config["SESSION_COOKIE_NAME"]
        value = Visitor(site, self.club, who).client.get_cookie(name).value
        self.context.add_cookies([{"name": name, "value": value, "url": self.url}])

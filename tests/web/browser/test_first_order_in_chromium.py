"""A newcomer's first order in the demo, on a small phone, with no scrolling and no reading on."""

import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.servers import FOGPOST, free_port, running
from tests.web.chromium import chromium

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
CENTRE_OF = """(space) => {
  const spot = document.querySelector(`.space[data-space="${space}"]`);
  const point = new DOMPoint(spot.dataset.x, spot.dataset.y);
  const { x, y } = point.matrixTransform(spot.getScreenCTM());
  return [x, y];
}"""


@pytest.fixture
def page(tmp_path):
    """The demo's first mail, as it opens."""
    bound = os.environ | {"FOGPOST_HTTP_BIND": f"127.0.0.1:{free_port()}"}
    options = {"cwd": tmp_path, "env": bound, "stdout": subprocess.PIPE, "text": True}
    with running([FOGPOST, "demo"], **options) as demo, chromium() as browser:
        opened = browser.new_context(**PHONE).new_page()
        opened.goto(re.search(r"http://\S+", demo.stdout.readline())[0])
        expect(opened.get_by_label("Your reply")).to_be_visible()
        yield opened


def tap_unscrolled(target):
    expect(target).to_be_in_viewport(ratio=1)
    target.tap()


def test_by_tap_in_four_taps_and_then_by_mail_in_two(page, tmp_path):
    mailbox = page.url
    expect(page.get_by_role("link", name="Play by tapping")).to_be_in_viewport()
    tap_unscrolled(page.get_by_role("link", name="Open on the site").first)
    expect(page).to_have_url(re.compile("/games/demo/france$"))
    for space in ("BUR", "MAR"):
        expect(page.locator(f'.offers [data-offer="{space}"]')).to_be_attached()
        page.touchscreen.tap(*page.evaluate(CENTRE_OF, space))
        page.screenshot(path=tmp_path / f"{space}.png")
    tap_unscrolled(page.locator("#send"))
    expect(page.locator("#file")).to_contain_text("A BUR - MAR")
    page.screenshot(path=tmp_path / "sent.png")

    page.goto(mailbox)
    page.get_by_role("link", name=re.compile("start")).click()
    reply = page.get_by_label("Your reply")
    tap_unscrolled(reply)
    reply.fill(reply.input_value().replace("___", "KIE", 1))
    tap_unscrolled(page.get_by_role("button", name="Send"))
    expect(page.get_by_role("navigation")).to_contain_text("S1902M results")
    page.get_by_role("link", name=re.compile("receipt")).first.click()
    expect(page.get_by_role("main")).to_contain_text("Nuke PAR fires at KIE")

"""Every form is sent twice, and then its browser reloads and goes Back."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from sqlmodel import SQLModel, select
from werkzeug import Request, Response

from gm.mail.outbound.sending import local_mailbox
from gm.store.tables import Player as Account
from gm.web import mailbox
from gm.web.console.tools import TOOLS
from tests.support.browser import code_in
from tests.support.club import Club, address, letter
from tests.support.positions import TWO
from tests.web.chromium import Player, chromium
from tests.web.island import settle
from tests.web.visitors import FRANCE, serving, site_of

NO_FORMS = {"game.check", "sandbox.check"}  # these, and the API, only answer scripts
CONSOLE = "/games/lantern/gm/console"
POSITION = "Spring 1901\nFrance: A PAR\nGermany: A MUN\nItaly: A ROM"
# Each call into the browser costs more than the site's answer, so a step is one script.
FILL = """(fields) => {
  for (const part of document.querySelectorAll("details")) part.open = true;
  for (const [name, value] of Object.entries(fields)) {
    const field = document.querySelector(`[name="${name}"]:not([type=hidden])`);
    if (field.disabled || !field.checkVisibility()) throw Error(`${name} cannot be filled in`);
    field[value === true ? "checked" : "value"] = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
}"""
TAP = """(label) => {
  document.documentElement.dataset.old = "yes";
  const fits = (button) => RegExp(`^${label}`).test(button.ariaLabel ?? button.innerText.trim());
  const shown = [...document.querySelectorAll("button")].filter((one) => one.checkVisibility());
  shown.find(fits).click();
}"""
SHOWN = """() => ({
  text: document.querySelector("main").textContent.replace(/\\s+/g, " "),
  refused: document.querySelector("main > .note.bad")?.textContent,
  boxes: [...document.querySelectorAll("textarea")].map((box) => box.value),
})"""


@dataclass
class Post:
    path: str
    status: int
    location: str
    rows: list  # the whole database, afterwards


class LosingAnswers:
    """Stands before the site, and loses one answer, as a browser does at a second tap."""

    def __init__(self, app, rows):
        self.app, self.rows, self.posts, self.lose = app, rows, [], False

    def __call__(self, environ, start):
        request, answer = Request(environ), Response.from_app(self.app, environ, buffered=True)
        if request.method == "POST" and not request.path.endswith("/check"):
            self.posts.append(Post(request.path, answer.status_code, answer.location, self.rows()))
            if self.lose:
                self.lose, answer = False, Response(status=204)
        return answer(environ, start)


class Hasty(Player):
    """A player who taps every button twice."""

    def __init__(self, browser, url, club, front, **options):
        super().__init__(browser, url, club, 390, **options)
        self.front = front
        self.page.set_default_timeout(15_000)

    def be(self, who):
        self.context.clear_cookies()
        self.become(self.front.app, who)

    def fill(self, path, fields):
        if path:
            self.page.goto(path)
        self.page.evaluate(FILL, fields)

    def tap_twice(self, label):
        """Return both posts, and the database as it was just before each."""
        page, front = self.page, self.front
        before, front.lose = front.rows(), True
        with page.expect_response(lambda answer: answer.status == 204):
            page.evaluate(TAP, label)
        self.club.work()
        between = front.rows()
        with page.expect_response(lambda answer: answer.request.is_navigation_request()):
            page.evaluate(TAP, label)
        first, second = front.posts[-2:]
        assert (second.status, second.location) == (first.status, first.location), label
        assert second.rows == between, f"the second tap on {label} did something"
        return before, first

    def arrive(self):
        # Not `wait_for_function`, which looks only once where JavaScript is off.
        expect(self.page.locator("html")).not_to_have_attribute("data-old", "yes")
        self.page.wait_for_load_state()

    def asked(self, path, label, **fields):
        """Send a form that is answered with a question or a preview."""
        self.fill(path, fields)
        _, first = self.tap_twice(label)
        assert first.status == 200, label
        self.arrive()

    def send(self, path, label, shows="", /, **fields):
        """Send a form that does something, and see that nothing does it again."""
        self.fill(path, fields)
        before, first = self.tap_twice(label)
        assert (first.status, first.rows != before) == (303, True), label
        self.arrive()
        shown = self.page.evaluate(SHOWN)
        assert (shows in shown["text"], shown["refused"]) == (True, None), label
        self.reload_and_go_back()
        if typed := fields.get("text") or fields.get("orders"):
            assert typed not in self.page.evaluate(SHOWN)["boxes"]

    def reload_and_go_back(self):
        posts = len(self.front.posts)
        self.page.reload()
        if self.page.go_back() is None and self.page.url == "about:blank":
            self.page.go_forward()  # a form that leads to its own page takes its place in history
        expect(self.page.locator(".brand")).to_be_visible()
        assert len(self.front.posts) == posts

    def use(self, tool, label, confirm="", **fields):
        path, fields = f"{CONSOLE}/do/{tool}", fields | {"reason": "A slip"}
        if confirm:
            self.asked(path, label, **fields)
            path, label, fields = "", confirm, {}
        self.send(path, label, **fields)


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path, creators=address("gm"), base_url="http://club.example")
    yield made
    made.context.engine.dispose()


@contextmanager
def hasty(club, **options):
    def rows():
        with club.context.reading() as tx:
            tables = SQLModel.metadata.tables.values()
            return [tx.db.exec(table.select()).all() for table in tables if table.name != "pulse"]

    front = LosingAnswers(site_of(club), rows)
    with chromium() as browser, serving(front) as url:
        player = Hasty(browser, url, club, front, **options)
        yield player
    assert player.faults == []


def signing_in(club, player):
    player.send("/sign-in", "Mail me a way in", "Look in your mail", address=address("gm"))
    player.send(f"/sign-in/{code_in(club.last('gm'))}", "Sign in", "My games")


def forming(club, player):
    def create(name):
        player.send("/new-game", "Create the game", name, name=name)

    create("harbour")
    game = "/games/harbour"
    player.send(game, "Invite", invite=f"{address('ann')}, {address('ben')}")
    invitation = re.search(r"/invitations/\w+", club.last("ben").text)[0]
    player.send(game, "Cancel")
    player.send(game, "Change them", misses="5")
    player.send(game, "Leave the game", "You have left")
    player.send(game, "Join the game")
    player.send(invitation, "Accept", "You are in")
    player.asked(game, "Fill with bots")
    player.send("", "Yes, start it", "harbour has begun")
    create("pier")
    player.asked("/games/pier/adopt", "Preview", text=POSITION)
    player.send("", "Use this position")
    player.asked("/games/pier", "Call it off")
    player.send("", "Yes, call it off", "pier is called off")


def playing(club, player):
    club.create(people=[*TWO, "Italy"], press="white", settings={"review": "1h"})
    player.be("France")
    player.send(FRANCE, "Send", "1 order filed", orders="A PAR - BUR")
    player.send(FRANCE, "Withdraw", "is withdrawn")
    player.send(FRANCE, "I am ready", "You are ready")
    player.send(f"{FRANCE}/press/italy", "Send", "Peace?", text="Peace?")
    player.send(f"{FRANCE}/press", "Send", "Hello all", to=True, text="Hello all")
    club.say("France", "press to Italy\nWhat of this?\nA PAR - BUR")
    player.send(f"{FRANCE}/held-press", "Send it all")
    player.send(f"{FRANCE}/table", "Vote for this draw")
    player.send(f"{FRANCE}/table", "Book it", first="2030-07-03")
    player.send(f"{FRANCE}/table", "Turn it on", "Turn it off")
    player.send(f"{FRANCE}/table", "Set the password", password="correct-horse")
    player.send(f"{FRANCE}/tokens", "Make a token", "Copy it now", label="bot")
    player.asked(f"{FRANCE}/sandbox", "Try them", orders="A PAR - BUR")
    expect(player.page.get_by_role("heading", level=1)).to_contain_text("Fall 1901")
    settle(club, name="isle")
    player.be("Red")
    player.send("/games/isle/red", "Send", "Done", orders="buy")


def mastering(club, player):
    player.be("gm")
    player.send(f"{CONSOLE}/results", "Mail me the results")
    player.use("orders", "Enter the orders", seat="Italy", text="A ROM - APU")
    player.use("deadline", "Move it", by="2d")
    player.use("resend", "Send it again", what="France")
    player.use("settings", "Change them", misses="5")
    player.use("gms", "Invite as GM", address=address("ann"))
    player.send(CONSOLE, "Cancel")
    player.use("readdress", "Invite that address", seat="Italy", address=address("ida"))
    player.use("edit", "Preview", "Edit the board", text="remove MAR")
    for seat in (*TWO, "Italy"):
        club.say(seat, "ready")
    player.send(f"{CONSOLE}/dry-run", "Release the results")
    player.use("process", "Resolve")
    player.use("rollback", "Preview", "Roll back")
    player.use("undo", "Preview", "Undo the rollback")
    player.use("pause", "Pause the game")
    player.use("seats", "Eject its player", "Yes, take it", seat="Italy")
    player.fill(f"{CONSOLE}/do/export", {"reason": "A backup"})
    with player.page.expect_download():
        player.tap_twice("Download")
    player.use("end", "End the game", "Yes, end it")


def approving(club, player):
    club.create("quay", people=TWO, gm=address("Germany"))
    player.be("Germany")
    player.send("/games/quay/gm/table", "Propose a pause", reason="A wedding")
    player.be("France")
    player.send("/games/quay/france", "Approve", "Paused by the GM")
    player.asked("/games/quay/france/table", "Resign")
    player.send("", "Yes, resign", "You have resigned")


def leaving(club, player):
    player.send("/games/quay/public/table", "Mail me the results", "Stop the results")
    player.send("/account", "Save", "Saved", name="Fran")
    player.send("/account", "Let it write for me", "A code has gone", address=address("fran"))
    with club.context.reading() as tx:
        account = tx.db.exec(select(Account).where(Account.address == address("France"))).one()
    player.send(f"/unsubscribe/{account.unsubscribe_code}", "Stop reminders", "Reminders are off")
    player.send("/account", "Sign out$")
    player.be("France")
    player.asked("/account", "Delete my account")
    player.send("", "Yes, delete it", "deleted")


@pytest.mark.timeout(900)  # some sixty forms
def test_every_form_is_sent_twice_and_acts_once(club):
    with hasty(club) as player:
        for part in (signing_in, forming, playing, mastering, approving, leaving):
            part(club, player)
    routes = player.front.app.url_map
    sent = [routes.bind("").match(post.path, "POST") for post in player.front.posts]
    forms = {
        rule.endpoint
        for rule in routes.iter_rules()
        if "POST" in rule.methods and not rule.rule.startswith("/api/")
    }
    assert {endpoint for endpoint, _ in sent} == forms - NO_FORMS
    assert {values["tool"] for _, values in sent if "tool" in values} == set(TOOLS)


def test_forms_act_once_without_javascript(club):
    club.create(people=["France"], ruleset="diplomacy", press="white")
    with hasty(club, java_script_enabled=False) as player:
        signing_in(club, player)
        player.be("France")
        player.send(FRANCE, "Send", "3 orders filed", orders="A PAR H\nA MAR H\nF BRE H")
        player.send(f"{FRANCE}/press/gm", "Send", "Hello", text="Hello")
    assert (club.position()["phase"], club.on_file("France")) == ("F1901M", [])


def test_a_refusal_is_not_posted_again_by_reload_and_can_be_corrected(club):
    club.create(people=TWO)
    with hasty(club) as player:
        player.be("France")
        for code in ("wrong", "wrong again"):
            player.fill("/account" if code == "wrong" else "", {"code": code})
            with player.page.expect_navigation():
                player.press("Confirm")
            expect(player.page.get_by_role("alert")).to_contain_text("mistyped")
        player.reload_and_go_back()
        assert [post.path for post in player.front.posts] == ["/account/addresses"] * 2
        assert urlsplit(player.page.url).path == "/account"


def test_the_demos_reply_is_mailed_once(club, monkeypatch):
    settings, sent = club.context.settings, []
    result = letter("judge@club.example", address("France"), "Your turn.", "A result")
    result["Reply-To"] = "judge@club.example"
    local_mailbox(settings).add(result)
    monkeypatch.setattr(mailbox.Mailbox, "send", lambda _, message: sent.append(message))
    front = LosingAnswers(mailbox.create_app(settings, address("France"), ""), lambda: len(sent))
    with chromium() as browser, serving(front) as url:
        player = Hasty(browser, url, club, front)
        player.fill("/", {"words": "A PAR - BUR"})
        player.tap_twice("Send")
        player.arrive()
        player.page.reload()
        expect(player.page.get_by_label("Your reply")).to_have_value("")
        assert len(sent) == 1
        player.fill("", {"words": "A PAR - BUR"})
        player.tap_twice("Send")
    assert len(sent) == 2

"""A browser without JavaScript: plain HTTP and cookies, against a running site."""

import re
from html.parser import HTMLParser
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener


class Page(HTMLParser):
    """`text` is the words outside the map; `hidden` is the hidden fields, as pairs."""

    def __init__(self, html, status=200, url=""):
        super().__init__()
        self.html, self.status, self.url = html, status, url
        self.hidden, self._words = [], []
        self.feed(re.sub(r"<svg.*?</svg>", "", html, flags=re.DOTALL))
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and given.get("type") == "hidden":
            self.hidden.append((given["name"], given.get("value", "")))

    def handle_data(self, data):
        self._words.append(data)

    def filled(self, **fields):
        return [pair for pair in self.hidden if pair[0] not in fields] + list(fields.items())


def code_in(mail):
    return re.search(r"sign-in page: (\w+)", getattr(mail, "text", mail))[1]


class Browser:
    def __init__(self, url, headers=()):
        self.url = url
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._opener.addheaders += headers

    def get(self, path, data=None):
        try:
            answer = self._opener.open(urljoin(self.url, path), data, timeout=60)
        except HTTPError as refusal:
            answer = refusal
        with answer:
            return Page(answer.read().decode(), answer.status, answer.url)

    def submit(self, page, **fields):
        """Post a page's form back to the page's own URL, with its hidden fields."""
        return self.get(page.url, urlencode(page.filled(**fields)).encode())

    def sign_in(self, address, fetch_mail):
        """`fetch_mail()` waits for the "[Fogpost] notice" mail, and returns it or its text."""
        asked = self.submit(self.get("/sign-in"), address=address)
        assert asked.status == 200, asked.text
        page = self.submit(asked, code=code_in(fetch_mail()))
        assert "My games" in page.text, page.text
        return page

    def order(self, game, text, seat=None, ready=False, page=None):
        """Send orders, saying yes if asked again. `page` is a game page that was opened earlier."""
        page = page or self.get(f"/games/{game}/{seat.lower()}" if seat else f"/games/{game}")
        assert "phase" in dict(page.hidden), page.text
        action = "ready" if ready else "send"
        answer = self.submit(page, orders=text, do=action)
        return self.submit(answer, do=action) if "sure" in dict(answer.hidden) else answer

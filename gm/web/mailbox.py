"""The demo's mail program. It reads the local mailbox, and replies through the SMTP listener."""

import base64
import secrets
import smtplib
import time
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from threading import Lock

from flask import Flask, abort, redirect, render_template, request, url_for
from flask_wtf.csrf import CSRFProtect
from markupsafe import Markup
from werkzeug.wrappers import Response

from gm.mail.outbound.sending import local_mailbox
from gm.render.templates import folder
from gm.service.core.settings import Settings, host_and_port

# Mail is styled inline, and its map is shown as a data URL. Nothing may run or be fetched.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'"
TIMEOUT = 8.0  # seconds
QUIET = 1.0  # seconds with no new answer, after which none is expected


@dataclass(frozen=True)
class Mail:
    key: str
    message: EmailMessage

    def part(self, kind: str) -> str:
        body = self.message.get_body((kind,))
        return str(body.get_content()) if body else ""

    def page(self) -> Markup:
        """Return the HTML body with its images inline. The judge wrote it, so it is escaped."""
        html = self.part("html").partition("<body")[2].partition(">")[2].rpartition("</body>")[0]
        for part in self.message.walk():
            if part.get_content_maintype() == "image":
                data = base64.b64encode(part.get_content()).decode()
                link = f"cid:{part['Content-ID'][1:-1]}"
                html = html.replace(link, f"data:image/png;base64,{data}")
        return Markup(html)

    def draft(self) -> str:
        if "Order template:" in self.part("plain") or " results" in self.message["Subject"]:
            return self.part("plain").partition("Order template:\n")[2] + "ready\n"
        return ""

    def reply(self, words: str) -> EmailMessage:
        answer = EmailMessage()
        answer["From"], answer["To"] = self.message["To"], self.message["Reply-To"]
        answer["Subject"], answer["Date"] = f"Re: {self.message['Subject']}", formatdate()
        answer["Message-ID"] = make_msgid(domain="fogpost.localhost")
        answer["In-Reply-To"] = self.message["Message-ID"]
        quoted = "".join(f"> {line}\n" for line in self.part("plain").splitlines())
        answer.set_content(f"{words}\n\nOn {self.message['Date']}, Fogpost wrote:\n{quoted}")
        return answer


class Mailbox:
    def __init__(self, settings: Settings, address: str) -> None:
        self._settings = settings
        self._address = address
        self._read: dict[str, Mail] = {}

    def mails(self) -> list[Mail]:
        """Return the mail to this address, newest first."""
        box = local_mailbox(self._settings)
        for key in set(box.keys()).difference(self._read):
            message = message_from_bytes(box.get_bytes(key), policy=policy.default)
            self._read[key] = Mail(key, message)
        own = [mail for mail in list(self._read.values()) if mail.message["To"] == self._address]
        # A Maildir's names count up after their Q.
        return sorted(own, key=lambda mail: -int(mail.key.partition("Q")[2].partition(".")[0]))

    def send(self, message: EmailMessage) -> None:
        """Send a mail, and wait for its answers, so that the next page shows them."""
        seen, began = len(self.mails()), time.monotonic()
        with smtplib.SMTP(*host_and_port(self._settings.smtp_bind), "localhost", TIMEOUT) as smtp:
            smtp.send_message(message)
        until = began + TIMEOUT
        while time.monotonic() < until:
            time.sleep(0.1)
            if len(self.mails()) > seen:
                seen, until = len(self.mails()), min(time.monotonic() + QUIET, began + TIMEOUT)


def create_app(settings: Settings, address: str, hint: str, script: str | None = None) -> Flask:
    """Build the mailbox's app. If `script` is given, it is the only reply that is prefilled."""
    app = Flask(__name__, template_folder=folder(), static_folder=None)
    app.config.update(
        SECRET_KEY=secrets.token_hex(32),
        SESSION_COOKIE_NAME="mailbox",
        WTF_CSRF_TIME_LIMIT=None,
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
    )
    CSRFProtect(app)
    box = Mailbox(settings, address)
    opened: set[str] = set()
    sent: dict[str, tuple[str, str]] = {}  # the last reply from each form that was drawn
    sending = Lock()

    def find(key: str) -> Mail:
        return next((mail for mail in box.mails() if mail.key == key), None) or abort(404)

    @app.get("/")
    @app.get("/<key>")
    def show(key: str = "") -> tuple[str, dict[str, str]]:
        mails = box.mails()
        mail = find(key) if key else next(iter(mails), None)
        if mail:
            opened.add(mail.key)
        first, draft = len(mails) < 2, ""
        if script is not None and first:
            draft = script
        elif script is None and mail:
            draft = mail.draft()
        shown = {"mails": mails, "mail": mail, "opened": opened, "address": address, "draft": draft}
        shown |= {"hint": hint if first else "", "form_id": secrets.token_hex(16)}
        page = render_template("web/mailbox/page.html", **shown)
        return page, {"Content-Security-Policy": POLICY, "Cache-Control": "no-store"}

    @app.post("/<key>")
    def answer(key: str) -> Response:
        form_id, words = request.form.get("form"), request.form.get("words", "")
        with sending:  # the second of two taps waits for the answers to the first
            if form_id is None or sent.get(form_id) != (key, words):
                box.send(find(key).reply(words))
            if form_id:
                sent[form_id] = key, words
        return redirect(url_for("show"), 303)

    return app

"""Builds mails for the tests. France answers the judge's opening mail."""

from html import escape

from gm.cli.read_mail import describe
from gm.games.registry import load
from gm.mail.reading import read

MARKER = "## Write your orders above this line ##"
RESULT = f"""{MARKER}

Game lantern, Spring 1901. You play France.

Previous orders:
A PAR - PIC
A MAR - PIE
F BRE - GAS

Order template:
A PAR H
A MAR H
F BRE H
"""
RECEIPT = f"{MARKER}\n\nYour orders now stand:\nA PAR - PIC\nA MAR - PIE\n"
RESULT_HTML = escape(RESULT).replace("\n", "<br>")
JUDGE = "Fogpost <judge@example.org>"
WROTE = f"On Mon, 2 Mar 2026 at 09:00, {JUDGE} wrote:"
OUTLOOK = (
    f"From: {JUDGE}\nSent: Monday, March 2, 2026 9:00 AM\n"
    "To: Ada Byron <ada@example.com>\nSubject: [lantern] S1901M results\n"
)
NEW = "A PAR - BUR\nA MAR - SPA"
ORDERS = NEW.split("\n")


def quoted(text, mark="> "):
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


QUOTE = f"{WROTE}\n{quoted(RESULT)}"


def part(body, content_type="text/plain; charset=utf-8", **headers):
    body = body.encode() if isinstance(body, str) else body
    fields = {"Content-Type": content_type} | {k.replace("_", "-"): v for k, v in headers.items()}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items() if value is not None)
    return f"{head}\r\n".encode() + body


def mail(body, content_type="text/plain; charset=utf-8", **headers):
    usual = {
        "From": "Ada Byron <ada@example.com>",
        "To": JUDGE,
        "Subject": "Re: [lantern] S1901M results",
    }
    return part(body, content_type, **usual | headers)


def html(body):
    return mail(body, "text/html; charset=utf-8")


def multipart(subtype, *parts, boundary="b0", wrap=mail, **headers):
    line = f"--{boundary}".encode()
    body = b"".join(line + b"\r\n" + one + b"\r\n" for one in parts) + line + b"--\r\n"
    return wrap(body, f'multipart/{subtype}; boundary="{boundary}"', **headers)


def both(plain, rich):
    return multipart("alternative", part(plain), part(rich, "text/html; charset=utf-8"))


def attachment(body, name, content_type="text/plain"):
    return part(body, content_type, Content_Disposition=f'attachment; filename="{name}"')


def outcome(raw):
    return describe(read(raw), load("diplomacy"), "France")


def assert_read(raw, orders=ORDERS):
    got = outcome(raw)
    assert (sorted(got["orders"]), got["problems"]) == (sorted(orders), []), got


def assert_told(raw, line, cause, orders=()):
    got = outcome(raw)
    assert sorted(got["orders"]) == sorted(orders)
    assert any(line in p["line"] and cause in p["why"] for p in got["problems"]), got["problems"]

"""A connection to the host's mailbox that can only read. It does not even mark a mail as seen."""

import imaplib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from gm.mail import connections
from gm.mail.connections import ServerFault
from gm.mail.reading import limits
from gm.service.endpoints import Endpoint, endpoint
from gm.service.settings import Settings

SETTING = "FOGPOST_IMAP_URL"

_HEADERS = (
    "BODY.PEEK[HEADER.FIELDS (FROM TO CC DELIVERED-TO X-ORIGINAL-TO X-DELIVERED-TO ENVELOPE-TO"
    " SUBJECT MESSAGE-ID CONTENT-TYPE AUTO-SUBMITTED RETURN-PATH X-FAILED-RECIPIENTS)]"
)
_SPAM = re.compile(r"(?:INBOX[./])?(?:spam|junk(?: e-?mail| mail)?|bulk(?: mail)?)", re.I)
_AT_ONCE = 200


@dataclass(frozen=True)
class Folder:
    name: str
    validity: int  # UIDs mean the same only while this does
    last_uid: int


@dataclass(frozen=True)
class Heading:
    folder: Folder
    uid: int
    arrived: datetime
    headers: bytes = field(repr=False)


class Mailbox:
    def __init__(self, client: Any, server: Endpoint) -> None:
        self._client = client
        self._server = server
        self._open: Folder | None = None

    def folders(self) -> list[str]:
        """In the order in which people move mail, so that none slips by while they do."""
        spam, archive = [], []
        for flags, _, name in self._client.list_folders():
            marks = {flag.lower() for flag in flags}
            if marks & {b"\\noselect", b"\\nonexistent"}:
                continue
            if b"\\junk" in marks or _SPAM.fullmatch(name):
                spam.append(name)
            elif b"\\archive" in marks:
                archive.append(name)
        return list(dict.fromkeys(filter(None, [*spam, "INBOX", self._server.folder, *archive])))

    def open(self, name: str) -> Folder:
        state = self._client.select_folder(name, readonly=True)
        self._open = Folder(name, state[b"UIDVALIDITY"], state.get(b"UIDNEXT", 1) - 1)
        return self._open

    def after(self, uid: int) -> list[int]:
        # "n:*" finds the last mail even when that is below n.
        return sorted(one for one in self._client.search(["UID", f"{uid + 1}:*"]) if one > uid)

    def since(self, moment: datetime) -> list[int]:
        """And some before it: servers search by the day, in a time zone of their own."""
        return sorted(self._client.search(["SINCE", (moment - timedelta(days=2)).date()]))

    def headings(self, uids: Sequence[int]) -> Iterator[Heading]:
        """Of mails in the open folder. Drafts are left out."""
        assert self._open is not None
        for start in range(0, len(uids), _AT_ONCE):
            some = uids[start : start + _AT_ONCE]
            fetched = self._client.fetch(some, ["INTERNALDATE", "FLAGS", _HEADERS])
            for uid, items in sorted(fetched.items()):
                if b"\\Draft" not in items.get(b"FLAGS", ()):
                    arrived = items.get(b"INTERNALDATE") or datetime.now(UTC)
                    yield Heading(self._open, uid, arrived.astimezone(UTC), _content(items))

    def whole(self, heading: Heading) -> bytes:
        """Cut just past the size limit. Empty if the mail has been moved or deleted since."""
        folder = heading.folder
        current = self._open if self._open and self._open.name == folder.name else None
        if (current or self.open(folder.name)).validity != folder.validity:
            raise ServerFault(f"{self._server} renumbered {folder.name} while it was being read.")
        wanted = f"BODY.PEEK[]<0.{limits.MESSAGE_BYTES + 1}>"
        raw = _content(self._client.fetch([heading.uid], [wanted]).get(heading.uid, {}))
        if not raw and self._client.search(["UID", str(heading.uid)]):
            raise ServerFault(f"{self._server} lists a mail in {folder.name}, but did not give it.")
        return raw


def _content(items: dict[bytes, Any]) -> bytes:
    # Servers differ in how they spell the section back.
    return next((v or b"" for name, v in items.items() if name.upper().startswith(b"BODY[")), b"")


@contextmanager
def connected(settings: Settings) -> Iterator[Mailbox]:
    """Whatever goes wrong with the server, on connecting or later, is a ServerFault."""
    server = endpoint(settings.imap_url, "imap")
    context = None if server.security == "none" else connections.tls(settings)
    try:
        with IMAPClient(
            server.host,
            server.port,
            ssl=server.security == "tls",
            ssl_context=context,
            timeout=connections.TIMEOUT,
        ) as client:
            client.normalise_times = False
            if server.security == "starttls":
                client.starttls(context)
            plain = (server.user + server.password).isascii()  # LOGIN can carry nothing else
            (client.login if plain else client.plain_login)(server.user, server.password)
            yield Mailbox(client, server)
    except LoginError as error:
        said = re.sub(r"""^b(['"])(.*)\1$""", r"\2", str(error))
        raise connections.login_refused(server, SETTING, said) from None
    except (OSError, imaplib.IMAP4.error) as error:
        raise connections.fault(server, SETTING, error) from None

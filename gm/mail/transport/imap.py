"""A connection to the host's mailbox that can only read. It does not even mark a mail as seen."""

import imaplib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from gm.mail.reading import limits
from gm.mail.transport import connections
from gm.mail.transport.connections import ServerFault
from gm.service.core.endpoints import Endpoint, endpoint
from gm.service.core.settings import Settings

T = TypeVar("T")

SETTING = "FOGPOST_IMAP_URL"

_HEADERS = (
    "BODY.PEEK[HEADER.FIELDS (FROM TO CC DELIVERED-TO X-ORIGINAL-TO X-DELIVERED-TO ENVELOPE-TO"
    " SUBJECT MESSAGE-ID CONTENT-TYPE AUTO-SUBMITTED RETURN-PATH X-FAILED-RECIPIENTS RECEIVED)]"
)
# Folders of what the account's owner wrote: by their marks (RFC 6154), or else by their names.
_OUTGOING_MARKS = {b"\\sent", b"\\drafts"}
_OUTGOING_NAMES = re.compile(
    r"(?:INBOX[./]|\[G\w+ ?\w*\]/)?(?:sent(?:[ -](?:items|mail|messages))?|drafts?|outbox"
    r"|templates|scheduled|notes)",
    re.I,
)
_TRASH_NAMES = re.compile(r"(?:INBOX[./])?(?:trash|bin|deleted(?: items| messages)?)", re.I)
_NO_MAIL_OF_THEIR_OWN = {b"\\noselect", b"\\nonexistent", b"\\flagged", b"\\important"}
# Gmail's other folders are labels on mail that one of these holds.
_ALL_OF_GMAIL = {b"\\all", b"\\junk", b"\\trash"}
_AT_ONCE = 200
_NOT_GIVEN = "it is listed, but comes back empty"
_FAILURES = (OSError, imaplib.IMAP4.error)


class Unreadable(Exception):
    """The server works, but does not give one mail or folder. The text is what it said."""


@dataclass(frozen=True)
class Folder:
    name: str
    validity: int  # UIDs mean the same only while this does
    last_uid: int


@dataclass(frozen=True)
class Heading:
    """A mail's place in the mailbox, its arrival time and its headers."""

    folder: Folder
    uid: int
    arrived: datetime
    headers: bytes = field(repr=False)
    discarded: bool = False  # it is in the trash, and nothing marks it as sent


class Mailbox:
    def __init__(self, settings: Settings, server: Endpoint) -> None:
        self._settings = settings
        self._server = server
        self._client = _log_in(settings, server)
        self._is_gmail = self._client.has_capability("X-GM-EXT-1")
        self._open: Folder | None = None
        self._trash: set[str] = set()
        self.hides_all_mail = False  # a setting of Gmail's, known once folders are listed

    def close(self) -> None:
        with suppress(*_FAILURES):
            self._client.logout()
        with suppress(*_FAILURES):
            self._client.shutdown()

    def _ask(self, request: Callable[[], T]) -> T:
        """Make a request, and once more on a new connection if it fails.

        Some servers hang up over a damaged mail. One that cannot be reached again is down.
        """
        for _ in range(2):
            try:
                return request()
            except _FAILURES as error:
                said = connections.one_line(self._server, error) or type(error).__name__
            self.close()
            self._client = _log_in(self._settings, self._server)
            if folder := self._open:
                self._expect(folder, self._select(folder.name))
        raise Unreadable(said)

    def _expect(self, folder: Folder, found: Folder) -> None:
        if found.validity != folder.validity:
            raise ServerFault(f"{self._server} renumbered {folder.name} while it was being read.")

    def folders(self) -> list[str]:
        """Every folder in which a filter or a person may have put incoming mail."""
        found = {
            name: marks
            for flags, _, name in self._client.list_folders()
            if not (marks := {flag.lower() for flag in flags}) & _NO_MAIL_OF_THEIR_OWN
            and not (marks & _OUTGOING_MARKS or _OUTGOING_NAMES.fullmatch(name))
        }
        self._trash = {
            name for name in found if b"\\trash" in found[name] or _TRASH_NAMES.fullmatch(name)
        }
        has_all_mail = any(b"\\all" in marks for marks in found.values())
        self.hides_all_mail = self._is_gmail and not has_all_mail
        if self._is_gmail and has_all_mail:
            found = {name: marks for name, marks in found.items() if marks & _ALL_OF_GMAIL}
        others = [name for name in found if name.upper() != "INBOX"]
        return list(dict.fromkeys(filter(None, ["INBOX", self._server.folder, *others])))

    def _select(self, name: str) -> Folder:
        state = self._client.select_folder(name, readonly=True)
        return Folder(name, state[b"UIDVALIDITY"], state.get(b"UIDNEXT", 1) - 1)

    def open(self, name: str) -> Folder:
        """Select a folder, or raise Unreadable. Without the inbox, the mailbox counts as down."""
        self._open = None
        needed = name in ("INBOX", self._server.folder)
        self._open = self._select(name) if needed else self._ask(lambda: self._select(name))
        return self._open

    def after(self, uid: int) -> list[int]:
        # "n:*" finds the last mail even when that is below n.
        return sorted(one for one in self._client.search(["UID", f"{uid + 1}:*"]) if one > uid)

    def since(self, moment: datetime) -> list[int]:
        """Return the UIDs since a moment, and some before: servers search by their own day."""
        return sorted(self._client.search(["SINCE", (moment - timedelta(days=2)).date()]))

    def _lists(self, uid: int) -> bool:
        return uid in self._client.search(["UID", str(uid)])

    def headings(self, uids: Sequence[int]) -> tuple[list[Heading], dict[int, str]]:
        """The headings of mails in the open folder, but for drafts; and why any is not given."""
        found: list[Heading] = []
        refused: dict[int, str] = {}
        for start in range(0, len(uids), _AT_ONCE):
            self._add_headings(uids[start : start + _AT_ONCE], found, refused)
        return found, refused

    def _add_headings(
        self, uids: Sequence[int], found: list[Heading], refused: dict[int, str]
    ) -> None:
        assert self._open is not None
        wanted = ["INTERNALDATE", "FLAGS", _HEADERS, *(["X-GM-LABELS"] if self._is_gmail else [])]
        try:
            fetched = self._ask(lambda: self._client.fetch(uids, wanted))
        except Unreadable as why:
            if len(uids) == 1:
                refused[uids[0]] = str(why)
            else:
                self._add_headings(uids[: len(uids) // 2], found, refused)
                self._add_headings(uids[len(uids) // 2 :], found, refused)
            return
        for uid in uids:
            items = fetched.get(uid, {})
            labels = items.get(b"X-GM-LABELS", ())
            if not (headers := _content(items)):
                if self._lists(uid):
                    refused[uid] = _NOT_GIVEN
            elif b"\\Draft" not in (*items.get(b"FLAGS", ()), *labels):
                arrived = (items.get(b"INTERNALDATE") or datetime.now(UTC)).astimezone(UTC)
                discarded = self._open.name in self._trash and b"\\Sent" not in labels
                found.append(Heading(self._open, uid, arrived, headers, discarded))

    def whole(self, heading: Heading) -> bytes:
        """Fetch a mail, cut just past the size limit. Empty if it was moved or deleted since."""
        return self._fetch(heading.folder, heading.uid, limits.MESSAGE_BYTES + 1)

    def _fetch(self, folder: Folder, uid: int, most: int) -> bytes:
        current = self._open if self._open and self._open.name == folder.name else None
        self._expect(folder, current or self.open(folder.name))
        fetched = self._ask(lambda: self._client.fetch([uid], [f"BODY.PEEK[]<0.{most}>"]))
        raw = _content(fetched.get(uid, {}))
        if not raw and self._lists(uid):
            raise Unreadable(_NOT_GIVEN)
        return raw

    def refuses_others(self, folder: Folder, known: set[int]) -> bool:
        """Whether the folder's newest mails, other than the `known` ones, are all refused too."""
        self.open(folder.name)
        others = [uid for uid in self.after(0) if uid not in known][-3:]
        for uid in others:
            with suppress(Unreadable):
                self._fetch(folder, uid, 1)
                return False
        return bool(others)


def _content(items: dict[bytes, Any]) -> bytes:
    # Servers differ in how they spell the section back.
    return next((v or b"" for name, v in items.items() if name.upper().startswith(b"BODY[")), b"")


def _log_in(settings: Settings, server: Endpoint) -> Any:
    context = None if server.security == "none" else connections.tls(settings)
    client = IMAPClient(
        server.host,
        server.port,
        ssl=server.security == "tls",
        ssl_context=context,
        timeout=connections.TIMEOUT,
    )
    client.normalise_times = False
    try:
        if server.security == "starttls":
            client.starttls(context)
        if server.oauth:
            from gm.mail.transport import oauth  # 7 MB, which only Microsoft's servers need

            client.oauth2_login(server.user, oauth.access_token(settings, server))
        elif (server.user + server.password).isascii():  # LOGIN can carry nothing else
            client.login(server.user, server.password)
        else:
            client.plain_login(server.user, server.password)
    except BaseException:
        with suppress(OSError):
            client.shutdown()
        raise
    return client


@contextmanager
def connected(settings: Settings) -> Iterator[Mailbox]:
    """Open the mailbox. Whatever goes wrong with the server, now or later, is a ServerFault."""
    server = endpoint(settings.imap_url, "imap")
    try:
        with closing(Mailbox(settings, server)) as mailbox:
            yield mailbox
    except LoginError as error:
        said = re.sub(r"""^b(['"])(.*)\1$""", r"\2", str(error))
        raise connections.login_refused(server, SETTING, said) from None
    except (*_FAILURES, Unreadable) as error:
        raise connections.fault(server, SETTING, error) from None

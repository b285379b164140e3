"""Copies the judge's new mail from an IMAP mailbox into the inbox."""

import hashlib
import heapq
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from gm.mail import imap, intake, screening
from gm.mail.connections import ServerFault
from gm.mail.imap import Folder, Heading, Mailbox
from gm.mail.lanes import Clues, clues_in
from gm.mail.screening import Addressed, Claim
from gm.service import outages, polls
from gm.service.endpoints import endpoint
from gm.service.judge import Desk, Judge
from gm.service.settings import Settings
from gm.store.database import is_outage

log = logging.getLogger(__name__)

# A poll is stored in one commit, so that no phase runs on half of it, unless it is this large.
BATCH_BYTES = 32 * 1024 * 1024


@dataclass
class _Batch:
    mails: list[tuple[bytes, str, datetime, Clues]] = field(default_factory=list)
    reached: dict[Folder, int] = field(default_factory=dict)
    size: int = 0

    def store(self, desk: Desk) -> None:
        for raw, recipient, arrived, clues in self.mails:
            intake.accept(desk, raw, recipient, received_at=arrived, clues=clues)
        for folder, uid in self.reached.items():
            desk.set_pulse(_key(desk.settings, folder.name), desk.now, f"{folder.validity} {uid}")


def _key(settings: Settings, folder: str = "") -> str:
    """Of the pulse that holds a folder's cursor or, with no folder, the first start."""
    server = endpoint(settings.imap_url, "imap")
    account = hashlib.sha256(f"{server.user}@{server.host}".encode()).hexdigest()[:12]
    return f"mailbox {account} {folder}".strip()


def first_start(judge: Judge) -> datetime:
    """Older mail is not new. It is noted before connecting, since that may fail for days."""
    with judge.reading() as desk:
        if pulse := desk.pulse(_key(judge.settings)):
            return pulse.at
    with judge.writing() as desk:
        start = desk.now.replace(microsecond=0)  # as exact as a server's arrival times
        desk.set_pulse(_key(judge.settings), start)
        return start


def poll(judge: Judge) -> bool:
    """False if another poll is under way."""
    with judge.turn("polling") as mine:
        if mine:
            _poll(judge)
    return mine


def _poll(judge: Judge) -> None:
    try:
        start, began = first_start(judge), judge.now()
        with imap.connected(judge.settings) as mailbox:
            last = _fetch(judge, mailbox, start)
        with judge.writing() as desk:
            last.store(desk)
            polls.succeeded(desk, began)
    except ServerFault as fault:
        polls.failed(judge, str(fault))
    except Exception as error:
        if is_outage(error):
            raise  # no cursor has moved past an unstored mail
        log.exception("Reading the mailbox raised")
        polls.failed(judge, f"Reading it raised {type(error).__name__}.")
    else:
        outages.make_good(judge)


def _fetch(judge: Judge, mailbox: Mailbox, start: datetime) -> _Batch:
    """Returns the last batch, which is still to be stored."""
    ends: dict[Folder, int] = {}
    found = []
    for name in mailbox.folders():
        folder = mailbox.open(name)
        cursor = _cursor(judge, folder)
        # With no cursor that still holds, all since the start is read; the inbox drops repeats.
        uids = mailbox.since(start) if cursor is None else mailbox.after(cursor)
        found.append(list(_addressed(judge, mailbox.headings(uids), start)))
        if uids or cursor is None:
            ends[folder] = max([folder.last_uid, *uids])
    batch = _Batch()
    # An order in the spam folder and its correction in the inbox must keep their order.
    for heading, addressed in heapq.merge(*found, key=lambda one: one[0].arrived):
        raw = mailbox.whole(heading)
        with judge.reading() as desk:
            if raw and (addressed.claim is not Claim.UNSURE or screening.by_text(desk, raw)):
                batch.mails.append((raw, addressed.recipient, heading.arrived, clues_in(raw)))
                batch.size += len(raw)
        batch.reached[heading.folder] = heading.uid
        if batch.size >= BATCH_BYTES:
            with judge.writing() as desk:
                batch.store(desk)
            batch = _Batch()
    batch.reached |= ends
    return batch


def _cursor(judge: Judge, folder: Folder) -> int | None:
    with judge.reading() as desk:
        pulse = desk.pulse(_key(judge.settings, folder.name))
    validity, _, uid = (pulse.value if pulse else "").partition(" ")
    return int(uid) if validity == str(folder.validity) else None


def _addressed(
    judge: Judge, headings: Iterator[Heading], start: datetime
) -> Iterator[tuple[Heading, Addressed]]:
    for heading in headings:
        with judge.reading() as desk:
            addressed = screening.by_headers(desk, heading.headers)
        # Old mail that is moved gets a new UID. A token counts whatever the server's clock says.
        if addressed and (heading.arrived >= start or addressed.claim is Claim.TOKEN):
            yield heading, addressed

"""Sends the outbox through the relay or, with none set, into the local mailbox."""

import logging
import mailbox
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from gm.mail.outbound.compose import compose
from gm.mail.transport import refusals, relay
from gm.mail.transport.connections import ServerFault
from gm.service.core.context import AppContext
from gm.service.core.settings import Settings
from gm.service.ops import outbox
from gm.service.running import mail_delays
from gm.service.uptime import provider_refusals
from gm.store.tables import Outbox

log = logging.getLogger(__name__)

# A relay that refuses this many readers in a row would refuse the rest too.
MOST_REFUSALS = 3


def local_mailbox(settings: Settings) -> mailbox.Maildir:
    return mailbox.Maildir(settings.folder() / "mailbox")


def send_all(context: AppContext, stopping: Callable[[], bool] = lambda: False) -> None:
    """Send all that is due, over one connection. Once `stopping`, no further mail is leased."""
    settings = context.settings
    # Two senders could each take the last mail of a quota.
    with context.job_lock("sending") if settings.send_rate else nullcontext(True) as mine:
        if not mine or stopping():
            return
        with context.reading() as tx:
            probing = not outbox.has_due(tx) and outbox.relay_is_unproven(tx)
        if not (probing or _may_send(context)):
            return
        way = relay.connected(settings) if settings.smtp_url else _local(settings)
        try:
            with way as send, outbox.sender(context) as me:
                if probing:  # or deadlines would wait until somebody happened to be mailed
                    outbox.relay_answered(context)
                _send_batch(context, send, stopping, me)
        except ServerFault as fault:
            trouble = outbox.relay_failed(context, str(fault))
            log.warning("Mail is kept, and waits (try %d): %s", trouble.tries, fault)


def _may_send(context: AppContext) -> bool:
    with context.reading() as tx:
        if not outbox.has_due(tx):
            return False
        why = outbox.pause(tx)
    if why:
        with context.writing() as tx:
            if count := mail_delays.mark_waiting_mail(tx, why):
                log.warning("%d more mails are kept, and wait: %s", count, why)
    return not why


def _send_batch(
    context: AppContext, send: relay.Send, stopping: Callable[[], bool], me: str
) -> None:
    refused: set[str] = set()
    while not stopping():
        if (row := outbox.lease(context, me)) is None:
            _may_send(context)  # marks the mail that the send rate holds back
            return
        try:
            _send(context, send, row)
            refused.clear()
        except ServerFault as fault:
            # Even a broken connection sets this mail back, in case the mail is what breaks it.
            outbox.refused(context, row, str(fault))
            raise
        except relay.Refused as refusal:
            why = str(refusal)
            log.warning("Mail to %s is kept, and waits: %s", row.address, why)
            over_limit = refusals.is_our_limit(why)
            if outbox.refused(context, row, why, over_limit):
                refused.add(row.address)
                if over_limit or len(refused) == MOST_REFUSALS:
                    outbox.all_refused(context, row, why)
                    return
                if refusals.blames_judge(why):
                    with context.writing() as tx:
                        provider_refusals.record(tx, why)
            if not _may_send(context):  # another sender may have found that all mail is refused
                return


def _send(context: AppContext, send: relay.Send, row: Outbox) -> None:
    try:
        send(row.address, compose(context.settings, row))
    except (relay.Refused, ServerFault):
        raise
    except relay.Undeliverable as error:
        log.warning("Mail to %s was not delivered: %s", row.address, error)
        outbox.failed(context, row, str(error), error.permanent)
    except Exception as error:
        log.exception("Mail %s to %s could not be written", row.id, row.address)
        outbox.unwritable(context, row, f"Writing it raised {type(error).__name__}.")
    else:
        outbox.sent(context, row)


@contextmanager
def _local(settings: Settings) -> Iterator[relay.Send]:
    def send(address: str, message: bytes) -> None:
        try:
            local_mailbox(settings).add(message.replace(b"\r\n", b"\n"))
        except (OSError, mailbox.Error) as error:
            raise ServerFault(f"The local mailbox cannot be written: {error}") from None

    yield send

"""The served mode's processes each leave a pulse. While one kind is silent, the judge is down."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from gm.service.judge import Desk, Judge
from gm.store.tables import Pulse

WEB, MAIL_IN, INBOX, OUTBOX = ALL = ("web", "mail-in", "inbox", "outbox")
PULSES_MISSED = 2.5
RETRY_OUTAGES = 2  # two minutes by default; deploy/postfix/main.cf retries sooner

LISTENER_BACK = "mail-in back"
_PREFIX = "station "


def report(judge: Judge, *names: str, missed_mail: bool = False) -> None:
    with judge.writing() as desk:
        listened = MAIL_IN in names and MAIL_IN in last_heard(desk)
        if listened and (missed_mail or MAIL_IN in silent(desk, desk.now)):
            desk.set_pulse(LISTENER_BACK, desk.now)
        for name in sorted(names):
            desk.set_pulse(_PREFIX + name, desk.now)


def last_heard(desk: Desk) -> dict[str, datetime]:
    """Only of those that have ever run: a judge that polls a mailbox has no `mail-in`."""
    theirs = select(Pulse.name, Pulse.at).where(col(Pulse.name).in_([_PREFIX + n for n in ALL]))
    return {name.removeprefix(_PREFIX): at for name, at in desk.db.exec(theirs)}


def silent(desk: Desk, at: datetime) -> list[str]:
    slack = timedelta(seconds=PULSES_MISSED * desk.settings.sweep_seconds)
    return sorted(name for name, heard in last_heard(desk).items() if heard < at - slack)


def mail_is_in(desk: Desk, deadline: datetime) -> datetime:
    """When the host's mail server has passed on what it took by then. It retries after a gap."""
    outage = timedelta(seconds=desk.settings.outage_seconds)
    back = desk.pulse(LISTENER_BACK)
    if back is None or back.at > desk.now + outage:  # the clock was put back
        return deadline
    # A longer gap moves the deadline, so a listener that keeps failing holds no phase for ever.
    return max(deadline, min(back.at, deadline + outage) + RETRY_OUTAGES * outage)


def expect(judge: Judge, *names: str) -> None:
    """So that a kind which the host forgot to start is missed too."""
    with judge.reading() as desk:
        known = last_heard(desk)
    report(judge, *(name for name in names if name not in known))


def retire(desk: Desk, *names: str) -> None:
    for name in sorted(names):
        desk.drop_pulse(_PREFIX + name)

"""Which processes of the served mode are alive. While one kind is silent, the judge is down."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from gm.service.core.context import AppContext, Transaction
from gm.service.uptime import gaps
from gm.store.queries import Query
from gm.store.tables import Pulse

WEB, MAIL_IN, INBOX, OUTBOX = ALL = ("web", "mail-in", "inbox", "outbox")
WAYS_IN = (WEB, MAIL_IN)
PULSES_MISSED = 2.5

_PREFIX = "station "
_HEARD = Query(select(Pulse.name, Pulse.at).where(col(Pulse.name).in_([_PREFIX + n for n in ALL])))


def report(context: AppContext, *names: str, was_closed: bool = False) -> None:
    """Record a heartbeat. `was_closed` says that somebody may have been turned away meanwhile."""
    with context.writing() as tx:
        ways_in = [name for name in names if name in WAYS_IN and name in last_heard(tx)]
        if any(was_closed or name in silent(tx, tx.now) for name in ways_in):
            gaps.ended(tx)
        for name in sorted(names):
            tx.set_pulse(_PREFIX + name, tx.now)


def last_heard(tx: Transaction) -> dict[str, datetime]:
    """Return the last heartbeat of each kind that has ever run. Some judges have no `mail-in`."""
    return {name.removeprefix(_PREFIX): at for name, at in _HEARD.all(tx.db)}


def silent(tx: Transaction, at: datetime) -> list[str]:
    slack = timedelta(seconds=PULSES_MISSED * tx.settings.sweep_seconds)
    return sorted(name for name, heard in last_heard(tx).items() if heard < at - slack)


def were_open(tx: Transaction, at: datetime) -> bool:
    """Whether each way in has been heard from since then, so did not die just before."""
    return all(heard >= at for name, heard in last_heard(tx).items() if name in WAYS_IN)


def expect(context: AppContext, *names: str) -> None:
    """Record a first heartbeat, so that a kind which the host forgot to start is missed too."""
    with context.reading() as tx:
        known = last_heard(tx)
    report(context, *(name for name in names if name not in known))


def retire(tx: Transaction, *names: str) -> None:
    for name in sorted(names):
        tx.drop_pulse(_PREFIX + name)

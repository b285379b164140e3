"""The whole judge in one process: a Celery worker, the sweep, the mail listener and the site."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from threading import Event
from wsgiref.types import WSGIApplication

from gm.service.core.context import AppContext
from gm.service.uptime import gaps, heartbeats, outages
from workers import parts
from workers.app import QUEUES, make_app

PATIENCE_AT_START = 20


def run(context: AppContext, site: WSGIApplication, ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. The site opens last, so once it answers, all of it does."""
    stop = parts.start_process()
    app = make_app(context, stop.is_set)
    closed = Event()

    def note_gap(was_closed: bool) -> None:
        with context.reading() as tx:  # raises while the database is down, which is a gap too
            has_run = tx.pulse(outages.SWEEP) is not None
        if was_closed and has_run:
            with context.writing() as tx:
                gaps.ended(tx)

    with ExitStack() as running:
        # First, so that a second `serve` fails here, before it takes over the first one's mail.
        parts.mail_listeners(context, running, closed)
        note_gap(True)  # before any worker can close a phase
        running.enter_context(parts.watching_for_gaps(context, closed, note_gap))
        parts.resume_work(context)
        with context.writing() as tx:
            heartbeats.retire(tx, *heartbeats.ALL)  # this process stands for them all
        running.enter_context(parts.worker(app, QUEUES, stop))
        running.enter_context(parts.beat(context, app))
        _await_first_sweep(context, stop)
        running.enter_context(parts.web_server(context, site))
        ready()
        parts.idle(stop)


def _await_first_sweep(context: AppContext, stop: Event) -> None:
    """Wait a while for the first sweep. With no broker, mail is still taken and /healthz is red."""
    began, patience = context.now(), time.monotonic() + PATIENCE_AT_START
    while time.monotonic() < patience and not stop.wait(0.05):
        with context.reading() as tx:
            if (pulse := tx.pulse(outages.SWEEP)) and pulse.at >= began:
                return

"""The served mode: each part of the judge as a process of its own, until Ctrl-C or SIGTERM."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from threading import Event
from wsgiref.types import WSGIApplication

from gm.service.core.context import AppContext
from gm.service.uptime import heartbeats
from workers import parts
from workers.app import DEADLINES, INBOX, OUTBOX, make_app

log = logging.getLogger(__name__)


def web(context: AppContext, site: WSGIApplication) -> None:
    stop = parts.start_process()
    make_app(context)
    with parts.web_server(context, site):
        log.info("The site listens on %s", context.settings.http_bind)
        _keep_open(context, stop, heartbeats.WEB, Event())


def mail_in(context: AppContext) -> None:
    stop, settings = parts.start_process(), context.settings
    make_app(context)
    put_off = Event()
    with ExitStack() as running:
        parts.mail_listeners(context, running, put_off)
        lmtp = settings.lmtp_bind and f", and by LMTP on {settings.lmtp_bind}"
        log.info("Mail is taken by SMTP on %s%s", settings.smtp_bind, lmtp)
        _keep_open(context, stop, heartbeats.MAIL_IN, put_off)


def worker(context: AppContext, queues: Sequence[str]) -> None:
    stop = parts.start_process()
    app = make_app(context, stop.is_set)
    parts.resume_work(context)
    heartbeats.expect(context, INBOX, OUTBOX)
    with parts.worker(app, queues, stop):
        log.info("Working on: %s", ", ".join(queues))
        names = [queue for queue in queues if queue != DEADLINES]
        seconds = context.settings.sweep_seconds
        with parts.every(seconds, "The pulse", lambda: heartbeats.report(context, *names)):
            parts.idle(stop)


def beat(context: AppContext) -> None:
    stop = parts.start_process()
    with parts.beat(context, make_app(context)):
        log.info("A sweep is asked for every %g s", context.settings.sweep_seconds)
        parts.idle(stop)


def _keep_open(context: AppContext, stop: Event, name: str, closed: Event) -> None:
    def pulse(was_closed: bool) -> None:
        heartbeats.report(context, name, was_closed=was_closed)

    closed.set()  # nothing was listening before
    with parts.watching_for_gaps(context, closed, pulse):
        parts.idle(stop)

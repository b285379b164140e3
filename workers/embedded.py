"""The whole judge in one process: a Celery worker, the sweep, the mail listener and the site."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread
from typing import Any
from wsgiref.types import WSGIApplication

from celery import Celery
from celery.worker import state as worker_state
from waitress.server import create_server

from gm.mail import polling
from gm.mail.listener import listening
from gm.service import deadlines, outbox, troubles
from gm.service.judge import Declined, Judge
from gm.service.settings import host_and_port
from workers.app import SWEEP, make_app, publish

log = logging.getLogger(__name__)

# Enough that slow mail in, slow mail out and a slow phase still leave one for the sweep.
THREADS = 6
PATIENCE_AT_START = 20
PATIENCE_AT_END = 20


def run(judge: Judge, site: WSGIApplication, ready: Callable[[], None]) -> None:
    """Until Ctrl-C or SIGTERM. The site opens last, so once it answers, all of it does."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    app = make_app(judge, stop.is_set)
    with ExitStack() as running:
        # First, so that a second `serve` fails here, before it takes over the first one's mail.
        _mail_listeners(judge, running)
        _take_up_work(judge)
        running.enter_context(_worker(app))
        running.callback(stop.set)
        running.enter_context(_every(judge.settings.sweep_seconds, lambda: publish(app, SWEEP)))
        _await_first_sweep(judge, stop)
        running.enter_context(_web_server(judge, site))
        ready()
        while not stop.wait(1):
            pass


def _take_up_work(judge: Judge) -> None:
    with judge.writing() as desk:
        outbox.retry_now(desk)
        troubles.retry_now(desk, troubles.MAILBOX)
    if judge.settings.imap_url:
        polling.first_start(judge)


@contextmanager
def _worker(app: Celery) -> Iterator[None]:
    app.set_default()  # the pool's threads look their tasks up there
    worker: Any = app.WorkController(
        pool_cls="threads",
        concurrency=THREADS,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    thread = Thread(target=worker.start, name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        worker_state.should_stop = 0  # type: ignore[assignment]
        thread.join(PATIENCE_AT_END)


@contextmanager
def _every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    done = Event()

    def repeat() -> None:
        while not done.is_set():
            try:
                action()
            except Exception:  # without this thread, no deadline would ever come
                log.exception("The sweep could not be started")
            done.wait(seconds)

    Thread(target=repeat, name="sweep", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _await_first_sweep(judge: Judge, stop: Event) -> None:
    """With the broker down it never comes. Mail is taken all the same, and /healthz says so."""
    began, patience = judge.now(), time.monotonic() + PATIENCE_AT_START
    while time.monotonic() < patience and not stop.wait(0.05):
        with judge.reading() as desk:
            if (pulse := desk.pulse(deadlines.SWEEP)) and pulse.at >= began:
                return


@contextmanager
def _bound(setting: str, bind: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise Declined(f"Cannot listen on {bind}: {why}. Set {setting} to a free port.") from error


def _mail_listeners(judge: Judge, running: ExitStack) -> None:
    smtp, lmtp = judge.settings.smtp_bind, judge.settings.lmtp_bind
    with _bound("FOGPOST_SMTP_BIND", smtp):
        running.enter_context(listening(judge, smtp))
    if lmtp:
        with _bound("FOGPOST_LMTP_BIND", lmtp):
            running.enter_context(listening(judge, lmtp, lmtp=True))


@contextmanager
def _web_server(judge: Judge, site: WSGIApplication) -> Iterator[None]:
    host, port = host_and_port(judge.settings.http_bind)
    proxy: dict[str, Any] = {}
    if judge.settings.trusted_proxy:
        proxy["trusted_proxy"] = judge.settings.trusted_proxy
        proxy["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-proto"
    with _bound("FOGPOST_HTTP_BIND", judge.settings.http_bind):
        server = create_server(site, host=host, port=port, ident="Fogpost", **proxy)
    Thread(target=server.run, name="site", daemon=True).start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()  # lets requests under way finish

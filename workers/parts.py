"""What a running judge is made of. One process runs all of it, or several run a part each."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Event, Thread
from typing import Any
from wsgiref.types import WSGIApplication

from celery import Celery
from celery.worker import state as worker_state
from waitress.server import create_server

from gm.mail.inbound import listener, polling
from gm.mail.transport import connections, signing
from gm.service.core.context import AppContext, Declined
from gm.service.core.settings import host_and_port
from gm.service.ops import outbox
from gm.service.queues import server_errors
from gm.service.uptime.heartbeats import PULSES_MISSED
from workers import heap, metrics, serial_jobs
from workers.app import ROUTES, publish

THREADS = len(ROUTES) + 1  # a job takes one at most, so none waits for another
PATIENCE_AT_END = 20
LONGEST_STALL = 5  # seconds


def start_process() -> Event:
    """Set a process up, before its threads start. Return an event that Ctrl-C or SIGTERM sets."""
    heap.share_between_threads()
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop


def idle(stop: Event) -> None:
    """Wait until `stop` is set."""
    heap.collect_rarely()
    while not stop.wait(1):
        heap.give_back()


def resume_work(context: AppContext) -> None:
    """Check the mail settings and retry all that was waiting, when a process starts."""
    try:
        connections.tls(context.settings)
        signing.signer(context.settings)
    except connections.ServerFault as fault:
        raise Declined(str(fault)) from None
    with context.writing() as tx:
        outbox.retry_now(tx)
        server_errors.retry_now(tx, server_errors.MAILBOX)
    if context.settings.imap_url:
        polling.first_start(context)


@contextmanager
def worker(app: Celery, queues: Sequence[str], stop: Event) -> Iterator[None]:
    """Run a Celery worker. If it gives up, so does the process, for its supervisor to restart."""
    app.set_default()  # the pool's threads look their tasks up there
    controller: Any = app.WorkController(
        pool_cls="threads",
        concurrency=THREADS,
        queues=[f"fogpost.{name}" for name in queues],
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    failed = Event()

    def work() -> None:
        try:
            controller.start()
        finally:
            if not stop.is_set():
                failed.set()
                stop.set()

    thread = Thread(target=work, name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        worker_state.should_stop = 0  # type: ignore[assignment]
        thread.join(PATIENCE_AT_END)
    if failed.is_set():
        raise Declined("The worker has stopped by itself. The log says why.")


@contextmanager
def every(seconds: float, what: str, action: Callable[[], None]) -> Iterator[None]:
    """Run an action at intervals in a thread, for as long as the block lasts."""
    done = Event()

    def repeat() -> None:
        while not done.is_set():
            with serial_jobs.surviving(what):
                action()
            done.wait(seconds)

    Thread(target=repeat, name=what, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def watching_for_gaps(
    context: AppContext, closed: Event, pulse: Callable[[bool], None]
) -> AbstractContextManager[None]:
    """Call `pulse` with whether `closed` was set, or the last pulse failed or is overdue."""
    seconds, last = context.settings.sweep_seconds, context.now()

    def look() -> None:
        nonlocal last
        stall = (context.now() - last).total_seconds()  # as after the machine has slept
        overdue = stall > max(PULSES_MISSED * seconds, LONGEST_STALL)
        was_closed, last = closed.is_set() or overdue, context.now()
        closed.clear()
        try:
            pulse(was_closed)
        except Exception:
            closed.set()
            raise

    return every(seconds, "The pulse", look)


@contextmanager
def beat(context: AppContext, app: Celery) -> Iterator[None]:
    """Ask for a sweep at intervals, and serve the metrics, which need only one process."""
    with ExitStack() as running:
        if bind := context.settings.metrics_bind:
            with _bound("FOGPOST_METRICS_BIND", bind):
                running.enter_context(metrics.serving(context, bind))
        with every(context.settings.sweep_seconds, "The beat", lambda: publish(app, "sweep")):
            yield


@contextmanager
def _bound(setting: str, bind: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise Declined(f"Cannot listen on {bind}: {why}. Set {setting} to a free port.") from error


def mail_listeners(context: AppContext, running: ExitStack, put_off: Event | None = None) -> None:
    smtp, lmtp = context.settings.smtp_bind, context.settings.lmtp_bind
    with _bound("FOGPOST_SMTP_BIND", smtp):
        running.enter_context(listener.listening(context, smtp, put_off=put_off))
    if lmtp:
        with _bound("FOGPOST_LMTP_BIND", lmtp):
            running.enter_context(listener.listening(context, lmtp, lmtp=True, put_off=put_off))


@contextmanager
def web_server(context: AppContext, site: WSGIApplication) -> Iterator[None]:
    host, port = host_and_port(context.settings.http_bind)
    proxy: dict[str, Any] = {}
    if context.settings.trusted_proxy:
        proxy["trusted_proxy"] = context.settings.trusted_proxy
        proxy["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-proto x-forwarded-host"
    with _bound("FOGPOST_HTTP_BIND", context.settings.http_bind):
        server = create_server(site, host=host, port=port, ident="Fogpost", **proxy)
    Thread(target=server.run, name="site", daemon=True).start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()  # lets requests under way finish

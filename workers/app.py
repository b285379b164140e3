"""The Celery app and its tasks. Tasks carry ids at most, and may run twice or never."""

import logging
from collections.abc import Callable
from typing import Any

from celery import Celery
from kombu import Connection
from kombu.exceptions import OperationalError

from gm.mail import polling, sending, sorting
from gm.service import deadlines, inbox, outbox, phases, polls
from gm.service.judge import Judge
from gm.service.settings import Settings

log = logging.getLogger(__name__)

SWEEP = "fogpost.sweep"
FIND_WORK = "fogpost.find_work"

# With a prefetch limit, a worker on the in-process broker stalls between batches.
IN_PROCESS: dict[str, Any] = {
    "broker_url": "memory://localhost/",
    "broker_transport_options": {"polling_interval": 0.05},
    "worker_prefetch_multiplier": 0,
}
# A publish to a dead or frozen Redis must fail at once: the sweep finds the work later.
ON_REDIS: dict[str, Any] = {
    "broker_transport_options": {
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 2,
        "socket_keepalive": True,
    },
    "broker_connection_timeout": 1,
    "broker_connection_max_retries": None,
    "worker_prefetch_multiplier": 1,
}


def publish(app: Celery, task: str, *args: int) -> None:
    try:
        app.send_task(task, args)
    except OperationalError as error:
        log.warning("The broker is not answering (%s); the work waits in the database", error)


def broker_answers(settings: Settings) -> bool:
    options = ON_REDIS["broker_transport_options"]
    try:
        with Connection(settings.broker_url, transport_options=options) as connection:
            connection.connect()
    except Exception:  # kombu lets some of Redis's own errors through
        return False
    return True


def make_app(judge: Judge, stopping: Callable[[], bool] = lambda: False) -> Celery:
    """Also points `judge.wake` at the new app. Once `stopping`, no mail server is called."""
    url = judge.settings.broker_url
    app = Celery("fogpost", set_as_current=False)
    app.conf.update(
        ON_REDIS | {"broker_url": url} if url else IN_PROCESS,
        task_default_queue="fogpost",
        task_acks_late=True,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )

    @app.task(name=SWEEP, shared=False)
    def sweep() -> None:
        deadlines.beat(judge)
        with judge.reading() as desk:
            unpolled = polls.is_due(desk)
        if unpolled:
            publish(app, poll_mailbox.name)
        find_work()

    @app.task(name=FIND_WORK, shared=False)
    def find_work() -> None:
        with judge.reading() as desk:
            unread, unsent = inbox.has_unread(desk), outbox.has_due(desk)
            due = phases.due_games(desk)
        if unread:
            publish(app, read_inbox.name)
        if unsent:
            publish(app, send_outbox.name)
        for game_id in due:
            publish(app, resolve.name, game_id)

    @app.task(name="fogpost.resolve", shared=False)
    def resolve(game_id: int) -> None:
        with judge.reading() as desk:
            stale = polls.is_stale(desk, game_id)
        # If a poll is under way, its end wakes the worker for this game again.
        if not stale or (not stopping() and polling.poll(judge)):
            phases.tend(judge, game_id)

    @app.task(name="fogpost.poll_mailbox", shared=False)
    def poll_mailbox() -> None:
        with judge.reading() as desk:
            due = polls.is_due(desk)
        if due and not stopping():
            polling.poll(judge)

    @app.task(name="fogpost.read_inbox", shared=False)
    def read_inbox() -> None:
        sorting.drain(judge, wait=False)

    @app.task(name="fogpost.send_outbox", shared=False)
    def send_outbox() -> None:
        sending.send_all(judge, stopping)

    judge.wake = lambda: publish(app, FIND_WORK)
    return app

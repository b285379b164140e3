"""The Celery app and its tasks. A task only says to look for work, and may come twice or never."""

import logging
import ssl
from collections.abc import Callable
from typing import Any

from celery import Celery
from kombu import Connection
from kombu.exceptions import OperationalError

from gm.mail.inbound import polling, process_inbox
from gm.mail.outbound import sending
from gm.service.core.context import AppContext
from gm.service.core.settings import Settings
from gm.service.ops import imap_schedule, outbox, pruning
from gm.service.play import phases
from gm.service.queues import inbox
from gm.service.uptime import heartbeats, outages
from workers.resolving import Resolver
from workers.serial_jobs import SerialJob, Waker

log = logging.getLogger(__name__)

DEADLINES, INBOX, OUTBOX = QUEUES = ("deadlines", heartbeats.INBOX, heartbeats.OUTBOX)
ROUTES = {
    "sweep": DEADLINES,
    "find_work": DEADLINES,
    "resolve": DEADLINES,
    "poll_mailbox": INBOX,
    "read_inbox": INBOX,
    "prune": INBOX,
    "send_outbox": OUTBOX,
}

IN_PROCESS: dict[str, Any] = {
    "broker_url": "memory://localhost/",
    "broker_transport_options": {"polling_interval": 0.05},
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
}


def publish(app: Celery, task: str) -> None:
    try:
        app.send_task(f"fogpost.{task}", queue=f"fogpost.{ROUTES[task]}")
    except _broker_errors() as error:
        log.warning("The broker is not answering (%s); the work waits in the database", error)


def _broker_errors() -> tuple[type[Exception], ...]:
    from redis import RedisError  # 7 MB, which `serve` does without

    return OperationalError, RedisError


def _broker_tls(settings: Settings) -> dict[str, Any]:
    """Return TLS options, without which kombu checks no certificate. The URL's take precedence."""
    if not settings.broker_url.startswith("rediss://"):
        return {}
    trusted = str(settings.ca_file) if settings.ca_file else None
    return {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True, "ssl_ca_certs": trusted}


def broker_answers(settings: Settings) -> bool:
    options = ON_REDIS["broker_transport_options"]
    try:
        with Connection(
            settings.broker_url, ssl=_broker_tls(settings), transport_options=options
        ) as connection:
            connection.connect()
    except Exception:  # kombu lets some of Redis's own errors through
        return False
    return True


def make_app(context: AppContext, stopping: Callable[[], bool] = lambda: False) -> Celery:
    """Make the app, and point `context.wake` at it. Once `stopping`, no mail server is called."""
    url = context.settings.broker_url
    app = Celery("fogpost", set_as_current=False)
    app.conf.update(
        ON_REDIS | {"broker_url": url} if url else IN_PROCESS,
        broker_use_ssl=_broker_tls(context.settings),
        task_queues={f"fogpost.{name}": {} for name in QUEUES},
        task_default_queue=f"fogpost.{DEADLINES}",
        # A task whose job is in hand returns at once. With a limit, the threads pool stalls.
        worker_prefetch_multiplier=0,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )

    _add_tasks(app, context, stopping)
    context.wake = Waker(lambda: publish(app, "find_work"))
    return app


def _add_tasks(app: Celery, context: AppContext, stopping: Callable[[], bool]) -> None:
    resolver = Resolver(context, stopping)

    def after_deadlines() -> bool:
        resolver.give_way()
        return stopping()

    def poll_mailbox() -> None:
        with context.reading() as tx:
            due = imap_schedule.is_due(tx)
        if due and not stopping():
            polling.poll(context)

    def publish_all(tasks: list[str]) -> None:
        for task in tasks:
            publish(app, task)

    jobs = {
        "sweep": SerialJob("The sweep", lambda: publish_all(sweep(context))),
        "find_work": SerialJob("The search for work", lambda: publish_all(find_work(context))),
        "resolve": SerialJob("A deadline", resolver.round),
        "poll_mailbox": SerialJob("The poll", poll_mailbox),
        "read_inbox": SerialJob(
            "The inbox", lambda: process_inbox.process_available(context, after_deadlines)
        ),
        "send_outbox": SerialJob("The outbox", lambda: sending.send_all(context, after_deadlines)),
        "prune": SerialJob("Pruning", lambda: pruning.prune(context, stopping)),
    }
    for name, job in jobs.items():
        app.task(name=f"fogpost.{name}", shared=False)(job.run)


def sweep(context: AppContext) -> list[str]:
    """Record that the judge is up, end dead leases, and return the tasks that have work."""
    outages.record_sweep(context)
    outbox.end_dead_leases(context)
    return find_work(context, routine=True)


def find_work(context: AppContext, routine: bool = False) -> list[str]:
    with context.reading() as tx:
        wanted = {
            "resolve": bool(phases.due_games(tx, most=1)),
            "read_inbox": inbox.has_unread(tx),
            "send_outbox": outbox.has_due(tx) or (routine and outbox.relay_is_unproven(tx)),
            "poll_mailbox": routine and imap_schedule.is_due(tx),
            "prune": routine and pruning.is_due(tx),
        }
    return [task for task, has_work in wanted.items() if has_work]

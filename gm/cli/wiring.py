"""From the host's settings to a judge, with errors that name their cause."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import click
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, OperationalError

from gm.service.judge import Declined, Judge
from gm.service.settings import Settings


def settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (
            f"FOGPOST_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
            if fault["loc"]
            else fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        )
        raise click.ClickException("\n".join(faults)) from error


@contextmanager
def opened(given: Settings | None = None) -> Iterator[Judge]:
    """What the service declines becomes the command's error."""
    chosen = given or settings()
    try:
        judge = Judge.open(chosen)
    except OSError as error:
        raise click.ClickException(f"FOGPOST_DATA_DIR cannot be used: {error}") from error
    except (ArgumentError, OperationalError, ImportError) as error:
        why = getattr(error, "orig", error)
        raise click.ClickException(f"The database cannot be opened: {why}") from error
    try:
        yield judge
    except Declined as no:
        raise click.ClickException(str(no)) from no
    finally:
        judge.engine.dispose()


def log_to_terminal() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for package in ("gm", "workers"):
        logging.getLogger(package).setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)

"""From the host's settings to a judge, with errors that name their cause."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError

from gm.service.judge import Declined, Judge
from gm.service.settings import Settings
from gm.store.database import TooNew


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
def database_faults() -> Iterator[None]:
    try:
        yield
    except TooNew as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"FOGPOST_DATA_DIR cannot be used: {error}") from error
    except (ArgumentError, DBAPIError, ImportError) as error:
        why = getattr(error, "orig", error)
        if getattr(error, "name", "") == "psycopg":
            why = 'PostgreSQL needs an extra. In a checkout, run: pip install ".[postgres]"'
        raise click.ClickException(f"The database cannot be opened: {why}") from error


@contextmanager
def opened(given: Settings | None = None) -> Iterator[Judge]:
    """What the service declines becomes the command's error."""
    chosen = given or settings()
    with database_faults():
        judge = Judge.open(chosen)
    try:
        yield judge
    except Declined as no:
        raise click.ClickException(str(no)) from no
    finally:
        judge.engine.dispose()

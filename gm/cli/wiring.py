"""From the host's settings to a judge, with errors that name their cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

import click
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from gm.cli import envfile
from gm.service.judge import Declined, Judge
from gm.service.settings import Settings
from gm.store.database import TooNew


def settings() -> Settings:
    try:
        _check_names()
        return Settings()
    except (OSError, UnicodeDecodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise click.ClickException(f"{Path.cwd() / '.env'} cannot be read: {why}.") from error
    except ValidationError as error:
        faults = (
            f"FOGPOST_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
            if fault["loc"]
            else fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        )
        raise click.ClickException("\n".join(faults)) from error


def _check_names() -> None:
    """With its URL misspelt, the judge would run on another database, or post no mail."""
    file = Path(".env")
    given = {name.upper() for name in os.environ}
    given |= envfile.names(file.read_text("utf-8")) if file.is_file() else set()
    known = [name.upper() for name in Settings.model_fields]
    for name in sorted(given):
        prefix, _, rest = name.partition("_")
        if get_close_matches(prefix, ["FOGPOST"], 1, 0.8):
            for meant in get_close_matches(rest, known, 1, 0.8):
                if f"FOGPOST_{meant}" not in given:
                    raise click.ClickException(f"{name} is no setting. Is it FOGPOST_{meant}?")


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
    except OperationalError as error:
        raise click.ClickException(f"The database failed: {error.orig}") from error
    finally:
        judge.engine.dispose()

"""Loads the host's settings and opens the judge, with errors that name their cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

import click
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from gm.cli.common import envfile
from gm.service.core.context import AppContext, Declined
from gm.service.core.settings import Settings
from gm.store import revisions


def settings() -> Settings:
    try:
        _check_names()
        return Settings()
    except (OSError, UnicodeDecodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise click.ClickException(f"{Path.cwd() / '.env'} cannot be read: {why}.") from error
    except ValidationError as error:
        faults = (
            (f"FOGPOST_{str(fault['loc'][0]).upper()}: " if fault["loc"] else "")
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        )
        raise click.ClickException("\n".join(faults)) from error


def _check_names() -> None:
    """Refuse a misspelt setting, which might lead to another database, or to no mail being sent."""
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
    """Turn a failure to open the database into the command's error."""
    try:
        yield
    except revisions.TooNew as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"FOGPOST_DATA_DIR cannot be used: {error}") from error
    except (ArgumentError, DBAPIError, ImportError) as error:
        why = getattr(error, "orig", error)
        if getattr(error, "name", "") == "psycopg":
            why = 'PostgreSQL needs an extra. In a checkout, run: pip install ".[postgres]"'
        raise click.ClickException(f"The database cannot be opened: {why}") from error


def is_named() -> bool:
    """Whether the host has said where the data is, so that the folder does not decide it."""
    return bool({"data_dir", "database_url"} & settings().model_fields_set)


def has_judge(settings: Settings) -> bool:
    """Whether the settings lead to a judge's tables. Nothing is made in finding out."""
    with database_faults():
        if file := settings.database_file:
            try:
                file.stat()
            except FileNotFoundError:
                return False
        return revisions.revision(settings.database()) is not None


def no_judge(settings: Settings) -> str:
    """Return the error text for settings that lead to no judge."""
    if settings.database_url:
        return (
            "There is no judge in the database that FOGPOST_DATABASE_URL names. Check that"
            " setting, or make a new judge there with `fogpost migrate`."
        )
    if "data_dir" in settings.model_fields_set:
        return (
            f"There is no judge in {settings.data_dir.resolve()}. Check FOGPOST_DATA_DIR, or make"
            " a new judge there with `fogpost migrate`."
        )
    return (
        f"There is no judge in {Path.cwd()}. Go to the folder that holds its .env, or make a new"
        " judge here with `fogpost setup`."
    )


def must_have_judge(settings: Settings) -> None:
    if not has_judge(settings):
        raise click.ClickException(no_judge(settings))


@contextmanager
def opened(given: Settings | None = None, create: bool = False) -> Iterator[AppContext]:
    """Open the judge, or with `create` make it. What it declines becomes the command's error."""
    chosen = given or settings()
    if not create:
        must_have_judge(chosen)
    with database_faults():
        context = AppContext.open(chosen)
    try:
        yield context
    except Declined as no:
        raise click.ClickException(str(no)) from no
    except OperationalError as error:
        raise click.ClickException(f"The database failed: {error.orig}") from error
    finally:
        context.engine.dispose()

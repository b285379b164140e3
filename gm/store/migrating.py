"""Runs Alembic on a connection of ours."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def config(connection: Connection) -> Config:
    made = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    made.set_main_option("script_location", folder.replace("%", "%%"))
    return made


def upgrade(connection: Connection, to: str) -> None:
    command.upgrade(config(connection), to)

"""Settings, from FOGPOST_* variables or a .env file. docs/hosting.md describes each."""

import os
import re
import secrets
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+(\.[a-z0-9!#$%&'*+/=?^_`{|}~-]+)*@[a-z0-9.-]+")


def host_and_port(bind: str) -> tuple[str, int]:
    host, _, port = bind.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise ValueError(f"must be host:port, such as 127.0.0.1:8000, not {bind!r}")
    return host.strip("[]"), int(port)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FOGPOST_",
        env_file=".env",
        extra="ignore",
        env_ignore_empty=True,
        hide_input_in_errors=True,  # URLs hold passwords
    )

    data_dir: Path = Path("fogpost-data")
    database_url: str = Field(default="", repr=False)
    broker_url: str = Field(default="", repr=False)
    address: str = "judge@fogpost.localhost"
    base_url: str = ""
    smtp_url: str = Field(default="", repr=False)
    imap_url: str = Field(default="", repr=False)
    http_bind: str = "127.0.0.1:8000"
    smtp_bind: str = "127.0.0.1:8025"
    sweep_seconds: float = Field(default=2, gt=0)
    outage_seconds: float = Field(default=60, gt=0)
    # Where a reply token goes: judge+TOKEN@, judge-TOKEN@, or the subject.
    tokens: Literal["plus", "minus", "subject"] = "plus"
    # The name under which the host's own mail server signs Authentication-Results.
    mail_server_id: str = ""
    mails_per_hour: int = Field(default=120, gt=0)

    @field_validator("address")
    @classmethod
    def _address(cls, address: str) -> str:
        if not ADDRESS.fullmatch(address := address.strip().lower()):
            raise ValueError("must be a plain mail address, such as judge@example.org")
        return address

    @field_validator("base_url")
    @classmethod
    def _base_url(cls, url: str) -> str:
        if url and not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
            raise ValueError("must be the site's URL, such as https://judge.example.org")
        return url.rstrip("/")

    @field_validator("broker_url")
    @classmethod
    def _broker_url(cls, url: str) -> str:
        if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
            raise ValueError("must be a Redis URL, such as redis://127.0.0.1:6379/0")
        return url

    @field_validator("http_bind", "smtp_bind")
    @classmethod
    def _bind(cls, bind: str) -> str:
        host_and_port(bind)
        return bind

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2]

    def folder(self) -> Path:
        """The data folder, made for its owner's eyes alone: it holds every secret of a game."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.data_dir.resolve()

    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.folder() / 'fogpost.db'}"

    def secret_key(self) -> str:
        path = self.folder() / "secret-key"
        if not path.exists():
            draft = path.with_suffix(f".{os.getpid()}")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_hex(32))
            draft.replace(path)
        return path.read_text().strip()

"""Reads survey.toml."""

from pathlib import Path

import msgspec


class Shores(msgspec.Struct, frozen=True):
    channels: list[str]
    necks: list[str]
    canal: str


class Survey(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seeds: dict[str, str]
    narrows: dict[str, str]
    stands: dict[str, str]
    coasts: dict[str, str]
    corners: dict[str, str]
    land: dict[str, str | list[str]]
    sea: dict[str, str | list[str]]
    shores: Shores


SURVEY = msgspec.toml.decode(Path(__file__).with_name("survey.toml").read_bytes(), type=Survey)

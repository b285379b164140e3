"""Moments as a player reads them."""

from datetime import datetime
from zoneinfo import ZoneInfo


def local(moment: datetime, timezone: str, seconds: bool = False) -> str:
    here = moment if timezone == "UTC" else moment.astimezone(ZoneInfo(timezone))
    return f"{here:%a} {here.day} {here:%b %Y, %H:%M}{f':{here:%S}' * seconds} {here:%Z}"

"""A whole game as one file, to move it between hosts. docs/record.md describes the format."""

import hashlib
import secrets
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlmodel import col, select

from gm.games.api import GM
from gm.games.replay import Unsound
from gm.service.accounts import gms
from gm.service.core.loaded_game import LoadedGame, as_json
from gm.service.history import audit_log
from gm.service.ops import record_files
from gm.store import tables
from gm.store.tables import Seat

Rows = list[dict[str, Any]]

# Each table's rows refer only to those of the tables before it.
TABLES: dict[str, Any] = {
    str(table.__tablename__): table
    for table in (
        *(tables.Player, tables.Alias, tables.Game, tables.Seat, tables.Entrant, tables.SeatHolder),
        *(tables.Watcher, tables.Absence, tables.Clock, tables.Journal, tables.Snapshot),
        *(tables.Press, tables.ReplyToken, tables.ApiKey, tables.Inbox, tables.Outbox),
    )
}
# These hold what acts for a player.
KEYS = ("reply_token", "api_key", "inbox", "outbox")
# Columns that mean something only on the host that wrote them.
LOCAL = {
    "player": ("key", "unsubscribe_code", "calendar_code", "sessions"),
    "inbox": ("raw", "account", "for_game"),
    "outbox": ("sender",),
}


class Export(Struct, frozen=True, kw_only=True):
    fogpost_export: Literal[1] = 1
    exported_at: datetime
    position: dict[str, Any] | None
    tables: dict[str, Rows]
    sha256: str = ""  # of all the rest

    def digest(self) -> str:
        rest = msgspec.structs.replace(self, sha256="")
        return hashlib.sha256(msgspec.json.encode(rest, order="sorted")).hexdigest()


def _rows(game: LoadedGame) -> dict[str, Rows]:
    found: dict[str, Rows] = {}

    def take(name: str, column: str, values: set[Any]) -> None:
        table = TABLES[name]
        query = select(table).where(col(getattr(table, column)).in_(values))
        rows = game.db.exec(query.order_by(*table.__table__.primary_key))
        kept = [field for field in table.model_fields if field not in LOCAL.get(name, ())]
        found[name] = [msgspec.to_builtins({f: getattr(row, f) for f in kept}) for row in rows]

    take("game", "id", {game.row.id})
    for name, table in TABLES.items():
        if "game_id" in table.model_fields:
            take(name, "game_id", {game.row.id})
        elif "seat_id" in table.model_fields:
            take(name, "seat_id", {seat["id"] for seat in found["seat"]})
    people = {row.get("player_id") for rows in found.values() for row in rows} - {None}
    take("player", "id", people)
    take("alias", "player_id", people)
    return {name: found[name] for name in TABLES}


def export(game: LoadedGame, with_keys: bool = True) -> str:
    rows = _rows(game)
    if not with_keys:
        rows |= {name: [] for name in (*KEYS, "alias", "watcher")}
        rows["game"][0]["mail_key"] = secrets.token_hex(32)
        if not game.started:  # there are no players yet to be told
            rows["game"][0]["seed"] = secrets.token_hex(32)
        for row in (*rows["seat"], *rows["entrant"]):
            row["password"] = ""
    text = _with_checksum(game, rows)
    try:
        record_files.check(text.encode())
    except Unsound:
        # Old mail is most of a large export, and the game goes on without it.
        unsent = [row for row in rows["outbox"] if not row["sent_at"]]
        return _with_checksum(game, rows | {"inbox": [], "outbox": unsent})
    return text


def _with_checksum(game: LoadedGame, rows: dict[str, Rows]) -> str:
    position = game.rules.position(game.view(GM)) if game.started else None
    whole = Export(exported_at=game.tx.now, position=position, tables=rows)
    whole = msgspec.json.decode(as_json(whole), type=Export)  # as an importer will have it
    sealed = msgspec.structs.replace(whole, sha256=whole.digest())
    return msgspec.json.format(as_json(sealed), indent=1)


def for_gm(game: LoadedGame, gm: Seat, reason: str) -> str:
    """Export a game for its GM, and tell the players: its seed foretells the dice."""
    gms.record_look(game, gm)
    if game.started and game.row.status != "finished":
        what = "taken a copy of the whole game, with the seed of its dice"
        told = audit_log.record(game, audit_log.Attribution.given(audit_log.BY_GM, reason), what)
        audit_log.tell_later(game, told)
    return export(game, with_keys=False)

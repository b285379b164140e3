"""Serve from several processes"""

import base64
import hmac

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("for_game", sa.Integer(), nullable=True))
    op.create_index("ix_inbox_outcome", "inbox", ["outcome", "received_at"])
    _partial("ix_inbox_unread", "inbox", ["id", "for_game"], "read_at IS NULL")

    op.add_column("outbox", sa.Column("sender", sa.String(), nullable=True))
    _partial("ix_outbox_unsent", "outbox", ["id"], "due_at IS NOT NULL")
    _partial("ix_outbox_unsent_to", "outbox", ["address", "id"], "due_at IS NOT NULL")

    for column in ("unsubscribe_code", "calendar_code"):
        op.add_column("player", sa.Column(column, sa.String(), nullable=False, server_default=""))
        op.create_index(f"ix_player_{column}", "player", [column])
    fill = sa.text("UPDATE player SET unsubscribe_code = :u, calendar_code = :c WHERE id = :id")
    connection = op.get_bind()
    for player, key in connection.execute(sa.text('SELECT id, "key" FROM player')).all():
        codes = {"u": _code(key, "unsubscribe"), "c": _code(key, "calendar")}
        connection.execute(fill, {"id": player, **codes})

    if connection.dialect.name == "postgresql":
        op.alter_column("game", "slug", type_=sa.String(collation="C"))
        for table in ("inbox", "outbox", "journal", "snapshot"):
            op.alter_column(table, "id", type_=sa.BigInteger())
            op.execute(f"ALTER SEQUENCE {table}_id_seq AS bigint")


def _partial(name: str, table: str, columns: list[str], where: str) -> None:
    only = sa.text(where)
    op.create_index(name, table, columns, sqlite_where=only, postgresql_where=only)


def _code(key: str, purpose: str) -> str:
    """As in the links that have been mailed."""
    digest = hmac.digest(key.encode(), f'["{purpose}"]'.encode(), "sha256")
    return base64.b32encode(digest).decode().lower()[:20]

"""Keep old games quick"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0006"
down_revision = "0005"

INDEXES = {
    "ix_alias_player_id": "alias player_id",
    "ix_clock_closed": "clock game_id undone closed_position",
    "ix_clock_due": "clock game_id due_at",
    "ix_clock_open": "clock game_id undone closed_at",
    "ix_clock_opened": "clock game_id undone opened_position id",
    "ix_clock_prompt": "clock game_id prompt undone",
    "ix_confirmation_player_id": "confirmation player_id",
    "ix_confirmation_seat_id": "confirmation seat_id",
    "ix_entrant_player_id": "entrant player_id",
    "ix_game_status": "game status id",
    "ix_inbox_account_time": "inbox account received_at outcome",
    "ix_inbox_seat": "inbox seat_id id",
    "ix_inbox_seat_time": "inbox seat_id received_at",
    "ix_journal_overrides": "journal game_id position",
    "ix_outbox_game_time": "outbox game_id created_at",
    "ix_outbox_seat": "outbox seat_id id",
    "ix_outbox_unsent_seat": "outbox seat_id id failure",
    "ix_press_game": "press game_id id",
    "ix_press_sender": "press game_id sender sent_at",
    "ix_seat_offered": "seat offered",
    "ix_watcher_player_id": "watcher player_id",
}
PARTIAL = {
    "ix_journal_overrides": sa.text("""entry LIKE '%"reason%'"""),
    "ix_outbox_unsent_seat": sa.text("due_at IS NOT NULL"),
}
REPLACED = "ix_clock_game_id ix_inbox_account ix_inbox_seat_id ix_outbox_game_id ix_press_game_id"


def upgrade() -> None:
    for name, words in INDEXES.items():
        (table, *columns), where = words.split(), PARTIAL.get(name)
        op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
    for name in REPLACED.split():
        op.drop_index(name)
    op.add_column("seat", sa.Column("unread_press", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column(
        "seat", sa.Column("unseen_draw", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "form_answer",
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("request_hash", sa.String(), nullable=False),
        sa.Column("answer", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", UTCDateTime(), nullable=False, index=True),
    )
    op.add_column("player", sa.Column("failed_at", UTCDateTime()))
    op.add_column("player", sa.Column("sessions", sa.JSON(), nullable=False, server_default='[""]'))
    op.add_column(
        "absence", sa.Column("refunded", sa.Integer(), nullable=False, server_default="0")
    )
    op.add_column("absence", sa.Column("zone", sa.String(), nullable=False, server_default=""))
    op.add_column("absence", sa.Column("gave", sa.JSON(), nullable=False, server_default="[]"))
    for table, flag in (("watcher", "as_gm"), ("api_key", "console")):
        op.add_column(
            table, sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        )

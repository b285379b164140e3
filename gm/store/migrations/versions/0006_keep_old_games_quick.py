"""Keep old games quick"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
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

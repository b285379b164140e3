"""Play games of turns"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("clock", sa.Column("share", sa.Float(), nullable=False, server_default="1"))
    op.add_column("clock", sa.Column("renewed_at", UTCDateTime(), nullable=True))
    op.add_column("clock", sa.Column("renewed_position", sa.Integer(), nullable=True))
    op.add_column("clock", sa.Column("invitations", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column(
        "reply_token", sa.Column("invitation", sa.Integer(), nullable=False, server_default="0")
    )

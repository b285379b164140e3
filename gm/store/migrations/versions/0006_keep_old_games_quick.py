"""Keep old games quick"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("seat", sa.Column("unread_press", sa.JSON(), nullable=False, server_default="{}"))

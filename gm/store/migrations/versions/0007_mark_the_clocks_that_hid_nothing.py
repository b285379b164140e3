"""Mark the clocks that hid nothing"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "clock", sa.Column("hid_nothing", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index(
        "ix_clock_hid", "clock", ["game_id", "undone", "hid_nothing", "opened_position", "id"]
    )

"""Alembic's entry. `python -m gm.store.revise` writes a new revision."""

from alembic import context

from gm.store import tables

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=tables.Row.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()

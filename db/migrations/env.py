"""Alembic's entry point. The connection and its transaction come from `db.migrations`."""

from alembic import context

from db.tables import whole_schema

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=whole_schema(),
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()

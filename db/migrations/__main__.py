"""Drafts the next migration from the tables: `python -m db.migrations 0006 subject`."""

import sys

from alembic import command
from sqlalchemy import create_engine

from db import migrations

if __name__ == "__main__":
    number, subject = sys.argv[1:]
    with create_engine("sqlite://").begin() as connection:
        migrations.upgrade(connection)
        command.revision(migrations.configuration(connection), subject, autogenerate=True, rev_id=number)

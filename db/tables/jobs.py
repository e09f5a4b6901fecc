"""Background work. The queue forgets a task once a worker takes it, so its state is kept here."""

from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Integer, LargeBinary, String, Table

from db.tables.base import Id, metadata, now, reference

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", String(32), nullable=False),
    Column("owner_id", Id, ForeignKey("users.id"), nullable=False),
    Column("dataset_id", Id, reference("datasets"), index=True),
    Column("state", String(16), nullable=False, index=True),
    Column("done", Integer, nullable=False, default=0),
    Column("total", Integer, nullable=False),
    Column("message", JSON(none_as_null=True)),  # [English, Chinese]
    Column("detail", JSON, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("updated_at", DateTime, nullable=False, default=now, onupdate=now),
    sqlite_autoincrement=True,
)

# The work that a job has left. A step is deleted in the transaction that stores its result.
job_steps = Table(
    "job_steps",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Id, reference("jobs"), nullable=False, index=True),
    Column("handler", String(32), nullable=False),
    Column("in_order", Boolean, nullable=False),  # the job's next such step waits for this one
    Column("state", String(16), nullable=False),  # waiting, ready or running
    Column("attempt", Integer, nullable=False, default=0),  # only the latest attempt may finish the step
    Column("heartbeat", DateTime),
    sqlite_autoincrement=True,
)

# Apart from its step, which SQLite would otherwise write out whole at each heartbeat.
job_payloads = Table(
    "job_payloads",
    metadata,
    Column("step_id", Id, reference("job_steps"), primary_key=True),
    Column("payload", LargeBinary, nullable=False),
)

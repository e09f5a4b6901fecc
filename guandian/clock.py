"""Recorded times as people read them. The store keeps them in UTC, with no zone."""

from datetime import UTC, datetime


def local_time(stored: datetime) -> datetime:
    return stored.replace(tzinfo=UTC).astimezone()

"""The schema, one module a subject."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from db.tables.base import metadata


def whole_schema() -> MetaData:
    """Every subject's tables, so that migrations and backups cannot miss a new one."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return metadata

"""Run by Alembic: from `intan migrate` with a connection, or from `alembic revision --autogenerate`."""

from contextlib import nullcontext
from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

from intan_app import features
from intan_app.core.store.base import Base
from intan_app.core.store.connection import store


def render_item(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """Write our column types as the plain types beneath them, so that a migration never imports the app."""
    return f"sa.{type(item.impl).__name__}()" if kind == "type" and isinstance(item, TypeDecorator) else False


features.load()
given = context.config.attributes.get("connection")
with nullcontext(given) if given else store().writer.begin() as connection:
    context.configure(
        connection, target_metadata=Base.metadata, render_as_batch=True, render_item=render_item
    )
    context.run_migrations()

"""The declarative base and the column types that both databases share."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    DateTime,
    Dialect,
    Double,
    MetaData,
    Text,
    TypeDecorator,
    and_,
    exists,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from sqlalchemy.sql.functions import FunctionElement

from intan.plain import adapter, plain, typed


def now() -> datetime:
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets time zones, so neither database is told of one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Json(TypeDecorator[Any]):
    """A dataclass or other typed value as JSON text. Assign a new value to change it."""

    impl = Text
    cache_ok = True

    def __init__(self, annotation: Any = Any) -> None:
        super().__init__()
        self.annotation = annotation

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(plain(value), separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else typed(self.annotation, json.loads(value))

    def compare_values(self, x: Any, y: Any) -> bool:
        return x is y


def warm_up_models() -> None:
    """Do now what each table's first reading would, so that forked processes need not."""
    for mapper in Base.registry.mappers:
        select(mapper).compile()
        for column in mapper.columns:
            if isinstance(column.type, Json):
                adapter(column.type.annotation)


CreatedAt = Annotated[datetime, mapped_column(default=now)]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, float: Double, datetime: Moment}


class Record(Base):
    """A row with a number that is never used again, so that an old link cannot lead to new data."""

    __abstract__ = True
    __table_args__: Any = {"sqlite_autoincrement": True}

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)

    @classmethod
    def unreferenced(cls) -> ColumnElement[bool]:
        """True of the rows that no other row needs. Rows deleted along with them do not count."""
        keys = (key for table in cls.metadata.tables.values() for key in table.foreign_keys)
        needing = (
            key.parent for key in keys if key.column.table is cls.__table__ and key.ondelete != "CASCADE"
        )
        return and_(*(~exists().where(column == cls.id) for column in needing))


Row = TypeVar("Row", bound=Record)


def added(db: Session, row: Row) -> Row:
    """Flushed, so that it has its id."""
    db.add(row)
    db.flush()
    return row


class database_clock(FunctionElement[float]):
    """Seconds since 1970 by the database, the one clock that all workers share."""

    type = Double()
    inherit_cache = True


@compiles(database_clock, "sqlite")
def _sqlite_clock(*_args: Any, **_options: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(database_clock, "postgresql")
def _postgres_clock(*_args: Any, **_options: Any) -> str:
    return "CAST(extract(epoch FROM clock_timestamp()) AS double precision)"

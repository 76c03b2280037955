"""Which rows go with an item, and which items need each other, read from the foreign keys.

An item is a row of an ``InProject`` table. Its parts are the other rows that cascade from it.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Column, ColumnElement, ForeignKey, Table, select
from sqlalchemy.orm import Session

from intan_app.team.projects.models import InProject

Kind = type[InProject]
Item = tuple[Kind, int]
# Each step goes from one column to another of equal value.
Path = tuple[tuple[Column[Any], Column[Any]], ...]


@dataclass(frozen=True)
class Part:
    table: Table
    path: Path  # From the item's own table.


@dataclass(frozen=True)
class Need:
    """Items of one kind cannot do without those of another that the path leads to."""

    start: Kind
    end: Kind
    path: Path


@cache
def kinds() -> list[Kind]:
    models = (mapper.class_ for mapper in InProject.registry.mappers)
    return sorted(
        (model for model in models if issubclass(model, InProject)), key=lambda kind: kind.__tablename__
    )


@cache
def parts(kind: Kind) -> list[Part]:
    """The kind's own table, then all that cascade from it."""
    tables = InProject.metadata.tables
    found = [Part(tables[kind.__tablename__], ())]
    item_tables = {each.__tablename__ for each in kinds()}
    for part in found:
        passed = {part.table.name, *(start.table.name for start, _ in part.path)}
        for key in _keys_to(part.table):
            if key.ondelete == "CASCADE" and key.parent.table.name not in item_tables | passed:
                found.append(Part(key.parent.table, (*part.path, (key.column, key.parent))))
    return found


def reached(kind: Kind, ids: Collection[int], path: Path) -> ColumnElement[bool]:
    """True of the rows at the path's end that it leads to from these items."""
    condition: ColumnElement[bool] = kind.id.in_(ids)
    for start, end in path:
        condition = end.in_(select(start).where(condition).correlate(None))
    return condition


def with_needed(db: Session, items: Collection[Item]) -> set[Item]:
    """The items, and all that they cannot do without."""
    return _closure(db, items, _needs())


def with_dependents(db: Session, items: Collection[Item]) -> set[Item]:
    """The items, and all that cannot do without them."""
    return _closure(db, items, [Need(need.end, need.start, _backwards(need.path)) for need in _needs()])


def ids_of(kind: Kind, items: Collection[Item]) -> list[int]:
    return [id for each, id in items if each is kind]


def _closure(db: Session, items: Collection[Item], needs: Collection[Need]) -> set[Item]:
    found, fresh = set(items), set(items)
    while fresh:
        fresh = {
            (need.end, id)
            for need in needs
            if (ids := ids_of(need.start, fresh))
            for id in db.scalars(select(need.end.id).where(reached(need.start, ids, need.path)))
        } - found
        found |= fresh
    return found


@cache
def _needs() -> list[Need]:
    owners = [(kind, part) for kind in kinds() for part in parts(kind)]
    return [
        Need(kind, other, (*part.path, (key.parent, key.column), *_backwards(target.path)))
        for kind, part in owners
        for key in part.table.foreign_keys
        for other, target in owners
        if key.column.table is target.table
        and key.ondelete != "SET NULL"
        and not (other is kind and key.ondelete == "CASCADE" and part.path)  # Its own parent.
    ]


def _keys_to(table: Table) -> Iterator[ForeignKey]:
    every = (key for each in table.metadata.tables.values() for key in each.foreign_keys)
    return (key for key in every if key.column.table is table)


def _backwards(path: Path) -> Path:
    return tuple((end, start) for start, end in reversed(path))

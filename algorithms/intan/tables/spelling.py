"""Stored cells back into text."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from intan.arrays import Floats
from intan.tables.options import ColumnType

EPOCH = datetime(1970, 1, 1)


def spell_number(number: float) -> str:
    """The shortest text that reads back as this number: 1, never 1.0."""
    return repr(number + 0.0).removesuffix(".0")


def spell_date(seconds: float) -> str:
    return str(EPOCH + timedelta(seconds=seconds)).removesuffix(" 00:00:00")


def spell_cells(cells: Floats, kind: ColumnType, names: Sequence[str]) -> list[str]:
    spell = {"numeric": spell_number, "date": spell_date}.get(kind, lambda code: names[int(code)])
    return ["" if math.isnan(cell) else spell(cell) for cell in cells.tolist()]

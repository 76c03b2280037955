"""The values of a categorical column: their order, their spelling, and changing them."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from intan.arrays import Floats, Ints
from intan.tables.numbers import read_number
from intan.tables.schema import Column
from intan.tables.spelling import spell_number

MOST_SORTED_NATURALLY = 10_000


def natural_order(texts: Collection[str]) -> list[str]:
    """2 before 10, and "stage 2" before "stage 10"."""
    return sorted(texts, key=_natural_key if len(texts) <= MOST_SORTED_NATURALLY else None)


def _natural_key(text: str) -> tuple[float, str, str]:
    number = read_number(text)
    padded = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text.casefold())
    return (np.inf if number is None else number, padded, text)


def case_variants(texts: Sequence[str], counts: Ints) -> list[list[int]]:
    """Positions of the texts that differ only in letter case, the commonest first."""
    alike = defaultdict(list)
    for index in np.argsort(-counts, kind="stable").tolist():
        alike[texts[index].casefold()].append(index)
    return [variants for variants in alike.values() if len(variants) > 1]


def may_merge(spellings: Sequence[str]) -> bool:
    """Case is an accident in words, but it is the meaning in genotypes (Aa, aa) and single letters."""
    folded = spellings[0].casefold()
    doubled = folded[::2] == folded[1::2]
    return folded in ("no", "да", "м", "ж") or (len(folded) > 2 and not doubled)


def make_categorical(column: Column, cells: Floats) -> None:
    if column.type == "numeric":
        known = ~np.isnan(cells)
        numbers, cells[known] = np.unique(cells[known], return_inverse=True)
        column.levels = [spell_number(number) for number in numbers.tolist()]
    if column.type != "date":
        column.type = "categorical"


def relabel(column: Column, cells: Floats, new_names: Sequence[str]) -> None:
    """Give each level a new name. Levels that share one merge, and those that no row has are dropped."""
    known = ~np.isnan(cells)
    codes = cells[known].astype(np.intp)
    column.levels = natural_order({new_names[code] for code in np.unique(codes).tolist()})
    position = {level: code for code, level in enumerate(column.levels)}
    cells[known] = np.array([position.get(name, np.nan) for name in new_names])[codes]

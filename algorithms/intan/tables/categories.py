"""The values of a categorical column: their order, their spelling, and their match in a second file."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from intan.arrays import Floats
from intan.tables.numbers import read_number, spell_number
from intan.tables.schema import Column

MOST_SORTED_NATURALLY = 10_000
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def natural_order(texts: Collection[str]) -> list[str]:
    """2 before 10, and "stage 2" before "stage 10"."""
    return sorted(texts, key=_natural_key if len(texts) <= MOST_SORTED_NATURALLY else None)


def _natural_key(text: str) -> tuple[float, str, str]:
    number = read_number(text)
    padded = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text.casefold())
    return (np.inf if number is None else number, padded, text)


def bare_spelling(text: str) -> str:
    """Without full-width letters or a final dot."""
    text = text if text.isascii() else text.translate(_NARROW)
    return text[:-1] if len(text) > 1 and text[-1] in ".。" and text[-2] != "." else text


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


def counterparts(new_names: Sequence[str], known: Iterable[str]) -> dict[str, int]:
    """Where each known column stands among the new ones. An exact name wins over one in another case."""
    exact, trained = {name: at for at, name in enumerate(new_names)}, dict.fromkeys(known)
    loose = {name.casefold(): at for name, at in exact.items() if name not in trained}
    found = {name: exact.get(name, loose.get(name.casefold())) for name in trained}
    return {name: at for name, at in found.items() if at is not None}


def as_known(texts: Sequence[str], known: Collection[str]) -> list[str]:
    """Each text as ``known`` spells it, if at all: 7 may be "007" and "ILL" is "ill", but AA is not Aa."""
    unknown = set(texts).difference(known, [""])
    keys = {name: _loosely(name) for name in known} if unknown else {}
    counts = Counter(keys.values())
    loose = {key: name for name, key in keys.items() if counts[key] == 1}  # Beside "07", 7 is neither.
    respelled = {text: loose.get(_loosely(text), text) for text in unknown}
    return [respelled.get(text, text) for text in texts]


def coded(texts: Sequence[str], levels: Sequence[str]) -> tuple[list[float], list[str]]:
    """Each text's position among ``levels``, or NaN; and the texts that are neither there nor empty."""
    positions, names = {level: float(code) for code, level in enumerate(levels)}, as_known(texts, levels)
    unseen = [name for name in dict.fromkeys(names) if name and name not in positions]
    return [positions.get(name, float("nan")) for name in names], unseen


def _loosely(level: str) -> float | str:
    level = bare_spelling(level)
    number = read_number(level)
    return number if number is not None else level.casefold() if may_merge([level]) else level

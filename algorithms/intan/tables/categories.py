"""The values of a categorical column: their order, their spelling, and their match in a second file."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from intan.arrays import Floats
from intan.tables.numbers import is_number, read_number, spell_number
from intan.tables.schema import Column

MOST_SORTED_NATURALLY = 10_000
_TRUTHS = {
    word: meaning
    for meaning, words in ((True, "1 true t yes y да истина"), (False, "0 false f no n нет ложь"))
    for word in words.split()
}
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
    """Where each known column stands among the new ones: under its name, or as another program respelt it."""
    exact, trained = {name: at for at, name in enumerate(new_names)}, list(dict.fromkeys(known))
    found = {name: exact[name] for name in trained if name in exact}
    for key in (str.casefold, _without_separators, _as_in_r):
        if len(found) in (len(trained), len(exact)):
            break
        taken, rivals = set(found.values()), Counter(map(key, trained))
        free = [(key(name), name, at) for name, at in exact.items() if at not in taken]
        rivals.update(spelling for spelling, _name, _at in free)
        places = {spelling: (name, at) for spelling, name, at in free if rivals[spelling] == 2}
        for name in trained:
            other, at = places.get(key(name), ("", -1))
            # CD4+ and CD4- are both CD4. in R, which makes neither the other.
            if other and name not in found and (key is not _as_in_r or key(name) in (name, other)):
                found[name] = at
    return {name: found[name] for name in trained if name in found}


def _without_separators(name: str) -> str:
    """Those between digits stay: 1.5 is not 15."""
    spaced = re.sub(r"(?:[\s._,/()\[\]]|(?<=\w)-(?=\w))+", " ", name.casefold())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


def _as_in_r(name: str) -> str:
    return re.sub(r"\W", ".", name if re.match(r"[^\W\d_]|\.", name) else f"X{name}")


def truth(text: str) -> bool | None:
    return _TRUTHS.get(text.strip().casefold())


def as_known(texts: Sequence[str], known: Collection[str]) -> list[str]:
    """Each text as ``known`` spells it: 7 may be "007", "ILL" is "ill", 1 is True; AA is not Aa."""
    unknown = set(texts).difference(known, [""])
    keys = {name: _loosely(name) for name in known} if unknown else {}
    counts = Counter(keys.values())
    loose = {key: name for name, key in keys.items() if counts[key] == 1}  # Beside "07", 7 is neither.
    respelled = {text: loose.get(_loosely(text), text) for text in unknown}
    meanings = {truth(name): name for name in known} if unknown and len(known) == 2 else {}
    if meanings.keys() == {True, False} and all(
        truth(text) is not None for text in unknown if is_number(text)
    ):
        respelled |= {text: meanings[truth(text)] for text in unknown if truth(text) is not None}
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

"""Match a second file's columns and values to those of the table that a method learnt from."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from intan.tables.categories import may_merge
from intan.tables.numbers import read_number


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
    """Each text's position among ``levels``, or NaN; and the texts that are neither there nor gaps."""
    positions, names = {level: float(code) for code, level in enumerate(levels)}, as_known(texts, levels)
    unseen = [name for name in dict.fromkeys(names) if name and name not in positions]
    return [positions.get(name, float("nan")) for name in names], unseen


def _loosely(level: str) -> float | str:
    number = read_number(level)
    return number if number is not None else level.casefold() if may_merge([level]) else level

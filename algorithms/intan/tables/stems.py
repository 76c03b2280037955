"""A group that is written only inside the ids, as the patient is in P01-1, P01-2, P02-1."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from intan.audit.sheet import LARGEST_GROUP, Measurements, likeness
from intan.messages import phrase
from intan.tables import names
from intan.tables.grid import Grid

COLUMN = "group id"
FEWEST_GROUPS = 6
FEW_ENDINGS = 12
COLUMNS_TRIED = 30
ALIKE = 0.1
SAMPLE = 200
_STEM_AND_ENDING = re.compile(r"(.*\w)[-_./# ]+([^\W_]{1,10})|(.*\d)([^\W\d_])")
_DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}\b.*")

GROUP_FROM_IDS = phrase(
    "table_group_from_ids",
    "The ids in {ids:q} look like repeated measurements of objects such as {stem:q}, "
    "so the column {name:q} was made from them.",
)


def add_group_column(grid: Grid, fewest: int = FEWEST_GROUPS) -> None:
    """Beside the ids. Its name then makes it the group, which the user may undo as for any column."""
    if grid.source != "table":
        return
    for at in np.flatnonzero(np.isnan(grid.cells[0]))[:COLUMNS_TRIED].tolist():
        if (stems := _stems(grid, at, fewest)) and not _is_told(grid, at, stems):
            made = GROUP_FROM_IDS(name=COLUMN, ids=grid.names[at], stem=stems[0])
            grid.notices.append(made)
            grid.insert_column(at + 1, COLUMN, stems)
            return


def _stems(grid: Grid, at: int, fewest: int) -> list[str] | None:
    """If the column's texts all differ, and are many stems that repeat with various endings."""
    for cells in (grid.cells[:SAMPLE, at], grid.cells[:, at]):  # The sample spares a million other names.
        if not np.isnan(cells).all():
            return None
        texts = grid.words.spell(cells)
        if len(set(texts)) < len(texts):
            return None
        stems, endings = zip(*map(_split, texts), strict=True)
        if not any(endings):
            return None
    if not fewest <= len(set(stems)) < 0.9 * len(stems) or _DATE.fullmatch(texts[0]):
        return None
    named = names.is_id(grid.names[at]) or any(map(str.isalpha, stems[0]))  # Not a version or a range.
    plainly = named and (fewest == 1 or (len(set(endings)) <= FEW_ENDINGS and at < 3))
    return list(stems) if plainly or (fewest > 1 and _rows_are_alike(grid, stems)) else None


def _rows_are_alike(grid: Grid, stems: Sequence[str]) -> bool:
    """As those of one object are, and those that only share a prefix, such as a study's, are not."""
    _, codes, sizes = np.unique(stems, return_inverse=True, return_counts=True)
    if sizes.max() > LARGEST_GROUP * len(codes) or len(sizes) > 0.6 * len(codes):
        return False
    numbers = np.flatnonzero(~np.isnan(grid.cells[:SAMPLE]).all(axis=0)).tolist()
    least = max(ALIKE, 2 / np.sqrt(len(codes) - len(sizes)))
    with np.errstate(all="ignore"):
        return likeness(Measurements.of(grid.cells, numbers, [True] * len(numbers)).finest.X, codes) > least


def _split(text: str) -> tuple[str, str]:
    found = _STEM_AND_ENDING.fullmatch(text)
    return (found[1] or found[3], found[2] or found[4]) if found else (text, "")


def _is_told(grid: Grid, ids: int, stems: list[str]) -> bool:
    """Whether another column is the group already, or the stems are only the classes."""
    for at, name in enumerate(grid.names):
        if at != ids and names.is_group(name):
            return True
        if at == len(grid.names) - 1 or names.suggests_target(name):
            cells = grid.column(at)
            of_stem, of_class = Counter(stems), Counter(cells)
            pairs = Counter(zip(stems, cells, strict=True)).items()
            matched = sum(n for (stem, name), n in pairs if n == of_stem[stem] == of_class[name])
            if matched >= 0.75 * len(cells):
                return True
    return False

"""Rules for ticks, gap words and spellings, each with its notice. ``reader.STEPS`` gives their order."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from intan.messages import phrase
from intan.tables import names
from intan.tables.categories import bare_spelling, may_merge
from intan.tables.cells import FEW_VALUES, MOST_CATEGORIES, Cells, missing_marks
from intan.tables.grid import blank
from intan.tables.numbers import read_number, spell_number

_TICKS = "x х × ✓ ✔ ☑ ✅ √ v + * • ● 1 y yes true checked present д да есть истина ja oui si sí 是 有"
TICKS = frozenset(_TICKS.split())
DASHES = frozenset(["-", "--", "–", "—", "−"])
NOES = DASHES | {"0", "n", "no", "false", "нет"}


def mark_missing_values(cells: Cells) -> None:
    marks = missing_marks(cells.grid, cells.name)
    if (coded := np.isin(cells.values, marks.numbers)).any():
        cells.values[coded] = cells.grid.words.cells(list(map(spell_number, cells.values[coded].tolist())))
        cells.gather_words()
    cells.missing = cells.where(marks.among_numbers)
    if marks.numbers:
        cells.missing |= cells.where(lambda text: read_number(text) in marks.numbers)


TICKED = phrase("table_ticks", "In {names:q}, cells are ticked or empty, so an empty cell was read as no.")


def read_ticks(cells: Cells) -> None:
    """A mark or nothing is yes or no."""
    if len(cells.texts) > FEW_VALUES or cells.kind in ("text", "date"):
        return
    empty = blank(cells.values)
    # An empty class is unknown, as is what a labels file does not give.
    declared = cells.known or cells.name in cells.grid.levels or names.target_rank(cells.name) == 0
    if cells.grid.free_layout and not declared and empty.any() and cells.filled:
        ticks = TICKS | {cells.name.casefold()}
        if (
            cells.missing.any()
            or (cells.plain != 1).any()
            or not cells.where(lambda text: text.casefold() in ticks).all()
        ):
            return
        if not cells.texts and cells.kind != "categorical":
            cells.notation |= {"tick": "1", "blank": "0"}
        elif cells.kind != "numeric":
            tick = cells.texts[int(cells.counts.argmax())] if cells.texts else "1"
            no = "нет" if re.search("[а-я]", cells.name.lower()) else "no"
            cells.notation |= {"tick": tick, "blank": no}
    if "blank" in cells.notation:
        meant = dict.fromkeys(TICKS, cells.notation["tick"])
        meant |= dict.fromkeys([*NOES, ""], cells.notation["blank"])
        texts = cells.grid.words.spell(cells.values)
        cells.values[:] = cells.grid.words.cells([meant.get(text.casefold(), text) for text in texts])
        cells.gather_words()
        mark_missing_values(cells)
        cells.note(TICKED(names=[cells.name]))


DASHED = phrase("table_dashes", "In {names:q}, a dash was read as no, not as a gap.")


def read_dashes(cells: Cells) -> None:
    """Beside a plus, or beside one other answer, a dash is an answer too."""
    marks = missing_marks(cells.grid, cells.name)
    if cells.known or cells.kind in ("numeric", "date") or len(cells.texts) > MOST_CATEGORIES:
        return
    dashes = cells.where(lambda text: text in DASHES and not marks.is_chosen(text))
    others = {text.casefold() for text in cells.present if text not in DASHES}
    others |= set(map(spell_number, np.unique(cells.plain)[:2].tolist()))
    alone = (
        cells.grid.free_layout and len(others) == 1 and (others <= TICKS or read_number(min(others)) is None)
    )
    signed = any(text.startswith("+") and read_number(text) is None for text in others)
    if dashes.any() and (alone or signed) and not (alone and others <= NOES):
        cells.declared |= DASHES
        cells.may_be_number = False
        if not signed:
            cells.texts = ["-" if text in DASHES else text for text in cells.texts]
            cells.note(DASHED(names=[cells.name]))


def keep_words_as_values(cells: Cells) -> None:
    """Among words "unknown" is an answer, and so is whatever the file or the training table declares."""
    if cells.kind not in ("numeric", "date"):
        marks = missing_marks(cells.grid, cells.name)
        for index in np.flatnonzero(cells.missing):
            text = cells.texts[index]
            usual = marks.among_words(text) and text not in cells.declared
            cells.missing[index] = usual or marks.is_chosen(text) or read_number(text) in marks.numbers


SPELLINGS_MERGED = phrase(
    "table_spellings_merged",
    "In {names:q}, values that differ only in a final dot or in full-width letters were merged: {values:q}.",
)


def merge_spellings(cells: Cells) -> None:
    if not cells.grid.levels.get(cells.name):
        for spellings in _variants(cells, bare_spelling):
            cells.note(SPELLINGS_MERGED(names=[cells.name], values=spellings))
            plainest = next((text for text in spellings if text == bare_spelling(text)), spellings[0])
            cells.texts = [plainest if text in spellings else text for text in cells.texts]


CASE_MERGED = phrase(
    "table_case_merged", "In {names:q}, values that differ only in letter case were merged: {values:q}."
)
CASE_KEPT = phrase(
    "table_case_kept", "In {names:q}, the values {values:q} differ only in letter case and were kept apart."
)


def merge_letter_case(cells: Cells) -> None:
    """Each word takes the spelling that its column uses most."""
    keep = cells.options.keep_case
    for spellings in () if keep else _variants(cells, str.casefold):
        merge = keep is False or (may_merge(spellings) and not cells.grid.levels.get(cells.name))
        cells.grid.guesses["keep_case"] = not merge
        cells.note((CASE_MERGED if merge else CASE_KEPT)(names=[cells.name], values=spellings))
        if merge:
            cells.texts = [spellings[0] if text in spellings else text for text in cells.texts]


def _variants(cells: Cells, key: Callable[[str], str]) -> list[list[str]]:
    """A category's spellings that share a key, the commonest first. New rows are matched later."""
    if cells.known or cells.kind not in (None, "categorical") or len(cells.texts) > MOST_CATEGORIES:
        return []
    sizes: Counter[str] = Counter()
    for index in np.flatnonzero(~cells.missing):
        sizes[cells.texts[index]] += cells.counts[index]
    alike: dict[str, list[str]] = {}
    for text, _ in sizes.most_common():
        alike.setdefault(key(text), []).append(text)
    return [spellings for spellings in alike.values() if len(spellings) > 1]

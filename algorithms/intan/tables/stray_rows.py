"""Rows of a sheet that are no objects: units, summaries and footnotes. In doubt a row is kept."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.messages import counted, phrase
from intan.tables import names
from intan.tables.grid import MOST_NAMES_KEPT, Grid, word_positions
from intan.tables.numbers import holds_numbers, is_number, is_word, read_number, spell_number
from intan.tables.quantities import split_quantity
from intan.tables.sheet import LINES_BELOW, LINES_INSIDE

SAMPLE = 50  # Rows or columns looked at.
MOST_LINES_BELOW = 20
MOST_LINES_UNDER_HEADER = 3
MOST_WORDS_SEARCHED = 20_000
MOST_UNNAMED = 5
MOST_SUMMARIES = 2_000
_NOTE = re.compile(
    r"[*†‡¹²³]|(foot)?notes?\b|sources?:|legend|abbreviations|примечани|прим\.|источник\w*:|обозначения|.*:$",
    re.IGNORECASE,
)
_NOT_MEASURED = re.compile(r"(not?|не|нет) .+", re.IGNORECASE)


def _texts(grid: Grid, row: int) -> list[str]:
    return grid.words.spell(grid.cells[row, _judged(grid)])


def _drop(grid: Grid, rows: Mask) -> None:
    grid.keep_rows(~rows)
    grid.guesses["keep_all_rows"] = False


def _is_prose(text: str) -> bool:
    return is_word(text) and not any(split_quantity(text))


def _judged(grid: Grid) -> list[int]:
    width = len(grid.names)
    return [*range(min(width, SAMPLE) - 1), width - 1]


def _is_like_others(grid: Grid, row: int, others: slice) -> bool:
    """Whether a row has a class or a category of the other rows, or an id written as theirs are."""
    for at, text in zip(_judged(grid), _texts(grid, row), strict=True):
        if is_word(text):
            column = grid.cells[others, at]
            if (column.view(np.int64) == grid.cells[row, at].view(np.int64)).any():
                return True
            shapes = [re.sub(r"\d+", "0", each) for each in (text, *grid.words.spell(column[:SAMPLE]))]
            if "0" in shapes[0] and shapes.count(shapes[0]) > len(shapes) / 2:
                return True
    return False


def _holds_numbers(grid: Grid, rows: slice) -> Mask:
    columns = (grid.words.spell(grid.cells[rows, at]) for at in _judged(grid))
    return np.array(list(map(holds_numbers, columns)))


def drop_footnotes(grid: Grid) -> None:
    """From the first remark under the table on, provided that no row after it is like the table's."""
    rows = end = len(grid.cells)
    if not grid.free_layout or grid.options.keep_all_rows:
        return
    top = max(rows - MOST_LINES_BELOW, 1)
    numbers_below = False
    for row in range(rows - 1, top - 1, -1):
        texts = [text for text in _texts(grid, row) if text]
        if not texts or _is_like_others(grid, row, slice(row)):
            break
        if not all(map(_is_prose, texts)):
            numbers_below = True
            if len(texts) > len(_judged(grid)) / 2 or not _is_prose(texts[0]):
                break
        if _NOTE.match(texts[0]) if numbers_below else _is_remark(grid, row):
            end = row if not numbers_below or texts[0][0].isalpha() or len(texts) == 1 else end
    if end < rows:
        grid.notices.append(LINES_BELOW(count=rows - end, lines=grid.lines[end:]))
        _drop(grid, np.arange(rows) >= end)


def _is_remark(grid: Grid, row: int) -> bool:
    """Of a row of words alone: marked as a note, set off by an empty line, or unlike the cells above."""
    texts, above = _texts(grid, row), slice(max(row - SAMPLE, 0), row)
    filled = np.flatnonzero(list(map(bool, texts)))
    first, numeric = texts[filled[0]], _holds_numbers(grid, above)
    if len(filled) > len(texts) / 2 and not numeric.any():
        return False
    if _NOTE.match(first) or (numeric[filled].all() and not _NOT_MEASURED.fullmatch(first)):
        return True
    usual = grid.words.spell(grid.cells[above, _judged(grid)[filled[0]]])
    set_off = grid.lines[row] - grid.lines[row - 1] > grid.lines[1] - grid.lines[0]
    long = len(first) > 10 + max(map(len, usual[: len(usual) // 2 + 1]))
    return len(filled) <= min(len(texts) / 2, 3) and (set_off or long)


SUMMARY_ROWS = counted(
    "table_summary_rows",
    "{count} row that sums up others ({words:q}) was skipped: line {lines:d}.",
    "{count} rows that sum up others ({words:q}) were skipped: lines {lines:d}.",
)
MAYBE_SUMMARY = phrase(
    "table_maybe_summary",
    "The row {word:q} on line {line:d} was kept, since its numbers do not sum up the others. "
    "If it is no object, filter it out.",
)


def _spread(X: Floats) -> list[Floats]:
    return [np.nanstd(X, axis=0, ddof=ddof) for ddof in (0, 1)]


# What a row's label may promise, by the statistic that ``names.statistic`` finds in it.
_STATISTICS: dict[str, Callable[[Floats], list[Floats]]] = {
    "total": lambda X: [np.nansum(X, axis=0), np.nanmean(X, axis=0), np.isfinite(X).sum(axis=0)],
    "mean": lambda X: [np.nanmean(X, axis=0)],
    "median": lambda X: [np.nanmedian(X, axis=0)],
    "deviation": _spread,
    "variance": lambda X: [each**2 for each in _spread(X)],
    "error": lambda X: [each / np.sqrt(np.isfinite(X).sum(axis=0)) for each in _spread(X)],
    "variation": lambda X: [scale * _spread(X)[1] / np.nanmean(X, axis=0) for scale in (1, 100)],
    "extreme": lambda X: [np.nanmin(X, axis=0), np.nanmax(X, axis=0)],
    "count": lambda X: [np.isfinite(X).sum(axis=0)],
    "quartile": lambda X: list(np.nanpercentile(X, [25, 50, 75], axis=0)),
}
_SURE = ("total", "mean", "median")  # SD is also a state, and Max a person.


def drop_summaries(grid: Grid) -> None:
    """A label such as "Mean" is not enough: the row's numbers, or its place, must bear it out."""
    if not grid.free_layout or grid.options.keep_all_rows or not (labels := dict(_summary_labels(grid))):
        return
    ordinary = ~np.isin(np.arange(len(grid.cells)), list(labels))
    if ordinary.sum() < 2:
        return
    naming = {at for at in {at for at, _ in labels.values()} if _names_rows(grid, at, ordinary)}
    exact = {row for row, (at, word) in labels.items() if at in naming and names.is_statistic(word)}
    sure = {row for row in exact if names.statistic(labels[row][1]) in _SURE}
    X = _numbers(grid)
    found = _borne_out(grid, X, labels, ordinary, sure)
    if len(doubtful := labels.keys() - found) <= MOST_LINES_BELOW and len(X) <= MOST_SUMMARIES:
        for real in doubtful:  # A real row called Max counts in the sums of the others.
            others = {row: labels[row] for row in doubtful - {real}}
            found |= _borne_out(grid, X, others, ordinary | (np.arange(len(X)) == real), sure)
    found |= {
        row
        for row in exact
        if _lacks_class(grid, row, ordinary) and (row in sure or {row - 1, row + 1} & exact)
    }
    found |= {row for row in sure if all(map(is_number, _sample(grid, labels[row][0], ordinary)))}
    if not found:  # Typed in, or worked out before the data changed: "Mean" and "SD" still go together.
        for run in np.split(rows := np.array(sorted(exact)), np.flatnonzero(np.diff(rows) > 1) + 1):
            if len(run) > 1 and sure.intersection(run) and not grid.guesses["transposed"]:
                found.update(run.tolist())
    for row in (sure - found) & {len(grid.cells) - 1}:
        grid.warnings.append(MAYBE_SUMMARY(word=labels[row][1], line=grid.lines[row]))
    _drop_as_summaries(grid, {row: labels[row][1] for row in sorted(found)})


def drop_unnamed_summaries(grid: Grid) -> None:
    """Last rows with no class whose numbers all sum up the table, whatever language their labels are in."""
    rows = np.arange(len(grid.cells))
    if not grid.free_layout or grid.options.keep_all_rows or len(rows) < 2 * MOST_UNNAMED:
        return
    above, last = rows < len(rows) - MOST_UNNAMED, rows[::-1][:MOST_UNNAMED].tolist()
    tail = list(takewhile(lambda row: _lacks_class(grid, row, above), last))
    if not tail:
        return
    X, ordinary = _numbers(grid), rows < tail[-1]
    found = [
        row
        for row in tail[::-1]
        if np.isfinite(X[row]).sum() >= 3
        and any(_agreeing(grid, X, row, ordinary, word) == 1 for word in ("sum", "mean", "sd"))
    ]
    _drop_as_summaries(grid, {row: _texts(grid, row)[0] for row in found})


def _drop_as_summaries(grid: Grid, labels: dict[int, str]) -> None:
    if rows := list(labels):
        words, lines = list(dict.fromkeys(labels.values())), grid.lines[rows[:MOST_NAMES_KEPT]]
        grid.notices.append(SUMMARY_ROWS(count=len(rows), words=words[:MOST_NAMES_KEPT], lines=lines))
        _drop(grid, np.isin(np.arange(len(grid.cells)), rows))


def _summary_labels(grid: Grid) -> Iterator[tuple[int, tuple[int, str]]]:
    """Each row with the name of a statistic, and that cell's column and text."""
    texts = grid.words.texts  # In the order of first use, so the last ones are those under the table.
    searched = range(max(len(texts) - MOST_WORDS_SEARCHED, 0), len(texts))
    if positions := [at for at in searched if names.statistic(texts[at])]:
        for at in reversed(_judged(grid)):
            column = grid.cells[:, at]
            rows = np.flatnonzero(np.isnan(column) & np.isin(word_positions(column), positions))
            if len(rows) <= MOST_SUMMARIES:
                for row, text in zip(rows.tolist(), grid.words.spell(column[rows]), strict=True):
                    yield row, (at, text)


def _borne_out(
    grid: Grid, X: Floats, labels: dict[int, tuple[int, str]], ordinary: Mask, sure: set[int]
) -> set[int]:
    by_label, found = defaultdict(list), set()
    for row, label in labels.items():
        by_label[label].append(row)
    for (_, word), rows in by_label.items():
        agreeing = [
            row for row in rows if _agreeing(grid, X, row, ordinary, word) >= (0.5 if row in sure else 0.75)
        ]
        if len(agreeing) >= len(rows) / 2:  # Otherwise the word is a category, as "average" may be.
            found.update(agreeing)
    return found


def _numbers(grid: Grid) -> Floats:
    X = grid.cells[:, _judged(grid)]
    for column in X.T:
        worded = np.isnan(column)
        positions, which = np.unique(word_positions(column[worded]), return_inverse=True)
        texts = (
            [grid.words.texts[at] for at in positions.tolist()]
            if len(positions) < MOST_WORDS_SEARCHED
            else []
        )
        mark = grid.guesses.get("decimal", ".")
        numbers = [read_number(split_quantity(text)[1], mark) for text in texts]
        column[worded] = np.array(numbers, dtype=float)[which] if texts else np.nan
    return X


def _names_rows(grid: Grid, at: int, ordinary: Mask) -> bool:
    """Whether a column holds ids, numbers or nothing, as against categories."""
    texts = [text for text in _sample(grid, at, ordinary) if is_word(text)]
    return len(set(texts)) >= 0.8 * len(texts)


def _agreeing(grid: Grid, X: Floats, row: int, ordinary: Mask, label: str) -> float:
    """The largest share of a row's numbers that are this statistic of its block, its class or all rows."""
    if not len(filled := np.flatnonzero(np.isfinite(X[row]))):
        return float(any("±" in text for text in _texts(grid, row)))
    told = X[row, filled]
    decimals = np.array([len(spell_number(number).partition(".")[2]) for number in told.tolist()])
    tolerance = 0.51 * 10.0**-decimals + 1e-9 * np.abs(told)
    best, statistic = 0.0, names.statistic(label) or ""
    for rows in _summed_up(grid, row, ordinary, label):
        if len(rows) > 1:
            with warnings.catch_warnings(action="ignore"):  # Of columns that are empty in these rows.
                results = np.array(_STATISTICS[statistic](X[np.ix_(rows, filled)]))
            agree = (np.abs(results - told) <= tolerance).any(axis=0)
            # A few small whole numbers agree with a mean or an extreme by chance.
            telling = (agree * np.where((decimals > 0) | (np.abs(told) >= 100), 3, 1)).sum() >= 3
            best = max(best, agree.mean() * (telling or statistic == "total"))
    return best


def _summed_up(grid: Grid, row: int, ordinary: Mask, label: str) -> Iterator[Ints]:
    rows = np.flatnonzero(ordinary)
    blocks = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    yield from [block for block in blocks if block[-1] < row][-1:]
    yield rows
    # Its class stands in its own column, or in the label.
    texts = {*filter(is_word, _texts(grid, row)), *re.findall(r"[^\s():,]+", label)}
    for position in (grid.words[text] for text in texts if text in grid.words):
        cells = grid.cells[rows[:, None], _judged(grid)]
        yield rows[(np.isnan(cells) & (word_positions(cells) == position)).any(axis=1)]


def _lacks_class(grid: Grid, row: int, ordinary: Mask) -> bool:
    """Whether the row is empty in a column that has a word in all others."""
    empty = (at for at, text in zip(_judged(grid), _texts(grid, row), strict=True) if not text)
    return any(all(map(is_word, _sample(grid, at, ordinary))) for at in empty)


def _sample(grid: Grid, at: int, ordinary: Mask) -> list[str]:
    return grid.words.spell(grid.cells[ordinary, at][: 4 * SAMPLE])


def drop_lines_under_header(grid: Grid) -> None:
    """Units, dashes, or a survey's questions and import ids: no number, over the columns of numbers."""
    if not grid.free_layout or grid.options.keep_all_rows or grid.guesses["transposed"]:
        return
    end = 0
    for row in range(min(MOST_LINES_UNDER_HEADER, len(grid.cells) - 2) if grid.guesses["header_row"] else 0):
        texts = _texts(grid, row)
        if all(text.startswith('{"') for text in texts) or (row == end and _describes_columns(grid, row)):
            end = row + 1
    if end:
        grid.notices.append(LINES_INSIDE(count=end, lines=grid.lines[:end]))
        _drop(grid, np.arange(len(grid.cells)) < end)


def _describes_columns(grid: Grid, row: int) -> bool:
    texts = _texts(grid, row)
    if not any(map(str.isalnum, "".join(texts))):
        return True
    if any(any(split_quantity(text)) for text in texts):
        return False
    words, numeric = np.array(list(map(is_word, texts))), _holds_numbers(grid, slice(row + 1, row + SAMPLE))
    units = [
        text for text in np.array(texts, dtype=object)[words & numeric] if not _NOT_MEASURED.fullmatch(text)
    ]
    enough = len(units) >= (2 if (words & ~numeric).any() else 1)
    return enough and not _is_like_others(grid, row, slice(row + 1, None))

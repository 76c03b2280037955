"""A pandas data frame, read as its CSV would be."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from intan.messages import Refusal
from intan.tables.files import NO_ROWS
from intan.tables.filling import fill_grid
from intan.tables.grid import Grid, tidied
from intan.tables.limits import Limits
from intan.tables.numbers import spell_number
from intan.tables.options import ReadingOptions


def read(frame: pd.DataFrame, options: ReadingOptions, limits: Limits) -> Grid:
    whole = _with_index(frame)
    limits.check_shape(*whole.shape)
    if whole.empty:
        raise Refusal(NO_ROWS(), "file")
    names, kinds = list(map(_name, whole.columns)), list(whole.dtypes)
    plain = np.array([kind.kind in "iu" or str(kind).lower() == "float64" for kind in kinds], dtype=bool)
    cells = np.empty(whole.shape, order="F")
    cells[:, plain] = whole.loc[:, plain].to_numpy(np.float64, na_value=np.nan)
    cells[np.isnan(cells)] = np.nan  # A computed NaN may have other bits than a blank cell.
    for at in np.flatnonzero(plain & [kind.kind != "f" for kind in kinds]):
        plain[at] = not (np.abs(cells[:, at]) >= 1e15).any()  # Such digits are codes.
    grid = Grid(names, cells, np.arange(1, len(whole) + 1), guesses={"header_row": 1}, free_layout=True)
    if len(rest := np.flatnonzero(~plain)):
        texts = [whole.iloc[:, at].astype(str).fillna("").tolist() for at in rest]
        rows = enumerate(map(list, zip(*texts, strict=True)))
        worded = fill_grid(
            [names[at] for at in rest], rows, limits, verbatim=options.verbatim(), target=options.target
        )
        cells[:, rest], grid.words = worded.cells, worded.words
    for name, kind in zip(names, kinds, strict=True):
        if _is_coded(kind):
            grid.types[name] = "categorical"
    if (id_name := _id_of(frame)) is not None:
        grid.roles[id_name] = "id"
    return grid


def as_csv(frame: pd.DataFrame) -> bytes:
    whole = _with_index(frame).copy(deep=False)
    for at, kind in enumerate(whole.dtypes):
        if _is_coded(kind):
            whole.isetitem(
                at, whole.iloc[:, at].cat.rename_categories(lambda code: spell_number(float(code)))
            )
    return whole.to_csv(index=False, header=list(map(_name, whole.columns))).encode()


def csv_options(frame: pd.DataFrame, given: ReadingOptions) -> ReadingOptions:
    """With which ``as_csv`` is read as the frame is: they say what a file cannot."""
    types = {
        _name(label): "categorical" for label, kind in _with_index(frame).dtypes.items() if _is_coded(kind)
    }
    roles = dict(given.roles or {})
    if (name := _id_of(frame)) and name not in (*roles, given.target, given.group):
        roles[name] = "ignored" if "id" in roles.values() else "id"
    stated = {"types": {**types, **(given.types or {})} or None, "roles": roles or None}
    return given.model_copy(update={"encoding": "utf-8", "separator": ",", "header_row": 1, **stated})


def as_records(frame: pd.DataFrame) -> list[dict[str, float | str | None]]:
    """For JSON, which has no word for an infinity or a date."""
    whole = _with_index(frame)
    names, texts = list(map(_name, whole.columns)), whole.astype(str).to_numpy(object, na_value=None)
    for at, kind in enumerate(whole.dtypes):
        if str(kind).lower() == "float64":
            numbers = whole.iloc[:, at].to_numpy(np.float64, na_value=np.nan)
            texts[np.isfinite(numbers), at] = numbers[np.isfinite(numbers)]
    return [dict(zip(names, row, strict=True)) for row in texts.tolist()]


def _is_coded(kind: object) -> bool:
    return isinstance(kind, pd.CategoricalDtype) and kind.categories.dtype.kind in "iuf"


def _id_of(frame: pd.DataFrame) -> str | None:
    index = _meaningful_index(frame)
    names_rows = index.shape[1] == 1 and frame.index.is_unique and frame.index.dtype.kind != "M"
    return _name(index.columns[0]) if names_rows else None


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    index = _meaningful_index(frame)
    return pd.concat([index, frame.reset_index(drop=True)], axis=1) if index.size else frame


def _meaningful_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Row numbers, even shuffled or thinned out, say nothing; nor does a copy of a column."""
    levels = (frame.index.get_level_values(at) for at in range(frame.index.nlevels))
    kept = [
        pd.Series(level, name=level.name or ("" if "id" in frame else "id"))
        for level in levels
        if (level.dtype.kind not in "iu" if level.name is None else level.name not in frame)
    ]
    return pd.concat(kept, axis=1) if kept else pd.DataFrame()


def _name(label: Hashable) -> str:
    return tidied(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))

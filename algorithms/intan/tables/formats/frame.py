"""A pandas data frame, read as its CSV would be."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from intan.messages import Refusal
from intan.tables.files import NO_ROWS
from intan.tables.filling import fill_grid
from intan.tables.grid import Grid, tidied
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions


def read(frame: pd.DataFrame, options: ReadingOptions, limits: Limits) -> Grid:
    index = _meaningful_index(frame)
    whole = pd.concat([index, frame.reset_index(drop=True)], axis=1) if index.size else frame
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
        if isinstance(kind, pd.CategoricalDtype) and kind.categories.dtype.kind in "iuf":
            grid.types[name] = "categorical"
    if index.shape[1] == 1 and frame.index.is_unique and frame.index.dtype.kind != "M":
        grid.roles[names[0]] = "id"
    return grid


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

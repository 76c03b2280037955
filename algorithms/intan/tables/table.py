"""A typed table, in memory or stored as a few flat files. Needs only numpy.

Stored format 1:

``table.json``       ``{"version": 1, "profile": TableProfile}``
``columns.jsonl``    one ``Column`` per line
``values.npy``       float64, rows × columns, column-major. NaN is missing, a date is seconds since 1970,
                     and a category or a text is its position in the column's list
``texts.json``       those lists for the text columns, by column name
``notations.json``   each ``Column.notation`` by name, if there is any
``written.json``     ``Table.written``, if there are such cells
``audit_NAME.npy``   what the audit found of each row: its set of repeats, its rank in time, if it is made up
``KIND.bin``, ``KIND.ends.npy``   each row's attachment of that kind, end to end, and where each ends
"""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Floats, Ints, save_array
from intan.data import UNLABELLED, Audit, Data, as_numbers
from intan.explore.cohort import Cohort
from intan.messages import Refusal, phrase
from intan.tables.options import ColumnRole
from intan.tables.schema import Column, TableProfile, spell_cells

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT_VERSION = 1
FRAMES = "frames"  # The attachment that holds a recording's frames × coefficients, as an npy file.
AUDITED_ROWS = ("repeats", "order", "made_up")
COLUMN_FIELDS = [field.name for field in fields(Column) if field.name != "notation"]

NEWER_FORMAT = phrase(
    "table_newer_format", "This table was stored by a newer IntAn, in format {version}. Upgrade to open it."
)

TARGET_IN_DOUBT = ("table_target_guessed", "table_target_rivals")  # Codes of warnings.


class Table:
    name = "table"
    read_from: tuple[Any, dict[str, Any]] | None = None  # What ``read_table`` was given, for a server.
    _audited_rows: Mapping[str, NDArray[Any]] = {}

    def __init__(
        self,
        profile: TableProfile,
        columns: list[Column],
        values: Floats,
        texts: Mapping[str, Sequence[str]],
        attachments: Mapping[str, Sequence[bytes]],
        written: Mapping[str, Mapping[int, str]] | None = None,
    ) -> None:
        self.profile = profile
        self.columns = columns
        self.values = values
        self.texts = texts
        self._attachments = attachments
        # By column name and row: texts that the stored number does not give back, such as ">100" or "lost".
        self.written = written or {}

    @staticmethod
    def load(files: Mapping[str, Path]) -> "Table":
        """Open what ``save`` wrote. Each file is asked of ``files`` only when it is first needed."""
        return _StoredTable(files)

    def save(self, folder: Path) -> None:
        head = {"version": FORMAT_VERSION, "profile": self.profile.model_dump(mode="json")}
        (folder / "table.json").write_text(json.dumps(head))
        with (folder / "columns.jsonl").open("w") as lines:
            for column in self.columns:
                print(json.dumps({name: getattr(column, name) for name in COLUMN_FIELDS}), file=lines)
        notations = {column.name: column.notation for column in self.columns if column.notation}
        for name, content in (("notations.json", notations), ("written.json", self.written)):
            if content:
                (folder / name).write_text(json.dumps(content))
        (folder / "texts.json").write_text(json.dumps(self.texts))
        save_array(folder / "values.npy", np.asfortranarray(self.values))
        for name, rows in self._audited_rows.items():
            save_array(folder / f"audit_{name}.npy", rows)
        for kind, items in self._attachments.items():
            with (folder / f"{kind}.bin").open("wb") as joined:
                joined.writelines(items)
            save_array(folder / f"{kind}.ends.npy", np.cumsum([len(item) for item in items], dtype=np.int64))

    def keep(self, audit: Audit) -> None:
        self.profile.findings = list(audit.findings)
        self._audited_rows = {
            name: rows for name in AUDITED_ROWS if (rows := getattr(audit, name)) is not None
        }

    def audit(self) -> Audit | None:
        if (findings := self.profile.findings) is None:
            return None
        named = {name for finding in findings for name in finding.columns}
        cells = {c.name: np.array(self.values[:, at]) for at, c in enumerate(self.columns) if c.name in named}
        return Audit(findings, suspects=cells, **self._audited_rows)

    def __repr__(self) -> str:
        profile = self.profile
        classes = ", ".join(f"{name} {size:,}" for name, size in list(profile.classes.items())[:20])
        target = f"; target {profile.target}" + (classes and f": {classes}") if profile.target else ""
        head = f"{self.name}: {profile.rows:,} rows, {profile.shape.features:,} features{target}"
        return "\n• ".join([head, *map(str, profile.notices)])

    def _repr_html_(self) -> str:
        head, *notices = map(escape, repr(self).split("\n• "))
        preview = self.profile.preview
        names = "".join(
            f"<th>{escape(c.name)}<br><small>{c.type}, {c.role}</small></th>" for c in preview.columns
        )
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in preview.rows)
        body = "".join(f"<tr>{row}</tr>" for row in (names, *rows))
        listed = "".join(f"<li>{notice}</li>" for notice in notices)
        return f"<p><b>{head}</b></p><table>{body}</table><ul>{listed}</ul>"

    def to_frame(self) -> "DataFrame":
        """All columns as they were read, whatever their roles."""
        import pandas as pd

        frame = pd.DataFrame(self.values, columns=[column.name for column in self.columns], copy=True)
        for at, column in enumerate(self.columns):
            if column.type == "date":
                frame[column.name] = pd.to_datetime(self.values[:, at], unit="s")
            elif column.type != "numeric":
                kind = "str" if column.type == "text" else pd.CategoricalDtype(list(column.levels))
                frame[column.name] = pd.Series([cell or None for cell in self.cells(at)], dtype=kind)
        return frame

    def associations(self) -> "DataFrame":
        """Each column's rank correlation with the target, its p and its false-discovery q, by p."""
        import pandas as pd

        from intan.explore.associations import associations

        return pd.DataFrame(associations(self.cohort()))

    def table_one(self, by: str | None = None) -> "DataFrame":
        """Each column, overall and in the groups of a category: the classes by default, or "" for none."""
        import pandas as pd

        from intan.explore.table_one import grouping, table_one

        cohort = self.cohort()
        return pd.DataFrame(table_one(cohort, grouping(cohort, by)).records())

    def cohort(self) -> Cohort:
        """A table that was stored before there was an audit gets one now."""
        from intan.audit.findings import audit
        from intan.audit.sheet import Sheet
        from intan.tables.cohorts import cohort_of

        found = self.audit() or (audit(Sheet.of(self.data())) if self.having("feature") else Audit())
        groups = next((group_codes(self.values[:, at]) for at in self.having("group")), None)
        return cohort_of(self.columns, self.values, groups, found)

    @property
    def guessed_target(self) -> str | None:
        warnings = self.profile.warnings
        return next((each.params["name"] for each in warnings if each.code in TARGET_IN_DOUBT), None)

    def having(self, role: ColumnRole) -> list[int]:
        """The positions of the columns with this role."""
        return [index for index, column in enumerate(self.columns) if column.role == role]

    def cells(self, index: int, rows: slice | Ints = slice(None)) -> list[str]:
        """A column as text, with "" if missing."""
        column = self.columns[index]
        names = self.texts[column.name] if column.type == "text" else column.levels
        return spell_cells(self.values[rows, index], column.type, names)

    def row_ids(self, rows: slice | Ints = slice(None)) -> list[str]:
        """The id column, with row numbers where there is no id."""
        numbers = np.arange(1, self.profile.rows + 1)[rows].tolist()
        for index in self.having("id"):
            return [
                name or str(number) for name, number in zip(self.cells(index, rows), numbers, strict=True)
            ]
        return [str(number) for number in numbers]

    def attachment(self, kind: str, row: int) -> bytes:
        return self._attachments[kind][row]

    def attachments(self, kind: str) -> Sequence[bytes]:
        return self._attachments[kind]

    def sequences(self) -> list[Floats] | None:
        """Each row's frames, if the rows are recordings."""
        if self.profile.shape.source != "recordings":
            return None
        return [np.load(io.BytesIO(each)) for each in self.attachments(FRAMES)]

    def data(self, positions: list[int] | None = None) -> Data:
        """With the features at these ``positions``, by default all of them."""
        positions = positions or self.having("feature")
        features = [self.columns[index] for index in positions]
        y = groups = times = None
        crossed: list[Ints] = []
        if self.profile.classes:
            codes = self.values[:, self.having("target")[0]]
            y = np.nan_to_num(codes, nan=UNLABELLED).astype(np.intp)
        if grouped := self.having("group"):
            groups, *crossed = [group_codes(self.values[:, index]) for index in grouped]
        for index in self.having("time"):
            times = np.array(self.values[:, index])
        sites, site_names = None, []
        for index in self.having("site"):
            _, first_rows, sites = np.unique(self.values[:, index], return_index=True, return_inverse=True)
            site_names = [name for name in self.cells(index, first_rows) if name]
            sites[np.isnan(self.values[:, index])] = -1
        return Data(
            X=_by_rows(self.values, positions),
            feature_names=[column.name for column in features],
            levels={at: column.levels for at, column in enumerate(features) if column.type == "categorical"},
            y=y,
            classes=list(self.profile.classes),
            groups=groups,
            crossed_groups=crossed,
            times=times,
            sequences=self.sequences(),
            sites=sites,
            site_names=site_names,
            site_column="".join(self.columns[at].name for at in self.having("site")),
            audit=self.audit(),
            values=next(
                (numbers_in(self.columns[at], self.values[:, at]) for at in self.having("target")), None
            ),
            target_name=self.profile.target or "",
            guessed_target=self.guessed_target,
        )


def numbers_in(column: Column, cells: Floats) -> Floats | None:
    """A column's numbers, also where they were read as categories."""
    if column.type == "numeric":
        return np.array(cells)
    numbers = as_numbers(column.levels)
    return None if numbers is None else np.r_[numbers, np.nan][np.nan_to_num(cells, nan=-1).astype(np.intp)]


def frames_as_bytes(frames: Floats) -> bytes:
    file = io.BytesIO()
    np.save(file, frames)
    return file.getvalue()


def _by_rows(values: Floats, positions: list[int]) -> Floats:
    """A row-major copy of some columns, made in blocks so that there is never a second copy."""
    X, columns = np.empty((len(values), len(positions))), np.array(positions, dtype=np.intp)
    step = 1_000_000 // (len(positions) + 1) + 1
    for start in range(0, len(X), step):
        X[start : start + step] = values[start : start + step, columns]
    return X


def group_codes(cells: Floats) -> Ints:
    """Groups numbered from 0. A row whose group is missing stands alone."""
    return np.unique(cells, return_inverse=True, equal_nan=False)[1]


def stored_columns(path: Path) -> Iterator[Column]:
    """The columns of a ``columns.jsonl``, one at a time, since there may be half a million."""
    with path.open() as lines:
        for line in lines:
            yield Column(**json.loads(line))


class _StoredTable(Table):
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        head = json.loads(files["table.json"].read_text())
        if head["version"] > FORMAT_VERSION:
            raise Refusal(NEWER_FORMAT(version=head["version"]))
        self.profile = TableProfile.model_validate(head["profile"])

    @cached_property
    def columns(self) -> list[Column]:  # type: ignore[override]
        columns = list(stored_columns(self._files["columns.jsonl"]))
        notations = self._optional("notations.json")
        for column in columns:
            column.notation = notations.get(column.name)
        return columns

    @cached_property
    def values(self) -> Floats:  # type: ignore[override]
        return np.asarray(np.load(self._files["values.npy"], mmap_mode="r"))

    @cached_property
    def texts(self) -> Mapping[str, Sequence[str]]:  # type: ignore[override]
        return json.loads(self._files["texts.json"].read_text())

    @cached_property
    def written(self) -> Mapping[str, Mapping[int, str]]:  # type: ignore[override]
        stored = self._optional("written.json")
        return {name: {int(row): text for row, text in cells.items()} for name, cells in stored.items()}

    def _optional(self, name: str) -> dict[str, Any]:
        return json.loads(self._files[name].read_text()) if name in self._files else {}

    @cached_property
    def _audited_rows(self) -> Mapping[str, NDArray[Any]]:  # type: ignore[override]
        stored = set(self._files)
        return {
            name: np.load(self._files[file])
            for name in AUDITED_ROWS
            if (file := f"audit_{name}.npy") in stored
        }

    def attachment(self, kind: str, row: int) -> bytes:
        ends = np.load(self._files[f"{kind}.ends.npy"], mmap_mode="r")
        start = int(ends[row - 1]) if row else 0
        with self._files[f"{kind}.bin"].open("rb") as joined:
            joined.seek(start)
            return joined.read(int(ends[row]) - start)

    def attachments(self, kind: str) -> Sequence[bytes]:
        sizes = np.diff(np.load(self._files[f"{kind}.ends.npy"]), prepend=0)
        with self._files[f"{kind}.bin"].open("rb") as joined:
            return [joined.read(size) for size in sizes.tolist()]

"""Join classes from a second file to a table, by id."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from intan.messages import Refusal, counted, phrase
from intan.tables import names
from intan.tables.arranging import MOST_NAMES_KEPT, arrange
from intan.tables.grid import Grid
from intan.tables.limits import Limits
from intan.tables.opening import Source, open_grid
from intan.tables.options import NO_HEADER, ReadingOptions

KEYS_TRIED = 5  # Ids stand among a table's first columns, unless their name says otherwise.

IN_LABELS = phrase("table_in_labels", "In the labels file: {message}")
LABELS_UNMATCHED = phrase(
    "table_labels_unmatched",
    "No column of the labels file holds the table's ids, such as {ids:q}. It needs one, beside the classes.",
)
LABELS_NEED_IDS = phrase(
    "table_labels_need_ids", "The labels file needs a column of ids and a column of classes."
)
LABELS_DISAGREE = phrase(
    "table_labels_disagree", "The labels file has different rows for {ids:q}. Keep one row for each id."
)
LABELS_JOINED = phrase(
    "table_labels_joined", "The labels file gave {names:q}, joined by its column {key:q} to {own:q}."
)
LABELS_MISSING = counted(
    "table_labels_missing",
    "{count} row is not in the labels file: {ids:q}.",
    "{count} rows are not in the labels file: {ids:q}.",
)
LABELS_UNUSED = counted(
    "table_labels_unused",
    "{count} id of the labels file is not in the table: {ids:q}.",
    "{count} ids of the labels file are not in the table: {ids:q}.",
)


class Labels:
    def __init__(self, source: Source, filename: str, limits: Limits) -> None:
        self._open = partial(open_grid, source, filename, limits=limits)
        self.grid = self._read(ReadingOptions())

    def _read(self, options: ReadingOptions) -> Grid:
        try:
            grid, _ = self._open(options)
            arrange(grid, transposed=len(grid.cells) == 1 and len(grid.names) > 3)
        except Refusal as refusal:
            raise Refusal(IN_LABELS(message=refusal.message), "labels") from None
        if len(grid.names) < 2:
            raise Refusal(LABELS_NEED_IDS(), "labels")
        return grid

    def possible_ids(self) -> set[str]:
        return {text.casefold() for at in _keys(self.grid) for text in self.grid.column(at)}

    def join_to(self, table: Grid) -> None:
        own, key = self._matching_columns(table)
        ids = [text.casefold() for text in table.column(own)]
        if self.grid.names[key].casefold() in ids:  # What passed for a header is the first object.
            self.grid = self._read(ReadingOptions(header_row=NO_HEADER))
        labels = self.grid
        added = [at for at in range(len(labels.names)) if at != key]
        rows = self._rows_by_id(key)
        found = np.array([rows.get(name, -1) for name in ids])
        new_names = self._new_names(added, table)
        cells = np.empty((len(ids), len(table.names) + len(added)), order="F")
        cells[:, : len(table.names)] = table.cells
        for place, at in enumerate(added, start=len(table.names)):
            cells[:, place] = table.words.cells([*labels.column(at), ""])[found]
        table.notices.append(LABELS_JOINED(names=new_names, key=labels.names[key], own=table.names[own]))
        missing = [name for name, row in zip(table.column(own), found, strict=True) if row < 0]
        present = set(ids)
        unused = [name for name in labels.column(key) if name and name.casefold() not in present]
        for notice, left in (
            (LABELS_MISSING, missing),
            (LABELS_UNUSED, unused),
        ):
            if left:
                table.notices.append(notice(count=len(left), ids=left[:MOST_NAMES_KEPT]))
        table.cells, table.names = cells, table.names + new_names
        sure = [name for name in new_names if names.target_rank(name) is not None]
        if len(new_names) == 1 or sure:
            old = {
                name
                for name in table.names
                if table.roles.get(name) == "target" or names.target_rank(name) is not None
            }
            table.roles |= dict.fromkeys(old, "ignored")
            table.roles[(sure or new_names)[0]] = "target"

    def _matching_columns(self, table: Grid) -> tuple[int, int]:
        theirs = {at: {text.casefold() for text in self.grid.column(at)} - {""} for at in _keys(self.grid)}
        ours = {at: {text.casefold() for text in table.column(at)} for at in _keys(table)}
        own, key = max(
            ((a, b) for a in ours for b in theirs), key=lambda at: len(ours[at[0]] & theirs[at[1]])
        )
        if len(ours[own] & theirs[key]) < min(len(ours[own]), len(self.grid.cells)) / 2 or not theirs[key]:
            raise Refusal(LABELS_UNMATCHED(ids=table.column(0)[:3]), "labels")
        return own, key

    def _rows_by_id(self, key: int) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, name in enumerate(self.grid.column(key)):
            first = rows.setdefault(name.casefold(), row) if name else row
            if first != row and self.grid.row(first) != self.grid.row(row):
                raise Refusal(LABELS_DISAGREE(ids=[name]), "labels")
        return rows

    def _new_names(self, added: list[int], table: Grid) -> list[str]:
        unnamed = self.grid.guesses.get("header_row") == NO_HEADER and len(added) == 1
        taken, new_names = set(table.names), []
        for name in ["class"] if unnamed else [self.grid.names[at] for at in added]:
            while name in taken:
                name += " (2)"
            taken.add(name)
            new_names.append(name)
        return new_names


def _keys(grid: Grid) -> Iterator[int]:
    for at, name in enumerate(grid.names):
        if at < KEYS_TRIED or names.is_id(name) or names.is_group(name):
            yield at

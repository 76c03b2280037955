"""Join classes from a second file to a table, by id."""

from collections.abc import Callable, Iterator

import numpy as np

from intan.arrays import Ints
from intan.messages import Refusal, counted, phrase
from intan.tables import names
from intan.tables.grid import MOST_NAMES_KEPT, Grid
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
LABELS_ONLY_COUNTER = phrase(
    "table_labels_only_counter",
    "Only {key:q} in the labels file matches the table's {own:q}, but it seems only to count the rows. "
    "Give both files the objects' ids, or choose that column as the key.",
)
NO_SUCH_KEY = phrase("table_no_such_key", "The labels file has no column {name:q}. It has {names:q}.")
LABELS_MISCOUNTED = phrase(
    "table_labels_miscounted",
    "The number of labels ({labels}) is not the number of the table's rows ({rows}).",
)
LABELS_IN_ORDER = phrase("table_labels_in_order", "The labels file gave {names:q}, in the order of the rows.")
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
    def __init__(self, read: Callable[[ReadingOptions], tuple[Grid, str]]) -> None:
        self._open = read
        self._read(ReadingOptions())

    def _read(self, options: ReadingOptions) -> None:
        try:
            self.grid, format_name = self._open(options)
        except Refusal as refusal:
            raise Refusal(IN_LABELS(message=refusal.message), "labels") from None
        self.in_order = format_name == "cls"  # It has no ids.
        if len(self.grid.names) < 2 and not self.in_order:
            raise Refusal(LABELS_NEED_IDS(), "labels")

    def key_names(self) -> list[str]:
        return [] if self.in_order else self.grid.names[:MOST_NAMES_KEPT]

    def possible_ids(self) -> set[str]:
        keys = [] if self.in_order else _keys(self.grid)
        return {text.casefold() for at in keys for text in self.grid.column(at)}

    def join_to(self, table: Grid) -> None:
        if not self.in_order:
            self._join_by_id(table)
            return
        if (count := len(self.grid.cells)) != len(table.cells):
            raise Refusal(LABELS_MISCOUNTED(labels=count, rows=len(table.cells)), "labels")
        table.notices.append(LABELS_IN_ORDER(names=self._add_columns(table, [0], np.arange(count))))
        table.warnings += self.grid.warnings

    def _join_by_id(self, table: Grid) -> None:
        own, key = self._matching_columns(table)
        ids = [text.casefold() for text in table.column(own)]
        if self.grid.names[key].casefold() in ids:  # What passed for a header is the first object.
            self._read(ReadingOptions(header_row=NO_HEADER))
        labels, rows = self.grid, self._rows_by_id(key)
        found = np.array([rows.get(name, -1) for name in ids])
        added = [at for at in range(len(labels.names)) if at != key and not _is_row_counter(labels, at)]
        new_names = self._add_columns(table, added, found)
        table.guesses["labels_key"] = labels.names[key]
        table.notices.append(LABELS_JOINED(names=new_names, key=labels.names[key], own=table.names[own]))
        missing = [name for name, row in zip(table.column(own), found, strict=True) if row < 0]
        present = set(ids)
        unused = [name for name in labels.column(key) if name and name.casefold() not in present]
        for notice, left in ((LABELS_MISSING, missing), (LABELS_UNUSED, unused)):
            if left:
                table.notices.append(notice(count=len(left), ids=left[:MOST_NAMES_KEPT]))

    def _add_columns(self, table: Grid, added: list[int], found: Ints) -> list[str]:
        """``found`` is the labels file's row for each of the table's, or -1."""
        labels = self.grid
        new_names = self._new_names(added, table)
        cells = np.empty((len(found), len(table.names) + len(added)), order="F")
        cells[:, : len(table.names)] = table.cells
        for place, at in enumerate(added, start=len(table.names)):
            cells[:, place] = table.words.cells([*labels.column(at), ""])[found]
        table.cells, table.names = cells, table.names + new_names
        table.levels |= {name: set() for name in new_names}
        sure = [name for name in new_names if names.target_rank(name) is not None]
        if len(new_names) == 1 or sure:
            old = {
                name
                for name in table.names
                if table.roles.get(name) == "target" or names.target_rank(name) is not None
            }
            table.roles |= dict.fromkeys(old, "ignored")
            table.roles[(sure or new_names)[0]] = "target"
        return new_names

    def _matching_columns(self, table: Grid) -> tuple[int, int]:
        """The table's column and the labels file's that share most ids. Row counters match by accident."""
        labels, chosen = self.grid, table.options.labels_key
        if chosen is not None and chosen not in labels.names:
            raise Refusal(NO_SUCH_KEY(name=chosen, names=self.key_names()), "labels_key")
        keys = _keys(labels) if chosen is None else [labels.names.index(chosen)]
        theirs = {at: {text.casefold() for text in labels.column(at)} - {""} for at in keys}
        ours = {at: {text.casefold() for text in table.column(at)} for at in _keys(table)}
        counting = (
            {at for at in ours if _is_row_counter(table, at)},
            {at for at in theirs if _is_row_counter(labels, at)},
        )
        ranks = {
            (own, key): (
                own not in counting[0] and key not in counting[1],
                shared,
                names.plain(table.names[own]) == names.plain(labels.names[key]),
                not _counts_rows(labels, key),
                not _counts_rows(table, own),
            )
            for own in ours
            for key in theirs
            if (shared := len(ours[own] & theirs[key])) >= min(len(ours[own]), len(labels.cells)) / 2
            and len(theirs[key]) >= len(labels.cells) / 4
            and shared >= max(map(len, theirs.values())) / 10
        }
        if not ranks:
            raise Refusal(LABELS_UNMATCHED(ids=table.column(0)[:3]), "labels")
        own, key = max(ranks, key=ranks.__getitem__)
        if chosen is None and key in counting[1] and not (ranks[own, key][2] and len(labels.names) == 2):
            raise Refusal(LABELS_ONLY_COUNTER(key=labels.names[key], own=table.names[own]), "labels_key")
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


def _counts_rows(grid: Grid, at: int) -> bool:
    cells = grid.cells[:, at]
    return len(cells) > 2 and cells[0] in (0, 1) and bool((cells == cells[0] + np.arange(len(cells))).all())


def _is_row_counter(grid: Grid, at: int) -> bool:
    """Samples may be called 1, 2, 3 too, but then the column's name says so."""
    return names.is_counter(grid.names[at]) and _counts_rows(grid, at)

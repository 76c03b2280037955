"""An experiment's numbers as files. Sheets are headed by the API's names, for scripts to rely on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlencode

import numpy as np
from babel.numbers import get_decimal_symbol
from pydantic_core import to_json

from intan.arrays import Ints
from intan.evaluation.results import Arrays, chosen_shares
from intan.i18n import _, reader, say
from intan.messages import phrase
from intan.methods.explanations import ChosenFeatures
from intan.plain import plain
from intan.results.context import API_PREFIX, Context
from intan.results.panels import Link
from intan.results.snapshot import NothingToShow, Run
from intan.results.views import Sheet, views_of
from intan.tables.export import ExportFormat, write_rows
from intan.tables.options import DecimalMark

SheetName = Literal["scores", "splits", "predictions", "features"]
SCORE_PARTS = ("mean", "low", "high")

NOTHING_TO_EXPORT = phrase("nothing_to_export", "This experiment has no such data to export.")


def sheet(name: str, context: Context) -> Sheet:
    """Refuses a sheet that the task lacks, or that the experiment has not come to yet."""
    sheets = {"scores": _scores, "features": _features, **views_of(context.task).sheets}
    if name not in sheets:
        raise NothingToShow(NOTHING_TO_EXPORT())
    return sheets[name](context)


def split_arrays(context: Context) -> Arrays:
    if (splits := context.comparison.load_splits()) is None:
        raise NothingToShow(NOTHING_TO_EXPORT())
    return splits.arrays


def tests_of_rows(context: Context) -> tuple[tuple[Ints, Ints], list[Sequence[Any]]]:
    """Each test of a row: its repeat and row in the stored arrays, and its id, repeat and fold from 1."""
    (dataset, first), fold = context.tested, split_arrays(context)["fold"]
    repeats, rows = np.nonzero(fold >= 0)
    ids = np.array(dataset.table.row_ids(), dtype=object)[rows - first].tolist()
    return (repeats, rows), [ids, (repeats + 1).tolist(), (fold[repeats, rows] + 1).tolist()]


def split_sheet(context: Context) -> Sheet:
    """A row is tested in its fold and trains the other folds of that repeat."""
    columns = tests_of_rows(context)[1]
    return ["id", "repeat", "fold"], zip(*columns, strict=True), len(columns[0])


def _scores(context: Context) -> Sheet:
    """Of every table of the experiment. An undefined score is an empty cell."""
    runs = [(each.dataset.name, run) for each in context.experiment.comparisons for run in each.runs]
    keys = [key for key in context.task.measures if any(key in run.scores for _table, run in runs)]
    header = ["table", "method", "algorithm", "status"]
    header += [key if part == "mean" else f"{key}_{part}" for key in keys for part in SCORE_PARTS]

    def rows() -> Iterator[Sequence[Any]]:
        for table, run in runs:
            values = [getattr(run.scores.get(key), part, None) for key in keys for part in SCORE_PARTS]
            yield [table, say(run.candidate.title), run.candidate.algorithm, run.status, *values]

    return header, rows(), len(runs)


def _features(context: Context) -> Sheet:
    """Those that each method, then its selector, chose or leant on when fitted on all rows, best first."""
    names, rows = [context.table.columns[at].name for at in context.table.having("feature")], []
    for run in context.finished:
        shares, label = chosen_shares(run.load_arrays(), len(names)), say(run.candidate.title)
        choices = [each for each in run.load_explanations() if isinstance(each, ChosenFeatures)]
        for found in choices:
            step = "selector" if run.candidate.selector and found is choices[-1] else "method"
            for place, feature in enumerate(found.features):
                share = None if shares is None else float(shares[feature])
                weight = found.weights[place] if found.weights else None
                rows.append([label, names[feature], weight, share, step])
    return ["method", "feature", "weight", "share_of_folds", "step"], iter(rows), len(rows)


def write_sheet(
    path: Path, sheet: Sheet, kind: ExportFormat | Literal["json"], decimal: DecimalMark = "."
) -> None:
    header, rows, count = sheet
    with path.open("wb") as file:
        if kind != "json":
            write_rows(file, header, rows, count, kind, decimal)
            return
        file.write(b"[")
        for number, row in enumerate(rows):
            record = to_json(dict(zip(header, plain(row), strict=True)), inf_nan_mode="null")
            file.write((b",\n" if number else b"\n") + record)
        file.write(b"\n]\n")


def download_links(context: Context, route: str, what: str, *, excel: bool, **query: object) -> list[Link]:
    """To the experiment's ``route``. The CSV has the decimal mark of the reader's language."""

    def path(**own: str) -> str:
        asked = urlencode({**own, **query, "dataset_id": context.comparison.dataset.id})
        return f"{API_PREFIX}/experiments/{context.experiment.id}/{route}?{asked}"

    decimal = get_decimal_symbol(reader.get().code)
    workbook = Link(text=_("{contents}, Excel", contents=what), path=path(format="xlsx"))
    text = Link(text=_("{contents}, CSV", contents=what), path=path(format="csv", decimal=decimal))
    return [workbook, text] if excel else [text]


def distinct_labels(context: Context, runs: Sequence[Run]) -> list[str]:
    """The runs' names, with the run's number where two are alike, so that they can head columns."""
    labels = [context.label(run.id) for run in runs]
    return [
        f"{label} #{run.id}" if labels.count(label) > 1 else label
        for run, label in zip(runs, labels, strict=True)
    ]

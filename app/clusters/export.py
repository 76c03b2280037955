"""The table with a cluster and a confidence column for each method."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.evaluation.clustering.findings import NOISE
from algorithms.messages import Refusal
from app.blobs import service as blobs
from app.clusters import phrases
from app.experiments.context import Context
from app.experiments.models import Run
from app.i18n import _
from app.tables.export import EXCEL_COLUMNS, EXCEL_ROWS, ExportFormat, Rows, table_rows

MOST_EXCEL_CELLS = 5_000_000  # A workbook is written whole before it is sent, which then takes a minute.


def fits_excel(context: Context, runs: Sequence[Run]) -> bool:
    rows, columns = context.table.profile.rows, context.table.profile.width + 2 * len(runs)
    return rows < EXCEL_ROWS and columns <= EXCEL_COLUMNS and rows * columns <= MOST_EXCEL_CELLS


def labelled_rows(context: Context, runs: Sequence[Run], kind: ExportFormat) -> tuple[list[str], Rows]:
    """Clusters are numbered from 1, as on the pages. Both cells of a row taken for noise are empty."""
    if kind == "xlsx" and not fits_excel(context, runs):
        raise Refusal(phrases.TOO_LARGE_FOR_EXCEL(cells=MOST_EXCEL_CELLS), "format")
    extra: dict[str, Any] = {}
    for run in runs:
        assert run.arrays is not None
        arrays, method = blobs.arrays(context.db, run.arrays), context.label(run.id)
        if sum(context.label(other.id) == method for other in runs) > 1:
            method += f" #{run.id}"
        extra[_("Cluster: {method}", method=method)] = np.where(
            arrays["labels"] == NOISE, np.nan, arrays["labels"] + 1
        )
        extra[_("Confidence: {method}", method=method)] = arrays["confidence"].astype(np.float64).round(3)
    return table_rows(context.table, extra)

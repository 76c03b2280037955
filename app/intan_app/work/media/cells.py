"""An object in a grid of results: its name, with its picture or a player for its recording."""

from collections.abc import Sequence

import numpy as np

from intan.results.panels import Cell
from intan_app.core.web.addresses import API_PREFIX
from intan_app.work.experiments import stored
from intan_app.work.experiments.context import Context


def object_cells(context: Context, rows: Sequence[int], *, tested: bool = False) -> list[Cell]:
    """``tested`` rows may be a test table's, which are numbered on from the training table's."""
    comparison = context.comparison
    table, first = stored.tested_table(context.db, comparison) if tested else (context.table, 0)
    dataset = (comparison.test_dataset if tested else None) or comparison.dataset
    path, source = f"{API_PREFIX}/datasets/{dataset.id}/rows", table.profile.shape.source
    own = np.asarray(rows, dtype=np.intp) - first
    return [
        Cell(
            value=name,
            audio=f"{path}/{row + 1}/recording" if source == "recordings" else None,
            image=f"{path}/{row + 1}/picture" if source == "pictures" else None,
        )
        for row, name in zip(own.tolist(), table.row_ids(own), strict=True)
    ]

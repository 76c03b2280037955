"""Each row's cluster and confidence as rows of a file, and the protocol in words."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from intan.arrays import NOISE, Floats
from intan.i18n import _, say
from intan.messages import phrase
from intan.results.context import Context
from intan.results.exports import distinct_labels
from intan.results.snapshot import Run
from intan.results.views import Export, Sheet
from intan.tables.export import table_rows

NO_CLUSTERS = phrase(
    "clusters_none_to_export",
    "There are no clusters to export: no clustering run of this experiment is done.",
)


def memberships(run: Run) -> tuple[Floats, Floats]:
    """Each row's cluster, numbered from 1 as on the pages, and its confidence. Noise has NaN."""
    arrays = run.load_arrays()
    clusters = np.where(arrays["labels"] == NOISE, np.nan, arrays["labels"] + 1)
    return clusters, arrays.get("confidence", np.full(len(clusters), np.nan)).astype(np.float64)


def labelled_rows(context: Context, runs: Sequence[Run]) -> Sheet:
    extra: dict[str, Any] = {}
    for run, method in zip(runs, distinct_labels(context, runs), strict=True):
        clusters, confidence = memberships(run)
        extra[_("Cluster: {method}", method=method)] = clusters
        if names := run.cluster_names:
            named = [names.get(number) for number in np.nan_to_num(clusters).astype(int).tolist()]
            extra[_("Name: {method}", method=method)] = np.array(named, dtype=object)
        extra[_("Confidence: {method}", method=method)] = confidence.round(3)
    return *table_rows(context.table, extra), context.profile.rows


EXPORT = Export(
    route="clusters",
    description="The table with each row's cluster and confidence: from every finished run, or `run_id`.",
    nothing=NO_CLUSTERS,
    sheet=labelled_rows,
)


def prediction_sheet(context: Context) -> Sheet:
    """Noise is an empty cell."""

    def rows() -> Iterator[Sequence[Any]]:
        ids = context.table.row_ids()
        for run in context.comparison.runs:
            if run.status == "done":
                label, (clusters, confidence) = say(run.candidate.title), memberships(run)
                for name, cluster, sure in zip(ids, clusters.tolist(), confidence.tolist(), strict=True):
                    yield [label, name, None if math.isnan(cluster) else int(cluster), sure]

    return (
        ["method", "id", "cluster", "confidence"],
        rows(),
        len(context.finished) * context.profile.rows,
    )


def paragraph(contexts: list[Context]) -> Iterator[str]:
    yield _("No method saw any class labels, and labels were not used to choose any setting.")
    if any(context.profile.classes for context in contexts):
        yield _(
            "Partitions were compared with the known classes by the adjusted Rand index, with each noise "
            "point as its own cluster."
        )
    yield _(
        "Internal indices and stability on subsamples are descriptive and were not used to rank the methods."
    )

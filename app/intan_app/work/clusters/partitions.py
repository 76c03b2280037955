"""Partitions side by side on one map."""

from dataclasses import replace

import numpy as np

from intan.arrays import NOISE
from intan.data import UNLABELLED
from intan.i18n import _, ngettext
from intan.messages import VERBATIM
from intan.methods.maps.plane import Axis, placed
from intan.plain import typed
from intan.results.maps import map_chart, thinning
from intan.results.panels import Note, Panel
from intan.tables.table import Table
from intan.tasks.clustering.findings import Partition, Partitions
from intan_app.work.analyses.models import Analysis
from intan_app.work.clusters.common import cluster_name, is_clustering
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run


def partition_panels(context: Context, found: Partitions) -> list[Panel]:
    half = len(found.runs) + bool(found.classes) > 1
    charts = [
        map_chart(
            found.map,
            context.table,
            title=context.label(run.run_id),
            labels=run.on_map,
            names={label: cluster_name(label) for label in (*run.clusters, NOISE)},
            colours=dict(zip(run.clusters, run.colours, strict=True)),
            numbered=True,
            caption=_caption(context, run),
            half=half,
        )
        for run in found.runs
    ]
    if not found.classes:
        return [*_remark(context, found), *charts]
    known = map_chart(
        found.map,
        context.table,
        title=_("Known classes"),
        labels=found.classes_on_map,
        names=dict(enumerate(found.classes)) | {UNLABELLED: _("Class unknown")},
        caption=_("No method has seen these."),
        half=half,
    )
    return [*_remark(context, found), known, *charts]


def _remark(context: Context, found: Partitions) -> list[Note]:
    sentences = [thinning(found.map)]
    if len(found.runs) < (done := len(context.finished)):
        sentences.append(_("Methods shown: {shown} of {total}.", shown=len(found.runs), total=done))
    if len(found.runs) + bool(found.classes) > 1:
        sentences.append(
            _("Clusters that hold much the same rows share a colour; their numbers are each method's own.")
        )
    return [Note(text=text)] if (text := " ".join(sentences).strip()) else []


def _caption(context: Context, run: Partition) -> str:
    parts = [ngettext("{count} cluster", "{count} clusters", len(run.clusters))]
    if run.noise:
        parts.append(ngettext("{count} row of noise", "{count} rows of noise", run.noise))
    summary = context.run(run.run_id).summary
    if summary and (ari := summary.scores.get("ari")) and ari.mean is not None:
        parts.append(_("ARI {value}", value=round(ari.mean, 3)))
    return " · ".join(parts)


def on_features(found: Partitions, table: Table, columns: list[int]) -> Partitions:
    """The same partitions over two columns of the table."""
    rows = np.array(found.map.rows, dtype=np.intp)
    axes = [Axis(VERBATIM(text=table.columns[at].name), tuple(table.columns[at].levels)) for at in columns]
    shown = placed("features", table.values[rows[:, None], columns], axes, rows, found.map.total_rows)
    kept = np.flatnonzero(np.isin(rows, shown.rows)).tolist()
    runs = [replace(run, on_map=[run.on_map[at] for at in kept]) for run in found.runs]
    classes_on_map = [found.classes_on_map[at] for at in kept] if found.classes else []
    return Partitions(shown, runs, found.classes, classes_on_map)


def can_embed(context: Context, run: Run | None) -> bool:
    """MDS and t-SNE have nothing to add to a table that already lies on a plane."""
    profile = context.comparison.dataset.profile
    return is_clustering(context, run) and profile is not None and profile.shape.features > 2


def embedded_panels(context: Context, analysis: Analysis) -> list[Panel]:
    return partition_panels(context, typed(Partitions, analysis.parts[0].result))

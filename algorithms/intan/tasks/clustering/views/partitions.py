"""Every method's clusters on one map, which the reader chooses."""

from dataclasses import replace

import numpy as np

from intan.arrays import NOISE
from intan.data import UNLABELLED
from intan.i18n import _, ngettext
from intan.messages import N_, VERBATIM
from intan.methods.maps import Axis, placed
from intan.plain import typed
from intan.results.analyses import analysis_panels, outcome_panels
from intan.results.context import Context
from intan.results.exports import download_links
from intan.results.maps import map_chart, thinning
from intan.results.panels import Choice, Link, Note, Panel
from intan.results.snapshot import Analysis, Run
from intan.results.views import AnalysisKind
from intan.tables.export import fits_excel
from intan.tables.table import Table
from intan.tasks.clustering.findings import Partition, Partitions, Profiles
from intan.tasks.clustering.views.common import cluster_name

MOST_FEATURES_OFFERED = 200


def build(context: Context) -> list[Panel]:
    found = context.stored("partitions", Partitions)
    maps = {"pca": _("Principal components")} if found.map.kind == "pca" else {}
    maps |= {"features": _("Two features")}
    if can_embed(context, None):
        maps |= {"mds_map": _("MDS"), "tsne_map": _("t-SNE")}
    menus = [context.choose("map", _("Map"), maps)] if len(maps) > 1 else []
    chosen = menus[0].value if menus else "features"
    if chosen.endswith("_map"):
        return [*menus, *_downloads(context), *_embedding(context, chosen)]
    if chosen != found.map.kind:
        menus += _feature_menus(context)
        found = on_features(found, context.table, [int(menu.value) for menu in menus[1:]])
    return [*menus, *_downloads(context), *partition_panels(context, found)]


def _feature_menus(context: Context) -> list[Choice]:
    """The numbers that set the clusters apart come first, so a wide table's useful ones are on offer."""
    table, profiles = context.table, context.stored("profiles", Profiles)
    positions = {table.columns[at].name: str(at) for at in table.having("feature")}
    telling = [trait.feature for run in profiles.runs for trait in run.traits if trait.level is None]
    options = {
        positions[name]: name for name in [*dict.fromkeys([*telling, *positions])][:MOST_FEATURES_OFFERED]
    }
    across = context.choose("x", _("Across"), options)
    others = {value: name for value, name in options.items() if value != across.value}
    return [across, context.choose("y", _("Up"), others)] if others else [across]


def _embedding(context: Context, key: str) -> list[Panel]:
    """The map once drawn. Drawing it again is offered only when a method has been added since."""
    drawn = next(iter(context.comparison.load_analyses(key, None)), None)
    if drawn and drawn.status == "done" and {*drawn.run_ids} == {run.id for run in context.finished}:
        return outcome_panels(context, drawn)
    return analysis_panels(context, key)


def _downloads(context: Context) -> list[Link]:
    profile = context.profile
    excel = fits_excel(profile.rows, profile.width + 2 * len(context.finished))
    return download_links(context, "clusters", _("Table with clusters"), excel=excel)


def partition_panels(context: Context, found: Partitions) -> list[Panel]:
    half = len(found.runs) + bool(found.classes) > 1
    charts = [
        map_chart(
            found.map,
            context.table,
            title=context.label(run.run_id),
            labels=run.on_map,
            names={label: cluster_name(label, context.run(run.run_id)) for label in (*run.clusters, NOISE)},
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
    if (ari := context.run(run.run_id).mean("ari")) is not None:
        parts.append(_("ARI {value}", value=round(ari, 3)))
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
    return run is None and context.profile.shape.features > 2


def embedded_panels(context: Context, analysis: Analysis) -> list[Panel]:
    return partition_panels(context, typed(Partitions, analysis.results[0]))


MDS = AnalysisKind(
    key="mds_map",
    title=N_("MDS map"),
    description=N_("Places the rows so that their distances stay as true as a plane allows."),
    button=N_("Draw the map"),
    applies=can_embed,
    compute="intan.tasks.clustering.analyses:mds_map",
    show=embedded_panels,
)


TSNE = AnalysisKind(
    key="tsne_map",
    title=N_("t-SNE map"),
    description=N_(
        "Keeps each row near its neighbours. The sizes of groups and the distances between them mean little."
    ),
    button=N_("Draw the map"),
    applies=can_embed,
    compute="intan.tasks.clustering.analyses:tsne_map",
    show=embedded_panels,
)

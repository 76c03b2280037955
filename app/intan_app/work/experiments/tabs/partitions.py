"""Every method's clusters on one map, which the reader chooses."""

from intan.i18n import _
from intan.messages import N_
from intan.results.panels import Choice, Link, Panel
from intan.tables.export import fits_excel
from intan.tasks.clustering.findings import Partitions, Profiles
from intan_app.work.analyses import service as analyses
from intan_app.work.analyses.display import analysis_panels, outcome_panels
from intan_app.work.clusters.common import is_clustering
from intan_app.work.clusters.partitions import can_embed, on_features, partition_panels
from intan_app.work.experiments.context import Context, Tab
from intan_app.work.experiments.table_downloads import download_links

MOST_FEATURES_OFFERED = 200


def build(context: Context) -> list[Panel]:
    found = context.finding("partitions", Partitions)
    assert found is not None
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
    table, profiles = context.table, context.finding("profiles", Profiles)
    positions = {table.columns[at].name: str(at) for at in table.having("feature")}
    telling = [
        trait.feature
        for run in (profiles.runs if profiles else ())
        for trait in run.traits
        if trait.level is None
    ]
    options = {
        positions[name]: name for name in [*dict.fromkeys([*telling, *positions])][:MOST_FEATURES_OFFERED]
    }
    across = context.choose("x", _("Across"), options)
    others = {value: name for value, name in options.items() if value != across.value}
    return [across, context.choose("y", _("Up"), others)] if others else [across]


def _embedding(context: Context, key: str) -> list[Panel]:
    """The map once drawn. Drawing it again is offered only when a method has been added since."""
    drawn = analyses.latest(context, key)
    if drawn and drawn.status == "done" and {*drawn.run_ids} == {run.id for run in context.finished}:
        return outcome_panels(context, drawn)
    return analysis_panels(context, key)


def _downloads(context: Context) -> list[Link]:
    profile = context.table.profile
    excel = fits_excel(profile.rows, profile.width + 2 * len(context.finished))
    return download_links(context, "clusters", _("Table with clusters"), excel=excel)


TABS = (Tab("partitions", N_("Partitions"), 10, is_clustering, build),)

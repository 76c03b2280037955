"""What sets each cluster of one method apart."""

import math
from typing import Any

from intan.i18n import _
from intan.results import drawing
from intan.results.context import API_PREFIX, Context
from intan.results.panels import (
    Cell,
    Chart,
    Field,
    Grid,
    Note,
    Offer,
    Panel,
    colour,
    header,
    numeric,
)
from intan.results.snapshot import Run
from intan.tasks.clustering.findings import Partitions, Profile, Profiles, Trait
from intan.tasks.clustering.views.common import cluster_name

NOTABLE = 0.3  # Standard deviations.
TRAITS_NAMED = 3
LONGEST_TICK = 28
REACH = 2.5  # The contrast at which colours are fullest.
LOW_TO_HIGH = [[0, "#4f9bd9"], [0.5, "var(--surface)"], [1, "#e8823c"]]


def build(context: Context) -> list[Panel]:
    profiles, partitions = context.stored("profiles", Profiles), context.stored("partitions", Partitions)
    by_run = {profile.run_id: profile for profile in profiles.runs}
    menu = drawing.choose_run(context, list(by_run))
    profile = by_run[int(menu.value)]
    if not profile.traits:
        return [menu, Note(text=_("This method does not divide the rows, so there is nothing to set apart."))]
    partition = next(run for run in partitions.runs if run.run_id == profile.run_id)
    colours = dict(zip(partition.clusters, partition.colours, strict=True))
    run = context.run(profile.run_id)
    words = _in_words(profile, run, colours, partitions.map.total_rows)
    return [menu, words, _heatmap(profile, run), _naming(profile, run)]


def _naming(profile: Profile, run: Run) -> Offer:
    fields = [
        Field(
            name=str(cluster + 1),
            kind="text",
            title=cluster_name(cluster),
            help="",
            default=run.cluster_names.get(cluster + 1),
            optional=True,
        )
        for cluster in profile.clusters
    ]
    return Offer(
        title=_("Name the clusters"),
        caption=_("The names go into the charts, the exported table and the answers for new rows."),
        button=_("Save the names"),
        path=f"{API_PREFIX}/runs/{run.id}/cluster-names",
        body={},
        fields=fields,
        under="names",
    )


def _in_words(profile: Profile, run: Run, colours: dict[int, int], total_rows: int) -> Grid:
    caption = _(
        "Each cluster's most unusual means, in the table's own units. The mean of all rows is in brackets."
    )
    if len(profile.clusters) < len(colours):
        caption += " " + _(
            "Largest clusters shown: {shown} of {total}.", shown=len(profile.clusters), total=len(colours)
        )
    return Grid(
        title=_("What sets each cluster apart"),
        caption=caption,
        headings=header(_("Cluster"), numeric(_("Rows")), _("Higher than usual"), _("Lower than usual")),
        rows=[
            [
                Cell(
                    value=cluster + 1,
                    note=run.cluster_names.get(cluster + 1, ""),
                    colour=colour(colours[cluster]),
                ),
                Cell(value=size, note=_("{share:%}", share=size / total_rows)),
                _unusual(profile, position, 1),
                _unusual(profile, position, -1),
            ]
            for position, (cluster, size) in enumerate(zip(profile.clusters, profile.sizes, strict=True))
        ],
    )


def _unusual(profile: Profile, position: int, sign: int) -> str | None:
    def contrast(trait: Trait) -> float:
        return sign * (trait.contrasts[position] or 0)

    # That one level of a category is common already says that the others are rare.
    raised = {trait.feature for trait in profile.traits if (trait.contrasts[position] or 0) >= NOTABLE}
    telling = [trait for trait in profile.traits if sign > 0 or trait.feature not in raised]
    strongest = sorted(telling, key=contrast, reverse=True)[:TRAITS_NAMED]
    described = [
        _(
            "{trait} {mean} ({overall})",
            trait=_name(trait),
            mean=_spelt(trait, trait.means[position]),
            overall=_spelt(trait, trait.overall),
        )
        for trait in strongest
        if contrast(trait) >= NOTABLE
    ]
    return " · ".join(described) or None


def _heatmap(profile: Profile, run: Run) -> Chart:
    traits = profile.traits
    trace = {
        "type": "heatmap",
        "z": [trait.contrasts for trait in traits],
        "text": [[_spelt(trait, mean) for mean in trait.means] for trait in traits],
        "customdata": [
            [f"{cluster_name(each, run)}\n{_name(trait)}" for each in profile.clusters] for trait in traits
        ],
        "texttemplate": "%{text}",
        "textfont": {"color": "var(--text)"},
        "hovertemplate": "%{customdata}: %{text}<extra></extra>",
        "colorscale": LOW_TO_HIGH,
        "zmin": -REACH,
        "zmax": REACH,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    clusters = [str(cluster + 1) for cluster in profile.clusters]
    layout = {
        "xaxis": drawing.axis(_("Cluster"), **_ticks(clusters)),
        "yaxis": _ticks([_name(trait) for trait in traits]) | {"autorange": "reversed"},
    }
    return Chart(
        title=_("Means by cluster"),
        caption=_(
            "Orange is above the mean of all rows and blue below it. "
            "The features that separate the clusters best come first."
        ),
        data=[trace],
        layout=layout,
        height=90 + 30 * len(traits),
        min_width=180 + 44 * len(clusters),
    )


def _ticks(texts: list[str]) -> dict[str, Any]:
    shortened = [drawing.shortened(text, LONGEST_TICK) for text in texts]
    return {"tickvals": list(range(len(texts))), "ticktext": shortened, "showgrid": False}


def _name(trait: Trait) -> str:
    return trait.feature if trait.level is None else f"{trait.feature} = {trait.level}"


def _spelt(trait: Trait, mean: float | None) -> str:
    """As many digits as tell the clusters apart: three of the range of their means."""
    if mean is None:
        return ""
    if trait.level is not None:
        return _("{share:%}", share=abs(round(mean, 2)))
    known = [value for value in trait.means if value is not None]
    span = max(known) - min(known) or abs(mean) or 1
    return _("{value}", value=round(mean, 2 - math.floor(math.log10(span))) + 0.0)

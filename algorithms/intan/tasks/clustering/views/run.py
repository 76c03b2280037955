"""One clustering: its labels are its own clusters."""

from functools import cached_property

import numpy as np

from intan.arrays import Ints
from intan.i18n import _
from intan.messages import N_
from intan.methods.maps import Map
from intan.results.panels import Grid, Panel, colour, header, numeric
from intan.results.run_context import RunContext
from intan.results.runs.objects import histogram, page_of
from intan.tasks.clustering.findings import Partitions
from intan.tasks.clustering.views.common import cluster_name


class ClusterRunContext(RunContext):
    label_heading = N_("Cluster")

    @cached_property
    def labels(self) -> Ints:
        return self.arrays["labels"]

    def label_name(self, label: int) -> str:
        return cluster_name(label, self.run)

    @cached_property
    def _partitions(self) -> Partitions | None:
        return self.comparison.finding("partitions", Partitions)

    @cached_property
    def palette(self) -> dict[int, int]:
        """As on the experiment's maps."""
        own = [
            each for each in (self._partitions.runs if self._partitions else ()) if each.run_id == self.run.id
        ]
        return dict(zip(own[0].clusters, own[0].colours, strict=True)) if own else {}

    @property
    def map(self) -> Map | None:
        return self._partitions.map if self._partitions else None


def objects(context: RunContext) -> list[Panel]:
    sure = context.arrays["confidence"]
    choices, rows = page_of(context, np.arange(len(sure)), {"unsure": (_("Least sure first"), sure)})
    meaning = _("How clearly an object belongs to its cluster rather than the next, from 0 to 1.")
    grid = Grid(
        title=_("Objects"),
        headings=header(_("Object"), _("Cluster"), numeric(_("Confidence"), 2, meaning)),
        rows=[
            [
                cell,
                context.label_cell(int(context.labels[row])),
                None if np.isnan(sure[row]) else float(sure[row]),
            ]
            for cell, row in zip(context.comparison.object_cells(rows), rows, strict=True)
        ],
    )
    return [
        histogram([(_("Objects"), sure, {"color": colour(0)})], _("Confidence"), meaning),
        *choices,
        grid,
    ]

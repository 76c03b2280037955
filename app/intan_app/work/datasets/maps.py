"""The map on the Table page. It is stored with its ids and classes, so the page opens no cells."""

from dataclasses import dataclass

from intan.arrays import Ints
from intan.i18n import _
from intan.methods.maps import Map
from intan.results.maps import map_chart, thinning
from intan.results.panels import Chart
from intan.tables.schema import TableProfile


@dataclass(frozen=True)
class TableMap:
    map: Map
    labels: list[int]
    ids: dict[int, str]  # By row.
    features_used: int

    def row_ids(self, rows: Ints) -> list[str]:
        return [self.ids[row] for row in rows.tolist()]

    def chart(self, profile: TableProfile) -> Chart:
        captions = [thinning(self.map)]
        if self.map.kind == "pca":
            captions.insert(0, _("Rows that are alike lie close together."))
        if self.features_used < profile.shape.features:
            used = {"used": self.features_used, "all": profile.shape.features}
            captions.append(_("Features used, evenly spaced: {used} of {all}.", **used))
        names = dict(enumerate(profile.classes)) | {-1: _("No class")} if profile.classes else None
        caption = " ".join(filter(None, captions))
        return map_chart(
            self.map, self, title=_("Map of the rows"), labels=self.labels, names=names, caption=caption
        )

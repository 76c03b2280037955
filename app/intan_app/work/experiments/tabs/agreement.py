"""How far the methods agree with one another."""

from intan.i18n import _
from intan.messages import N_
from intan.results.panels import Cell, Grid, Heading, Panel, Row
from intan.tasks.clustering.findings import Agreement
from intan_app.work.clusters.common import is_clustering, sampling_note
from intan_app.work.experiments.context import Context, Tab

ALIKE = 0.9


def build(context: Context) -> list[Panel]:
    found = context.finding("agreement", Agreement)
    assert found is not None
    rows: list[Row] = [
        [
            Cell(value=f"{place + 1}. {context.label(run_id)}", colour=context.colour(run_id)),
            *(_cell(ari, other == place) for other, ari in enumerate(found.ari[place])),
        ]
        for place, run_id in enumerate(found.run_ids)
    ]
    columns = [
        Heading(text=str(place), help=context.label(run_id), numeric=True, places=2)
        for place, run_id in enumerate(found.run_ids, 1)
    ]
    caption = _(
        "The ARI between each two partitions: 1 if they are the same, about 0 if they are unrelated. "
        "Groups on which unlike methods agree deserve more trust. A single cluster has no value."
    )
    headings = [Heading(text=_("Method")), *columns]
    grid = Grid(title=_("Agreement between methods"), caption=caption, headings=headings, rows=rows)
    return [grid, *sampling_note(context)]


def _cell(ari: float | None, with_itself: bool) -> Cell:
    return Cell(value=ari, tone="muted" if with_itself else "good" if (ari or 0) >= ALIKE else None)


def applies(context: Context) -> bool:
    return is_clustering(context) and len(context.finished) > 1


TABS = (Tab("agreement", N_("Agreement"), 30, applies, build),)

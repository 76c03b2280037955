"""Objects whose label the method itself doubts."""

from intan.i18n import _, say
from intan.messages import N_
from intan.methods.explanations import ObjectValues
from intan.results.panels import Grid, Heading, Note, Panel
from intan_app.work.runs.context import RunContext, RunTab

MOST_LISTED = 200


def _panel(context: RunContext, found: ObjectValues) -> Panel:
    if not found.flagged:
        return Note(text=_("The method doubts no object's label."))
    rows = found.flagged[:MOST_LISTED]
    return Grid(
        title=_("Suspected wrong labels"),
        caption=_(
            "These objects look more like another class than their own: check them against your records. "
            "Listed: {shown} of {total}, the most doubtful first.",
            shown=len(rows),
            total=len(found.flagged),
        ),
        headings=[
            Heading(text=_("Object")),
            Heading(text=_("Cluster") if context.clusters else _("Class")),
            Heading(text=say(found.title), numeric=True, places=3),
        ],
        rows=[
            [cell, context.label_cell(int(context.labels[row])), found.values[row]]
            for cell, row in zip(context.object_cells(rows), rows, strict=True)
        ],
    )


TAB = RunTab(
    "suspects",
    N_("Suspects"),
    60,
    lambda context: bool(context.explained(ObjectValues)),
    lambda context: [_panel(context, found) for found in context.explained(ObjectValues)],
)

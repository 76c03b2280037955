"""The objects that most classifiers get wrong."""

from intan.i18n import _
from intan.messages import N_
from intan.results.panels import Grid, Heading, Note, Panel
from intan_app.work.experiments import classification
from intan_app.work.experiments.context import Context, Tab
from intan_app.work.media.cells import object_cells


def build(context: Context) -> list[Panel]:
    findings = classification.findings_of(context)
    hard, classes = findings.hard_objects, findings.validation.classes
    if not hard:
        return [Note(text=_("Every object gets its right class in most of the answers."))]
    objects = object_cells(context, [each.row for each in hard], tested=True)
    wrong = _("The percentage of all answers about the object, by every method and repeat, that were wrong.")
    grid = Grid(
        title=_("Objects that most methods get wrong"),
        caption=_(
            "The hardest come first. Check their labels and measurements: some may be mistakes in the table."
        ),
        headings=[
            Heading(text=_("Object")),
            Heading(text=_("Its class")),
            Heading(text=_("Mostly taken for")),
            Heading(text=_("Wrong answers, %"), help=wrong, numeric=True, places=0),
            Heading(text=_("By the leader, %"), numeric=True, places=0),
        ],
        rows=[
            [
                cell,
                classes[each.label],
                classes[each.mistaken_for],
                100 * each.wrong_share,
                100 * each.wrong_by_leader,
            ]
            for cell, each in zip(objects, hard, strict=True)
        ],
    )
    return [grid]


TABS = (
    Tab(
        "hard_objects",
        N_("Hard objects"),
        60,
        lambda context: classification.has(context, "confusion"),
        build,
    ),
)

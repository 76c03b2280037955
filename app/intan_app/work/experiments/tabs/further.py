"""How much of a classifier's score is luck, and whether more rows would raise it."""

from intan.i18n import _
from intan.messages import N_
from intan.results.panels import Grid, Heading, Panel
from intan_app.work.analyses.display import analysis_panels
from intan_app.work.experiments import classification, shown
from intan_app.work.experiments.context import Context, Tab


def luck(context: Context) -> list[Panel]:
    return [*_optimism(context), *analysis_panels(context, "permutation")]


def _optimism(context: Context) -> list[Panel]:
    if (optimism := classification.findings_of(context).optimism) is None:
        return []
    measure = classification.ranking_measure(context)
    grid = Grid(
        title=_("What to expect of the leader"),
        caption=_(
            "The best of several methods owes part of its score to luck. To take that out, the leader was "
            "picked again and again on a random draw of the objects and scored on the rest. "
            "Methods that you tried in other experiments are not allowed for."
        ),
        headings=[Heading(text=_("Which score")), Heading(text=_(measure.title), numeric=True, places=3)],
        rows=[
            [_("The leader’s own score"), optimism.apparent],
            [_("Expected on new objects"), shown.score_cell(optimism.corrected)],
        ],
        half=True,
    )
    return [grid]


def learning(context: Context) -> list[Panel]:
    return analysis_panels(context, "learning_curve")


TABS = (
    Tab("luck", N_("Luck"), 70, classification.has_leader, luck),
    Tab("learning", N_("Learning curve"), 80, classification.has_leader, learning),
)

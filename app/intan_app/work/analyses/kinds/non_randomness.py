from intan.catalogue.parameters import Integer
from intan.i18n import _
from intan.messages import N_
from intan.methods.explanations import ChosenFeatures
from intan.methods.selection.randomness import NonRandomness
from intan.plain import typed
from intan.results.panels import NEUTRAL, Chart, Note, Panel
from intan_app.work.analyses.kind import AnalysisKind
from intan_app.work.analyses.models import Analysis
from intan_app.work.experiments import drawing
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run

LEVEL = 0.05
SHUFFLES = Integer(
    name="shuffles",
    title=N_("Shuffles"),
    help=N_("Each repeats the whole search. More give a finer answer."),
    default=99,
    low=19,
    high=9999,
)


def _applies(context: Context, run: Run | None) -> bool:
    """After a selector, whose choice is listed last, the method's own search cannot be tested fairly."""
    if run is None or context.experiment.task != "classification":
        return False
    choices = [each for each in run.explanations or () if isinstance(each, ChosenFeatures)]
    return bool(choices) and choices[-1].testable


def _show(context: Context, analysis: Analysis) -> list[Panel]:
    found: NonRandomness = typed(NonRandomness, analysis.parts[0].result)
    if found.p_value <= LEVEL:
        text = _("The search did better on the real classes than chance explains (p = {p}).", p=found.p_value)
    else:
        text = _(
            "The search did about as well on shuffled classes (p = {p}), so these features may be a "
            "chance find.",
            p=found.p_value,
        )
    real = {
        "x": [found.observed],
        "y": [0],
        "name": _("Real classes"),
        "mode": "markers",
        "cliponaxis": False,
    }
    chart = Chart(
        title=_("The best criterion found, on real and on shuffled classes"),
        data=[
            {
                "type": "histogram",
                "x": found.shuffled,
                "name": _("Shuffled classes"),
                "marker": {"color": NEUTRAL},
            },
            real | {"marker": {"color": "var(--accent)", "symbol": "diamond", "size": 16}},
        ],
        layout={
            "xaxis": drawing.axis(_("Criterion")),
            "yaxis": drawing.axis(_("Shuffles")),
            "bargap": 0.05,
        },
        height=280,
    )
    return [Note(text=text, tone="info" if found.p_value <= LEVEL else "warning"), chart]


KIND = AnalysisKind(
    key="non_randomness",
    title=N_("Could these features be a chance find?"),
    description=N_(
        "Among many features, some look good by luck. This repeats the search with the classes shuffled, to "
        "see how well luck alone does."
    ),
    button=N_("Test against chance"),
    applies=_applies,
    compute="intan_app.work.runs.jobs:shuffle_and_search",
    show=_show,
    parameters=lambda context: (SHUFFLES,),
)

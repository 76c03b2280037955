"""How a classification is shown."""

from collections.abc import Callable
from functools import partial

from intan.messages import N_
from intan.results import across_tables, differences, sweep
from intan.results.analyses import analysis_panels
from intan.results.context import Context
from intan.results.exports import split_sheet
from intan.results.runs import effects
from intan.results.runs.tabs import EXPLANATIONS, RECORD
from intan.results.views import Tab, Views
from intan.tasks.classification.views import (
    budget,
    common,
    exports,
    features,
    learning,
    luck,
    measures,
    mistakes,
    threshold,
    unlabelled,
)


def _has(finding: str) -> Callable[[Context], bool]:
    return partial(common.has, finding=finding)


VIEWS = Views(
    tabs=(
        across_tables.TAB,
        sweep.tab(sweep.TUNE_INSTEAD),
        Tab("unlabelled", N_("Unlabelled rows"), unlabelled.build, unlabelled.inferring_runs),
        differences.TAB,
        Tab("measures", N_("Measures"), measures.build, _has("validation")),
        Tab("curves", N_("ROC and precision"), measures.trade_offs, _has("curves")),
        Tab("confusion", N_("Confusion"), mistakes.confusion_panels, _has("confusion")),
        threshold.TAB,
        Tab("calibration", N_("Calibration"), measures.calibration, _has("calibration")),
        Tab("features", N_("Features"), features.build, _has("features")),
        Tab("hard_objects", N_("Hard objects"), mistakes.hard_objects, _has("confusion")),
        Tab("luck", N_("Luck"), luck.build, common.has_leader),
        Tab("budget", N_("Budget"), partial(analysis_panels, key="budget")),
        Tab(
            "learning",
            N_("Learning curve"),
            partial(analysis_panels, key="learning_curve"),
            common.has_leader,
        ),
    ),
    run_tabs=(*EXPLANATIONS, effects.TAB, Tab("objects", N_("Objects"), mistakes.run_predictions), RECORD),
    analyses=(budget.KIND, learning.KIND, luck.NON_RANDOMNESS, luck.PERMUTATION, effects.KIND),
    sheets={"predictions": exports.prediction_sheet, "splits": split_sheet},
    exports=(unlabelled.EXPORT,),
    paragraph=exports.paragraph,
)

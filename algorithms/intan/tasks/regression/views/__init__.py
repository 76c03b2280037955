"""How a regression is shown."""

from intan.messages import N_
from intan.results import across_tables, differences, sweep
from intan.results.exports import split_sheet
from intan.results.runs import effects
from intan.results.runs.tabs import EXPLANATIONS, RECORD
from intan.results.views import Tab, Views
from intan.tasks.regression.views import errors, exports

VIEWS = Views(
    tabs=(
        across_tables.TAB,
        sweep.tab(sweep.TUNE_INSTEAD),
        Tab("fit", N_("Predicted against true"), errors.of_chosen_run(errors.fit)),
        differences.TAB,
        Tab("errors", N_("Where it errs"), errors.of_chosen_run(errors.by_range_and_site)),
        Tab("hard_objects", N_("Hard objects"), errors.of_chosen_run(errors.worst)),
    ),
    run_tabs=(Tab("fit", N_("Predicted against true"), errors.of_run), *EXPLANATIONS, effects.TAB, RECORD),
    analyses=(effects.KIND,),
    sheets={"predictions": exports.prediction_sheet, "splits": split_sheet},
    paragraph=exports.paragraph,
)

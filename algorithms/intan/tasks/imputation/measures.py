"""The measures of a gap filler."""

from intan.evaluation.results import Measure, by_key
from intan.messages import N_

MEASURES = by_key(
    Measure(
        key="rmse",
        title=N_("Error (RMSE)"),
        in_sentence=N_("root mean square error"),
        help=N_(
            "The root mean square miss on hidden cells, in standard deviations of each column. "
            "0 is perfect; the column's mean scores about 1."
        ),
        higher_is_better=False,
        high=None,
    ),
    Measure(
        key="mae",
        title=N_("Mean miss"),
        in_sentence=N_("mean miss"),
        help=N_("The mean absolute miss, in standard deviations. A few large misses sway it less."),
        higher_is_better=False,
        high=None,
    ),
)

"""Imputation as a task."""

from intan.data import MetaFeatures
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.task import Task
from intan.messages import N_, Refusal, phrase
from intan.tasks.imputation.measures import MEASURES

ONLY_THE_MEDIAN = phrase("gaps_only_the_median", "There is no other method to compare the median with.")
NO_NUMBERS = phrase(
    "gaps_no_numbers",
    "Gap fillers are compared on numbers, and the table has no numeric feature. "
    "Mark a numeric column as a feature.",
)


class Imputation(Task):
    name = "imputation"
    title = N_("Fill gaps")
    description = N_(
        "Known cells are hidden, and each method is scored on how well it restores them. "
        "The column median is included as the score to beat."
    )
    views = "intan.tasks.imputation.views:VIEWS"
    measures = MEASURES
    baseline = Candidate("median")
    only_baseline = ONLY_THE_MEDIAN  # In a skewed column any mean beats the median.
    prepares = False

    def check_table(self, plan: Plan, meta: MetaFeatures) -> None:
        if meta.features == meta.categorical:
            raise Refusal(NO_NUMBERS(), "dataset_ids")


IMPUTATION = Imputation()

"""The kinds of experiment. Nothing outside this package asks which one it has."""

from collections.abc import Collection

from intan.data import MetaFeatures
from intan.evaluation.task import Task
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.clustering.task import CLUSTERING
from intan.tasks.imputation.task import IMPUTATION
from intan.tasks.regression.task import REGRESSION

TASKS: dict[str, Task] = {task.name: task for task in (CLASSIFICATION, REGRESSION, CLUSTERING, IMPUTATION)}


def proposed_task(meta: MetaFeatures, parameters: Collection[str] = ()) -> Task:
    """The task that shares one of the parameters given, such as a number of clusters, or suits the table."""
    asked = [task for task in TASKS.values() if set(task.shared_parameters) & set(parameters)]
    return asked[0] if asked else next(task for task in TASKS.values() if task.suits(meta))

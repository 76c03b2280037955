import numpy as np
import pytest
import skops.io
from sklearn.datasets import make_blobs

from algorithms import catalogue
from algorithms.evaluation.classification.design import Design
from algorithms.evaluation.classification.reliability import Reliability
from algorithms.evaluation.classification.splits import split
from algorithms.evaluation.fitted import FittedModel
from algorithms.evaluation.plan import Candidate, Plan, Step
from algorithms.evaluation.problem import Problem

X, y = make_blobs(60, n_features=4, random_state=0)
PROBLEM = Problem(X, list("abcd"), y=y, classes=list("pqr"))
PLAN = Plan("classification")
STEPS = {"selection": "selector", "imputation": "imputer"}
CANDIDATES = {
    entry.key: Candidate("logistic", **{STEPS[entry.task]: Step(entry.key)})
    if entry.task in STEPS
    else Candidate(entry.key)
    for entry in catalogue.entries()
    if not entry.objection(PROBLEM.shape)
    and (entry.task != "clustering" or "new_objects" in entry.capabilities)
}


@pytest.mark.filterwarnings("ignore::algorithms.notices.Notice")
@pytest.mark.parametrize("candidate", CANDIDATES.values(), ids=CANDIDATES)
def test_every_method_answers_the_same_after_saving_and_loading(candidate):
    if candidate.entry.task == "clustering":
        model = FittedModel.clusterer(candidate, PROBLEM, seed=0)
    else:
        model = FittedModel.classifier(
            candidate, Design.of(PROBLEM, PLAN, split(PROBLEM, PLAN)), Reliability(3, 0)
        )
    new = X[:20] + 0.1
    new[0, 0] = np.nan
    saved = skops.io.dumps(model)

    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))

    np.testing.assert_equal(vars(loaded.decide(new)), vars(model.decide(new)))

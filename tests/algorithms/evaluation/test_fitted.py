import numpy as np
import pytest
import skops.io
from sklearn.datasets import make_blobs

from intan import catalogue
from intan.data import Data
from intan.evaluation.fitted import FittedModel
from intan.evaluation.plan import Candidate, Plan, Step
from intan.tasks.classification.design import Design
from intan.tasks.classification.reliability import Reliability
from intan.tasks.classification.splits import split

X, y = make_blobs(60, n_features=4, random_state=0)
DATA = Data(X, list("abcd"), y=y, classes=list("pqr"))
PLAN = Plan("classification")
STEPS = {"selection": "selector", "imputation": "imputer"}
CANDIDATES = {
    entry.key: Candidate("logistic", **{STEPS[entry.task]: Step(entry.key)})
    if entry.task in STEPS
    else Candidate(entry.key)
    for entry in catalogue.entries()
    if not entry.objection(DATA.shape) and (entry.task != "clustering" or "new_objects" in entry.capabilities)
}


@pytest.mark.filterwarnings("ignore::intan.notices.Notice")
@pytest.mark.parametrize("candidate", CANDIDATES.values(), ids=CANDIDATES)
def test_every_method_answers_the_same_after_saving_and_loading(candidate):
    if candidate.entry.task == "clustering":
        model = FittedModel.clusterer(candidate, DATA, seed=0)
    else:
        model = FittedModel.classifier(candidate, Design.of(DATA, PLAN, split(DATA, PLAN)), Reliability(3, 0))
    new = X[:20] + 0.1
    new[0, 0] = np.nan
    saved = skops.io.dumps(model)

    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))

    np.testing.assert_equal(vars(loaded.decide(new)), vars(model.decide(new)))

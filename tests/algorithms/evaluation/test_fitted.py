from dataclasses import replace

import numpy as np
import pytest
import skops.io
from sklearn.datasets import make_blobs

from intan import catalogue
from intan.data import Data
from intan.evaluation.plan import Candidate, Plan, Step
from intan.evaluation.results import Result
from intan.evaluation.splits import Splits
from intan.tasks.classification.calibration import Calibrator
from intan.tasks.classification.deciding import Decider
from intan.tasks.classification.decision import Rule
from intan.tasks.classification.model import Classifier
from intan.tasks.classification.training import train
from intan.tasks.clustering.fitting import Clusterer, prepare
from intan.tasks.regression.task import REGRESSION

X, y = make_blobs(60, n_features=4, random_state=0)
DATA = Data(X, list("abcd"), y=y, classes=list("pqr"))
PLAN, ROWS = Plan("classification"), np.arange(60)
STEPS = {"selection": "selector", "imputation": "imputer"}
CANDIDATES = {
    f"{entry.task}-{entry.key}": Candidate("logistic", **{STEPS[entry.task]: Step(entry.key)})
    if entry.task in STEPS
    else Candidate.for_entry(entry)
    for entry in catalogue.entries()
    if not entry.objection(DATA.meta) and (entry.task != "clustering" or "new_objects" in entry.capabilities)
}


@pytest.mark.filterwarnings("ignore::intan.notices.Notice")
@pytest.mark.parametrize("candidate", CANDIDATES.values(), ids=CANDIDATES)
def test_every_method_answers_the_same_after_saving_and_loading(candidate):
    if candidate.entry.task == "clustering":
        pipeline = prepare(candidate, DATA, 0, always_fill=True).pipeline(Splits())
        model = Clusterer.of(candidate, pipeline, DATA, ROWS)
    elif candidate.entry.task == "regression":
        data, plan = replace(DATA, values=np.exp(X[:, 0] + y)), Plan("regression", folds=2, repeats=1)
        resampling = REGRESSION.resampling(data, plan, REGRESSION.engine.split(REGRESSION.seen(data), plan))
        outcome = REGRESSION.engine.score_external(resampling, candidate, data.values[None, ::-1])
        model = REGRESSION.engine.fit_model(resampling, Result(1, candidate, outcome), None)
    else:
        pipeline = train(candidate, DATA, PLAN, ROWS, always_fill=True).pipeline
        decider = Decider(Calibrator(False, 2.0, np.zeros(3)), Rule(np.eye(3), 1, 0.3))
        model = Classifier.of(candidate, pipeline, DATA, ROWS, classes=DATA.classes, decider=decider)
    new = X[:20] + 0.1
    new[0, 0] = np.nan
    saved = skops.io.dumps(model)

    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))

    np.testing.assert_equal(vars(loaded.decide(new)), vars(model.decide(new)))

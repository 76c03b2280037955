import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import confusion_matrix

import intan
from intan.results.context import Context
from intan.statistics.risks import calibration_line, net_benefit
from intan.tasks.classification.views.threshold import TAB
from tests.support.classification import clouds


def test_net_benefit_by_hand():
    risks, events = np.array([0.9, 0.5, 0.1, 0.6, 0.2, 0.1]), np.arange(6) < 3

    found = net_benefit(risks, events, np.array([0.2, 0.5, 0.95]))

    assert found == pytest.approx([2 / 6 - 2 / 6 / 4, 2 / 6 - 1 / 6, 0])
    assert net_benefit(risks, events, np.array([0.5]), 0.1) == pytest.approx(0.1 * 2 / 3 - 0.9 / 3)


def test_the_calibration_slope_and_intercept_agree_with_statsmodels():
    random = np.random.default_rng(0)
    risks = expit(random.normal(-1, 3, 500))
    events = random.random(500) < expit(0.4 * logit(risks) - 0.5)

    slope = sm.GLM(events, sm.add_constant(logit(risks)), sm.families.Binomial()).fit().params[1]
    intercept = sm.GLM(events, np.ones(500), sm.families.Binomial(), offset=logit(risks)).fit().params[0]

    assert calibration_line(risks, events) == pytest.approx((slope, intercept), abs=1e-5)
    assert calibration_line(risks, risks > 0.5)[0] is None


def test_the_threshold_tab_agrees_with_the_exported_probabilities():
    data = clouds((160, 40))
    frame = pd.DataFrame(data.X, columns=list("abcd")).assign(diagnosis=np.where(data.y, "ill", "healthy"))
    result = intan.compare(frame, ["fris_stolp"], repeats=2, n_jobs=1)
    rows = result.predictions.query("method != 'Majority class'")

    def shown(**query):
        panels = TAB.build(Context(result.experiment, result.experiment.comparisons[0], query))
        return dict(panels[5].rows), panels[-1].data[0]

    counts = confusion_matrix(rows.true_class == "ill", rows["probability: ill"] >= 0.3, normalize="all")
    (cleared, alarms), (missed, found) = counts
    figures, curve = shown(threshold="0,3")
    assert figures["Positive predictive value"] == pytest.approx(found / (found + alarms))
    assert figures["Negative predictive value"] == pytest.approx(cleared / (cleared + missed))
    assert curve["y"][curve["x"].index(0.3)] == pytest.approx(found - alarms * 3 / 7, abs=1e-6)
    # Where half are ill, the classes weigh the same.
    sensitivity, false_alarms = found / 0.2, alarms / 0.8
    at_half = shown(threshold="0.3", prevalence="50%")[0]["Positive predictive value"]
    assert at_half == pytest.approx(sensitivity / (sensitivity + false_alarms))
    assert shown(by="sensitivity")[0]["Sensitivity"] == pytest.approx(0.9, abs=0.013)

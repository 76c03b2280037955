from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import gmean

import intan
from intan.evaluation.pipeline import fit_preparation, inputs, transformed
from intan.evaluation.plan import Candidate
from intan.messages import Refusal
from intan.notices import collected_notices
from tests.support.classification import clouds

ROWS = np.arange(200)
RATIOS = Candidate("knn", log_ratios=True, scaling="none")
CORRECTED = Candidate("knn", correct_batches=True, scaling="none")


def prepared(candidate, data, training=ROWS[::2]):
    steps, _ = fit_preparation(candidate, data, training, 0)
    return transformed(steps, inputs(candidate, data, ROWS))


def counts():
    data = clouds((100, 100))
    return replace(data, X=np.ceil(np.exp(data.X + 2)))


def test_centred_log_ratios_follow_their_definition():
    data = counts()

    assert_allclose(prepared(RATIOS, data), np.log(data.X / gmean(data.X, axis=1)[:, None]), atol=1e-12)


def test_counts_with_zeros_give_the_log_ratios_of_their_shares():
    data = counts()
    data.X[::3, 1] = 0

    found = prepared(RATIOS, data)

    assert_allclose(
        found, prepared(RATIOS, replace(data, X=data.X / data.X.sum(axis=1)[:, None])), atol=1e-12
    )
    assert (found[::3].argmin(axis=1) == 1).all()


def test_negative_numbers_are_not_shares():
    with pytest.raises(Refusal, match="negative numbers"):
        prepared(RATIOS, clouds((100, 100)))


def in_batches():
    data, sites = clouds((100, 100), apart=2), ROWS // 2 % 2
    return data, replace(data, X=data.X * (1 + sites[:, None]) + 9 * sites[:, None], sites=sites)


def test_batches_are_evened_out_by_their_training_rows_alone():
    clean, data = in_batches()
    found = prepared(CORRECTED, data)
    data.X[1] += 1000

    assert np.corrcoef(found[1::2, 0], clean.X[1::2, 0])[0, 1] > 0.97
    assert_allclose(prepared(CORRECTED, data)[2:], found[2:])


def test_a_batch_that_training_lacked_is_left_alone_with_a_notice():
    _, data = in_batches()
    data.sites[1] = 2

    with collected_notices() as notices:
        assert_allclose(prepared(CORRECTED, data)[1], data.X[1])

    assert [each.code for each in notices] == ["batch_unknown"]


def test_a_table_without_sites_cannot_be_corrected():
    with pytest.raises(Refusal, match="site role"):
        prepared(CORRECTED, counts())


def test_the_correction_helps_a_comparison_and_its_model_reads_the_site_of_new_rows():
    _, data = in_batches()
    frame = pd.DataFrame(data.X, columns=list("abcd")).assign(lab=np.array(["north", "south"])[data.sites])
    frame = frame.assign(kind=np.array(["p", "q"])[data.y]).sample(frac=1, random_state=0)
    frame[["b", "c", "d"]] = np.random.default_rng(0).normal(size=(200, 3))
    methods = {"corrected": {"algorithm": "logistic", "correct_batches": True}, "plain": "logistic"}

    result = intan.compare(
        frame, methods, target="kind", site="lab", protocol="plain_kfold", repeats=1, n_jobs=1
    )

    scores, model = result.scores.set_index("label").balanced_accuracy, result.model("corrected")
    assert scores["corrected"] > scores["plain"] + 0.1
    assert (model.predict(frame)["class"].to_numpy() == frame.kind).mean() > 0.75
    with pytest.warns(intan.notices.Notice):
        assert model.predict(frame.assign(lab="east"))["reliability"].isna().all()

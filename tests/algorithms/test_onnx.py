"""Exports, run by ONNX Runtime, against the models themselves on new rows with gaps and categories."""

import json
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import intan
from intan.methods.blend.class_members import Quadratic, SupportVectors
from intan.methods.blend.classifier import BROAD_SVM, QUADRATIC, AutoClassifier
from intan.onnx_export import classifiers, export

SLOW = pytest.mark.slow
QUICKLY = {"folds": 2, "repeats": 1, "n_jobs": 1}


@cache
def rows(classes, count=90, seed=0):
    """With no classes, the target is a skewed amount."""
    random = np.random.default_rng(seed)
    X, ward = random.normal(size=(count, 3)), random.choice(["north", "юг", "east"], count)
    level = X[:, 0] + X[:, 1] ** 2 + (ward == "north") + 0.7 * random.normal(size=count)
    frame = pd.DataFrame({"t0": X[:, 0], "dose, mg": np.exp(X[:, 1]), "age": 50 + 9 * X[:, 2], "ward": ward})
    frame = frame.mask(random.random(frame.shape) < 0.06)
    named = np.array(["a", "b", "c"])[np.searchsorted([1, 2.2][: max(classes - 1, 0)], level)]
    return frame.assign(y=named if classes else np.exp(level / 3))


def run(file, frame):
    session = onnxruntime.InferenceSession(file)
    inputs = {
        each.name: (frame[[each.name]].fillna("") if "string" in each.type else frame[[each.name]]).to_numpy()
        for each in session.get_inputs()
    }
    found = dict(zip((each.name for each in session.get_outputs()), session.run(None, inputs), strict=True))
    return found, session.get_modelmeta().custom_metadata_map


def fitted(method, classes, **plan):
    return intan.compare(rows(classes), {"it": method}, target="y", **QUICKLY, **plan).model("it")


def exported(model):
    with TemporaryDirectory() as folder:
        return model.save(f"{folder}/model.onnx").read_bytes()


def check(method, classes, **plan):
    model, new = fitted(method, classes, **plan), rows(classes, 400, 1).drop(columns="y")
    new.loc[::40, "ward"] = "unseen"

    found, facts = run(exported(model), new)

    codes = new.ward.map({name: at for at, name in enumerate(model.fitted.levels["ward"])})
    expected = model.fitted.decide(new.assign(ward=codes).to_numpy(float))
    if classes:
        names = np.array(json.loads(facts["classes"]))
        close = np.isclose(found["probabilities"], expected.probabilities, atol=1e-6).all(axis=1)
        assert np.mean(close & (found["class"] == names[expected.labels])) >= 0.995
    else:
        assert_allclose(found["value"], expected.labels, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("classes", [2, pytest.param(3, marks=SLOW)])
@pytest.mark.parametrize(
    "method",
    [
        *["auto", "fris_auto", "fris_stolp", "knn", "logistic", "random_forest"],
        *(
            pytest.param(key, marks=SLOW)
            for key in (
                *("fris_censor", "stolp", "fris_agent", "fris_grad", "fris_subspace", "fris_committee"),
                *("boosting", "lasso", "lda", "linear_svm", "rbf_svm", "tree", "majority"),
                *("nearest_centroid", "spsa_centres", "fris_tdr", "label_spreading", "half_plane", "pls_da"),
                *("naive_bayes", "rms_rule"),
            )
        ),
    ],
)
def test_a_classifier_answers_as_its_model(method, classes):
    check(method, classes)


@pytest.mark.parametrize(
    "method",
    [
        "auto",
        "ridge",
        *(
            pytest.param(key, marks=SLOW)
            for key in ("fris_regressor", "random_forest", "rbf_svm", "huber", "mean")
        ),
    ],
)
def test_a_regressor_answers_as_its_model(method):
    check(method, 0)


@pytest.mark.parametrize("decision", ["own", {"sensitivity": 0.9}, {"costs": {"b": 5}}])
def test_the_decision_rule_goes_with_it(decision):
    check("knn", 2, decision=decision)


@pytest.mark.parametrize(
    "candidate",
    [
        {"algorithm": "logistic", "log": True, "standardise_rows": True, "selector": "anova"},
        {"algorithm": "logistic", "scaling": "rank"},
        *(
            pytest.param({"algorithm": "fris_stolp", "params": {"metric": metric}}, marks=SLOW)
            for metric in ("manhattan", "chebyshev", "minkowski", "cosine", "mahalanobis")
        ),
    ],
)
def test_the_preparation_and_the_distance_go_with_it(candidate):
    check(candidate, 3)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "member", [Quadratic(QUADRATIC), SupportVectors(BROAD_SVM, sharpness=1, strengths=(1, 9))]
)
def test_members_that_seldom_win_a_vote_are_exported_too(member, classes, monkeypatch):
    monkeypatch.setattr(AutoClassifier, "_members", lambda self, training: [member])

    check("auto", classes)


def test_a_method_that_cannot_be_exported_says_so():
    model = fitted("qda", 2)

    with pytest.raises(intan.Refusal, match="it cannot be exported to ONNX"):
        exported(model)


def test_an_export_that_answers_otherwise_is_not_offered(monkeypatch):
    model = fitted("logistic", 2)
    monkeypatch.setitem(
        export.ANSWERS, type(model.fitted), lambda model, X: classifiers.add_answers(model, X * 1.01)
    )

    with pytest.raises(intan.Refusal, match="would answer differently"):
        exported(model)

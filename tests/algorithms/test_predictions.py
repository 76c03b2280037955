"""New rows as people send them get the answers of clean ones, or a warning and no figure of certainty."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import intan
from intan.data import Data
from intan.evaluation.domain import Domain
from intan.evaluation.prediction_table import PredictionTable, objects
from intan.notices import Notice
from intan.tables.categories import counterparts

pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice")

RANDOM = np.random.default_rng(0)
ILL = np.arange(120) % 3 == 0
FRAME = pd.DataFrame(
    {
        "blood glucose": RANDOM.normal(5.5 + ILL, 0.7).round(2),
        "2h weight (kg)": RANDOM.normal(75, 12, 120).round(1),
        "smoker": RANDOM.random(120) < 0.2 + 0.5 * ILL,
        "treated": (RANDOM.random(120) < 0.7 - 0.4 * ILL).astype(int),
        "stained": RANDOM.uniform(0.1, 0.6 + 0.3 * ILL).round(2),
        "class": np.where(ILL, "ill", "healthy"),
    }
)
NEW = FRAME[:12].drop(columns="class")


@pytest.fixture(scope="module")
def result():
    return intan.compare(FRAME, ["logistic"], repeats=1, n_jobs=1)


@pytest.fixture(scope="module")
def model(result):
    return result.model()


@pytest.mark.parametrize(
    "change",
    [
        {"smoker": NEW.smoker.astype(int)},
        {"smoker": NEW.smoker.map({True: "да", False: "нет"})},
        {"treated": NEW.treated.astype(bool)},
        {"stained": [f"{share:.0%}" for share in NEW.stained]},
    ],
    ids=["digits", "other words", "words", "per cents"],
)
def test_the_same_values_written_otherwise_get_the_same_answers(model, change):
    assert_frame_equal(model.predict(NEW.assign(**change)), model.predict(NEW))


@pytest.mark.parametrize("names", [("blood.glucose", "X2h.weight..kg."), ("BloodGlucose", "2h_weight_kg")])
def test_names_that_another_program_respelt_are_matched_with_a_notice(model, names):
    with pytest.warns(Notice, match="were taken for"):
        found = model.predict(NEW.rename(columns=dict(zip(NEW, names, strict=False))))

    assert_frame_equal(found, model.predict(NEW))


@pytest.mark.parametrize(
    ("new", "known"),
    [(["CD4-"], ["CD4+"]), (["NEU#"], ["NEU%"]), (["PM25"], ["PM2.5"]), (["CD4."], ["CD4+", "CD4-"])],
)
def test_names_that_differ_in_meaning_are_not_matched(new, known):
    assert counterparts(new, known) == {}


@pytest.mark.parametrize(
    ("column", "factor"), [("blood glucose", 18), ("blood glucose", 1 / 18), ("2h weight (kg)", 2.2)]
)
def test_other_units_get_no_confident_answer_and_the_column_is_named_with_both_ranges(model, column, factor):
    new = NEW.assign(**{column: (NEW[column] * factor).round(2)})

    found = model.predict(new)

    assert found[["reliability", "probability: ill"]].isna().all(axis=None)
    for part in (column, *(f"{each[column].min():g} to {each[column].max():g}" for each in (FRAME, new))):
        assert found.warnings.str.contains(part, regex=False).all()


def test_only_the_wild_and_the_empty_row_are_warned_of(model):
    new = NEW[:4].astype(object)
    new.iloc[1, 0], new.iloc[2, 1:], new.iloc[3, 0] = 55.0, None, None

    found = model.predict(new)

    assert found.reliability.isna().tolist() == (found.warnings != "").tolist() == [False, True, True, False]


def test_a_clustering_has_the_same_guards():
    model = intan.compare(FRAME.iloc[:, :2], ["kmeans"], n_clusters=2, repeats=1, n_jobs=1).model()

    found = model.predict(NEW.iloc[:2, :2].assign(**{"blood glucose": [5.0, 99.0]}))

    assert found.warnings.str.contains("blood glucose").tolist() == [False, True]


@pytest.mark.parametrize(("rows", "features"), [(200, 10), (40, 3000)])
@pytest.mark.parametrize("shape", ["normal", "lognormal"])
def test_rows_like_the_training_ones_are_seldom_warned_of(rows, features, shape):
    X = getattr(np.random.default_rng(0), shape)(size=(rows + 300, features))
    domain = Domain.of(Data(X, list(map(str, range(features)))), np.arange(rows))

    assert np.mean(list(map(bool, domain.warnings(X[rows:])))) <= 0.03


@pytest.mark.parametrize("heading", ["name", "Пациент", "who"])
def test_a_name_column_that_training_lacked_names_the_answers(model, heading):
    names = [f"Person {letter}" for letter in "ABCDEFGHIJKL"]
    new = NEW.assign(**{heading: names})

    assert model.predict(new).id.tolist() == names
    assert model.predict(new.assign(id=range(12))).name.tolist() == names


def test_a_model_takes_another_decision(result):
    found = result.model(decision={"threshold": 0.05}).predict(FRAME)

    assert ((found["class"] == "ill") == (found["probability: ill"] >= 0.05)).all()


def test_one_long_id_does_not_widen_the_others():
    ids = ["x" * 100_000, *map(str, range(2000))]

    arrays = PredictionTable({"id": objects(ids)}).to_arrays()

    assert sum(each.nbytes for each in arrays.values()) < 200_000
    assert [record["id"] for record in PredictionTable.from_arrays(arrays).records()] == ids

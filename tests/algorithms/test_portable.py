"""Workbooks, recomputed by LibreOffice, and loaded estimators, against the models that they came from."""

import json
import re
import subprocess
from functools import cache
from zipfile import ZipFile

import numpy as np
import onnxruntime
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import cross_val_score

import intan
from intan import i18n
from intan.portable import estimator
from tests.support.needs import program

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WARD, DOSE, AGE = "=1+1", 'dose "mg", {0}', "<r>возраст</r>"
WARDS = ["Aa", "aa", "A*", "007", '=HYPERLINK("x")']
CLASSES = ["=2+2", "ill", "<b>worse"]


def patients(classes, count=90, seed=0):
    """With no classes, the target is a skewed amount."""
    random = np.random.default_rng(seed)
    X, ward = random.normal(size=(count, 4)).round(1), random.choice(WARDS, count)
    level = X[:, 0] + X[:, 1] + (ward == "aa") + (X[:, 3] > 0) + 0.7 * random.normal(size=count)
    weights = [f"{70 + 9 * each:.1f} kg" for each in X[:, 0]]
    frame = pd.DataFrame({"weight": weights, DOSE: np.exp(X[:, 1] / 2), AGE: 50 + X[:, 2], WARD: ward})
    frame = frame.mask(random.random(frame.shape) < 0.08).assign(smokes=np.where(X[:, 3] > 0, "x", None))
    named = np.array(CLASSES)[np.searchsorted([0.3, 1.6][: max(classes - 1, 0)], level)]
    return frame.assign(y=named if classes else np.exp(level / 3))


def new_patients(count):
    new = patients(2, count, 1).drop(columns="y")
    new["weight"] = new.weight.str.removesuffix(" kg").astype(float)
    new.loc[0, WARD], new.loc[1, ["weight", WARD]], new.loc[2, "weight"] = "A?", None, 70_000
    return new


def compared(frame, method, **plan):
    return intan.compare(frame, {"it": method}, target="y", folds=2, repeats=1, n_jobs=1, **plan)


@cache
def logistic():
    return compared(patients(2), "logistic")


def typed_in(path, values, into):
    book = openpyxl.load_workbook(path)
    for name, cell in book.worksheets[0].iter_rows(max_col=2):
        if not cell.protection.locked and pd.notna(value := values[name.value]):
            cell.value, cell.data_type = value, "s" if isinstance(value, str) else "n"
    book.save(into)
    return into


def recomputed(paths, folder):
    """What the first sheet of each shows beside its labels."""
    options = [f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", "xlsx"]
    subprocess.run([program("soffice"), *options, "--outdir", folder / "out", *paths], check=True)
    for path in paths:
        book = openpyxl.load_workbook(folder / "out" / path.name, data_only=True)
        assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "e"]
        yield {row[0]: row[1:] for row in book.worksheets[0].values}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "classes", "plan"),
    [
        ("logistic", 2, {"decision": {"sensitivity": 0.9}}),
        ({"algorithm": "lasso", "log": True, "standardise_rows": True}, 3, {}),
        (
            {"algorithm": "linear_svm", "selector": {"algorithm": "anova", "params": {"n_features": 5}}},
            3,
            {"decision": "own"},
        ),
        ("half_plane", 3, {"decision": {"costs": {"ill": 3}}}),
        ("naive_bayes", 3, {}),
        ("rms_rule", 2, {}),
        ({"algorithm": "rms_rule", "log": True, "standardise_rows": True}, 3, {"decision": "own"}),
        ("tree", 2, {"decision": {"specificity": 0.8}}),
        ({"algorithm": "ridge", "params": {"log_target": True}}, 0, {}),
        ("tree", 0, {}),
    ],
    ids=str,
)
def test_libreoffice_computes_the_models_answers(method, classes, plan, tmp_path):
    model, new = compared(patients(classes), method, **plan).model("it"), new_patients(8)
    path = model.save(tmp_path / "model.xlsx")

    filled = [typed_in(path, row, tmp_path / f"{at}.xlsx") for at, row in new.iterrows()]

    for shown, (_, expected) in zip(recomputed(filled, tmp_path), model.predict(new).iterrows(), strict=True):
        if not classes:
            assert shown["Prediction"][0] == pytest.approx(expected["value"], rel=1e-9)
            continue
        assert shown["Answer"][0] == expected["class"]
        if "weight" in shown or not expected["warnings"]:
            found = [shown[f"Probability of “{name}”"][0] for name in CLASSES[:classes]]
            wanted = [expected[f"probability: {name}"] for name in CLASSES[:classes]]
            assert_allclose([np.nan if each in (None, "") else each for each in found], wanted, atol=1e-9)


@pytest.mark.slow
def test_a_russian_workbook_gives_no_answer_while_it_is_empty_or_holds_a_word_for_a_number(tmp_path):
    token = i18n.reader.set(i18n.language("ru"))
    try:
        path = logistic().model("it").save(tmp_path / "model.xlsx")
    finally:
        i18n.reader.reset(token)
    row = new_patients(4).loc[3]
    filled = [
        typed_in(path, {**row, "weight": weight}, tmp_path / f"{weight}.xlsx") for weight in ("heavy", 70)
    ]

    empty, worded, whole = recomputed([path, *filled], tmp_path)

    assert [bool(each["Ответ"][0]) for each in (empty, worded, whole)] == [False, False, True]
    assert [empty["weight"][2], worded["weight"][2]] == ["Пропуск", "Не число"]


def test_a_workbook_keeps_users_text_out_of_its_formulas_and_offers_the_categories(tmp_path):
    book = openpyxl.load_workbook(logistic().model("it").save(tmp_path / "model.xlsx"))

    cells = [cell for sheet in book for row in sheet for cell in row]
    formulas = " ".join(cell.value for cell in cells if cell.data_type == "f")
    assert not re.search(r"HYPERLINK|2\+2|dose|возраст|worse", formulas)
    assert {WARD, DOSE, AGE, CLASSES[0]} <= {cell.value for cell in cells if cell.data_type == "s"}
    source = next(
        each.formula1 for each in book.active.data_validations.dataValidation if each.type == "list"
    )
    sheet, cells = source.split("!")
    assert {cell.value for (cell,) in book[sheet][cells]} == {*WARDS}


def test_a_method_that_is_no_formula_has_no_workbook_and_its_card_says_that_it_holds_rows(tmp_path):
    model = compared(patients(2), "knn").model("it")

    with pytest.raises(intan.Refusal, match="it cannot be a workbook"):
        model.save(tmp_path / "model.xlsx")
    card = intan.load_model(model.save(tmp_path / "model.skops")).card
    assert "ONNX: Holds training rows" in card
    assert "Python: Holds training rows" in card
    assert not (tmp_path / "model.xlsx").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "entry",
    [each for each in intan.catalogue.entries() if each.simple and "stolp" not in each.estimator + each.idea],
    ids=lambda entry: f"{entry.task}-{entry.key}",
)
def test_every_method_whose_page_offers_a_workbook_can_be_one(entry, tmp_path):
    model = compared(patients(2 if entry.task == "classification" else 0), entry.key).model("it")

    assert openpyxl.load_workbook(model.save(tmp_path / "model.xlsx")).sheetnames[0] == "Calculator"


def test_the_card_goes_with_each_file(tmp_path):
    result, table = logistic(), patients(2)
    model = result.model("it", decision={"threshold": 0.2})

    card = intan.load_model(model.save(tmp_path / "model.skops")).card

    weights = table.weight.str.removesuffix(" kg").astype(float)
    assert f"weight: {weights.min():g} to {weights.max():g} kg" in card
    assert f"ROC AUC: {result.scores.roc_auc[0]:.3f} (" in card
    assert "another decision rule" in card
    assert card.count("Holds no training rows") == 3
    assert onnxruntime.InferenceSession(model.save(tmp_path / "a.onnx")).get_modelmeta().description == card
    assert openpyxl.load_workbook(model.save(tmp_path / "a.xlsx"))["Card"]["A1"].value == card.split("\n")[0]
    assert "&lt;r&gt;возраст" in model.save(tmp_path / "a.html").read_text()


def test_the_card_states_the_verdicts_doubts(tmp_path):
    table = patients(2)
    result = compared(
        table.assign(days=(table.y == "ill") * np.linspace(1, 9, len(table)).round(2)), "logistic"
    )

    card = intan.load_model(result.model("it").save(tmp_path / "model.skops")).card

    assert result.verdict.doubts[0].text in card


def test_a_workbooks_limits_are_where_the_model_starts_to_warn():
    model = logistic().model("it")
    domain = model.fitted.domain

    for ends, outwards in zip(domain.limits(), (-1e-6, 1e-6), strict=True):
        for feature, end in zip(domain.features, ends, strict=True):
            rows = np.tile(model.training.data().X[0], (2, 1))
            rows[:, feature] = end - outwards, end + outwards
            assert list(map(bool, domain.warnings(rows))) == [False, True]


def test_an_empty_tick_means_no_in_onnx_too(tmp_path):
    model, new = logistic().model("it"), new_patients(20)[3:]
    session = onnxruntime.InferenceSession(model.save(tmp_path / "model.onnx"))

    inputs = {name: new[[name]].fillna("" if name in (WARD, "smokes") else np.nan).to_numpy() for name in new}

    assert_allclose(session.run(["probabilities"], inputs)[0][:, 1], model.predict(new)["probability: ill"])


def test_the_loaded_estimator_reads_rows_and_answers_as_the_model(tmp_path):
    model, new = logistic().model("it"), patients(2, 30, 1).rename(columns=str.upper)
    new.loc[0, "WEIGHT"], new.loc[1, "WEIGHT"], new.loc[2, WARD] = "71000 g", "9000 kg", "unseen"

    loaded, expected = intan.load_model(model.save(tmp_path / "model.skops")), model.predict(new)

    assert_array_equal(loaded.predict(new), expected["class"])
    assert_array_equal(
        loaded.predict_proba(new), expected[[f"probability: {each}" for each in loaded.classes_]]
    )
    assert list(loaded.answers(new).warnings) == list(expected.warnings)


@pytest.mark.slow
@pytest.mark.parametrize("classes", [2, 0])
def test_the_blend_loads_with_nothing_to_be_trusted(classes, tmp_path):
    model, new = compared(patients(classes), "auto").model("it"), new_patients(5)

    loaded = intan.load_model(model.save(tmp_path / "model.skops"))

    assert_array_equal(loaded.predict(new), model.predict(new)["class" if classes else "value"])


def test_scikit_learn_scores_the_estimator_but_cannot_cross_validate_it(tmp_path):
    table = patients(2).assign(y=lambda table: np.where(table.y == "ill", 10, 2))
    table.insert(0, "id", [f"Ivanov {at}" for at in table.index])
    path = compared(table, "logistic").model("it").save(tmp_path / "model.skops")

    loaded = intan.load_model(path)

    assert list(loaded.classes_) == [2, 10]
    auc = roc_auc_score(table.y, loaded.predict_proba(table[loaded.feature_names_in_].to_numpy())[:, 1])
    assert get_scorer("roc_auc")(loaded, table, table.y) == auc > 0.8
    with pytest.raises(intan.Refusal, match="cannot be fitted again"):
        cross_val_score(loaded, table, table.y, error_score="raise")
    with ZipFile(path) as archive:
        assert not [name for name in archive.namelist() if b"Ivanov" in archive.read(name)]


@pytest.mark.parametrize("foreign", [subprocess.Popen, json.loads])
def test_a_file_with_anything_but_a_model_in_it_is_refused(foreign, tmp_path):
    path = tmp_path / "model.skops"
    path.write_bytes(estimator.packed(foreign, logistic().model("it").training, ""))

    with pytest.raises(intan.Refusal, match="would load"):
        intan.load_model(path)

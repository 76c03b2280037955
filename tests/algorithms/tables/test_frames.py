import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from intan.messages import Refusal
from intan.tables.new_rows import new_rows
from intan.tables.reader import read_table
from tests.support.tables import cells, features, roles


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "level": rng.normal(size=12),
            "single": rng.normal(size=12).astype("float32"),
            "count": pd.array([3, None, 1, 7] * 3, dtype="Int64"),
            "smokes": [True, False, False] * 4,
            "known": pd.array([True, None, False] * 4, dtype="boolean"),
            "ward": pd.Categorical(["a", "b", None, "b"] * 3),
            "seen": pd.to_datetime(["2024-01-31", None, "2024-02-01"] * 4),
            "mixed": [1.5, "NA", None, "2.5"] * 3,
            "code": ["007", "010", "7"] * 4,
            "long": [10**17 + 1, 10**17 + 2, 10**17 + 2] * 4,
            5: rng.normal(size=12),
            "class": [0, 1] * 6,
        }
    )


def test_a_frame_gives_the_table_of_its_csv_and_is_left_alone(frame, tmp_path):
    frame.insert(1, "level", frame["level"] ** 2, allow_duplicates=True)
    before = frame.copy(deep=True)
    frame.to_csv(tmp_path / "saved.csv", index=False)

    table, saved = read_table(frame), read_table(str(tmp_path / "saved.csv"))

    assert table.columns == saved.columns
    assert_array_equal(table.values, saved.values)
    assert (table.name, saved.name) == ("data frame", "saved.csv")
    pd.testing.assert_frame_equal(frame, before)
    assert cells(read_table(table.to_frame())) == cells(table)


def test_an_index_counts_only_if_it_says_something(frame):
    assert "id" not in roles(read_table(frame.sample(frac=1, random_state=0))).values()
    assert read_table(frame.set_axis(list("abcdefghijkl"))).row_ids()[:2] == ["a", "b"]
    assert roles(read_table(frame.set_axis(pd.Index(np.arange(12) * 7, name="tube"))))["tube"] == "id"
    visits = pd.MultiIndex.from_product([list("abcd"), range(3)], names=["patient", "visit"])
    assert read_table(frame.set_axis(visits)).profile.group == "patient"


def test_numbers_declared_as_categories_stay_so(frame):
    assert "count" in features(read_table(frame.astype({"count": "category"})), "categorical")


def test_keywords_name_roles(frame):
    table = read_table(frame, target="smokes", group="ward", id=5, ignore=["class", "code"], gap_words="NA")
    assert roles(table).items() >= {"smokes": "target", "ward": "group", "5": "id", "code": "ignored"}.items()
    assert table.profile.classes == {"False": 8, "True": 4}


def test_mistakes_are_named(frame):
    with pytest.raises(TypeError, match=r"'taget'\. Did you mean 'target'"):
        read_table(frame, taget="class")
    with pytest.raises(TypeError, match="not ndarray"):
        read_table(np.eye(3))
    with pytest.raises(Refusal, match="There is no file"):
        read_table("absent.csv")
    for empty in (frame[:0], pd.DataFrame()):
        with pytest.raises(Refusal, match="No rows"):
            read_table(empty)


def test_labels_may_be_a_frame(frame):
    ids = [f"s{n}" for n in range(12)]
    labels = pd.DataFrame({"class": ["ill"] * 4 + ["well"] * 8}, index=ids)
    table = read_table(frame[["level", 5]].set_axis(ids[::-1]), labels=labels)
    assert cells(table)["class"] == ["well"] * 8 + ["ill"] * 4


def test_a_notebook_shows_text_as_text(frame):
    shown = read_table(frame.rename(columns={"class": "<i>"}), target="<i>")._repr_html_()
    assert "&lt;i&gt;" in shown
    assert "<i>" not in shown


def test_every_new_row_of_a_frame_is_kept_and_coded_as_in_training(frame):
    training = read_table(frame)
    new = new_rows(frame.iloc[:, ::-1].reindex([2, 0, 99]), training)
    assert len(new.X) == 3
    assert_array_equal(new_rows(frame[:2], training).X, training.data().X[:2])

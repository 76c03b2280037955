import numpy as np
import pandas as pd
import pytest

import intan
from tests.support.regression import compared, plots


def findings(frame):
    return [
        (each.code, list(each.columns)) for each in intan.read_table(frame, target="crop").profile.findings
    ]


def noise(cells):
    return pd.DataFrame(cells).add_prefix("x").rename(columns={"x0": "crop"})


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (lambda f: (f.crop * 2.2046).round(1), ("copy", ["new"])),
        (lambda f: np.exp(f.crop), ("copy", ["new"])),
        (lambda f: pd.qcut(f.crop, 3, labels=["poor", "fair", "rich"]), ("cut", ["new"])),
        (lambda f: (f.crop - 3 * f.wind).round(2), ("joint", ["wind", "new"])),
    ],
)
def test_a_column_computed_from_the_target_is_found(column, expected):
    assert findings(plots().assign(new=column)) == [expected]


def test_a_ratio_is_doubted_in_words_about_numbers_until_the_user_answers():
    random = np.random.default_rng(0)
    frame = plots().assign(mass=random.uniform(50, 99, 120), area=random.uniform(1.5, 2, 120))
    frame["crop"] = (frame.mass / frame.area**2).round(1)

    doubted, answered = compared(frame), compared(frame, answers={"mass": True})

    assert (doubted.verdict.kind, list(doubted.verdict.doubts[0].columns)) == ("doubtful", ["mass", "area"])
    assert "R²" in doubted.verdict.text
    assert "class" not in doubted.verdict.text
    assert doubted.scores.r2[0] < 0.1 < 0.9 < answered.scores.r2[0]


@pytest.mark.parametrize("key", ["crop", "rain", "wind"])
def test_a_sound_table_raises_nothing_however_it_is_sorted(key):
    assert findings(plots(noise=0.2).sort_values(key).reset_index(drop=True)) == []


@pytest.mark.parametrize("kind", ["repeats", "group", "order"])
def test_what_flatters_noise_is_found_and_allowed_for(kind):
    random = np.random.default_rng(0)
    cells, patient = random.normal(size=(160, 9)), random.permutation(160) // 4
    frame = noise(cells.cumsum(axis=0) if kind == "order" else cells[patient] + cells / 10)
    frame = frame.assign(code=random.permutation(900)[patient]) if kind == "group" else frame

    careful, shuffled = compared(frame, ["knn"]), compared(frame, ["knn"], protocol="plain_kfold")

    assert findings(frame)[0][0] == kind
    assert (careful.verdict.kind, shuffled.verdict.kind) == ("no_signal", "doubtful")


def test_a_real_effect_is_still_found_in_a_series():
    random = np.random.default_rng(0)
    frame = noise(random.normal(size=(200, 4)).cumsum(axis=0))

    result = compared(frame.assign(crop=frame.x1 - frame.x2 + random.normal(size=200) / 2), repeats=3)

    assert result.verdict.kind == "winner"


def test_no_signal_on_flattering_splits_needs_no_doubt():
    cells = np.random.default_rng(0).normal(size=(120, 4))
    cells[60:, 1:] = cells[:60, 1:]

    assert findings(noise(cells))[0][0] == "copies"
    assert compared(noise(cells), protocol="plain_kfold").verdict.kind == "no_signal"


def test_patients_whose_rows_overlap_are_found_by_the_values_that_they_share():
    random = np.random.default_rng(2)
    cells = random.normal(size=(240, 5))

    result = compared(noise(cells[random.permutation(240) // 4] + 0.3 * cells), ["knn"], repeats=3)

    assert result.scores.r2[0] < 0.1

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.multitest import multipletests

import intan
from intan.explore.associations import associations
from intan.results.explore.context import Explorer
from intan.results.explore.tabs import explore_tabs
from tests.support.cohorts import NOISES, noise


def study(classes=("healthy", "ill"), rows=300):
    random = np.random.default_rng(0)
    y = random.integers(len(classes), size=rows)
    frame = pd.DataFrame(
        {
            "age": (50 + 5 * y + random.normal(0, 10, rows)).round(),
            "iron": np.exp(random.normal(-0.6 * y, 1)),
            "noise": random.normal(size=rows),
            "smokes": (random.random(rows) < 0.3 + 0.2 * y).astype(int),
            "diet": random.choice(["fish", "meat", "plants"], rows),
            "class": np.array(classes)[y],
        }
    )
    frame.loc[::9, "iron"] = np.nan
    return frame


@pytest.mark.parametrize("classes", [("healthy", "ill"), ("a", "b", "c")])
def test_p_and_q_agree_with_scipy_and_statsmodels(classes):
    frame = study(classes)

    found = intan.read_table(frame).associations().set_index("column")

    for name in ("age", "iron", "noise"):
        expected = stats.kruskal(*(cells.dropna() for _, cells in frame.groupby("class")[name]))
        assert found.p[name] == pytest.approx(expected.pvalue)
    for name in ("smokes", "diet"):
        assert found.p[name] == pytest.approx(
            stats.chi2_contingency(pd.crosstab(frame[name], frame["class"]))[1]
        )
    assert_allclose(found.q, multipletests(found.p, method="fdr_bh")[1])


def test_the_effect_is_the_rank_correlation_with_the_positive_class():
    frame = study()

    found = intan.read_table(frame).associations().set_index("column")

    for name in ("age", "iron", "smokes"):
        assert found.effect[name] == pytest.approx(
            frame[name].corr(frame["class"] == "ill", method="spearman")
        )


def test_a_numeric_target_is_served_too():
    frame = study().drop(columns="class").assign(age=lambda it: it.age + it.noise * 4)

    found = intan.read_table(frame, target="age").associations().set_index("column")

    assert found.effect["noise"] == pytest.approx(stats.spearmanr(frame.noise, frame.age).statistic)
    assert found.p["diet"] == pytest.approx(
        stats.kruskal(*(it for _, it in frame.groupby("diet").age)).pvalue
    )


def test_table_one_agrees_with_pandas_and_the_definition_of_the_difference():
    frame = study()
    groups = frame.groupby("class")

    found = intan.read_table(frame).table_one().dropna(subset="group")

    iron, described = found[found.column == "iron"], groups.iron.describe()
    assert_allclose(
        iron[["mean", "sd", "q1", "median", "q3"]], described[["mean", "std", "25%", "50%", "75%"]]
    )
    assert_allclose(iron.smd, groups.iron.mean().diff().iloc[1] / np.sqrt(groups.iron.var().mean()))
    assert set(iron.gaps) == {frame.iron.isna().sum()}
    diet, shares = found[found.column == "diet"], pd.crosstab(frame["class"], frame.diet, normalize="index")
    assert_allclose(diet.share.astype(float), shares.to_numpy().ravel())
    a, b = shares.to_numpy()[:, 1:]
    covariance = (np.diag(a + b) - np.outer(a, a) - np.outer(b, b)) / 2
    assert_allclose(diet.smd, np.sqrt((b - a) @ np.linalg.solve(covariance, b - a)))


def test_repeating_a_patients_rows_changes_nothing():
    frame = study(rows=90)
    visits = frame.assign(patient=[f"p{row}" for row in frame.index]).loc[
        frame.index.repeat(1 + frame.index % 3)
    ]

    once, repeated = intan.read_table(frame), intan.read_table(visits, group="patient")

    pd.testing.assert_frame_equal(once.associations(), repeated.associations())
    pd.testing.assert_frame_equal(once.table_one(), repeated.table_one())


@pytest.mark.parametrize("kind", NOISES)
def test_noise_seldom_gives_a_discovery(kind):
    random = np.random.default_rng(0)

    fooled = [associations(noise(random, kind))[0].q < 0.05 for _ in range(200)]

    assert np.mean(fooled) <= 0.05


def test_a_column_that_gives_the_class_away_is_marked():
    frame = study().assign(**{"class": lambda it: np.where(it.age > 55, "old", "young")})

    found = intan.read_table(frame, target="class").associations()

    assert found.column[found.doubted].tolist() == ["age"]


@pytest.mark.parametrize("target", ["class", "noise", "diet"])
def test_every_tab_copes_with_empty_constant_and_huge_columns(target):
    frame = study(rows=40).assign(same=3.0, empty=np.nan, huge=lambda it: it.iron * 1e160)
    table = intan.read_table(frame, target=target)

    for query in [{"heat": "values", "by": "diet"}, *({"x": name} for name in [*frame, "unknown"])]:
        explorer = Explorer(table, query)
        assert all(build(explorer) for _title, build in explore_tabs(explorer).values())

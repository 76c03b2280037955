import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import intan


def study(rows=400, noise=4):
    random = np.random.default_rng(1)
    frame = (
        pd.DataFrame(random.normal(size=(rows, 2 + noise)))
        .add_prefix("x")
        .rename(columns={"x0": "up", "x1": "down"})
    )
    frame["diet"] = random.choice(["fish", "meat", "plants"], rows, p=[0.5, 0.25, 0.25])
    risk = 2 * frame.up - 2 * frame.down + (frame.diet == "meat") + random.logistic(size=rows)
    return frame.assign(up=100 + 20 * frame.up, **{"class": np.where(risk > 0, "ill", "healthy")})


def compared(frame, method, **options):
    return intan.compare(frame, methods=[method], target="class", repeats=1, n_jobs=1, **options)


@pytest.mark.parametrize("method", ["logistic", "tree", "fris_stolp"])
def test_the_true_columns_lead_with_the_right_signs(method):
    found = compared(study(), method).effects(method)

    assert dict(zip(found.column[:2], found.direction[:2], strict=True)) == {"up": "up", "down": "down"}
    assert found.importance[1] > 2 * found.importance[2]
    assert found.low[0] > 0
    assert (found.low[found.column.str.startswith("x")] <= 0).all()
    assert list(found.column).count("diet") == 1


def test_twins_do_not_hide_each_other_and_a_valley_goes_both_ways():
    frame = study()
    frame["twin"] = frame.x2 + np.random.default_rng(0).normal(0, 0.05, len(frame))
    frame["class"] = np.where(frame.x2.abs() + 0.3 * frame.down > 0.7, "ill", "healthy")

    first, second = compared(frame, "tree").effects("tree")[:2].itertuples()

    assert {first.column, second.column} == {"x2", "twin"}
    assert first.twins == [second.column]
    assert first.direction == "mixed"


def test_a_pure_interaction_goes_both_ways():
    frame = study(noise=0).assign(**{"class": lambda it: np.where((it.up > 100) == (it.down > 0), "a", "b")})

    assert list(compared(frame, "knn").effects("knn").direction[:2]) == ["mixed", "mixed"]


def test_a_column_that_only_echoes_another_goes_its_way():
    frame, random = study(noise=0), np.random.default_rng(0)
    frame = frame.assign(**{f"echo {at}": frame.down + random.normal(0, 0.3, len(frame)) for at in range(4)})

    found = compared(frame, "logistic").effects("logistic")

    assert set(found.direction[found.column.str.startswith("echo")]) == {"down"}


@pytest.mark.parametrize("repeated", [False, True])
def test_odds_ratios_agree_with_statsmodels(repeated):
    frame, options, covariance = study(noise=0), {}, {}
    frame.loc[::10, "down"] = np.nan
    frame.loc[::7, "diet"] = None
    whole = frame.fillna({"diet": "unknown"}).dropna().assign(ill=lambda it: (it["class"] == "ill") * 1)
    if repeated:
        frame["patient"], options = [f"p{row // 2}" for row in frame.index], {"group": "patient"}
        covariance = {"cov_type": "cluster", "cov_kwds": {"groups": whole.index // 2}, "use_t": True}
    expected = smf.logit("ill ~ up + down + diet", whole).fit(disp=0, **covariance)

    found = compared(frame, "logistic", **options).coefficients("logistic")

    names = ["up", "down", "diet[T.meat]", "diet[T.plants]", "diet[T.unknown]"]
    assert list(found.reference[2:]) == ["fish"] * 3
    assert_allclose(found.estimate, expected.params[names], rtol=1e-6)
    assert_allclose(found[["low", "high"]], expected.conf_int().loc[names], rtol=1e-5)


@pytest.mark.slow
def test_a_numeric_target_gets_effects_coefficients_and_pushes():
    frame = study(noise=1).drop(columns="class")
    frame["price"] = frame.up - 30 * frame.down + np.random.default_rng(0).normal(0, 20, len(frame))
    expected = smf.ols("price ~ down + up + x2 + diet", frame).fit().conf_int()

    result = intan.compare(frame, methods=["ridge"], target="price", task="regression", repeats=1, n_jobs=1)

    assert list(result.effects("ridge").direction[:2]) == ["down", "up"]
    assert_allclose(result.coefficients("ridge")[["low", "high"]][:2], expected.loc[["up", "down"]])
    assert result.model("ridge").reasons(frame[:1].assign(down=3.0)).push[0] == pytest.approx(-90, rel=0.2)
    assert "Forest plot" in result._report()


@pytest.mark.slow
def test_a_selection_gets_coefficients_in_the_tables_units_but_no_intervals():
    found = compared(study(noise=30), "lasso").coefficients("lasso").set_index("column")

    assert found.low.isna().all()
    assert found.estimate["up"] == pytest.approx(2 / 20, rel=0.4)
    assert found.estimate["down"] == pytest.approx(-2, rel=0.4)


def test_held_out_rows_do_not_confirm_the_lucky_columns_of_a_wide_table():
    frame = study(rows=80, noise=1000).drop(columns=["up", "down", "diet"])

    assert (compared(frame, "logistic").effects("logistic").low <= 0).all()


def test_the_pushes_lead_to_the_answer_and_point_the_right_way():
    frame = study()
    model = compared(frame, "logistic").model("logistic")
    new = frame[:1].assign(up=160, down=1.0)

    found = model.reasons(new)

    assert list(found.column[:2]) == ["up", "down"]
    assert found.push[0] > 0 > found.push[1]
    assert found.attrs["usual"] + found.push.sum() == pytest.approx(model.fitted.predict_proba(new)["ill"][0])
    with pytest.raises(intan.Refusal, match="no row 2"):
        model.reasons(new, row=2)

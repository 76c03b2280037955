import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.impute import KNNImputer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from intan import catalogue
from intan.methods.imputation import zet
from intan.methods.imputation.zet import Competent, by_rivalry
from intan.notices import collected_notices

nan = np.nan
ZETS = [("zet", {}), ("fris_zet", {}), ("fris_zet", {"variant": "lines"})]
EVERY = [*ZETS, ("zet_3d", {}), ("knn_impute", {}), ("iterative_impute", {})]
pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice", "error::RuntimeWarning")


def related(rows=80, columns=6, seed=0):
    random = np.random.default_rng(seed)
    truth = random.normal(size=(rows, 2)) @ random.normal(size=(2, columns))
    truth += random.normal(0, 0.1, truth.shape)
    return truth, np.where(random.random(truth.shape) < 0.1, nan, truth)


@pytest.mark.parametrize(("key", "params"), ZETS)
def test_a_gap_on_a_straight_line_is_put_on_it(key, params):
    table = [[1, 3, 10], [2, nan, 8], [3, 7, 6], [4, 9, 4], [5, 11, 2]]

    assert catalogue.create(key, **params).fit_transform(table)[1, 1] == pytest.approx(5, abs=0.01)


def test_the_ridge_and_its_expected_error_match_refitting_without_each_row():
    random = np.random.default_rng(0)
    x, own, weights = random.normal(size=(15, 3)), random.normal(size=3), random.uniform(0.1, 1, 15)
    y, scaled = x @ [1, -1, 0] + random.normal(size=15), weights / weights.mean()

    def left_out(penalty, row):
        rest = np.arange(15) != row
        return Ridge(penalty).fit(x[rest], y[rest], scaled[rest]).predict(x[[row]])[0] - y[row]

    squares = {
        penalty: np.mean(scaled * np.square([left_out(penalty, row) for row in range(15)]))
        for penalty in zet.PENALTIES
    }
    best = min(squares, key=squares.get)

    found = zet.by_ridge(Competent(x[None], y[None], own[None], weights[None], np.ones((1, 3))), -9, 9)

    assert found.values == pytest.approx(Ridge(best).fit(x, y, scaled).predict([own]))
    assert found.errors == pytest.approx(np.sqrt([squares[best]]))


def test_a_single_line_and_its_expected_error_match_refitting_without_each_row():
    random = np.random.default_rng(1)
    x = random.normal(size=9)
    y = 2 * x + random.normal(size=9)
    misses = [np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 1), x[i]) - y[i] for i in range(9)]

    found = zet.by_lines(
        Competent(x[None, :, None], y[None], np.array([[0.3]]), np.ones((1, 9)), np.ones((1, 1))), -99, 99
    )

    assert found.values == pytest.approx([np.polyval(np.polyfit(x, y, 1), 0.3)])
    assert found.errors == pytest.approx([np.sqrt(np.mean(np.square(misses)))])


def test_kept_rows_are_weighted_against_the_mean_distance_of_the_next_ones():
    donors = np.array([[1.0], [2], [4], [6], [50]])

    found = by_rivalry(donors, donors[:, 0], np.zeros((1, 1)), n_rows=2, n_columns=1)

    assert found.of_rows[0] == pytest.approx([(5 - 1) / (5 + 1), (5 - 2) / (5 + 2)])


def test_neighbours_are_scikit_learns_on_standardised_columns():
    X = related()[1] * [1, 1000, 1, 1, 0.01, 1]
    scaler = StandardScaler().fit(X)
    expected = scaler.inverse_transform(KNNImputer().fit_transform(scaler.transform(X)))

    np.testing.assert_allclose(catalogue.create("knn_impute").fit_transform(X), expected)


@pytest.mark.parametrize(("key", "params"), EVERY)
def test_related_columns_halve_the_error_of_the_mean_in_any_units(key, params):
    truth, X = related()
    units, gaps = np.array([1, 1e6, 1e-6, 3, 1, 1]), np.isnan(X)

    filled = catalogue.create(key, **params).fit_transform(X)

    assert np.std((filled - truth)[gaps]) < 0.5 * np.std((np.nanmean(X, axis=0) - truth)[gaps])
    rescaled = catalogue.create(key, **params).fit_transform((X + 100) * units)
    np.testing.assert_allclose(rescaled / units - 100, filled, atol=1e-4)


@pytest.mark.parametrize(("key", "params"), EVERY)
def test_a_new_row_is_filled_from_the_training_rows_alone(key, params):
    X = related()[1]
    filler = catalogue.create(key, **params).fit(X[:60])

    one_by_one = np.vstack([filler.transform([row]) for row in X[60:]])

    np.testing.assert_allclose(filler.transform(X[60:]), one_by_one, atol=1e-6)


@pytest.mark.parametrize(("key", "params"), EVERY)
def test_a_category_takes_its_commonest_level(key, params):
    X = np.column_stack([[0, 0, 0, 1, 2, 2, nan], [1, 1, 1, 5, 9, 9, 9]])

    assert catalogue.create(key, categorical=(0,), **params).fit_transform(X)[-1, 0] == 0


@pytest.mark.parametrize(("key", "params"), EVERY)
@settings(max_examples=25)
@given(
    X=arrays(
        float,
        st.tuples(st.integers(1, 9), st.integers(1, 5)),
        elements=st.sampled_from([nan, 0, 1, 2.5, -40]),
        fill=st.nothing(),
    )
)
def test_any_table_keeps_its_known_cells_and_is_filled_within_their_range(key, params, X):
    filled, known = catalogue.create(key, **params).fit_transform(X), ~np.isnan(X)

    np.testing.assert_array_equal(filled[known], X[known])
    assert (filled >= np.nan_to_num(np.fmin.reduce(X))).all()
    assert (filled <= np.nan_to_num(np.fmax.reduce(X))).all()


@pytest.mark.parametrize(("key", "params"), ZETS)
def test_a_row_of_gaps_takes_the_means_and_says_so(key, params):
    X = related()[1]
    filler = catalogue.create(key, **params).fit(X)

    with collected_notices() as notices:
        values, errors = filler.estimate([[nan] * 6])

    assert values == pytest.approx(np.nanmean(X, axis=0))
    assert errors == pytest.approx(np.nanstd(X, axis=0))
    assert [str(notice) for notice in notices] == [
        "6 gaps had too little to go on and took their columns' means."
    ]


def test_an_objects_other_times_restore_what_its_row_cannot():
    random = np.random.default_rng(0)
    objects, times = np.divmod(np.arange(30 * 8), 8)
    truth = random.normal(size=(30, 3))[objects] + random.normal(0, 0.1, (240, 3))
    X = np.where(gaps := random.random(truth.shape) < 0.1, nan, truth)
    order = random.permutation(240)

    filled = catalogue.create("zet_3d").fit_transform(X[order], groups=objects[order], times=times[order])

    assert np.std((filled - truth[order])[gaps[order]]) < 0.3
    assert np.std((catalogue.create("fris_zet").fit_transform(X) - truth)[gaps]) > 0.6

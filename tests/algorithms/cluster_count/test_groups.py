"""Whether there are groups and how many, on tables whose answer is known from how they were made."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine, make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score

from benchmarks.taxonomy_shapes import STRUCTURELESS
from intan import GroupsOrSegments, LatentClasses
from intan.methods.cluster_count.groups import find_groups

BLOBS, CLASSES = make_blobs(240, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)


@pytest.mark.parametrize("kind", STRUCTURELESS)
def test_a_table_without_groups_has_none(kind):
    assert find_groups(STRUCTURELESS[kind](np.random.default_rng(0), 150)).count == 1


@pytest.mark.parametrize(
    ("X", "count"),
    [
        (make_circles(100, noise=0.05, factor=0.5, random_state=0)[0], 2),
        (make_blobs(400, centers=[[0, 0], [4, 0]], random_state=0)[0], 2),
        (load_wine().data, 3),
        (load_breast_cancer().data, 2),
    ],
    ids=["rings", "touching blobs", "wine", "wdbc"],
)
def test_groups_that_touch_or_curve_are_found(X, count):
    assert find_groups(X).count == count


def test_seven_far_rows_are_named_as_outliers_even_if_they_lie_together():
    X = np.random.default_rng(0).normal(size=(250, 3))
    X[:7] += 30

    groups = find_groups(X)

    assert (groups.count, groups.outliers.tolist()) == (1, list(range(7)))


def test_a_band_cut_from_a_number_makes_no_groups():
    X = np.random.default_rng(0).normal(size=(600, 2))

    assert find_groups(np.column_stack([X, X[:, 0] > 0]), categorical=[2]).count == 1


def test_unrelated_categories_and_missing_values_leave_the_groups_as_they_are():
    random = np.random.default_rng(0)
    X = np.column_stack([BLOBS, random.integers(4, size=(240, 2)), random.poisson(1, 240)])
    X[::12, 4] = np.nan

    model = GroupsOrSegments(categorical=[2, 3]).fit(X)

    assert model.n_groups_ == 3
    assert adjusted_rand_score(CLASSES, model.labels_) == 1


def test_new_rows_join_their_group_and_a_far_one_joins_none():
    model = GroupsOrSegments().fit(BLOBS)

    answers = model.predict([[0, 0], [9, np.nan], [0, 9], [500, 0]])

    assert answers.tolist() == [*(model.labels_[label == CLASSES][0] for label in range(3)), -1]


def test_categories_help_latent_classes_if_they_go_with_the_groups_and_make_none_if_not():
    random, classes = np.random.default_rng(0), np.arange(400) % 2
    numbers = np.exp(random.normal(1.5 * classes[:, None], 1, (400, 2)))
    related = np.where(random.random((400, 3)) < 0.8, classes[:, None], random.integers(3, size=(400, 3)))
    unrelated = random.integers(2, size=(400, 3))

    alone = LatentClasses(2).fit_predict(numbers)
    helped, beside = (
        LatentClasses(categorical=[2, 3, 4]).fit_predict(np.hstack([numbers, each]))
        for each in (related, unrelated)
    )

    assert adjusted_rand_score(classes, helped) > adjusted_rand_score(classes, alone) + 0.3
    assert abs(max(adjusted_rand_score(column, beside) for column in unrelated.T)) < 0.05


@pytest.mark.parametrize(("rows", "few"), [(2000, 50), pytest.param(20_000, 400, marks=pytest.mark.slow)])
def test_a_fiftieth_of_the_rows_lying_well_apart_is_a_group(rows, few):
    X = np.random.default_rng(0).normal(size=(rows, 3))
    X[:few] += 5

    groups = find_groups(X)

    assert groups.count == 2
    assert (groups.rows[groups.labels == 1] < few).all()


def test_a_far_clump_too_small_for_a_group_is_outliers_down_to_its_core():
    X = np.random.default_rng(32).normal(size=(2000, 3))
    X[:32] += 5

    groups = find_groups(X)

    assert groups.count == 1
    assert {*range(32)} <= {*groups.outliers}

import numpy as np
import pytest
from pydantic import TypeAdapter
from sklearn.datasets import make_blobs, make_circles

from intan.data import Data
from intan.evaluation.plan import Candidate
from intan.messages import Refusal
from intan.methods.cluster_count.report import CountReport
from intan.methods.cluster_count.study import count_groups
from intan.tasks.clustering.fitting import how_many_groups

SHAPES = {
    "Uniform square": lambda rows, seed: np.random.default_rng(seed).random((rows, 2)),
    "Two rings": lambda rows, seed: make_circles(rows, noise=0.05, factor=0.5, random_state=seed)[0],
    "Four blobs": lambda rows, seed: make_blobs(
        rows, centers=[[0, 0], [0, 8], [8, 0], [8, 8]], random_state=seed
    )[0],
}


def asked(X, algorithm="kmeans"):
    data = Data(X, [f"x{column}" for column in range(X.shape[1])])
    return how_many_groups(data, Candidate(algorithm), 6, 0, lambda done, total: None)


def choices(report):
    return {vote.key: vote.choice for vote in report.votes}


@pytest.mark.slow
def test_an_even_square_has_no_groups_although_the_silhouette_finds_four():
    report = count_groups(SHAPES["Uniform square"](500, 0), max_clusters=6)

    assert (report.recommended, choices(report)["silhouette"]) == (1, 4)
    assert str(report.sentences[0]).startswith("No groups")


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["kmeans", "agglomerative"])
def test_four_blobs_get_nearly_every_vote_with_any_method(algorithm):
    report = asked(SHAPES["Four blobs"](200, 0), algorithm)

    assert report.recommended == 4
    assert len(report.votes) == 13
    assert list(choices(report).values()).count(4) >= 11
    adapter = TypeAdapter(CountReport)
    assert adapter.validate_json(adapter.dump_json(report)) == report


@pytest.mark.slow
def test_two_rings_are_two_groups_whatever_the_indices_for_round_clusters_say():
    report = count_groups(SHAPES["Two rings"](400, 0), max_clusters=4)

    assert report.recommended == 2 != choices(report)["silhouette"]


@pytest.mark.slow
def test_no_clustering_sees_more_than_a_bounded_sample():
    sizes = set()

    def by_rank(X, k):
        sizes.add(len(X))
        return X[:, 0].argsort().argsort() * k // len(X)

    report = count_groups(SHAPES["Four blobs"](30_000, 0), by_rank, max_clusters=3)

    assert max(sizes) == 2000
    assert "2,000 of 30,000 rows" in str(report.notices[0])


@pytest.mark.parametrize(
    ("X", "groups"),
    [
        (np.repeat(np.eye(3), 30, axis=0), 1),
        (np.random.default_rng(0).normal([0] * 60 + [12] * 60)[:, None], 2),
    ],
    ids=["one category", "one column"],
)
def test_awkward_tables_get_an_answer_with_finite_curves(X, groups):
    report = asked(X)

    assert report.recommended == groups
    assert np.isfinite([value for vote in report.votes for value in vote.values if value is not None]).all()


def test_what_cannot_be_counted_is_refused_with_the_cause():
    with pytest.raises(Refusal, match="cannot be told how many"):
        asked(np.eye(20), "hdbscan")
    with pytest.raises(Refusal, match="at least 10 rows"):
        asked(np.eye(5))

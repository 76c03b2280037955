from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import silhouette_score

from intan.data import PREPARATION, Data
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Result
from intan.messages import Refusal
from intan.tasks.clustering.task import CLUSTERING

PLAN = Plan("clustering")
KMEANS, TAX, MIXTURE = Candidate("kmeans"), Candidate("fris_tax"), Candidate("gaussian_mixture")


def kmeans(k, **rest):
    return Candidate("kmeans", {"n_clusters": k}, **rest)


def table(X, y=None):
    X = np.asarray(X, dtype=float)
    classes = () if y is None else [str(label) for label in range(max(y) + 1)]
    return Data(X, [f"x{column}" for column in range(X.shape[1])], y=y, classes=classes)


def blobs(rows=200):
    return make_blobs(rows, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)


def outcome(data, candidate):
    return CLUSTERING.run(data, PLAN, CLUSTERING.split(data, PLAN), candidate)


def conclusion(data, *candidates):
    results = [Result(run, each, outcome(data, each)) for run, each in enumerate(candidates, 1)]
    return CLUSTERING.conclude(data, PLAN, CLUSTERING.split(data, PLAN), results)


def text(messages):
    return " ".join(map(str, messages))


def test_a_missing_number_of_clusters_is_chosen_from_the_data_with_a_notice():
    summary = outcome(table(blobs()[0]), KMEANS).summary

    assert summary.model_size == 4
    assert "It was asked for 4 clusters" in text(summary.notices)
    assert "ari" not in summary.scores


def test_a_method_is_asked_for_as_many_clusters_as_the_verdict_finds_groups():
    data = table(*make_circles(400, factor=0.3, noise=0.04, random_state=0))
    plan = replace(PLAN, preparation=PREPARATION)

    summary = CLUSTERING.run(data, plan, CLUSTERING.split(data, plan), Candidate("genie")).summary

    assert (summary.model_size, summary.scores["ari"].mean) == (2, 1)
    assert outcome(data, Candidate("genie")).summary.model_size > 2  # As a stored experiment goes on.


@pytest.mark.parametrize("method", ["forel", "skat"])
def test_a_radius_stands_in_for_the_number_of_clusters(method):
    summary = outcome(table(blobs()[0]), Candidate(method, {"radius": 100.0})).summary

    assert summary.model_size == 1
    assert "was asked for" not in text(summary.notices)


@pytest.mark.slow
@pytest.mark.parametrize("candidate", [KMEANS, TAX])
def test_known_classes_change_nothing_in_a_clustering(candidate):
    X, y = blobs()

    blind, told = outcome(table(X), candidate), outcome(table(X, y % 2), candidate)

    assert np.array_equal(blind.arrays["labels"], told.arrays["labels"])


def test_internal_indices_see_the_table_as_the_method_does():
    X, y = blobs()
    X *= [1, 2]

    scores = outcome(table(X), kmeans(4, scaling="none")).summary.scores

    assert scores["silhouette"].mean == pytest.approx(silhouette_score(X, y))


def test_real_groups_are_stable_and_slices_of_a_round_cloud_are_not():
    cloud = np.random.default_rng(0).normal(size=(300, 6))

    assert outcome(table(blobs()[0]), kmeans(4)).summary.scores["stability"].mean == 1
    assert outcome(table(cloud), kmeans(4)).summary.scores["stability"].mean < 0.6


@pytest.mark.slow
def test_with_classes_the_verdict_names_the_closest_method_but_no_winner():
    rings = table(*make_circles(400, noise=0.03, factor=0.4, random_state=0))

    found = conclusion(rings, kmeans(2), TAX)

    assert (found.verdict.kind, found.measure, found.ranking) == ("descriptive", "ari", [2, 1])
    assert "FRiS-Tax comes closest to the known classes, with 2 clusters" in text(found.verdict.sentences)


@pytest.mark.slow
def test_without_classes_no_index_ranks_the_methods():
    found = conclusion(table(blobs()[0]), kmeans(2), KMEANS, MIXTURE)

    assert (found.measure, found.ranking) == (None, [2, 1, 3])  # The recommended one comes first.
    assert [profile.run_id for profile in found.findings["profiles"].runs] == found.ranking
    agreement = found.findings["agreement"]
    assert agreement.run_ids == found.ranking
    assert agreement.ari[0][2] >= 0.9 > agreement.ari[0][1]
    assert "make nearly the same 4 clusters" in text(found.verdict.sentences)
    assert "Use the partition by “k-means”" in text(found.verdict.sentences)


@pytest.mark.parametrize("candidate", [KMEANS, TAX])
def test_an_even_square_has_no_groups_whichever_method_slices_it(candidate):
    square = table(np.random.default_rng(0).random((400, 2)))

    assert text(conclusion(square, candidate).verdict.sentences).startswith("No groups")


@pytest.mark.slow
def test_methods_that_find_the_same_groups_show_them_in_the_same_colours():
    runs = conclusion(table(blobs()[0]), KMEANS, MIXTURE).findings["partitions"].runs

    first, second = ([run.colours[run.clusters.index(label)] for label in run.on_map] for run in runs)
    assert runs[0].on_map != runs[1].on_map
    assert first == second


@pytest.mark.slow
def test_a_large_table_is_clustered_whole_and_mapped_in_part_with_its_stolps():
    data = table(*blobs(6000))
    splits, made = CLUSTERING.split(data, PLAN), outcome(data, TAX)

    shown = CLUSTERING.conclude(data, PLAN, splits, [Result(1, TAX, made)]).findings["partitions"].map

    assert len(made.arrays["labels"]) == len(made.arrays["confidence"]) == 6000
    assert len(splits.arrays["sample"]) == 2000
    assert set(made.explanations[0].rows) <= set(shown.rows)
    assert len(shown.rows) < 2200


def test_findings_survive_json_with_gaps_and_categories_in_the_table():
    X, y = blobs(60)
    X = np.column_stack([X, y % 3])
    X[::7, 0] = np.nan

    findings = conclusion(replace(table(X, y), levels={2: "abc"}), KMEANS).findings

    for finding in findings.values():
        adapter = TypeAdapter(type(finding))
        assert adapter.validate_json(adapter.dump_json(finding)) == finding


def test_a_single_resulting_cluster_is_said_and_its_indices_are_undefined():
    cloud = table(np.random.default_rng(0).normal(size=(200, 2)))

    summary = outcome(cloud, MIXTURE).summary

    assert "single cluster" in text(summary.notices)
    assert summary.scores["silhouette"].mean is summary.scores["stability"].mean is None
    assert text(conclusion(cloud, MIXTURE).verdict.sentences).startswith("No groups")


@pytest.mark.parametrize(
    ("X", "clusters"),
    [
        (np.repeat(np.eye(3), 20, axis=0), 3),
        (np.concatenate([np.linspace(0, 1, 30), np.linspace(9, 10, 30)])[:, None], 2),
        ([[0, 0], [5, 5]], 2),
    ],
    ids=["duplicate rows", "one column", "two rows"],
)
def test_awkward_tables_get_a_result(X, clusters):
    partition = conclusion(table(X), KMEANS).findings["partitions"].runs[0]

    assert partition.sizes == [len(X) // clusters] * clusters


def test_too_few_different_rows_are_refused_with_the_cause():
    with pytest.raises(Refusal, match="3 distinct rows"):
        outcome(table(np.repeat(np.eye(3), 20, axis=0)), kmeans(5))
    with pytest.raises(Refusal, match="nothing to group"):
        outcome(table(np.ones((20, 2))), KMEANS)


def test_no_groups_in_a_small_table_comes_with_a_caution():
    def said(rows):
        return text(conclusion(table(np.random.default_rng(0).random((rows, 2))), KMEANS).verdict.sentences)

    assert "so few rows" in said(150)
    assert "so few rows" not in said(300)


def test_categories_without_groups_do_not_drive_the_chosen_number_to_its_limit():
    answers = np.random.default_rng(0).integers(3, size=(300, 6))
    survey = replace(table(answers), levels=dict.fromkeys(range(6), "abc"))

    assert outcome(survey, KMEANS).summary.model_size <= 15


def test_asking_for_too_many_clusters_does_not_make_real_groups_vanish():
    found = conclusion(table(blobs(400)[0]), Candidate("fris_tax", {"n_clusters": 12}))

    assert "clearly holds 4 groups" in text(found.verdict.sentences)


def with_region(X):
    region = np.random.default_rng(1).integers(3, size=len(X))
    return replace(table(np.column_stack([X, region])), levels={X.shape[1]: "abc"})


@pytest.mark.slow
def test_a_category_cuts_the_clusters_into_pieces_only_on_request():
    data = with_region(blobs(600)[0])

    plain, asked = outcome(data, TAX).summary, outcome(data, replace(TAX, categories=True)).summary

    assert (plain.model_size, asked.model_size) == (4, 12)
    assert "“x2”" in text(plain.notices)


@pytest.mark.slow
@pytest.mark.parametrize("candidate", [TAX, KMEANS], ids=["its own test", "the verdict's"])
def test_a_category_makes_no_groups_of_one_cloud(candidate):
    data = with_region(np.random.default_rng(0).normal(size=(600, 3)))

    assert text(conclusion(data, candidate).verdict.sentences).startswith("No groups")


def test_clusters_of_one_cloud_are_called_segments():
    verdict = conclusion(table(np.random.default_rng(0).normal(size=(200, 2))), kmeans(3)).verdict

    assert (verdict.groups.count, verdict.recommended) == (1, 1)
    assert "use the 3 segments" in text(verdict.sentences)
    assert [str(each)[:9] for each in verdict.details] == ["Segment 1", "Segment 2", "Segment 3"]


def test_the_partition_with_the_true_groups_is_recommended_and_described_in_the_tables_units():
    X = np.column_stack([np.r_[1000:1060, 5000:5040], np.random.default_rng(0).normal(size=100)])

    verdict = conclusion(table(X), kmeans(5), kmeans(2)).verdict

    assert (verdict.groups.count, verdict.recommended) == (2, 2)
    assert "(40% of the rows): high x0 (median 5,000; overall 1,000)." in text(verdict.details)


def test_a_guessed_target_that_has_nothing_to_do_with_the_groups_does_not_rank_the_methods():
    data = replace(table(blobs()[0], np.arange(200) % 3), guessed_target="region")

    concluded = conclusion(data, kmeans(2), kmeans(4))

    assert (concluded.verdict.groups.count, concluded.measure, concluded.ranking) == (4, None, [2, 1])
    assert "“region” looked like known classes" in text(concluded.verdict.sentences)


def test_a_model_of_a_run_from_before_a_default_changed_keeps_the_former_default():
    data, candidate = (
        table(make_blobs(120, 60, cluster_std=15, random_state=0)[0]),
        Candidate("fuzzy_cmeans", {"n_clusters": 3}),
    )
    resampling = CLUSTERING.resampling(data, PLAN, CLUSTERING.split(data, PLAN))
    result = Result(1, candidate, outcome(data, candidate))

    old, new = (CLUSTERING.engine.fit_model(resampling, result, revision).pipeline[-1] for revision in (1, 2))

    assert old.fuzziness_ == 2 > new.fuzziness_

import numpy as np
import pandas as pd
import pytest

import intan
from intan.evaluation.many_tables import conclude_many
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Score, Summary
from intan.tasks import TASKS

CANDIDATES = [Candidate(key) for key in ("knn", "logistic", "linear_svm", "majority")]


def concluded(scores, key="balanced_accuracy", **settings):
    summaries = [[None if np.isnan(each) else Summary({key: Score(each)}) for each in row] for row in scores]
    return conclude_many(
        TASKS["classification"], Plan("classification", measure=key, **settings), CANDIDATES, summaries
    )


def around(means, tables=10):
    return np.array(means) + np.random.default_rng(1).normal(0, 0.01, (tables, 4)) * [1, 1, 1, 0]


def test_a_method_that_is_best_everywhere_wins():
    found = concluded(around([0.7, 0.9, 0.7, 0.5]))

    assert found.verdict.kind == "winner"
    assert (found.ranking[0], found.mean_ranks[0], found.cliques) == (1, 1, [(1, 2)])
    duel = found.duels[0]
    assert (duel.wins, duel.ties, duel.losses, duel.p) == (10, 0, 0, pytest.approx(3 * 2**-9))


def test_a_lower_loss_ranks_higher():
    assert concluded(around([0.5, 0.4, 0.2, 0.69]), "log_loss").ranking == [2, 1, 0]


def test_equal_methods_tie_however_far_they_lead_the_baseline():
    found = concluded(around([0.8, 0.8, 0.8, 0.5]))

    assert found.verdict.kind == "tie"
    assert found.friedman_p > 0.05
    assert found.cliques == [(0, 2)]


def test_noise_has_no_signal():
    assert concluded(around([0.5, 0.5, 0.5, 0.5])).verdict.kind == "no_signal"


def test_the_sunken_baseline_of_leaving_one_out_shows_no_signal():
    assert concluded(around([0.5, 0.5, 0.5, 0]), protocol="leave_one_out").verdict.kind == "descriptive"


def test_too_few_tables_give_ranks_and_say_how_many_it_takes():
    found = concluded(around([0.7, 0.9, 0.6, 0.5], tables=6))

    assert (found.verdict.kind, found.ranking, found.cliques) == ("descriptive", [1, 0, 2], None)
    assert "at least 7 tables" in str(found.verdict.sentences[1])


def test_a_failed_run_ranks_last_on_its_table():
    found = concluded([[0.4, np.nan, 0.3, 0.5], [0.6, 0.9, 0.7, 0.5], [np.nan] * 4])

    assert dict(zip(found.ranking, found.mean_ranks, strict=True)) == {0: 2, 1: 2, 2: 2}


@pytest.mark.parametrize(("error", "kind"), [(1.0, "no_signal"), (0.6, "winner")])
def test_gap_fillers_must_beat_a_typical_value_and_the_median_is_not_ranked(error, kind):
    errors = [(error + (-1) ** table * 0.01, 1.2) for table in range(10)]
    summaries = [[Summary({"rmse": Score(each)}) for each in row] for row in errors]

    found = conclude_many(
        TASKS["imputation"],
        Plan("imputation"),
        [Candidate("zet"), Candidate("median")],
        summaries,
        [1.0] * 10,
    )

    assert (found.verdict.kind, found.ranking) == (kind, [0])


def patients(seed):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(10, 1, (60, 4)).round(2), columns=list("abcd"))
    return frame.assign(a=frame.a + 2 * (frame.index % 2), diagnosis=["well", "ill"] * 30)


@pytest.mark.slow
def test_versions_of_one_table_count_as_one_and_like_tables_as_many():
    one = patients(0)
    versions = [one, one.assign(**np.log(one[list("abcd")])), one.drop(columns="d")]
    versions += [one.sample(frac=0.7, random_state=seed) for seed in range(4)]

    copied, separate = (
        intan.compare(tables, ["lda"], folds=2, repeats=1, n_jobs=1).verdict
        for tables in ([*versions, patients(1)], list(map(patients, range(8))))
    )

    assert (copied.kind, separate.kind) == ("descriptive", "winner")
    assert copied.text.startswith("Over 2 tables")
    assert "count as one" in copied.text
    assert separate.text.startswith("Over 8 tables")

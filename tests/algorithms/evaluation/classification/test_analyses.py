import numpy as np
import pytest

from intan.evaluation.plan import Candidate
from intan.tasks.classification.analyses import learning_point, shuffled_labels, shuffled_score
from intan.tasks.classification.engine import split
from intan.tasks.classification.task import CLASSIFICATION
from tests.support.classification import clouds, plan_of, run

CENTROID = Candidate("nearest_centroid")


def test_shuffled_labels_score_at_chance_and_each_shuffle_repeats():
    data, plan = clouds(apart=4), plan_of(repeats=1)
    splits = split(data, plan)

    scores = [
        shuffled_score(CLASSIFICATION.resampling(data, plan, splits), [CENTROID], number)
        for number in [*range(20), 0]
    ]

    assert np.mean(scores) == pytest.approx(0.5, abs=0.05)
    assert scores[0] == scores[-1] != scores[1]


def test_labels_move_between_patients_but_within_speakers():
    patients, speakers = clouds(groups=np.arange(50) // 5), clouds(groups=np.arange(50) % 4)

    between, within = (shuffled_labels(each, np.random.default_rng(0)) for each in (patients, speakers))

    assert (between != patients.y).any()
    assert (between == between[patients.groups * 5]).all()
    assert (within != speakers.y).any()
    assert (np.bincount(speakers.groups, within) == np.bincount(speakers.groups, speakers.y)).all()


def test_one_patient_with_two_classes_does_not_stop_the_others_from_being_shuffled():
    patients = clouds((28, 22), groups=np.arange(50) // 5)

    shuffles = [shuffled_labels(patients, np.random.default_rng(seed)) for seed in range(20)]

    assert np.mean([shuffle == patients.y for shuffle in shuffles]) == pytest.approx(0.5, abs=0.1)


def test_a_learning_curve_rises_to_the_runs_own_score():
    data, plan = clouds((50, 50), features=30, apart=3), plan_of()
    splits = split(data, plan)

    few, whole = (
        learning_point(CLASSIFICATION.resampling(data, plan, splits), CENTROID, share) for share in (0.1, 1)
    )

    assert (few.rows, whole.rows) == (8, 80)
    assert few.score.mean < whole.score.mean - 0.05
    assert whole.score == run(data, plan, CENTROID, splits).summary.scores["balanced_accuracy"]

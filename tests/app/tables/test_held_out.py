"""A separate test table is coded as its training table is."""

import numpy as np
from numpy.testing import assert_array_equal

from app.experiments.held_out import joined
from tests.support.tables import csv_of, read


def table(genotypes, patients):
    text = csv_of(genotype=genotypes, patient=patients, label=["ill", "ill", "well", "well"])
    return read(text, group="patient", types={"genotype": "categorical"}, roles={"genotype": "feature"})


def test_a_genotype_unseen_in_training_is_a_gap_and_not_its_neighbour_in_another_case():
    problem, notices = joined(table(["Aa", "aa"] * 2, [1, 2, 3, 4]), table(["AA", "aa"] * 2, [5, 6, 7, 8]))

    assert_array_equal(problem.X[4:, 0], [np.nan, problem.X[1, 0]] * 2)
    assert "“AA”" in str(notices[0])


def test_a_patient_stays_one_group_when_a_spreadsheet_drops_the_leading_zeros():
    genotypes = ["Aa", "aa"] * 2

    problem, _ = joined(table(genotypes, ["001", "002", "003", "004"]), table(genotypes, [2, 6, 7, 8]))

    assert problem.groups.tolist() == [0, 1, 2, 3, 1, 4, 5, 6]

"""A separate test table is coded as its training table is."""

import numpy as np
from numpy.testing import assert_array_equal

from intan.tables.held_out import joined, warnings_of
from tests.support.tables import csv_of, read


def table(genotypes, patients):
    text = csv_of(genotype=genotypes, patient=patients, label=["ill", "ill", "well", "well"])
    return read(text, group="patient", types={"genotype": "categorical"}, roles={"genotype": "feature"})


def test_a_genotype_unseen_in_training_is_a_gap_and_not_its_neighbour_in_another_case():
    data, notices = joined(table(["Aa", "aa"] * 2, [1, 2, 3, 4]), table(["AA", "aa"] * 2, [5, 6, 7, 8]))

    assert_array_equal(data.X[4:, 0], [np.nan, data.X[1, 0]] * 2)
    assert "“AA”" in str(notices[0])


def test_a_patient_stays_one_group_when_a_spreadsheet_drops_the_leading_zeros():
    genotypes = ["Aa", "aa"] * 2

    data, _ = joined(table(genotypes, ["001", "002", "003", "004"]), table(genotypes, [2, 6, 7, 8]))

    assert data.groups.tolist() == [0, 1, 2, 3, 1, 4, 5, 6]


def test_the_training_tables_gap_words_mark_gaps_in_the_test_table():
    labels = ["ill", "ill", "well", "well"]
    training = read(csv_of(dose=[1.5, -999, 2.5, 4], label=labels), gap_words=["-999", "unsure"])
    test = read(csv_of(dose=[-999, 3.5, 1, 2], label=["ill", "unsure", "well", "well"]), target="label")

    data, _ = joined(training, test)

    assert_array_equal(data.X[4:, 0], [np.nan, 3.5, 1, 2])
    assert data.y[4:].tolist() == [0, -1, 1, 1]


def test_a_test_table_warns_of_its_cells_but_not_of_roles_or_of_gap_words_it_inherits():
    doses, labels = [at * 7 % 40 / 10 for at in range(40)], ["ill", "well"] * 20
    training = csv_of(dose=doses, age=doses[::-1], label=labels)
    test = read(csv_of(dose=[*[-9] * 22, *doses[22:]], age=[7] * 40, label=labels))

    assert {"table_gap_code", "table_constant"} <= {each.code for each in test.profile.warnings}
    assert [each.code for each in warnings_of(read(training), test)] == ["table_gap_code"]
    assert warnings_of(read(training, gap_words=["-9"]), test) == []

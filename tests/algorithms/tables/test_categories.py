from intan.tables.categories import as_known


def test_a_value_that_two_known_ones_could_stand_for_is_neither():
    assert as_known(["7", "8.0"], ["007", "07", "08"]) == ["7", "08"]

import pytest

from algorithms import FRiSStolp


def test_worked_example_keeps_the_central_objects():
    model = FRiSStolp().fit([[0], [1], [3], [6], [8], [12]], list("AAABBB"))

    assert model.stolp_indices_.tolist() == [1, 3]
    assert model.predict([[4]]).tolist() == ["B"]
    assert model.decision_function([[4]]) == pytest.approx([(3 - 2) / (3 + 2)])

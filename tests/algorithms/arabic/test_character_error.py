import pytest
from hypothesis import given
from hypothesis import strategies as st

from intan.methods.arabic.results import character_error, edit_distance


def by_the_table(first, second):
    row = list(range(len(second) + 1))
    for number, letter in enumerate(first, 1):
        above, row = row, [number]
        for place, other in enumerate(second):
            row.append(min(above[place] + (letter != other), above[place + 1] + 1, row[-1] + 1))
    return row[-1]


@given(st.text("ابت ", max_size=80), st.text("ابت ", max_size=80))
def test_the_edit_distance_is_that_of_the_plain_table(first, second):
    assert edit_distance(first, second) == by_the_table(first, second)


def test_the_error_is_counted_against_the_length_of_the_truth():
    assert character_error("kitten", "sitting") == 3 / 7


@pytest.mark.parametrize(
    "typed", ["لا كَتَبَ", "\ufefb \ufedb\ufe98\ufe90", "لا كتـــب", "\u200fلا\r\n  كتب\n", "لا\u00a0كتب"]
)
def test_how_the_truth_was_typed_does_not_count_as_error(typed):
    assert character_error("لا كتب", typed) == 0


def test_an_empty_truth_gives_no_figure():
    assert character_error("كتب", " \n") is None

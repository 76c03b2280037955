import numpy as np
import pytest

from intan.methods.pictures.shapes import HAMZA, Form, Place, describe


def drawn(rows, scale=3):
    ink = np.array([[cell == "#" for cell in row] for row in rows.split()])
    return np.pad(np.kron(ink, np.ones((scale, scale), dtype=bool)), 4)


@pytest.mark.parametrize(
    ("rows", "holes_left_right_up_down"),
    [
        ("### #.# ###", (1, 0, 0, 0, 0)),
        ("### #.# ### #.# ###", (2, 0, 0, 0, 0)),
        ("### #.. ###", (0, 0, 1, 0, 0)),
        ("### #.. ### ..# ###", (0, 1, 1, 0, 0)),
        ("#.# ### #.#", (0, 0, 0, 1, 1)),
        ("#.#.# #.#.# #####", (0, 0, 0, 2, 0)),
        ("### #.# ### #.#", (1, 0, 0, 0, 1)),
        ("#.. #.. ###", (0, 0, 0, 0, 0)),
    ],
)
@pytest.mark.parametrize("scale", [1, 5])
def test_holes_and_concavities_are_those_seen_by_eye(rows, holes_left_right_up_down, scale):
    assert describe(drawn(rows, scale)).shape_class == holes_left_right_up_down


def test_form_and_corners_belong_to_the_body_alone():
    shape = describe(drawn("....# ..... #.... #.... #####"))

    assert shape.form == Form.LONG
    assert shape.corners == (True, False, True, True)
    assert describe(drawn("# # #")).form == Form.COMPRESSED


@pytest.mark.parametrize(
    ("rows", "marks", "place"),
    [
        ("#...# #####", 0, Place.NONE),
        ("#...# ##### ..... ..#..", 1, Place.BELOW),
        (".#.#. ..... #...# #####", 2, Place.ABOVE),
        (".##.. ..... #...# #####", 2, Place.ABOVE),
        ("##### #.... #.#.. #.... #####", 1, Place.MIDDLE),
        (".##. .#.. #... .... #### ####", HAMZA, Place.ABOVE),
    ],
)
def test_marks_are_counted_and_placed(rows, marks, place):
    shape = describe(drawn(rows))

    assert (shape.marks, shape.mark_place) == (marks, place)

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits

from intan.methods.pictures.features import character, pixel_features


def test_a_bar_is_centred_with_its_proportions_kept():
    grey = np.ones((50, 70))
    grey[3:35, 50:58] = 0.2

    square = pixel_features(character(grey)).reshape(16, 16)

    assert_allclose(square, square[::-1, ::-1], atol=1e-12)
    assert square.max(axis=1).sum() / square.max(axis=0).sum() == pytest.approx(32 / 8, rel=0.1)


def test_a_bold_cross_that_fills_its_picture_is_the_ink():
    ink = np.zeros((30, 30))
    ink[7:23] = ink[:, 7:23] = 1

    assert_allclose(character(1 - ink), ink)
    assert_allclose(character(ink), ink)


def test_ink_is_told_from_paper_in_digits_that_touch_their_border():
    for digit in load_digits().images[::9] / 16:
        light, dark = character(digit), character(1 - digit)

        assert_allclose(light, dark)
        assert light.sum() <= digit.sum() / digit.max()

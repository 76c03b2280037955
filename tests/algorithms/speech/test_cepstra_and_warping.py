from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.fft import idct
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from sklearn.base import clone

from intan.messages import Refusal
from intan.methods.speech import cepstra
from intan.methods.speech.warping import DTWClassifier, warped_distances, with_deltas


def tone(hertz, seconds=0.3):
    return np.sin(2 * np.pi * hertz * np.arange(int(8000 * seconds)) / 8000)


@pytest.mark.parametrize("hertz", [400, 1000, 2500])
def test_a_tone_peaks_in_the_filter_that_the_mel_scale_gives_it(hertz):
    low, own, high = 2595 * np.log10(1 + np.array([100, hertz, 3400]) / 700)

    spectrum = idct(cepstra.cepstra(tone(hertz))[5], n=24, norm="ortho")

    assert spectrum.argmax() + 1 == pytest.approx(25 * (own - low) / (high - low), abs=1)


def test_the_quiet_around_a_word_is_trimmed():
    word = tone(700) * np.hanning(2400)

    alone, padded = (cepstra.cepstra(np.pad(word, quiet)) for quiet in (160, 8000))

    assert len(alone) < 30
    assert_allclose(padded, alone)


def test_a_steady_rise_has_its_slope_as_delta():
    assert_allclose(with_deltas(3.0 * np.arange(9)[:, None])[2:-2, 1], 3)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("seed", range(5))
def test_the_distance_is_that_of_the_recursive_definition(metric, seed):
    random = np.random.default_rng(seed)
    a, b = (random.normal(size=(random.integers(1, 8), 3)) for _ in "ab")
    a, b = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (a, b))
    cost = cdist(a, b, metric)

    @cache
    def cheapest(i, j):
        if min(i, j) < 0:
            return 0 if i == j else np.inf
        return cost[i, j] + min(cheapest(i - 1, j), cheapest(i, j - 1), cheapest(i - 1, j - 1) + cost[i, j])

    found = warped_distances(
        a, np.vstack([b, a.repeat(2, axis=0)]), np.cumsum([0, len(b), 2 * len(a)]), metric == "cosine"
    )

    assert_allclose(found, [cheapest(len(a) - 1, len(b) - 1) / (len(a) + len(b)), 0])


def test_words_are_told_by_their_order_of_sounds_at_any_speed():
    def spoken(word, speeds):
        return np.eye(3)[["abc".index(sound) for sound in word]].repeat(speeds, axis=0)

    words = ["abc", "cba", "bac"]
    model = clone(DTWClassifier()).fit([spoken(word, 5) for word in words], words)

    assert model.predict([spoken(word, [12, 3, 4]) for word in words]).tolist() == words
    with pytest.raises(Refusal, match="not features"):
        model.predict(np.ones((2, 208)))


@pytest.mark.parametrize("colour", [0, 0.95], ids=["hiss", "rumble"])
def test_steady_noise_around_a_word_is_trimmed_and_so_is_a_far_click(colour):
    word = np.r_[tone(400, 0.2), np.zeros(800), tone(1500, 0.2)]
    sound = np.pad(word, 6000)
    sound[300:320] = 1
    noise = lfilter([1], [1, -colour], np.random.default_rng(0).normal(size=len(sound)))

    frames = cepstra.cepstra(sound + noise / noise.std() * word.std() / 10)

    assert len(frames) == pytest.approx(len(word) / cepstra.STEP, abs=5)

"""A recording of one word as mel cepstra, after Shalymov (2009). Needs only numpy and scipy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import dct
from scipy.signal import resample_poly

from intan.arrays import Floats
from intan.messages import Refusal, phrase

RATE = 8000
FRAME, STEP, SPECTRUM = 200, 80, 256  # In samples.
BAND = (100, 3400)  # Hz.
FILTERS = 24
COEFFICIENTS = 13
FIXED_FRAMES = 16
PRE_EMPHASIS = 0.97
SILENCE = 10 ** (-70 / 20)  # Of full scale; a few steps of 16-bit rounding noise stay below it.
WORD_RANGE = 10 ** (-30 / 10)  # Of the loudest frame's energy.

SILENT = phrase("speech_silent", "The recording is silent.")
TOO_SHORT = phrase("speech_too_short", "The recording is too short to hold a word.")


def standard_sound(samples: Floats, rate: int) -> Floats:
    """Samples, or samples × channels, within ±1 as one channel at ``RATE`` with mean 0 and peak 1."""
    if len(samples) * RATE < FRAME * rate:
        raise Refusal(TOO_SHORT())
    mono = samples.reshape(len(samples), -1).mean(axis=1)
    sound = resample_poly(mono - mono.mean(), RATE, rate)
    if (peak := np.abs(sound).max()) < SILENCE:
        raise Refusal(SILENT())
    return sound / peak


def cepstra(sound: Floats) -> Floats:
    """Frames × ``COEFFICIENTS`` of a standard sound, without the quiet before and after the word."""
    emphasised = np.r_[sound[0], sound[1:] - PRE_EMPHASIS * sound[:-1]]
    frames = sliding_window_view(emphasised, FRAME)[::STEP] * np.hamming(FRAME)
    energies = np.abs(np.fft.rfft(frames, SPECTRUM)) ** 2 @ _MEL_FILTERS.T
    loudness = energies.sum(axis=1)
    loud = np.flatnonzero(loudness >= WORD_RANGE * loudness.max())
    found = dct(np.log(energies[loud[0] : loud[-1] + 1] + 1e-10), norm="ortho")[:, :COEFFICIENTS]
    found[:, 0] -= found[:, 0].max()
    return found


def fixed_length(frames: Floats) -> Floats:
    """The frames stretched evenly to ``FIXED_FRAMES``, as one row in the order of ``feature_names``."""
    moments = np.linspace(0, len(frames) - 1, FIXED_FRAMES)
    return np.column_stack([np.interp(moments, np.arange(len(frames)), each) for each in frames.T]).ravel()


def feature_names() -> list[str]:
    return [f"c{number} t{frame + 1}" for frame in range(FIXED_FRAMES) for number in range(COEFFICIENTS)]


def _mel_filters() -> Floats:
    low, high = np.log1p(np.array(BAND) / 700)  # The mel scale, but for a factor.
    edges = 700 * np.expm1(np.linspace(low, high, FILTERS + 2))
    hertz = np.fft.rfftfreq(SPECTRUM, 1 / RATE)
    return np.array([np.interp(hertz, corners, (0, 1, 0)) for corners in sliding_window_view(edges, 3)])


_MEL_FILTERS = _mel_filters()

"""A recording of one word as mel cepstra, after Shalymov (2009). Needs only numpy and scipy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import dct
from scipy.ndimage import label, maximum_filter1d, uniform_filter1d
from scipy.signal import resample_poly

from intan.arrays import Floats, Mask
from intan.messages import Refusal, phrase

RATE = 8000
FRAME, STEP, SPECTRUM = 200, 80, 256  # In samples.
BAND = (100, 3400)  # Hz.
PERIODS = (RATE // 400, RATE // 60)  # Of a voice, in samples.
FILTERS = 24
COEFFICIENTS = 13
FIXED_FRAMES = 16
PRE_EMPHASIS = 0.97
SILENCE = 10 ** (-70 / 20)  # Of full scale; a few steps of 16-bit rounding noise stay below it.
WORD_RANGE = 10 ** (-30 / 10)  # Of the loudest frame's energy.
NOISE_FRAMES = 20  # So long a quiet stretch shows the noise.
STEADY = 0.5  # Its level wavers less, in natural logarithms, or else it is speech.
NOISE_MARGIN = 2.0  # Times its energy, which noise itself seldom reaches.
LONGEST_PAUSE = 25  # Frames within one word.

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
    word = _above_noise(_span(energies, loudness >= WORD_RANGE * loudness.max()))
    found = dct(np.log(word + 1e-10), norm="ortho")[:, :COEFFICIENTS]
    found[:, 0] -= found[:, 0].max()
    return found


def _above_noise(energies: Floats) -> Floats:
    """Without the margins of steady noise, if the clip has any. Each band has a floor of its own."""
    if len(energies) < 2 * NOISE_FRAMES:
        return energies
    stretches = sliding_window_view(energies, NOISE_FRAMES, axis=0)
    quietest = stretches[np.log(stretches.mean(axis=2) + 1e-10).sum(axis=1).argmin()]
    levels = uniform_filter1d((energies / (quietest.mean(axis=1) + 1e-10)).mean(axis=1), 3)
    is_noise = levels < NOISE_MARGIN
    spoken = levels > 2 * NOISE_MARGIN
    if np.log(quietest + 1e-10).mean(axis=0).std() > STEADY or not spoken.any():
        return energies
    # A word takes in its faint ends and its inner pauses, but not a click far from it.
    parts, _ = label(maximum_filter1d(~is_noise, LONGEST_PAUSE))
    return _span(energies, ~is_noise & (parts == np.bincount(parts, spoken * np.log(levels + 1)).argmax()))


def _span(energies: Floats, wanted: Mask) -> Floats:
    first, last = np.flatnonzero(wanted)[[0, -1]]
    return energies[first : last + 1]


def fixed_length(frames: Floats) -> Floats:
    """The frames stretched evenly to ``FIXED_FRAMES``, as one row in the order of ``feature_names``."""
    moments = np.linspace(0, len(frames) - 1, FIXED_FRAMES)
    return np.column_stack([np.interp(moments, np.arange(len(frames)), each) for each in frames.T]).ravel()


def voice_traits(sound: Floats) -> Floats:
    """What tells who spoke and into what, whatever the word: the pitch, and the sound outside ``BAND``."""
    frames = sliding_window_view(np.pad(sound, (0, max(2 * FRAME - len(sound), 0))), 2 * FRAME)[::STEP]
    power = np.abs(np.fft.rfft(frames * np.hanning(2 * FRAME), 4 * SPECTRUM)) ** 2
    loudness = power.sum(axis=1)
    # The autocorrelation of a flattened spectrum, in which a resonance does not pass for the pitch.
    likeness = np.fft.irfft(np.cbrt(power[loudness >= 0.3 * loudness.max()]))[:, slice(*PERIODS)]
    levels, hertz = np.log(power + 1e-10).mean(axis=0), np.fft.rfftfreq(4 * SPECTRUM, 1 / RATE)
    hum, hiss = levels[hertz < BAND[0] / 2].mean(), levels[hertz > (BAND[1] + RATE / 2) / 2].mean()
    period = np.median(PERIODS[0] + likeness.argmax(axis=1))
    return np.array([np.log(period), hum - levels.mean(), hiss - levels.mean()])


def feature_names() -> list[str]:
    return [f"c{number} t{frame + 1}" for frame in range(FIXED_FRAMES) for number in range(COEFFICIENTS)]


def _mel_filters() -> Floats:
    low, high = np.log1p(np.array(BAND) / 700)  # The mel scale, but for a factor.
    edges = 700 * np.expm1(np.linspace(low, high, FILTERS + 2))
    hertz = np.fft.rfftfreq(SPECTRUM, 1 / RATE)
    return np.array([np.interp(hertz, corners, (0, 1, 0)) for corners in sliding_window_view(edges, 3)])


_MEL_FILTERS = _mel_filters()

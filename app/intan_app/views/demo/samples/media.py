"""Synthesised words and scikit-learn's handwritten digits."""

import io
import wave
import zipfile
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

from intan.arrays import Floats
from intan.evaluation.plan import Candidate
from intan.messages import N_
from intan_app.views.demo.sample import Sample

RATE = 8000
FORMANTS = {"a": (750, 1200), "e": (500, 1850), "i": (300, 2250), "o": (520, 900), "u": (330, 800)}  # Hz.
WORDS = ("ai", "au", "ei", "ia", "io", "oi", "ou", "ua")
VOICES = {  # The pitch in Hz, and how far the resonances are raised.
    "bass": (90, 0.9),
    "baritone": (110, 0.95),
    "tenor": (130, 1.0),
    "alto": (170, 1.08),
    "soprano": (210, 1.15),
}
TAKES = 2
PICTURES_OF_A_DIGIT = 15


def say(word: str, voice: str, random: np.random.Generator) -> Floats:
    """Pulses at the voice's pitch, through two resonances that glide from vowel to vowel."""
    pitch, size = VOICES[voice]
    moments = np.linspace(0, 1, round(RATE * random.uniform(0.3, 0.5)))
    cycles = np.cumsum(pitch * random.uniform(0.9, 1.1) * (1.1 - 0.2 * moments) / RATE)
    harmonics = np.arange(1, int(3000 / pitch))[:, None]
    frequencies = harmonics * np.gradient(cycles) * RATE
    gains = np.ones_like(frequencies)
    for targets in np.array([FORMANTS[vowel] for vowel in word]).T:
        spoken = size * targets * random.normal(1, 0.08, len(word))
        ratio = frequencies / np.interp(moments, np.linspace(0.2, 0.8, len(word)), spoken)
        gains /= np.hypot(1 - ratio**2, ratio / 6)
    sound = (gains * np.sin(2 * np.pi * harmonics * cycles)).sum(axis=0) * np.sqrt(np.hanning(len(moments)))
    return 0.8 * sound / np.abs(sound).max() + random.normal(0, 0.0005, len(sound))


def wav(sound: Floats) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype(np.int16).tobytes())
    return content.getvalue()


def words(path: Path) -> None:
    random = np.random.default_rng(0)
    with zipfile.ZipFile(path, "w") as archive:
        for word, voice, take in product(WORDS, VOICES, range(1, TAKES + 1)):
            archive.writestr(f"{word}/{voice}_{take}.wav", wav(say(word, voice, random)))


def digits(path: Path) -> None:
    from PIL import Image

    known = load_digits()
    with zipfile.ZipFile(path, "w") as archive:
        for digit in range(10):
            for row in np.flatnonzero(known.target == digit)[::12][:PICTURES_OF_A_DIGIT]:
                grey = np.pad(255 - known.images[row] * 255 / 16, 1, constant_values=255).astype(np.uint8)
                with archive.open(f"{digit}/{row}.png", "w") as file:
                    Image.fromarray(grey).save(file, "PNG")


SAMPLES = (
    Sample(
        "spoken-vowels.zip",
        words,
        "classification",
        N_("Which method recognises words in a new voice?"),
        [Candidate("dtw"), Candidate("spsa_centres"), Candidate("nearest_centroid")],
    ),
    Sample(
        "handwritten-digits.zip",
        digits,
        "classification",
        N_("Which handwritten digits are typical?"),
        [Candidate("fris_stolp"), Candidate("nearest_centroid")],
    ),
)

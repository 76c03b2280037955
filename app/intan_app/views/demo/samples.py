"""The demo project's tables, made from what is installed."""

import io
import wave
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from sklearn import datasets

from intan.arrays import Floats
from intan.evaluation.plan import Candidate, TaskName
from intan.messages import N_

SLIPPED_ROW = 76
LABELS_PER_CLASS = 5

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


@dataclass(frozen=True)
class Sample:
    """A table, and perhaps a comparison on it."""

    filename: str
    write: Callable[[Path], object]
    task: TaskName | None = None
    title: str | None = None  # Marked with N_.
    candidates: Sequence[Candidate] = ()  # The advised ones by default.


def bundled(load: Callable[..., Any]) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        table = load(as_frame=True)
        table.data.assign(**{"class": table.target_names[table.target]}).to_csv(path, index=False)

    return write


def shapes(path: Path) -> None:
    """Two crescents and a ring around a core, which methods that expect round clusters cut apart."""
    moons, moon = datasets.make_moons(400, noise=0.05, random_state=0)
    circles, circle = datasets.make_circles(400, noise=0.05, factor=0.25, random_state=0)
    x, y = np.vstack([moons, circles + np.array([0.5, 2.6])]).round(3).T
    names = np.array(["upper crescent", "lower crescent", "ring", "core"])[np.concatenate([moon, circle + 2])]
    pd.DataFrame({"x": x, "y": y, "class": names}).to_csv(path, index=False)


def iris_with_missing_values(path: Path) -> None:
    """One cell in twelve is blanked, and one petal width has its decimal point in the wrong place."""
    table = datasets.load_iris(as_frame=True).data
    blank = np.random.default_rng(0).random(table.shape) < 1 / 12
    blank[SLIPPED_ROW] = False
    table.iloc[SLIPPED_ROW, 3] = round(table.iloc[SLIPPED_ROW, 3] / 10, 2)
    table.mask(blank).to_csv(path, index=False)


def wine_with_few_labels(path: Path) -> None:
    wine = datasets.load_wine(as_frame=True)
    table = wine.data.assign(**{"class": wine.target_names[wine.target]})
    table["class"] = table.groupby("class").sample(LABELS_PER_CLASS, random_state=0)["class"]
    table.to_csv(path, index=False)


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
    known = datasets.load_digits()
    with zipfile.ZipFile(path, "w") as archive:
        for digit in range(10):
            for row in np.flatnonzero(known.target == digit)[::12][:PICTURES_OF_A_DIGIT]:
                grey = np.pad(255 - known.images[row] * 255 / 16, 1, constant_values=255).astype(np.uint8)
                with archive.open(f"{digit}/{row}.png", "w") as file:
                    Image.fromarray(grey).save(file, "PNG")


SAMPLES = (
    Sample("iris.csv", bundled(datasets.load_iris)),
    Sample("breast-cancer.csv", bundled(datasets.load_breast_cancer)),
    Sample("shapes.csv", shapes, "clustering", N_("Which method finds crescents and rings?")),
    Sample(
        "wine.csv", bundled(datasets.load_wine), "classification", N_("Which method tells three wines apart?")
    ),
    Sample(
        "iris-with-gaps.csv", iris_with_missing_values, "imputation", N_("Which method fills the gaps best?")
    ),
    Sample(
        "wine-few-labels.csv",
        wine_with_few_labels,
        "classification",
        N_("Can fifteen labelled wines name the rest?"),
        [Candidate("fris_tdr"), Candidate("label_spreading")],
    ),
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

"""Accuracy on spoken digits, for a speaker whom the method has never heard and for a known one.

The zip is read as an upload is, and each method runs in its default pipeline.
"""

import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.measure import print_table, public_data
from intan.arrays import Mask
from intan.data import Data
from intan.evaluation.pipeline import fit_pipeline, inputs
from intan.evaluation.plan import Candidate
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_file

METHODS = {
    "Nearest centre": Candidate("nearest_centroid"),
    "SPSA centres": Candidate("spsa_centres"),
    "Radial SVM": Candidate("rbf_svm"),
    "DTW": Candidate("dtw"),
    "DTW, Euclidean frames": Candidate("dtw", {"frame_distance": "euclidean"}),
}
TESTED_TAKES = ("_0.wav", "_1.wav", "_2.wav")


def accuracy(candidate: Candidate, data: Data, tested: Mask, seed: int) -> float:
    training, test = np.flatnonzero(~tested), np.flatnonzero(tested)
    answers = fit_pipeline(candidate, data, training, seed).predict(inputs(candidate, data, test))
    return 100 * np.mean(answers == data.y[test])


def with_noise(source: Path, target: Path) -> Path:
    """Half a second of margin on each side, and white noise 20 dB below the word throughout."""
    random = np.random.default_rng(0)
    with zipfile.ZipFile(source) as clean, zipfile.ZipFile(target, "w") as noisy:
        for name in (name for name in clean.namelist() if name.endswith(".wav")):
            word, rate = soundfile.read(io.BytesIO(clean.read(name)))
            sound, file = np.pad(word, rate // 2), io.BytesIO()
            soundfile.write(file, sound + random.normal(0, word.std() / 10, len(sound)), rate, format="WAV")
            noisy.writestr(name, file.getvalue())
    return target


def main() -> None:
    path = public_data() / "speech" / "digits.zip"
    measure("Spoken digits", path)
    with tempfile.TemporaryDirectory() as folder:
        measure("The same with margins and noise", with_noise(path, Path(folder, path.name)))


def measure(title: str, path: Path) -> None:
    table = read_file(path, path.name, ReadingOptions(), Limits())
    data = table.data()
    first_takes = np.array([name.endswith(TESTED_TAKES) for name in table.row_ids()])
    rows = []
    for name, candidate in METHODS.items():
        seeds = range(3 if candidate.algorithm == "spsa_centres" else 1)
        splits = [*(data.groups == speaker for speaker in np.unique(data.groups)), first_takes]
        *new, known = (
            np.mean([accuracy(candidate, data, tested, seed) for seed in seeds]) for tested in splits
        )
        rows.append([name, f"{np.mean(new):.1f}", ", ".join(f"{each:.0f}" for each in new), f"{known:.1f}"])
    print_table(f"{title}, per cent right", ["Method", "New speaker", "Each speaker", "Known speaker"], rows)


if __name__ == "__main__":
    main()

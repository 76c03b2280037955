"""Auto beside the best ordinary peer on twenty real tables, and beside FRiS-Auto where FRiS is strong."""

import re
import time
from dataclasses import replace

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.held_out_accuracy import accuracies, rows_with_mean
from benchmarks.measure import Row, cpu_seconds, print_table, public_data, run_parts
from benchmarks.supervised_tables import MICROARRAYS, draws, halves, modal, table, xor
from intan import catalogue, read_table
from intan.data import Data
from intan.evaluation.pipeline import fit_pipeline, transformed
from intan.evaluation.plan import Candidate

HEADER = ["Table", "Balanced accuracy", "Best peer", "AUC", "Best peer", "Forests"]
PEERS = re.compile(
    r"^\| ([\w-]+) \|.*\| ([\d.]+) [a-zA-Z ]+ \| [\d.]+ \| ([\d.]+) [a-zA-Z ]+ \|$", re.MULTILINE
)
DESIGNED_ON = {
    "annealing", "blood-transfusion-service", "connectionist-mines-vs-rocks", "glass", "indian-liver-patient",
    "molecular-splice-junction", "phoneme", "statlog-german-credit", "thyroid-sick", "wilt",
}  # fmt: skip
RIVALS = ("auto", "fris_auto")


def scored(data: Data) -> tuple[float, float, float]:
    """Balanced accuracy and AUC on the peers' folds, and the CPU time of a fit in fits of a forest."""
    found, y = [], data.labels
    for train, test in RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=0).split(data.X, y):
        started = time.process_time()
        pipeline = fit_pipeline(Candidate("auto"), data, train, 0)
        seconds = time.process_time() - started
        chances = pipeline.predict_proba(data.X[test])
        said = (chances / np.bincount(y[train])).argmax(axis=1)
        auc = roc_auc_score(np.eye(len(data.classes))[y[test]], chances)
        found.append((100 * balanced_accuracy_score(y[test], said), 100 * auc, seconds))
    X = transformed(pipeline.steps[:-1], data.X[train])
    forest = cpu_seconds(lambda: RandomForestClassifier(100).fit(X, y[train]), repeats=1)
    accuracy, auc, seconds = np.mean(found, axis=0)
    return accuracy, auc, seconds / forest


def _real(title: str, *, designed_on: bool) -> None:
    catalogue.create("auto").fit(*table("iris"))  # Compiles.
    folder, rows = public_data() / "classification", []
    for name, best_accuracy, best_auc in PEERS.findall((folder / "SOURCES.md").read_text("utf-8")):
        if (name in DESIGNED_ON) == designed_on:
            data = read_table(folder / f"{name}.csv.gz", target="class").data()
            accuracy, auc, forests = scored(replace(data, groups=None))
            rows.append([name, accuracy, 100 * float(best_accuracy), auc, 100 * float(best_auc), forests])
    mean: Row = ["Mean", *np.mean([row[1:] for row in rows], axis=0)]
    print_table(title, HEADER, [*rows, mean])


def design() -> None:
    _real("The tables that it was designed on", designed_on=True)


def unseen() -> None:
    _real("The other tables", designed_on=False)


def rivals() -> None:
    found = {name: accuracies(RIVALS, halves(*table(name), 10)) for name in MICROARRAYS}
    print_table("Gene tables, half for training", ["Table", *RIVALS], rows_with_mean(found))
    generated = {
        "Multimodal, 40 features": (modal(40, modes=4), 100, 10),
        "Multimodal, 1,000 features": (modal(1000, modes=4), 100, 10),
        "XOR pair among 30": (xor(30), 100, 5),
        "Multimodal, 40 features, 300 rows": (modal(40, modes=4), 300, 3),
        "Multimodal, 200 features, 300 rows": (modal(200, modes=4), 300, 3),
    }
    found = {
        name: accuracies(RIVALS, draws(each, count, seed=0, rows=rows))
        for name, (each, rows, count) in generated.items()
    }
    print_table(
        "Generated tables, 100 training rows unless stated", ["Table", *RIVALS], rows_with_mean(found)
    )


def main() -> None:
    run_parts(design, unseen, rivals)


if __name__ == "__main__":
    main()

"""FRiS-Auto beside its parts and the usual defaults, on generated and on small real tables."""

from threadpoolctl import threadpool_limits

from benchmarks.held_out_accuracy import accuracies, rows_with_mean
from benchmarks.measure import print_table
from benchmarks.supervised_tables import BUNDLED, UCI, draws, halves, modal, shifted, table, xor

DRAWS = 10
SPLITS = 5
METHODS = (
    "fris_auto",
    "fris_committee",
    "fris_subspace",
    "linear_svm",
    "logistic",
    "rbf_svm",
    "random_forest",
)
GENERATORS = {
    "Multimodal, 40 features": modal(40, modes=4),
    "Multimodal, 1,000 features": modal(1000, modes=4),
    "XOR pair among 30": xor(30),
    "Sparse: 10 of 1,000 shifted by 1": shifted(1000, 10, 1.0),
    "Thin: 300 of 1,000 shifted by 0.3": shifted(1000, 300, 0.3),
    "Thin: all 400 shifted by 0.2": shifted(400, 400, 0.2),
    "Thin, correlated: 200 of 1,000 by 0.4": shifted(1000, 200, 0.4, factors=10),
    "Thin, 4 classes: 400 of 800 by 0.5": shifted(800, 400, 0.5, classes=4),
}


def main() -> None:
    generated = {name: accuracies(METHODS, draws(each, DRAWS, seed=0)) for name, each in GENERATORS.items()}
    print_table("Generated tables, 100 training rows", ["Table", *METHODS], rows_with_mean(generated))
    real = {name: accuracies(METHODS, halves(*table(name), SPLITS)) for name in UCI + BUNDLED}
    print_table("Real tables, half for training", ["Table", *METHODS], rows_with_mean(real))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

"""FRiS-Tax, finding the number of clusters itself, against peers that are told it."""

import resource
import subprocess
import sys

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from benchmarks.measure import Row, cpu_seconds, print_table
from intan.arrays import Floats, Ints
from intan.methods.taxonomy.fris_tax import FRiSTax
from intan.notices import collected_notices

CLUSTERS = 20


def gaussians(rows: int) -> tuple[Floats, Ints]:
    return make_blobs(rows, n_features=10, centers=CLUSTERS, random_state=0)


def race(rows: int, name: str, peer: ClusterMixin) -> Row:
    X, classes = gaussians(rows)
    ours = FRiSTax(random_state=0)
    our_time = cpu_seconds(lambda: ours.fit(X), 2)  # The first call loads the compiled kernels.
    peer_time = cpu_seconds(lambda: peer.fit(X), 1)
    scores = [adjusted_rand_score(classes, np.asarray(model.labels_)) for model in (ours, peer)]
    return [f"{rows:,}", name, our_time, peer_time, peer_time / our_time, *scores]


def peak_megabytes() -> int:
    """Of a new process that makes the largest table and clusters it."""
    script = f"from {__spec__.name} import *; FRiSTax().fit(gaussians(1_000_000)[0])"
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024


def main() -> None:
    from genieclust import Genie  # Here, to keep it out of the process whose memory is measured.

    peak = peak_megabytes()
    with collected_notices():
        results = [
            race(100_000, "Genie", Genie(n_clusters=CLUSTERS)),
            race(1_000_000, "k-means, ten starts", KMeans(CLUSTERS, n_init=10, random_state=0)),
        ]
    header = ["Rows", "Peer", "FRiS-Tax, s", "Peer, s", "Times faster", "Our ARI", "Peer's ARI"]
    print_table("Twenty Gaussians in ten dimensions", header, results)
    print(f"\nPeak memory at 1,000,000 rows, table and libraries included: {peak} MB")


if __name__ == "__main__":
    main()

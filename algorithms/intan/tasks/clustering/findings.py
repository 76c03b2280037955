"""What the tabs of a clustering experiment show. Light enough for pages to import.

A cluster is known by the label that its method gave it; people see that label plus one.
"""

from dataclasses import dataclass

from intan.methods.maps import Map

SAMPLE_SIZE = 2000  # Rows on which stability, agreement and internal indices are measured.
MOST_SHOWN = 24  # Runs in the tabs; a long sweep's others stay in the results table and the export.


@dataclass(frozen=True)
class Partition:
    run_id: int
    clusters: list[int]  # Ascending, without noise.
    sizes: list[int]
    colours: list[int]  # Clusters that hold much the same rows have the same number in every partition.
    noise: int
    on_map: list[int]  # The cluster of each row of the shared map.


@dataclass(frozen=True)
class Partitions:
    map: Map
    runs: list[Partition]
    classes: list[str]  # A known class's colour is its position here.
    classes_on_map: list[int]  # Empty when no classes are known.


@dataclass(frozen=True)
class Agreement:
    run_ids: list[int]
    ari: list[list[float | None]]  # None where either partition has fewer than two clusters.


@dataclass(frozen=True)
class Trait:
    """A feature's mean in its own units or, for one ``level`` of a categorical feature, the share of rows."""

    feature: str
    level: str | None
    overall: float
    means: list[float | None]  # By cluster; None where the cluster has only gaps.
    contrasts: list[float | None]  # Distances of those means from the overall one, in standard deviations.


@dataclass(frozen=True)
class Profile:
    """What sets the clusters of one run apart."""

    run_id: int
    clusters: list[int]  # The largest ones, ascending.
    sizes: list[int]
    traits: list[Trait]  # Those that the clusters explain best come first.


@dataclass(frozen=True)
class Profiles:
    runs: list[Profile]

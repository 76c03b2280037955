"""The analyses of a clustering experiment."""

from algorithms.cluster_count.of_table import how_many_groups
from algorithms.cluster_count.report import CountReport
from algorithms.evaluation.clustering.findings import MOST_SHOWN, Partitions
from algorithms.evaluation.clustering.side_by_side import side_by_side
from algorithms.evaluation.clustering.verdict import ranked
from algorithms.evaluation.plan import Candidate
from algorithms.maps.plane import MapKind
from app.analyses.kind import Material


def count_groups(material: Material) -> CountReport:
    """A method that the experiment holds keeps its settings and preparation."""
    key, limit = material.params["algorithm"], material.params["max_clusters"]
    own = (result.candidate for result in material.results if result.candidate.algorithm == key)
    candidate = next(own, Candidate(key))
    return how_many_groups(material.problem, candidate, limit, material.plan.seed, material.progress)


def mds_map(material: Material) -> Partitions:
    return _mapped(material, "mds")


def tsne_map(material: Material) -> Partitions:
    return _mapped(material, "tsne")


def _mapped(material: Material, kind: MapKind) -> Partitions:
    return side_by_side(material.problem, ranked(material.results)[:MOST_SHOWN], kind, material.plan.seed)
